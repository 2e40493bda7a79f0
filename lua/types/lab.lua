---@meta

---@class vl
local vl = {}

---"degrees" for directions, "diagonal" (a fraction of the bounding box's) for positions, "absolute" for the rest.
---@alias vl.ErrorUnit "degrees"|"diagonal"|"absolute"

---How far what a shader gets of one attribute is from the full-precision source.
---@class vl.AttributeErrors
---@field bytes integer In one vertex.
---@field max number
---@field rms number
---@field unit vl.ErrorUnit
---@field clamped integer How many numbers were beyond the format's range.
---@field worst_vertex? integer One that has `max`; from 0. Only for a single mesh.
---@field budget? number Only from `vl.fit`.

---@class vl.MeshErrors
---@field attributes table<string, vl.AttributeErrors>
---@field stride integer Bytes a vertex over all streams.
---@field padding integer How many of those hold nothing.
---@field acmr? number Vertex shader runs for each triangle: 0.5 at best, 3 at worst. Only for mode "triangles".
---@field atvr? number Vertex shader runs for each vertex: 1 at best.
---@field overfetch? number Bytes read over bytes used: 1 at best. Only for strides up to 256.

---@class vl.Mesh
local Mesh = {}

---What packing cost.
---@return vl.MeshErrors
function Mesh:errors() end

---One attribute's error at every vertex.
---@param name string
---@return string errors One 32-bit float for each vertex, as `bytes` and `mesh:set` take them.
---@return vl.AttributeErrors summary
function Mesh:vertex_errors(name) end

---@alias vl.Meshes vl.Mesh|vl.Mesh[]|vl.Model

---@class vl.FitOptions
---@field max_stride? integer The most bytes that a vertex may take.
---@field closest? boolean Where the budgets cannot be met, give the closest layout rather than raise an error.

---@class vl.Fit
---@field layout vl.Layout
---@field stride integer
---@field errors table<string, vl.AttributeErrors>
---@field met boolean False only with `closest`.
---@field problem? string If not met: what stood in the way.

---Finds the smallest layout that keeps every attribute's largest error within its budget.
---@param meshes vl.Meshes
---@param budgets? table<string, number|false> By attribute name. False leaves the attribute out.
---@param options? vl.FitOptions
---@return vl.Fit
function vl.fit(meshes, budgets, options) end

---@class vl.ExportOptions
---@field layout? vl.LayoutLike By default the one that the meshes have.
---@field prefix? string Of every name in the C header; "mesh" by default.
---@field force? boolean Replace files that exist.

---Writes mesh.h, inputs.glsl, layout.lua, layout.json, vertices.bin and indices.bin.
---@param meshes vl.Meshes
---@param folder string
---@param options? vl.ExportOptions
---@return string[] paths
function vl.export(meshes, folder, options) end
