-- A mesh that the script rewrites in every frame. What moves has a stream of its own, so only that is uploaded.
local vl = require "vaolab"

local sheet = vl.shapes.grid {
  size = 6,
  columns = 80,
  rows = 80,
  layout = "position:float32x3 normal:snorm10x3 | color:unorm8x4",
  usage = "stream",
}

local positions, normals, colors = sheet:get "position", sheet:get "normal", {}
for vertex = 0, sheet.vertex_count - 1 do
  local out = math.min(math.sqrt(positions[3 * vertex + 1] ^ 2 + positions[3 * vertex + 3] ^ 2) / 3.5, 1)
  colors[vertex + 1] = { 0.04 - 0.04 * out, 0.42 - 0.37 * out, 0.5 - 0.28 * out, 1 }
end
sheet:set("color", colors)

vl.scene:add { mesh = sheet, values = { roughness = 0.3 } }
vl.scene.background = { 0.1, 0.11, 0.13 }
vl.camera:set { position = { 4.4, 4, 6.6 }, target = { 0, -0.7, 0 }, fov = 36 }

function vl.update(_, time)
  for i = 1, #positions, 3 do
    local x, z = positions[i], positions[i + 2]
    local distance = math.sqrt(x * x + z * z + 0.01)
    local phase, height = 5.5 * distance - 3 * time, 0.4 * math.exp(-0.55 * distance)
    local slope = height * (5.5 * math.cos(phase) - 0.55 * math.sin(phase)) / distance
    local length = math.sqrt(1 + slope * slope * (x * x + z * z))
    positions[i + 1] = height * math.sin(phase)
    normals[i], normals[i + 1], normals[i + 2] = -slope * x / length, 1 / length, -slope * z / length
  end
  sheet:set("position", positions)
  sheet:set("normal", normals)
end
