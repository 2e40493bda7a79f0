---@meta

---@class vl
---@field programs vl.Programs
local vl = {}

---A number, a boolean, a vector, a matrix, a texture, or a list of them. A table with names is a struct.
---@alias vl.Value number|boolean|vl.Vec3|vl.Quat|vl.Mat4|vl.Texture|table

---@alias vl.Values table<string, vl.Value>

---@class vl.ProgramDescription
---@field vertex? string A path.
---@field fragment? string
---@field geometry? string
---@field vertex_source? string GLSL text.
---@field fragment_source? string
---@field geometry_source? string
---@field defines? table<string, string|number|boolean> True is 1; false leaves the name undefined.
---@field values? vl.Values
---@field aliases? table<string|1, string>|"common" From the shader's name to ours: `{ aPos = "position" }`.
---@field layout? vl.LayoutLike For `#include <vaolab/inputs.glsl>`.
---@field frustum_cull? boolean A promise that vertices stay within the mesh's bounds under `model`.
---@field name? string

---@class vl.Variable
---@field location integer -1 in a uniform block.
---@field type string Such as "vec3".
---@field length? integer Of an array.

---@class vl.Program: vl.Resource
---@field name string
---@field attributes table<string, vl.Variable> The active vertex inputs.
---@field uniforms table<string, vl.Variable> The active uniforms.
local Program = {}

---@param description vl.ProgramDescription
---@return vl.Program
function vl.program(description) end

---Sets a value for every node that has none of its own.
---@param name string
---@param value vl.Value|number
---@param ... number Further numbers of a vector.
function Program:set(name, value, ...) end

---Links it again from its files and rebuilds its VAOs, as a save does. On an error it stays as it was.
function Program:relink() end

---Picks the program for a mesh. It may add values and state, which the node's own override.
---@alias vl.Chooser fun(mesh: vl.Mesh, material?: vl.Material, values?: vl.Values): vl.Program, vl.Values?, vl.State?

---The built-in programs. They adapt to the attributes that a mesh has.
---@class vl.Programs
---@field lit vl.Chooser Metallic-roughness; the default.
---@field unlit vl.Chooser
---@field normals vl.Chooser
---@field chooser fun(stages: vl.ProgramDescription, maps?: string[]): vl.Chooser One for your `fragment`.
