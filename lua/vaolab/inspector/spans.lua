-- A vertex as runs of bytes: its attributes in the order of memory, and the padding between them.
local spans = {}

---@class vaolab.Span
---@field offset integer
---@field size integer
---@field stream integer
---@field component integer Bytes in one stored number; the whole word for the 10-bit formats.
---@field attribute? vl.Attribute None for padding.

---@param format string
---@return integer
local function component_size(format)
  local bits = format:match "^%a+(%d+)"
  return ({ ["8"] = 1, ["16"] = 2, ["64"] = 8 })[bits] or 4
end

---@param layout vl.Layout
---@param stream integer
---@return vaolab.Span[]
function spans.of_stream(layout, stream)
  local attributes, list, reached = {}, {}, 0
  for _, attribute in ipairs(layout.attributes) do
    attributes[#attributes + 1] = attribute.stream == stream and attribute or nil
  end
  table.sort(attributes, function(a, b)
    return a.offset < b.offset
  end)
  for i = 1, #attributes + 1 do
    local attribute = attributes[i]
    local offset = attribute and attribute.offset or layout.strides[stream]
    if offset > reached then
      list[#list + 1] = { offset = reached, size = offset - reached, stream = stream, component = 1 }
    end
    if attribute then
      local size, component = attribute.size, component_size(attribute.format)
      list[#list + 1] = { offset = offset, size = size, stream = stream, component = component, attribute = attribute }
      reached = math.max(reached, offset + size)
    end
  end
  return list
end

return spans
