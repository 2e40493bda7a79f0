-- One labelled card for each layout: its picture, and below that its amplified difference from the original's.
local report = require "vaolab.lab.report"
local ui = require "vaolab.ui"
local vl = require "vaolab"

local FONT_SIZE, GAP, CARDS_ACROSS, NARROWEST_CARD, MOST_ATTRIBUTES = 13, 12, 4, 300, 8
local GAIN = 32
local PAPER, BRIGHT, DIM = { 0.11, 0.12, 0.14, 1 }, 0xF0F2F5FF, 0xA4ABB6FF

local contact_sheet = {}

---@param variant vaolab.Variant
---@return string[]
local function caption(variant)
  local findings, lines = variant.findings, {}
  for i, attribute in ipairs(variant.layout.attributes) do
    local errors = findings.errors[attribute.name]
    local worst = ", max " .. report.error(errors.max, errors.unit == "degrees" and "degrees" or nil)
    lines[i] = ("%s:%s%s"):format(attribute.name, report.format(attribute), errors.max > 0 and worst or "")
  end
  if #lines > MOST_ATTRIBUTES then
    local more = ("and %d more"):format(#lines - MOST_ATTRIBUTES + 1)
    lines = table.move(lines, 1, MOST_ATTRIBUTES - 1, 1, { [MOST_ATTRIBUTES] = more })
  end
  lines[#lines + 1] = findings.dropped[1] and "without " .. table.concat(findings.dropped, ", ") or nil
  return lines
end

---@param scene vl.Scene
---@return fun(x: integer, y: integer, image: vl.Image, subtracted?: vl.Image)
local function picture_placer(scene)
  local quad = ui.square()
  local program = vl.program {
    vertex = "builtin:/assets/shaders/lab/picture.vert",
    fragment = "builtin:/assets/shaders/lab/picture.frag",
  }
  return function(x, y, image, subtracted)
    local values = {
      place = { x, y, image.width, image.height },
      picture = vl.texture { image = image, filter = "nearest" },
      subtracted = vl.texture { image = subtracted or image, filter = "nearest" },
      gain = subtracted and GAIN or 0,
    }
    scene:add { mesh = quad, program = program, values = values }
  end
end

---@param variants vaolab.Variant[] The original first. Each has its image.
---@return vl.Image
function contact_sheet.draw(variants)
  local scene = vl.new_scene()
  scene.background = PAPER
  local place, sheet = picture_placer(scene), ui.sheet(FONT_SIZE, scene)
  local original, line = variants[1].image --[[@as vl.Image]], sheet.line_height
  local captions, most_lines = {}, 0
  for i, variant in ipairs(variants) do
    captions[i] = caption(variant)
    most_lines = math.max(most_lines, #captions[i])
  end
  local room = math.max(original.width, NARROWEST_CARD)
  local picture_top = (1 + most_lines) * line + GAP // 2
  local difference_top = picture_top + original.height + line + GAP
  local card_width, card_height = room + GAP, difference_top + original.height + GAP
  local down = (#variants + CARDS_ACROSS - 1) // CARDS_ACROSS
  local across = (#variants + down - 1) // down

  for i, variant in ipairs(variants) do
    local x, y = GAP + (i - 1) % across * card_width, GAP + (i - 1) // across * card_height
    local findings = variant.findings
    sheet:text(x, y, ("%s: %d bytes a vertex"):format(findings.label, findings.stride), BRIGHT, room, true)
    for row, text in ipairs(captions[i]) do
      sheet:text(x, y + row * line, text, DIM, room)
    end
    place(x, y + picture_top, variant.image)
    local label = ("Original. Differences are ×%d."):format(GAIN)
    if i > 1 then
      label = ("PSNR %s, worst pixel %d/255"):format(report.psnr(findings.picture), findings.picture.worst)
      place(x, y + difference_top, variant.image, original)
    end
    sheet:text(x, y + difference_top - line - GAP // 2, label, BRIGHT, room)
  end

  local target <close> = vl.target { width = GAP + across * card_width, height = GAP + down * card_height }
  local _ <close> = vl.pass { target = target, scene = scene }
  vl.capture { width = 1, height = 1 }
  return target:read()
end

return contact_sheet
