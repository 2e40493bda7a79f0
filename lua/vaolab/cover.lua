-- What `vl.pass { fragment = ... }` draws: one triangle that covers the target.
local vl = require "vaolab"

---@param fragment? string
---@param fragment_source? string
---@return vl.Scene
---@return vl.Program
return function(fragment, fragment_source)
  local program = vl.program {
    vertex = "builtin:/assets/shaders/cover.vert",
    fragment = fragment,
    fragment_source = fragment_source,
  }
  local scene = vl.new_scene()
  scene:add {
    mesh = vl.mesh { layout = "corner:vec2", vertices = { 0, 0, 2, 0, 0, 2 }, name = "cover" },
    program = program,
    state = { depth_test = false },
  }
  return scene, program
end
