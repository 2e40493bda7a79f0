-- The same six vertices in each primitive mode. Top: points, lines, line_strip, line_loop.
-- Bottom: triangles, triangle_strip, triangle_fan, and two line loops parted by a restart.
local vl = require "vaolab"

local hexagon = {
  { -0.45, 0.8, 1, 0.3, 0.3 },
  { -0.9, 0, 1, 0.9, 0.2 },
  { -0.45, -0.8, 0.3, 1, 0.3 },
  { 0.45, -0.8, 0.2, 1, 1 },
  { 0.9, 0, 0.4, 0.5, 1 },
  { 0.45, 0.8, 1, 0.4, 1 },
}

---@type { mode: vl.Mode, indices?: integer[], restart?: boolean }[]
local cases = {
  { mode = "points" },
  { mode = "lines" },
  { mode = "line_strip" },
  { mode = "line_loop" },
  { mode = "triangles" },
  { mode = "triangle_strip", indices = { 1, 2, 0, 3, 5, 4 } },
  { mode = "triangle_fan" },
  { mode = "line_loop", indices = { 0, 2, 4, -1, 1, 3, 5 }, restart = true },
}

local program = vl.program {
  vertex_source = [[
    #version 330 core
    in vec4 position;
    in vec3 color;
    uniform mat4 model, view_projection;
    uniform vec2 resolution;
    flat out vec3 shade; // each primitive takes the colour of its last vertex
    void main() {
      shade = color;
      gl_PointSize = resolution.y / 45.0;
      gl_Position = view_projection * model * position;
    }
  ]],
  fragment_source = [[
    #version 330 core
    flat in vec3 shade;
    out vec4 pixel;
    void main() { pixel = vec4(shade, 1.0); }
  ]],
}

for i, case in ipairs(cases) do
  local mesh = vl.mesh {
    name = case.mode,
    layout = "position:float32x2 color:unorm8x3",
    vertices = hexagon,
    mode = case.mode,
    indices = case.indices,
    restart = case.restart,
  }
  vl.scene:add { mesh = mesh, program = program, position = { 2.2 * ((i - 1) % 4 - 1.5), i <= 4 and 1.1 or -1.1, 0 } }
end

vl.scene.background = { 0.08, 0.09, 0.12 }
vl.camera:set { position = { 0, 0, 6 } }
