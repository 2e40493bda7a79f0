-- For tests that look at pixels.
local vl = require "vaolab"

local drawing = {}

drawing.RED, drawing.GREEN, drawing.BLUE = { 1, 0, 0, 1 }, { 0, 1, 0, 1 }, { 0, 0, 1, 1 }
drawing.WHITE, drawing.BLACK = { 1, 1, 1, 1 }, { 0, 0, 0, 1 }

-- Makes the picture show x and y from -1 to 1.
function drawing.look_straight()
  vl.camera:set { position = { 0, 0, 3 }, target = { 0, 0, 0 }, height = 2 }
end

-- Covers the picture with a quad whose UV (0, 0) is at the top left. `color` is GLSL.
function drawing.cover(declarations, color, values, scene)
  return (scene or vl.scene):add {
    mesh = vl.shapes.quad { size = 2 },
    values = values,
    program = vl.program {
      vertex_source = "in vec3 position; in vec2 uv; out vec2 at; "
        .. "void main() { at = uv; gl_Position = vec4(position, 1); }",
      fragment_source = ("in vec2 at; out vec4 color; %s void main() { color = %s; }"):format(declarations, color),
    },
  }
end

-- Top left, top right, bottom left, bottom right.
function drawing.expect_quarters(image, ...)
  for i, color in ipairs { ... } do
    expect_pixel(image, image.width * (i % 2 == 1 and 1 or 3) // 4, image.height * (i < 3 and 1 or 3) // 4, color)
  end
end

function drawing.expect_centre(color, tolerance)
  expect_pixel(vl.capture(), 32, 32, color, tolerance)
end

-- Red, green, blue and white quarters.
function drawing.quarters()
  return vl.image { width = 2, height = 2, channels = 3, bytes = "\255\0\0\0\255\0\0\0\255\255\255\255" }
end

function drawing.solid(...)
  return vl.texture { width = 1, height = 1, channels = select("#", ...), bytes = string.char(...) }
end

-- The first and last column and row that are not black; nil if all are.
function drawing.extent(image)
  local left, top, right, bottom = math.huge, math.huge, -1, -1
  for y = 0, image.height - 1 do
    for x = 0, image.width - 1 do
      local red, green, blue = image:pixel(x, y)
      if red + green + blue > 0 then
        left, top, right, bottom = math.min(left, x), math.min(top, y), math.max(right, x), math.max(bottom, y)
      end
    end
  end
  return right >= 0 and { left, top, right, bottom } or nil
end

return drawing
