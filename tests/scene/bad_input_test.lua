-- What GL would draw as silent garbage. Each is refused with its code, at the script's line, with numbers and a fix.
local vl = require "vaolab"
local helpers = require "helpers"
local expect_centre = require("drawing").expect_centre
local refused = helpers.refused

local xyz = vl.layout "position:vec3"
local triangle = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
local function zeros(size) return ("\0"):rep(size) end

test("an index past the last vertex names the mesh, the index and the limit", function()
  local wanted = 'mesh "hull": index 3 (entry 2) is past the last vertex, 2. Indices start at 0.'
  refused("index-range", function()
    vl.mesh { layout = xyz, vertices = triangle, indices = { 1, 2, 3 }, name = "hull" }
  end, wanted)
  for index_type, code in pairs { uint8 = "BBB", uint16 = "<I2I2I2", uint32 = "<I4I4I4" } do
    refused("index-range", function()
      local packed = code:pack(1, 2, 3)
      vl.mesh { layout = xyz, bytes = zeros(36), index_bytes = packed, index_type = index_type, name = "hull" }
    end, wanted)
  end
end)

test("later edits cannot leave an index past the end", function()
  local mesh = vl.mesh { layout = xyz, vertices = triangle, indices = { 0, 1, 2 } }
  refused("index-range", function() mesh:set_indices { 0, 1, 9 } end, "index 9")
  refused("index-range", function() mesh:resize(2) end, "index 2")
  refused("index-range", function() mesh:set_vertices { 0, 0, 0 } end, "index 2")
  expect_equal({ mesh:get_indices(), mesh:get "position" }, { { 0, 1, 2 }, triangle })
end)

test("an index that is negative, fractional or wraps around is refused", function()
  for _, index in ipairs { -1, -2, 0.5, 1 << 32, 0xFFFFFFFF, 0 / 0, "one" } do
    local fine, problem = pcall(vl.mesh, { layout = xyz, vertices = triangle, indices = { 0, 1, index } })
    expect(not fine and problem.code, tostring(index) .. " was taken")
  end
end)

test("an index count must suit the mode", function()
  for mode, wanted in pairs {
    triangles = "a multiple of 3", lines = "a multiple of 2", triangle_strip = "at least 3",
    triangle_fan = "at least 3", line_strip = "at least 2", line_loop = "at least 2",
  } do
    refused("index-count", function()
      vl.mesh { layout = xyz, vertices = triangle, indices = { 0 }, mode = mode }
    end, mode, wanted)
  end
  refused("index-count", function()
    vl.scene:add { mesh = vl.mesh { layout = xyz, bytes = zeros(48) }, program = helpers.tinted() }
    vl.capture()
  end, "4 vertices")
end)

test("an index must fit index_type", function()
  refused("index-type", function()
    vl.mesh { layout = xyz, bytes = zeros(3600), indices = { 0, 1, 256 }, index_type = "uint8" }
  end, "256", "255", "wider type")
end)

test("raw bytes must be whole vertices and whole indices", function()
  refused("bytes-length", function() vl.mesh { layout = xyz, bytes = zeros(40) } end, "40 bytes", "12", "4 left over")
  refused("bytes-length", function()
    vl.mesh { layout = xyz, vertices = triangle, index_bytes = zeros(7), index_type = "uint16" }
  end, "7 index bytes")
end)

test("a row or a flat list of the wrong length is named", function()
  refused("row-length", function()
    vl.mesh { layout = xyz, vertices = { { 0, 0, 0 }, { 1, 0 }, { 0, 1, 0 } }, name = "hull" }
  end, "hull", "2", "3")
  refused("row-length", function() vl.mesh { layout = xyz, vertices = { { 0, 0, 0, 1 } } } end, "4", "3")
  refused("row-length", function() vl.mesh { layout = xyz, vertices = { 0, 0, 0, 1, 0, 0, 0, 1 } } end, "8", "3")
end)

test("streams and named lists must be equally long", function()
  local two = vl.layout "position:vec3 | uv:vec2"
  refused("stream-length", function()
    vl.mesh { layout = two, bytes = { zeros(36), zeros(16) } }
  end, "stream 2 has 2 vertices but stream 1 has 3")
  refused("stream-length", function()
    vl.mesh { layout = two, vertices = { position = triangle, uv = { 0, 0, 1, 1 } } }
  end, "uv", "2", "3")
end)

test("attributes may not overlap, be misaligned or pass the stride", function()
  local position = { "position", "float32x3" }
  refused("layout-overlap", function() vl.layout { position, { "uv", "vec2", offset = 8 } } end, '"uv"', "offset 12")
  refused("layout-alignment", function() vl.layout { position, { "uv", "vec2", offset = 14 } } end, "Use offset 16")
  refused("layout-stride", function() vl.layout { position, { "uv", "vec2" }, stride = 16 } end, '"uv"', "stride of 20")
end)

test("an unknown format, key, choice or attribute gets the near one", function()
  local mesh = vl.mesh { layout = xyz, vertices = triangle }
  refused("unknown-format", function() vl.layout { { "color", "unrom8x4" } } end, '"unorm8x4"?')
  refused("unknown-key", function() vl.layout { { "color", "vec4", ofset = 0 } } end, '"offset"?')
  refused("unknown-key", function() vl.mesh { layout = xyz, vertices = triangle, indicies = {} } end, '"indices"?')
  refused("unknown-key", function() vl.program { vertx = "a.vert" } end, '"vertex"?')
  refused("unknown-key", function() vl.scene:add { mesh = mesh, postion = { 0, 0, 0 } } end, '"position"?')
  refused("unknown-key", function() vl.scene:add { mesh = mesh, state = { wirefame = true } } end, '"wireframe"?')
  refused("unknown-key", function() vl.camera:set { traget = { 0, 0, 0 } } end, '"target"?')
  refused("unknown-choice", function() vl.mesh { layout = xyz, vertices = {}, mode = "triangle" } end, '"triangles"?')
  refused("unknown-attribute", function() mesh:get "positon" end, '"position"?')
  refused("unknown-key", function() vl.mesh { layout = xyz, vertices = { positon = {} } } end, '"position"?')
end)

test("a value that its format cannot hold names the attribute and the vertex", function()
  refused("value-range", function()
    vl.mesh { layout = "color:unorm8x3", vertices = { { 0, 0, 0 }, { 0, 255, 0 }, { 0, 0, 0 } } }
  end, '"color", vertex 1', "255 does not fit unorm8x3", "clamp = true")
  refused("value-range", function() vl.mesh { layout = "id:uint8", vertices = { 0, 1.5, 2 } } end, "whole numbers")
  refused("value-range", function() vl.mesh { layout = "x:float", vertices = { 0, 0 / 0, 2 } } end, "NaN")
  refused("value-range", function() vl.mesh { layout = "x:float", vertices = { 0, 1e39, 2 } } end, "float32")
  expect_equal(vl.mesh { layout = "x:unorm8:clamp", vertices = { -1, 7, 1 } }:get "x", { 0, 1, 1 })
end)

local function draw_with_input(declaration, format)
  local program = helpers.painting("", "vec4(1)", {
    vertex_source = ("in %s; void main() { gl_Position = vec4(%s); }"):format(declaration, declaration:match "%w+$"),
  })
  local layout = vl.layout("position:" .. format)
  local mesh = vl.mesh { layout = layout, bytes = zeros(3 * layout.stride), name = "hull" }
  return { mesh = mesh, program = program }
end

test("an input with no source gets the near name", function()
  local node = draw_with_input("vec4 aPos", "vec4")
  refused("missing-input", function()
    vl.scene:add(node)
    vl.capture()
  end, '"hull"', '"aPos"', 'aliases = { aPos = "position" }')
end)

test("integers and floats cannot feed each other", function()
  for declared, format in pairs { ivec4 = "float32x4", uvec4 = "unorm8x4", vec4 = "uint8x4" } do
    local node = draw_with_input(declared .. " position", format)
    refused("input-type", function()
      vl.scene:add(node)
      vl.capture()
    end, declared, format, "Declare it as")
    vl.scene:clear()
  end
end)

test("too many attribute slots says how many there are", function()
  local source, sum = "", "mat4(0)"
  for i = 1, 9 do source, sum = ("%sin mat4 m%d;\n"):format(source, i), ("%s + m%d"):format(sum, i) end
  source = ("%svoid main() { gl_Position = (%s) * vec4(1); }"):format(source, sum)
  refused("attribute-slots", function()
    vl.program { vertex_source = source, fragment_source = "void main() {}" }
  end, "attribute slots", "Pack inputs")
end)

test("a draw range past the end is refused, also when the mesh shrinks under it", function()
  local mesh, program = vl.mesh { layout = xyz, bytes = zeros(72), name = "hull" }, helpers.tinted()
  refused("draw-range", function()
    vl.scene:add { mesh = mesh, program = program, first = 3, count = 6 }
    vl.capture()
  end, '"hull"', "first = 3 and count = 6", "6 vertices")
  vl.scene:clear()
  refused("draw-range", function()
    vl.scene:add { mesh = mesh, program = program, first = 3, count = 3 }
    vl.capture()
    mesh:resize(3)
    vl.capture()
  end, "3 vertices")
end)

test("a uniform of the wrong type is refused wherever it is given", function()
  local declarations, expression = "uniform vec3 tint; uniform int steps;", "vec4(tint, steps)"
  local program = helpers.painting(declarations, expression)
  local node = vl.scene:add { mesh = helpers.cover(), program = program, values = { steps = 1 } }
  refused("value-type", function() program:set("tint", 1, 0) end, '"tint" is declared as vec3', "3 numbers", "has 2")
  refused("value-type", function() program:set("steps", 0.5) end, "whole numbers", "0.5")
  refused("value-type", function() node:set("tint", vl.mat4()) end, "has 16")
  refused("value-type", function() node:set("steps", 0.5) end, "whole numbers")
  refused("value-type", function()
    vl.scene:add { mesh = helpers.cover(), program = program, values = { tint = 1 } }
  end, "has 1")
  expect_error("value-type", function() helpers.painting(declarations, expression, { values = { tint = 1 } }) end)
end)

test("a released resource cannot be used, and what the scene draws lives on", function()
  local mesh, program, layout = helpers.cover(), helpers.tinted(), vl.layout "x:float"
  local node = vl.scene:add { mesh = mesh, program = program }
  for _, resource in ipairs { mesh, program, layout, mesh } do resource:release() end
  refused("released", function() mesh:get "position" end, "mesh")
  refused("released", function() vl.scene:add { mesh = mesh } end, "mesh")
  refused("released", function() program:set("tint", 1, 1, 1, 1) end, "program")
  refused("released", function() vl.mesh { layout = layout, vertices = {} } end, "layout")
  collectgarbage()
  expect_centre(helpers.RED)
  node:remove()
  vl.scene:add {}
  refused("released", function() node:set_position(1, 2, 3) end, "node")
  do
    local closing <close> = helpers.cover()
    mesh = closing
  end
  refused("released", function() local _ = mesh.vertex_count end, "mesh")
end)

test("bytes that decode to odd normals or NaN positions get a warning with the likely stride", function()
  local bytes = ("<ffffffff"):pack(5, 6, 7, 0, 0, 1, 0.5, 0.5):rep(9)
  local function warnings(layout, data)
    return events_of("warning", function() vl.mesh { layout = layout, bytes = data, name = "hull" } end)
  end
  local warning = warnings("position:vec3 normal:vec3", bytes)[1]
  expect_equal({ warning.code, warning.line }, { "bytes-suspect", debug.getinfo(warnings).linedefined + 1 })
  expect_contains(warning.message, '"hull"', "stride of 32")
  expect_contains(warnings(xyz, ("\255"):rep(36))[1].message, "NaN")
  expect_equal(warnings("position:vec3 normal:vec3 uv:vec2", bytes), {})
end)
