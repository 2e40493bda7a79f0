local vl = require "vaolab"
local vec3, quat, mat4 = vl.vec3, vl.quat, vl.mat4

local X, Y, Z, QUARTER = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), math.pi / 2

test("vectors do arithmetic", function()
  local a, b = vec3(1, 2, 3), vec3 { 4, 5, 6 }
  expect_equal({ a + b, a - b, a * b, 2 * a, a * 2, b / 2, -a }, {
    { 5, 7, 9 }, { -3, -3, -3 }, { 4, 10, 18 }, { 2, 4, 6 }, { 2, 4, 6 }, { 2, 2.5, 3 }, { -1, -2, -3 },
  })
  expect_equal({ a:dot(b), a:cross(b), a:lerp(b, 0.5) }, { 32, { -3, 6, -3 }, { 2.5, 3.5, 4.5 } })
  expect_near({ vec3(0, 3, 4):length(), vec3(0, 3, 4):normalize() }, { 5, { 0, 0.6, 0.8 } })
  expect_equal({ a.x, a.y, a[3], vec3(), vec3(7) }, { 1, 2, 3, { 0, 0, 0 }, { 7, 7, 7 } })
  expect(a == vec3(1, 2, 3) and a ~= b)
end)

test("quaternions are x, y, z, w, right-handed, and compose from the right", function()
  local about_x, about_z = quat.axis_angle(X, QUARTER), quat.axis_angle(Z * 5, QUARTER)
  expect_near({ quat(), about_z }, { { 0, 0, 0, 1 }, { 0, 0, 0.5 ^ 0.5, 0.5 ^ 0.5 } })
  expect_near({ about_z * X, about_z:inverse() * Y, about_x * about_z * X }, { Y, X, Z })
  expect_near(quat.euler(QUARTER, QUARTER, 0) * Y, X)
  expect_near(quat():slerp(about_z, 1 / 3) * X, { 3 ^ 0.5 / 2, 0.5, 0 })
  expect_near(quat(0, 0, 0, 2):normalize(), { 0, 0, 0, 1 })
end)

test("matrices are column-major and compose from the right", function()
  local moved = mat4.translation { 1, 2, 3 }
  expect_equal(moved, { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1 })
  expect_equal({ moved:transpose()[4], mat4() * moved }, { 1, moved })
  expect_near(moved * mat4.rotation(quat.axis_angle(Z, QUARTER)) * mat4.scale(2) * X, { 1, 4, 3 })
  expect_near(mat4.look_at(X * 5, { 0, 0, 0 }) * Z, { -1, 0, -5 })
end)

test("projections are those of gluPerspective and glOrtho", function()
  expect_near(mat4.perspective(90, 2, 1, 3), { 0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0 })
  expect_near(mat4.orthographic(0, 4, 0, 2, 1, 3), { 0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, -1, -1, -2, 1 })
end)

test("a quaternion, its matrix and a node turn alike, and inverses undo", function()
  math.randomseed(2)
  local function random_vector() return vec3(math.random() + 0.2, math.random() + 0.2, math.random() + 0.2) end
  for _ = 1, 50 do
    local point, offset, factors = random_vector(), random_vector(), random_vector()
    local rotation = quat.axis_angle(random_vector() - vec3(0.7), math.random() * 7)
    local matrix = mat4.translation(offset) * mat4.rotation(rotation) * mat4.scale(factors)
    expect_near(matrix * point, offset + rotation * (factors * point))
    expect_near(matrix:inverse() * (matrix * point), point, 1e-4)
    expect_near(vl.scene:add { position = offset, rotation = rotation, scale = factors }:get_world(), matrix)
  end
end)
