-- `vaolab fit`: the smallest layout within the budgets.
local columns = require "vaolab.columns"
local host = require "vaolab.host"
local report = require "vaolab.lab.report"
local subjects = require "vaolab.lab.subject"
local vl = require "vaolab"

---The words of a repeated option, each of which may hold several.
---@param values? string[]
---@return fun(): string?
local function each_word(values)
  return table.concat(values or {}, ","):gmatch "[^,%s]+"
end

---@param options vaolab.Options
---@return table<string, number|false>
local function read_budgets(options)
  local budgets = {}
  for word in each_word(options.max_error) do
    local name, digits = word:match "^(.+)=(.*)$"
    local budget = tonumber(digits)
    if not (budget and budget >= 0) then
      local message = '--max-error takes a name and a number from 0 up, such as normal=0.5, not "%s".'
      host.fail("usage", message:format(word))
    end
    budgets[name] = budget
  end
  for name in each_word(options.drop) do
    budgets[name] = false
  end
  return budgets
end

---@param result table What `--json` prints.
---@param layout vl.Layout
---@return string
local function describe(result, layout)
  local rows = { { "attribute", "format", "offset", "bytes", "max error", "rms", "budget" } }
  for i, attribute in ipairs(layout.attributes) do
    local errors = result.errors[attribute.name]
    rows[i + 1] = {
      attribute.name,
      report.format(attribute),
      attribute.offset,
      attribute.size,
      report.error(errors.max, errors.unit),
      report.error(errors.rms),
      report.error(errors.budget) .. (errors.max > errors.budget and "  (over)" or ""),
    }
  end
  local summary = ("%d bytes a vertex, from %.4g: %d bytes, from %d, for %s"):format(
    result.stride,
    result.original_bytes / math.max(result.vertex_count, 1),
    result.bytes,
    result.original_bytes,
    report.size(result.vertex_count, result.mesh_count)
  )
  return table.concat({ summary, columns.align(rows), result.layout }, "\n\n")
end

---@param options vaolab.Options
return function(options)
  local budgets = read_budgets(options)
  local meshes = subjects.load(options).meshes
  local fit = vl.fit(meshes, budgets, { max_stride = options.max_stride, closest = true })
  local original_bytes, vertex_count = subjects.weigh(meshes)
  local result = {
    layout = fit.layout.text,
    stride = fit.stride,
    padding = fit.layout.padding,
    errors = fit.errors,
    met = fit.met,
    mesh_count = #meshes,
    vertex_count = vertex_count,
    bytes = vertex_count * fit.stride,
    original_bytes = original_bytes,
  }
  host.output(options.json and host.json(result, true) or describe(result, fit.layout))
  if fit.problem then
    host.fail("fit-impossible", fit.problem, options.file)
  end
end
