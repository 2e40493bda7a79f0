-- The card with the script's sliders, toggles and colours.
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local theme = require "vaolab.inspector.theme"

local controls = {}

local CHANNELS = { 0xF27878FF, 0x6FD08CFF, 0x62AEFFFF, theme.dim }
local page, folded = { at = 0 }, false

---A track with a knob, in a row's height.
---@param id string
---@param rect vaolab.Rect
---@param amount number From 0 to 1.
---@param color integer
---@param set fun(amount: number)
local function track(id, rect, amount, color, set)
  local knob = gui.px(5)
  local left, length, middle = rect.x + knob, rect.width - 2 * knob, rect.y + rect.height // 2
  local lit = gui.region(id, rect.x, rect.y, rect.width, rect.height, {
    drag = function(x)
      set(gui.clamp((x - left) / length, 0, 1))
    end,
  })
  local reached = math.floor(length * gui.clamp(amount, 0, 1))
  gui.sheet:box(rect.x, middle - gui.px(2), rect.width, 2 * gui.px(2), theme.rule, gui.px(2))
  gui.sheet:box(rect.x, middle - gui.px(2), reached + knob, 2 * gui.px(2), color, gui.px(2))
  gui.sheet:box(rect.x + reached, middle - knob, 2 * knob, 2 * knob, lit and theme.bright or theme.text, knob)
end

---The value that a slider takes at a place on its track.
---@param control vaolab.Control
---@param amount number From 0 to 1.
---@return number
local function slider_value(control, amount)
  local span = control.max - control.min
  if control.step == 0 and amount == 1 then
    return control.max
  end
  -- Without a step, three digits of the range are what a hand can choose, and what is worth copying to the script.
  local step = control.step > 0 and control.step or 10 ^ math.floor(math.log(span, 10) - 2)
  local steps = math.min(math.floor(amount * span / step + 0.5), math.floor(span / step + 1e-9))
  local value = control.min + steps * step
  return tonumber(("%.12g"):format(value)) or value
end

-- Each paints what is right of a control's name and below it, and gives the x that the name must end before.
---@type table<string, fun(control: vaolab.Control, x: integer, y: integer, width: integer): integer>
local painters = {}

function painters.slider(control, x, y, width)
  -- As the script gets it: the range may have shrunk since the user chose.
  local value = gui.clamp(control.value, control.min, control.max)
  local rect = gui.rect(x, y + gui.line, width, gui.px(14))
  track(control.name, rect, (value - control.min) / (control.max - control.min), theme.accent, function(amount)
    live.set_control(control.name, slider_value(control, amount))
  end)
  return gui.text_right(x + width, y, ("%.6g"):format(value), theme.bright)
end

function painters.toggle(control, x, y, width)
  local size = 2 * gui.px(7)
  local left, top = x + width - 2 * size, y + (gui.line - size) // 2
  local lit = gui.region(control.name, x, y, width, gui.line, {
    click = function()
      live.set_control(control.name, not control.value)
    end,
  })
  gui.sheet:box(left, top, 2 * size, size, control.value and theme.accent or theme.rule, size // 2)
  local knob, inset = size - 2 * gui.px(2), gui.px(2)
  local knob_x = left + inset + (control.value and size or 0)
  gui.sheet:box(knob_x, top + inset, knob, knob, lit and theme.bright or theme.text, knob // 2)
  return left
end

function painters.color(control, x, y, width)
  local value = control.value
  local each, color = (width + gui.px(6)) // #value, theme.from_channels(value)
  for i = 1, #value do
    local rect = gui.rect(x + (i - 1) * each, y + gui.line, each - gui.px(6), gui.px(14))
    track(control.name .. "\0" .. i, rect, value[i], CHANNELS[i], function(amount)
      value[i] = math.floor(amount * 100 + 0.5) / 100
      live.set_control(control.name, value)
    end)
  end
  local swatch = 4 * gui.px(7)
  gui.sheet:box(x + width - swatch, y + gui.px(2), swatch, gui.line - gui.px(4), color, gui.px(3))
  return gui.text_right(x + width - swatch - gui.column, y, ("#%06X"):format(color >> 8), theme.dim)
end

---@param control vaolab.Control
---@return integer
local function height_of(control)
  return gui.line + (control.kind == "toggle" and 0 or gui.px(14)) + gui.px(6)
end

---@param list vaolab.Control[]
---@param card vaolab.Rect
local function draw_title(list, card)
  local y = card.y + gui.px(6)
  gui.region("controls", card.x, card.y, card.width, gui.line + gui.px(12), {
    click = function()
      folded = not folded
    end,
  })
  gui.sheet:text(card.x + gui.pad, y, folded and "▸ Controls" or "▾ Controls", theme.bright, nil, true)
  if not folded then
    gui.chip("reset", card.x + card.width - gui.pad - gui.chip_width "reset" + gui.px(4), y, "reset", nil, function()
      for _, control in ipairs(list) do
        live.set_control(control.name, control.default)
      end
    end)
  end
end

---At the area's top left.
---@param list vaolab.Control[]
---@param area vaolab.Rect
function controls.draw(list, area)
  local title, content = gui.line + gui.px(12), gui.px(16)
  for _, control in ipairs(list) do
    content = content + height_of(control)
  end
  content = folded and 0 or math.min(content, area.height * 2 // 3)
  local width = (folded and 10 or 26) * gui.column + 2 * gui.pad
  local card = gui.rect(area.x + gui.pad, area.y + gui.pad, width, title + content)
  gui.card(card)
  draw_title(list, card)
  if folded then
    return
  end
  gui.page(page, gui.rect(card.x, card.y + title, width, content - gui.px(4)), function(x, y, room)
    for _, control in ipairs(list) do
      gui.name(x, y, control.name, theme.text, painters[control.kind](control, x, y, room) - gui.column - x)
      y = y + height_of(control)
    end
    return y - gui.px(6)
  end)
end

return controls
