-- Twelve meshes in three layouts share one program, so one relink rebuilds twelve VAOs.
local vl = require "vaolab"

local program = vl.program { vertex = "lit.vert", fragment = "lit.frag" }
local shapes = { "torus", "sphere", "cube", "cylinder" }
local layouts = {
  { "float", "position:float32x3 normal:float32x3 uv:float32x2", { 0.36, 0.62, 1 } },
  { "half", "position:float16x3 normal:float16x3 uv:float16x2", { 0.4, 0.82, 0.55 } },
  { "packed", "position:float16x4 normal:snorm10x3 uv:unorm16x2", { 1, 0.62, 0.32 } },
}

for row, layout in ipairs(layouts) do
  for column, shape in ipairs(shapes) do
    vl.scene:add {
      mesh = vl.shapes[shape] { layout = layout[2], name = layout[1] .. " " .. shape },
      program = program,
      position = { (column - 2.5) * 1.4, (2 - row) * 1.4, 0 },
      rotation = vl.quat.euler(0.7, 0.6, 0),
      scale = (shape == "cube" and 0.7 or shape == "cylinder" and 0.8 or 1.1),
      values = { tint = layout[3] },
    }
  end
end

vl.scene.background = { 0.035, 0.04, 0.055 }
vl.camera:set { position = { 0, -0.2, 14 }, target = { 0, -0.2, 0 }, fov = 22 }
