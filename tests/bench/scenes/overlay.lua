-- For overlay.c: 1,000 meshes with a VAO each. The last has a million vertices.
local vl = require "vaolab"

local node
for i = 1, 1000 do
  local name = ("ship/hull/plate %04d"):format(i)
  local mesh = i < 1000 and vl.shapes.sphere { name = name, columns = 12, rows = 8 }
    or vl.shapes.grid { name = name, columns = 999, rows = 999 }
  node = vl.scene:add { mesh = mesh, position = { i % 40 - 20, i // 40 - 12, -30 } }
end

function vl.update(_, time)
  node:set_position(math.sin(time), 0, -30)
end
