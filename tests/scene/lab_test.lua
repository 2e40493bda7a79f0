local timing = require "vaolab.lab.timing"
local vl = require "vaolab"

local SOURCE = "position:float32x3 normal:float32x3 tangent:float32x4 uv:float32x2 color:float32x4"
local WIDTHS = { position = 3, normal = 3, tangent = 4, uv = 2, color = 4 }
local FORMATS = {
  position = "float32x3 float16x3 float64x3 unorm16x3:bounds snorm16x3:bounds unorm10x3:bounds snorm8x3:bounds "
    .. "float16x3:bounds snorm16x3:clamp sscaled16x3",
  normal = "float16x3 snorm8x3 snorm10x3 snorm16x3 unorm8x3:clamp snorm8x2:octahedral unorm8x2:octahedral "
    .. "snorm16x2:octahedral float16x2:octahedral",
  tangent = "snorm8x4 snorm10-10-10-2 snorm8x2:octahedral unorm8x2:octahedral unorm16x2:octahedral "
    .. "float32x2:octahedral",
  uv = "float16x2 unorm16x2:clamp snorm8x2:clamp unorm8x2:bounds snorm16x2:bounds",
  color = "unorm8x4 unorm8x4-bgra unorm10-10-10-2 unorm16x4:bounds float16x4",
}

local function between(low, high)
  return low + (high - low) * math.random()
end

local function one_of(list)
  return list[math.random(#list)]
end

local function append(list, ...)
  table.move({ ... }, 1, select("#", ...), #list + 1, list)
end

local function random_direction()
  local z, turn = between(-1, 1), between(0, 2 * math.pi)
  return math.sqrt(1 - z * z) * math.cos(turn), math.sqrt(1 - z * z) * math.sin(turn), z
end

-- A third of the axes are flat, a tenth of the normals have no length, and half of the meshes tile their UVs.
local function random_mesh(count)
  local data, centre, reach = { position = {}, normal = {}, tangent = {}, uv = {}, color = {} }, {}, {}
  for axis = 1, 3 do
    centre[axis], reach[axis] = between(-2, 2), math.random(3) == 1 and 0 or 10 ^ between(-1, 2)
  end
  local spill = one_of { 0, 2.5 }
  for _ = 1, count do
    for axis = 1, 3 do
      append(data.position, centre[axis] + between(-1, 1) * reach[axis])
    end
    local x, y, z = random_direction()
    local length = math.random(10) == 1 and 0 or 1
    append(data.normal, x * length, y * length, z * length)
    append(data.tangent, random_direction())
    append(data.tangent, one_of { -1, 1 })
    append(data.uv, between(-spill, 1 + spill), between(0, 1 + spill))
    append(data.color, math.random(), math.random(), math.random(), math.random())
  end
  return vl.mesh { layout = SOURCE, vertices = data, mode = "points" }
end

local function random_layout()
  local words = {}
  for _, name in ipairs { "position", "normal", "tangent", "uv", "color" } do
    local formats = {}
    for format in FORMATS[name]:gmatch "%S+" do
      append(formats, format)
    end
    table.insert(words, math.random(#words + 1), name .. ":" .. one_of(formats))
  end
  table.insert(words, math.random(2, #words), one_of { "|", "" })
  return vl.layout(table.concat(words, " "))
end

local function distance(a, b)
  return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2)
end

-- From the chord between the unit vectors, where the product uses a cross product.
local function angle(a, b)
  local a_length, b_length = distance(a, { 0, 0, 0 }), distance(b, { 0, 0, 0 })
  if a_length == 0 then
    return 0
  elseif b_length == 0 or (a[4] or 1) * (b[4] or 1) < 0 then
    return 180
  end
  local ratio = a_length / b_length
  return math.deg(2 * math.asin(distance(a, { b[1] * ratio, b[2] * ratio, b[3] * ratio }) / a_length / 2))
end

local function largest_difference(a, b)
  local largest = 0
  for i = 1, #a do
    largest = math.max(largest, math.abs(a[i] - b[i]))
  end
  return largest
end

-- The error of each vertex from what the GPU fetched, and how much the shader's float arithmetic may add to it.
local function fetched_errors(mesh, packed, name)
  local wanted, got, width, errors = mesh:get(name), packed:fetch(name), WIDTHS[name], {}
  local diagonal = distance(mesh.bounds.min, mesh.bounds.max)
  diagonal = diagonal > 0 and diagonal or 1
  for first = 1, #wanted, width do
    local a, b = { table.unpack(wanted, first, first + width - 1) }, { table.unpack(got, first, first + width - 1) }
    local measure = (name == "normal" or name == "tangent") and angle or largest_difference
    append(errors, name == "position" and distance(a, b) / diagonal or measure(a, b))
  end
  return errors, ({ position = 4e-7 * (1 + 4 / diagonal), normal = 1e-4, tangent = 1e-4 })[name] or 1.5e-6
end

local function count_outside(values, lowest)
  local count = 0
  for _, value in ipairs(values) do
    count = count + ((value < lowest - 1e-5 or value > 1 + 1e-5) and 1 or 0)
  end
  return count
end

test("reported errors agree with what the GPU fetches, over random layouts and data", function()
  math.randomseed(6)
  for _ = 1, 50 do
    local mesh = random_mesh(one_of { 1, 7, 300 })
    local packed = mesh:repack(random_layout()):repack(random_layout())
    local report, used = packed:errors(), 0
    for _, attribute in ipairs(packed.layout.attributes) do
      local name = attribute.name
      local errors, slack = fetched_errors(mesh, packed, name)
      local found, each, squares = report.attributes[name], packed:vertex_errors(name), 0
      local function agree(what, value, wanted)
        local near = math.abs(value - wanted) <= slack + wanted * 1e-6
        if not near then
          error(("%s of %s is %.9g, not %.9g, in %s"):format(what, name, value, wanted, packed.layout.text))
        end
      end
      for i, wanted in ipairs(errors) do
        agree("vertex " .. i - 1, string.unpack("f", each, 4 * i - 3), wanted)
        squares = squares + wanted ^ 2
      end
      agree("max", found.max, math.max(table.unpack(errors)))
      agree("the worst vertex", errors[found.worst_vertex + 1], found.max)
      agree("rms", found.rms, math.sqrt(squares / #errors))
      local lowest = attribute.format:find "^s" and -1 or 0
      expect_equal(found.clamped, attribute.clamp and count_outside(mesh:get(name), lowest) or 0)
      used = used + found.bytes
    end
    expect_equal(report.padding, packed.byte_size // packed.vertex_count - used)
  end
end)

test("what the GPU fetches of a fitted layout is within the budgets", function()
  math.randomseed(12)
  for _ = 1, 10 do
    local mesh = random_mesh(100)
    local budgets = { position = 10 ^ between(-5, -2), normal = 10 ^ between(-2, 1), uv = 10 ^ between(-5, -2) }
    local fit = vl.fit(mesh, budgets)
    local packed = mesh:repack(fit.layout)
    expect(fit.met and fit.stride < mesh.layout.stride)
    for name, found in pairs(fit.errors) do
      local errors, slack = fetched_errors(mesh, packed, name)
      expect_equal(found.budget, budgets[name] or ({ tangent = 2, color = 0.002 })[name])
      expect(math.max(table.unpack(errors)) <= found.budget + slack, fit.layout.text)
    end
  end
end)

test("errors follow an edit", function()
  local mesh = vl.mesh { layout = "uv:unorm8x2:clamp", vertices = { 0, 1, 1, 0 }, mode = "points" }
  expect_equal(mesh:errors().attributes.uv.max, 0)
  mesh:set("uv", { 3, 0 }, 1)
  local wanted = { bytes = 2, max = 2, rms = math.sqrt(2), unit = "absolute", clamped = 1, worst_vertex = 1 }
  expect_equal(mesh:errors(), { attributes = { uv = wanted }, stride = 4, padding = 2 })
  expect_contains(expect_error("unknown-attribute", function()
    mesh:vertex_errors "vu"
  end).message, "uv")
end)

test("optimising shows in the cache figures", function()
  local grid = vl.shapes.grid { columns = 100, rows = 100 }
  local before, after = grid:errors(), grid:optimize():errors()
  expect_near({ before.acmr, before.atvr }, { 1.01, 200 / 101 }, 1e-6)
  expect(after.acmr < 0.7 and after.overfetch >= 1 and after.overfetch < 2)
end)

test("a budget that cannot be met is an error, unless the closest layout is asked for", function()
  local sphere = vl.shapes.sphere()
  local err = expect_error("fit-impossible", function()
    vl.fit(sphere, { tangent = false }, { max_stride = 8 })
  end)
  local closest = vl.fit({ sphere }, { tangent = false }, { max_stride = 8, closest = true })
  expect_equal({ closest.met, closest.stride, closest.problem }, { false, 8, err.message })
end)

test("wrong arguments to fit and export are named", function()
  local cube, flat = vl.shapes.cube(), vl.shapes.quad { layout = "position:float32x2" }
  for _, case in ipairs {
    { "argument-type", vl.fit, "cube" },
    { "argument-type", vl.fit, { cube, 1 } },
    { "argument-type", vl.fit, cube, { 0.1 } },
    { "argument-type", vl.fit, cube, { uv = true } },
    { "unknown-attribute", vl.fit, cube, { nromal = 1 } },
    { "fit-budget", vl.fit, cube, { normal = -1 } },
    { "unknown-key", vl.fit, cube, {}, { stride = 8 } },
    { "no-mesh", vl.fit, {} },
    { "no-mesh", vl.export, {}, temp_path "out" },
    { "export-layout", vl.export, { cube, flat }, temp_path "out" },
  } do
    expect_error(case[1], function()
      case[2](table.unpack(case, 3))
    end)
  end
end)

test("a shader that reads an encoded attribute as plain is told", function()
  local program = vl.program {
    vertex_source = [[#version 330 core
      in vec3 position, normal;
      void main() { gl_Position = vec4(position + normal, 1.0); }]],
    fragment_source = "#version 330 core\nout vec4 color; void main() { color = vec4(1.0); }",
  }
  for _, layout in ipairs { "position:unorm16x3:bounds normal:vec3", "position:vec3 normal:snorm8x2:octahedral" } do
    vl.scene:clear()
    local err = expect_error("encoded-input", function()
      vl.scene:add { mesh = vl.shapes.cube():repack(layout), program = program }
      vl.capture()
    end)
    expect_contains(err.message, "<vaolab/inputs.glsl>")
  end
end)

test("a race tells a steady difference from drift and noise", function()
  math.randomseed(18)
  local drift = 1
  local results = timing.race({ 10, 10, 9, 12 }, 21, function(cost)
    drift = drift * 1.01
    return cost * drift * between(0.98, 1.02)
  end)
  local verdicts = { results[2].verdict, results[3].verdict, results[4].verdict }
  expect_equal(verdicts, { "within noise", "faster", "slower" })
  expect_near(results[4].ratio, 1.2, 0.04)
  local few = timing.summarise({ 5, 1, 3, 2, 4 }, { 10, 10, 10, 10, 10 })
  expect_equal(few, { median_ms = 3, low_ms = 2, high_ms = 4, ratio = 0.3, verdict = "within noise" })
end)
