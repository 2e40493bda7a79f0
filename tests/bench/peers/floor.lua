-- The script of the C floor's w3.
-- luacheck: read globals node
local sin, cos = math.sin, math.cos
local nodes, xs, ys, angles = {}, {}, {}, {}
for i = 0, 9999 do
  nodes[i + 1], xs[i + 1], ys[i + 1], angles[i + 1] = node(i), i % 100 - 49.5, i // 100 - 49.5, i % 628 * 0.01
end

return function(t)
  for i = 1, #nodes do
    local phase = t + (i - 1) * 0.01
    nodes[i]:set(xs[i] + 0.2 * sin(phase), ys[i] + 0.2 * cos(phase), 0, angles[i] + t)
  end
end
