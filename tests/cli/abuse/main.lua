-- Calls all that can be reached from `vl` and its objects, with good arguments of which one is spoilt.
-- vaolab check main.lua --frames 3 -- SEED ROUNDS, in a folder that it may write to.
local good = require "calls"
local vl = require "vaolab"

local seed, rounds = tonumber(vl.args[1]), tonumber(vl.args[2])
local RAISED = {}

local function sorted_keys(map)
  local keys = {}
  for key in next, map do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

local KINDS = sorted_keys(good.makers)

-- The objects of one call.
local function fresh_objects()
  return setmetatable({}, { __index = function(have, kind)
    have[kind] = good.makers[kind](have)
    return have[kind]
  end })
end

local function release(object) pcall(function() object:release() end) pcall(function() object:remove() end) end

local function release_all(have)
  for _, object in next, have do release(object) end
end

local function hostile(base, action)
  local metatable = {}
  for event in ("index newindex len pairs call tostring concat eq lt le add mul unm close"):gmatch "%S+" do
    metatable["__" .. event] = action
  end
  return setmetatable(base, metatable)
end

local function raise() error(RAISED) end

local function nested(depth)
  local inner = { 1 }
  for _ = 1, depth do inner = { inner } end
  return inner
end

-- Each gives what to put in place of `was`.
local spoilers = {
  thread = function() return coroutine.create(print) end,
  file = function() return io.stdout end,
  released = function(_, was) return release(was) or was end,
  other_object = function(have) return have[KINDS[math.random(#KINDS)]] end,
  other_released = function(have) return release(have.mesh) or have.mesh end,
  raising = function() return hostile({}, raise) end,
  raising_copy = function(_, was) return hostile(type(was) == "table" and was or { was }, raise) end,
  releasing = function(have, was)
    local holder = type(was) == "table" and was or {}
    return hostile(holder, function() return setmetatable(holder, nil) and release_all(have) end)
  end,
  raising_function = function() return raise end,
  releasing_function = function(have)
    local program = good.makers.program(fresh_objects())
    return function() return release_all(have) or program end
  end,
  cycle = function()
    local ring = {}
    ring[1], ring.next = ring, ring
    return ring
  end,
  deep = function() return nested(300) end,
  sparse = function()
    local holes = {}
    for power = 50, 0, -1 do holes[1 << power] = 1 end
    return holes
  end,
  wrapped = function(_, was) return { was, was } end,
  table = function() return {} end,
  none = function() end,
}
for name, value in pairs {
  nan = 0 / 0, infinity = math.huge, below = -math.huge, zero = 0, negative = -1, fraction = 0.5, tiny = 1e-44,
  large = 3e38, huge = 1e300, short = 65536, int = 1 << 31, unsigned = 1 << 32, most = math.maxinteger,
  least = math.mininteger, many = (1 << 28) - 1, yes = true, no = false, empty = "", word = "%s%n", number = "1",
  zero_byte = "a\0b", broken = "\xff\xfe", long = ("x"):rep(5000),
} do
  spoilers[name] = function() return value end
end
local SPOILERS = sorted_keys(spoilers)

-- Every function and method, and every operator and field of every kind of object.
local targets = {}

local function add_functions(path, holder)
  for _, key in ipairs(sorted_keys(holder)) do
    local value, name = rawget(holder, key), path .. "." .. key
    if type(value) == "function" or type(value) == "table" and (debug.getmetatable(value) or {}).__call then
      targets[#targets + 1] = { name = name, key = key, call = value }
    end
    if type(value) == "table" then add_functions(name, value) end
  end
end

local function add_members(kind, object)
  local function add(key, call, by_lua)
    targets[#targets + 1] = { name = kind .. "." .. key, key = key, kind = kind, call = call, by_lua = by_lua }
  end
  local metatable = debug.getmetatable(object)
  local methods = metatable.methods or metatable.__index
  if type(methods) == "function" then methods = select(2, debug.getupvalue(methods, 1)) end
  for _, key in ipairs(sorted_keys(methods)) do add(key, methods[key]) end
  for _, key in ipairs(sorted_keys(metatable)) do
    -- A pass whose handle is collected goes on being drawn, with no way left to release it.
    if type(metatable[key]) == "function" and kind .. key ~= "pass__gc" then add(key, metatable[key], true) end
  end
  for _, key in ipairs(sorted_keys(metatable.fields or {})) do
    add(key, function(self) return metatable.__index(self, key) end, true)
    add(key .. "=", function(self, value) metatable.__newindex(self, key, value) end, true)
  end
end

add_functions("vl", vl)
add_functions("vl.programs", vl.programs)
-- These also keep the shader and the model in their caches.
local kept = fresh_objects()
for _, kind in ipairs(KINDS) do add_members(kind, kept[kind]) end
kept.image:save "picture.png"

local function good_calls(target, have)
  local lists = { (good.calls[target.name] or good.calls[target.key] or good.guesses)(have) }
  for _, list in ipairs(lists) do
    if target.kind then table.insert(list, 1, have[target.kind]) end
  end
  return lists
end

-- Each is a table, a key in it and a path.
local function list_places(holder, path, places)
  for _, key in ipairs(sorted_keys(holder)) do
    places[#places + 1] = { holder, key, path .. "." .. key }
    local inner = holder[key]
    if type(inner) == "table" and not getmetatable(inner) then list_places(inner, path .. "." .. key, places) end
  end
  return places
end

-- Until the function that it gives is called, each step of the collector runs a finalizer that does harm.
local function haunt(have, places)
  local patience, metatable = math.random(6), {}
  function metatable.__gc()
    if not patience then return end
    setmetatable({}, metatable)
    patience = patience - 1
    if patience > 0 then return end
    release_all(have)
    pcall(tostring, kept.layout)
    for _, place in ipairs(places) do rawset(place[1], place[2], nil) end
    raise()
  end
  setmetatable({}, metatable)
  collectgarbage("incremental", 4, 1000, 20)
  collectgarbage()
  return function()
    patience = nil
    collectgarbage("incremental", 200, 100, 13)
  end
end

local faults, tally = {}, { accepted = 0, refused = 0 }

local function judge(what, fine, problem)
  if fine or problem == RAISED then return end
  local code = type(problem) == "table" and problem.code
  if code and code ~= "gl-error" and code ~= "vao-mismatch" or problem == "not enough memory" then return end
  faults[#faults + 1] = what .. ": " .. tostring(problem):sub(1, 200)
end

-- What was accepted must also draw, or be refused then.
local function draw(what, have, result)
  judge(what .. ", then shown", pcall(tostring, type(result) == "userdata" and result))
  if rawget(have, "node") then judge(what .. ", then a pass", pcall(function() return have.pass end)) end
  judge(what .. ", then drawn", pcall(vl.capture, { width = 4, height = 4 }))
end

local function abuse(target)
  local have = fresh_objects()
  local arguments = good_calls(target, have)[target.working[math.random(#target.working)]]
  local count, places = #arguments, list_places(arguments, target.name, {})
  local place = places[math.random(#places + 1)] or { arguments, count + 1, target.name .. ".extra" }
  local how, haunted = SPOILERS[math.random(#SPOILERS)], math.random(12) == 1
  local holder, key, what = place[1], place[2], place[3] .. " = " .. (haunted and "haunted" or how)
  if os.getenv "ABUSE_TRACE" then print(what) end
  if not haunted then holder[key] = spoilers[how](have, holder[key]) end
  local stop = haunted and haunt(have, places)
  local fine, result = pcall(target.call, table.unpack(arguments, 1, count + 1))
  if stop then stop() end
  tally[fine and "accepted" or "refused"] = tally[fine and "accepted" or "refused"] + 1
  -- Lua itself never calls an operator with a stranger for `self`, so a plain message will do there.
  if not target.by_lua then judge(what, fine, result) end
  local nonsense = not haunted and (how == "thread" or how == "file") and (holder ~= arguments or key <= count)
  -- A chooser only hands things on, and they are checked where they arrive.
  local passes_on = what:find "^vl.programs" or what:find "%.material%."
  if fine and nonsense and not passes_on and (good.calls[target.name] or good.calls[target.key]) then
    faults[#faults + 1] = what .. ": it was accepted"
  end
  if fine then draw(what, have, result) end
  if fine and type(result) == "userdata" then release(result) end
  release_all(have)
end

-- Notes which of a target's calls work, so that the abuse gets past its first check.
local function try(target)
  local refusal
  target.working = {}
  for i = 1, #good_calls(target, kept) do
    local have = fresh_objects()
    local fine, result = pcall(target.call, table.unpack(good_calls(target, have)[i]))
    if fine then target.working[#target.working + 1] = i else refusal = result end
    if fine then draw(target.name, have, result) end
    if fine and type(result) == "userdata" then release(result) end
    release_all(have)
  end
  if #target.working > 0 then return end
  if not target.by_lua then
    faults[#faults + 1] = ("%s needs a good call in calls.lua: %s"):format(target.name, refusal)
  end
  target.working[1] = 1
end

local function live_objects()
  require("vaolab.host").take_events()
  collectgarbage()
  collectgarbage()
  vl.capture { width = 4, height = 4 }
  local stats = vl.stats()
  return ("%d buffers, %d VAOs, %d framebuffers"):format(stats.buffers, stats.vaos, stats.framebuffers)
end

for _, target in ipairs(targets) do try(target) end
local before = live_objects()
math.randomseed(seed)
for _ = 1, rounds do
  for _, target in ipairs(targets) do
    local size = #list_places(good_calls(target, kept)[target.working[1]], "", {})
    for _ = 1, target.by_lua and 1 or 1 + size // 2 do abuse(target) end
  end
  require("vaolab.host").take_events()
end
local after = live_objects()
if after ~= before then faults[#faults + 1] = ("there were %s, and now there are %s"):format(before, after) end
print(("%d targets; %d calls refused, %d accepted"):format(#targets, tally.refused, tally.accepted))
print(table.concat(faults, "\n"))
vl.quit(#faults > 0 and 1 or 0)
