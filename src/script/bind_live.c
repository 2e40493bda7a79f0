/* The calls into the overlay, and the part of vaolab.live that concerns the session as a whole. */
#include "base/clock.h"
#include "import/import.h"
#include "script/bindings.h"
#include "script/inspection.h"

static const char module_key;

static Inspection *inspection_of(lua_State *lua) { return script_of(lua)->inspection; }

/* Of each mesh once, as a model may use one many times. */
static size_t vertex_bytes(lua_State *lua, const Script *script) {
    size_t bytes = 0;
    lua_newtable(lua);
    ARRAY_EACH (group, &script->world->scene->groups) {
        const Mesh *mesh = (*group)->look.mesh;
        if (lua_rawgetp(lua, -1, mesh) == LUA_TNIL) bytes += mesh->vertex_count * layout_vertex_size(mesh->layout);
        lua_pushboolean(lua, true);
        lua_rawsetp(lua, -3, mesh);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return bytes;
}

static void set_picture(lua_State *lua, const char *key, const Target *target) {
    push_object(lua, &texture_type, target->colors[0]);
    lua_setfield(lua, -2, key);
}

static void set_problem(lua_State *lua, const Error *problem) {
    lua_newtable(lua);
    set_string(lua, "code", problem->code);
    set_string(lua, "file", problem->file);
    set_size(lua, "line", (size_t)MAX(problem->line, 0));
    set_string(lua, "message", problem->message);
    set_string(lua, "detail", problem->detail);
    lua_setfield(lua, -2, "problem");
}

static int status(lua_State *lua) {
    const Inspection *inspection = inspection_of(lua);
    lua_createtable(lua, 0, 16);
    set_string(lua, "file", inspection->file);
    set_boolean(lua, "is_model", import_is_model(inspection->file));
    set_boolean(lua, "is_window", inspection->is_window);
    set_boolean(lua, "starts_open", inspection->starts_open);
    set_boolean(lua, "paused", inspection->paused);
    set_boolean(lua, "drawn", inspection->drawn);
    set_number(lua, "scale", inspection->scale);
    set_number(lua, "started_at", inspection->started_at);
    set_picture(lua, "picture", inspection->picture);
    if (inspection->problem) set_problem(lua, inspection->problem);
    if (!inspection->packed) return 1;
    set_picture(lua, "packed_picture", inspection->packed_picture);
    set_size(lua, "original_bytes", vertex_bytes(lua, inspection->scene));
    set_size(lua, "packed_bytes", vertex_bytes(lua, inspection->packed));
    return 1;
}

static int take_events(lua_State *lua) {
    push_json(lua, inspection_of(lua)->events);
    json_array_clear(inspection_of(lua)->events);
    return 1;
}

static int stats(lua_State *lua) {
    const Script *scene = inspection_of(lua)->scene;
    Scene no_nodes = {0};
    World nothing = {.scene = &no_nodes};
    push_stats(lua, scene ? scene : &(Script){.host = script_of(lua)->host, .world = &nothing});
    return 1;
}

static int frame_times(lua_State *lua) {
    const Inspection *inspection = inspection_of(lua);
    size_t count = MIN(inspection->frames, INSPECTION_FRAMES);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(lua, inspection->frame_ms[(inspection->frames - count + i) % INSPECTION_FRAMES]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int ask(lua_State *lua) {
    static const char *const names[] = {"pause",        "step",       "frame_all",          "reload",
                                        "lose_context", "screenshot", "screenshot_overlay", NULL};
    inspection_of(lua)->asked[arg_choice(ARG(lua, 1, "the request"), names)] = true;
    return 0;
}

static int compare(lua_State *lua) {
    Inspection *inspection = inspection_of(lua);
    Arg layout = ARG(lua, 1, "the layout");
    text_free(&inspection->layout);
    if (arg_given(layout)) text_printf(&inspection->layout, "%s", arg_string(layout));
    inspection->asked[ASK_COMPARE] = true;
    return 0;
}

static json_t *arg_json(Arg arg) {
    push_json_text(arg.lua, arg.index, false);
    return json_loads(lua_tostring(arg.lua, -1), JSON_DECODE_ANY, NULL);
}

static void announce_later(lua_State *lua, const char *kind, json_t *fields) {
    json_array_append_new(inspection_of(lua)->announcements, json_pack("[s, o]", kind, fields));
}

static int announce(lua_State *lua) {
    announce_later(lua, "inspector", arg_json(ARG(lua, 1, "the fields")));
    return 0;
}

static int controls(lua_State *lua) {
    const Script *scene = inspection_of(lua)->scene;
    const char *name;
    json_t *control;
    lua_newtable(lua);
    json_object_foreach(scene ? scene->controls : NULL, name, control) {
        push_json(lua, control);
        lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    }
    return 1;
}

static int set_control(lua_State *lua) {
    Inspection *inspection = inspection_of(lua);
    const char *name = arg_string(ARG(lua, 1, "the name"));
    json_t *value = arg_json(ARG(lua, 2, "the value"));
    if (inspection->scene && control_change(inspection->scene, name, value, &inspection->asked[ASK_RERUN]))
        announce_later(lua, "control", json_pack("{s:s, s:O}", "name", name, "value", value));
    json_decref(value);
    return 0;
}

static int start(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"status", status},
        {"take_events", take_events},
        {"stats", stats},
        {"frame_times", frame_times},
        {"ask", ask},
        {"compare", compare},
        {"announce", announce},
        {"controls", controls},
        {"set_control", set_control},
        {0},
    };
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    luaL_getsubtable(lua, -1, "vaolab.live");
    luaL_setfuncs(lua, functions, 0);
    luaL_setfuncs(lua, survey_functions, 0);
    bind_require(lua, "vaolab.inspector", NULL);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &module_key);
    return 0;
}

bool inspection_start(Script *overlay, Inspection *inspection, Error *error) {
    overlay->inspection = inspection;
    return script_call(overlay, start, NULL, error);
}

static void push_entry(lua_State *lua, const char *name) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &module_key);
    lua_getfield(lua, -1, name);
}

static int frame(lua_State *lua) {
    Inspection *inspection = inspection_of(lua);
    push_entry(lua, "frame");
    lua_call(lua, 0, 3);
    inspection->visible = lua_toboolean(lua, -3);
    inspection->wake_at = clock_now() + lua_tonumber(lua, -2);
    inspection->shift = lua_tonumber(lua, -1);
    return 0;
}

bool inspection_frame(Script *overlay, Error *error) {
    bool painted = script_call(overlay, frame, NULL, error);
    /* The rows point into a world that may change before the next frame. */
    overlay->inspection->survey.rows.count = 0;
    return painted;
}

typedef struct {
    const Input *input;
    bool *taken, *changed;
} Offer;

static int offer_input(lua_State *lua) {
    const Offer *offer = lua_touserdata(lua, 1);
    push_entry(lua, offer->input->kind == INPUT_KEY ? "key" : "mouse");
    lua_call(lua, push_input(lua, offer->input), 2);
    *offer->taken = lua_toboolean(lua, -2);
    *offer->changed = lua_toboolean(lua, -1);
    return 0;
}

bool inspection_input(Script *overlay, const Input *input, bool *taken, bool *changed, Error *error) {
    *taken = *changed = false;
    return script_call(overlay, offer_input, &(Offer){input, taken, changed}, error);
}
