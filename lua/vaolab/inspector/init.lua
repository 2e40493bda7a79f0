-- The overlay. src/app/overlay.c runs it in a Lua state of its own, and draws its world over a copy of the picture.
local gui = require "vaolab.inspector.gui"
local history = require "vaolab.inspector.history"
local keys = require "vaolab.inspector.keys"
local live = require "vaolab.live"
local notices = require "vaolab.inspector.notices"
local presets = require "vaolab.inspector.presets"
local stage = require "vaolab.inspector.stage"
local state = require "vaolab.inspector.state"
local vl = require "vaolab"

local inspector = {}

state.status = live.status()
state.open = state.status.starts_open
vl.pass { scene = stage.scene, clear = false }
vl.pass { scene = vl.scene, clear = false }

-- A run may never show the dock or the controls, so they load late.
local late = setmetatable({}, {
  __index = function(loaded, name)
    loaded[name] = require("vaolab.inspector." .. name)
    return loaded[name]
  end,
})

---@param key string
---@param action vl.Action
---@param modifiers vl.Modifiers
---@return boolean taken
---@return boolean changed
function inspector.key(key, action, modifiers)
  -- The scene hears of every release, so that none of its keys stays held.
  local taken = action ~= "release"
    and (keys.handle(key, action, modifiers) or state.open and late.dock.key(key, modifiers))
  return taken, taken
end

local pressed ---@type vl.Mouse? Where a button went down on the scene.

---@param mouse vl.Mouse
---@return boolean taken
---@return boolean changed
function inspector.mouse(mouse)
  if not pressed then
    local taken, changed = gui.mouse(mouse)
    pressed = not taken and mouse.action == "press" and mouse or nil
    return taken, changed
  end
  -- A drag that began on the scene stays the scene's, wherever it goes.
  if mouse.action ~= "release" then
    return false, false
  end
  local stayed = math.abs(mouse.x - pressed.x) + math.abs(mouse.y - pressed.y) <= gui.px(4)
  local selects = state.open and stayed and mouse.button == "left"
  if selects then
    stage.click(mouse.x, mouse.y)
  end
  pressed = nil
  return false, selects
end

local announced = { view = "shaded", paused = false, help = false } ---@type table<string, any>

---@param these table
---@param those table
---@return boolean
local function includes(these, those)
  for key, value in pairs(those) do
    if these[key] ~= value then
      return false
    end
  end
  return true
end

---Emits an `inspector` event if the user's choices have changed.
local function announce()
  local selection = state.open and state.selection and state.selection.outlined and state.selection or nil
  local fields = {
    panel = state.open and state.PANELS[state.panel]:lower() or nil,
    view = state.VIEWS[state.view],
    layout = presets.shown() and presets.layout or nil,
    mesh = selection and selection.vao.mesh,
    program = selection and selection.vao.program,
    node = selection and selection.node_name,
    paused = state.status.paused,
    help = state.help,
  }
  if state.status.is_window and not (includes(fields, announced) and includes(announced, fields)) then
    live.announce(fields)
  end
  announced = fields
end

---Paints one frame.
---@return boolean visible False if the plain picture will do.
---@return number wake Seconds until it needs another, if nothing happens.
---@return integer shift How far left it shows the picture.
function inspector.frame()
  local status, width, height = live.status(), vl.size()
  state.status = status
  gui.begin(status.scale)
  history.update()
  if state.open or presets.pending() then
    state.survey()
    stage.pick()
    presets.apply()
  end
  local top = notices.draw_banner(width)
  local area = gui.rect(0, top, width - (state.open and late.dock.width(width) or 0), height - top)
  if state.open then
    late.dock.draw(gui.rect(area.width, top, width - area.width, height - top))
  end
  gui.clip(gui.rect(area.x, area.y, area.width, area.height))
  local staged, controls = stage.draw(area), live.controls()
  if controls[1] then
    late.controls.draw(controls, area)
  end
  gui.clip()
  local toasting = notices.draw_toasts(area)
  if state.help then
    keys.draw_help(gui.rect(0, 0, width, height))
  end
  announce()
  local visible = top > 0 or state.open or state.help or staged or toasting or status.paused or controls[1] ~= nil
  return visible, gui.wake, stage.shift
end

return inspector
