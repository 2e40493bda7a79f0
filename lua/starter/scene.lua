-- Run this with `vaolab scene.lua`, then edit it or a shader: each save shows at once.
local vl = require "vaolab"

-- To draw vertices of your own: vl.mesh { layout = layout, vertices = { ... }, indices = { ... } }
local layout = vl.layout "position:float32x3 normal:snorm8x3"
local mesh = vl.shapes.torus { layout = layout }

local program = vl.program { vertex = "scene.vert", fragment = "scene.frag" }
local node = vl.scene:add { mesh = mesh, program = program, values = { paint = { 1, 0.3, 0.05 } } }

vl.scene.background = { 0.08, 0.09, 0.12 }
vl.camera:set { position = { 0, 0, 1.5 } }

function vl.update(_, time)
  node:set_rotation(vl.quat.euler(0.9, time, 0))
end
