local drawing = require "drawing"
local vl = require "vaolab"

local RED, GREEN, BLUE, WHITE, BLACK = drawing.RED, drawing.GREEN, drawing.BLUE, drawing.WHITE, drawing.BLACK

local function screen_pass(declarations, color, description)
  description.fragment_source =
    ("in vec2 uv; out vec4 color; %s void main() { color = %s; }"):format(declarations, color)
  return vl.pass(description)
end

local function add_quad(color, position, scene)
  return (scene or vl.scene):add {
    mesh = vl.shapes.quad(),
    program = vl.programs.unlit,
    position = position,
    values = { base_color = color },
  }
end

test("a chain of passes keeps the picture the right way up", function()
  local picture = vl.texture { image = drawing.quarters(), filter = "nearest" }
  drawing.cover("uniform sampler2D picture;", "texture(picture, at)", { picture = picture })
  local first, second = vl.target(), vl.target { scale = 0.5, depth = false }
  local _ <close> = vl.pass { target = first }
  local _ <close> =
    screen_pass("uniform sampler2D a;", "texture(a, uv).bgra", { target = second, values = { a = first.color } })
  local _ <close> = screen_pass("uniform sampler2D b;", "texture(b, uv)", { values = { b = second.color } })
  drawing.expect_quarters(vl.capture(), BLUE, GREEN, RED, WHITE)
  drawing.expect_quarters(first:read(), RED, GREEN, BLUE, WHITE)
  expect_equal({ first.width, second.width }, { 64, 32 })
  drawing.expect_quarters(vl.capture { width = 40, height = 20 }, BLUE, GREEN, RED, WHITE)
  expect_equal({ second.width, second.height }, { 20, 10 })
end)

test("each attachment gets its own output, in its own format, with or without samples", function()
  for _, samples in ipairs { 1, 4 } do
    local formats = { "rgba8", "rgba16f", "rgba32f", "r16f", "r32f" }
    local target = vl.target { width = 3, height = 5, color = formats, samples = samples }
    local _ <close> = vl.pass {
      target = target,
      fragment_source = [[
        layout(location = 0) out vec4 color[5];
        void main() { for (int i = 0; i < 5; i++) color[i] = vec4(2 + i, -1, 0.2, 1); }]],
    }
    vl.capture()
    vl.capture()
    for i, wanted in ipairs { { 255, 0, 51, 255 }, { 3, -1, 0.2, 1 }, { 4, -1, 0.2, 1 }, { 5 }, { 6 } } do
      expect_near({ target:read(i):pixel(2, 4) }, wanted, 1e-3)
    end
  end
end)

test("a depth target seen through its own camera serves a shadow sampler", function()
  local depth, casters = vl.target { width = 16, height = 16, color = false }, vl.new_scene()
  add_quad(WHITE, { -0.5, 0.5, 0 }, casters)
  local sun = vl.new_camera { position = { 0, 0, 2 }, height = 2, near = 1, far = 5 }
  local _ <close> = vl.pass { target = depth, scene = casters, camera = sun }
  local lookup = "vec4(vec3(texture(map, vec3(at.x, 1.0 - at.y, 0.5))), 1)"
  drawing.cover("uniform sampler2DShadow map;", lookup, { map = depth.depth })
  drawing.expect_quarters(vl.capture(), BLACK, WHITE, WHITE, WHITE)
  expect_near({ depth:read("depth"):pixel(4, 4), depth:read("depth"):pixel(12, 12) }, { 0.25, 1 })
end)

test("a pass's program replaces the nodes', and its values yield to theirs", function()
  drawing.look_straight()
  add_quad(RED, { -0.5, 0.5, 0 })
  local marked = add_quad(RED, { 0.5, 0.5, 0 })
  local program = vl.program {
    vertex_source = [[in vec3 position; uniform mat4 model, view_projection;
      void main() { gl_Position = view_projection * model * vec4(position, 1); }]],
    fragment_source = "uniform vec4 mark; out vec4 color; void main() { color = mark; }",
    values = { mark = BLACK },
  }
  local pass <close> = vl.pass { program = program, values = { mark = GREEN } }
  marked:set("mark", BLUE)
  drawing.expect_quarters(vl.capture(), GREEN, BLUE)
  pass:set("mark", WHITE)
  drawing.expect_quarters(vl.capture(), WHITE, BLUE)
  pass.enabled = false
  drawing.expect_quarters(vl.capture(), RED, RED)
end)

test("a pass that clears only the depth draws over the one before", function()
  drawing.look_straight()
  add_quad(RED, { 0, 0.5, 1 }):set_scale(2, 1, 1)
  local overlay = vl.new_scene()
  add_quad(GREEN, { 0.5, 0.5, -1 }, overlay)
  local _ <close> = vl.pass { clear = BLUE }
  local _ <close> = vl.pass { scene = overlay, clear = "depth" }
  drawing.expect_quarters(vl.capture(), RED, GREEN, BLUE, BLUE)
end)

test("samples smooth the edges of a target and of the picture", function()
  local function count_shades(image)
    local seen, count = {}, 0
    for x = 0, 63 do
      for y = 20, 30 do
        local red = image:pixel(x, y)
        count, seen[red] = count + (seen[red] and 0 or 1), true
      end
    end
    return count
  end
  drawing.look_straight()
  add_quad(WHITE):set_rotation(vl.quat.euler(0, 0, 0.2))
  local target = vl.target { samples = 4 }
  local _ <close> = vl.pass { target = target }
  expect_equal(count_shades(vl.capture()), 2)
  if vl.stats().renderer:find "softpipe" then skip "softpipe has no multisampling" end
  expect(count_shades(target:read()) >= 4)
  expect(count_shades(vl.capture { samples = 4 }) >= 4)
end)

test("sampling the target that is being drawn to is refused", function()
  local target = vl.target()
  local _ <close> =
    screen_pass("uniform sampler2D old;", "texture(old, uv)", { target = target, values = { old = target.color } })
  expect_contains(expect_error("target-feedback", vl.capture).message, '"old"')
end)

test("a target's texture that a later value replaces is not sampled, so it may be drawn to", function()
  local target = vl.target()
  local node = drawing.cover("uniform sampler2D old;", "texture(old, at)", { old = drawing.solid(0, 255, 0) })
  local pass <close> = vl.pass { target = target, values = { old = target.color } }
  drawing.expect_centre(GREEN)
  expect_pixel(target:read(), 32, 32, GREEN)
  pass:set("old", drawing.solid(255, 0, 0))
  node:set("old", target.color)
  expect_error("target-feedback", vl.capture)
end)

test("a released pass and target give their GL objects back", function()
  vl.capture()
  local before = vl.stats()
  do
    local target <close> = vl.target { samples = 4, color = { "rgba8", "r32f" } }
    local _ <close> = vl.pass { target = target }
    vl.capture()
    expect(vl.stats().framebuffers > before.framebuffers)
  end
  collectgarbage()
  vl.capture()
  expect_equal({ vl.stats().framebuffers, vl.stats().textures }, { before.framebuffers, before.textures })
end)
