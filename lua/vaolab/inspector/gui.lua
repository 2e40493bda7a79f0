-- Immediate-mode parts. Each frame paints everything anew, and notes the regions that the pointer can then act on.
local theme = require "vaolab.inspector.theme"
local ui = require "vaolab.ui"
local vl = require "vaolab"

---@class vaolab.Rect
---@field x integer
---@field y integer
---@field width integer
---@field height integer

---@class vaolab.Actions
---@field click? fun()
---@field drag? fun(x: number, y: number) From the press on.
---@field wheel? fun(right: number, down: number)
---@field follows_pointer? boolean It looks different as the pointer moves within it.

---@class vaolab.Region: vaolab.Rect
---@field id any
---@field actions vaolab.Actions

---@class vaolab.gui
---@field sheet vaolab.Sheet
---@field column integer The width of a character.
---@field line integer The height of a line of text.
---@field row integer The height of a table's row or a button.
---@field pad integer Between a card's edge and its content.
---@field wake number Seconds until the next frame that something on screen needs.
local gui = { now = 0.0, scale = 1.0 }

local NONE, floor = {}, math.floor
local regions = {} ---@type vaolab.Region[]
local hovered, held ---@type vaolab.Region?, vaolab.Region?
local clip ---@type vaolab.Rect?
local pointer_x, pointer_y = -1.0, -1.0
local font_size, sheet_node ---@type integer?, vl.Node?

---Points as whole pixels.
---@param points number
---@return integer
function gui.px(points)
  return floor(points * gui.scale + 0.5)
end

---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return vaolab.Rect
function gui.rect(x, y, width, height)
  return { x = x, y = y, width = math.max(width, 0), height = math.max(height, 0) }
end

---@param value number
---@param lowest number
---@param highest number
---@return any
function gui.clamp(value, lowest, highest)
  return math.max(math.min(value, highest), lowest)
end

---Starts a frame.
---@param scale number
function gui.begin(scale)
  -- In a small window on a dense display, fitting matters more than size.
  scale = gui.clamp(vl.size() / 640, 1, scale)
  gui.scale, gui.now, gui.wake, regions, clip = scale, vl.clock(), math.huge, {}, nil
  local size = gui.clamp(gui.px(vl.size() / scale < 1400 and 12 or 13), 6, 96)
  if size ~= font_size then
    if sheet_node then
      sheet_node:remove()
    end
    font_size, gui.sheet, sheet_node = size, ui.sheet(size)
    gui.column, gui.line = gui.sheet.advance, gui.sheet.line_height
    gui.row, gui.pad = gui.line + 2 * gui.px(1), gui.px(12)
  end
  gui.sheet:clear()
end

---@param seconds number
function gui.wake_in(seconds)
  gui.wake = math.min(gui.wake, math.max(seconds, 0))
end

---@param text string
---@return integer pixels
function gui.measure(text)
  return ui.columns(text) * gui.column
end

---Limits painting and regions to a rectangle, or with none lifts the limit.
---@param rect? vaolab.Rect
function gui.clip(rect)
  clip = rect
  if rect then
    gui.sheet:clip(rect.x, rect.y, rect.width, rect.height)
  else
    gui.sheet:clip()
  end
end

---Lets the pointer act on a rectangle. Later regions lie on top.
---@param id any The same from frame to frame.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@param actions? vaolab.Actions With none it only keeps the pointer from the scene.
---@return boolean lit Whether the pointer is on it or holds it.
function gui.region(id, x, y, width, height, actions)
  if clip then
    local bottom = math.min(y + height, clip.y + clip.height)
    y = math.max(y, clip.y)
    height = bottom - y
  end
  regions[#regions + 1] = { id = id, x = x, y = y, width = width, height = height, actions = actions or NONE }
  return (held or hovered or NONE).id == id
end

---One region for a list, where one for each row would cost more than painting it.
---@param id any
---@param first vaolab.Rect Its first row.
---@param count integer
---@param click fun(place: integer)
---@return integer? pointed The row that the pointer is on, from 1.
function gui.rows(id, first, count, click)
  local top, height = first.y, first.height
  local function place()
    return gui.clamp(math.floor((pointer_y - top) / height) + 1, 1, count)
  end
  local actions = {
    follows_pointer = true,
    click = function()
      click(place())
    end,
  }
  return gui.region(id, first.x, top, first.width, count * height, actions) and place() or nil
end

---@param wanted? string An action that it must have.
---@return vaolab.Region?
local function region_at_pointer(wanted)
  for i = #regions, 1, -1 do
    local region = regions[i]
    local x, y = pointer_x - region.x, pointer_y - region.y
    if x >= 0 and y >= 0 and x < region.width and y < region.height and (not wanted or region.actions[wanted]) then
      return region
    end
  end
end

---@param mouse vl.Mouse
---@return boolean taken
---@return boolean changed
function gui.mouse(mouse)
  pointer_x, pointer_y = mouse.x, mouse.y
  local before = hovered
  hovered = region_at_pointer()
  local region, is_stray = held or hovered, mouse.action == "release" and not held
  if mouse.action == "press" then
    held = region
  elseif mouse.action == "release" then
    if held and hovered and held.id == hovered.id and mouse.button == "left" and hovered.actions.click then
      hovered.actions.click()
    end
    held = nil
  elseif mouse.action == "wheel" then
    local scroller = region_at_pointer "wheel"
    if scroller and mouse.shift then
      scroller.actions.wheel(-mouse.dy, 0)
    elseif scroller then
      scroller.actions.wheel(-mouse.dx, -mouse.dy)
    end
  end
  local drag = held and held.actions.drag
  if drag then
    drag(mouse.x, mouse.y)
  end
  local acted = region and (drag or region.actions.follows_pointer or mouse.action ~= "move")
  return region ~= nil and not is_stray, not not acted or (before or NONE).id ~= (hovered or NONE).id
end

---Text that ends at `right`.
---@param right integer
---@param y integer
---@param text string
---@param color integer
---@param bold? boolean
---@return integer left
function gui.text_right(right, y, text, color, bold)
  local left = right - gui.measure(text)
  gui.sheet:text(left, y, text, color, nil, bold)
  return left
end

---A name, shortened in its middle to fit.
---@param x integer
---@param y integer
---@param name string
---@param color integer
---@param room integer
---@param bold? boolean
---@return integer x Where it ends.
function gui.name(x, y, name, color, room, bold)
  return gui.sheet:text(x, y, ui.shorten(name, room // gui.column), color, room, bold)
end

---Wrapped text.
---@param x integer
---@param y integer
---@param width integer
---@param text string
---@param color integer
---@return integer y Below it.
function gui.paragraph(x, y, width, text, color)
  for _, line in ipairs(ui.wrap(text, width // gui.column)) do
    gui.sheet:text(x, y, line, color)
    y = y + gui.line
  end
  return y
end

---A floating surface with a border and a shadow.
---@param rect vaolab.Rect
---@param opacity? number
function gui.card(rect, opacity)
  local sheet, reach, edge, radius = gui.sheet, gui.px(8), math.max(gui.px(1), 1), gui.px(6)
  local x, y, width, height = rect.x, rect.y, rect.width, rect.height
  opacity = opacity or 1
  local shadow = theme.fade(theme.shadow, opacity)
  sheet:box(x - reach, y - reach // 2, width + 2 * reach, height + 2 * reach, shadow, 2 * reach, 2 * reach)
  sheet:box(x, y, width, height, theme.fade(theme.rule, opacity), radius)
  sheet:box(x + edge, y + edge, width - 2 * edge, height - 2 * edge, theme.fade(theme.panel, opacity), radius - edge)
end

---@param x integer
---@param y integer
---@param width integer
function gui.rule(x, y, width)
  gui.sheet:box(x, y, width, math.max(gui.px(1), 1), theme.rule)
end

---@param label string
---@return integer pixels With the gap after it.
function gui.chip_width(label)
  return gui.measure(label) + 2 * gui.column + gui.px(4)
end

---A small button.
---@param id any
---@param x integer
---@param y integer
---@param label string
---@param color? integer Shows it as chosen.
---@param click fun()
---@return integer x For the next.
function gui.chip(id, x, y, label, color, click)
  local width = gui.chip_width(label) - gui.px(4)
  local lit = gui.region(id, x, y, width, gui.row, { click = click })
  local ground = color and theme.fade(color, lit and 0.3 or 0.2) or lit and theme.rule or theme.hover
  gui.sheet:box(x, y, width, gui.row, ground, gui.px(4))
  gui.sheet:text(x + gui.column, y + gui.px(1), label, color or lit and theme.text or theme.dim)
  return x + gui.chip_width(label)
end

---@class vaolab.Scroll
---@field at number The first row or pixel that shows.
---@field step? number What a notch of the wheel adds.
---@field page? number
---@field sideways? fun(amount: number)

---Brings `scroll.at` within range, lets the wheel change it, and draws a bar at the right if not all shows.
---@param scroll vaolab.Scroll
---@param rect vaolab.Rect
---@param total integer
---@param shown integer
---@return integer first
function gui.scroll(scroll, rect, total, shown)
  local last = math.max(total - shown, 0)
  scroll.at, scroll.page = gui.clamp(scroll.at, 0, last), shown
  gui.region(scroll, rect.x, rect.y, rect.width, rect.height, {
    wheel = function(right, down)
      scroll.at = scroll.at + down * (scroll.step or 3)
      if scroll.sideways and right ~= 0 then
        scroll.sideways(right)
      end
    end,
  })
  local length = math.max(rect.height * shown // math.max(total, 1), gui.px(24))
  local travel, x = rect.height - length, rect.x + rect.width - gui.pad
  if last > 0 and travel > 0 then
    local lit = gui.region(tostring(scroll), x, rect.y, gui.pad, rect.height, {
      drag = function(_, y)
        scroll.at = (y - rect.y - length / 2) / travel * last
      end,
    })
    local top = rect.y + travel * scroll.at / last
    gui.sheet:box(x + gui.px(4), top, gui.px(5), length, lit and theme.dim or theme.fade(theme.faint, 0.7), gui.px(2))
  end
  return math.floor(scroll.at)
end

---Moves a scroll by one of the keys that do.
---@param scroll vaolab.Scroll
---@param key string
---@param unit? number For the arrows.
---@return boolean taken
function gui.scroll_by_key(scroll, key, unit)
  local page = scroll.page or 0
  local steps = { up = -(unit or 1), down = unit or 1, page_up = -page, page_down = page, home = -1e9, ["end"] = 1e9 }
  scroll.at = scroll.at + (steps[key] or 0)
  return steps[key] ~= nil
end

---@class vaolab.Page: vaolab.Scroll
---@field height? integer Of its content in the last frame.

---Content of any height, scrolled within a rectangle.
---@param page vaolab.Page
---@param rect vaolab.Rect
---@param paint fun(x: integer, y: integer, width: integer): integer Gives the y below what it painted.
function gui.page(page, rect, paint)
  page.step = 3 * gui.row
  local top = rect.y - gui.scroll(page, rect, page.height or 0, rect.height)
  gui.clip(rect)
  local height = paint(rect.x + gui.pad, top + gui.px(8), rect.width - 2 * gui.pad) + gui.px(8) - top
  gui.clip()
  -- The bar was drawn for the old height.
  if height ~= page.height and math.max(height, page.height or 0) > rect.height then
    gui.wake_in(0)
  end
  page.height = height
end

return gui
