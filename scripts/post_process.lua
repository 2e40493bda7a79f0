-- A post-process chain. The scene goes to a multisampled target; what is bright in it is blurred across and then down,
-- at a quarter of the size; and the last pass adds that glow to the picture.
local vl = require "vaolab"

local sharp = vl.target { samples = 4 }
local across = vl.target { scale = 0.25, color = "rgba16f", depth = false }
local glow = vl.target { scale = 0.25, color = "rgba16f", depth = false }

vl.pass { target = sharp }
vl.pass {
  target = across,
  fragment = "shaders/blur.frag",
  values = { source = sharp.color, direction = { 1, 0 }, threshold = 0.75 },
}
vl.pass { target = glow, fragment = "shaders/blur.frag", values = { source = across.color, direction = { 0, 1 } } }
vl.pass { fragment = "shaders/glow.frag", values = { picture = sharp.color, glow = glow.color } }

vl.scene:add {
  mesh = vl.shapes.sphere { radius = 0.55, columns = 48, rows = 32 },
  values = { base_color = { 0.3, 0.33, 0.4, 1 }, metallic = 1, roughness = 0.3 },
}

local rings = {}
for i, color in ipairs { { 1, 0.08, 0.25, 1 }, { 1, 0.55, 0.05, 1 }, { 0.05, 0.6, 1, 1 } } do
  rings[i] = vl.scene:add {
    mesh = vl.shapes.torus { radius = 0.55 + 0.25 * i, tube_radius = 0.03, columns = 96 },
    program = vl.programs.unlit,
    values = { base_color = color },
  }
end

vl.scene.background = { 0.05, 0.05, 0.09 }
vl.camera:set { position = { 0, 0.6, 3.8 }, fov = 42 }

function vl.update(_, time)
  for i, ring in ipairs(rings) do
    ring:set_rotation(vl.quat.euler(0.5 * time + 1.7 * i, 0, 0.3 * time * (i - 2.4)))
  end
end
