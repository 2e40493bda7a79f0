-- The selected mesh's vertex: a map of its bytes, what packing cost, and the memory that it takes.
local Grid = require "vaolab.inspector.grid"
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local spans = require "vaolab.inspector.spans"
local theme = require "vaolab.inspector.theme"
local vl = require "vaolab"
local words = require "vaolab.inspector.words"

local panel = { needs_selection = true, page = { at = 0 } }

local BYTES_A_ROW = 16

---@type vaolab.Column[]
local ATTRIBUTES = {
  { "attribute", 10, grow = 1 },
  { "format", 20, grow = 1 },
  { "offset", 6, right = true, spare = 3 },
  { "bytes", 5, right = true },
  { "max error", 10, right = true },
  { "rms", 8, right = true, spare = 1 },
  { "clamped", 8, right = true, spare = 2 },
}

local measured ---@type { serial: integer, revision: integer, errors: vl.MeshErrors, until_at: number }?

---Measuring reads every vertex, so a mesh that keeps changing is measured for only a small share of the time.
---@param mesh vl.Mesh
---@param vao vaolab.Vao
---@return vl.MeshErrors
local function errors_of(mesh, vao)
  if measured and measured.serial == vao.mesh_serial then
    if measured.revision == vao.mesh_revision then
      return measured.errors
    elseif gui.now < measured.until_at then
      gui.wake_in(measured.until_at - gui.now)
      return measured.errors
    end
  end
  local start, errors = vl.clock(), mesh:errors()
  local rest = math.max(0.25, 50 * (vl.clock() - start))
  measured = { serial = vao.mesh_serial, revision = vao.mesh_revision, errors = errors, until_at = start + rest }
  return errors
end

---@param x integer
---@param y integer
---@param width integer
---@param title string
---@param note string
---@return integer y
local function heading(x, y, width, title, note)
  local right = gui.text_right(x + width, y, note, theme.dim)
  gui.name(x, y, title, theme.bright, right - x - 2 * gui.column, true)
  return y + gui.line + gui.px(6)
end

---The part of a span from byte `from` up to `to`, which are in one row.
---@param span vaolab.Span
---@param from integer
---@param to integer
---@param row vaolab.Rect
local function draw_piece(span, from, to, row)
  local cell, gap = row.width // BYTES_A_ROW, gui.px(2)
  local x, width, strip = row.x + from % BYTES_A_ROW * cell, (to - from) * cell - gap, gui.px(5)
  local color = span.attribute and theme.attribute(span.attribute.name) or theme.faint
  local label = span.attribute and span.attribute.name or to - from > 2 and "padding" or "pad"
  gui.sheet:box(x, row.y, width, row.height, theme.fade(color, span.attribute and 0.2 or 0.1), gui.px(3))
  for byte = from, to - 1 do
    -- Each byte has a tick. They alternate in shade by component; padding's are dots.
    local left, top = x + (byte - from) * cell, row.y + row.height - strip
    if span.attribute then
      local odd = (byte - span.offset) // span.component % 2 == 1
      gui.sheet:box(left, top, cell - gap, strip, theme.fade(color, odd and 0.55 or 1), gui.px(1))
    else
      gui.sheet:box(left + (cell - gap - strip) // 2, top - gui.px(1), strip, strip, color, strip // 2)
    end
  end
  local inset = math.max((width - gui.measure(label)) // 2, gui.px(1))
  gui.name(x + inset, row.y + (row.height - strip - gui.line) // 2, label, color, width - inset, span.attribute ~= nil)
end

---@param layout vl.Layout
---@param x integer
---@param y integer
---@param width integer
---@param view vaolab.Rect Rows outside it are skipped.
---@return integer y
local function draw_map(layout, x, y, width, view)
  local gutter, step = 5 * gui.column, gui.line + gui.px(16)
  local row = gui.rect(x + gutter, 0, width - gutter + gui.px(2), step - gui.px(3))
  for stream, stride in ipairs(layout.strides) do
    if #layout.strides > 1 then
      gui.sheet:text(x, y, ("stream %d, stride %d"):format(stream, stride), theme.faint)
      y = y + gui.line + gui.px(2)
    end
    for _, span in ipairs(spans.of_stream(layout, stream)) do
      local from, last = span.offset, span.offset + span.size
      while from < last do
        local to = math.min(last, from - from % BYTES_A_ROW + BYTES_A_ROW)
        row.y = y + from // BYTES_A_ROW * step
        if row.y + step > view.y and row.y < view.y + view.height then
          draw_piece(span, from, to, row)
          if from % BYTES_A_ROW == 0 then
            gui.text_right(row.x - gui.column, row.y + gui.px(4), tostring(from), theme.faint)
          end
        end
        from = to
      end
    end
    y = y + (stride + BYTES_A_ROW - 1) // BYTES_A_ROW * step + gui.px(4)
  end
  return y
end

---@param layout vl.Layout
---@param errors? vl.MeshErrors
---@param x integer
---@param y integer
---@param width integer
---@return integer y
local function draw_attributes(layout, errors, x, y, width)
  local grid, on_diagonal = Grid.new(ATTRIBUTES, x, y, width), false
  y = y + gui.row + gui.px(2)
  for _, attribute in ipairs(layout.attributes) do
    local loss = errors and errors.attributes[attribute.name]
    grid:cell("attribute", y, attribute.name, theme.attribute(attribute.name))
    grid:cell("format", y, words.format(attribute), theme.text)
    grid:cell("offset", y, tostring(attribute.offset), theme.dim)
    grid:cell("bytes", y, tostring(attribute.size), theme.text)
    if loss and loss.max > 0 then
      on_diagonal = on_diagonal or loss.unit == "diagonal"
      grid:cell("max error", y, words.loss(loss.max, loss.unit), loss.clamped > 0 and theme.bad or theme.change)
      grid:cell("rms", y, words.loss(loss.rms, loss.unit), theme.dim)
      grid:cell("clamped", y, words.count(loss.clamped), loss.clamped > 0 and theme.bad or theme.faint)
    elseif loss then
      grid:cell("max error", y, "exact", theme.faint)
    end
    y = y + gui.row
  end
  if on_diagonal then
    y = gui.paragraph(x, y + gui.px(2), width, "A position's error is a fraction of the box's diagonal.", theme.faint)
  end
  return y + gui.pad
end

---@param mesh vl.Mesh
---@param errors vl.MeshErrors
---@param x integer
---@param y integer
---@param width integer
---@return integer y
local function draw_memory(mesh, errors, x, y, width)
  local layout, count, used = mesh.layout, mesh.vertex_count, mesh.layout.size - mesh.layout.padding
  local indices = mesh.index_type and ("%s × %s"):format(words.count(mesh.index_count), mesh.index_type) or "none"
  local parts = {
    { "vertices", ("%s × %d B"):format(words.count(count), used), count * used, theme.accent },
    { "padding", ("%s × %d B"):format(words.count(count), layout.padding), count * layout.padding, theme.change },
    { "indices", indices, mesh.byte_size - count * layout.size, theme.faint },
  }
  y = heading(x, y, width, "Memory", words.bytes(mesh.byte_size))
  local left, bar = x, y
  y = y + gui.px(14)
  for _, part in ipairs(parts) do
    local length = width * part[3] // math.max(mesh.byte_size, 1)
    gui.sheet:box(left, bar, length - gui.px(2), gui.px(8), part[4], gui.px(2))
    gui.sheet:text(gui.sheet:text(x, y - gui.px(1), "■ ", part[4]), y, part[1], theme.text)
    gui.sheet:text(x + 13 * gui.column, y, part[2], theme.dim)
    gui.text_right(x + width, y, words.bytes(part[3]), theme.text)
    left, y = left + length, y + gui.row
  end
  if errors.acmr then
    local text = ("The vertex shader runs %.2f times a triangle"):format(errors.acmr)
    text = text .. (errors.overfetch and ("; each byte is fetched %.2f times."):format(errors.overfetch) or ".")
    y = gui.paragraph(x, y + gui.px(2), width, text, theme.faint)
  end
  return y + gui.pad
end

---@param rect vaolab.Rect
---@param selection vaolab.Selection
function panel.draw(rect, selection)
  local mesh <close> = live.mesh(selection.index)
  local instances <close> = live.instances(selection.index)
  local errors = errors_of(mesh, selection.vao)
  gui.page(panel.page, rect, function(x, y, width)
    y = heading(x, y, width, mesh.name, words.counted(mesh.layout.size, "byte") .. " a vertex")
    y = draw_attributes(mesh.layout, errors, x, draw_map(mesh.layout, x, y, width, rect), width)
    y = draw_memory(mesh, errors, x, y, width)
    if instances then
      local note = ("%s × %d B"):format(words.counted(instances.count, "instance"), instances.layout.size)
      y = draw_map(instances.layout, x, heading(x, y, width, instances.name, note), width, rect)
      y = draw_attributes(instances.layout, nil, x, y, width)
    end
    return y - gui.pad
  end)
end

return panel
