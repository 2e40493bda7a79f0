-- Tables for the terminal.
local columns = {}

---Pads each cell to the width of its column.
---@param rows any[][]
---@return string
function columns.align(rows)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      row[column] = tostring(cell):gsub("%c", " ")
      widths[column] = math.max(widths[column] or 0, utf8.len(row[column]) or #row[column])
    end
  end
  for i, row in ipairs(rows) do
    for column = 1, #row - 1 do
      row[column] = row[column] .. (" "):rep(widths[column] - (utf8.len(row[column]) or #row[column]))
    end
    lines[i] = table.concat(row, "  "):gsub(" +$", "")
  end
  return table.concat(lines, "\n")
end

return columns
