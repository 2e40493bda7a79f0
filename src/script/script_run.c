/* The calls from the host into a script. */
#include <string.h>

#include "base/path.h"
#include "import/import.h"
#include "script/bindings.h"

typedef struct {
    const char *path;
    Script *previous;
} Load;

static int load(lua_State *lua) {
    const Load *request = lua_touserdata(lua, 1);
    if (request->previous) persist_inherit(lua, request->previous);
    if (import_is_model(request->path)) {
        bind_require(lua, "vaolab.viewer", "open");
        push_json(lua, script_of(lua)->host->options);
        lua_call(lua, 1, 0);
    } else if (strchr(path_name(request->path), '.') && !path_has_extension(request->path, ".lua")) {
        RAISE(lua, "file-kind", "this is neither a .lua scene nor a model (glTF, GLB, PLY, OBJ, STL, FBX or Collada).");
    } else {
        bind_load_file(lua, request->path, true);
        lua_call(lua, 0, 0);
        bind_check_module(lua);
    }
    return 0;
}

static bool same_pose(const View *a, const View *b) {
    bool same = a->height == b->height;
    for (int i = 0; i < 3; i++) same = same && a->position[i] == b->position[i] && a->target[i] == b->target[i];
    return same;
}

/* The user's moves survive a reload, unless the edit was to the camera's pose itself. */
static void inherit_camera(Script *script, const Script *previous) {
    const Camera *old = previous->world->camera;
    if (!old->moved_by_user || !same_pose(&script->asked_view, &previous->asked_view)) return;
    Camera *camera = script->world->camera;
    memcpy(camera->view.position, old->view.position, sizeof(vec3));
    memcpy(camera->view.target, old->view.target, sizeof(vec3));
    camera->view.height = old->view.height;
    /* Framing the scene moves these too. */
    if (script->asked_view.near == previous->asked_view.near && script->asked_view.far == previous->asked_view.far)
        camera->view.near = old->view.near, camera->view.far = old->view.far;
    camera->moved_by_user = true;
}

bool script_load(Script *script, const char *path, Script *previous, Error *error) {
    script->loading = true;
    bool loaded = script_call(script, load, &(Load){path, previous}, error);
    script->loading = false;
    if (loaded && previous) inherit_camera(script, previous);
    return loaded;
}

static int run_module(lua_State *lua) {
    bind_require(lua, lua_touserdata(lua, 1), NULL);
    push_json(lua, script_of(lua)->host->options);
    lua_call(lua, 1, 0);
    return 0;
}

bool script_run_module(Script *script, const char *module, Error *error) {
    return script_call(script, run_module, (void *)module, error);
}

static bool push_callback(lua_State *lua, const char *name) {
    push_module(lua);
    lua_pushstring(lua, name);
    int type = lua_rawget(lua, -2);
    lua_remove(lua, -2);
    if (type == LUA_TFUNCTION) return true;
    if (lua_toboolean(lua, -1))
        RAISE(lua, "argument-type", "vl.%s must be a function, but it is a %s.", name, lua_typename(lua, type));
    lua_pop(lua, 1);
    return false;
}

static int deliver_events(lua_State *lua) {
    json_t *events = script_of(lua)->events;
    if (!push_callback(lua, "on_event")) return 0;
    push_json(lua, events);
    json_array_clear(events);
    *(bool *)lua_touserdata(lua, 1) = true;
    for (lua_Integer i = 1; lua_pushvalue(lua, 2), lua_rawgeti(lua, 3, i) != LUA_TNIL; i++) lua_call(lua, 1, 0);
    return 0;
}

bool script_deliver_events(Script *script, Error *error) {
    bool taken = false;
    bool delivered = !json_array_size(script->events) || script_call(script, deliver_events, &taken, error);
    if (!taken) json_array_clear(script->events);
    return delivered;
}

static int update(lua_State *lua) {
    const double *dt = lua_touserdata(lua, 1);
    if (!push_callback(lua, "update")) return 0;
    lua_pushnumber(lua, *dt);
    lua_pushnumber(lua, script_of(lua)->host->time);
    lua_call(lua, 2, 0);
    return 0;
}

bool script_update(Script *script, double dt, Error *error) { return script_call(script, update, &dt, error); }

static int resize(lua_State *lua) {
    if (!push_callback(lua, "on_resize")) return 0;
    lua_pushinteger(lua, (lua_Integer)script_of(lua)->host->width);
    lua_pushinteger(lua, (lua_Integer)script_of(lua)->host->height);
    lua_call(lua, 2, 0);
    return 0;
}

bool script_resize(Script *script, Error *error) { return script_call(script, resize, NULL, error); }

typedef struct {
    const Input *input;
    bool taken;
} Delivery;

static const char *const action_names[] = {"release", "press", "repeat"};

static void push_modifiers(lua_State *lua, const Input *input) {
    lua_newtable(lua);
    set_boolean(lua, "shift", input->shift);
    set_boolean(lua, "control", input->control);
    set_boolean(lua, "alt", input->alt);
}

static void push_mouse(lua_State *lua, const Input *input) {
    push_modifiers(lua, input);
    bool is_button = input->kind == INPUT_BUTTON;
    set_string(lua, "action", is_button ? action_names[input->action] : input->kind == INPUT_MOVE ? "move" : "wheel");
    if (is_button) set_string(lua, "button", (const char *[]){"left", "right", "middle"}[input->button]);
    set_number(lua, "x", input->x);
    set_number(lua, "y", input->y);
    set_number(lua, "dx", input->dx);
    set_number(lua, "dy", input->dy);
}

int push_input(lua_State *lua, const Input *input) {
    if (input->kind != INPUT_KEY) return push_mouse(lua, input), 1;
    lua_pushstring(lua, input->key);
    lua_pushstring(lua, action_names[input->action]);
    push_modifiers(lua, input);
    return 3;
}

static int deliver_input(lua_State *lua) {
    Delivery *delivery = lua_touserdata(lua, 1);
    const Input *input = delivery->input;
    if (!push_callback(lua, input->kind == INPUT_KEY ? "on_key" : "on_mouse")) return 0;
    lua_call(lua, push_input(lua, input), 1);
    delivery->taken = lua_toboolean(lua, -1);
    return 0;
}

bool script_input(Script *script, const Input *input, bool *taken, Error *error) {
    Delivery delivery = {.input = input};
    bool delivered = script_call(script, deliver_input, &delivery, error);
    *taken = delivery.taken;
    return delivered;
}
