-- Text and rectangles, and the controls' values where there is no window.
local ui = require "vaolab.ui"
local vl = require "vaolab"

local WHITE = 0xFFFFFFFF

local function picture_of(paint)
  local sheet, node = ui.sheet(12)
  paint(sheet)
  local image = vl.capture { width = 96, height = 24 }
  node:remove()
  return image
end

local function text_picture(text, room)
  return picture_of(function(sheet)
    sheet:text(0, 0, text, WHITE, room)
  end):bytes()
end

test("a box covers whole pixels, within the clip", function()
  local image = picture_of(function(sheet)
    sheet:clip(0, 0, 8, 24)
    sheet:box(4, 2, 10, 3, 0xFF8000FF)
  end)
  for _, inside in ipairs { { 4, 2 }, { 7, 4 } } do
    expect_pixel(image, inside[1], inside[2], { 1, 128 / 255, 0 }, 0)
  end
  for _, outside in ipairs { { 3, 2 }, { 4, 1 }, { 4, 5 }, { 8, 2 } } do
    expect_pixel(image, outside[1], outside[2], { 0, 0, 0 }, 0)
  end
end)

test("control characters and broken bytes show as U+FFFD", function()
  expect(text_picture "a\27\0\n\u{9B}\255b" == text_picture(("a%sb"):format(("\u{FFFD}"):rep(5))))
  expect(text_picture "a\27b" ~= text_picture "a b")
end)

test("text that lacks room ends in an ellipsis", function()
  expect(text_picture("abcdef", 4 * 7) == text_picture "abc…")
  expect(text_picture("abcd", 4 * 7) == text_picture "abcd")
end)

test("a full atlas keeps its glyphs, and shows new ones as U+FFFD", function()
  local image = picture_of(function(sheet)
    sheet:text(0, 100, "a", WHITE)
    for code = 0x4E00, 0x4E00 + 1100 do
      sheet:text(0, 100, utf8.char(code), WHITE)
    end
    sheet:text(0, 0, "ab", WHITE)
  end)
  expect(image:bytes() == text_picture "a\u{FFFD}")
end)

test("names lose their middle, and sentences break at spaces", function()
  expect_equal(ui.shorten("ééé/hull/042", 7), "ééé…042")
  expect_equal(ui.shorten("hüll", 4), "hüll")
  expect_equal(ui.wrap("one twö three abcdefghij", 7), { "one twö", "three", "abcdefg", "hij" })
  expect_equal(ui.wrap("\255\255\255", 2), { "\255\255", "\255" })
end)

test("controls give their defaults", function()
  expect_equal(vl.slider("glow", 0.25, 0, 1), 0.25)
  expect_equal(math.type(vl.slider("rings", 8, 3, 64, 1)), "integer")
  expect_equal({ vl.toggle "off", vl.toggle("on", true) }, { false, true })
  expect_equal({ vl.color "white", vl.color("tint", { 1, 0.5, 0, 0.25 }) }, { { 1, 1, 1 }, { 1, 0.5, 0, 0.25 } })
end)

test("a control that makes no sense is refused", function()
  for _, arguments in ipairs { { "a", 2, 0, 1 }, { "a", 0, 0, 0 }, { "a", 0, 0, 1, -1 }, { "", 0, 0, 1 } } do
    expect_error("control", function()
      vl.slider(table.unpack(arguments))
    end)
  end
  vl.toggle "twice"
  local err = expect_error("control", function()
    vl.color "twice"
  end)
  expect_contains(err.message, "is a toggle already")
end)
