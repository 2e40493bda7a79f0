---@meta vaolab.live

---The running scene, as the overlay's own Lua state may see it. VAOs are numbered from 1 in the latest `survey`.
---While the layout split is on, "the scene" is the packed one.
---@class vaolab.live
local live = {}

---@class vaolab.Problem: vl.Error
---@field detail string

---@class vaolab.Status
---@field file string
---@field is_model boolean
---@field is_window boolean
---@field starts_open boolean
---@field paused boolean
---@field drawn boolean The picture shows the scene as it is now, which `pick` and `draw` need.
---@field scale number Pixels to a point of interface.
---@field started_at number When the first picture was done, by `vl.clock`.
---@field picture vl.Texture
---@field packed_picture? vl.Texture
---@field original_bytes? integer With a packed picture: the vertices' size in the scene as it was opened.
---@field packed_bytes? integer
---@field problem? vaolab.Problem The error that stands.

---@return vaolab.Status
function live.status() end

---The events since the last call. Each has `at`, by `vl.clock`; a run of `vao_built` is one, with a `count`.
---@return vl.Event[]
function live.take_events() end

---@return vl.Stats
function live.stats() end

---The latest frames' times in milliseconds, oldest first.
---@return number[]
function live.frame_times() end

---Lists the VAOs, for the rest of this frame.
---@return integer vaos
---@return integer passes
function live.survey() end

---@class vaolab.Vao
---@field serial integer New with every build.
---@field pair integer Stands for the mesh, the program and the pass, until the script runs again.
---@field gl_name integer
---@field built_at number By `vl.clock`.
---@field mesh string
---@field mesh_serial integer
---@field mesh_revision integer
---@field program string
---@field pass integer
---@field vertices integer
---@field stride integer Over all streams.
---@field nodes integer In view.

---@param index integer
---@return vaolab.Vao
function live.vao(index) end

---What may change from frame to frame, without making a table.
---@param index integer
---@return integer serial
---@return integer vertices
---@return integer nodes
function live.glance(index) end

---One vertex input. The numbers are those that GL gave back after the build.
---@class vaolab.Input
---@field name string In the shader.
---@field attribute string In the mesh or the values.
---@field source "mesh"|"instances"|"nodes"
---@field type string
---@field format string
---@field location integer
---@field slots integer
---@field offset integer
---@field stride integer
---@field divisor integer
---@field buffer integer
---@field pointer string The pointer call's size, type and flags.

---@class vaolab.Wiring
---@field inputs vaolab.Input[]
---@field element_buffer integer
---@field moves table<string, integer[]> From the program's last relink.

---@param index integer
---@return vaolab.Wiring
function live.wiring(index) end

---Release it before the frame ends, or it would keep the scene's buffers alive.
---@param index integer
---@return vl.Mesh
function live.mesh(index) end

---The same for explicit instances.
---@param index integer
---@return vl.Instances?
function live.instances(index) end

---The VAO that was `vao` at `index` in an earlier survey, or the likeliest successor.
---@param vao vaolab.Vao
---@param index integer
---@return integer?
function live.find(vao, index) end

---@class vaolab.SceneAttribute
---@field name string
---@field format string The first that was found.
---@field encoding vl.Encoding Of that one.
---@field generated boolean

---Every attribute of the main pass's meshes and instances.
---@return vaolab.SceneAttribute[]
function live.attributes() end

---What shows at a pixel of the picture.
---@param x number
---@param y number
---@return integer? index
---@return integer? node
---@return string? node_name
function live.pick(x, y) end

---@class vaolab.LensRequest
---@field style "flat"|"color"|"error"|"wireframe"|"lines"
---@field attribute? string
---@field paint? number[]
---@field vao? integer Only this one.
---@field node? integer Only this one of its nodes.

---Draws the scene's main pass in one of the inspector's styles.
---@param target vl.Target
---@param request vaolab.LensRequest
---@return integer meshes How many have the attribute.
---@return number peak The top of the heat map.
---@return vl.ErrorUnit? unit
function live.draw(target, request) end

---@class vaolab.Control
---@field name string
---@field kind "slider"|"toggle"|"color"
---@field value any
---@field default any
---@field min number
---@field max number
---@field step number

---@return vaolab.Control[]
function live.controls() end

---@param name string
---@param value number|boolean|number[]
function live.set_control(name, value) end

---Asks the app for something that only it may do.
---@param what "pause"|"step"|"frame_all"|"reload"|"lose_context"|"screenshot"|"screenshot_overlay"
function live.ask(what) end

---Asks for the model in this layout beside the original; with none, ends the split.
---@param layout? string
function live.compare(layout) end

---Emits an `inspector` event with these fields, once the frame is on screen.
---@param fields table
function live.announce(fields) end

return live
