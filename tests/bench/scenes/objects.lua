-- w1 to w4, and w8: nodes added one by one, with no sorting, culling or instancing by the script.
local vl = require "vaolab"
local common = require "common"

local name = vl.args[1]
local sin, cos = math.sin, math.cos
local sizes = { w4 = { 400, 250, 1.47 }, w8 = { 1, 1, 1 } }
local columns, rows, gap = table.unpack(sizes[name] or { 100, 100, 1 })
local mixed = name == "w2"

local meshes, programs = {}, {}
for k = 0, mixed and 99 or 0 do meshes[k] = common.box(k) end
for k = 0, mixed and 3 or 0 do programs[k] = common.program(name == "w1_uniform" and "uniform" or "in", 1 - 0.2 * k) end

-- Each box is tilted about X, then turned about Y.
local tilt_sin, tilt_cos = sin(math.atan(3, 4) / 2), cos(math.atan(3, 4) / 2)
local nodes, xs, ys, angles = {}, {}, {}, {}
for i = 0, columns * rows - 1 do
  local x, y, angle = (i % columns - (columns - 1) / 2) * gap, (i // columns - (rows - 1) / 2) * gap, i % 628 * 0.01
  local s, c = sin(angle / 2), cos(angle / 2)
  xs[i + 1], ys[i + 1], angles[i + 1] = x, y, angle
  nodes[i + 1] = vl.scene:add {
    mesh = meshes[mixed and common.random(100) or 0],
    program = programs[mixed and common.random(4) or 0],
    position = { x, y, 0 },
    rotation = { c * tilt_sin, s * tilt_cos, -s * tilt_sin, c * tilt_cos },
    values = { color = { 0.4 + i % 7 * 0.1, 0.4 + i % 5 * 0.15, 0.4 + i % 3 * 0.3, 1 } },
    state = common.state,
  }
end

if name == "w3" then
  function vl.update(_, t)
    for i = 1, #nodes do
      local phase, half = t + (i - 1) * 0.01, (angles[i] + t) / 2
      local s, c = sin(half), cos(half)
      nodes[i]:set_pose(xs[i] + 0.2 * sin(phase), ys[i] + 0.2 * cos(phase), 0,
        c * tilt_sin, s * tilt_cos, -s * tilt_sin, c * tilt_cos)
    end
  end
elseif vl.args[2] == "moving" then
  function vl.update(_, t)
    vl.camera:set { position = { t - 1, 0, 90 }, target = { t - 1, 0, 0 } }
  end
end
