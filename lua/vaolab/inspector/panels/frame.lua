-- What the scene's frames cost. The overlay's own work is in none of it.
local gui = require "vaolab.inspector.gui"
local live = require "vaolab.live"
local theme = require "vaolab.inspector.theme"
local words = require "vaolab.inspector.words"

local panel = { page = { at = 0 } }

local BUDGET_MS = 1000 / 60

---The least of 1, 2, 5, 10 and so on that reaches `ms`.
---@param ms number
---@return number
local function round_up(ms)
  local power = 10 ^ math.floor(math.log(math.max(ms, 0.01), 10))
  return power * (ms <= power and 1 or ms <= 2 * power and 2 or ms <= 5 * power and 5 or 10)
end

---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return integer y
local function draw_graph(x, y, width, height)
  local all, gutter = live.frame_times(), 5 * gui.column
  local step = math.max((width - gutter) // 120, 2)
  local times = table.move(all, math.max(#all - (width - gutter) // step + 1, 1), #all, 1, {})
  local sorted = table.move(times, 1, #times, 1, {})
  table.sort(sorted)
  local median, worst = sorted[#sorted // 2 + 1] or 0, sorted[#sorted] or 0
  gui.sheet:text(x, y, "Frame time", theme.bright, nil, true)
  gui.text_right(x + width, y, ("median %s · worst %s"):format(words.ms(median), words.ms(worst)), theme.dim)
  y = y + gui.line + gui.pad
  -- One slow frame, such as the first, must not flatten the rest.
  local top = round_up(math.min(worst, 4 * median))
  for i = 0, 2 do
    local level = y + height * i // 2
    gui.rule(x + gutter, level, width - gutter)
    gui.text_right(x + gutter - gui.column, level - gui.line // 2, ("%g"):format(top * (2 - i) / 2), theme.faint)
  end
  if #times < 20 then
    local note = "A still scene draws no frames."
    gui.sheet:text(x + gutter + gui.column, y + height // 4 - gui.line // 2, note, theme.faint)
  end
  for i, ms in ipairs(times) do
    local length = math.ceil(height * math.min(ms / top, 1))
    local color = ms > BUDGET_MS and theme.change or theme.accent
    gui.sheet:box(x + width - (#times - i + 1) * step, y + height - length, step - 1, length, color)
  end
  return y + height + gui.pad + gui.px(4)
end

---@param tiles string[][] Each a value and what it counts.
---@param x integer
---@param y integer
---@param width integer
---@return integer y
local function draw_tiles(tiles, x, y, width)
  local gap, height = gui.px(6), 2 * gui.line + gui.px(12)
  local each = (width + gap) // 3
  for i, tile in ipairs(tiles) do
    local left, top = x + (i - 1) % 3 * each, y + (i - 1) // 3 * (height + gap)
    gui.sheet:box(left, top, each - gap, height, theme.raised, gui.px(4))
    gui.sheet:text(left + gui.px(10), top + gui.px(6), tile[1], theme.bright, each - gui.px(20), true)
    gui.sheet:text(left + gui.px(10), top + gui.px(6) + gui.line, tile[2], theme.dim, each - gui.px(20))
  end
  return y + (#tiles + 2) // 3 * (height + gap) + gap
end

---@param rect vaolab.Rect
function panel.draw(rect)
  local stats = live.stats()
  gui.page(panel.page, rect, function(x, y, width)
    y = draw_graph(x, y, width, gui.clamp(rect.height // 4, gui.px(60), gui.px(200)))
    y = draw_tiles({
      { words.count(stats.draw_calls), "draw calls" },
      { words.count(stats.triangles), "triangles" },
      { words.count(stats.frame), "frames" },
      { words.count(stats.nodes_drawn), "nodes drawn" },
      { words.count(stats.nodes_culled), "nodes culled" },
      { words.count(stats.nodes), "nodes in all" },
      { words.bytes(stats.gpu_bytes), "GPU memory" },
      { words.bytes(stats.uploaded_bytes), "uploaded so far" },
      { words.count(stats.vaos_built), "VAOs built so far" },
      { words.count(stats.vaos), "VAOs" },
      { words.count(stats.buffers), "buffers" },
      { words.count(stats.programs), "programs" },
    }, x, y, width)
    y = gui.paragraph(x, y, width, stats.renderer, theme.faint)
    return gui.paragraph(x, y, width, "OpenGL " .. stats.gl_version, theme.faint)
  end)
end

return panel
