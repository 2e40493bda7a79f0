-- The camera, shader and boxes that the peers use too.
local vl = require "vaolab"

local common = { layout = vl.layout "position:vec3 normal:vec3", state = { cull = "back" } }

vl.camera:set { position = { 0, 0, 90 }, fov = 60, near = 1, far = 500 }

-- `kind` is "in" or "uniform": the one keyword that batching takes.
function common.program(kind, tint, culls)
  return vl.program {
    vertex_source = [[#version 330 core
      in vec3 position, normal; KIND mat4 model; KIND vec4 color; uniform mat4 view_projection; out vec4 shade;
      void main() {
        vec3 n = mat3(model) * normal;
        shade = vec4(color.rgb * (0.3 + 0.7 * max(dot(n, vec3(0.36, 0.48, 0.8)), 0.0)), color.a);
        gl_Position = view_projection * (model * vec4(position, 1));
      }]],
    fragment_source = [[#version 330 core
      in vec4 shade; out vec4 frag; void main() { frag = shade * vec4(TINT, 1, 1, 1); }]],
    defines = { KIND = kind, TINT = tint or 1 },
    frustum_cull = culls ~= false,
  }
end

function common.box(k)
  local size = { 0.6 - 0.04 * (k % 5), 0.6 - 0.04 * (k // 5 % 5), 0.6 - 0.04 * (k // 25 % 4) }
  return vl.shapes.cube { size = size, layout = common.layout }
end

local seed = 1
function common.random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

return common
