-- A material as a shader takes it: named values, and render state.
local host = require "vaolab.host"

local material = {}

---The maps, each of which is the sampler `<name>_map` and the matrix `<name>_transform`.
material.MAPS = { "base_color", "metallic_roughness", "normal", "occlusion", "emissive" }

local NUMBERS =
  { "base_color", "emissive", "metallic", "roughness", "normal_scale", "occlusion_strength", "alpha_cutoff" }

local KEYS = { "name", "alpha_mode", "double_sided", "unlit", "srgb_colors", table.unpack(NUMBERS) }
for _, name in ipairs(material.MAPS) do
  KEYS[#KEYS + 1] = name .. "_map"
end
local ALPHA_MODES = { opaque = true, mask = true, blend = true }

---Its numbers and textures are checked later, against the shader.
---@param source any
function material.check(source)
  host.check_keys("material", source, KEYS)
  for _, name in ipairs(material.MAPS) do
    if source[name .. "_map"] then
      host.check_keys(name .. "_map", source[name .. "_map"], { "texture", "uv", "transform" })
    end
  end
  if source.alpha_mode and not ALPHA_MODES[source.alpha_mode] then
    host.fail("unknown-choice", 'alpha_mode must be "opaque", "mask" or "blend".')
  end
end

---@param source vl.Material
---@return vl.Values
function material.maps(source)
  material.check(source)
  local values = {}
  for _, name in ipairs(material.MAPS) do
    local map = source[name .. "_map"]
    if map then
      values[name .. "_map"], values[name .. "_transform"] = map.texture, map.transform
    end
  end
  return values
end

---@param source vl.Material
---@return vl.Values
function material.values(source)
  local values = material.maps(source)
  for _, name in ipairs(NUMBERS) do
    values[name] = source[name]
  end
  return values
end

---A material that does not name its alpha mode blends if its colour is translucent. An empty one leaves alpha as it is,
---for the node's own state to use.
---@param source vl.Material
---@param values vl.Values The node's own.
---@return "opaque"|"mask"|"blend"|nil
function material.alpha_mode(source, values)
  local color = values.base_color or source.base_color
  local alpha = type(color) == "table" and tonumber(color[4]) or 1
  return source.alpha_mode or alpha < 1 and "blend" or next(source) and "opaque" or nil
end

---@param source vl.Material
---@param values vl.Values The node's own.
---@return vl.State?
function material.state(source, values)
  local cull = source.double_sided == false and "back" or nil
  if material.alpha_mode(source, values) == "blend" then
    return { cull = cull, blend = "alpha", depth_write = false }
  end
  return cull and { cull = cull }
end

return material
