-- The built-in programs.
local drawing = require "drawing"
local vl = require "vaolab"

local RED, GREEN, BLUE, WHITE, BLACK = drawing.RED, drawing.GREEN, drawing.BLUE, drawing.WHITE, drawing.BLACK
local unlit = vl.programs.unlit

local function picture_of(description)
  vl.scene:clear()
  drawing.look_straight()
  description.mesh = description.mesh or vl.shapes.quad { size = 2 }
  vl.scene:add(description)
  return vl.capture()
end

local function expect_alike(a, b, tolerance)
  expect_equal(a:compare(b, tolerance or 2).pixels, 0)
end

local function brightness(description)
  return (picture_of(description):pixel(32, 32))
end

test("a mesh with no program is lit from above, and takes a colour", function()
  local image = picture_of { mesh = vl.shapes.sphere { radius = 1 }, values = { base_color = { 0.5, 0, 0, 1 } } }
  local top, green, blue, alpha = image:pixel(32, 10)
  expect(top > image:pixel(32, 56) + 50 and top > green + 80 and top > blue + 80 and alpha == 255)
end)

test("nodes of different colours batch, and meshes of different formats share a program", function()
  drawing.look_straight()
  local mesh = vl.shapes.quad()
  for i, color in ipairs { RED, GREEN } do
    vl.scene:add { mesh = mesh, program = unlit, position = { i - 1.5, 0.5, 0 }, values = { base_color = color } }
  end
  drawing.expect_quarters(vl.capture(), RED, GREEN)
  expect_equal(vl.stats().draw_calls, 1)
  expect(unlit(mesh) == unlit(mesh:repack "uv:unorm8x2 position:float16x3 | normal:snorm10x3 tangent:snorm8x4"))
end)

test("colours are linear, unless the material says that the mesh's are sRGB", function()
  local mesh = vl.shapes.quad { size = 2, layout = "position:float32x3 color:unorm8x4" }
  mesh:set("color", { 0.2, 1, 0, 1, 0.2, 1, 0, 1, 0.2, 1, 0, 1, 0.2, 1, 0, 1 })
  local values = { base_color = { 1, 0.5, 1, 1 } }
  expect_pixel(picture_of { mesh = mesh, program = unlit, values = values }, 9, 9, { 0.485, 0.735, 0 })
  expect_pixel(picture_of { mesh = mesh, material = { unlit = true, srgb_colors = true } }, 9, 9, { 0.2, 1, 0 })
end)

test("encoded and integer layouts, and attributes with awkward names, look the same", function()
  local plain = picture_of { mesh = vl.shapes.cube(), rotation = vl.quat.euler(0.4, 0.5, 0) }
  for _, layout in ipairs {
    "position:unorm16x3:bounds normal:snorm16x2:octahedral tangent:snorm16x2:octahedral",
    "position:float32x3 normal:sint8x3",
    "position:float32x3",
  } do
    expect_alike(picture_of { mesh = vl.shapes.cube { layout = layout }, rotation = vl.quat.euler(0.4, 0.5, 0) }, plain)
  end
  local vertices = { -1, -1, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, 0, 0, 0 }
  local mesh = vl.mesh { layout = "position:vec2 class:float world:float point_size:float", vertices = vertices }
  expect(brightness { mesh = mesh } > 100)
end)

test("a mirrored, tiny or turned-over surface is lit like the plain one", function()
  local plain = picture_of {}
  expect_alike(picture_of { scale = { 1, 1, -1 } }, plain)
  expect_alike(picture_of { scale = { -1, 1, 1 } }, plain)
  expect_alike(picture_of { rotation = { 0, 1, 0, 0 } }, plain)
  expect_alike(picture_of { mesh = vl.shapes.quad { size = 2e12 }, scale = 1e-12 }, plain)
end)

test("normals shows the true direction under any scale", function()
  local normals, tilted = vl.programs.normals, vl.mat4.rotation(vl.quat.euler(0, math.pi / 4, 0))
  expect_pixel(picture_of { program = normals, scale = { 1, 1, -1 } }, 32, 32, { 0.5, 0.5, 0 })
  expect_pixel(picture_of { program = normals, matrix = tilted, scale = { 4, 1, 3 } }, 32, 32, { 0.8, 0.5, 0.9 })
end)

test("a map is read with its UV set and transform, or comes as a value", function()
  local texture = vl.texture { image = drawing.quarters(), filter = "nearest" }
  local values = { base_color_map = texture }
  drawing.expect_quarters(picture_of { program = unlit, values = values }, RED, GREEN, BLUE, WHITE)
  local map = { texture = texture, uv = "uv", transform = { 1, 0, 0, 0, 1, 0, 0.5, 0, 1 } }
  drawing.expect_quarters(picture_of { program = unlit, material = { base_color_map = map } }, GREEN, RED, WHITE, BLUE)
  local vertices = { -3, -1, 0, 0, 0, 0.7, 3, -1, 0, 0, 0, 0.7, 0, 9, 0, 0, 0, 0.7 }
  local mesh = vl.mesh { layout = "position:vec2 uv:vec2 uv1:vec2", vertices = vertices }
  map = { texture = texture, uv = "uv1" }
  expect_pixel(picture_of { mesh = mesh, program = unlit, material = { base_color_map = map } }, 32, 32, BLUE)
end)

test("a normal map tilts the surface as glTF says, with or without tangents", function()
  local corners = { -3, -1, 3, -1, 0, 9 }
  for _, texel in ipairs { { 204, 128, 230 }, { 128, 204, 230 } } do
    local x, y, z = texel[1] / 127.5 - 1, texel[2] / 127.5 - 1, texel[3] / 127.5 - 1
    local vertices = { position = corners, normal = { x, y, z, x, y, z, x, y, z } }
    local tilted = vl.mesh { layout = "position:vec2 normal:vec3", vertices = vertices }
    local wanted = picture_of { mesh = tilted }
    expect(wanted:compare(picture_of {}, 8).pixels > 1000)
    for _, layout in ipairs { "position:vec3 normal:vec3 uv:vec2 tangent:vec4", "position:vec3 uv:vec2" } do
      local mesh = vl.shapes.quad { size = 2, layout = layout }
      expect_alike(picture_of { mesh = mesh, values = { normal_map = drawing.solid(table.unpack(texel)) } }, wanted)
    end
  end
end)

test("metallic, roughness, occlusion and emission come from their maps' channels", function()
  local function sphere(values)
    return picture_of { mesh = vl.shapes.sphere { radius = 1 }, values = values }
  end
  local polished = sphere { metallic = 0.8, roughness = 0.2 }
  expect_alike(sphere { metallic = 1, roughness = 1, metallic_roughness_map = drawing.solid(0, 51, 204) }, polished)
  expect(sphere({}):compare(polished, 8).pixels > 1000)
  expect(brightness { values = { occlusion_map = drawing.solid(0, 255, 255) } } < brightness {} - 20)
  local glowing = { base_color = BLACK, metallic = 1, emissive_map = drawing.solid(0, 128, 0) }
  expect_pixel(picture_of { values = glowing }, 32, 32, { 0, 0.737, 0 })
end)

test("alpha is ignored, cut or blended, as the material says", function()
  local function over_blue(material)
    material.unlit, material.base_color = true, { 1, 0, 0, 0.4 }
    vl.scene.background = BLUE
    return picture_of { material = material }
  end
  expect_pixel(over_blue { alpha_mode = "opaque" }, 9, 9, RED)
  expect_pixel(over_blue { alpha_mode = "mask" }, 9, 9, BLUE)
  expect_pixel(over_blue { alpha_mode = "mask", alpha_cutoff = 0.3 }, 9, 9, RED)
  expect_pixel(over_blue { alpha_mode = "blend" }, 9, 9, { 0.4, 0, 0.6, 1 })
  expect_pixel(picture_of { program = unlit, values = { base_color = { 1, 0, 0, 0.4 } } }, 9, 9, { 0.4, 0, 0.6, 1 })
end)

test("only a single-sided material hides its back", function()
  expect_equal(brightness { rotation = { 0, 1, 0, 0 }, material = { double_sided = false } }, 0)
  expect(brightness { rotation = { 0, 1, 0, 0 }, material = { double_sided = true } } > 100)
end)

test("bare points and lines show their colour, and a wireframe is lit", function()
  local green = { base_color = GREEN, point_size = 6 }
  local point = vl.mesh { layout = "position:vec2", mode = "points", vertices = { 0, 0 } }
  local line = vl.mesh { layout = "position:vec2", mode = "lines", vertices = { -1, -0.015, 1, -0.015 } }
  expect_equal(drawing.extent(picture_of { mesh = point, values = green }), { 29, 29, 34, 34 })
  expect_pixel(picture_of { mesh = line, values = green }, 9, 32, GREEN)
  local bare = vl.shapes.quad { size = 1.03, layout = "position:vec3" }
  expect(picture_of({ mesh = bare, state = { wireframe = true } }):pixel(15, 32) > 100)
end)
