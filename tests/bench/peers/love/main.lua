-- The workloads in LÖVE: love FOLDER WORKLOAD. Prints "workload median_ms"; BENCH_PNG=path saves the picture.
-- luacheck: std luajit
local ffi = require "ffi"
local g, sin, cos, floor = love.graphics, math.sin, math.cos, math.floor
local name = arg[2] or "usage"
local target
local function has(word) return name:find(word, 1, true) ~= nil end
local function now() return love.timer.getTime() * 1000 end
local seed = 1
local function rnd(n) seed = seed * 16807 % 2147483647; return seed % n end

local function measure(step)
  step(0); step(0)
  local ms, start = {}, now()
  while #ms < 41 and (#ms < 3 or now() - start < 500) do
    local t = now()
    step(#ms / 60)
    ms[#ms + 1] = now() - t
  end
  table.sort(ms)
  print(("%s %.4f"):format(name, ms[floor(#ms / 2) + 1]))
end
local function finish() target[1]:newImageData(1, 1, 0, 0, 1, 1):release() end
local function frame(draw, t)
  g.setCanvas(target)
  g.clear(0, 0, 0, 1, false, 1)
  draw(t)
  g.setCanvas()
  finish()
end

local function make_shader(tint)
  local decl = "uniform mat4 model; uniform vec4 color;"
  if has "inst" then decl = "attribute vec4 m0, m1, m2, m3, color;\n#define model mat4(m0, m1, m2, m3)" end
  local shader = g.newShader(([[#pragma language glsl3
    varying vec4 shade;
    vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return shade * vec4(%.6f, 1, 1, 1); }]]):format(tint),
    ([[#pragma language glsl3
    %s
    attribute vec3 normal; uniform mat4 viewproj; varying vec4 shade;
    vec4 position(mat4 unused, vec4 pos) {
      vec3 n = mat3(model) * normal;
      shade = vec4(color.rgb * (0.3 + 0.7 * max(dot(n, vec3(0.36, 0.48, 0.8)), 0.0)), color.a);
      return viewproj * (model * vec4(pos.xyz, 1));
    }]]):format(decl))
  local f, a, b = 1 / math.tan(math.rad(30)), -501 / 499, -1000 / 499
  shader:send("viewproj", { f, 0, 0, 0, 0, f, 0, 0, 0, 0, a, b - 90 * a, 0, 0, -1, 90 })
  return shader
end

local function make_box(k)
  local half = { 0.3 - 0.02 * (k % 5), 0.3 - 0.02 * (floor(k / 5) % 5), 0.3 - 0.02 * (floor(k / 25) % 4) }
  local vertices, indices = {}, {}
  for f = 0, 5 do
    local a, sign = floor(f / 2) + 1, f % 2 == 1 and -1 or 1
    local u, v = a % 3 + 1, (a + 1) % 3 + 1
    for c = 0, 3 do
      local p = { 0, 0, 0, 0, 0, 0 }
      p[a], p[3 + a] = sign * half[a], sign
      p[u], p[v] = sign * half[u] * ((c == 1 or c == 2) and 1 or -1), half[v] * (c >= 2 and 1 or -1)
      vertices[#vertices + 1] = p
    end
    for _, i in ipairs { 1, 2, 3, 1, 3, 4 } do indices[#indices + 1] = f * 4 + i end
  end
  local format = { { "VertexPosition", "float", 3 }, { "normal", "float", 3 } }
  local mesh = g.newMesh(format, vertices, "triangles", "static")
  mesh:setVertexMap(indices)
  return mesh
end

-- Writes a column-major T * Ry(angle) * Rx(atan(3/4)) at m[k + 1 .. k + 16].
local function place(m, k, x, y, angle)
  local s, c = sin(angle), cos(angle)
  m[k + 1], m[k + 2], m[k + 3], m[k + 4] = c, 0, -s, 0
  m[k + 5], m[k + 6], m[k + 7], m[k + 8] = 0.6 * s, 0.8, 0.6 * c, 0
  m[k + 9], m[k + 10], m[k + 11], m[k + 12] = 0.8 * s, -0.6, 0.8 * c, 0
  m[k + 13], m[k + 14], m[k + 15], m[k + 16] = x, y, 0, 1
end
local function move(m, k, o, t)
  place(m, k, o.x + 0.2 * sin(t + o.phase), o.y + 0.2 * cos(t + o.phase), o.angle + t)
end

local function make_scene(w, h, gap, mixed)
  local meshes, shaders, objects = {}, {}, {}
  for k = 0, mixed and 99 or 0 do meshes[k] = make_box(k) end
  for k = 0, mixed and 3 or 0 do shaders[k] = make_shader(1 - 0.2 * k) end
  for i = 0, w * h - 1 do
    local o = { x = (i % w - (w - 1) / 2) * gap, y = (floor(i / w) - (h - 1) / 2) * gap, angle = i % 628 * 0.01,
      phase = i * 0.01, model = {}, color = { 0.4 + i % 7 * 0.1, 0.4 + i % 5 * 0.15, 0.4 + i % 3 * 0.3, 1 } }
    o.mesh = meshes[mixed and rnd(100) or 0]
    o.shader = shaders[mixed and rnd(4) or 0]
    place(o.model, 0, o.x, o.y, o.angle)
    objects[i + 1] = o
  end
  return objects
end

local function draw_each(objects)
  local animated = has "w3"
  return function(t)
    local shader
    for i = 1, #objects do
      local o = objects[i]
      if animated then move(o.model, 0, o, t) end
      if o.shader ~= shader then shader = o.shader; g.setShader(shader) end
      shader:send("model", "column", o.model)
      shader:send("color", o.color)
      g.draw(o.mesh)
    end
  end
end

local function draw_instanced(objects)
  local animated, mesh, format = has "w3", objects[1].mesh, {}
  for i, attribute in ipairs { "m0", "m1", "m2", "m3", "color" } do format[i] = { attribute, "float", 4 } end
  local data = love.data.newByteData(#objects * 80)
  local floats = ffi.cast("float *", data:getFFIPointer())
  for i, o in ipairs(objects) do
    place(floats, i * 20 - 21, o.x, o.y, o.angle)
    for c = 1, 4 do floats[i * 20 - 5 + c] = o.color[c] end
  end
  local instances = g.newMesh(format, data, "points", animated and "stream" or "static")
  for _, f in ipairs(format) do mesh:attachAttribute(f[1], instances, "perinstance") end
  return function(t)
    if animated then
      for i = 1, #objects do move(floats, i * 20 - 21, objects[i], t) end
      instances:setVertices(data)
    end
    g.setShader(objects[1].shader)
    g.drawInstanced(mesh, #objects)
  end
end

local function run_objects()
  local objects = has "w4" and make_scene(400, 250, 1.47) or make_scene(100, 100, 1, has "w2")
  local draw = (has "inst" and draw_instanced or draw_each)(objects)
  measure(function(t) frame(draw, t) end)
  frame(draw, 1)
end

local function run_build()
  local format = { { "VertexPosition", "float", 3 }, { "normal", "float", 3 }, { "VertexTexCoord", "float", 2 } }
  local function tables()
    local v = {}
    for y = 0, 999 do
      for x = 0, 999 do v[y * 1000 + x + 1] = { x * 0.1, y * 0.1, 0, 0, 0, 1, x / 999, y / 999 } end
    end
    return v
  end
  local function bytes()
    local data = love.data.newByteData(32e6)
    local v = ffi.cast("float *", data:getFFIPointer())
    for y = 0, 999 do
      for x = 0, 999 do
        local k = (y * 1000 + x) * 8
        v[k], v[k + 1], v[k + 5], v[k + 6], v[k + 7] = x * 0.1, y * 0.1, 1, x / 999, y / 999
      end
    end
    return data
  end
  local function indices()
    local data = love.data.newByteData(999 * 999 * 24)
    local out = ffi.cast("uint32_t *", data:getFFIPointer())
    for y = 0, 998 do
      for x = 0, 998 do
        local k, c = (y * 999 + x) * 6, y * 1000 + x
        out[k], out[k + 1], out[k + 2] = c, c + 1000, c + 1
        out[k + 3], out[k + 4], out[k + 5] = c + 1, c + 1000, c + 1001
      end
    end
    return data
  end
  local ready = not has "ffi" and tables()
  measure(function()
    local source = ready or bytes()
    local mesh = g.newMesh(format, source, "triangles", "static")
    if has "indexed" then
      local map = indices()
      mesh:setVertexMap(map, "uint32")
      map:release()
    end
    finish()
    mesh:release()
    if has "ffi" then source:release() end
  end)
end

function love.errorhandler(message) io.stderr:write(debug.traceback(tostring(message)), "\n"); os.exit(1) end

function love.run()
  target = { g.newCanvas(512, 512, { format = "rgba8" }), depthstencil = g.newCanvas(512, 512, { format = "depth24" }) }
  g.setDepthMode("less", true)
  g.setMeshCullMode("back")
  g.setFrontFaceWinding("cw") -- LÖVE flips the winding on canvases
  g.setBlendMode("none")
  if name:match "^w[1-4]" then run_objects()
  elseif has "w6" then run_build()
  elseif has "w8" then frame(draw_each(make_scene(1, 1, 1)), 0)
  else error "usage: love love WORKLOAD" end
  if os.getenv "BENCH_PNG" then
    local file = assert(io.open(os.getenv "BENCH_PNG", "wb"))
    file:write(target[1]:newImageData():encode("png"):getString())
    file:close()
  end
  return function() return 0 end
end
