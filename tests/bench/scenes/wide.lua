-- One feature at one size: wide.lua -- CASE SIZE. wide.py runs each at two sizes.
local vl = require "vaolab"
local common = require "common"

local size = math.tointeger(vl.args[2])
local program, box, white = common.program "in", common.box(0), { color = { 1, 1, 1, 1 } }

local function add(parent, i, changes)
  local position = { i % 97 - 48, i % 89 - 44, -i % 83 }
  local description = { mesh = box, program = program, values = white, position = position }
  for key, value in pairs(changes or {}) do description[key] = value end
  return parent:add(description)
end

local function add_all(changes_of)
  local nodes = {}
  for i = 1, size do nodes[i] = add(vl.scene, i, changes_of and changes_of(i)) end
  return nodes
end

local function orbit(_, time) vl.camera:set { position = { 90 * math.sin(time), 0, 90 * math.cos(time) } } end

local function each_frame(nodes, change)
  return function(_, time)
    for i = 1, #nodes do change(nodes[i], time, i) end
  end
end

local function numbers(count)
  local list = {}
  for i = 1, count do list[i] = i % 7 / 7 end
  return list
end

local function dynamic(layout)
  local mesh = vl.shapes.grid { columns = size // 100 - 1, rows = 99, layout = layout, usage = "dynamic" }
  add(vl.scene, 0, { mesh = mesh })
  return mesh
end

-- Each builds its scene and may give an update function.
local cases = {}

function cases.still() add_all() end

function cases.moving_camera() return add_all() and orbit end

function cases.two_move()
  local nodes = add_all()
  return each_frame({ nodes[1], nodes[size] }, function(node, time) node:set_angles(time, 0, 0) end)
end

function cases.all_move() return each_frame(add_all(), function(node, time, i) node:set_angles(time, i, 0) end) end

function cases.all_move_in_bulk()
  local nodes, data = add_all(), { ("f"):pack(1):rep(size * 3), ("f"):pack(2):rep(size * 3) }
  return function() vl.set_each(nodes, "position", data[vl.stats().frame % 2 + 1]) end
end

function cases.all_recoloured()
  return each_frame(add_all(), function(node, time) node:set("color", time, 1, 1, 1) end)
end

function cases.deep_chain()
  local nodes = {}
  for i = 1, size do nodes[i] = add(nodes[i - 1] or vl.scene, i, { position = { 0.001, 0, 0 } }) end
  return each_frame(nodes, function(node, time) node:set_angles(0, 0, time / 100) end)
end

function cases.deep_chain_read_back()
  local nodes = {}
  for i = 1, size do nodes[i] = (nodes[i - 1] or vl.scene):add {} end
  return each_frame(nodes, function(node, time)
    node:set_position(time, 0, 0)
    node:get_world()
  end)
end

function cases.add_and_remove()
  local nodes = add_all()
  return function()
    for _ = 1, size // 10 do
      local i = common.random(size) + 1
      nodes[i]:remove()
      nodes[i] = add(vl.scene, i)
    end
  end
end

function cases.hide_and_show()
  return each_frame(add_all(), function(node) node:set_visible(common.random(2) == 0) end)
end

function cases.distinct_meshes() return add_all(function(i) return { mesh = common.box(i) } end) and orbit end

function cases.blended()
  local boxes = { box, common.box(1) }
  return add_all(function(i) return { mesh = boxes[i % 2 + 1], state = { blend = "alpha" } } end) and orbit
end

function cases.no_depth_test() add_all(function(i) return { state = { depth_test = i % 100 == 0 } } end) end

function cases.default_program()
  for i = 1, size do
    vl.scene:add { mesh = box, position = { i % 97, 0, 0 }, values = { base_color = { 1, i % 2, 0, 1 } } }
  end
end

function cases.distinct_textures()
  local textured = vl.program {
    vertex_source = "#version 330 core\nin vec3 position; void main() { gl_Position = vec4(position, 1); }",
    fragment_source = "#version 330 core\nuniform sampler2D map; out vec4 c; void main() { c = texture(map,vec2(0)); }",
  }
  add_all(function(i)
    local map = vl.texture { width = 16, height = 16, bytes = ("I4"):pack(i):rep(256) }
    return { program = textured, values = { map = map } }
  end)
end

function cases.passes()
  for _ = 1, size do
    local scene = vl.new_scene()
    add(scene, 0)
    vl.pass { scene = scene, clear = false }
  end
end

function cases.mesh_set()
  local mesh, positions = dynamic(common.layout), numbers(size * 3)
  return function() mesh:set("position", positions) end
end

function cases.mesh_set_packed()
  local mesh, positions = dynamic "position:float16x4 normal:snorm10x3", numbers(size * 4)
  return function() mesh:set("position", positions) end
end

function cases.mesh_set_one_vertex()
  local mesh = dynamic(common.layout)
  return function(_, time) mesh:set("position", { time, 0, 0 }, size // 2) end
end

function cases.instances_grow()
  local instances = vl.instances { layout = "color:vec4", data = {} }
  add(vl.scene, 0, { instances = instances })
  return function()
    instances:resize(0)
    for i = 0, size - 1 do instances:set("color", white.color, i) end
  end
end

function cases.instances_set()
  local instances, data = vl.instances { layout = "model:mat4", data = {} }, numbers(size * 16)
  add(vl.scene, 0, { instances = instances })
  return function() instances:set_data(data) end
end

vl.update = assert(cases[vl.args[1]], "no such case")()
