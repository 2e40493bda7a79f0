-- w6: each frame makes a mesh of a million vertices and uploads it, from a flat list, from rows, or as a grid.
local vl = require "vaolab"
local common = require "common"

local form, layout = vl.args[1], vl.layout "position:vec3 normal:vec3 uv:vec2"
local vertices = {}
for i = 0, form == "grid" and -1 or 999999 do
  local x, y = i % 1000, i // 1000
  local row = { x * 0.1, y * 0.1, 0.0, 0.0, 0.0, 1.0, x / 999, y / 999 }
  if form == "rows" then vertices[i + 1] = row else table.move(row, 1, 8, i * 8 + 1, vertices) end
end

local program = common.program("uniform", 1, false)
function vl.update()
  local mesh <close> = form == "grid" and vl.shapes.grid { columns = 999, rows = 999, layout = layout }
    or vl.mesh { layout = layout, vertices = vertices }
  vl.scene:clear()
  -- Nothing is drawn, as in the peers, but the buffers are uploaded and the VAO is built.
  vl.scene:add { mesh = mesh, program = program, count = 0 }
end
