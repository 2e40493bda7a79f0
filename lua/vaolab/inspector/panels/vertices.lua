-- The selected mesh, a vertex to a row: the values that the GPU fetched, each over the bytes that it came from.
-- Only the rows in view are read, so the mesh's size does not matter.
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local spans = require "vaolab.inspector.spans"
local theme = require "vaolab.inspector.theme"
local ui = require "vaolab.ui"
local words = require "vaolab.inspector.words"

local panel = { needs_selection = true }

-- A fetch waits for the GPU, so it takes this many rows to each side of those in view.
local MARGIN = 64
local MOST_PADDING = 16

---Columns that are shown or hidden together: an attribute, a matrix's column, or padding.
---@class vaolab.Group
---@field span vaolab.Span
---@field title string
---@field offset integer In the vertex.
---@field size integer
---@field first_value integer From 0, among the attribute's.
---@field values integer
---@field cell integer Characters for one value.
---@field width integer In characters.
---@field fetched? { first: integer, count: integer, numbers: number[], rows: table<integer, string[]> }

local groups, first_group, groups_shown = {}, 1, 1 ---@type vaolab.Group[], integer, integer
local described ---@type string? What the groups were made for.
local scroll = { at = 0 }

function scroll.sideways(amount)
  first_group = gui.clamp(first_group + (amount > 0 and 1 or -1), 1, #groups)
end

---@param span vaolab.Span
---@param attribute vl.Attribute
---@param digits integer Characters for a fraction.
local function add_attribute(span, attribute, digits)
  local columns = math.tointeger(tonumber(attribute.format:match "^mat(%d)" or "1")) or 1
  local size, values = span.size // columns, attribute.values // columns
  local is_whole = attribute.format:find "int" or attribute.format:find "scaled"
  local cell = math.max(is_whole and ({ 4, 6, 0, 11 })[span.component] or digits, size // values * 2)
  for i = 0, columns - 1 do
    groups[#groups + 1] = {
      span = span,
      title = columns > 1 and ("%s[%d]"):format(attribute.name, i) or attribute.name,
      offset = span.offset + i * size,
      size = size,
      first_value = i * values,
      values = values,
      cell = cell,
      width = math.max(values * (cell + 1) - 1, #attribute.format),
    }
  end
end

---@param layout vl.Layout
---@param digits integer
local function describe(layout, digits)
  groups = {}
  for stream = 1, #layout.strides do
    for _, span in ipairs(spans.of_stream(layout, stream)) do
      if span.attribute then
        add_attribute(span, span.attribute, digits)
      else
        for offset = span.offset, span.offset + span.size - 1, MOST_PADDING do
          local size = math.min(span.offset + span.size - offset, MOST_PADDING)
          groups[#groups + 1] = {
            span = span,
            title = "pad",
            offset = offset,
            size = size,
            first_value = 0,
            values = 0,
            cell = 0,
            width = math.max(3 * size - 1, 3),
          }
        end
      end
    end
  end
end

---In at most `cell` characters.
---@param value number
---@param cell integer
---@return string
local function spell(value, cell)
  if value ~= value or math.abs(value) == math.huge then
    return value ~= value and "NaN" or value > 0 and "inf" or "-inf"
  end
  local size = math.abs(value)
  local text = ("%.0f"):format(value)
  if value ~= math.floor(value) then
    text = size >= 1e-3 and ("%." .. gui.clamp(cell - 2 - #("%.0f"):format(size), 0, 12) .. "f"):format(value) or ""
  end
  return #text > 0 and #text <= cell and text or ("%." .. math.max(cell - 7, 0) .. "e"):format(value)
end

---Reads a group's two lines for one vertex.
---@param mesh vl.Mesh
---@param group vaolab.Group
---@param vertex integer
---@return string[] lines The values, then the bytes.
local function read_row(mesh, group, vertex)
  local span, fetched, values, words_of_bytes = group.span, assert(group.fetched), {}, {}
  local bytes, right = mesh:bytes(span.stream, vertex, 1), "%" .. math.max(group.cell, 1) .. "s"
  for i = 1, group.values do
    local value = fetched.numbers[(vertex - fetched.first) * span.attribute.values + group.first_value + i]
    values[i] = right:format(spell(value, group.cell))
  end
  local under_values = group.size // span.component == group.values
  local gap = (not under_values or 3 * span.component <= group.cell) and " " or ""
  for from = group.offset + 1, group.offset + group.size, span.component do
    local hex = ("%02x"):rep(span.component, gap):format(bytes:byte(from, from + span.component - 1))
    words_of_bytes[#words_of_bytes + 1] = under_values and right:format(hex) or hex
  end
  return { table.concat(values, " "), table.concat(words_of_bytes, " ") }
end

---Makes sure that the group has fetched these rows.
---@param mesh vl.Mesh
---@param group vaolab.Group
---@param first integer
---@param count integer
local function fetch(mesh, group, first, count)
  local old, attribute = group.fetched, group.span.attribute
  if not (old and old.first <= first and first + count <= old.first + old.count) then
    local from = math.max(first - MARGIN, 0)
    count = math.min(first + count + MARGIN, mesh.vertex_count) - from
    local numbers = attribute and count > 0 and mesh:fetch(attribute.name, from, count) or {}
    group.fetched = { first = from, count = count, numbers = numbers, rows = {} }
  end
end

---@param mesh vl.Mesh
---@param group vaolab.Group
---@param rect vaolab.Rect From the titles down.
---@param first integer
---@param count integer
local function draw_group(mesh, group, rect, first, count)
  local attribute, right, step = group.span.attribute, rect.x + rect.width, 2 * gui.line + gui.px(2)
  local color = attribute and theme.attribute(attribute.name) or theme.faint
  local format = attribute and words.format(attribute) or ""
  gui.text_right(right, rect.y, ui.shorten(group.title, rect.width // gui.column), color, true)
  gui.text_right(right, rect.y + gui.line - gui.px(2), ui.shorten(format, rect.width // gui.column), theme.faint)
  gui.sheet:box(rect.x, rect.y + step - gui.px(4), rect.width, gui.px(2), color)
  fetch(mesh, group, first, count)
  local rows, faded = assert(group.fetched).rows, theme.fade(color, attribute and 0.72 or 1)
  local closer = gui.line - gui.px(3)
  for i = 1, count do
    local vertex, y = first + i - 1, rect.y + i * step + gui.px(3)
    local lines = rows[vertex] or read_row(mesh, group, vertex)
    rows[vertex] = lines
    gui.sheet:text(math.max(right - #lines[1] * gui.column, rect.x), y, lines[1], theme.bright, rect.width)
    y = y + closer
    gui.sheet:text(math.max(right - #lines[2] * gui.column, rect.x), y, lines[2], faded, rect.width)
  end
end

---The whole vertex in small, with the groups in view lit. A click goes to one.
---@param x integer
---@param y integer
---@param width integer
---@param size integer Of the vertex.
local function draw_overview(x, y, width, size)
  local before = 0
  for i, group in ipairs(groups) do
    local left, right = x + width * before // size, x + width * (before + group.size) // size - gui.px(2)
    local attribute, in_view = group.span.attribute, i >= first_group and i < first_group + groups_shown
    local color = attribute and theme.attribute(attribute.name) or theme.faint
    local lit = gui.region(group, left, y, right - left, gui.line, {
      click = function()
        first_group = i
      end,
    })
    local ground = theme.fade(color, in_view and 0.3 or lit and 0.2 or 0.08)
    gui.sheet:box(left, y, math.max(right - left, 1), gui.line, ground, gui.px(3))
    if right - left >= 3 * gui.column then
      local inset = math.max((right - left - gui.measure(group.title)) // 2, 0)
      gui.name(left + inset, y, group.title, theme.fade(color, in_view and 1 or 0.6), right - left - inset)
    end
    before = before + group.size
  end
end

---Chooses the groups in view: from `first_group` on, and before it if the last ones leave room.
---@param room integer In characters.
local function choose_groups(room)
  first_group = math.min(first_group, #groups)
  local last, used = first_group, groups[first_group].width
  while last < #groups and used + 2 + groups[last + 1].width <= room do
    last, used = last + 1, used + 2 + groups[last + 1].width
  end
  while last == #groups and first_group > 1 and used + 2 + groups[first_group - 1].width <= room do
    first_group, used = first_group - 1, used + 2 + groups[first_group - 1].width
  end
  groups_shown = last - first_group + 1
end

---@param rect vaolab.Rect
---@param selection vaolab.Selection
function panel.draw(rect, selection)
  local mesh <close> = live.mesh(selection.index)
  local vao = selection.vao
  local digits = gui.clamp(rect.width // gui.column // 12, 7, 11)
  local wanted = ("%d %d %d"):format(vao.mesh_serial, vao.mesh_revision, digits)
  if described ~= wanted then
    described = wanted
    describe(mesh.layout, digits)
  end
  local x, y, width = rect.x + gui.pad, rect.y + gui.px(8), rect.width - 2 * gui.pad
  local right = gui.text_right(x + width, y, words.counted(vao.vertices, "vertex", "vertices"), theme.dim)
  gui.name(x, y, vao.mesh, theme.bright, right - x - 2 * gui.column, true)
  local gutter = (math.max(#tostring(vao.vertices - 1), 3) + 2) * gui.column
  choose_groups((width - gutter) // gui.column)
  draw_overview(x, y + gui.line + gui.px(6), width + gui.px(2), math.max(vao.stride, 1))

  local step, titles = 2 * gui.line + gui.px(2), y + 2 * gui.line + gui.px(14)
  local body = gui.rect(rect.x, titles + step, rect.width, rect.y + rect.height - titles - step)
  local first = gui.scroll(scroll, body, vao.vertices, body.height // step)
  local count = math.min(body.height // step, vao.vertices - first)
  for i = 0, count - 1 do
    if (first + i) % 2 == 1 then
      gui.sheet:box(x - gui.px(4), body.y + i * step, width + gui.px(6), step, theme.raised, gui.px(3))
    end
    gui.text_right(x + gutter - 2 * gui.column, body.y + i * step + gui.px(3), tostring(first + i), theme.dim)
  end
  local left = x + gutter
  for i = first_group, first_group + groups_shown - 1 do
    local group_width = math.min(groups[i].width * gui.column, x + width - left)
    draw_group(mesh, groups[i], gui.rect(left, titles, group_width, 0), first, count)
    left = left + group_width + 2 * gui.column
  end
end

---@param key string
---@return boolean
function panel.key(key)
  if key == "left" or key == "right" then
    scroll.sideways(key == "left" and -1 or 1)
    return true
  end
  return gui.scroll_by_key(scroll, key)
end

return panel
