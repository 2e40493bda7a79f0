---@meta

---@class vl
local vl = {}

---A number that the user can drag in the window. Each call gives its present value, which survives reloads until the
---script changes the default. If the script reads it while loading, a change runs the script again.
---@param name string
---@param default number
---@param min number
---@param max number
---@param step? number By default there is none. With whole numbers for `min` and `step`, the value is an integer.
---@return number
function vl.slider(name, default, min, max, step) end

---The same for a switch.
---@param name string
---@param default? boolean
---@return boolean
function vl.toggle(name, default) end

---The same for a colour.
---@param name string
---@param default? vl.Vector Three or four numbers from 0 to 1; white if left out.
---@return number[]
function vl.color(name, default) end
