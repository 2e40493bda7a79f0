-- `vl.programs`: choosers that build, once for each kind of mesh and material, a program from assets/shaders.
local host = require "vaolab.host"
local material = require "vaolab.material"
local vl = require "vaolab"

local FOLDER = "builtin:/assets/shaders/"
local NONE = {}
local WHITE, CLAY = { 1, 1, 1, 1 }, { 0.6, 0.6, 0.6, 1 }
local STANDARD = { "position", "normal", "tangent", "uv", "uv1", "color" }

---What the built-in vertex shader reads of a mesh. Meshes that it reads alike share one.
---@class vaolab.Inputs
---@field layout string
---@field has table<string, boolean>
---@field primitive "TRIANGLES"|"LINES"|"POINTS"

---@type table<string, vaolab.Inputs>
local inputs_by_key = {}
---@type table<vl.Mesh, vaolab.Inputs>
local inputs_by_mesh = setmetatable({}, { __mode = "k" })

---Formats that reach a shader as plain floats are all the same to it.
---@param attribute vl.Attribute
---@return string
local function spell(attribute)
  if attribute.encoding then
    return ("%s:%s:%s"):format(attribute.name, attribute.format, attribute.encoding)
  end
  return attribute.name .. ":" .. (attribute.format:find "int" and attribute.format or "vec4")
end

---Other attributes stay out, since their names could clash with the shader's own.
---@param mesh vl.Mesh
---@return vaolab.Inputs
local function describe(mesh)
  if getmetatable(mesh) ~= "mesh" then
    host.fail("argument-type", ("a chooser needs a mesh, but got a %s."):format(type(mesh)))
  end
  local spelled = { position = "position:vec4" }
  for _, attribute in ipairs(mesh.layout.attributes) do
    spelled[attribute.name] = spell(attribute)
  end
  local primitive = mesh.mode:find "triangle" and "TRIANGLES" or mesh.mode:find "line" and "LINES" or "POINTS"
  if mesh.imported and primitive == "TRIANGLES" then
    spelled.normal = spelled.normal or "normal:vec4"
  end
  local words, has = {}, {}
  for _, name in ipairs(STANDARD) do
    words[#words + 1], has[name] = spelled[name], spelled[name] ~= nil
  end
  for _, attribute in ipairs(mesh.layout.attributes) do
    if attribute.name:find "^uv%d+$" and not has[attribute.name] then
      words[#words + 1], has[attribute.name] = spelled[attribute.name], true
    end
  end
  local layout = table.concat(words, " ")
  local key = primitive .. layout
  inputs_by_key[key] = inputs_by_key[key] or { layout = layout, has = has, primitive = primitive }
  inputs_by_mesh[mesh] = inputs_by_key[key]
  return inputs_by_key[key]
end

---The #defines that a node needs, as "NAME" or "NAME=value".
---@param inputs vaolab.Inputs
---@param source vl.Material
---@param values vl.Values
---@param maps string[]
---@return string[]
local function list_features(inputs, source, values, maps)
  local features, more_uvs = {}, {}
  for _, name in ipairs(maps) do
    local map = source[name .. "_map"]
    if map or values[name .. "_map"] then
      local set = map and inputs.has[map.uv] and map.uv or "uv"
      local varying = "v_" .. set
      if set ~= "uv" and set ~= "uv1" then
        varying, more_uvs[#more_uvs + 1] = ("v_more_uvs[%d]"):format(#more_uvs), ("vec2(get_%s())"):format(set)
      end
      features[#features + 1] = name:upper() .. "_UV=" .. varying
    end
  end
  if more_uvs[1] then
    features[#features + 1] = "MORE_UVS=" .. table.concat(more_uvs, ",")
    features[#features + 1] = "MORE_UV_COUNT=" .. #more_uvs
  end
  local alpha_mode = material.alpha_mode(source, values)
  if alpha_mode == "opaque" or alpha_mode == "mask" then
    features[#features + 1] = "ALPHA_" .. alpha_mode:upper()
  end
  if source.srgb_colors and inputs.has.color then
    features[#features + 1] = "SRGB_COLORS"
  end
  return features
end

---@param inputs vaolab.Inputs
---@param stages vl.ProgramDescription
---@param features string[]
---@return vl.Program
local function link(inputs, stages, features)
  local defines = { [inputs.primitive] = true, NORMALS = inputs.has.normal, TANGENTS = inputs.has.tangent }
  for _, feature in ipairs(features) do
    defines[feature:match "[^=]*"] = feature:match "=(.*)" or true
  end
  local values = { base_color = (inputs.has.color or defines.BASE_COLOR_UV) and WHITE or CLAY }
  values.emissive = defines.EMISSIVE_UV and { 1, 1, 1 } or nil
  return vl.program {
    name = stages.name,
    vertex = FOLDER .. "mesh.vert",
    geometry = stages.geometry,
    fragment = stages.fragment,
    layout = inputs.layout,
    aliases = stages.aliases,
    defines = defines,
    values = values,
    frustum_cull = not stages.geometry,
  }
end

---@param source? vl.Material
---@param values? vl.Values
---@return vl.Material
---@return vl.Values
local function checked(source, values)
  if source then
    material.check(source)
  end
  if values and type(values) ~= "table" then
    host.fail("argument-type", ("values must be a table, but it is a %s."):format(type(values)))
  end
  return source or NONE, values or NONE
end

local programs = {}

---A chooser of programs that have the built-in vertex shader.
---@param stages vl.ProgramDescription Its `name`, `fragment`, `geometry` and `aliases` count.
---@param maps? string[] The maps that the fragment shader has a use for; all by default.
---@return vl.Chooser
function programs.chooser(stages, maps)
  host.check_keys("vl.programs.chooser", stages or false, { "name", "fragment", "geometry", "aliases" })
  local cache = {}
  return function(mesh, source, values)
    source, values = checked(source, values)
    local inputs = inputs_by_mesh[mesh] or describe(mesh)
    local features = list_features(inputs, source, values, maps or material.MAPS)
    local key = table.concat(features, " ")
    cache[inputs] = cache[inputs] or {}
    cache[inputs][key] = cache[inputs][key] or link(inputs, stages, features)
    return cache[inputs][key], source ~= NONE and material.values(source) or nil, material.state(source, values)
  end
end

local shaded = programs.chooser { name = "lit", fragment = FOLDER .. "lit.frag" }
programs.unlit = programs.chooser({ name = "unlit", fragment = FOLDER .. "unlit.frag" }, { "base_color" })
programs.normals = programs.chooser({ name = "normals", fragment = FOLDER .. "normals.frag" }, {})

local warned_of_color = false

---@type vl.Chooser
function programs.lit(mesh, source, values)
  -- The shader has the word, as an attribute's name, so the usual warning does not come.
  if type(values) == "table" and values.color and not warned_of_color then
    warned_of_color = true
    host.warn("unknown-value", 'program "lit" does not use the value "color". Did you mean "base_color"?')
  end
  return (type(source) == "table" and source.unlit and programs.unlit or shaded)(mesh, source, values)
end

return programs
