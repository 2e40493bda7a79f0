-- Every mesh and program pair, and below them the wiring of the selected one.
local Grid = require "vaolab.inspector.grid"
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local state = require "vaolab.inspector.state"
local theme = require "vaolab.inspector.theme"
local words = require "vaolab.inspector.words"

local panel = { needs_selection = true }

local FLASH_SECONDS = 2
-- The divisor of a node's own values when it also has explicit instances.
local NEVER = 1 << 30

-- It widens to the longest name that it has shown, up to a limit.
local program_column = { "program", 8 }

---@type vaolab.Column[]
local LIST = {
  { "vao", 4, right = true },
  { "mesh", 16, grow = 1 },
  program_column,
  { "locations", 10 },
  { "vertices", 9, right = true, spare = 1 },
  { "stride", 6, right = true, spare = 3 },
  { "nodes", 7, right = true, spare = 2 },
}

---@type vaolab.Column[]
local WIRING = {
  { "loc", 7, right = true },
  { "attribute", 10, grow = 1 },
  { "type", 6 },
  { "format", 15 },
  { "offset", 6, right = true },
  { "stride", 6, right = true },
  { "div", 3, right = true },
  { "buffer", 6, right = true, spare = 1 },
  { " pointer", 27, spare = 2 },
}

local scroll, page = { at = 0 }, { at = 0 }
local followed ---@type integer? The selection that the list last scrolled to.
-- A VAO's wiring never changes, so those of the rows that showed in the last frame serve again.
local wirings, last_wirings = {}, {} ---@type table<integer, vaolab.Wiring>, table<integer, vaolab.Wiring>

---@param index integer
---@param vao vaolab.Vao
---@return vaolab.Wiring
local function wiring_of(index, vao)
  wirings[vao.serial] = wirings[vao.serial] or last_wirings[vao.serial] or live.wiring(index)
  return wirings[vao.serial]
end

---From 1, for a VAO that was just rebuilt, to 0.
---@param vao vaolab.Vao
---@return number
local function flash_of(vao)
  local left = vao.built_at > state.status.started_at and 1 - (gui.now - vao.built_at) / FLASH_SECONDS or 0
  if left > 0 then
    gui.wake_in(0)
  end
  return gui.clamp(left * 1.5, 0, 1)
end

---A cell for each location, in its attribute's colour, so that a move shows at a glance.
---@param wiring vaolab.Wiring
---@param place { x: integer, width: integer }
---@param y integer
local function draw_slots(wiring, place, y)
  local last, gap = wiring.inputs[#wiring.inputs], gui.px(1)
  local cell = math.min(place.width // math.max(last and last.location + last.slots or 1, 1), gui.px(10))
  for _, input in ipairs(wiring.inputs) do
    local color = theme.fade(theme.attribute(input.attribute), input.source == "mesh" and 1 or 0.45)
    gui.sheet:box(place.x + input.location * cell, y + gui.row // 4, input.slots * cell - gap, gui.row // 2, color, gap)
  end
end

---@param grid vaolab.Grid
---@param index integer
---@param rect vaolab.Rect
---@param selected boolean
local function draw_row(grid, index, rect, selected)
  local vao, y, width = live.vao(index), rect.y, rect.width
  local lit = gui.region(index, rect.x, y, width, gui.row, {
    click = function()
      state.select_later(index)
    end,
  })
  if selected or lit then
    gui.sheet:box(rect.x, y, width, gui.row, selected and theme.selected or theme.raised, gui.px(3))
  end
  local flash = flash_of(vao)
  if flash > 0 then
    local top, height = y + gui.px(1), gui.row - gui.px(1)
    gui.sheet:box(rect.x, top, width, height, theme.fade(theme.change, selected and 0 or 0.13 * flash), gui.px(3))
    gui.sheet:box(rect.x, top, gui.px(3), height, theme.fade(theme.change, flash), gui.px(1))
  end
  grid:cell("vao", y, tostring(vao.gl_name), flash > 0 and theme.change or theme.faint)
  grid:cell("mesh", y, vao.mesh, selected and theme.bright or theme.text)
  grid:cell("program", y, vao.program, theme.dim)
  local wanted = math.min(gui.measure(vao.program), width // 4) // gui.column
  if wanted > program_column[2] then
    program_column[2] = wanted
    gui.wake_in(0)
  end
  grid:cell("vertices", y, words.count(vao.vertices), theme.dim)
  grid:cell("stride", y, tostring(vao.stride), theme.dim)
  grid:cell("nodes", y, words.count(vao.nodes), vao.nodes > 0 and theme.dim or theme.faint)
  draw_slots(wiring_of(index, vao), grid.places.locations, y)
end

---@param rect vaolab.Rect
---@param shown integer
---@param selection vaolab.Selection
local function draw_list(rect, shown, selection)
  program_column[2] = math.max(math.min(program_column[2], rect.width // 4 // gui.column), 8)
  local grid = Grid.new(LIST, rect.x + gui.pad, rect.y, rect.width - 2 * gui.pad)
  local body = gui.rect(rect.x, rect.y + gui.row + gui.px(2), rect.width, shown * gui.row)
  if followed ~= selection.index then
    followed, scroll.at = selection.index, gui.clamp(scroll.at, selection.index - shown, selection.index - 1)
  end
  local first = gui.scroll(scroll, body, state.vaos, shown)
  local row = gui.rect(rect.x + gui.pad - gui.px(4), body.y, rect.width - 2 * gui.pad + gui.px(6), gui.row)
  for index = first + 1, math.min(first + shown, state.vaos) do
    draw_row(grid, index, row, index == selection.index)
    row.y = row.y + gui.row
  end
end

---@param grid vaolab.Grid
---@param y integer
---@param input vaolab.Input
---@param move? integer[]
local function draw_input(grid, y, input, move)
  local location = tostring(input.location)
  if move then
    grid:cell("loc", y, (move[1] < 0 and "new" or move[1]) .. " → " .. location, theme.change, true)
  else
    grid:cell("loc", y, input.slots > 1 and location .. "-" .. input.location + input.slots - 1 or location, theme.text)
  end
  local name = input.name == input.attribute and input.name or input.attribute .. " as " .. input.name
  grid:cell("attribute", y, name, theme.attribute(input.attribute))
  grid:cell("type", y, input.type, theme.text)
  grid:cell("format", y, input.format, theme.text)
  grid:cell("offset", y, tostring(input.offset), theme.text)
  grid:cell("stride", y, tostring(input.stride), theme.dim)
  grid:cell("div", y, input.divisor == NEVER and "∞" or tostring(input.divisor), theme.dim)
  grid:cell("buffer", y, tostring(input.buffer), theme.dim)
  grid:cell(" pointer", y, " " .. input.pointer, theme.dim)
end

---The mesh's attributes that no input reads, and the inputs that the last relink took away.
---@param selection vaolab.Selection
---@param wiring vaolab.Wiring
---@return { name: string, format: string?, offset: integer? }[]
local function list_unwired(selection, wiring)
  local mesh <close> = live.mesh(selection.index)
  local listed, unwired = {}, {}
  for _, input in ipairs(wiring.inputs) do
    listed[input.attribute], listed[input.name] = true, true
  end
  for _, attribute in ipairs(mesh.layout.attributes) do
    unwired[#unwired + 1], listed[attribute.name] = not listed[attribute.name] and attribute or nil, true
  end
  for name in pairs(wiring.moves) do
    unwired[#unwired + 1] = not listed[name] and { name = name } or nil
  end
  return unwired
end

---@param rect vaolab.Rect
---@param selection vaolab.Selection
---@param wiring vaolab.Wiring
---@param unwired { name: string, format: string?, offset: integer? }[]
local function draw_wiring(rect, selection, wiring, unwired)
  local vao = selection.vao
  gui.rule(rect.x, rect.y, rect.width)
  gui.page(page, gui.rect(rect.x, rect.y + 1, rect.width, rect.height - 1), function(x, y, width)
    local room = width - gui.measure " with "
    local program_room = math.min(gui.measure(vao.program), math.max(room // 2, room - gui.measure(vao.mesh)))
    local after = gui.name(x, y, vao.mesh, theme.bright, room - program_room, true)
    gui.name(gui.sheet:text(after, y, " with ", theme.faint), y, vao.program, theme.bright, program_room, true)
    local facts = { ("VAO %d"):format(vao.gl_name) }
    facts[#facts + 1] = wiring.element_buffer > 0 and "element buffer " .. wiring.element_buffer or "no indices"
    facts[#facts + 1] = state.passes > 1 and "pass " .. vao.pass or nil
    facts[#facts + 1] = selection.node_name and "node "
    after = gui.sheet:text(x, y + gui.line, table.concat(facts, " · "), theme.dim, width)
    gui.name(after, y + gui.line, selection.node_name or "", theme.text, x + width - after)
    y = y + 2 * gui.line + gui.px(6)
    local grid = Grid.new(WIRING, x, y, width)
    y = y + gui.row + gui.px(2)
    for _, input in ipairs(wiring.inputs) do
      draw_input(grid, y, input, wiring.moves[input.name])
      y = y + gui.row
    end
    for _, each in ipairs(unwired) do
      local move = wiring.moves[each.name]
      grid:cell("loc", y, move and move[1] .. " → –" or "–", move and theme.change or theme.faint, move ~= nil)
      grid:cell("attribute", y, each.name, theme.faint)
      grid:cell("type", y, "unread", theme.faint)
      grid:cell("format", y, each.format or "", theme.faint)
      grid:cell("offset", y, tostring(each.offset or ""), theme.faint)
      y = y + gui.row
    end
    return y
  end)
end

---@param rect vaolab.Rect
---@param selection vaolab.Selection
function panel.draw(rect, selection)
  wirings, last_wirings = {}, wirings
  local wiring = wiring_of(selection.index, selection.vao)
  local unwired = list_unwired(selection, wiring)
  -- The wiring has room for most meshes' inputs, so that the list keeps its length as the selection moves.
  local below = 2 * gui.line + (math.max(#wiring.inputs + #unwired, 6) + 1) * gui.row + gui.px(26)
  local around = gui.row + gui.px(14)
  local shown = gui.clamp((rect.height - math.min(below, rect.height * 2 // 3) - around) // gui.row, 1, state.vaos)
  local list_height = shown * gui.row + around
  draw_list(gui.rect(rect.x, rect.y + gui.px(6), rect.width, list_height), shown, selection)
  draw_wiring(gui.rect(rect.x, rect.y + list_height, rect.width, rect.height - list_height), selection, wiring, unwired)
end

---@param key string
---@return boolean
function panel.key(key)
  local place = { at = state.selected_index(), page = scroll.page }
  local taken = gui.scroll_by_key(place, key)
  if taken then
    state.select_later(math.floor(gui.clamp(place.at, 1, state.vaos)))
  end
  return taken
end

return panel
