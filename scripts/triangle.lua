-- The first triangle, in one file.
local vl = require "vaolab"

local mesh = vl.mesh {
  layout = "position:float32x2 color:float32x3",
  vertices = {
    { -0.6, -0.7, 1, 0, 0 },
    { 0.6, -0.7, 0, 1, 0 },
    { 0, 0.7, 0, 0, 1 },
  },
}

-- The shader's inputs find the attributes by name.
local program = vl.program {
  vertex_source = [[
    #version 330 core
    in vec2 position;
    in vec3 color;
    out vec3 shade;
    void main() {
      shade = color;
      gl_Position = vec4(position, 0.0, 1.0);
    }
  ]],
  fragment_source = [[
    #version 330 core
    in vec3 shade;
    out vec4 pixel;
    void main() { pixel = vec4(shade, 1.0); }
  ]],
}

vl.scene:add { mesh = mesh, program = program }
