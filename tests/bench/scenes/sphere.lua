-- w5: a sphere of a million triangles in shuffled order, optimised.
local vl = require "vaolab"
local common = require "common"

local N = 708
local vertices, indices = {}, {}
for i = 0, (N + 1) * (N + 1) - 1 do
  local longitude, latitude = i % (N + 1) * 2 * math.pi / N, i // (N + 1) * math.pi / N
  local x, y, z = math.sin(latitude) * math.cos(longitude), math.cos(latitude), math.sin(latitude) * math.sin(longitude)
  vertices[i + 1] = { x * 40, y * 40, z * 40, x, y, z }
end
for quad = 0, N * N - 1 do
  local corner = quad // N * (N + 1) + quad % N
  indices[quad * 2 + 1] = { corner, corner + 1, corner + N + 1 }
  indices[quad * 2 + 2] = { corner + 1, corner + N + 2, corner + N + 1 }
end
for i = #indices, 2, -1 do
  local j = common.random(i) + 1
  indices[i], indices[j] = indices[j], indices[i]
end

vl.scene:add {
  mesh = vl.mesh { layout = common.layout, vertices = vertices, indices = indices }:optimize(),
  program = common.program "uniform",
  values = { color = { 1, 1, 1, 1 } },
  state = common.state,
}
