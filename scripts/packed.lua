-- One sphere in four layouts, from 36 bytes a vertex down to 8. One shader draws them all: GL unpacks as it fetches.
local vl = require "vaolab"

local layouts = {
  "position:float32x3 normal:float32x3 color:float32x3",
  "position:float16x3 normal:snorm16x3 color:unorm8x3",
  "position:snorm10x3 normal:snorm10x3 color:unorm8x3",
  "position:snorm8x3 normal:snorm8x3 color:unorm8x2", -- GL fills the missing blue with 0
}

local sphere = vl.shapes.sphere { radius = 1, columns = 96, rows = 48, layout = layouts[1] }
local colors = sphere:get "normal"
for i, value in ipairs(colors) do colors[i] = (value * 0.45 + 0.5) ^ 3 end
sphere:set("color", colors)

local program = vl.program { vertex = "shaders/painted.vert", fragment = "shaders/painted.frag" }
for i, layout in ipairs(layouts) do
  local mesh = sphere:repack(layout)
  print(mesh.layout)
  vl.scene:add { mesh = mesh, program = program, position = { 2.3 * (i - 2.5), 0, 0 } }
end

vl.scene.background = { 0.08, 0.09, 0.12 }
vl.camera:set { position = { 0, 0, 21 }, fov = 20 }
