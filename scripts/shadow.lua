-- A shadow map: one pass draws the scene's depth as the sun sees it, and the picture looks that up.
local vl = require "vaolab"

local sun = vl.new_camera { position = { -4, 6, 4 }, target = { 0, 0, 0 }, height = 9, near = 1, far = 16 }
local shadow_map = vl.target { width = 1024, height = 1024, color = false }

vl.pass {
  target = shadow_map,
  camera = sun,
  program = vl.program { vertex = "shaders/shadow.vert", fragment_source = "void main() {}" },
}

local sun_view, sun_projection = sun:matrices(1)
local shadowed = vl.program {
  vertex = "shaders/shadow.vert",
  fragment = "shaders/shadow.frag",
  values = { shadow_map = shadow_map.depth, sun_matrix = sun_projection * sun_view, light_direction = sun.position },
}

---@param mesh vl.Mesh
---@param position number[]
---@param color number[]
---@return vl.Node
local function place(mesh, position, color)
  return vl.scene:add { mesh = mesh, program = shadowed, position = position, values = { color = color } }
end

place(vl.shapes.cube { size = { 6, 0.2, 5 } }, { 0, -0.1, 0 }, { 0.55, 0.53, 0.5 })
place(vl.shapes.cylinder { radius = 0.3, height = 1.8 }, { -1.8, 0.9, 0.6 }, { 0.1, 0.3, 0.6 })
place(vl.shapes.cube(), { 1.5, 0.5, -0.9 }, { 0.15, 0.5, 0.25 })
local ring = place(vl.shapes.torus { radius = 0.6, tube_radius = 0.17 }, { -0.2, 1.1, 0.2 }, { 0.8, 0.45, 0.05 })
local ball = place(vl.shapes.sphere { radius = 0.4 }, { 0, 0, 0 }, { 0.7, 0.08, 0.06 })

vl.scene.background = { 0.1, 0.11, 0.13 }
vl.camera:set { position = { 2.6, 3.6, 6 }, target = { 0, 0.3, 0 }, fov = 36 }

function vl.update(_, time)
  ring:set_rotation(vl.quat.euler(0.9 * time, 0, 0.4))
  ball:set_position(1.1, 0.4 + 0.6 * math.abs(math.sin(2.5 * time)), 1.4)
end
