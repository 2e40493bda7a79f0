/* JSON values as Lua values, and back. */
#include <math.h>
#include <stdlib.h>

#include "script/bind.h"

enum { JSON_MAX_DEPTH = 64 };

void push_json(lua_State *lua, const json_t *value) {
    const char *key;
    json_t *item;
    luaL_checkstack(lua, 4, NULL);
    switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_OBJECT:
        lua_createtable(lua, 0, (int)json_object_size(value));
        json_object_foreach((json_t *)value, key, item) push_json(lua, item), lua_setfield(lua, -2, key);
        break;
    case JSON_ARRAY:
        lua_createtable(lua, (int)json_array_size(value), 0);
        for (size_t i = 0; i < json_array_size(value); i++)
            push_json(lua, json_array_get(value, i)), lua_rawseti(lua, -2, (lua_Integer)i + 1);
        break;
    case JSON_STRING: lua_pushlstring(lua, json_string_value(value), json_string_length(value)); break;
    case JSON_INTEGER: lua_pushinteger(lua, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(lua, json_real_value(value)); break;
    case JSON_NULL: lua_pushnil(lua); break;
    default: lua_pushboolean(lua, json_is_true(value));
    }
}

static json_t *to_json(lua_State *lua, int index, int depth);

static bool is_list(lua_State *lua, int index) {
    if (lua_rawlen(lua, index)) return true;
    int top = lua_gettop(lua);
    bool has_metatable = lua_getmetatable(lua, index);
    lua_pushnil(lua);
    bool empty = !lua_next(lua, index);
    lua_settop(lua, top);
    return empty && !has_metatable;
}

/* Nothing here allocates in Lua, so nothing can raise while jansson's values are held. */
static json_t *table_to_json(lua_State *lua, int index, int depth) {
    if (depth > JSON_MAX_DEPTH || !lua_checkstack(lua, 4)) return NULL;
    bool list = is_list(lua, index), failed = false;
    json_t *result = list ? json_array() : json_object();
    int top = lua_gettop(lua);
    for (size_t i = 1; list && !failed && i <= lua_rawlen(lua, index); i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, index, (lua_Integer)i);
        failed = json_array_append_new(result, to_json(lua, top + 1, depth + 1)) != 0;
    }
    for (lua_pushnil(lua); !list && !failed && lua_next(lua, index); lua_pop(lua, 1)) {
        json_t *key = lua_type(lua, -2) == LUA_TSTRING ? event_string(lua_tostring(lua, -2)) : NULL;
        failed = json_object_set_new(result, json_string_value(key), to_json(lua, top + 2, depth + 1)) != 0;
        json_decref(key);
    }
    lua_settop(lua, top);
    if (failed) json_decref(result);
    return failed ? NULL : result;
}

static json_t *to_json(lua_State *lua, int index, int depth) {
    switch (lua_type(lua, index)) {
    case LUA_TNIL: return json_null();
    case LUA_TBOOLEAN: return json_boolean(lua_toboolean(lua, index));
    case LUA_TSTRING: return event_string(lua_tostring(lua, index));
    case LUA_TTABLE: return table_to_json(lua, index, depth);
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index)) return json_integer(lua_tointeger(lua, index));
        return isfinite(lua_tonumber(lua, index)) ? json_real(lua_tonumber(lua, index)) : json_null();
    default: return NULL;
    }
}

void push_json_text(lua_State *lua, int index, bool indent) {
    json_t *value = to_json(lua, index, 0);
    if (!value) RAISE(lua, "argument-type", "JSON takes only lists, tables with string keys, and plain values.");
    text_append_json(bind_text(lua), value, EVENT_JSON_FLAGS | JSON_SORT_KEYS | JSON_INDENT(indent * 2));
    json_decref(value);
    push_text(lua);
}
