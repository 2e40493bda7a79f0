-- An indexed quad with packed colours, a value for its shader, and an update.
local vl = require "vaolab"

local layout = vl.layout {
  { "position", "float32x3" },
  { "color", "unorm8x4" },
}

local quad = vl.mesh {
  layout = layout,
  vertices = {
    { -1, -1, 0, 1, 0, 0, 1 },
    { 1, -1, 0, 0, 1, 0, 1 },
    { 1, 1, 0, 0, 0, 1, 1 },
    { -1, 1, 0, 1, 1, 1, 1 },
  },
  indices = { 0, 1, 2, 0, 2, 3 },
}

local program = vl.program { vertex = "shaders/quad.vert", fragment = "shaders/quad.frag" }
local node = vl.scene:add { mesh = quad, program = program, values = { glow = 0.5 } }

function vl.update(_, time)
  node:set_position(math.sin(time), 0, 0)
end
