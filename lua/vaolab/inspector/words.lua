-- Numbers and events, as the overlay says them.
local theme = require "vaolab.inspector.theme"

local words = {}

local NO_BREAK = "\u{A0}"

---With a comma between thousands.
---@param count integer
---@return string
function words.count(count)
  if count < 1000 then
    return ("%d"):format(count)
  end
  return ("%s,%03d"):format(words.count(count // 1000), count % 1000)
end

---@param count integer
---@param one string
---@param many? string
---@return string
function words.counted(count, one, many)
  return words.count(count) .. " " .. (count == 1 and one or many or one .. "s")
end

---@param bytes number
---@return string
function words.bytes(bytes)
  if bytes < 1024 then
    return ("%d B"):format(bytes)
  end
  local power = math.min(math.floor(math.log(bytes, 1024)), 3)
  return ("%.1f %s"):format(bytes / 1024 ^ power, ({ "KiB", "MiB", "GiB" })[power])
end

---@param ms number
---@return string
function words.ms(ms)
  return (ms < 1 and "%.2f" or ms < 10 and "%.1f" or "%.0f"):format(ms) .. NO_BREAK .. "ms"
end

---A packing error.
---@param amount number
---@param unit? vl.ErrorUnit
---@return string
function words.loss(amount, unit)
  local number = (amount == 0 and "0" or amount < 1e-3 and "%.1e" or "%.3g"):format(amount):gsub("e%-0", "e-")
  return number .. (unit == "degrees" and "°" or "")
end

---An attribute's format, with its encoding.
---@param attribute vl.Attribute
---@return string
function words.format(attribute)
  return attribute.format .. (attribute.encoding and " " .. attribute.encoding or "")
end

---The part of a path after its last folder.
---@param path string
---@return string
function words.file(path)
  return path:match "[^/]*$"
end

---@param event vl.Event
---@return string
local function describe_relink(event)
  local parts = {}
  for name, move in pairs(event.locations) do
    parts[#parts + 1] = move[1] < 0 and ("%s new at %d"):format(name, move[2])
      or move[2] < 0 and ("%s gone from %d"):format(name, move[1])
      or table.concat({ name, move[1], "→", move[2] }, NO_BREAK)
  end
  table.sort(parts)
  parts[#parts + 1] = words.counted(event.vaos_rebuilt, "VAO") .. " rebuilt"
  parts[#parts + 1] = words.ms(event.ms)
  return ("%s relinked: %s"):format(event.program, table.concat(parts, ", "))
end

---"file:line", or as much of it as is known.
---@param problem { file: string, line: integer }|vl.Event
---@return string
function words.place(problem)
  local file = problem.file == "" and "vaolab" or words.file(problem.file)
  return problem.line > 0 and file .. ":" .. problem.line or file
end

---Nothing for a kind that the overlay does not show.
---@param event vl.Event
---@return string? text
---@return integer? color
function words.event(event)
  local kind = event.event
  if kind == "relinked" then
    return describe_relink(event), theme.change
  elseif kind == "loaded" then
    return ("%s loaded, %s"):format(words.file(event.file), words.ms(event.ms)), theme.good
  elseif kind == "error" or kind == "warning" then
    local text = ("%s: %s: %s [%s]"):format(words.place(event), kind, event.message, event.code)
    return text, kind == "error" and theme.bad or theme.change
  elseif kind == "vao_built" then
    local what = event.count > 1 and "" or (": %s with %s"):format(event.mesh, event.program)
    return ("%s built (%s)%s"):format(words.counted(event.count, "VAO"), event.reason, what), theme.faint
  elseif kind == "context_restored" then
    local buffers, vaos = words.counted(event.buffers, "buffer"), words.counted(event.vaos, "VAO")
    return ("context restored: %s and %s rebuilt, %s"):format(buffers, vaos, words.ms(event.ms)), theme.accent
  elseif kind == "image" then
    return event.file .. " written", theme.accent
  end
end

return words
