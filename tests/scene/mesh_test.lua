local vl = require "vaolab"
local helpers = require "helpers"

-- The picture as one string a row, with # for each lit pixel.
local function drawing(node, size)
  node.program = helpers.tinted()
  local added = vl.scene:add(node)
  local image, rows = vl.capture { width = size, height = size }, {}
  added:remove()
  for y = 1, size do
    rows[y] = ""
    for x = 1, size do rows[y] = rows[y] .. (image:pixel(x - 1, y - 1) > 0 and "#" or ".") end
  end
  return rows
end

-- Vertices 0 to 3 go around the left half, and 4 to 7 around the right half.
local function halves(description)
  description.layout = "position:vec2"
  description.vertices = { -1, -1, 0, -1, 0, 1, -1, 1, 0, -1, 1, -1, 1, 1, 0, 1 }
  return vl.mesh(description)
end

local LEFT, RIGHT, BOTH, NEITHER = { "#.", "#." }, { ".#", ".#" }, { "##", "##" }, { "..", ".." }

test("a layout reads back, and its two forms agree", function()
  local layout = vl.layout {
    { "position", "vec3" },
    { "color", "unorm8x4", offset = 16, clamp = true },
    { "uv", "float16x2", stream = 2 },
    stride = { 24, 4 },
  }
  expect_equal({ layout.stride, layout.strides, layout.size, layout.padding }, { 24, { 24, 4 }, 28, 8 })
  expect_equal(layout.attributes[2], {
    name = "color", format = "unorm8x4", offset = 16, size = 4, stream = 1, values = 4, clamp = true,
  })
  expect_equal(layout.text, "position:float32x3 color:unorm8x4:clamp:@16 stride=24 | uv:float16x2")
  expect_equal(vl.layout(layout.text).attributes, layout.attributes)
  expect_contains(tostring(layout), "AAAA AAAA AAAA .... BBBB ....", "stream 2, stride 4")
end)

test("rows, a flat list, named lists and raw bytes make the same mesh", function()
  local layout = vl.layout "position:vec3 | id:uint8 stride=1"
  local bytes = { ("<fffffffff"):pack(1, 2, 3, 4, 5, 6, 7, 8, 9), "\10\11\12" }
  for _, description in ipairs {
    { vertices = { { 1, 2, 3, 10 }, { 4, 5, 6, 11 }, { 7, 8, 9, 12 } } },
    { vertices = { { vl.vec3(1, 2, 3), 10 }, { { 4, 5, 6 }, 11 }, { 7, 8, 9, { 12 } } } },
    { vertices = { 1, 2, 3, 10, 4, 5, 6, 11, 7, 8, 9, 12 } },
    { vertices = { position = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }, id = { 10, 11, 12 } } },
    { bytes = bytes },
  } do
    description.layout = layout
    local mesh = vl.mesh(description)
    expect_equal({ mesh:bytes(1), mesh:bytes(2) }, bytes)
    expect_equal({ mesh.vertex_count, mesh.byte_size }, { 3, 39 })
    expect_equal(mesh.bounds, { min = { 1, 2, 3 }, max = { 7, 8, 9 } })
  end
end)

test("indices of each width draw the same, from lists or bytes", function()
  local indices = { 4, 5, 6, 4, 6, 7 }
  for index_type, code in pairs { uint8 = "B", uint16 = "<I2", uint32 = "<I4" } do
    local packed = code:rep(6):pack(table.unpack(indices))
    for _, mesh in ipairs {
      halves { indices = indices, index_type = index_type },
      halves { index_bytes = packed, index_type = index_type },
    } do
      expect_equal({ mesh.index_type, mesh:get_indices() }, { index_type, indices })
      expect_equal(drawing({ mesh = mesh }, 2), RIGHT)
    end
  end
  expect_equal(drawing({ mesh = halves { indices = {} } }, 2), NEITHER)
  expect_equal(drawing({ mesh = vl.mesh { layout = "position:vec2", vertices = {} } }, 2), NEITHER)
end)

test("vertex 65,535 is a vertex, and larger indices widen the type", function()
  for last, index_type in pairs { [65535] = "uint16", [65536] = "uint32" } do
    local bytes = ("\0"):rep(8 * (last - 2)) .. helpers.cover():bytes()
    local mesh = vl.mesh { layout = "position:vec2", bytes = bytes, indices = { last - 2, last - 1, last } }
    expect_equal({ mesh.index_type, drawing({ mesh = mesh }, 2) }, { index_type, BOTH })
  end
end)

test("each mode draws its own shape", function()
  -- The centres of the corner pixels, counter-clockwise from the bottom left.
  local corners = { -0.8, -0.8, 0.8, -0.8, 0.8, 0.8, -0.8, 0.8 }
  local function square(mode)
    return drawing({ mesh = vl.mesh { layout = "position:vec2", vertices = corners, mode = mode } }, 5)
  end
  -- Drivers differ on a line's end pixels.
  for mode, sides in pairs { lines = ".....", line_strip = "....#", line_loop = "#...#" } do
    local rows = square(mode)
    expect_equal({ rows[1]:sub(2, 4), rows[3], rows[5]:sub(2, 4) }, { "###", sides, "###" })
  end
  expect_equal(square "points", { "#...#", ".....", ".....", ".....", "#...#" })
  expect_equal(drawing({ mesh = halves { mode = "triangle_fan", indices = { 0, 1, 2, 3 } } }, 2), LEFT)
  expect_equal(drawing({ mesh = halves { mode = "triangle_strip", indices = { 0, 3, 1, 2, 5, 6 } } }, 2), BOTH)
  expect_equal(drawing({ mesh = halves { indices = { 0, 3, 1, 2, 5, 6 } } }, 2), { ".#", "#." })
end)

test("restart ends a fan in each index type, and does not linger", function()
  for _, index_type in ipairs { "uint8", "uint16", "uint32" } do
    local indices = { 0, 1, 3, -1, 5, 6, 7 }
    local mesh = halves { mode = "triangle_fan", indices = indices, restart = true, index_type = index_type }
    expect_equal({ mesh:get_indices(), drawing({ mesh = mesh }, 2) }, { indices, { ".#", "#." } })
    local bytes = ("\0"):rep(8 * 253) .. helpers.cover():bytes()
    local plain = vl.mesh { layout = "position:vec2", bytes = bytes, indices = { 253, 254, 255 }, index_type = "uint8" }
    expect_equal(drawing({ mesh = plain }, 2), BOTH)
  end
end)

test("a draw range counts indices, or vertices if there are none", function()
  local indexed = halves { indices = { 0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7 } }
  expect_equal(drawing({ mesh = indexed, count = 6 }, 2), LEFT)
  expect_equal(drawing({ mesh = indexed, first = 6 }, 2), RIGHT)
  expect_equal(drawing({ mesh = indexed, first = 12 }, 2), NEITHER)
  expect_equal(drawing({ mesh = halves { mode = "triangle_fan" }, first = 4, count = 4 }, 2), RIGHT)
end)

for _, usage in ipairs { "static", "dynamic", "stream" } do
  test("edits of a " .. usage .. " mesh reach the GPU and keep its VAO", function()
    local mesh = halves { mode = "triangle_fan", indices = { 0, 1, 2, 3 }, usage = usage }
    vl.scene:add { mesh = mesh, program = helpers.tinted() }
    expect_pixel(vl.capture(), 48, 32, helpers.BLACK)
    local built = vl.stats().vaos_built
    mesh:set("position", { 1, -1, 1, 1 }, 1)
    expect_pixel(vl.capture(), 48, 32, helpers.RED)
    mesh:set_indices { 4, 5, 6, 7 }
    expect_pixel(vl.capture(), 16, 32, helpers.BLACK)
    mesh:set_vertices({ -1, 1, -1, -1 }, 7)
    mesh:set_indices { 8, 5, 6, 7 }
    expect_pixel(vl.capture(), 16, 32, helpers.RED)
    expect_equal(vl.stats().vaos_built, built)
    expect_equal(mesh:fetch("position", 1, 2), { 1, -1, 1, 1 })
  end)
end

test("a partial update uploads only its part, and a steady frame nothing", function()
  local mesh = vl.mesh { layout = "position:vec2", bytes = ("\0"):rep(8 * 3000), usage = "dynamic" }
  vl.scene:add { mesh = mesh, program = helpers.tinted() }
  local function uploaded()
    local before = vl.stats().uploaded_bytes
    vl.capture()
    return vl.stats().uploaded_bytes - before
  end
  expect(uploaded() >= 24000)
  expect_equal(uploaded(), 0)
  mesh:set("position", { 1, 1, 2, 2 }, 1500)
  expect_equal(uploaded(), 16)
end)

test("two meshes from the same bytes change apart", function()
  local one, other = helpers.cover(), helpers.cover()
  one:fetch "position"
  other:set("position", { 9, 9 })
  expect_equal({ one:fetch("position", 0, 1), other:fetch("position", 0, 1) }, { { -1, -1 }, { 9, 9 } })
end)
