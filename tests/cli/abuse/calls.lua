-- Good calls, for the abuse to start from. They use as many keys as they can.
local vl = require "vaolab"

local VERTEX = [[#version 330 core
  in vec3 position; in vec4 tint; uniform float sizes[2]; out vec4 shade;
  void main() { gl_Position = vec4(position * sizes[0], sizes[1]); shade = tint; }]]
local FRAGMENT = [[#version 330 core
  in vec4 shade; uniform sampler2D map; struct Light { vec2 at; }; uniform Light light; out vec4 result;
  void main() { result = shade * texture(map, light.at); }]]
local COVER = "#version 330 core\nin vec2 uv; out vec4 result; void main() { result = uv.xyxy; }"

local function rows() return { { 0, 0, 0, 0, 0 }, { 1, 0, 0, 1, 0 }, { 0, 1, 0, 0, 1 } } end
local function list() return { 1, 0, 0 } end
local function bounds() return { min = { 0, 0, 0 }, max = { 1, 1, 1 } } end
local function pixels() return { width = 2, height = 1, channels = 2, floats = false, bytes = "abcd" } end
local function capture() return { width = 4, height = 4, samples = 0, time = 1 } end

local function view()
  return { position = { 0, 1, 2 }, target = list(), up = { 0, 1, 0 }, fov = 50, height = 0, near = 1, far = 9 }
end

local function values(have)
  return { tint = { 1, 1, 1, 1 }, sizes = { 1, 1 }, light = { at = { 0, 0 } }, map = have.texture }
end

local function look(have)
  return {
    mesh = have.mesh, program = have.program, position = list(), rotation = { 0, 0, 0, 1 }, scale = 2, visible = true,
    values = values(have), instances = have.instances, instance_count = 1, first = 0, count = 3,
    state = { cull = "none", blend = "none", depth_test = true, depth_write = true, wireframe = false },
  }
end

local function material(have)
  local map = { texture = have.texture, uv = "uv", transform = { 1, 0, 0, 0, 1, 0, 0, 0, 1 } }
  return {
    base_color = { 1, 1, 1, 1 }, roughness = 1, alpha_mode = "opaque", double_sided = true, base_color_map = map,
  }
end

-- One of each kind of object. `have` makes the others as they are asked for.
local makers = {
  layout = function() return vl.layout "position:vec3 uv:unorm8x2" end,
  mesh = function(have) return vl.mesh { layout = have.layout, vertices = rows(), indices = { 0, 1, 2 } } end,
  instances = function() return vl.instances { layout = "tint:vec4", data = { 1, 1, 1, 1 } } end,
  program = function(have)
    return vl.program { vertex_source = VERTEX, fragment_source = FRAGMENT, values = values(have) }
  end,
  image = function() return vl.image(pixels()) end,
  texture = function(have) return vl.texture(have.image) end,
  target = function() return vl.target { width = 4, height = 4 } end,
  scene = vl.new_scene,
  camera = function() return vl.new_camera() end,
  node = function(have) return have.scene:add { mesh = have.mesh, program = have.program, name = "it" } end,
  pass = function(have) return vl.pass { scene = have.scene, camera = have.camera, target = have.target } end,
  model = function() return vl.model "model.ply" end,
  vec3 = function() return vl.vec3(1, 2, 3) end,
  quat = function() return vl.quat() end,
  mat4 = function() return vl.mat4() end,
}

-- Lists of arguments, by a function's path or a method's name. A method's leave out `self`.
local calls = {
  ["vl.layout"] = function()
    return { "a:vec2 | n:snorm8x2:octahedral" },
      { { { "a", "unorm8x2", offset = 0, stream = 1, clamp = true, encoding = "bounds" }, stride = { 4 } } }
  end,
  ["vl.mesh"] = function(have)
    return { { layout = have.layout, vertices = rows(), indices = { { 0, 1, 2 } }, usage = "dynamic", name = "m" } },
      { { layout = "position:vec2 n:int", vertices = { position = { 0, 0 }, n = { 1 } }, mode = "points" } },
      { { layout = "position:float | n:unorm8x4", bytes = { "abcd", "efgh" }, index_bytes = "\0\255\0",
          index_type = "uint8", mode = "line_strip", restart = true } }
  end,
  ["vl.instances"] = function(have)
    return { { layout = have.layout, data = rows(), usage = "stream", name = "i" } }
  end,
  ["vl.shapes.cube"] = function(have)
    return { { size = { 1, 2, 3 }, columns = 2, rows = 2, layout = have.layout } }
  end,
  ["vl.shapes.grid"] = function() return { { size = 1, columns = 2, rows = 2, usage = "static", name = "g" } } end,
  ["vl.shapes.sphere"] = function() return { { radius = 1, columns = 4, rows = 3 } } end,
  ["vl.shapes.torus"] = function() return { { radius = 1, tube_radius = 0.5, columns = 4, rows = 3 } } end,
  ["vl.shapes.cylinder"] = function() return { { radius = 1, height = 1, columns = 4, rows = 3 } } end,
  ["vl.program"] = function(have)
    return { { vertex_source = VERTEX, fragment_source = FRAGMENT, defines = { A = 1 }, values = values(have),
               aliases = { position = "position" }, layout = have.layout, frustum_cull = true, name = "p" } }
  end,
  ["vl.programs.lit"] = function(have) return { have.mesh, material(have), { roughness = 1 } } end,
  ["vl.programs.chooser"] = function() return { { name = "own", fragment = "own.frag" }, { "base_color" } } end,
  ["vl.image"] = function() return { pixels() }, { "picture.png" } end,
  ["vl.texture"] = function(have)
    local side = vl.image { width = 1, height = 1, bytes = "abcd" }
    return { { image = have.image, filter = "linear", wrap = { "clamp", "mirror" }, mipmaps = true, flip = true } },
      { { faces = { side, side, side, side, side, side }, srgb = true } }, { pixels() }, { { "picture.png" } }
  end,
  ["vl.target"] = function()
    return { { width = 2, height = 2, color = { "rgba8", "r32f" }, depth = true, samples = 0, wrap = "clamp" } },
      { { scale = 0.5 } }
  end,
  ["vl.pass"] = function(have)
    return { { target = have.target, scene = have.scene, camera = have.camera, program = have.program,
               values = values(have), clear = list(), enabled = true } }, { { fragment_source = COVER } }
  end,
  ["vl.model"] = function() return { "model.ply" } end,
  ["vl.new_camera"] = function() return { view() } end,
  ["vl.set_each"] = function(have)
    return { { have.node }, "position", list() }, { { have.node }, "sizes", string.pack("ff", 1, 1) }
  end,
  ["vl.capture"] = function() return { capture() } end,
  ["vl.measure"] = function() return { capture() } end,
  ["vl.screenshot"] = function() return { "shot.png", capture() } end,
  ["vl.fit"] = function(have) return { { have.mesh }, { uv = 0.1 }, { max_stride = 32, closest = true } } end,
  ["vl.export"] = function(have)
    return { have.model, "out", { layout = "position:vec3", prefix = "a", force = true } }
  end,
  ["vl.slider"] = function() return { "slider", 1, 0, 2, 1 } end,
  ["vl.toggle"] = function() return { "toggle", true } end,
  ["vl.color"] = function() return { "color", list() } end,
  ["vl.mat4.look_at"] = function() return { list(), { 0, 0, 0 }, { 0, 1, 0 } } end,
  ["vl.mat4.perspective"] = function() return { 60, 1, 1, 9 } end,
  ["vl.mat4.orthographic"] = function() return { -1, 1, -1, 1, 1, 9 } end,
  ["vl.quat.axis_angle"] = function() return { list(), 1 } end,
  ["mesh.set"] = function() return { "uv", { 1, 1 }, 1 }, { "uv", "ab", 0 } end,
  ["instances.set"] = function() return { "tint", { 1, 1, 1, 1 }, 1 } end,
  ["camera.set"] = function() return { view() } end,
  ["model.repack"] = function() return { "position:unorm16x3:bounds" } end,
  add = function(have)
    local node = look(have)
    node.name, node.matrix = "n", { vl.mat4():unpack() }
    return { node }, { { model = have.model, program = have.program, scale = { 1, 1, 1 } } },
      { { mesh = have.mesh, material = material(have), values = { roughness = 1 } } }
  end,
  change = function(have) return { look(have) } end,
  set = function(have) return { "tint", 1, 1, 1, 1 }, { "map", have.texture }, { "light", { at = { 1, 1 } } } end,
  get = function() return { "uv", 0, 1 }, { "tint", 0, 1 } end,
  fetch = function() return { "uv", 0, 1 }, { "tint", 0, 1 } end,
  range = function() return { "uv" }, { "tint" } end,
  vertex_errors = function() return { "uv" } end,
  set_vertices = function() return { rows(), 1 }, { ("\0"):rep(48) } end,
  set_data = function() return { { { 1, 1, 1, 1 } }, 1 } end,
  set_indices = function() return { { 2, 1, 0 }, "uint16" }, { "\0\1\2", "uint8" } end,
  repack = function() return { "position:float16x3 uv:vec2" } end,
  resize = function() return { 4 } end,
  set_pose = function() return { 1, 2, 3, 0, 0, 0, 1 } end,
  frame = function() return { bounds(), 1 } end,
  pixel = function() return { 1, 0 } end,
  compare = function(have) return { have.image, 1 } end,
  save = function() return { "saved.png" } end,
  find = function() return { "it" } end,
  key_down = function() return { "a" } end,
}

-- For the rest, whichever of these the function takes.
local function guesses(have)
  return {}, { 1 }, { true }, { "a" }, { 1, 2, 3 }, { 0, 0, 0, 1 }, { list() }, { have.vec3, 0.5 }, { have.quat, 0.5 },
    { have.mat4 }, { { have.mat4:unpack() } }, { have.mesh }
end

return { makers = makers, calls = calls, guesses = guesses }
