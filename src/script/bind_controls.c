/* vl.slider, vl.toggle and vl.color. A script's `controls` are those that it has named. The host keeps what the user
 * chose, with the default that it replaced, so that a choice outlives reloads but not an edit of that default. */
#include <math.h>
#include <string.h>

#include "script/bindings.h"

enum { CONTROLS_MAX = 1024 };

/* Only the first call for a name allocates, since scripts call these in every frame. */
static json_t *find_control(lua_State *lua, const char *kind) {
    const char *name = arg_string(ARG(lua, 1, "the name"));
    json_t *control = json_object_get(script_of(lua)->controls, name);
    const char *known = json_string_value(json_object_get(control, "kind"));
    if (known && !string_equal(known, kind))
        RAISE(lua, "control", "\"%.100s\" is a %s already, so it cannot be a %s. Give each control its own name.", name,
              known, kind);
    return control;
}

/* Takes over `fields`, which has a "default". */
static json_t *add_control(lua_State *lua, const char *kind, json_t *fields) {
    Script *script = script_of(lua);
    const char *name = lua_tostring(lua, 1);
    json_t *initial = json_object_get(fields, "default"), *choice = json_object_get(script->host->choices, name);
    json_t *value = json_equal(json_array_get(choice, 0), initial) ? json_array_get(choice, 1) : initial;
    json_t *more = json_pack("{s:s, s:s, s:O}", "name", name, "kind", kind, "value", value);
    bool named = more && name[0] && strlen(name) < NAME_SIZE,
         has_room = json_object_size(script->controls) < CONTROLS_MAX;
    json_object_update_new(fields, more);
    if (!script->controls) script->controls = json_object();
    bool added = named && has_room && json_object_set(script->controls, name, fields) == 0;
    json_decref(fields);
    if (!has_room) RAISE(lua, "limit", "a script can have at most %d controls.", CONTROLS_MAX);
    if (!added) RAISE(lua, "control", "a control's name must be UTF-8 text of 1 to %d bytes.", NAME_SIZE - 1);
    return fields;
}

static const json_t *read_value(lua_State *lua, json_t *control) {
    if (script_of(lua)->loading) json_object_set(control, "read_at_load", json_true());
    return json_object_get(control, "value");
}

static int slider(lua_State *lua) {
    json_t *control = find_control(lua, "slider");
    double initial = arg_number(ARG(lua, 2, "the default")), step = arg_number_or(ARG(lua, 5, "step"), 0);
    double min = arg_number(ARG(lua, 3, "min")), max = arg_number(ARG(lua, 4, "max"));
    if (!(min < max) || initial < min || initial > max || step < 0)
        RAISE(lua, "control",
              "slider \"%.100s\" has the default %g, min %g, max %g and step %g. Keep min below max, the default "
              "between them, and the step above 0.",
              lua_tostring(lua, 1), initial, min, max, step);
    if (!control)
        control = add_control(
            lua, "slider", json_pack("{s:f, s:f, s:f, s:f}", "default", initial, "min", min, "max", max, "step", step));
    /* The range may follow other values. */
    json_real_set(json_object_get(control, "min"), min);
    json_real_set(json_object_get(control, "max"), max);
    double value = fmin(fmax(json_number_value(read_value(lua, control)), min), max);
    bool whole = step > 0 && step == floor(step) && min == floor(min) && value == floor(value) && fabs(value) < 0x1p53;
    if (whole) lua_pushinteger(lua, (lua_Integer)value);
    else lua_pushnumber(lua, value);
    return 1;
}

static int toggle(lua_State *lua) {
    json_t *control = find_control(lua, "toggle");
    bool initial = arg_boolean_or(ARG(lua, 2, "the default"), false);
    push_json(lua,
              read_value(lua, control ? control : add_control(lua, "toggle", json_pack("{s:b}", "default", initial))));
    return 1;
}

static int color(lua_State *lua) {
    json_t *control = find_control(lua, "color");
    Arg given = ARG(lua, 2, "the default");
    float channels[4] = {1, 1, 1};
    size_t count = arg_given(given) ? arg_floats(given, channels, 3, 4) : 3;
    if (!control) {
        json_t *initial = json_array();
        for (size_t i = 0; i < count; i++) json_array_append_new(initial, json_real(channels[i]));
        control = add_control(lua, "color", json_pack("{s:o}", "default", initial));
    }
    push_json(lua, read_value(lua, control));
    return 1;
}

static bool same_value(const json_t *a, const json_t *b) {
    return json_is_number(a) && json_is_number(b) ? json_number_value(a) == json_number_value(b) : json_equal(a, b);
}

bool control_change(Script *script, const char *name, json_t *value, bool *needs_rerun) {
    json_t *control = json_object_get(script->controls, name);
    if (!control || !value || same_value(json_object_get(control, "value"), value)) return false;
    Host *host = script->host;
    if (!host->choices) host->choices = json_object();
    json_object_set_new(host->choices, name, json_pack("[O, O]", json_object_get(control, "default"), value));
    json_object_set(control, "value", value);
    *needs_rerun = *needs_rerun || json_object_get(control, "read_at_load");
    return true;
}

void bind_open_controls(lua_State *lua) {
    luaL_setfuncs(lua, (luaL_Reg[]){{"slider", slider}, {"toggle", toggle}, {"color", color}, {0}}, 0);
}
