local drawing = require "drawing"
local vl = require "vaolab"

test("each shape takes its sizes", function()
  for name, case in pairs {
    cube = { { size = { 2, 4, 6 } }, { 1, 2, 3 } },
    sphere = { { radius = 2 }, { 2, 2, 2 } },
    grid = { { size = { 2, 6 } }, { 1, 0, 3 } },
    torus = { { radius = 2, tube_radius = 0.5 }, { 2.5, 0.5, 2.5 } },
    cylinder = { { radius = 2, height = 6 }, { 2, 3, 2 } },
    quad = { { size = 4 }, { 2, 2, 0 } },
  } do
    local half = case[2]
    expect_near(vl.shapes[name](case[1]).bounds, { min = { -half[1], -half[2], -half[3] }, max = half })
  end
  local grid = vl.shapes.grid { columns = 3, rows = 2 }
  expect_equal({ grid.vertex_count, grid.index_count }, { 12, 36 })
end)

test("culling back faces changes no shape's picture", function()
  vl.camera:set { position = { 0.7, 1, 1.3 } }
  for _, name in ipairs { "cube", "sphere", "grid", "torus", "cylinder", "quad" } do
    local node = vl.scene:add { mesh = vl.shapes[name](), program = vl.programs.normals }
    local whole = vl.capture()
    node:change { state = { cull = "back" } }
    expect(drawing.extent(whole) and vl.capture():compare(whole, 1).pixels <= 2, name)
    node:remove()
  end
end)

test("a shape goes straight into a packed layout", function()
  local plain = vl.shapes.torus()
  local packed = vl.shapes.torus { layout = "uv:unorm16x2 | normal:snorm16x2:octahedral position:float16x3" }
  expect_equal(packed.layout.strides, { 4, 12 })
  for _, name in ipairs { "position", "normal", "uv" } do
    expect_near(packed:get(name), plain:get(name), 1e-3)
  end
end)

test("sizes that make no shape are refused", function()
  expect_contains(expect_error("shape-size", function() vl.shapes.sphere { columns = 2 } end).message, "3 columns")
  expect_error("shape-size", function() vl.shapes.cube { size = -1 } end)
  expect_error("limit", function() vl.shapes.grid { columns = 100000, rows = 100000 } end)
end)
