---@meta

---@class vl
---@field vec3 fun(x?: number|vl.Vector, y?: number, z?: number): vl.Vec3 One number fills all three.
---@field quat vl.QuatMaker
---@field mat4 vl.Mat4Maker
local vl = {}

---Three floats. Operators and methods give new values.
---@class vl.Vec3
---@field x number
---@field y number
---@field z number
---@field [integer] number
---@operator add(vl.Vec3): vl.Vec3
---@operator sub(vl.Vec3): vl.Vec3
---@operator mul(vl.Vec3|number): vl.Vec3
---@operator div(vl.Vec3|number): vl.Vec3
---@operator unm: vl.Vec3
local Vec3 = {}

---@param other vl.Vector
---@return number
function Vec3:dot(other) end

---@param other vl.Vector
---@return vl.Vec3
function Vec3:cross(other) end

---@return number
function Vec3:length() end

---@return vl.Vec3
function Vec3:normalize() end

---@param other vl.Vector
---@param amount number
---@return vl.Vec3
function Vec3:lerp(other, amount) end

---@return number x
---@return number y
---@return number z
function Vec3:unpack() end

---A rotation. `a * b` turns by b, then by a.
---@class vl.Quat
---@field x number
---@field y number
---@field z number
---@field w number
---@field [integer] number
---@operator mul(vl.Quat): vl.Quat
---@operator mul(vl.Vec3): vl.Vec3
local Quat = {}

---@return vl.Quat
function Quat:inverse() end

---@return vl.Quat
function Quat:normalize() end

---@param other vl.Quat
---@param amount number
---@return vl.Quat
function Quat:slerp(other, amount) end

---@return number x
---@return number y
---@return number z
---@return number w
function Quat:unpack() end

---`vl.quat()` is no rotation; `vl.quat(x, y, z, w)` takes the four numbers. Angles are in radians.
---@class vl.QuatMaker
---@field axis_angle fun(axis: vl.Vector, angle: number): vl.Quat
---@field euler fun(x: number, y: number, z: number): vl.Quat Turns about X, then Y, then Z.
---@overload fun(x?: number|number[], y?: number, z?: number, w?: number): vl.Quat

---Sixteen floats, column by column. Times a vec3, it moves a point.
---@class vl.Mat4
---@field [integer] number
---@operator mul(vl.Mat4): vl.Mat4
---@operator mul(vl.Vec3): vl.Vec3
local Mat4 = {}

---@return vl.Mat4
function Mat4:inverse() end

---@return vl.Mat4
function Mat4:transpose() end

---@return number ...
function Mat4:unpack() end

---`vl.mat4()` is the identity; `vl.mat4(list)` takes sixteen numbers.
---@class vl.Mat4Maker
---@field translation fun(x: number|vl.Vector, y?: number, z?: number): vl.Mat4
---@field rotation fun(rotation: vl.Quat|number[]): vl.Mat4
---@field scale fun(x: number|vl.Vector, y?: number, z?: number): vl.Mat4 One number scales evenly.
---@field look_at fun(position: vl.Vector, target: vl.Vector, up?: vl.Vector): vl.Mat4
---@field perspective fun(fov: number, aspect: number, near: number, far: number): vl.Mat4 `fov` is in degrees.
---@field orthographic fun(left: number, right: number, bottom: number, top: number, near: number, far: number): vl.Mat4
---@overload fun(numbers?: number[]): vl.Mat4
