---@meta vaolab.host

---What the C core offers vaolab's own Lua code. It is not part of the public interface.
---Built-in code's paths are relative to the nearest user's file on the call stack, or else to the working directory.
---@class vaolab.host
local host = {}

---A parsed command line. Each option is under its long name with `_` for `-`; one that repeats is a list.
---A tool command `x` is `require("vaolab.commands.x")(options)`; a model opens by `require("vaolab.viewer").open`.
---@class vaolab.Options
---@field command string
---@field file string
---@field shaders string[]
---@field [string] any

---Raises a vl.Error. The code "usage" ends a command with status 2.
---@param code string
---@param message string
---@param file? string
function host.fail(code, message, file) end

---@param code string
---@param message string
function host.warn(code, message) end

---An empty table is a list, unless its metatable's `__name` is "object". NaN and infinities are null.
---@param value any
---@param indent? boolean
---@return string
function host.json(value, indent) end

---Writes a command's result and a newline to standard output, with control characters made harmless.
---@param text string
function host.output(text) end

---Writes a file whole or not at all, making its folders.
---@param path string
---@param bytes string
function host.write(path, bytes) end

---A text file's content, with no byte order mark. The file is not watched.
---@param path string
---@return string
function host.read(path) end

---@param path string
---@return boolean
function host.exists(path) end

---Whether the extension is that of a model.
---@param path string
---@return boolean
function host.is_model(path) end

---Takes the events that `vl.on_event` has not had yet.
---@return vl.Event[]
function host.take_events() end

return host
