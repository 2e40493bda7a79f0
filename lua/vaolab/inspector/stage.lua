-- The scene's picture under the overlay: views, picking, the selection's outline and the layout split.
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local notices = require "vaolab.inspector.notices"
local presets = require "vaolab.inspector.presets"
local state = require "vaolab.inspector.state"
local theme = require "vaolab.inspector.theme"
local ui = require "vaolab.ui"
local vl = require "vaolab"
local words = require "vaolab.inspector.words"

---@class vaolab.inspector.stage
local stage = {
  scene = vl.new_scene(),
  shift = 0, -- pixels that the picture is moved left, which keeps its middle in the middle of what the panel leaves
}

local STYLES = { wireframe = "wireframe", normals = "lines", colour = "color", error = "error" }
local WIRE = { 0.72, 0.85, 1, 1 }
local UNITS = { degrees = "", diagonal = " of the diagonal", absolute = "" }

local nodes, targets = {}, {} ---@type table<string, vl.Node>, table<string, vl.Target>
local shown ---@type vl.Node?
local click ---@type number[]?
local split = 0.5

---@param x number
---@param y number
function stage.click(x, y)
  click = { x + stage.shift, y }
end

---Selects what was clicked. It needs this frame's survey.
function stage.pick()
  if click and state.status.drawn then
    local index, node, name = live.pick(click[1], click[2])
    if index then
      state.select(index, node, name)
    else
      state.deselect()
    end
  end
  click = nil
end

---@param name string
---@return vl.Target
local function target(name)
  targets[name] = targets[name] or vl.target { depth = name == "lens", filter = "nearest" }
  return targets[name]
end

---Covers the picture's first `width` pixels with stage.frag, in the variant that has a use for these values.
---@param values vl.Values
---@param width integer
local function compose(values, width)
  local defines = { SPLIT = values.split ~= nil, VIEW = values.lens ~= nil, OUTLINE = values.mask ~= nil }
  local key = ("%s %s %s"):format(defines.SPLIT, defines.VIEW, defines.OUTLINE)
  nodes[key] = nodes[key]
    or stage.scene:add {
      mesh = ui.square(),
      program = vl.program {
        vertex = "builtin:/assets/shaders/inspector/stage.vert",
        fragment = "builtin:/assets/shaders/inspector/stage.frag",
        defines = defines,
      },
      state = { depth_test = false, depth_write = false },
    }
  shown = nodes[key]
  shown:set_visible(true)
  shown:set("width", width)
  for name, value in pairs(values) do
    shown:set(name, value)
  end
end

---Says what the picture shows, at the foot of the stage.
---@param area vaolab.Rect Loses the height that this takes.
---@param text string
---@param peak? string Adds the heat map's scale.
local function legend(area, text, peak)
  local inset = gui.px(6)
  local width = math.max(gui.measure(text), peak and gui.measure(peak) + 14 * gui.column or 0) + 2 * gui.pad
  width = math.min(width, area.width - 2 * gui.pad)
  local height = (peak and 2 or 1) * gui.line + 2 * inset
  area.height = area.height - height - gui.pad
  local card = gui.rect(area.x + (area.width - width) // 2, area.y + area.height, width, height)
  local x, y = card.x + gui.pad, card.y + inset
  gui.card(card)
  gui.name(x, y, text, theme.text, width - 2 * gui.pad)
  if peak then
    y = y + gui.line
    local left = gui.sheet:text(x, y, "0 ", theme.dim)
    local length = gui.text_right(card.x + width - gui.pad, y, " " .. peak, theme.dim) - left
    for i = 0, length - 1, 2 do
      gui.sheet:box(left + i, y + gui.line // 4, 2, gui.line // 2, theme.heat(i / length))
    end
  end
end

---A scene's vertex shader may refuse to link with ours, as when it has used every sampler. That ends only the view.
---@param draw fun(argument: any): vl.Texture
---@param argument any
---@return vl.Texture?
local function attempt(draw, argument)
  local drawn, result = pcall(draw, argument)
  if drawn then
    return result
  end
  notices.toast("This scene cannot be drawn that way: " .. tostring(result), theme.bad, gui.now)
  state.view = 1
  state.deselect()
  gui.wake_in(0)
end

---@param selection vaolab.Selection
---@return vl.Texture
local function draw_mask(selection)
  live.draw(target "mask", { style = "flat", vao = selection.index, node = selection.node, paint = WIRE })
  return targets.mask.color --[[@as vl.Texture]]
end

---@param area vaolab.Rect
---@return vl.Texture
local function draw_view(area)
  local view = state.VIEWS[state.view]
  local attribute = view == "normals" and "normal" or view ~= "wireframe" and (state.attribute or "position") or nil
  local meshes, peak, unit = live.draw(target "lens", { style = STYLES[view], attribute = attribute, paint = WIRE })
  if attribute and meshes == 0 then
    legend(area, ('no mesh in view has "%s"'):format(attribute))
  elseif view == "error" and peak == 0 then
    legend(area, attribute .. ": packing lost nothing")
  elseif view == "error" then
    legend(area, "packing error of " .. attribute, words.loss(peak, unit) .. UNITS[unit])
  else
    legend(area, view == "colour" and attribute .. " as colour" or view == "normals" and "normals as lines" or view)
  end
  return targets.lens.color --[[@as vl.Texture]]
end

---A label to each side of `x`, or as near to that as the area allows.
---@param area vaolab.Rect
---@param x integer
---@param labels string[][] The left one and the right one, each a title and a detail.
local function draw_side_labels(area, x, labels)
  local gap, y, widths = gui.px(8), area.y + gui.pad, {}
  for i, label in ipairs(labels) do
    widths[i] = math.max(gui.measure(label[1]), gui.measure(label[2])) + 2 * gui.column
  end
  x = gui.clamp(x, widths[1] + 2 * gap, area.width - widths[2] - 2 * gap)
  for i, left in ipairs { x - gap - widths[1], x + gap } do
    gui.card(gui.rect(left, y, widths[i], 2 * gui.line + gap))
    gui.sheet:text(left + gui.column, y + gap // 2, labels[i][1], theme.bright, nil, true)
    gui.sheet:text(left + gui.column, y + gap // 2 + gui.line, labels[i][2], theme.dim)
  end
end

---@param area vaolab.Rect
---@return integer x
local function draw_split(area)
  local status, x, grip = state.status, math.floor(area.width * split), gui.px(10)
  local lit = gui.region("split", x - grip, area.y, 2 * grip, area.height, {
    drag = function(to)
      split = gui.clamp(to / area.width, 0.02, 0.98)
    end,
  })
  local color, middle = lit and theme.accent or theme.bright, area.y + area.height // 2
  gui.sheet:box(x - gui.px(1), area.y, 2 * gui.px(1), area.height, color)
  gui.sheet:box(x - grip, middle - grip, 2 * grip, 2 * grip, color, grip)
  gui.sheet:text(x - gui.column, middle - gui.line // 2 - gui.px(1), "◂▸", theme.panel)
  local original, packed = status.original_bytes or 0, status.packed_bytes or 0
  local share = ("%s, %.0f%%"):format(words.bytes(packed), 100 * packed / math.max(original, 1))
  local title = ("%d/%d %s"):format(state.preset, presets.count, presets.name())
  draw_side_labels(area, x, { { "original", words.bytes(original) }, { title, share } })
  return x
end

---@param area vaolab.Rect What the panel and the banner leave. It loses the height of the legend.
---@return boolean changed Whether it shows more than the plain picture.
function stage.draw(area)
  local status, selection = state.status, state.selection
  stage.shift = (vl.size() - area.width) // 2
  local values = { picture = status.picture, shift = stage.shift }
  if presets.shown() then
    values.packed_picture, values.split = status.packed_picture, draw_split(area)
  end
  if state.view > 1 and status.drawn then
    values.lens = attempt(draw_view, area)
  end
  if status.paused then
    legend(area, "paused: F7 steps, F6 resumes")
  end
  if state.open and selection and selection.outlined and status.drawn then
    values.mask = attempt(draw_mask, selection)
    values.thickness = values.mask and gui.px(2)
  end
  if shown then
    shown:set_visible(false)
  end
  local changed = stage.shift > 0 or values.split ~= nil or values.lens ~= nil
  if changed then
    compose(values, area.width)
  end
  return changed
end

return stage
