---@meta vaolab

---The module that `require "vaolab"` gives. Description tables are read raw, and an unknown key is an error.
---@class vl
---@field version string
---@field args string[] What follows `--` on the command line.
---@field persist table Plain data that a reload copies into the new script before it runs.
---@field update? fun(dt: number, time: number) Yours to define: runs before each frame. Both are in seconds.
---@field on_key? fun(key: string, action: vl.Action, modifiers: vl.Modifiers): boolean? Yours to define.
---@field on_mouse? fun(mouse: vl.Mouse): boolean? Yours to define. Return true to keep the camera still.
---@field on_resize? fun(width: integer, height: integer) Yours to define: the picture's size changed.
---@field on_event? fun(event: vl.Event) Yours to define: gets each event before the next frame.
local vl = {}

---@alias vl.Action "press"|"release"|"repeat"

---@class vl.Modifiers
---@field shift boolean
---@field control boolean
---@field alt boolean

---@class vl.Mouse: vl.Modifiers
---@field action "press"|"release"|"move"|"wheel"
---@field button? "left"|"right"|"middle" For a press or release.
---@field x number In pixels from the left.
---@field y number In pixels from the top.
---@field dx number How far the pointer or the wheel moved.
---@field dy number

---@class vl.Event
---@field event string Its kind, which settles the other fields.
---@field [string] any

---What vaolab's functions raise. `tostring` gives the line that the terminal would show.
---@class vl.Error
---@field code string
---@field message string
---@field file string
---@field line integer

---Collected when nothing refers to it. What the scene still draws stays alive. Works as a `<close>` variable.
---@class vl.Resource
local Resource = {}

---Lets go of it now. Any later use of this handle is an error.
function Resource:release() end

---@class vl.Stats
---@field frame integer Frames drawn since the start.
---@field frame_ms number What the last one took.
---@field draw_calls integer In the last frame or capture, as are the next three.
---@field triangles integer
---@field nodes_drawn integer
---@field nodes_culled integer Those outside the view, hidden or not.
---@field nodes integer In `vl.scene`.
---@field buffers integer Live GL objects, as are the next four.
---@field vaos integer
---@field programs integer
---@field textures integer
---@field framebuffers integer
---@field vaos_built integer Since the start.
---@field uploaded_bytes integer Since the start.
---@field gpu_bytes integer
---@field memory_bytes integer All that vaolab holds on the CPU, Lua's heap included.
---@field renderer string
---@field gl_version string

---@return vl.Stats
function vl.stats() end

---The picture's size in pixels.
---@return integer width
---@return integer height
function vl.size() end

---Wall-clock seconds from some fixed moment, for timing your own code.
---@return number
function vl.clock() end

---Whether a key ("a", "space", "left", "f2") is held.
---@param key string
---@return boolean
function vl.key_down(key) end

---@class vl.CaptureOptions
---@field width? integer The picture's by default.
---@field height? integer
---@field samples? integer
---@field time? number

---Draws the scene as it is now, offscreen.
---@param options? vl.CaptureOptions
---@return vl.Image
function vl.capture(options) end

---Draws the scene as it is now into a PNG.
---@param path string
---@param options? vl.CaptureOptions
function vl.screenshot(path, options) end

---Draws the scene as it is now, offscreen, and waits for the GPU to finish.
---@param options? vl.CaptureOptions
---@return number wall_ms
---@return number gpu_ms
function vl.measure(options) end

---Ends the run after this frame.
---@param status? integer The exit status; 0 by default.
function vl.quit(status) end

---Destroys the GL context at the end of the frame, to exercise recovery.
function vl.lose_context() end

return vl
