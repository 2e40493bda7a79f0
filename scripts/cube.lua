-- An indexed, lit cube. It takes 24 vertices, not 8, since each face has a normal and a colour of its own.
local vl = require "vaolab"

local X, Y, Z = vl.vec3(1, 0, 0), vl.vec3(0, 1, 0), vl.vec3(0, 0, 1)
local faces = {
  { normal = X, right = -Z, color = { 0.9, 0.1, 0.05 } },
  { normal = -X, right = Z, color = { 0.05, 0.6, 0.6 } },
  { normal = Y, right = X, color = { 0.9, 0.6, 0.05 } },
  { normal = -Y, right = X, color = { 0.5, 0.1, 0.7 } },
  { normal = Z, right = X, color = { 0.05, 0.2, 0.9 } },
  { normal = -Z, right = -X, color = { 0.1, 0.6, 0.1 } },
}

local vertices, indices = {}, {}
for _, face in ipairs(faces) do
  -- Indices start at 0. Counter-clockwise corners make a front face.
  for _, corner in ipairs { 0, 1, 2, 0, 2, 3 } do table.insert(indices, #vertices + corner) end
  local right, up = face.right, face.normal:cross(face.right)
  for _, offset in ipairs { -right - up, right - up, right + up, -right + up } do
    table.insert(vertices, { face.normal + offset, face.normal, face.color })
  end
end

local cube = vl.scene:add {
  mesh = vl.mesh {
    name = "cube",
    layout = "position:float32x3 normal:float32x3 color:unorm8x3",
    vertices = vertices,
    indices = indices,
    index_type = "uint8",
  },
  program = vl.program { vertex = "shaders/painted.vert", fragment = "shaders/painted.frag" },
  state = { cull = "back" },
}

vl.scene.background = { 0.08, 0.09, 0.12 }
vl.camera:set { position = { 0, 3.2, 5.5 }, fov = 36 }

function vl.update(_, time)
  cube:set_rotation(vl.quat.axis_angle(Y, -0.6 * time))
end
