-- What compare, fit and export work on: the meshes of a model or of a scene script.
local host = require "vaolab.host"
local vl = require "vaolab"

local MOST_NAMES_SHOWN = 12

---@class vaolab.Subject
---@field meshes vl.Mesh[] Each once.
---@field model? vl.Model For a script, `vl.scene` holds what it built.
---@field whole boolean False if `--mesh` picked some.

local subject = {}

---Every node of `vl.scene` that has a mesh, parents first.
---@return vl.Node[]
function subject.nodes()
  local nodes, queue = {}, vl.scene:children()
  for _, node in ipairs(queue) do
    nodes[#nodes + 1] = node:get_mesh() and node or nil
    local children = node:children()
    table.move(children, 1, #children, #queue + 1, queue)
  end
  return nodes
end

---Runs a script up to its first frame.
---@param path string
---@return vl.Mesh[]
local function meshes_of_script(path)
  host.run_script(path)
  if vl.update then
    vl.update(0, 0)
  end
  local meshes, seen = {}, {}
  for _, node in ipairs(subject.nodes()) do
    local mesh = node:get_mesh() --[[@as vl.Mesh]]
    meshes[#meshes + 1] = not seen[mesh] and mesh or nil
    seen[mesh] = true
  end
  return meshes
end

---All that have the name, as the parts of one glTF mesh do; failing that, the one with that number.
---@param meshes vl.Mesh[]
---@param name string
---@param file string
---@return vl.Mesh[]
local function pick(meshes, name, file)
  local picked, names = {}, {}
  for i, mesh in ipairs(meshes) do
    picked[#picked + 1] = mesh.name == name and mesh or nil
    names[i] = i <= MOST_NAMES_SHOWN and ('"%s"'):format(mesh.name) or nil
  end
  picked[1] = picked[1] or meshes[tonumber(name)]
  if not picked[1] then
    local message = 'no mesh is named "%s". Give a number from 1 to %d, or a name: %s%s.'
    local more = #meshes > #names and ", ..." or ""
    host.fail("no-mesh", message:format(name, #meshes, table.concat(names, ", "), more), file)
  end
  return picked
end

---@param options vaolab.Options
---@return vaolab.Subject
function subject.load(options)
  local model = host.is_model(options.file) and vl.model(options.file) or nil
  local meshes = model and model.meshes or meshes_of_script(options.file)
  if not meshes[1] then
    local advice = model and "" or " Add one with vl.scene:add."
    host.fail("no-mesh", "its scene shows no mesh." .. advice, options.file)
  end
  local picked = options.mesh and pick(meshes, options.mesh, options.file) or meshes
  return { meshes = picked, model = model, whole = #picked == #meshes }
end

---The layouts of `--layout`.
---@param options vaolab.Options
---@return vl.Layout[]
function subject.layouts(options)
  local layouts = {}
  for i, text in ipairs(options.layout or {}) do
    layouts[i] = vl.layout(text)
  end
  return layouts
end

---The bytes of the meshes' vertices, and how many there are.
---@param meshes vl.Mesh[]
---@return integer bytes
---@return integer vertices
function subject.weigh(meshes)
  local bytes, vertices = 0, 0
  for _, mesh in ipairs(meshes) do
    bytes, vertices = bytes + mesh.vertex_count * mesh.layout.size, vertices + mesh.vertex_count
  end
  return bytes, vertices
end

return subject
