-- Runs one file of scene tests: vaolab check runner.lua -- FILE [WORDS]. ../README.md lists the globals that it gives.
local vl = require "vaolab"
local host = require "vaolab.host"

local file, only = assert(vl.args[1], "give a test file after --"), vl.args[2] or ""
local counts = { passed = 0, failed = 0, skipped = 0 }
local Skip = {}
local camera = vl.camera
local first_view = {
  position = camera.position, target = camera.target, up = camera.up,
  fov = camera.fov, height = camera.height, near = camera.near, far = camera.far,
}

local function show(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" or getmetatable(value) then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (math.type(key) and "" or tostring(key) .. " = ") .. show(item)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

-- Vectors, quaternions and matrices compare as the lists of their numbers.
local function plain(value)
  local fine, list = pcall(function() return { value:unpack() } end)
  return type(value) == "userdata" and fine and list or value
end

local function matches(found, wanted, tolerance)
  if found == wanted then return true end
  found, wanted = plain(found), plain(wanted)
  if type(found) == "number" and type(wanted) == "number" then return math.abs(found - wanted) <= tolerance end
  if type(found) ~= "table" or type(wanted) ~= "table" then return false end
  for key, item in pairs(wanted) do
    if not matches(found[key], item, tolerance) then return false end
  end
  for key in pairs(found) do
    if wanted[key] == nil then return false end
  end
  return true
end

-- Those that no test has looked at yet.
local events = {}

local function take_events()
  for _, event in ipairs(host.take_events()) do events[#events + 1] = event end
end

local function reset()
  vl.scene:clear()
  vl.scene.background = { 0, 0, 0, 1 }
  camera:set(first_view)
  vl.update, vl.on_key, vl.on_mouse, vl.on_resize, vl.on_event = nil, nil, nil, nil, nil
  collectgarbage()
  host.take_events()
  events = {}
end

local function run(body)
  body()
  take_events()
  for _, event in ipairs(events) do
    if event.event == "error" then error("an error event was not expected: " .. show(event), 0) end
  end
end

local function explain(problem)
  return getmetatable(problem) == Skip and problem or debug.traceback(tostring(problem), 2)
end

function _G.test(name, body)
  if not name:find(only, 1, true) then return end
  local fine, problem = xpcall(run, explain, body)
  local outcome = fine and "passed" or getmetatable(problem) == Skip and "skipped" or "failed"
  counts[outcome] = counts[outcome] + 1
  print(("%-8s%s%s"):format(outcome, name, fine and "" or "\n  " .. (problem.reason or problem)))
  reset()
end

function _G.skip(reason) error(setmetatable({ reason = reason }, Skip)) end

function _G.expect(condition, message)
  if not condition then error(message or "the condition does not hold", 2) end
  return condition
end

local function compare(found, wanted, tolerance)
  if matches(found, wanted, tolerance) then return end
  error(("found %s\n  wanted %s"):format(show(plain(found)), show(plain(wanted))), 3)
end

function _G.expect_equal(found, wanted) compare(found, wanted, 0) end

function _G.expect_near(found, wanted, tolerance) compare(found, wanted, tolerance or 1e-5) end

function _G.expect_pixel(image, x, y, color, tolerance)
  local found = { table.unpack({ image:pixel(x, y) }, 1, #color) }
  for i, channel in ipairs(found) do found[i] = channel / 255 end
  compare(found, color, tolerance or 1.5 / 255)
end

function _G.expect_contains(text, ...)
  for _, part in ipairs { ... } do
    if not text:find(part, 1, true) then error(("%s is not in %s"):format(show(part), show(text)), 2) end
  end
end

function _G.expect_error(code, body)
  local fine, problem = pcall(body)
  if fine then error(("there was no error; wanted %s"):format(code), 2) end
  if type(problem) ~= "table" or problem.code ~= code then error(("wanted %s, not: %s"):format(code, problem), 2) end
  return problem
end

function _G.events_of(kind, body)
  take_events()
  local first, found, rest = #events + 1, {}, {}
  body()
  take_events()
  for i, event in ipairs(events) do table.insert(i >= first and event.event == kind and found or rest, event) end
  events = rest
  return found
end

function _G.temp_path(name) return (os.getenv "TMPDIR" or "/tmp") .. "/" .. name end

function _G.write_file(name, content)
  host.write(_G.temp_path(name), content)
  return _G.temp_path(name)
end

function _G.shared_path(name)
  local path = (os.getenv "VAOLAB_SOURCE" or os.getenv "PWD" .. "/..") .. "/../shared/" .. name
  if not host.exists(path) then _G.skip(path .. " is missing") end
  return path
end

require(file:match "([^/]+)%.lua$")
print(("%d passed, %d failed, %d skipped"):format(counts.passed, counts.failed, counts.skipped))
if counts.failed > 0 or counts.passed + counts.skipped == 0 then error(file .. " did not pass", 0) end
