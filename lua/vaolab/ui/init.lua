---Text and rectangles over a scene, in one draw call. It is not part of the public interface.
---
---    local sheet = ui.sheet(13)
---    sheet:box(8, 8, 200, sheet.line_height, 0x000000C0, 4)
---    sheet:text(12, 8, "12 bytes", 0xFFFFFFFF)
---
---Places are pixels from the picture's top left, and colours are 0xRRGGBBAA. What is painted stays until `clear`.
local host = require "vaolab.host"
local vl = require "vaolab"

local ui = {}

---A square whose attribute `corner` runs from 0 to 1.
---@return vl.Mesh
function ui.square()
  local corners = { 0, 0, 1, 0, 0, 1, 1, 1 }
  return vl.mesh { name = "ui", layout = "corner:float32x2", vertices = corners, mode = "triangle_strip" }
end

---A sheet to paint on. It covers the nodes without blending that were added to the scene before it.
---@param size integer The font's, in pixels: 6 to 96.
---@param scene? vl.Scene `vl.scene` by default.
---@return vaolab.Sheet sheet
---@return vl.Node node Remove it to be rid of the sheet.
function ui.sheet(size, scene)
  local sheet = host.painter(size)
  local node = (scene or vl.scene):add {
    mesh = ui.square(),
    program = vl.program {
      name = "ui",
      vertex_source = "#version 330 core\n#include <vaolab/ui/sheet.vert>",
      fragment_source = "#version 330 core\n#include <vaolab/ui/sheet.frag>",
    },
    instances = sheet.quads,
    values = { atlas = sheet.atlas },
    state = { blend = "alpha", depth_test = false, depth_write = false },
  }
  return sheet, node
end

---How many columns the text takes.
---@param text string
---@return integer
function ui.columns(text)
  return utf8.len(text) or select(2, text:gsub("[^\128-\191]", ""))
end

---Splits the text after so many columns.
---@param text string
---@param columns integer
---@return string head
---@return string rest
local function split(text, columns)
  local place = utf8.len(text) and utf8.offset(text, columns + 1) or columns + 1
  return text:sub(1, place - 1), text:sub(place)
end

---Fits a name into so many columns by dropping its middle, since long names tend to differ at their ends.
---@param text string
---@param columns integer
---@return string
function ui.shorten(text, columns)
  if #text <= columns or ui.columns(text) <= columns then return text end
  if columns < 1 then return "" end
  local kept = (columns - 1) // 2
  return split(text, columns - 1 - kept) .. "…" .. select(2, split(text, ui.columns(text) - kept))
end

---Breaks text into lines of at most so many columns, at spaces where it can.
---@param text string
---@param columns integer
---@return string[]
function ui.wrap(text, columns)
  local lines = {}
  columns = math.max(columns, 1)
  while ui.columns(text) > columns do
    local line = split(text, columns + 1):match "^(.*%S) " or split(text, columns)
    lines[#lines + 1] = line
    text = text:sub(#line + 1):gsub("^ +", "")
  end
  lines[#lines + 1] = text
  return lines
end

return ui
