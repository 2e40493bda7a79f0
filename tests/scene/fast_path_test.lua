-- Sorting, batching, culling and dirty tracking must never change a picture. Random scenes are edited between frames,
-- and each frame is compared with a naive one: built from nothing, one node to a pass, with uniforms and no culling.
local vl = require "vaolab"

local SIZE = { width = 96, height = 96 }

local function make_program(kind, number, culls)
  return vl.program {
    vertex_source = [[#version 330 core
      in vec3 position, normal;
      KIND mat4 model; KIND vec4 color; SHINE float shine;
      uniform mat4 view_projection;
      out vec4 shade;
      void main() {
        shade = vec4(color.rgb * (0.6 + 0.4 * normal.y) + shine, color.a);
        gl_Position = view_projection * (model * vec4(position, 1));
      }]],
    fragment_source = [[#version 330 core
      in vec4 shade; out vec4 pixel;
      void main() { pixel = gl_FrontFacing ? shade.SWIZZLE : vec4(0.2, 0, 0.2, shade.a); }]],
    defines = { KIND = number == 3 and "uniform" or kind, SHINE = number == 2 and "uniform" or kind,
      SWIZZLE = ({ "rgba", "gbra", "brga" })[number] },
    values = { shine = 0.05 },
    frustum_cull = culls,
  }
end

local fast_programs, naive_programs = {}, {}
for i = 1, 3 do
  fast_programs[i], naive_programs[i] = make_program("in", i, true), make_program("uniform", i, false)
end
local layout = "position:vec3 normal:vec3"
local meshes = {
  vl.shapes.cube { layout = layout },
  vl.shapes.sphere { layout = layout, columns = 8, rows = 4 },
  vl.shapes.quad { layout = layout, size = 2 },
}
local states = {
  {}, {}, { cull = "back" }, { cull = "back" }, { cull = "front" }, { blend = "alpha" },
  { blend = "add", depth_write = false }, { depth_test = false }, { depth_test = false, blend = "alpha" },
  { depth_write = false },
}

local function between(low, high) return low + math.random() * (high - low) end
local function any(list) return list[math.random(#list)] end
local function position(reach) return { between(-reach, reach), between(-reach, reach), between(-reach, reach) } end
local function scale() return { between(0.5, 1.4) * any { 1, 1, -1 }, between(0.5, 1.4), between(0.5, 1.4) } end
local function color() return { math.random(), math.random(), math.random(), between(0.3, 1) } end

local function with_defaults(state)
  return { cull = state.cull or "none", blend = state.blend or "none", depth_test = state.depth_test ~= false,
    depth_write = state.depth_write ~= false }
end

-- An item is what the test knows of a node, apart from the scene.
local function add(items)
  local parent = math.random() < 0.4 and items[1] and any(items) or nil
  local item = {
    parent = parent, mesh = any(meshes), program = math.random(3), state = with_defaults(any(states)), visible = true,
    position = position(parent and 1.5 or 5), rotation = vl.quat.euler(table.unpack(position(3))), scale = scale(),
    values = { color = color() },
  }
  item.node = (parent and parent.node or vl.scene):add {
    mesh = item.mesh, program = fast_programs[item.program], state = item.state, values = item.values,
    position = item.position, rotation = item.rotation, scale = item.scale,
  }
  items[#items + 1] = item
end

local function is_under(item, test) return item ~= nil and (test(item) or is_under(item.parent, test)) end

local edits = {
  add,
  add,
  function(items, gone)
    gone.node:remove()
    for i = #items, 1, -1 do
      if is_under(items[i], function(item) return item == gone end) then table.remove(items, i) end
    end
  end,
  function(_, item) item.position = position(4) item.node:set_position(item.position) end,
  function(_, item) item.position = position(4) vl.set_each({ item.node }, "position", item.position) end,
  function(_, item) item.scale = scale() item.node:set_scale(item.scale) end,
  function(_, item) item.visible = not item.visible item.node:set_visible(item.visible) end,
  function(_, item) item.values.color = color() item.node:set("color", item.values.color) end,
  function(_, item) item.values.shine = any { 0, 0.2 } item.node:set("shine", item.values.shine) end,
  function(_, item) item.mesh = any(meshes) item.node:change { mesh = item.mesh } end,
  function(_, item) item.state = with_defaults(any(states)) item.node:change { state = item.state } end,
  function(_, item) item.program = math.random(3) item.node:change { program = fast_programs[item.program] } end,
  function() vl.camera:set { position = position(7), target = position(2) } end,
  function()
    local number, shine = math.random(3), between(0, 0.2)
    fast_programs[number]:set("shine", shine)
    naive_programs[number]:set("shine", shine)
  end,
}

-- The item alone, under bare copies of its ancestors.
local function rebuild(scene, item, draws)
  local description = { position = item.position, rotation = item.rotation, scale = item.scale }
  if draws then
    description.mesh, description.program = item.mesh, naive_programs[item.program]
    description.state, description.values = item.state, item.values
  end
  return (item.parent and rebuild(scene, item.parent) or scene):add(description)
end

local function draw_naively(items)
  local view, first, last = vl.camera:matrices(1), {}, {}
  for order, item in ipairs(items) do
    if not is_under(item, function(each) return not each.visible end) then
      local scene = vl.new_scene()
      local depth = (view * (rebuild(scene, item, true):get_world() * vl.vec3())).z
      local blended = item.state.blend ~= "none" and item.state.depth_test
      table.insert(blended and last or first, { scene = scene, depth = depth, order = order })
    end
  end
  table.sort(last, function(a, b) return a.depth < b.depth or (a.depth == b.depth and a.order < b.order) end)
  local passes = { vl.pass { scene = vl.new_scene() } }
  for _, entry in ipairs(table.move(last, 1, #last, #first + 1, first)) do
    passes[#passes + 1] = vl.pass { scene = entry.scene, clear = false }
  end
  local picture = vl.capture(SIZE)
  for _, pass in ipairs(passes) do pass:release() end
  return picture, #first
end

test("random scenes, edited between frames, look the same drawn the fast and the naive way", function()
  local culled, calls_saved = 0, 0
  for seed = 1, 6 do
    math.randomseed(seed)
    vl.scene:clear()
    vl.camera:set { position = { 0, 0, 8 }, target = { 0, 0, 0 } }
    local items = {}
    for _ = 1, 15 * seed do add(items) end
    for frame = 1, 25 do
      local fast, stats = vl.capture(SIZE), vl.stats()
      culled, calls_saved = culled + stats.nodes_culled, calls_saved + stats.nodes_drawn - stats.draw_calls
      local naive, shown = draw_naively(items)
      expect_equal(vl.stats().draw_calls, shown)
      local wrong = fast:compare(naive).pixels
      expect(wrong == 0, ("seed %d, frame %d: %d pixels differ"):format(seed, frame, wrong))
      for _ = 1, math.random(0, 4) do
        if items[1] then any(edits)(items, any(items)) else add(items) end
      end
    end
  end
  expect(culled > 100 and calls_saved > 20, ("only %d culled and %d calls saved"):format(culled, calls_saved))
end)

local function add_row(count, program)
  local nodes = {}
  for i = 1, count do
    nodes[i] = vl.scene:add { mesh = meshes[1], program = program, scale = 0.01, position = { i / count, 0, 0 },
      values = { color = color() } }
  end
  return nodes
end

local function bytes_uploaded_by_a_frame()
  local before = vl.stats().uploaded_bytes
  vl.capture(SIZE)
  return vl.stats().uploaded_bytes - before
end

test("inputs batch into one call, and uniforms cost one each", function()
  add_row(100, fast_programs[1])
  vl.capture(SIZE)
  expect_equal(vl.stats().draw_calls, 1)
  add_row(100, naive_programs[1])
  vl.capture(SIZE)
  expect_equal(vl.stats().draw_calls, 101)
end)

test("a frame uploads only the nodes that changed", function()
  local nodes = add_row(1000, fast_programs[1])
  vl.capture(SIZE)
  expect_equal(bytes_uploaded_by_a_frame(), 0)
  nodes[500]:set_position(0, 0.5, 0)
  expect_equal(bytes_uploaded_by_a_frame(), (16 + 4 + 1) * 4)
  nodes[1]:set("color", 1, 0, 0, 1)
  nodes[1000]:set_angles(1, 0, 0)
  expect(bytes_uploaded_by_a_frame() <= 2 * (16 + 4 + 1) * 4, "the nodes between the two were uploaded too")
end)

test("changing a draw range or an instance count builds no VAO", function()
  local node = add_row(1, fast_programs[1])[1]
  vl.capture(SIZE)
  local built = vl.stats().vaos_built
  for count = 3, 12, 3 do
    node:change { count = count }
    vl.capture(SIZE)
    expect_equal(vl.stats().triangles, count // 3)
  end
  expect_equal(vl.stats().vaos_built, built)
end)

test("a culled mesh comes into view when one of its vertices does", function()
  local mesh = vl.shapes.grid { layout = layout, columns = 3, rows = 3 }
  vl.scene:add { mesh = mesh, program = fast_programs[1], position = { 50, 0.5, 0 }, values = { color = color() } }
  vl.capture(SIZE)
  expect_equal(vl.stats().nodes_culled, 1)
  mesh:set("position", { -50, 0, 0 }, 5)
  vl.capture(SIZE)
  expect_equal(vl.stats().nodes_culled, 0)
end)

test("setters allocate nothing", function()
  local nodes = add_row(2, fast_programs[1])
  local node, turn, poses, colors = nodes[1], vl.quat(), ("f"):pack(1):rep(14), { 1, 1, 1, 1, 0, 0, 0, 1 }
  local function set_all(x)
    node:set_position(x, 0, 0)
    node:set_rotation(turn)
    node:set_angles(x, 0, 0)
    node:set_scale(x)
    node:set_pose(x, 0, 0, 0, 0, 0, 1)
    node:set_visible(x % 2 == 0)
    node:set("color", x, 0, 0, 1)
    vl.set_each(nodes, "pose", poses)
    vl.set_each(nodes, "color", colors)
  end
  local function growth(rounds)
    local before = vl.stats().memory_bytes
    for x = 1, rounds do set_all(x) end
    return vl.stats().memory_bytes - before
  end
  collectgarbage "stop"
  growth(1)
  local few, many = growth(1), growth(1000)
  collectgarbage "restart"
  expect_equal(many, few)
end)

test("a node takes at most 300 bytes beside its values", function()
  local count, program = 20000, vl.program {
    vertex_source = "#version 330 core\nin vec3 position; in mat4 model;\n"
      .. "void main() { gl_Position = model * vec4(position, 1) + 9.0; }",
    fragment_source = "#version 330 core\nout vec4 pixel; void main() { pixel = vec4(1); }",
    frustum_cull = true,
  }
  local scene <close> = vl.new_scene()
  local pass <close> = vl.pass { scene = scene }
  local point = vl.mesh { layout = "position:vec3", vertices = { 0, 0, 0 }, mode = "points" }
  collectgarbage()
  local before = vl.stats().memory_bytes
  for _ = 1, count do scene:add { mesh = point, program = program } end
  vl.capture(SIZE)
  collectgarbage()
  local each = (vl.stats().memory_bytes - before) / count
  expect(pass.enabled and each <= 300, each .. " bytes a node")
end)
