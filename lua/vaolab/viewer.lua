-- Shows a model with no script: `vaolab model.glb [my.vert my.frag]`.
local host = require "vaolab.host"
local material = require "vaolab.material"
local vl = require "vaolab"

local viewer = {}

local STAGE_BY_WORD = {}
for stage, words in pairs {
  vertex = "vert vertex vs vsh glslv",
  geometry = "geom geometry gs gsh glslg",
  fragment = "frag fragment fs fsh glslf ps",
} do
  for word in words:gmatch "%S+" do
    STAGE_BY_WORD[word] = stage
  end
end

---By the name's last word, as in "a.vert", "a.fs.glsl" or "vertex.glsl"; failing that, by what the shader writes.
---@param path string
---@return "vertex"|"geometry"|"fragment"
local function stage_of(path)
  local named = STAGE_BY_WORD[path:lower():gsub("%.glsl$", ""):match "%a*$"]
  if named then
    return named
  end
  local code = host.read(path):gsub("/%*.-%*/", ""):gsub("//[^\r\n]*", "")
  return code:find "EmitVertex" and "geometry" or code:find "gl_Position" and "vertex" or "fragment"
end

---Sorts shader files, given in any order, into a program's stages.
---@param paths string[]
---@return vl.ProgramDescription
function viewer.stages(paths)
  local stages = {}
  for _, path in ipairs(paths) do
    local stage = stage_of(path)
    if stages[stage] then
      local message = '"%s" and "%s" are both %s shaders. Give one of each, ending in .vert, .frag or .geom.'
      host.fail("usage", message:format(stages[stage], path, stage))
    end
    stages[stage] = path
  end
  stages.name = (stages.vertex or stages.fragment or stages.geometry or ""):match "[^/]*$"
  return stages
end

---The mesh's attributes for <vaolab/inputs.glsl>, with the two that a model's meshes get when a shader asks.
---@param mesh vl.Mesh
---@return vl.Layout
local function layout_with_generated(mesh)
  local description, missing = {}, { normal = true, tangent = true }
  for i, each in ipairs(mesh.layout.attributes) do
    description[i] = { each.name, each.format, stream = each.stream, encoding = each.encoding }
    missing[each.name] = nil
  end
  description[#description + 1] = missing.normal and { "normal", "vec3" } or nil
  description[#description + 1] = missing.tangent and { "tangent", "vec4" } or nil
  return vl.layout(description)
end

---@param stages vl.ProgramDescription With a vertex shader.
---@return vl.Chooser
local function own_vertex_chooser(stages)
  local by_layout = {}
  return function(mesh, source, values)
    local text = mesh.layout.text
    by_layout[text] = by_layout[text]
      or vl.program {
        name = stages.name,
        vertex = stages.vertex,
        geometry = stages.geometry,
        fragment = stages.fragment or "builtin:/assets/shaders/facets.frag",
        layout = layout_with_generated(mesh),
      }
    return by_layout[text], material.values(source or {}), material.state(source or {}, values or {})
  end
end

---What shades a model: the user's shaders, with built-in stages for those left out.
---@param shaders? string[]
---@return vl.Chooser
function viewer.chooser(shaders)
  if not (shaders and shaders[1]) then
    return vl.programs.lit
  end
  local stages = viewer.stages(shaders)
  if not (stages.vertex or stages.fragment) then
    host.fail("usage", ('the geometry shader "%s" needs a fragment shader to go with it.'):format(stages.geometry))
  end
  local choose = stages.vertex and own_vertex_chooser(stages) or vl.programs.chooser(stages)
  local white = vl.texture { width = 1, height = 1, bytes = "\255\255\255\255" }
  return function(mesh, source, own_values)
    local program, values, state = choose(mesh, source, own_values)
    -- One shader serves all of a model's materials, with a texture or without.
    values = values or {}
    values.base_color = values.base_color or { 1, 1, 1, 1 }
    values.base_color_map = values.base_color_map or white
    return program, values, state
  end
end

---@param path string
---@param layout? vl.LayoutLike To repack it in.
---@return vl.Model
function viewer.load(path, layout)
  local model = vl.model(path)
  return layout and model:repack(layout) or model
end

---Looks at all of the box from the front, a little to the right and above.
---@param bounds? vl.Bounds
---@param camera? vl.Camera `vl.camera` by default.
---@param aspect? number The picture's by default.
function viewer.frame(bounds, camera, aspect)
  camera = camera or vl.camera
  camera:set { position = { 1.3, 1, 2.4 }, target = { 0, 0, 0 }, fov = 35 }
  camera:frame(bounds, aspect)
end

---Adds the model to `vl.scene`, and frames it.
---@param model vl.Model
---@param shaders? string[]
---@return vl.Node
function viewer.show(model, shaders)
  local node = vl.scene:add { model = model, program = viewer.chooser(shaders) }
  viewer.frame(model.bounds)
  return node
end

---@param options vaolab.Options
---@return vl.Model
---@return vl.Node
function viewer.open(options)
  local layout = options.layout
  if type(layout) == "table" then
    layout = layout[#layout]
  end
  local model = viewer.load(options.file, layout)
  return model, viewer.show(model, options.shaders)
end

return viewer
