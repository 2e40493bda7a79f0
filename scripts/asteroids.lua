-- An asteroid field: one rock, drawn 4,000 times in one call, by shaders in the style of OpenGL tutorials.
local vl = require "vaolab"

---@param spread number
---@return number
local function scatter(spread)
  return (math.random() - math.random()) * spread
end

-- A coarse sphere with its corners pushed in and out. The push depends on the place, so that seams stay closed.
local rock = vl.shapes.sphere { columns = 6, rows = 4, layout = "position:float16x3" }
local corners = rock:get "position"
for i = 1, #corners, 3 do
  local corner = vl.vec3(corners[i], corners[i + 1], corners[i + 2])
  corners[i], corners[i + 1], corners[i + 2] = (corner * (1 + 0.3 * math.sin(corner:dot { 17, 29, 41 }))):unpack()
end
rock:set("position", corners)

local rows = {}
for i = 1, 4000 do
  local angle, distance, shade = math.random() * 2 * math.pi, 9 + scatter(3), 0.4 + scatter(0.25)
  local matrix = vl.mat4.translation(distance * math.sin(angle), scatter(0.4), distance * math.cos(angle))
    * vl.mat4.rotation(vl.quat.euler(scatter(3), scatter(3), 0))
    * vl.mat4.scale(0.06 + 0.35 * math.random() ^ 6)
  rows[i] = { matrix, shade, shade * 0.85, shade * 0.7 }
end

local light = { -3, 2, 2 }
local belt = vl.scene:add {
  mesh = rock,
  instances = vl.instances { layout = "aInstanceMatrix:mat4 aTint:unorm8x3", data = rows },
  program = vl.program { vertex = "shaders/asteroid.vert", fragment = "shaders/asteroid.frag", aliases = "common" },
  values = { lightDir = light },
}

vl.scene:add {
  mesh = vl.shapes.sphere { radius = 3.5, columns = 64, rows = 32 },
  values = { base_color = { 0.7, 0.3, 0.12, 1 }, roughness = 0.9, light_direction = light },
}

vl.scene.background = { 0.02, 0.02, 0.04 }
vl.camera:set { position = { 0, 4, 17 }, target = { 0, -1.2, 0 }, up = { 0.2, 1, 0 }, fov = 45 }

function vl.update(_, time)
  belt:set_angles(0, 0.05 * time, 0)
end
