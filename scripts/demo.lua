-- A glazed knot. Drag to orbit, scroll to zoom, and edit this file or its shaders while it runs.
local vl = require "vaolab"

local ALONG, AROUND, THICKNESS = 384, 32, 0.23

---The trefoil.
---@param angle number
---@return vl.Vec3
local function curve(angle)
  local x, y = math.sin(angle) + 2 * math.sin(2 * angle), 2 * math.cos(2 * angle) - math.cos(angle)
  return vl.vec3(x, -y, -math.sin(3 * angle)) * 0.42
end

local vertices, indices = {}, {}
for ring = 0, ALONG do
  local angle = ring / ALONG * 2 * math.pi
  local centre = curve(angle)
  local forward = (curve(angle + 0.01) - centre):normalize()
  local side = forward:cross({ 0, 0, 1 }):normalize()
  local up = forward:cross(side)
  for step = 0, AROUND do
    local turn = step / AROUND * 2 * math.pi
    local normal = side * math.cos(turn) + up * math.sin(turn)
    if ring < ALONG and step < AROUND then
      local here, ahead = #vertices, #vertices + AROUND + 1
      table.insert(indices, { here, here + 1, ahead })
      table.insert(indices, { here + 1, ahead + 1, ahead })
    end
    table.insert(vertices, { centre + normal * THICKNESS, normal, ring / ALONG, step / AROUND })
  end
end

-- 20 bytes a vertex. Try "normal:snorm8x3" or "position:float16x3": the numbers above stay as they are.
local layout = vl.layout "position:float32x3 normal:snorm10x3 uv:unorm16x2"

local knot = vl.scene:add {
  mesh = vl.mesh { name = "knot", layout = layout, vertices = vertices, indices = indices },
  program = vl.program { vertex = "shaders/demo.vert", fragment = "shaders/demo.frag" },
  state = { cull = "back" },
}

vl.scene:add {
  mesh = vl.shapes.quad { size = 2, name = "backdrop" },
  program = vl.program { vertex = "shaders/backdrop.vert", fragment = "shaders/backdrop.frag" },
}

vl.camera:set { position = { 0, 0.4, 5.8 }, target = { 0, -0.15, 0 }, fov = 34 }

function vl.update(_, time)
  knot:set_rotation(vl.quat.euler(-0.15, 0.4 * time, 0))
end
