-- The methods of a loaded model, and its placing in a scene.
local host = require "vaolab.host"
local material_maps = require("vaolab.material").maps
local vl = require "vaolab"

local Model = {}
local metatable = { __name = "model", __index = Model }

---@type table<vl.Model, true>
local released = setmetatable({}, { __mode = "k" })

---@param model any
---@return vl.Model
local function checked(model)
  if getmetatable(model) ~= metatable then
    host.fail("argument-type", ("this needs a model from vl.model, but got a %s."):format(type(model)))
  elseif released[model] then
    host.fail("released", "the model was released, so it cannot be used. Release it later, or load it again.")
  end
  return model
end

---@param fields table
---@return vl.Model
local function wrap(fields)
  return setmetatable(fields, metatable)
end

---@param model vl.Model
function Model.release(model)
  if not released[model] then
    for _, mesh in ipairs(checked(model).meshes) do
      mesh:release()
    end
    released[model] = true
  end
end
metatable.__close = Model.release

---The part of `layout` that `mesh` can fill. Streams that are left empty close up.
---@param layout vl.Layout
---@param mesh vl.Mesh
---@param used table<string, true> Gets the names of the attributes that the mesh has.
---@return vl.Layout
local function layout_for(layout, mesh, used)
  local has, kept, streams, stream_count = {}, {}, {}, 0
  for _, attribute in ipairs(mesh.layout.attributes) do
    has[attribute.name] = true
  end
  local wanted = layout.attributes
  for _, each in ipairs(wanted) do
    if has[each.name] then
      used[each.name] = true
      if not streams[each.stream] then
        stream_count = stream_count + 1
        streams[each.stream] = stream_count
      end
      local stream = streams[each.stream]
      kept[#kept + 1] = { each.name, each.format, stream = stream, clamp = each.clamp, encoding = each.encoding }
    end
  end
  return (#kept == #wanted or #kept == 0) and layout or vl.layout(kept)
end

---Each mesh leaves out those of the layout's attributes that it lacks.
---@param meshes vl.Mesh[]
---@param layout vl.Layout
---@return vl.Mesh[]
local function repack_each(meshes, layout)
  local packed, used = {}, {}
  for i, mesh in ipairs(meshes) do
    packed[i] = mesh:repack(layout_for(layout, mesh, used))
  end
  for _, attribute in ipairs(layout.attributes) do
    if meshes[1] and not used[attribute.name] then
      -- No mesh has it. Asking one for it raises the error that suggests the nearest name.
      meshes[1]:get(attribute.name)
    end
  end
  return packed
end

---@param model vl.Model
---@param description vl.LayoutLike
---@return vl.Model
function Model.repack(model, description)
  local fields = {}
  for key, value in pairs(checked(model)) do
    fields[key] = value
  end
  fields.meshes = repack_each(model.meshes, vl.layout(description))
  return wrap(fields)
end

-- The keys of a description that concern the model as a whole. The rest go to each of its meshes.
local placing = { position = true, rotation = true, scale = true, matrix = true, visible = true, name = true }

---@param top vl.Node
---@param model vl.Model
---@param part vl.NodeDescription
local function add_tree(top, model, part)
  local made, material, program = {}, part.material, part.program
  if type(program) == "userdata" then
    -- Only the maps, since a shader may well have a `roughness` of its own, with the program's value.
    part.program = function(_, source)
      return program --[[@as vl.Program]], material_maps(source or {})
    end
  end
  for i, node in ipairs(model.nodes) do
    made[i] = (made[node.parent] or top):add { matrix = node.matrix, name = node.name }
    for _, place in ipairs(node.meshes) do
      part.mesh, part.material = model.meshes[place], material or model.materials[place]
      made[i]:add(part)
    end
  end
end

---What `parent:add { model = ... }` does.
---@param parent vl.Parent
---@param description vl.NodeDescription
---@return vl.Node
local function place(parent, description)
  local whole, part = {}, {}
  for key, value in next, description do
    (placing[key] and whole or part)[key] = value
  end
  if part.mesh then
    host.fail("argument-type", "add: give a mesh or a model, not both.")
  end
  local model = checked(part.model)
  part.model = nil
  local top = parent:add(whole)
  local added, problem = pcall(add_tree, top, model, part)
  if not added then
    top:remove()
    error(problem, 0)
  end
  return top
end

return { wrap = wrap, place = place, repack_each = repack_each }
