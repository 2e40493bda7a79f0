local drawing = require "drawing"
local vl = require "vaolab"

local RED, GREEN, BLUE, WHITE, BLACK = drawing.RED, drawing.GREEN, drawing.BLUE, drawing.WHITE, drawing.BLACK

local program = vl.program {
  vertex_source = [[
    in vec3 position; in mat4 place, model; in vec4 tint; out vec4 shade;
    void main() { shade = tint; gl_Position = model * place * vec4(position, 1); }]],
  fragment_source = "in vec4 shade; out vec4 color; void main() { color = shade; }",
}

local function row(quarter, color)
  return { vl.mat4.translation { quarter % 2 == 1 and -0.5 or 0.5, quarter < 3 and 0.5 or -0.5, 0 }, color }
end

local function add(rows, description)
  description = description or {}
  description.instances = vl.instances { layout = "place:mat4 | tint:unorm8x4", data = rows }
  description.mesh, description.program = vl.shapes.quad(), program
  return description.instances, vl.scene:add(description)
end

test("matrices and colours step once for each instance, in one call", function()
  add { row(1, RED), row(2, GREEN), row(4, WHITE) }
  drawing.expect_quarters(vl.capture(), RED, GREEN, BLACK, WHITE)
  expect_equal({ vl.stats().draw_calls, vl.stats().triangles }, { 1, 6 })
end)

test("a node's own transform moves all of its instances", function()
  local instances = add({ row(1, RED), row(2, GREEN) }, { position = { 0, -1, 0 } })
  drawing.expect_quarters(vl.capture(), BLACK, BLACK, RED, GREEN)
  vl.scene:add { mesh = vl.scene:children()[1]:get_mesh(), program = program, instances = instances }
  drawing.expect_quarters(vl.capture(), RED, GREEN, RED, GREEN)
end)

test("an update uploads only what changed, and builds no VAO", function()
  local instances = add { row(1, RED), row(2, RED), row(3, RED) }
  vl.capture()
  local before = vl.stats()
  instances:set("tint", BLUE, 1)
  drawing.expect_quarters(vl.capture(), RED, BLUE, RED)
  expect_equal(vl.stats().uploaded_bytes - before.uploaded_bytes, 4)
  expect_equal(vl.stats().vaos_built, before.vaos_built)
end)

test("instances grow from none, and shrink", function()
  local instances = add {}
  drawing.expect_quarters(vl.capture(), BLACK, BLACK, BLACK, BLACK)
  instances:set_data { row(1, RED) }
  drawing.expect_quarters(vl.capture(), RED, BLACK)
  instances:set_data({ row(2, GREEN), row(3, BLUE) }, 1)
  expect_equal(instances.count, 3)
  drawing.expect_quarters(vl.capture(), RED, GREEN, BLUE)
  instances:resize(2)
  drawing.expect_quarters(vl.capture(), RED, GREEN, BLACK)
end)

test("an instance_count past the data names both numbers, whenever it comes about", function()
  local rows = { row(1, RED), row(2, GREEN), row(3, BLUE) }
  local problem = expect_error("instance-count", function() add(rows, { instance_count = 4 }) end)
  expect_contains(problem.message, "instance_count is 4", "data for 3")
  local instances, node = add(rows, { instance_count = 2 })
  drawing.expect_quarters(vl.capture(), RED, GREEN, BLACK)
  expect_error("instance-count", function() node:change { instance_count = 9 } end)
  instances:resize(1)
  expect_contains(expect_error("instance-count", vl.capture).message, "data for 1")
end)

test("the built-in programs take model and base_color from instances", function()
  drawing.look_straight()
  local instances = vl.instances { layout = "model:mat4 base_color:unorm8x4", data = { row(2, RED), row(3, BLUE) } }
  vl.scene:add { mesh = vl.shapes.quad(), program = vl.programs.unlit, instances = instances }
  drawing.expect_quarters(vl.capture(), BLACK, RED, BLUE, BLACK)
end)
