-- Every mesh and program pair, and below them the wiring of the selected one.
local Grid = require "vaolab.inspector.grid"
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local state = require "vaolab.inspector.state"
local theme = require "vaolab.inspector.theme"
local ui = require "vaolab.ui"
local words = require "vaolab.inspector.words"

local panel = { needs_selection = true }

local FLASH_SECONDS = 2
-- The divisor of a node's own values when it also has explicit instances.
local NEVER = 1 << 30

-- The column widens to the longest name that it has shown, up to a limit.
local program_column, longest_program = { "program", 8 }, 0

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

---A row of the list, worked out once for as long as it stays in view and unchanged.
---@class vaolab.Row
---@field vao vaolab.Vao
---@field wiring vaolab.Wiring
---@field cells? { x: integer, text: string, color: integer }[] As they fit `grid_key`.
---@field slots? integer[][] The x, width and colour of each input's mark.
---@field grid_key? string

-- By serial: those of this frame, and of the last.
local rows, last_rows = {}, {} ---@type table<integer, vaolab.Row>, table<integer, vaolab.Row>

---@param index integer
---@return vaolab.Row
local function row_at(index)
  local serial, vertices, nodes = live.glance(index)
  local row = rows[serial] or last_rows[serial]
  if not (row and row.vao.vertices == vertices and row.vao.nodes == nodes) then
    row = { vao = live.vao(index), wiring = row and row.wiring or live.wiring(index) }
  end
  rows[serial] = row
  return row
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

---@param row vaolab.Row
---@param grid vaolab.Grid
local function lay_out(row, grid)
  local vao, inputs, place = row.vao, row.wiring.inputs, grid.places.locations
  row.grid_key, row.cells, row.slots = grid.key, {}, {}
  for title, cell in pairs {
    vao = { tostring(vao.gl_name), theme.faint },
    mesh = { vao.mesh, theme.text },
    program = { vao.program, theme.dim },
    vertices = { words.count(vao.vertices), theme.dim },
    stride = { tostring(vao.stride), theme.dim },
    nodes = { words.count(vao.nodes), vao.nodes > 0 and theme.dim or theme.faint },
  } do
    local x, text = grid:fit(title, cell[1])
    row.cells[#row.cells + 1] = x and { x = x, text = text, color = cell[2] }
  end
  -- A mark for each location, in its attribute's colour, shows a move at a glance.
  local last = inputs[#inputs]
  local size = math.min(place.width // (last and last.location + last.slots or 1), gui.px(10))
  for i, input in ipairs(inputs) do
    local color = theme.fade(theme.attribute(input.attribute), input.source == "mesh" and 1 or 0.45)
    row.slots[i] = { place.x + input.location * size, input.slots * size - gui.px(1), color }
  end
  if ui.columns(vao.program) > longest_program then
    longest_program = ui.columns(vao.program)
    gui.wake_in(0)
  end
end

---@param row vaolab.Row
---@param rect vaolab.Rect
---@param selected boolean
local function draw_row(row, rect, selected)
  local sheet, y, pixel, flash = gui.sheet, rect.y, gui.px(1), flash_of(row.vao)
  if selected then
    sheet:box(rect.x, y, rect.width, gui.row, theme.selected, 3 * pixel)
  end
  if flash > 0 then
    local ground = theme.fade(theme.change, selected and 0 or 0.13 * flash)
    sheet:box(rect.x, y + pixel, rect.width, gui.row - pixel, ground, 3 * pixel)
    sheet:box(rect.x, y + pixel, 3 * pixel, gui.row - pixel, theme.fade(theme.change, flash), pixel)
  end
  for _, cell in ipairs(row.cells) do
    sheet:text(cell.x, y + pixel, cell.text, cell.color)
  end
  for _, slot in ipairs(row.slots) do
    sheet:box(slot[1], y + gui.row // 4, slot[2], gui.row // 2, slot[3], pixel)
  end
end

---@param rect vaolab.Rect
---@param shown integer
---@param selection vaolab.Selection
local function draw_list(rect, shown, selection)
  program_column[2] = gui.clamp(longest_program, 8, rect.width // 4 // gui.column)
  local grid = Grid.new(LIST, rect.x + gui.pad, rect.y, rect.width - 2 * gui.pad)
  local body = gui.rect(rect.x, rect.y + gui.row + gui.px(2), rect.width, shown * gui.row)
  if followed ~= selection.index then
    followed, scroll.at = selection.index, gui.clamp(scroll.at, selection.index - shown, selection.index - 1)
  end
  local first = gui.scroll(scroll, body, state.vaos, shown)
  local line = gui.rect(rect.x + gui.pad - gui.px(4), body.y, rect.width - 2 * gui.pad + gui.px(6), gui.row)
  local pointed = gui.rows("list", line, shown, function(place)
    state.select_later(first + place)
  end)
  if pointed then
    gui.sheet:box(line.x, line.y + (pointed - 1) * gui.row, line.width, gui.row, theme.raised, gui.px(3))
  end
  for index = first + 1, first + shown do
    local row = row_at(index)
    if row.grid_key ~= grid.key then
      lay_out(row, grid)
    end
    draw_row(row, line, index == selection.index)
    line.y = line.y + gui.row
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
  rows, last_rows = {}, rows
  local wiring = row_at(selection.index).wiring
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
