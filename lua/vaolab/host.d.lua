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

---Raises unless `description` is nil, or a table with no keys but these.
---@param name string For messages.
---@param description any
---@param keys string[]
function host.check_keys(name, description, keys) end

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

---The names of the files below a built-in folder, such as "builtin:/lua/types/".
---@param folder string
---@return string[]
function host.builtin_files(folder) end

---Whether the extension is that of a model.
---@param path string
---@return boolean
function host.is_model(path) end

---Takes the events that `vl.on_event` has not had yet.
---@return vl.Event[]
function host.take_events() end

---Runs a scene script in this state, as the main one.
---@param path string
function host.run_script(path) end

---The errors of each of the layout's attributes, over those of the meshes that have it.
---@param meshes vl.Mesh[]
---@param layout vl.Layout
---@return table<string, vl.AttributeErrors>
function host.errors_over(meshes, layout) end

---A new mesh that holds, as plain floats, what decoding gives of this one's encoded attributes.
---@param mesh vl.Mesh
---@return vl.Mesh
function host.decoded(mesh) end

---@param node vl.Node
---@return vl.Program?
function host.program_of(node) end

---A copy whose <vaolab/inputs.glsl> decodes meshes in this layout; the program itself if it has none, or does already.
---@param program vl.Program
---@param layout vl.Layout
---@return vl.Program
function host.program_for(program, layout) end

---What `require("vaolab.ui").sheet` gives. Places are pixels from the top left; colours are 0xRRGGBBAA.
---@class vaolab.Sheet: vl.Resource
---@field advance integer The width of every character.
---@field line_height integer
---@field atlas vl.Texture
---@field quads vl.Instances
local Sheet = {}

---@param size integer The font's, in pixels.
---@return vaolab.Sheet
function host.painter(size) end

---Forgets what was painted, and the clip.
function Sheet:clear() end

---Keeps what is painted from now on within a rectangle; with no arguments, within the picture.
---@param x? number
---@param y? number
---@param width? number
---@param height? number
function Sheet:clip(x, y, width, height) end

---@param x number
---@param y number
---@param width number
---@param height number
---@param color integer
---@param radius? integer Of the corners.
---@param blur? integer The edge fades inwards over so many pixels.
function Sheet:box(x, y, width, height, color, radius, blur) end

---One line. Control characters and broken bytes show as U+FFFD.
---@param x number
---@param y number Of the line's top.
---@param text string
---@param color integer
---@param room? number In pixels: text that needs more ends in an ellipsis.
---@param bold? boolean
---@return integer x Where the text ends.
function Sheet:text(x, y, text, color, room, bold) end

return host
