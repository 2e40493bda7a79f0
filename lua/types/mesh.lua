---@meta

---@class vl
---@field shapes vl.Shapes
local vl = {}

---@alias vl.Encoding "none"|"octahedral"|"bounds"
---@alias vl.Mode "triangles"|"triangle_strip"|"triangle_fan"|"lines"|"line_strip"|"line_loop"|"points"
---@alias vl.Usage "static"|"dynamic"|"stream"
---@alias vl.IndexType "uint8"|"uint16"|"uint32"

---@class vl.AttributeDescription
---@field [1] string The name.
---@field [2] string The format.
---@field offset? integer In bytes; by default where a C struct would put it.
---@field stream? integer From 1.
---@field clamp? boolean Clamp what the format cannot hold, where it would be an error.
---@field encoding? vl.Encoding

---@class vl.LayoutDescription
---@field [integer] vl.AttributeDescription
---@field stride? integer|integer[] One for each stream.

---A layout, or what `vl.layout` takes.
---@alias vl.LayoutLike vl.Layout|vl.LayoutDescription|string

---@class vl.Attribute
---@field name string
---@field format string
---@field offset integer
---@field size integer In bytes.
---@field stream integer
---@field values integer Numbers given for one vertex.
---@field clamp boolean
---@field encoding? vl.Encoding

---Where each attribute of a vertex lies. It never changes. `tostring` draws its byte map.
---@class vl.Layout: vl.Resource
---@field stride integer Of stream 1.
---@field strides integer[]
---@field size integer Bytes a vertex over all streams.
---@field padding integer How many of those hold nothing.
---@field attributes vl.Attribute[]
---@field text string The short form.

---@param description vl.LayoutLike A list of attributes, or the short form: "position:float32x3 uv:float16x2".
---@return vl.Layout
function vl.layout(description) end

---A list of rows, one flat list, or flat lists by attribute name. Vectors and lists may stand for their numbers.
---@alias vl.Vertices table

---@class vl.Bounds
---@field min number[]
---@field max number[]

---What meshes and instances share: rows of attributes, kept on the CPU and mirrored on the GPU.
---@class vl.VertexData: vl.Resource
---@field name string
---@field layout vl.Layout
---@field usage vl.Usage
---@field byte_size integer On the GPU, indices included.
local VertexData = {}

---One attribute as a flat list, decoded on the CPU.
---@param name string
---@param first? integer From 0.
---@param count? integer
---@return number[]
function VertexData:get(name, first, count) end

---The same list as the GPU really fetched it, read back by transform feedback.
---@param name string
---@param first? integer From 0.
---@param count? integer
---@return number[]
function VertexData:fetch(name, first, count) end

---The lowest and highest of each of an attribute's first four values, decoded. NaN is left out.
---@param name string
---@return vl.Bounds
function VertexData:range(name) end

---One stream's packed bytes.
---@param stream? integer From 1.
---@param first? integer From 0.
---@param count? integer
---@return string
function VertexData:bytes(stream, first, count) end

---Overwrites one attribute. Instances grow to hold it; a mesh does not.
---@param name string
---@param values table|string Numbers, or bytes packed tightly in the attribute's format.
---@param first? integer From 0.
function VertexData:set(name, values, first) end

---Changes the number of rows. New ones are zero.
---@param count integer
function VertexData:resize(count) end

---@class vl.MeshDescription
---@field layout vl.LayoutLike
---@field vertices? vl.Vertices
---@field bytes? string|string[] One string for each stream, taken as it is.
---@field indices? integer[]|integer[][] From 0. With none, vertices are drawn in order.
---@field index_bytes? string Needs `index_type`.
---@field index_type? vl.IndexType By default 16 or 32 bits, whichever fits.
---@field mode? vl.Mode
---@field usage? vl.Usage
---@field restart? boolean The index -1, or the index type's largest number, starts a new strip, fan or loop.
---@field name? string

---@class vl.Mesh: vl.VertexData
---@field vertex_count integer
---@field index_count integer
---@field index_type? vl.IndexType
---@field mode vl.Mode
---@field restart boolean
---@field imported boolean From a model file, so it gets normals and tangents if a shader asks for them.
---@field bounds? vl.Bounds Of "position".
local Mesh = {}

---@param description vl.MeshDescription
---@return vl.Mesh
function vl.mesh(description) end

---Replaces all vertices or, with `first`, overwrites from there and grows as needed.
---@param vertices vl.Vertices|string|string[]
---@param first? integer From 0.
function Mesh:set_vertices(vertices, first) end

---@param indices integer[]|integer[][]|string A string needs `index_type`.
---@param index_type? vl.IndexType
function Mesh:set_indices(indices, index_type) end

---The indices, with -1 for a restart; nil if it has none.
---@return integer[]?
function Mesh:get_indices() end

---A new mesh in another layout, made from the full-precision values.
---@param layout vl.LayoutLike
---@return vl.Mesh
function Mesh:repack(layout) end

---Reorders triangles and vertices for the GPU's caches, in place.
---@return vl.Mesh self
function Mesh:optimize() end

---@class vl.InstancesDescription
---@field layout vl.LayoutLike
---@field data? vl.Vertices
---@field bytes? string|string[]
---@field usage? vl.Usage
---@field name? string

---Attributes that step once for each instance.
---@class vl.Instances: vl.VertexData
---@field count integer
local Instances = {}

---@param description vl.InstancesDescription
---@return vl.Instances
function vl.instances(description) end

---Replaces all rows or, with `first`, overwrites from there and grows as needed.
---@param data vl.Vertices|string|string[]
---@param first? integer From 0.
function Instances:set_data(data, first) end

---Each shape takes only the sizes that it has. By default it fits the unit cube around the origin.
---@class vl.ShapeDescription
---@field size? number|number[] A cube's x, y, z; a grid's x, z; a quad's x, y.
---@field radius? number Of a sphere, cylinder or torus.
---@field tube_radius? number Of a torus.
---@field height? number Of a cylinder.
---@field columns? integer Cells around or across.
---@field rows? integer Cells along.
---@field layout? vl.LayoutLike Any of position, normal, uv, tangent and color. By default the first four, as floats.
---@field usage? vl.Usage
---@field name? string

---@class vl.Shapes
---@field cube fun(description?: vl.ShapeDescription): vl.Mesh
---@field sphere fun(description?: vl.ShapeDescription): vl.Mesh
---@field grid fun(description?: vl.ShapeDescription): vl.Mesh Lies in XZ and faces +Y.
---@field torus fun(description?: vl.ShapeDescription): vl.Mesh
---@field cylinder fun(description?: vl.ShapeDescription): vl.Mesh
---@field quad fun(description?: vl.ShapeDescription): vl.Mesh Lies in XY and faces +Z.
