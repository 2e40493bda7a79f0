-- `vaolab info`: what a model holds, as a table or as JSON.
local columns = require "vaolab.columns"
local host = require "vaolab.host"
local vl = require "vaolab"

local MOST_MESHES_SHOWN = 50

---The lowest and highest of each attribute's first four values, over all meshes.
---@param meshes vl.Mesh[]
---@return table<string, vl.Bounds>
local function measure_attributes(meshes)
  local ranges = setmetatable({}, { __name = "object" })
  for _, mesh in ipairs(meshes) do
    for _, attribute in ipairs(mesh.layout.attributes) do
      local found, range = mesh:range(attribute.name), ranges[attribute.name] or { min = {}, max = {} }
      for i in ipairs(found.min) do
        range.min[i] = math.min(range.min[i] or math.huge, found.min[i])
        range.max[i] = math.max(range.max[i] or -math.huge, found.max[i])
      end
      ranges[attribute.name] = range
    end
  end
  return ranges
end

---@param model vl.Model
---@return table
local function describe(model)
  local meshes = {}
  for i, mesh in ipairs(model.meshes) do
    local layout = mesh.layout
    meshes[i] = {
      name = mesh.name,
      mode = mesh.mode,
      vertex_count = mesh.vertex_count,
      index_count = mesh.index_count,
      index_type = mesh.index_type,
      bytes = mesh.byte_size,
      material = model.materials[i].name,
      layout = layout.text,
      strides = layout.strides,
      attributes = layout.attributes,
      copies = 0,
    }
  end
  for _, node in ipairs(model.nodes) do
    for _, i in ipairs(node.meshes) do
      meshes[i].copies = meshes[i].copies + 1
    end
  end
  return {
    file = model.file,
    triangles = model.triangles,
    lines = model.lines,
    points = model.points,
    nodes = #model.nodes,
    bounds = model.bounds,
    meshes = meshes,
    attributes = measure_attributes(model.meshes),
  }
end

---@param numbers number[]
---@return string
local function spell(numbers)
  local words = {}
  for i, number in ipairs(numbers) do
    words[i] = ("%.6g"):format(number + 0.0)
  end
  return table.concat(words, ", ")
end

---@param meshes table[]
---@return string
local function mesh_table(meshes)
  local rows = { { "mesh", "copies", "mode", "vertices", "indices", "bytes", "layout" } }
  for i = 1, math.min(#meshes, MOST_MESHES_SHOWN) do
    local mesh = meshes[i]
    local indices = mesh.index_type and mesh.index_count .. " " .. mesh.index_type or "none"
    rows[i + 1] = { mesh.name, mesh.copies, mesh.mode, mesh.vertex_count, indices, mesh.bytes, mesh.layout }
  end
  local more = #meshes - MOST_MESHES_SHOWN
  return columns.align(rows) .. (more > 0 and ("\nand %d more, which --json lists"):format(more) or "")
end

---@param ranges table<string, vl.Bounds>
---@return string
local function attribute_table(ranges)
  local rows = {}
  for name, range in pairs(ranges) do
    rows[#rows + 1] = { name, spell(range.min), spell(range.max) }
  end
  table.sort(rows, function(a, b)
    return a[1] < b[1]
  end)
  table.insert(rows, 1, { "attribute", "min", "max" })
  return columns.align(rows)
end

---@param options vaolab.Options
return function(options)
  local info = describe(vl.model(options.file))
  if options.json then
    return host.output(host.json(info, true))
  end
  local summary = columns.align {
    { "triangles", info.triangles },
    { "lines", info.lines },
    { "points", info.points },
    { "nodes", info.nodes },
    { "bounds", info.bounds and ("(%s) to (%s)"):format(spell(info.bounds.min), spell(info.bounds.max)) or "none" },
  }
  host.output(table.concat({ summary, mesh_table(info.meshes), attribute_table(info.attributes) }, "\n\n"))
end
