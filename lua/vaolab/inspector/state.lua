-- What the user has chosen. It lives in the overlay's Lua state, so it outlives reloads and broken scenes.
local live = require "vaolab.live"

---@class vaolab.Selection
---@field index integer
---@field vao vaolab.Vao
---@field outlined boolean The user chose it, rather than it being the first.
---@field node? integer If it was clicked in the picture.
---@field node_name? string

---@class vaolab.inspector.state
---@field status vaolab.Status Of this frame.
---@field selection? vaolab.Selection
---@field attribute? string What the view shows.
local state = {
  open = false,
  help = false,
  panel = 1,
  view = 1,
  preset = 0,
  vaos = 0,
  passes = 0,
}

state.PANELS = { "VAOs", "Layout", "Vertices", "Timeline", "Frame" }
state.VIEWS = { "shaded", "wireframe", "normals", "colour", "error" }

---@param index integer
---@param node? integer
---@param node_name? string
function state.select(index, node, node_name)
  state.selection = { index = index, vao = live.vao(index), outlined = true, node = node, node_name = node_name }
end

---The panels keep showing the same VAO.
function state.deselect()
  if state.selection then
    state.selection.outlined, state.selection.node, state.selection.node_name = false, nil, nil
  end
end

local wanted_index ---@type integer?

---For input, which comes between surveys: the next frame selects it.
---@param index integer
function state.select_later(index)
  wanted_index = index
end

---The place in the list that is selected, or is about to be.
---@return integer
function state.selected_index()
  return wanted_index or state.selection and state.selection.index or 1
end

---Lists the scene's VAOs, and finds the selection among them again.
function state.survey()
  state.vaos, state.passes = live.survey()
  local old = state.selection
  local index = old and live.find(old.vao, old.index)
  if state.vaos == 0 then
    state.selection = nil
  elseif wanted_index then
    state.select(math.max(math.min(wanted_index, state.vaos), 1))
  elseif old and index then
    old.index, old.vao = index, live.vao(index)
  else
    index = math.min(old and old.index or 1, state.vaos)
    state.selection = { index = index, vao = live.vao(index), outlined = false }
  end
  wanted_index = nil
end

return state
