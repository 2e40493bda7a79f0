local vl = require "vaolab"
local helpers = require "helpers"
local expect_centre = require("drawing").expect_centre
local RED, GREEN, BLACK = helpers.RED, helpers.GREEN, helpers.BLACK

local QUARTER_TURN = vl.quat.axis_angle({ 0, 0, 1 }, math.pi / 2)

local function add_sheet(tint, description, parent)
  description.mesh, description.program, description.values = helpers.cover(), helpers.tinted(), { tint = tint }
  return (parent or vl.scene):add(description)
end

test("a child is scaled, turned and moved by its parent, and follows it", function()
  local parent = vl.scene:add { position = { 0.5, 0, 0 }, rotation = QUARTER_TURN, scale = 0.25 }
  local child = parent:add { mesh = vl.shapes.quad(), program = helpers.tinted(), position = { 2, 0, 0 } }
  expect_near(child:get_world() * vl.vec3(1, 0, 0), { 0.5, 0.75, 0 })
  expect_pixel(vl.capture(), 48, 16, RED)
  parent:set_pose(-0.5, 0, 0, 0, 0, 0, 1)
  local image = vl.capture()
  expect_pixel(image, 48, 16, BLACK)
  expect_pixel(image, 32, 32, RED)
end)

test("setters read back and allocate nothing", function()
  local node = add_sheet({ 1, 1, 1, 1 }, {})
  local function set_all(times)
    for i = 1, times do
      node:set_position(i, 2, 3)
      node:set_rotation(0, 1, 0, 0)
      node:set_scale(4)
      node:set("tint", i, 0, 0, 1)
    end
  end
  set_all(1)
  collectgarbage "stop"
  local before = collectgarbage "count"
  set_all(100)
  local after = collectgarbage "count"
  collectgarbage "restart"
  expect_equal(after, before)
  expect_equal({ { node:get_position() }, { node:get_rotation() } }, { { 100, 2, 3 }, { 0, 1, 0, 0 } })
  expect_equal({ node:get_scale() }, { 4, 4, 4 })
end)

test("hiding and removing take the descendants along", function()
  local top = vl.scene:add { name = "top" }
  local leaf = add_sheet({ 1, 0, 0, 1 }, { name = "leaf" }, top:add {})
  vl.scene:add { name = "other" }
  expect_equal({ vl.scene:find "leaf", vl.scene:children()[2]:get_name(), vl.stats().nodes }, { leaf, "other", 4 })
  top:set_visible(false)
  expect_centre(BLACK)
  top:set_visible(true)
  expect_centre(RED)
  top:remove()
  expect_centre(BLACK)
  expect_equal({ vl.scene:find "leaf", vl.stats().nodes }, { nil, 1 })
end)

test("the nearer sheet wins, unless it writes no depth or the other tests none", function()
  add_sheet({ 1, 0, 0, 1 }, { position = { 0, 0, -0.5 } })
  local far = add_sheet({ 0, 1, 0, 1 }, { position = { 0, 0, 0.5 } })
  expect_centre(RED)
  far:change { state = { depth_test = false } }
  expect_centre(GREEN)
  vl.scene:clear()
  local glowing = { blend = "add", depth_write = false }
  local near = add_sheet({ 0.5, 0, 0, 1 }, { position = { 0, 0, -0.5 }, state = glowing })
  add_sheet({ 0.25, 0, 0, 1 }, { position = { 0, 0, -0.5 }, state = glowing })
  expect_centre { 0.75, 0, 0 }
  near:remove()
  expect_centre { 0.25, 0, 0 }
end)

test("each blend mode follows its formula", function()
  vl.scene.background = { 0.2, 0.4, 0.8 }
  local node = add_sheet({ 0.4, 0, 0.2, 0.5 }, {})
  for blend, color in pairs {
    none = { 0.4, 0, 0.2 }, alpha = { 0.3, 0.2, 0.5 }, premultiplied = { 0.5, 0.2, 0.6 }, multiply = { 0.08, 0, 0.16 },
  } do
    node:change { state = { blend = blend } }
    expect_centre(color)
  end
end)

test("faces are culled only on request, and wireframe leaves them hollow", function()
  local node = add_sheet({ 1, 0, 0, 1 }, {})
  for cull, color in pairs { none = RED, back = RED, front = BLACK } do
    node:change { state = { cull = cull } }
    expect_centre(color)
  end
  node:change { state = { cull = "back" }, rotation = { 0, 1, 0, 0 } }
  expect_centre(BLACK)
  node:change { state = { cull = "none", wireframe = true }, scale = 0.25, position = { 0.01, 0.01, 0 } }
  expect_centre(BLACK)
  expect_pixel(vl.capture(), 32, 39, RED)
end)

test("the camera's fov is vertical, and a view that shows nothing is refused", function()
  local program = helpers.painting("", "vec4(1, 0, 0, 1)", {
    vertex_source = [[
      in vec4 position;
      uniform mat4 view_projection;
      void main() { gl_Position = view_projection * position; }
    ]],
  })
  vl.scene:add { mesh = vl.shapes.quad { size = 2 }, program = program }
  vl.camera:set { position = { 0, 0, 2 }, fov = 90 }
  local image = vl.capture { width = 80, height = 40 }
  for _, probe in ipairs { { 30, 10, RED }, { 49, 29, RED }, { 29, 20, BLACK }, { 40, 9, BLACK } } do
    expect_pixel(image, table.unpack(probe))
  end
  helpers.refused("camera", function() vl.camera:set { target = { 0, 0, 2 } } end, "same point")
  helpers.refused("camera", function() vl.camera:set { near = 0 } end, "near is 0")
end)

test("one VAO serves a mesh and a program, and goes with them", function()
  vl.capture()
  local before = vl.stats()
  local mesh, program = vl.shapes.cube { name = "box" }, helpers.painting("", "vec4(0.125)", { name = "grey" })
  local built = events_of("vao_built", function()
    for _ = 1, 5 do vl.scene:add { mesh = mesh, program = program } end
    vl.capture()
    vl.capture()
  end)
  expect_equal({ #built, built[1].mesh, built[1].program }, { 1, "box", "grey" })
  expect_equal({ vl.stats().triangles, vl.stats().vaos }, { 60, before.vaos + 1 })
  vl.scene:clear()
  mesh:release()
  program:release()
  vl.capture()
  for _, kind in ipairs { "vaos", "buffers", "programs" } do expect_equal(vl.stats()[kind], before[kind]) end
end)
