-- Recent events, the newest first.
local gui = require "vaolab.inspector.gui"
local history = require "vaolab.inspector.history"
local state = require "vaolab.inspector.state"
local theme = require "vaolab.inspector.theme"
local ui = require "vaolab.ui"

local panel = { page = { at = 0 } }

---Since the first picture.
---@param at number
---@return string
local function clock_time(at)
  local tenths = math.max(math.floor((at - state.status.started_at) * 10), 0)
  return ("%d:%02d.%d"):format(tenths // 600, tenths // 10 % 60, tenths % 10)
end

---@param rect vaolab.Rect
function panel.draw(rect)
  gui.page(panel.page, rect, function(x, y, width)
    local entries, dot = history.entries, gui.px(4)
    local rail = x + gui.measure(clock_time(entries[1] and entries[#entries].at or 0)) + gui.px(14)
    local left = rail + gui.px(14)
    local columns = (x + width - left) // gui.column
    for i = #entries, 1, -1 do
      local entry = entries[i]
      local lines = entry.columns == columns and entry.lines or ui.wrap(entry.text, columns)
      local height = #lines * gui.line + gui.px(8)
      entry.lines, entry.columns = lines, columns
      if y + height > rect.y - gui.line and y < rect.y + rect.height then
        gui.sheet:box(rail, y + gui.line // 2, gui.px(1), i > 1 and height or 0, theme.rule)
        gui.sheet:box(rail - dot, y + gui.line // 2 - dot, 2 * dot + gui.px(1), 2 * dot + gui.px(1), entry.color, dot)
        gui.text_right(rail - gui.px(14), y, clock_time(entry.at), theme.faint)
        local color = entry.color == theme.faint and theme.dim or entry.color == theme.bad and theme.bad or theme.text
        for j, line in ipairs(lines) do
          gui.sheet:text(left, y + (j - 1) * gui.line, line, color)
        end
      end
      y = y + height
    end
    return y
  end)
end

return panel
