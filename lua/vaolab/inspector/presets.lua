-- The layouts that a key steps through while a model is open.
local live = require "vaolab.live"
local plain_format = require "vaolab.plain_format"
local state = require "vaolab.inspector.state"
local vl = require "vaolab"

---@class vaolab.inspector.presets
---@field layout? string The short form that was last asked for.
local presets = {}

-- Attributes that a preset does not name keep their format.
local PRESETS = {
  { "half floats", "position:float16x3 normal:float16x3 tangent:float16x4 uv:float16x2 uv1:float16x2 color:unorm8x4" },
  {
    "10-bit normals",
    "position:unorm16x3:bounds normal:snorm10x3 tangent:snorm10-10-10-2 uv:unorm16x2:bounds uv1:unorm16x2:bounds "
      .. "color:unorm8x4",
  },
  {
    "octahedral",
    "position:unorm16x3:bounds normal:snorm8x2:octahedral tangent:snorm8x2:octahedral uv:unorm16x2:bounds "
      .. "uv1:unorm16x2:bounds color:unorm8x4",
  },
  {
    "8-bit",
    "position:unorm8x3:bounds normal:snorm8x2:octahedral tangent:snorm8x2:octahedral uv:unorm8x2:bounds "
      .. "uv1:unorm8x2:bounds color:unorm8x4",
  },
}
presets.count = #PRESETS

---@return string
function presets.name()
  return PRESETS[state.preset][1]
end

---An attribute as the meshes have it or, if they differ, in a format that holds them all.
---@param attribute vaolab.SceneAttribute
---@return table
local function unchanged(attribute)
  local forms, differ = {}, false
  for index = 1, state.vaos do
    local mesh <close> = live.mesh(index)
    for _, each in ipairs(mesh.layout.attributes) do
      if each.name == attribute.name then
        forms[#forms + 1], differ = each, differ or each.format ~= attribute.format
      end
    end
  end
  if differ then
    return { attribute.name, plain_format(forms) }
  end
  return { attribute.name, attribute.format, encoding = attribute.encoding }
end

---The preset's formats for the attributes that the model has.
---@param preset integer
---@return string
local function layout_for(preset)
  local description, unplaced = {}, {}
  local attributes = live.attributes()
  for _, attribute in ipairs(attributes) do
    unplaced[attribute.name] = not attribute.generated
  end
  for _, each in ipairs(vl.layout(PRESETS[preset][2]).attributes) do
    if unplaced[each.name] then
      description[#description + 1] = { each.name, each.format, encoding = each.encoding, clamp = not each.encoding }
      unplaced[each.name] = false
    end
  end
  for _, each in ipairs(attributes) do
    if unplaced[each.name] then
      description[#description + 1] = unchanged(each)
    end
  end
  return vl.layout(description).text
end

local asked = 0

---Asks for the packed model if the choice has changed. It needs this frame's survey.
function presets.apply()
  if state.preset ~= asked then
    asked = state.preset
    presets.layout = asked > 0 and state.vaos > 0 and layout_for(asked) or nil
    live.compare(presets.layout)
  end
end

---Whether there is a split.
---@return boolean
function presets.shown()
  return state.preset > 0 and state.status.packed_picture ~= nil
end

---Whether `apply` has work to do.
---@return boolean
function presets.pending()
  return state.preset ~= asked
end

return presets
