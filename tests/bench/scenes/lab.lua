-- Times the layout lab on a million vertices, and prints "name milliseconds" lines. ../lab.py runs it.
local vl = require "vaolab"

local RUNS = 5
local LAYOUT = "position:unorm16x3:bounds normal:snorm8x2:octahedral uv:unorm16x2:bounds"

-- A torus has normals in every direction. Made from bytes, the mesh has nothing cached and no other source.
local plain = vl.layout "position:float32x3 normal:float32x3 uv:float32x2"
local bytes = vl.shapes.torus({ columns = 999, rows = 999, radius = 3, layout = plain }):bytes()
local mesh = vl.mesh { layout = plain, bytes = bytes, mode = "points" }
assert(mesh.vertex_count == 1000000)

local function time(name, job)
  local times = {}
  for run = 1, RUNS do
    local start = vl.clock()
    job()
    times[run] = (vl.clock() - start) * 1000
  end
  table.sort(times)
  print(("%s %.3f"):format(name, times[(RUNS + 1) // 2]))
end

time("repack", function()
  mesh:repack(LAYOUT):release()
end)
time("fit", function()
  assert(vl.fit(mesh, { position = 0.0001, normal = 1, uv = 0.0005 }).stride == 12)
end)
time("fit_impossible", function()
  assert(not vl.fit(mesh, nil, { max_stride = 8, closest = true }).met)
end)
