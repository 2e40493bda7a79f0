/* The parts of the Lua interface, and what they offer each other. */
#pragma once

#include "data/mesh_loss.h"
#include "script/bind.h"

/* Each adds its names to the `vl` table on top of the stack. script.c lists them. */
void bind_open_app(lua_State *lua);
void bind_open_camera(lua_State *lua);
void bind_open_controls(lua_State *lua);
void bind_open_files(lua_State *lua);
void bind_open_host(lua_State *lua);
void bind_open_image(lua_State *lua);
void bind_open_lab(lua_State *lua);
void bind_open_layout(lua_State *lua);
void bind_open_math(lua_State *lua);
void bind_open_mesh(lua_State *lua);
void bind_open_model(lua_State *lua);
void bind_open_node(lua_State *lua);
void bind_open_pass(lua_State *lua);
void bind_open_program(lua_State *lua);
void bind_open_scene(lua_State *lua);
void bind_open_shapes(lua_State *lua);
void bind_open_texture(lua_State *lua);

extern const HandleType layout_type, mesh_type, instances_type, program_type, image_type, texture_type, target_type,
    pass_type, scene_type, camera_type;

/* Last of all, makes that table notice misspelt names. */
void bind_guard_module(lua_State *lua);

/* After a script's first run: refuses or warns of what it set in the wrong place, where nothing would read it. */
void bind_check_module(lua_State *lua);

/* Refuses, while the script loads, a field of view that is in radians. */
void bind_check_fov(lua_State *lua, float fov);

/* Adds methods to a type, from another file. */
void bind_add_methods(lua_State *lua, const HandleType *type, const luaL_Reg *methods);

/* Pushes the `vl` table. */
void push_module(lua_State *lua);

/* ---- bind_layout.c ---- */

/* From a layout, a description or the short form. Pushes the handle that keeps it alive. */
Layout *arg_layout(Arg arg);

/* ---- bind_vertices.c ---- */

/* Each pushes a handle to a new mesh. From tables it is in the layout_lossless of `layout`. */
Mesh *arg_vertices(Arg arg, Layout *layout, const char *owner);
Mesh *arg_vertex_bytes(Arg arg, Layout *layout, const char *owner);

/* The same for one attribute, from numbers or bytes. */
Mesh *arg_attribute_values(Arg arg, const Attribute *attribute, const char *owner);

/* From a list, or from bytes of `type`. */
void arg_indices(Arg arg, Mesh *mesh, IndexType type, const char *owner);

/* Raises bind_error, with `owner` in front, unless it succeeded. */
static inline void bind_check_for(lua_State *lua, bool succeeded, const char *owner) {
    if (succeeded) return;
    error_prefix(bind_error(lua), "%s: ", owner);
    bind_raise(lua);
}

/* ---- bind_mesh.c ---- */

/* The name given, or else the caller's file and line. */
void arg_name(Arg arg, char out[NAME_SIZE]);

/* ---- bind_math.c ---- */

/* The floats of a vec3, quat or mat4, or NULL. */
const float *to_math(lua_State *lua, int index, size_t *count);

/* 3, 4 or 16 floats as a vec3, quat or mat4. */
void push_math(lua_State *lua, const float *values, size_t count);

/* The quaternion that turns about X, then Y, then Z. */
void rotation_from_angles(const float angles[3], float rotation[4]);

/* ---- bind_values.c ---- */

/* Appends the numbers of a number, boolean, vector, matrix or nested list to the script's `numbers`. */
void arg_flatten(Arg arg);

/* The script's `numbers` as a value. Raises if one is not finite. */
Value bind_flattened_value(lua_State *lua, const char *name);

/* Takes one named value. It raises if it cannot. */
typedef void ValueTaker(lua_State *lua, void *context, const char *name, Value value);

/* Walks a table of values, giving each struct member and each texture of an array its full name. */
void arg_values(Arg arg, ValueTaker *take, void *context);

/* The same for the arguments `name, value, ...` of a method. */
void bind_value_arguments(lua_State *lua, ValueTaker *take, void *context);

/* Raises if the program cannot take the value, and notes a doubt if it has never heard of the name. */
void bind_vet_value(lua_State *lua, Program *program, const char *name, Value value);

/* ---- bind_image.c ---- */

/* From an image or a path. Pushes the handle that keeps it alive. */
Image *arg_image(Arg arg);

/* From a description's width, height, channels, floats and bytes. Pushes its handle. */
Image *description_image(const Description *description);

void bind_save_image(lua_State *lua, const Image *image, const char *path);

/* ---- bind_node.c ---- */

/* A node of the scene whose handle is at `scene_index`. */
void push_node(lua_State *lua, int scene_index, NodeId id);

/* A node that is still in its scene, or a scene's root. */
Scene *arg_node(Arg arg, NodeId *id);

/* Pushes the scene handle of a value that arg_node accepts. */
void push_scene_of(lua_State *lua, int index);

/* Refuses a quaternion of no length. */
void bind_check_rotation(lua_State *lua, const float rotation[4]);

/* Three factors, or one for all. */
void arg_scale(Arg arg, float scale[3]);

/* ---- bind_scene.c ---- */

/* Three numbers, or four with alpha. */
void arg_color(Arg arg, float color[4]);

/* add, children and find: for scenes and nodes alike. */
extern const luaL_Reg parent_methods[];

/* ---- bind_look.c ---- */

int bind_add_node(lua_State *lua);
int bind_change_node(lua_State *lua);

/* ---- bind_painter.c ---- */

/* host.painter */
int bind_new_painter(lua_State *lua);

/* ---- bind_app.c ---- */

/* What vl.stats gives in `script`. */
void push_stats(lua_State *lua, const Script *script);

/* ---- bind_controls.c ---- */

/* False if there is no such control, or it has this value. Sets `needs_rerun` if the script read it while loading. */
bool control_change(Script *script, const char *name, json_t *value, bool *needs_rerun);

/* ---- bind_survey.c ---- */

extern const luaL_Reg survey_functions[];

/* ---- script_run.c ---- */

/* Pushes the arguments of vl.on_key or vl.on_mouse, and returns how many. */
int push_input(lua_State *lua, const Input *input);

/* ---- bind_lab.c ---- */

/* From a mesh, a list of them or a model. Pushes what keeps the array alive. */
const Mesh **arg_meshes(Arg arg, size_t *count);

/* A vl.AttributeErrors. */
void push_loss(lua_State *lua, const Attribute *attribute, const Loss *loss, bool one_mesh);

/* ---- bind_compare.c ---- */

/* For vaolab.host. */
extern const luaL_Reg compare_functions[];

/* ---- finalizer.c ---- */

/* Brings scripts' __gc functions under the watchdog. */
void finalizer_open(lua_State *lua);

/* ---- persist.c ---- */

/* Sets vl.persist to a copy of the previous script's. */
void persist_inherit(lua_State *lua, Script *previous);
