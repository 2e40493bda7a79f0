---@meta

---@class vl
---@field scene vl.Scene What the picture shows.
---@field camera vl.Camera The one that the mouse orbits, pans and zooms.
local vl = {}

---@alias vl.Vector vl.Vec3|number[]

---@class vl.State
---@field cull? "none"|"back"|"front"
---@field blend? "none"|"alpha"|"premultiplied"|"add"|"multiply"
---@field depth_test? boolean
---@field depth_write? boolean
---@field wireframe? boolean

---@class vl.NodeChanges
---@field mesh? vl.Mesh With none, the node only groups its children.
---@field program? vl.Program|vl.Chooser `vl.programs.lit` by default.
---@field material? vl.Material For a chooser.
---@field position? vl.Vector
---@field rotation? vl.Quat|number[] A quaternion: x, y, z, w.
---@field scale? vl.Vector|number
---@field values? vl.Values
---@field state? vl.State
---@field instances? vl.Instances
---@field instance_count? integer By default all that `instances` holds.
---@field first? integer The first index, or vertex, to draw; from 0.
---@field count? integer
---@field visible? boolean

---@class vl.NodeDescription: vl.NodeChanges
---@field model? vl.Model Adds its whole tree under this node.
---@field matrix? vl.Mat4|number[] An affine transform, applied before the scale, rotation and position.
---@field name? string

---@class vl.Parent
local Parent = {}

---@param description vl.NodeDescription
---@return vl.Node
function Parent:add(description) end

---In the order of adding.
---@return vl.Node[]
function Parent:children() end

---The first descendant with this name.
---@param name string
---@return vl.Node?
function Parent:find(name) end

---@class vl.Scene: vl.Parent, vl.Resource
---@field background number[] Red, green, blue and, if you like, alpha.
---@field bounds? vl.Bounds Around all that is shown, without regard to explicit instances.
local Scene = {}

---A second scene, for a pass to draw.
---@return vl.Scene
function vl.new_scene() end

---Removes every node.
function Scene:clear() end

---A node stays in its scene until it is removed, whether or not the script keeps it. No setter allocates.
---@class vl.Node: vl.Parent
local Node = {}

---@param x number|vl.Vector
---@param y? number
---@param z? number
function Node:set_position(x, y, z) end

---@param x number|vl.Quat|number[]
---@param y? number
---@param z? number
---@param w? number
function Node:set_rotation(x, y, z, w) end

---Sets the rotation from radians: about X, then Y, then Z.
---@param x number|vl.Vector
---@param y? number
---@param z? number
function Node:set_angles(x, y, z) end

---@param x number|vl.Vector One number scales evenly.
---@param y? number
---@param z? number
function Node:set_scale(x, y, z) end

---@param x number
---@param y number
---@param z number
---@param qx number
---@param qy number
---@param qz number
---@param qw number
function Node:set_pose(x, y, z, qx, qy, qz, qw) end

---Hides or shows it with its descendants.
---@param visible boolean
function Node:set_visible(visible) end

---Sets a value for its shader. On a node with no mesh, such as a model's, sets it on every descendant.
---@param name string
---@param value vl.Value|number
---@param ... number Further numbers of a vector.
function Node:set(name, value, ...) end

---Changes what is given and keeps the rest.
---@param changes vl.NodeChanges
function Node:change(changes) end

---Removes it with its descendants.
function Node:remove() end

---@return number x
---@return number y
---@return number z
function Node:get_position() end

---@return number x
---@return number y
---@return number z
---@return number w
function Node:get_rotation() end

---@return number x
---@return number y
---@return number z
function Node:get_scale() end

---Its `model` matrix.
---@return vl.Mat4
function Node:get_world() end

---@return string?
function Node:get_name() end

---@return vl.Mesh?
function Node:get_mesh() end

---Sets one thing on many nodes.
---@param nodes vl.Node[]
---@param name "position"|"rotation"|"scale"|"pose"|string Any other name is a value's.
---@param data number[]|string As many numbers for each node: a flat list, or 32-bit floats.
function vl.set_each(nodes, name, data) end

---@class vl.View
---@field position? vl.Vector
---@field target? vl.Vector
---@field up? vl.Vector
---@field fov? number Vertical, in degrees.
---@field height? number Above 0, the view is orthographic and this tall.
---@field near? number
---@field far? number

---@class vl.Camera: vl.Resource
---@field position vl.Vec3
---@field target vl.Vec3
---@field up vl.Vec3
---@field fov number
---@field height number
---@field near number
---@field far number
local Camera = {}

---A second camera, for a pass.
---@param view? vl.View
---@return vl.Camera
function vl.new_camera(view) end

---Changes what is given and keeps the rest.
---@param view vl.View
function Camera:set(view) end

---Steps back along the line of sight until all of the box shows, and fits `near` and `far` to it.
---@param bounds? vl.Bounds `vl.scene.bounds` by default.
---@param aspect? number Width over height; the picture's by default.
function Camera:frame(bounds, aspect) end

---@param aspect? number Width over height; the picture's by default.
---@return vl.Mat4 view
---@return vl.Mat4 projection
function Camera:matrices(aspect) end
