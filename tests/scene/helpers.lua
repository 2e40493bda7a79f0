-- Small meshes and programs for tests that read pixels.
local vl = require "vaolab"

local helpers = {}

helpers.RED, helpers.GREEN, helpers.BLUE, helpers.BLACK = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0, 0, 0 }

helpers.CLIP_SPACE = "in vec3 position; void main() { gl_Position = vec4(position, 1); }"

-- One triangle that covers clip space.
function helpers.cover()
  return vl.mesh { layout = "position:vec2", vertices = { -1, -1, 3, -1, -1, 3 }, name = "cover" }
end

-- A program that paints a GLSL expression, by default in clip space. `description` is as for vl.program.
function helpers.painting(declarations, expression, description)
  description = description or {}
  description.vertex_source = description.vertex_source or helpers.CLIP_SPACE
  description.fragment_source = ("%s\nout vec4 pixel; void main() { pixel = %s; }"):format(declarations, expression)
  return vl.program(description)
end

-- Paints the value `tint`, with `model` leading straight to clip space.
function helpers.tinted()
  return helpers.painting("uniform vec4 tint = vec4(1, 0, 0, 1);", "tint", {
    vertex_source = "in vec4 position; uniform mat4 model; void main() { gl_Position = model * position; }",
  })
end

-- Like expect_error, and the error must point at a line of `body` and hold each further argument.
function helpers.refused(code, body, ...)
  local problem, place = expect_error(code, body), debug.getinfo(body, "S")
  expect_equal(problem.file, place.source:sub(2))
  expect(problem.line >= place.linedefined and problem.line <= place.lastlinedefined, tostring(problem))
  expect_contains(problem.message, ...)
  return problem
end

return helpers
