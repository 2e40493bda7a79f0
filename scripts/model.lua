-- A textured model, three times: in its own material, unlit, and showing its normals.
local vl = require "vaolab"

local barrel = vl.model "../assets/models/barrel.glb"

local turning = vl.scene:add { model = barrel, position = { 0, 0.5, 0.4 } }
vl.scene:add { model = barrel, program = vl.programs.unlit, position = { -1.1, 0.5, -0.3 } }
vl.scene:add { model = barrel, program = vl.programs.normals, position = { 1.1, 0.5, -0.3 } }

vl.scene:add {
  mesh = vl.shapes.cylinder { radius = 1.8, height = 0.1, columns = 64 },
  position = { 0, -0.05, 0 },
  values = { base_color = { 0.08, 0.11, 0.14, 1 }, roughness = 0.8 },
}

vl.scene.background = { 0.1, 0.11, 0.13 }
vl.camera:set { position = { 0, 1.5, 3.2 }, target = { 0, 0.42, 0 }, fov = 32 }

function vl.update(_, time)
  turning:set_rotation(vl.quat.euler(0, 0.4 * time, 0))
end
