-- Prints, as JSON, what the running bindings really have, under the names of the types in lua/types.
local vl = require "vaolab"
local host = require "vaolab.host"

local mesh = vl.shapes.cube()
local node = vl.scene:add { mesh = mesh }
local model = vl.model "../../assets/models/barrel.glb"
local image = vl.image { width = 1, height = 1, bytes = "\0\0\0\0" }
local program = vl.program {
  vertex_source = "#version 330\nuniform vec4 corners[2];\nvoid main() { gl_Position = corners[gl_VertexID]; }",
  fragment_source = "#version 330\nout vec4 color;\nvoid main() { color = vec4(1); }",
}

-- One value of each class that a script can be given.
local samples = {
  vl = vl,
  Attribute = vl.layout("normal:snorm8x2:octahedral").attributes[1],
  AttributeErrors = mesh:errors().attributes.uv,
  Bounds = mesh.bounds,
  Camera = vl.camera,
  Error = select(2, pcall(vl.layout, "")),
  Fit = vl.fit(mesh),
  Image = image,
  ImageDifference = image:compare(image),
  Instances = vl.instances { layout = "offset:vec3", data = {} },
  Layout = mesh.layout,
  Mat4 = vl.mat4(),
  Mat4Maker = vl.mat4,
  Material = model.materials[1],
  MaterialMap = model.materials[1].base_color_map,
  Mesh = mesh,
  MeshErrors = mesh:errors(),
  Model = model,
  ModelNode = model.nodes[1],
  Node = node,
  Pass = vl.pass { enabled = false },
  Program = program,
  Programs = vl.programs,
  Quat = vl.quat(),
  QuatMaker = vl.quat,
  Scene = vl.scene,
  Shapes = vl.shapes,
  Stats = vl.stats(),
  Target = vl.target(),
  Texture = vl.texture(image),
  Variable = program.uniforms.corners,
  Vec3 = vl.vec3(),
}

local function attribute(changes)
  changes[1], changes[2] = "a", "vec3"
  return vl.layout { changes }
end

local function state(given) return node:change { state = given } end

-- The calls that take each kind of description.
local takers = {
  AttributeDescription = { attribute },
  CaptureOptions = { vl.capture, vl.measure },
  ExportOptions = { function(given) vl.export(mesh, "unwritten", given) end },
  FitOptions = { function(given) vl.fit(mesh, {}, given) end },
  ImageDescription = { vl.image },
  InstancesDescription = { vl.instances },
  LayoutDescription = { vl.layout },
  MeshDescription = { vl.mesh },
  NodeChanges = { function(given) node:change(given) end },
  NodeDescription = { function(given) node:add(given) end },
  PassDescription = { vl.pass },
  ProgramDescription = { vl.program },
  ShapeDescription = { vl.shapes.cube, vl.shapes.torus, vl.shapes.cylinder },
  State = { state },
  TargetDescription = { vl.target },
  TextureDescription = { vl.texture },
  View = { vl.new_camera },
}

-- The calls that take each choice of words.
local choosers = {
  ColorFormat = function(word) vl.target { color = word } end,
  Encoding = function(word) attribute { encoding = word } end,
  IndexType = function(word) mesh:set_indices({}, word) end,
  Mode = function(word) vl.mesh { layout = "a:vec3", vertices = {}, mode = word } end,
  ["State.blend"] = function(word) state { blend = word } end,
  ["State.cull"] = function(word) state { cull = word } end,
  ["Sampling.filter"] = function(word) vl.target { filter = word } end,
  Usage = function(word) vl.shapes.cube { usage = word } end,
  Wrap = function(word) vl.target { wrap = word } end,
}

-- The refusal of a word that is like no other lists all that are taken.
local stranger = "qqqqqqqqqqqq"

local function add_accepted(words, call, argument)
  local _, problem = pcall(call, argument)
  for word in assert(problem.message:match "Use one of:(.*)", problem.message):gmatch "[%w_]+" do words[word] = true end
  return words
end

local function members_of(value)
  local meta, members = debug.getmetatable(value) or {}, {}
  local fields = meta.fields or { x = true, y = true, z = true, w = true }
  for _, names in ipairs { type(value) == "table" and value or fields, meta.methods or meta.__index } do
    for name in pairs(type(names) == "table" and names or {}) do
      local found, member = pcall(function() return value[name] end)
      if found then members[name] = math.type(member) or type(member) end
    end
  end
  return members
end

local found = { members = {}, keys = {}, choices = {} }
for name, sample in pairs(samples) do found.members[name] = members_of(sample) end
found.members.vl.programs = type(vl.programs)
for name in pairs(add_accepted({}, function() vl[stranger] = print end)) do found.members.vl[name] = "function" end
for name, calls in pairs(takers) do
  found.keys[name] = {}
  for _, call in ipairs(calls) do add_accepted(found.keys[name], call, { [stranger] = 1 }) end
end
for name, call in pairs(choosers) do found.choices[name] = add_accepted({}, call, stranger) end
print(host.json(found))
