-- `vaolab export`: packed bytes, and the code that reads them.
local host = require "vaolab.host"
local report = require "vaolab.lab.report"
local subjects = require "vaolab.lab.subject"
local vl = require "vaolab"

---@param options vaolab.Options
return function(options)
  local layouts = subjects.layouts(options)
  if #layouts > 1 then
    host.fail("usage", "export takes one --layout. To weigh several against each other, use compare.")
  end
  local meshes = subjects.load(options).meshes
  local settings = { layout = layouts[1], prefix = options.prefix, force = options.force }
  local files = vl.export(meshes, options.output, settings)
  local layout, vertex_count = layouts[1] or meshes[1].layout, select(2, subjects.weigh(meshes))
  if options.json then
    local result = { layout = layout.text, stride = layout.size, mesh_count = #meshes, vertex_count = vertex_count }
    result.files = files
    return host.output(host.json(result, true))
  end
  local summary = ("%s, at %d bytes a vertex:"):format(report.size(vertex_count, #meshes), layout.size)
  host.output(summary .. "\n" .. table.concat(files, "\n"))
end
