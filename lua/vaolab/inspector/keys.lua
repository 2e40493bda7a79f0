-- The overlay's keys, and the card that lists them. Only function keys and "?" work while the inspector is closed,
-- so the rest are the scene's.
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local notices = require "vaolab.inspector.notices"
local presets = require "vaolab.inspector.presets"
local state = require "vaolab.inspector.state"
local theme = require "vaolab.inspector.theme"
local vl = require "vaolab"

local keys = {}

---@param what string
---@return fun()
local function asks(what)
  return function()
    live.ask(what)
  end
end

---@class vaolab.Key
---@field [1] string As it is listed.
---@field [2] string What it does.
---@field run? fun(shift: boolean) For the key of that name.
---@field repeats? boolean

---@type vaolab.Key[]
local KEYS = {
  {
    "F1",
    "open or close the inspector",
    run = function()
      state.open, state.help = not state.open, false
    end,
  },
  {
    "F2",
    "next view; with Shift, the one before",
    run = function(shift)
      state.view = (state.view - (shift and 2 or 0)) % #state.VIEWS + 1
    end,
  },
  {
    "F3",
    "next layout of a model, beside the original",
    run = function(shift)
      if state.status.is_model then
        state.preset = (state.preset + (shift and -1 or 1)) % (presets.count + 1)
      else
        notices.toast("F3 compares layouts of a model. Open one, or drop it here.", theme.dim, vl.clock())
      end
    end,
  },
  { "F4", "frame all", run = asks "frame_all" },
  { "F5", "reload now", run = asks "reload" },
  { "F6", "pause or resume", run = asks "pause" },
  { "F7", "step one frame", run = asks "step", repeats = true },
  { "F8", "lose the GL context, as a drill", run = asks "lose_context" },
  {
    "F12",
    "screenshot; with Shift, of the overlay too",
    run = function(shift)
      live.ask(shift and "screenshot_overlay" or "screenshot")
    end,
  },
  {
    "?",
    "this list",
    run = function()
      state.help = not state.help
    end,
  },
  { "drop", "open a script or a model" },
}

---@type vaolab.Key[]
local WHILE_OPEN = {
  { "click", "select an object" },
  { "1-5", "choose a panel; Tab for the next" },
  { "↑ ↓", "move in it; PgUp, PgDn, Home, End" },
  { "← →", "attributes of the table, or of the view" },
  { "Esc", "close" },
}

---@param key string
---@param action vl.Action
---@param modifiers vl.Modifiers
---@return boolean taken
function keys.handle(key, action, modifiers)
  if modifiers.control or modifiers.alt then
    return false
  end
  for _, each in ipairs(KEYS) do
    if each.run and each[1]:lower() == key then
      if action == "press" or each.repeats then
        each.run(modifiers.shift)
      end
      return true
    end
  end
  if key == "escape" and (state.help or state.open) then
    state.open, state.help = state.open and state.help, false
    return true
  end
  return false
end

---@param area vaolab.Rect
function keys.draw_help(area)
  local step = math.min(gui.row + gui.px(4), (area.height - 4 * gui.pad) // (#KEYS + #WHILE_OPEN + 2))
  local width = math.min(52 * gui.column + 4 * gui.pad, area.width)
  local height = (#KEYS + #WHILE_OPEN + 2) * step + 3 * gui.pad
  local card = gui.rect(area.x + (area.width - width) // 2, area.y + (area.height - height) // 2, width, height)
  gui.region("help", area.x, area.y, area.width, area.height, {
    click = function()
      state.help = false
    end,
  })
  gui.sheet:box(area.x, area.y, area.width, area.height, theme.shadow)
  gui.card(card)
  local x, y = card.x + 2 * gui.pad, card.y + gui.pad
  for i, list in ipairs { KEYS, WHILE_OPEN } do
    gui.sheet:text(x, y, i == 1 and "Keys" or "While the inspector is open", theme.bright, nil, true)
    for _, each in ipairs(list) do
      y = y + step
      gui.sheet:box(x, y, 7 * gui.column, math.min(gui.line, step - 1), theme.hover, gui.px(4))
      gui.sheet:text(x + (7 * gui.column - gui.measure(each[1])) // 2, y, each[1], theme.accent)
      gui.sheet:text(x + 9 * gui.column, y, each[2], theme.text, width - 3 * gui.pad - 9 * gui.column)
    end
    y = y + step + gui.pad
  end
end

return keys
