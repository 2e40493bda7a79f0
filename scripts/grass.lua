-- 50,000 blades of grass in one draw call. A blade is seven vertices, and an instance is twelve bytes.
local vl = require "vaolab"

local BLADES, RADIUS = 50000, 9
local SKY = { 0.74, 0.84, 0.92 }

local blade = vl.mesh {
  layout = "position:float32x2",
  mode = "triangle_strip",
  vertices = { { -1, 0 }, { 1, 0 }, { -0.9, 0.4 }, { 0.9, 0.4 }, { -0.6, 0.75 }, { 0.6, 0.75 }, { 0, 1 } },
}

math.randomseed(1)
local random, rows = math.random, {}
for i = 1, BLADES do
  local distance, angle = RADIUS * random() ^ 0.6, 2 * math.pi * random()
  rows[i] = { distance * math.cos(angle), distance * math.sin(angle), random(), random(), random(), random() }
end

vl.scene:add {
  mesh = blade,
  -- The traits are its heading, height, lean and dryness.
  instances = vl.instances { layout = "root:float32x2 traits:unorm8x4", data = rows },
  program = vl.program { vertex = "shaders/grass.vert", fragment = "shaders/grass.frag", values = { haze = SKY } },
}

vl.scene:add {
  mesh = vl.shapes.cylinder { radius = RADIUS * 0.8, height = 0.01 },
  program = vl.programs.unlit,
  values = { base_color = { 0.008, 0.018, 0.004, 1 } },
}

vl.scene.background = SKY
vl.camera:set { position = { 0, 1.3, 4 }, target = { 0, 0.45, 0 }, fov = 45 }
