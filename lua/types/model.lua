---@meta

---@class vl
local vl = {}

---@class vl.MaterialMap
---@field texture vl.Texture
---@field uv string The attribute that it is read with: "uv", "uv1", "uv2" and so on.
---@field transform number[] Of the UVs: a mat3.

---glTF's metallic-roughness material. Colours are linear.
---@class vl.Material
---@field name? string
---@field base_color? number[]
---@field emissive? number[]
---@field metallic? number
---@field roughness? number
---@field normal_scale? number
---@field occlusion_strength? number
---@field alpha_mode? "opaque"|"mask"|"blend"
---@field alpha_cutoff? number
---@field double_sided? boolean
---@field unlit? boolean
---@field srgb_colors? boolean The mesh's "color" attribute is sRGB, as is usual outside glTF.
---@field base_color_map? vl.MaterialMap
---@field metallic_roughness_map? vl.MaterialMap
---@field normal_map? vl.MaterialMap
---@field occlusion_map? vl.MaterialMap
---@field emissive_map? vl.MaterialMap

---@class vl.ModelNode
---@field name string
---@field parent? integer An earlier place in `nodes`.
---@field matrix vl.Mat4 Relative to the parent.
---@field meshes integer[] Places in the model's `meshes`.

---@class vl.Model: vl.Resource
---@field file string
---@field meshes vl.Mesh[]
---@field materials vl.Material[] One for each mesh; meshes may share one. Where the file has none it has no `name`.
---@field nodes vl.ModelNode[]
---@field bounds? vl.Bounds
---@field triangles integer Over every node, as are the next two.
---@field lines integer
---@field points integer
local Model = {}

---Loads glTF, GLB, PLY, OBJ, STL, FBX or Collada.
---@param path string
---@return vl.Model
function vl.model(path) end

---A new model with every mesh repacked. A mesh leaves out those of the layout's attributes that it lacks.
---@param layout vl.LayoutLike
---@return vl.Model
function Model:repack(layout) end
