-- What shows without being asked for: a toast for each reload, and the banner of the error that stands.
local gui = require "vaolab.inspector.gui"
local host = require "vaolab.host"
local state = require "vaolab.inspector.state"
local theme = require "vaolab.inspector.theme"
local ui = require "vaolab.ui"
local words = require "vaolab.inspector.words"

local notices = {}

local TOAST_SECONDS, FADE_SECONDS, MOST_TOASTS, TOAST_LINES = 4, 0.3, 3, 6
local MESSAGE_LINES, LINES_AROUND, DETAIL_LINES = 4, 2, 3

local toasts = {} ---@type { text: string, color: integer, at: number }[]

---@param text string
---@param color integer
---@param at number
function notices.toast(text, color, at)
  toasts[#toasts + 1] = { text = text, color = color, at = at }
  if #toasts > MOST_TOASTS then
    table.remove(toasts, 1)
  end
end

---@param text string
---@param columns integer
---@param most integer
---@return string[]
local function wrap_at_most(text, columns, most)
  local lines = ui.wrap(text, columns)
  -- The last line gets all the rest, so that painting ends it in an ellipsis.
  lines[most] = lines[most] and table.concat(lines, " ", most)
  return { table.unpack(lines, 1, most) }
end

---@param area vaolab.Rect
---@return boolean shown
function notices.draw_toasts(area)
  while toasts[1] and gui.now - toasts[1].at >= TOAST_SECONDS do
    table.remove(toasts, 1)
  end
  local bottom, indent, inset = area.y + area.height - gui.pad, gui.pad + 2 * gui.column, gui.px(6)
  local room = math.min(area.width - 3 * gui.pad - indent, 100 * gui.column)
  for i = #toasts, 1, -1 do
    local toast, widest = toasts[i], 0
    local left = TOAST_SECONDS - (gui.now - toast.at)
    local opacity, lines = math.min(left / FADE_SECONDS, 1), wrap_at_most(toast.text, room // gui.column, TOAST_LINES)
    for _, line in ipairs(lines) do
      widest = math.min(math.max(widest, gui.measure(line)), room)
    end
    local height = #lines * gui.line + 2 * inset
    local card = gui.rect(area.x + gui.pad, bottom - height, indent + widest + gui.pad, height)
    gui.wake_in(left - FADE_SECONDS)
    if card.y >= area.y then
      gui.card(card, opacity)
      gui.sheet:text(card.x + gui.pad, card.y + inset - gui.px(1), "●", theme.fade(toast.color, opacity))
      for j, line in ipairs(lines) do
        local y = card.y + inset + (j - 1) * gui.line
        gui.sheet:text(card.x + indent, y, line, theme.fade(theme.text, opacity), room)
      end
    end
    bottom = card.y - inset
  end
  return #toasts > 0
end

---The source around the standing error, as it was when that came, and what else its detail says.
---@type { lines: { number: integer, text: string }[], detail: string[] }?
local excerpt
local folded = false

---Makes the banner read its source again.
function notices.new_problem()
  excerpt, folded = nil, false
end

---@param problem vaolab.Problem
local function read_excerpt(problem)
  local lines, detail, number, blamed = {}, {}, 0, nil
  local readable, source = false, ""
  if problem.line > 0 then
    readable, source = pcall(host.read, problem.file)
  end
  for line in (readable and source:gsub("\r\n?", "\n"):gsub("\n?$", "\n", 1) or ""):gmatch "(.-)\n" do
    number = number + 1
    blamed = number == problem.line and line:match "%S.*%S" or blamed
    if number > problem.line + LINES_AROUND then
      break
    elseif number >= problem.line - LINES_AROUND then
      lines[#lines + 1] = { number = number, text = line:sub(1, 2000):gsub("\t", "    ") }
    end
  end
  for line in problem.detail:gmatch "[^\n]+" do
    local repeats_source = blamed and (line:find(blamed, 1, true) or line:find "^[%s|^~]*$")
    local text = line:gsub("^%s+", ""):gsub("\t", " ")
    if #detail < DETAIL_LINES and not repeats_source and text ~= detail[#detail] then
      detail[#detail + 1] = text
    end
  end
  return { lines = lines, detail = detail }
end

---@param problem vaolab.Problem
---@param y integer
---@param width integer
local function draw_title(problem, y, width)
  local right = gui.text_right(width - gui.pad, y, folded and "▾" or "▴", theme.dim) - gui.column
  right = gui.text_right(right, y, problem.code, theme.fade(theme.bad, 0.8)) - 2 * gui.column
  local x = gui.sheet:text(gui.pad, y, "error ", theme.bad, nil, true)
  x = gui.name(x, y, words.place(problem), theme.bright, right - x, true) + gui.column
  if folded then
    gui.sheet:text(x, y, problem.message, theme.text, right - x)
  end
end

---@param problem vaolab.Problem
---@param lines { number: integer, text: string }[]
---@param y integer
---@param width integer
local function draw_source(problem, lines, y, width)
  local gutter = gui.pad + gui.measure(tostring(lines[#lines].number)) + 2 * gui.column
  gui.sheet:box(gui.pad, y, width - 2 * gui.pad, #lines * gui.line + gui.px(8), theme.panel, gui.px(4))
  for i, line in ipairs(lines) do
    local top, blamed = y + gui.px(4) + (i - 1) * gui.line, line.number == problem.line
    if blamed then
      gui.sheet:box(gui.pad, top, width - 2 * gui.pad, gui.line, theme.bad_line)
    end
    gui.text_right(gutter - gui.column, top, tostring(line.number), blamed and theme.bad or theme.faint)
    local x = gutter + gui.column
    gui.sheet:text(x, top, line.text, blamed and theme.bright or theme.dim, width - 2 * gui.pad - x)
  end
end

---Across the top of the window. A click folds it to one line.
---@param width integer
---@return integer height
function notices.draw_banner(width)
  local problem, gap, room = state.status.problem, gui.px(8), width - 2 * gui.pad
  if not problem then
    return 0
  end
  excerpt = excerpt or read_excerpt(problem)
  local message = folded and {} or wrap_at_most(problem.message, room // gui.column, MESSAGE_LINES)
  local lines, detail = folded and {} or excerpt.lines, folded and {} or excerpt.detail
  local source_height = lines[1] and #lines * gui.line + 2 * gap + (detail[1] and gap // 2 or 0) or 0
  local height = (1 + #message + #detail) * gui.line + source_height + 2 * gap + gui.px(2)
  gui.region("banner", 0, 0, width, height, {
    click = function()
      folded = not folded
    end,
  })
  gui.sheet:box(0, 0, width, height, theme.bad_ground)
  gui.sheet:box(0, height - gui.px(2), width, gui.px(2), theme.bad)
  draw_title(problem, gap, width)
  for i, line in ipairs(message) do
    gui.sheet:text(gui.pad, gap + i * gui.line, line, theme.bright, room)
  end
  local y = gap + (1 + #message) * gui.line
  if lines[1] then
    draw_source(problem, lines, y + gap // 2 + gui.px(2), width)
  end
  for i, line in ipairs(detail) do
    gui.sheet:text(gui.pad, y + source_height + (i - 1) * gui.line, line, theme.dim, room)
  end
  return height
end

return notices
