local drawing = require "drawing"
local host = require "vaolab.host"
local viewer = require "vaolab.viewer"
local vl = require "vaolab"

local RED, GREEN, BLUE, WHITE, BLACK = drawing.RED, drawing.GREEN, drawing.BLUE, drawing.WHITE, drawing.BLACK
local BARREL = "../../assets/models/barrel.glb"
local SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"

-- A file whose one mesh is a red, single-sided square from (0, 0) to (1, 1).
local function squares(name, nodes)
  write_file("square.bin", string.pack(("f"):rep(12), 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0))
  return write_file(name, host.json {
    asset = { version = "2.0" },
    nodes = nodes,
    meshes = { { primitives = { { attributes = { POSITION = 0 }, mode = 5, material = 0 } } } },
    materials = { { name = "paint", pbrMetallicRoughness = { baseColorFactor = RED } } },
    accessors = { { bufferView = 0, componentType = 5126, type = "VEC3", count = 4 } },
    bufferViews = { { buffer = 0, byteLength = 48 } },
    buffers = { { uri = "square.bin", byteLength = 48 } },
  })
end

test("a model gives its meshes, materials, nodes and bounds", function()
  local model = vl.model(BARREL)
  expect_equal({ #model.meshes, model.triangles, model.nodes[1].name }, { 1, 1024, "barrel" })
  expect_near(model.bounds, { min = { -0.42, -0.5, -0.42 }, max = { 0.42, 0.5, 0.42 } })
  expect_equal(model.meshes[1].layout.text, "position:float32x3 normal:float32x3 uv:float32x2")
  expect_near(model.meshes[1]:range "uv", { min = { 0, 0 }, max = { 1, 0.974 } })
  expect_equal({ model.materials[1].name, model.materials[1].normal_map.texture.width }, { "oak and iron", 256 })
end)

test("nodes share a mesh, and a mirrored one keeps its front", function()
  local model = vl.model(squares("tree.gltf", {
    { name = "plain", mesh = 0, children = { 1 } },
    { name = "mirrored", mesh = 0, scale = { -1, 1, 1 }, children = { 2 } },
    { name = "mirrored twice", mesh = 0, scale = { 1, -1, 1 } },
    { name = "turned away", mesh = 0, rotation = { 1, 0, 0, 0 } },
  }))
  drawing.look_straight()
  local root = vl.scene:add { model = model, program = vl.programs.unlit }
  drawing.expect_quarters(vl.capture(), RED, RED, RED, BLACK)
  root:find("mirrored"):set("base_color", GREEN)
  root:set_scale(1, -1, 1)
  drawing.expect_quarters(vl.capture(), GREEN, BLACK, GREEN, RED)
end)

test("an OBJ's texture is the right way up, and a missing one is a warning and a stand-in", function()
  write_file("skin.mtl", "newmtl a\r\nmap_Kd -clamp on maps\\skin.png\r\n")
  local path = write_file("skin.obj", "mtllib skin.mtl\nusemtl a\n" .. SQUARE)
  local function draw()
    vl.scene:clear()
    vl.scene:add { model = vl.model(path), program = vl.programs.unlit }
    return vl.capture()
  end
  drawing.look_straight()
  local warnings = events_of("warning", function() expect_pixel(draw(), 1, 1, { 1, 0, 1 }) end)
  expect_equal({ #warnings, warnings[1].code }, { 1, "texture-missing" })
  drawing.quarters():save(temp_path "maps/skin.png")
  local image = draw()
  for i, color in ipairs { RED, GREEN, BLUE, WHITE } do
    expect_pixel(image, i % 2 == 1 and 2 or 61, i < 3 and 2 or 61, color)
  end
end)

test("a map is read with the set of UVs that it names", function()
  write_file("sets.bin", string.pack(("f"):rep(8), -1, -1, 1, -1, -1, 1, 1, 1) .. string.pack("ff", 0.75, 0.25):rep(4))
  drawing.quarters():save(temp_path "sets.png")
  local attributes = { POSITION = 0, TEXCOORD_0 = 0, TEXCOORD_1 = 0, TEXCOORD_3 = 1 }
  local model = vl.model(write_file("sets.gltf", host.json {
    asset = { version = "2.0" },
    meshes = { { primitives = { { attributes = attributes, mode = 5, material = 0 } } } },
    materials = { { pbrMetallicRoughness = { baseColorTexture = { index = 0, texCoord = 3 } } } },
    textures = { { source = 0, sampler = 0 } },
    samplers = { { magFilter = 9728, minFilter = 9728 } },
    images = { { uri = "sets.png" } },
    accessors = {
      { bufferView = 0, componentType = 5126, type = "VEC2", count = 4 },
      { bufferView = 0, byteOffset = 32, componentType = 5126, type = "VEC2", count = 4 },
    },
    bufferViews = { { buffer = 0, byteLength = 64 } },
    buffers = { { uri = "sets.bin", byteLength = 64 } },
  }))
  expect_equal(model.materials[1].base_color_map.uv, "uv3")
  drawing.look_straight()
  vl.scene:add { model = model, program = vl.programs.unlit }
  drawing.expect_quarters(vl.capture(), GREEN, GREEN, GREEN, GREEN)
end)

test("normals and tangents are made when a shader asks, and stay out of the mesh", function()
  local model = vl.model(write_file("bare.obj", SQUARE))
  vl.scene:add {
    model = model,
    program = vl.program {
      vertex_source = [[
        in vec3 position, normal; in vec4 tangent; out vec4 shade;
        void main() { shade = vec4(normal.z, tangent.x, tangent.w, 2) / 2.0; gl_Position = vec4(position, 1); }]],
      fragment_source = "in vec4 shade; out vec4 color; void main() { color = shade; }",
    },
  }
  drawing.expect_centre { 0.5, 0.5, 0.5 }
  expect_equal(model.meshes[1].layout.text, "position:float32x3 uv:float32x2")
end)

test("a file with no material is opaque, whatever the alpha of its colours", function()
  local header = "ply\nformat ascii 1.0\nelement vertex 1\n"
  for _, name in ipairs { "x", "y", "red", "green", "blue", "alpha" } do
    header = header .. "property uchar " .. name .. "\n"
  end
  vl.scene:add { model = vl.model(write_file("dot.ply", header .. "end_header\n0 0 255 102 0 0\n")) }
  drawing.expect_centre { 1, 0.4, 0, 1 }
end)

test("changing one load's mesh leaves the next load alone", function()
  local wanted = vl.model(BARREL).meshes[1]:get("position", 0, 1)
  vl.model(BARREL).meshes[1]:set("position", { 9, 9, 9 }, 0)
  expect_equal(vl.model(BARREL).meshes[1]:get("position", 0, 1), wanted)
end)

test("a repacked model is smaller and looks the same", function()
  local model = vl.model(BARREL)
  local packed = model:repack "position:unorm16x3:bounds normal:snorm8x2:octahedral uv:unorm16x2"
  expect_equal(packed.meshes[1].layout.stride, 12)
  viewer.show(model)
  local wanted = vl.capture()
  vl.scene:clear()
  viewer.show(packed)
  expect(drawing.extent(wanted) and vl.capture():compare(wanted).psnr > 40)
end)

test("the viewer shows all of a model, at any scale and place", function()
  local wanted
  for _, case in ipairs { { 1, 0 }, { 1e-6, 0 }, { 1e-12, 0 }, { 1e9, 0 }, { 1e15, 0 }, { 1, 5000 } } do
    local scale, away = case[1], case[2]
    vl.scene:clear()
    local node = { mesh = 0, scale = { scale, scale, scale }, translation = { away, away, away } }
    viewer.show(vl.model(squares(("at%g+%g.gltf"):format(scale, away), { node })))
    wanted = wanted or vl.capture()
    expect(vl.capture():compare(wanted, 3).pixels < 10, ("at scale %g, %g away"):format(scale, away))
  end
  local left, top, right, bottom = table.unpack(drawing.extent(wanted))
  expect(math.min(left, top) > 0 and math.max(right, bottom) < 63 and bottom - top > 36)
end)

test("the viewer goes round to the front of a single-sided sheet", function()
  viewer.show(vl.model(squares("away.gltf", { { mesh = 0, rotation = { 0, 1, 0, 0 } } })))
  expect(vl.capture():pixel(32, 32) > 80 and vl.camera.position.z < 0)
end)

test("a damaged model's error names the file and the cause", function()
  local path = write_file("cut.glb", "glTF\2\0\0\0\200\0\0\0")
  local problem = expect_error("model-truncated", function() vl.model(path) end)
  expect_contains(tostring(problem), "cut.glb", "has 12 bytes and needs 200")
end)
