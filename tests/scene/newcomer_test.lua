-- What people who come from OpenGL tutorials write first: it works, or the message says what to write instead.
local vl = require "vaolab"

local VERTEX = [[
#version 330 core
layout (location = 0) in vec3 aPos;
layout (location = 3) in vec2 aTexCoords;
uniform mat4 uModel, u_viewMatrix, proj;
out vec2 TexCoords;
void main() { gl_Position = proj * u_viewMatrix * uModel * vec4(aPos, 1.0); TexCoords = aTexCoords; }
]]

local function program(body, aliases, declarations)
  local fragment = "#version 330 core\nin vec2 TexCoords;\nout vec4 FragColor;\n%s\nvoid main() { FragColor = %s; }"
  local source = fragment:format(declarations or "", body)
  return vl.program { vertex_source = VERTEX, fragment_source = source, aliases = aliases }
end

local function draw(made, values)
  vl.scene:add { mesh = vl.shapes.quad { size = 10 }, program = made, values = values }
  return vl.capture()
end

local function refused(code, body, ...)
  expect_contains(expect_error(code, body).message, ...)
  vl.scene:clear()
end

test("common aliases feed a tutorial's inputs and uniforms, with no warning", function()
  local warnings = events_of("warning", function()
    local made = program("vec4(TexCoords.x, viewPos.z / 4.0, 1, 1)", "common", "uniform vec3 viewPos;")
    expect_pixel(draw(made), 32, 32, { 0.5, 0.75, 1 }, 0.01)
  end)
  expect_equal(warnings, {})
end)

test("common aliases yield to a value, and leave a uniform of another type alone", function()
  local made = program("vec4(viewPos + iResolution, 1)", "common", "uniform vec3 viewPos, iResolution;")
  expect_pixel(draw(made, { viewPos = { 1, 0.5, 0 } }), 32, 32, { 1, 0.5, 0 })
end)

test("common aliases follow a name that an edit brings", function()
  local source = "#version 330 core\nout vec4 color;\n%s"
  local path = write_file("edited.frag", source:format "void main() { color = vec4(0); }")
  local made = vl.program { vertex_source = VERTEX, fragment = path, aliases = "common" }
  write_file("edited.frag", source:format "uniform vec3 camPos; void main() { color = vec4(camPos / 3.0, 1); }")
  made:relink()
  expect_pixel(draw(made), 32, 32, { 0, 0, 1 })
end)

test("an input with no source is told its alias, and which way round to write it", function()
  local function with(aliases) return function() draw(program("vec4(TexCoords, 0, 1)", aliases)) end end
  refused("missing-input", with(nil), 'aliases = "common"')
  refused("missing-input", with { aPos = "position" }, 'aliases = { aTexCoords = "uv" }')
  refused("missing-input", with { position = "aPos", uv = "aTexCoords" }, "The shader's name comes first")
  refused("missing-input", with { aPos = "place", aTexCoords = "uv" }, '"aPos" (vec3), whose alias is "place"')
end)

test("an input with no source is not offered a built-in of another size", function()
  local lit = vl.program {
    vertex_source = "#version 330 core\nin vec3 normal; void main() { gl_Position = vec4(normal, 1); }",
    fragment_source = "#version 330 core\nout vec4 pixel; void main() { pixel = vec4(1); }",
  }
  refused("missing-input", function()
    vl.scene:add { mesh = vl.shapes.quad { layout = "position:vec3" }, program = lit }
    vl.capture()
  end, "Add it to the layout")
end)

test("a matrix with no value is named, unless it has an initialiser", function()
  local aliases = { aPos = "position", aTexCoords = "uv", u_viewMatrix = "view", proj = "projection" }
  local function warnings(declarations)
    return events_of("warning", function() draw(program("tint * vec4(dim)", aliases, declarations)) end)
  end
  local found = warnings "uniform mat4 tint = mat4(1); uniform float dim;"
  expect_equal({ #found, found[1].code }, { 1, "missing-value" })
  expect_contains(found[1].message, 'aliases = { uModel = "model" }')
  aliases.uModel = "model"
  expect_equal(warnings "uniform mat4 tint = mat4(1); uniform float dim;", {})
  expect_contains(warnings("uniform mat4 tint; uniform float dim;")[1].message, '"tint" (mat4) has no value')
end)

test("a model gives its maps to a program of one's own", function()
  local made = program("texture(diffuseTexture, TexCoords)", "common", "uniform sampler2D diffuseTexture;")
  local warnings = events_of("warning", function()
    vl.scene:add { model = vl.model "../../assets/models/barrel.glb", program = made }
    vl.camera:frame()
    expect(vl.capture():pixel(32, 32) > 0, "the barrel is black")
  end)
  expect_equal(warnings, {})
end)

test("a colour for the built-in program is told its name", function()
  local warnings = events_of("warning", function() draw(nil, { color = { 1, 0, 0 } }) end)
  expect_contains(warnings[1].message, "base_color")
end)

test("flip puts a picture's bottom row at v = 0, and only for that texture", function()
  local image = vl.image { width = 1, height = 2, channels = 3, bytes = "\255\0\0\0\0\255" }
  local made = program("texture(wall, vec2(0.25))", "common", "uniform sampler2D wall;")
  for flip, color in pairs { [true] = { 0, 0, 1 }, [false] = { 1, 0, 0 } } do
    vl.scene:clear()
    expect_pixel(draw(made, { wall = vl.texture { image = image, flip = flip, filter = "nearest" } }), 32, 32, color)
  end
end)

test("matrices take three numbers as nodes do", function()
  expect_equal(vl.mat4.scale(1, 2, 3) * vl.vec3(1), { 1, 2, 3 })
  expect_equal(vl.mat4.scale(2) * vl.vec3(1), { 2, 2, 2 })
  expect_equal(vl.mat4.translation(1, 2, 3), vl.mat4.translation { 1, 2, 3 })
end)

test("a field of view in radians is refused, and a narrow one is not", function()
  refused("camera", function() vl.camera:set { fov = math.rad(45) } end, "45 degrees in radians")
  refused("camera", function() vl.mat4.perspective(math.pi / 3, 1, 1, 9) end, "60 degrees in radians")
  vl.camera:set { fov = 0.8 }
end)

test("wrong arguments are told the right form", function()
  local cube = vl.shapes.cube()
  local function add(description)
    description.mesh = cube
    return function() vl.scene:add(description) end
  end
  refused("argument-type", add { rotation = { 0, 45, 0 } }, "vl.quat.euler")
  refused("argument-type", function() vl.scene:add({}):set_rotation(0, 1, 0) end, "vl.quat.euler")
  refused("argument-type", add { position = { x = 1, y = 2, z = 3 } }, "with no names")
  refused("argument-type", add { values = { base_color_map = "wall.png" } }, "vl.texture")
  refused("argument-type", add { state = { blend = true } }, '"alpha"')
  refused("argument-type", add { instances = { vl.mat4() } }, "vl.instances")
  refused("argument-type", function() vl.scene:add(cube) end, "{ mesh = ... }")
  local barrel = vl.model "../../assets/models/barrel.glb"
  refused("argument-type", function() vl.scene:add { mesh = barrel } end, "it is a model")
  refused("argument-type", function() function vl:update() return self end end, "with a dot")
end)

test("other libraries' words are translated", function()
  refused("unknown-key", function() vl.scene:add { uniforms = {} } end, 'Did you mean "values"')
  refused("unknown-key", function() return vl.shader end, 'Did you mean "program"')
  refused("unknown-key", function() return vl.shapes.plane end, 'Did you mean "grid"')
  refused("unknown-key", function() return vl.mat4.ortho end, 'Did you mean "orthographic"')
  refused("unknown-key", function() vl.background = { 1, 0, 0 } end, "vl.scene.background")
  refused("unknown-format", function() vl.layout "position:float3" end, 'Did you mean "float32x3"')
end)
