-- Run this, then edit shaders/relink.vert as its comments say. Each save links the program again and rebuilds its
-- VAOs for the new locations. The terminal says what moved, and the three shapes jump.
local vl = require "vaolab"

local program = vl.program { vertex = "shaders/relink.vert", fragment = "shaders/painted.frag" }

-- Three layouts, so three different VAOs.
local meshes = {
  vl.shapes.cube { size = 0.75, layout = "position:float32x3 normal:float32x3 uv:float32x2" },
  vl.shapes.sphere { layout = "uv:unorm16x2 normal:snorm10x3 position:float16x3" },
  vl.shapes.torus { layout = "position:float32x3 | normal:snorm8x3 | uv:float16x2" },
}

local nodes = {}
for i, mesh in ipairs(meshes) do nodes[i] = vl.scene:add { mesh = mesh, program = program } end

local since_relink = math.huge

function vl.on_event(event)
  if event.event == "relinked" then since_relink = 0 end
end

function vl.update(dt, time)
  since_relink = since_relink + dt
  local height = math.max(3 * since_relink * (0.6 - since_relink), 0)
  for i, node in ipairs(nodes) do
    node:set_position(1.35 * (i - 2), height, 0)
    node:set_rotation(vl.quat.euler(0.7, 0.5 * time, 0))
  end
end

vl.scene.background = { 0.08, 0.09, 0.12 }
vl.camera:set { position = { 0, 0, 6.5 }, fov = 28 }
