/* Checked reading of arguments and description tables, and the plain values that bindings give back. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "script/bindings.h"

/* Stack slots that a binding may use after it has opened a description. */
enum { WORKING_SLOTS = 40 };

static const char ROTATION_ADVICE[] =
    " It is a quaternion: vl.quat.euler(x, y, z) makes one, and node:set_angles takes radians.";

void arg_refuse(Arg arg, const char *wanted) {
    lua_State *lua = arg.lua;
    const char *given;
    luaL_checkstack(lua, 4, NULL);
    switch (lua_type(lua, arg.index)) {
    case LUA_TNONE:
    case LUA_TNIL: given = "missing"; break;
    case LUA_TNUMBER: given = lua_pushfstring(lua, "%s", lua_tostring(lua, arg.index)); break;
    case LUA_TBOOLEAN: given = lua_toboolean(lua, arg.index) ? "true" : "false"; break;
    default:
        given = luaL_getmetafield(lua, arg.index, "__name") == LUA_TSTRING ? lua_tostring(lua, -1)
                                                                           : luaL_typename(lua, arg.index);
        given = lua_pushfstring(lua, "%s %s", given[0] == 'i' ? "an" : "a", given);
    }
    if (string_equal(arg.name, "self"))
        RAISE(lua, "argument-type", "the method needs %s, but got %s. Call it with a colon, as in thing:method().",
              wanted, arg_given(arg) ? given : "nothing");
    RAISE(lua, "argument-type", "%s must be %s, but it is %s.", arg.name, wanted, given);
}

double arg_number(Arg arg) {
    int is_number;
    double value = lua_tonumberx(arg.lua, arg.index, &is_number);
    if (!is_number || !(fabs(value) <= FLT_MAX)) arg_refuse(arg, is_number ? "a finite number" : "a number");
    return value;
}

size_t arg_size(Arg arg, size_t lowest, size_t highest) {
    int is_whole;
    lua_Integer value = lua_tointegerx(arg.lua, arg.index, &is_whole);
    if (is_whole && value >= 0 && (size_t)value >= lowest && (size_t)value <= highest) return (size_t)value;
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a whole number from %zu to %zu", lowest, highest);
    arg_refuse(arg, wanted);
}

bool arg_boolean(Arg arg) {
    if (!arg_is(arg, LUA_TBOOLEAN)) arg_refuse(arg, "true or false");
    return lua_toboolean(arg.lua, arg.index);
}

const char *arg_bytes(Arg arg, size_t *size) {
    if (!arg_is(arg, LUA_TSTRING)) arg_refuse(arg, "a string");
    return lua_tolstring(arg.lua, arg.index, size);
}

const char *arg_string(Arg arg) {
    size_t size;
    const char *string = arg_bytes(arg, &size);
    if (strlen(string) != size) RAISE(arg.lua, "argument-type", "%s must be text, but it holds a zero byte.", arg.name);
    return string;
}

int arg_choice(Arg arg, const char *const *choices) {
    if (!arg_is(arg, LUA_TSTRING)) {
        luaL_checkstack(arg.lua, 1, NULL);
        arg_refuse(arg, lua_pushfstring(arg.lua, "a word such as \"%s\"", choices[choices[1] != NULL]));
    }
    int choice = choice_find(choices, arg_string(arg), "unknown-choice", arg.name, bind_error(arg.lua));
    bind_check(arg.lua, choice >= 0);
    return choice;
}

double arg_number_or(Arg arg, double fallback) { return arg_given(arg) ? arg_number(arg) : fallback; }

size_t arg_size_or(Arg arg, size_t lowest, size_t highest, size_t fallback) {
    return arg_given(arg) ? arg_size(arg, lowest, highest) : fallback;
}

bool arg_boolean_or(Arg arg, bool fallback) { return arg_given(arg) ? arg_boolean(arg) : fallback; }

int arg_choice_or(Arg arg, const char *const *choices, int fallback) {
    return arg_given(arg) ? arg_choice(arg, choices) : fallback;
}

static bool is_position(lua_State *lua, int index, size_t length) {
    return lua_isinteger(lua, index) && (size_t)lua_tointeger(lua, index) - 1 < length;
}

size_t arg_list(Arg arg) {
    lua_State *lua = arg.lua;
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a list");
    size_t length = lua_rawlen(lua, arg.index);
    luaL_checkstack(lua, 4, NULL);
    /* A list's own items come first in a traversal, so a long one is searched only past them. */
    bool skips = length > 64 && lua_rawgeti(lua, arg.index, (lua_Integer)length) != LUA_TNIL;
    if (length > 64) lua_pop(lua, 1);
    if (skips) lua_pushinteger(lua, (lua_Integer)length);
    else lua_pushnil(lua);
    for (; lua_next(lua, arg.index); lua_pop(lua, 1))
        if (!is_position(lua, -2, length))
            RAISE(lua, "argument-type", "%s must be a list that counts from 1 with no gaps, but it has the key %.100s.",
                  arg.name, lua_isstring(lua, -2) ? lua_tostring(lua, -2) : luaL_typename(lua, -2));
    return length;
}

Arg arg_item(Arg list, size_t position) {
    luaL_checkstack(list.lua, LUA_MINSTACK, NULL);
    lua_rawgeti(list.lua, list.index, (lua_Integer)position + 1);
    return ARG(list.lua, lua_gettop(list.lua), list.name);
}

size_t arg_floats(Arg arg, float *out, size_t least, size_t most) {
    size_t count = 0;
    const float *floats = to_math(arg.lua, arg.index, &count);
    if (!floats && !arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a list of numbers");
    if (!floats) count = lua_rawlen(arg.lua, arg.index);
    if (count < least || count > most)
        RAISE(arg.lua, "argument-type", "%s takes %s%zu numbers, but it has %zu.%s", arg.name,
              least == most   ? ""
              : count < least ? "at least "
                              : "at most ",
              count < least ? least : most, count,
              !count                               ? " List them in order, with no names."
              : string_equal(arg.name, "rotation") ? ROTATION_ADVICE
                                                   : "");
    for (size_t i = 0; i < count; i++) {
        if (floats) lua_pushnumber(arg.lua, floats[i]);
        else lua_rawgeti(arg.lua, arg.index, (lua_Integer)i + 1);
        int is_number;
        double value = lua_tonumberx(arg.lua, -1, &is_number);
        if (!is_number || !(fabs(value) <= FLT_MAX)) {
            int item = lua_gettop(arg.lua);
            arg_refuse(ARG(arg.lua, item, lua_pushfstring(arg.lua, "item %d of %s", (int)i + 1, arg.name)),
                       "a finite number");
        }
        out[i] = (float)value;
        lua_pop(arg.lua, 1);
    }
    return count;
}

void arg_spread(Arg arg, float *out, size_t count) {
    int given = lua_gettop(arg.lua) - arg.index + 1;
    if (given == 1 && !arg_is(arg, LUA_TNUMBER)) arg_floats(arg, out, count, count);
    else if (given > 0 && (size_t)given < count)
        RAISE(arg.lua, "argument-type", "%s takes %zu numbers, but it has %d.%s", arg.name, count, given,
              string_equal(arg.name, "rotation") ? ROTATION_ADVICE : "");
    else
        for (size_t i = 0; i < count; i++) out[i] = (float)arg_number(ARG(arg.lua, arg.index + (int)i, arg.name));
}

Description arg_description(Arg arg, const char *const *keys, size_t positional) {
    lua_State *lua = arg.lua;
    bool given = arg_given(arg);
    int count = 0, base = lua_gettop(lua) + 1;
    while (keys[count]) count++;
    luaL_checkstack(lua, count + WORKING_SLOTS, NULL);
    if (given && !arg_is(arg, LUA_TTABLE))
        arg_refuse(arg, lua_pushfstring(lua, "given a table such as { %s = ... }", keys[0]));
    lua_settop(lua, base + count - 1);
    if (given) lua_pushnil(lua);
    while (given && lua_next(lua, arg.index)) {
        if (is_position(lua, -2, positional)) {
            lua_pop(lua, 1);
            continue;
        }
        if (lua_type(lua, -2) != LUA_TSTRING)
            RAISE(lua, "unknown-key", "%s has an item with no name. Write it as name = value, such as %s = ...",
                  arg.name, keys[0]);
        int key = choice_find(keys, lua_tostring(lua, -2), "unknown-key", "key", bind_error(lua));
        bind_check_for(lua, key >= 0, arg.name);
        lua_replace(lua, base + key);
    }
    return (Description){lua, base, keys};
}

Arg description_field(const Description *description, const char *key) {
    const char *const *each = description->keys;
    while (*each != key && ((*each)[0] != key[0] || !string_equal(*each, key))) each++;
    return ARG(description->lua, description->base + (int)(each - description->keys), key);
}

void set_number(lua_State *lua, const char *key, double value) {
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, key);
}

void set_size(lua_State *lua, const char *key, size_t value) {
    lua_pushinteger(lua, (lua_Integer)value);
    lua_setfield(lua, -2, key);
}

void set_boolean(lua_State *lua, const char *key, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

void set_string(lua_State *lua, const char *key, const char *value) {
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, key);
}

void set_function(lua_State *lua, const char *key, lua_CFunction function) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, key);
}

void push_weak_table(lua_State *lua, const char *mode) {
    lua_newtable(lua);
    lua_newtable(lua);
    set_string(lua, "__mode", mode);
    lua_setmetatable(lua, -2);
}

void push_floats(lua_State *lua, const float *values, size_t count) {
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(lua, values[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

void set_floats(lua_State *lua, const char *key, const float *values, size_t count) {
    push_floats(lua, values, count);
    lua_setfield(lua, -2, key);
}

void push_box(lua_State *lua, Box box) {
    if (!(box.min[0] <= box.max[0])) {
        lua_pushnil(lua);
        return;
    }
    lua_createtable(lua, 0, 2);
    set_floats(lua, "min", box.min, 3);
    set_floats(lua, "max", box.max, 3);
}

Text *bind_text(lua_State *lua) {
    text_free(&script_of(lua)->text);
    return &script_of(lua)->text;
}

void push_text(lua_State *lua) {
    Text *text = &script_of(lua)->text;
    bind_check(lua, text_check(text, bind_error(lua)));
    lua_pushlstring(lua, text_string(text), text->length);
    text_free(text);
}
