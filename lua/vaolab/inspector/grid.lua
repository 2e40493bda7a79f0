-- Tables whose columns fit the width that there is.
local gui = require "vaolab.inspector.gui"
local theme = require "vaolab.inspector.theme"
local ui = require "vaolab.ui"

---@class vaolab.Column
---@field [1] string The title, and the key.
---@field [2] integer Its least width, in characters.
---@field grow? integer Its share of what is left over.
---@field right? boolean
---@field spare? integer Columns with this are dropped, highest first, until the rest fit.

---@class vaolab.Grid
---@field places table<string, { x: integer, width: integer, right: boolean? }>
---@field key string Equal for two grids of the same columns whose cells fit alike.
local Grid = {}
Grid.__index = Grid

---@param columns vaolab.Column[]
---@param spare integer
---@return integer characters
---@return integer shares
local function demand(columns, spare)
  local characters, shares = -1, 0
  for _, column in ipairs(columns) do
    if (column.spare or 0) <= spare then
      characters, shares = characters + column[2] + 1, shares + (column.grow or 0)
    end
  end
  return characters, shares
end

---Lays the columns out and paints their titles, which take `gui.row` pixels.
---@param columns vaolab.Column[]
---@param x integer
---@param y integer
---@param width integer
---@return vaolab.Grid
function Grid.new(columns, x, y, width)
  local self, room, spare = setmetatable({ places = {} }, Grid), width // gui.column, #columns
  while spare > 0 and demand(columns, spare) > room do
    spare = spare - 1
  end
  local needed, shares = demand(columns, spare)
  local extra = room - needed
  self.key = table.concat({ x, room, needed, spare, gui.column }, " ")
  gui.rule(x, y + gui.row - gui.px(1), width)
  for _, column in ipairs(columns) do
    if (column.spare or 0) <= spare then
      local gained = column.grow and extra * column.grow // shares or 0
      extra, shares = extra - gained, shares - (column.grow or 0)
      local characters = math.max(column[2] + gained, 0)
      self.places[column[1]] = { x = x, width = characters * gui.column, right = column.right }
      self:cell(column[1], y - gui.px(1), column[1], theme.faint)
      x = x + (characters + 1) * gui.column
    end
  end
  return self
end

---Where a cell's text starts, and as much of it as fits; nothing if its column was dropped.
---@param title string
---@param text string
---@return integer? x
---@return string text
function Grid:fit(title, text)
  local place = self.places[title]
  if not place then
    return nil, text
  end
  text = ui.shorten(text, place.width // gui.column)
  return place.right and place.x + place.width - gui.measure(text) or place.x, text
end

---Paints one cell of the row at `y`, unless its column was dropped.
---@param title string
---@param y integer
---@param text string
---@param color integer
---@param bold? boolean
function Grid:cell(title, y, text, color, bold)
  local x, fitted = self:fit(title, text)
  if x then
    gui.sheet:text(x, y + gui.px(1), fitted, color, nil, bold)
  end
end

return Grid
