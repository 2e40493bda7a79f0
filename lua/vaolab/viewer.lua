-- Shows a model with no script: `vaolab model.glb [my.vert my.frag]`.
local host = require "vaolab.host"
local material = require "vaolab.material"
local programs = require "vaolab.programs"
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
local function sort_stages(paths)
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

---@param pairs_given string[] The values of --alias.
---@return table<string|1, string>
local function read_aliases(pairs_given)
  ---@type table<string|1, string>
  local aliases = { "common" }
  for _, text in ipairs(pairs_given) do
    local theirs, ours = text:match "^([^=]+)=(.+)$"
    if not theirs then
      host.fail("usage", ('--alias takes the shader\'s name and ours, as in aPos=position, not "%s".'):format(text))
    end
    aliases[theirs] = ours
  end
  return aliases
end

-- What a mesh gets for an attribute that only other meshes of its model have.
local STAND_INS = { uv = { 0, 0 }, uv1 = { 0, 0 }, color = { 1, 1, 1, 1 } }

---The formats, by name, of what every mesh of the model can give a shader.
---@param meshes vl.Mesh[]
---@return table<string, string>
local function common_attributes(meshes)
  local formats = { normal = "vec3", tangent = "vec4" }
  for _, mesh in ipairs(meshes) do
    for _, each in ipairs(mesh.layout.attributes) do
      formats[each.name] = STAND_INS[each.name] and "vec" .. #STAND_INS[each.name] or formats[each.name]
    end
  end
  return formats
end

---@param stages vl.ProgramDescription
---@param layout vl.Layout
---@param common table<string, string>
---@return vl.Program
---@return vl.Values stand_ins
local function link(stages, layout, common)
  local inputs, has, lacking = {}, {}, {}
  for i, each in ipairs(layout.attributes) do
    inputs[i], has[each.name] = { each.name, each.format, stream = each.stream, encoding = each.encoding }, true
  end
  for _, name in ipairs { "normal", "tangent", "uv", "uv1", "color" } do
    if common[name] and not has[name] then
      inputs[#inputs + 1], lacking[name] = { name, common[name] }, STAND_INS[name]
    end
  end
  local program = vl.program {
    name = stages.name,
    vertex = stages.vertex,
    geometry = stages.geometry,
    fragment = stages.fragment or "builtin:/assets/shaders/facets.frag",
    layout = inputs,
    aliases = stages.aliases,
  }
  for name, numbers in pairs(lacking) do
    local input = program.attributes[name]
    lacking[name] = input and input.type == "vec3" and { numbers[1], numbers[2], numbers[3] or 0 } or numbers
  end
  return program, lacking
end

---@param stages vl.ProgramDescription With a vertex shader.
---@param meshes vl.Mesh[]
---@return vl.Chooser
local function own_vertex_chooser(stages, meshes)
  local by_layout, common = {}, common_attributes(meshes)
  return function(mesh, source, own_values)
    local text = mesh.layout.text
    by_layout[text] = by_layout[text] or { link(stages, mesh.layout, common) }
    local program, stand_ins = table.unpack(by_layout[text])
    local values = material.values(source or {})
    for name, numbers in pairs(stand_ins) do
      values[name] = numbers
    end
    return program, values, material.state(source or {}, own_values or {})
  end
end

---What shades a model: the user's shaders, with built-in stages for those left out.
---@param shaders? string[]
---@param model vl.Model
---@param aliases? string[] Each as "aPos=position".
---@return vl.Chooser
local function chooser_for(shaders, model, aliases)
  if not (shaders and shaders[1]) then
    return programs.lit
  end
  local stages = sort_stages(shaders)
  stages.aliases = read_aliases(aliases or {})
  if not (stages.vertex or stages.fragment) then
    host.fail("usage", ('the geometry shader "%s" needs a fragment shader to go with it.'):format(stages.geometry))
  end
  local choose = stages.vertex and own_vertex_chooser(stages, model.meshes) or programs.chooser(stages)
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

---Looks at all of the box from the front, a little to the right and above.
---@param bounds? vl.Bounds
---@param camera? vl.Camera `vl.camera` by default.
---@param aspect? number The picture's by default.
function viewer.frame(bounds, camera, aspect)
  camera = camera or vl.camera
  camera:set { position = { 1.3, 1, 2.4 }, target = { 0, 0, 0 }, fov = 35 }
  camera:frame(bounds, aspect)
end

---@return boolean
local function picture_is_blank()
  local bytes = vl.capture({ width = 32, height = 32 }):bytes()
  return bytes == bytes:sub(1, 4):rep(32 * 32)
end

---A single-sided sheet that faces away would show as nothing, so the camera goes round to its front.
---@param model vl.Model
local function find_visible_side(model)
  -- A large model is rarely one sheet, and the trial would slow its loading.
  if model.triangles == 0 or model.triangles > 10000 or not picture_is_blank() then
    return
  end
  local camera, front = vl.camera, vl.camera.position
  camera:set { position = camera.target * 2 - front }
  if picture_is_blank() then
    camera:set { position = front }
  end
end

---Adds the model to `vl.scene`, and frames it.
---@param model vl.Model
---@param shaders? string[]
---@param aliases? string[]
---@return vl.Node
function viewer.show(model, shaders, aliases)
  local node = vl.scene:add { model = model, program = chooser_for(shaders, model, aliases) }
  viewer.frame(model.bounds)
  find_visible_side(model)
  return node
end

---@param options vaolab.Options
function viewer.open(options)
  local model, layout = vl.model(options.file), options.layout and options.layout[1]
  viewer.show(layout and model:repack(layout) or model, options.shaders, options.alias)
end

return viewer
