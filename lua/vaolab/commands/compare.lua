-- `vaolab compare`: what each layout saves and costs, as tables, JSON and a contact sheet.
local columns = require "vaolab.columns"
local comparison = require "vaolab.lab.comparison"
local contact_sheet = require "vaolab.lab.contact_sheet"
local host = require "vaolab.host"
local report = require "vaolab.lab.report"
local subjects = require "vaolab.lab.subject"
local vl = require "vaolab"

local VIEWS, ROUNDS = 6, 21
local UNTIMED = [[
A draw time is missing where the script's shaders cannot decode the layout: its pictures were drawn from
values decoded beforehand. To time it, give the program a layout and #include <vaolab/inputs.glsl>.]]

---@param findings vaolab.Findings
---@param original vaolab.Findings
---@return any[]
local function summary_row(findings, original)
  local time, picture = findings.time, findings.picture
  ---@type any[]
  local row = {
    findings.label,
    findings.stride,
    findings.total_bytes,
    time and ("%.2f (%.2f to %.2f)"):format(time.median_ms, time.low_ms, time.high_ms) or "not measured",
  }
  if findings ~= original then
    row[3] = ("%d (%.0f%%)"):format(row[3], 100 * row[3] / math.max(original.total_bytes, 1))
    row[5] = time and time.verdict .. (time.verdict == "within noise" and "" or (", %.2fx"):format(time.ratio)) or ""
    row[6], row[7] = report.psnr(picture), picture.worst .. "/255"
  end
  return row
end

---@param variant vaolab.Variant
---@param rows any[][]
local function add_error_rows(variant, rows)
  local findings = variant.findings
  for i, attribute in ipairs(variant.layout.attributes) do
    local errors = findings.errors[attribute.name]
    rows[#rows + 1] = {
      i == 1 and findings.label or "",
      attribute.name,
      report.format(attribute),
      attribute.size,
      report.error(errors.max, errors.unit),
      report.error(errors.rms),
      errors.clamped,
    }
  end
  rows[#rows + 1] = findings.padding > 0 and { "", "(padding)", "", findings.padding } or nil
  for _, name in ipairs(findings.dropped) do
    rows[#rows + 1] = { "", name, "dropped" }
  end
end

---@param variants vaolab.Variant[]
---@param result table What `--json` prints.
---@return string
local function describe(variants, result)
  local summary = {
    { "layout", "stride", "total bytes", "draw ms (quartiles)", "against float32", "PSNR", "worst pixel" },
  }
  local errors = { { "layout", "attribute", "format", "bytes", "max error", "rms", "clamped" } }
  local note
  for i, variant in ipairs(variants) do
    summary[i + 1] = summary_row(variant.findings, variants[1].findings)
    if i > 1 then
      add_error_rows(variant, errors)
    end
    if variant.decoded then
      note = UNTIMED
    end
  end
  local heading = ("%s; %s at %dx%d; %s on %s"):format(
    report.size(result.vertex_count, result.mesh_count),
    report.count(result.views, "view"),
    result.width,
    result.height,
    report.count(result.frames, "timed frame"),
    result.renderer
  )
  return table.concat({ heading, columns.align(summary), columns.align(errors), note }, "\n\n")
end

---@param options vaolab.Options
return function(options)
  local layouts = subjects.layouts(options)
  local subject = subjects.load(options)
  layouts[1] = layouts[1] or vl.fit(subject.meshes, nil, { closest = true }).layout
  local width, height = vl.size()
  local size = { width = width, height = height }
  local settings = { size = size, views = options.views or VIEWS, rounds = options.frames or ROUNDS }
  local variants = comparison.run(subject, layouts, settings)
  local result = {
    mesh_count = #subject.meshes,
    vertex_count = select(2, subjects.weigh(subject.meshes)),
    width = size.width,
    height = size.height,
    views = settings.views,
    frames = settings.rounds,
    renderer = vl.stats().renderer,
    original = variants[1].findings,
    layouts = {},
  }
  for i = 2, #variants do
    result.layouts[i - 1] = variants[i].findings
  end
  host.output(options.json and host.json(result, true) or describe(variants, result))
  if options.output then
    contact_sheet.draw(variants):save(options.output)
  end
end
