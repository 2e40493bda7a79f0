-- The inspector's frame at the right of the window: tabs above, the choice of view below, and a panel between.
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local state = require "vaolab.inspector.state"
local theme = require "vaolab.inspector.theme"
local ui = require "vaolab.ui"

---@class vaolab.Panel
---@field draw fun(rect: vaolab.Rect, selection: vaolab.Selection)
---@field key? fun(key: string): boolean
---@field page? vaolab.Page For the keys to scroll, if it has no `key`.
---@field needs_selection? boolean

local dock = {}

local LEAST_COLUMNS = 62
local chosen_width ---@type number?
local attributes = {} ---@type { name: string }[]

local panels = {} ---@type vaolab.Panel[]

---@return vaolab.Panel
local function panel()
  panels[state.panel] = panels[state.panel] or require("vaolab.inspector.panels." .. state.PANELS[state.panel]:lower())
  return panels[state.panel]
end

---@return boolean
local function view_needs_attribute()
  return state.VIEWS[state.view] == "colour" or state.VIEWS[state.view] == "error"
end

---@return integer
local function attribute_place()
  for i, attribute in ipairs(attributes) do
    if attribute.name == (state.attribute or "position") then
      return i
    end
  end
  return 1
end

---@param by integer
local function step_attribute(by)
  state.attribute = attributes[1] and attributes[(attribute_place() + by - 1) % #attributes + 1].name
end

---@param key string
---@return boolean taken
local function offer_to_panel(key)
  local shown = panel()
  if shown.key then
    return shown.key(key)
  end
  return gui.scroll_by_key(shown.page, key, gui.row)
end

---@param key string
---@param modifiers vl.Modifiers
---@return boolean taken
function dock.key(key, modifiers)
  local number = key:find "^%d$" and math.tointeger(tonumber(key))
  if number and state.PANELS[number] then
    state.panel = number
  elseif key == "tab" then
    state.panel = (state.panel - (modifiers.shift and 2 or 0)) % #state.PANELS + 1
  elseif offer_to_panel(key) then
    return true
  elseif (key == "left" or key == "right") and view_needs_attribute() then
    step_attribute(key == "left" and -1 or 1)
  else
    return false
  end
  return true
end

---@param rect vaolab.Rect
local function draw_tabs(rect)
  local x, y = rect.x + gui.px(4), rect.y + (rect.height - gui.line) // 2
  gui.sheet:box(rect.x, rect.y, rect.width, rect.height, theme.raised)
  gui.rule(rect.x, rect.y + rect.height - gui.px(1), rect.width)
  for i, name in ipairs(state.PANELS) do
    local width, chosen = gui.measure(name) + 2 * gui.px(9), i == state.panel
    local lit = gui.region(name, x, rect.y, width, rect.height, {
      click = function()
        state.panel = i
      end,
    })
    gui.sheet:text(x + gui.px(9), y, name, chosen and theme.bright or lit and theme.text or theme.dim, nil, chosen)
    if chosen then
      gui.sheet:box(x + gui.px(6), rect.y + rect.height - gui.px(2), width - 2 * gui.px(6), gui.px(2), theme.accent)
    end
    x = x + width
  end
  local help_x = rect.x + rect.width - gui.px(8) - gui.chip_width "? keys"
  if help_x > x then
    gui.chip("keys", help_x, y - gui.px(1), "? keys", nil, function()
      state.help = true
    end)
  end
end

---As many as fit, with the chosen one among them.
---@param x integer
---@param y integer
---@param right integer
local function draw_attributes(x, y, right)
  local chosen, arrow = attribute_place(), gui.chip_width "▸"
  local first, used = chosen + 1, 0
  repeat
    first = first - 1
    used = used + gui.chip_width(ui.shorten(attributes[first].name, 16))
  until first == 1 or used + gui.chip_width(ui.shorten(attributes[first - 1].name, 16)) > right - x - 2 * arrow
  if first > 1 then
    x = gui.chip("attribute before", x, y, "◂", nil, function()
      state.attribute = attributes[first - 1].name
    end)
  end
  for i = first, #attributes do
    local name = attributes[i].name
    local label = ui.shorten(name, 16)
    local fits = i <= chosen or x + gui.chip_width(label) + (i < #attributes and arrow or 0) <= right
    x = gui.chip("of " .. name, x, y, fits and label or "▸", i == chosen and theme.attribute(name) or nil, function()
      state.attribute = name
    end)
    if not fits then
      break
    end
  end
end

---@param rect vaolab.Rect
---@return integer height
local function draw_views(rect)
  attributes = view_needs_attribute() and live.attributes() or {}
  local step, left = gui.row + gui.px(6), rect.x + gui.pad + 5 * gui.column
  local height = (attributes[1] and 2 or 1) * step + gui.px(10)
  local top = rect.y + rect.height - height
  local x, y = left, rect.y + rect.height - step - gui.px(2)
  gui.sheet:box(rect.x, top, rect.width, height, theme.raised)
  gui.rule(rect.x, top, rect.width)
  gui.sheet:text(rect.x + gui.pad, y + gui.px(1), "view", theme.faint)
  for i, name in ipairs(state.VIEWS) do
    x = gui.chip(name, x, y, name, i == state.view and theme.accent or nil, function()
      state.view = i
    end)
  end
  if attributes[1] then
    state.attribute = attributes[attribute_place()].name
    gui.sheet:text(rect.x + gui.pad, y - step + gui.px(1), "show", theme.faint)
    draw_attributes(left, y - step, rect.x + rect.width - gui.pad)
  end
  return height
end

---@param window_width integer
---@return integer
function dock.width(window_width)
  local least = LEAST_COLUMNS * gui.column + 2 * gui.pad
  local wanted = chosen_width or math.min(window_width * 0.42, 104 * gui.column)
  return math.floor(math.min(math.max(math.min(wanted, window_width - 8 * gui.pad), least), window_width))
end

---@param rect vaolab.Rect
function dock.draw(rect)
  local tabs = gui.line + 2 * gui.px(8)
  gui.region("dock", rect.x, rect.y, rect.width, rect.height)
  gui.sheet:box(rect.x, rect.y, rect.width, rect.height, theme.panel)
  local body = gui.rect(rect.x, rect.y + tabs, rect.width, rect.height - tabs - draw_views(rect))
  draw_tabs(gui.rect(rect.x, rect.y, rect.width, tabs))
  gui.clip(body)
  if state.selection or not panel().needs_selection then
    panel().draw(body, state.selection)
  else
    local text = "Nothing is drawn, so there is no VAO. Add a node with vl.scene:add, or drop a model on the window."
    gui.paragraph(body.x + 2 * gui.pad, body.y + 2 * gui.pad, body.width - 4 * gui.pad, text, theme.dim)
  end
  gui.clip()
  local lit = gui.region("edge", rect.x - gui.px(3), rect.y, gui.px(6), rect.height, {
    drag = function(x)
      chosen_width = rect.x + rect.width - x
    end,
  })
  gui.sheet:box(rect.x, rect.y, gui.px(lit and 2 or 1), rect.height, lit and theme.accent or theme.rule)
end

return dock
