/* Copies vl.persist between two Lua states. The old one is only read, with calls that can neither allocate nor raise.
 */
#include "script/bindings.h"

enum { PERSIST_MAX_DEPTH = 1000 };

typedef struct {
    lua_State *from, *to;
    int copies;          /* in `to`: each table's copy by its address, for cycles and shared parts */
    const char *dropped; /* the first thing that could not be copied */
} Copier;

static bool copy_value(Copier *copier, int index, int depth);

static bool copy_table(Copier *copier, int index, int depth) {
    lua_State *from = copier->from, *to = copier->to;
    if (depth > PERSIST_MAX_DEPTH || !lua_checkstack(from, 4)) {
        copier->dropped = "table nested over 1,000 deep";
        return false;
    }
    luaL_checkstack(to, 8, NULL);
    if (lua_rawgetp(to, copier->copies, lua_topointer(from, index)) != LUA_TNIL) return true;
    lua_pop(to, 1);
    lua_newtable(to);
    int copy = lua_gettop(to);
    lua_pushvalue(to, copy);
    lua_rawsetp(to, copier->copies, lua_topointer(from, index));
    for (lua_pushnil(from); lua_next(from, index); lua_pop(from, 1)) {
        int value = lua_gettop(from);
        if (copy_value(copier, value - 1, depth + 1) && copy_value(copier, value, depth + 1)) lua_rawset(to, copy);
        lua_settop(to, copy);
    }
    return true;
}

/* Pushes the copy, or nothing. */
static bool copy_value(Copier *copier, int index, int depth) {
    lua_State *from = copier->from, *to = copier->to;
    size_t size;
    const float *floats = to_math(from, index, &size);
    if (floats) {
        push_math(to, floats, size);
    } else if (lua_isinteger(from, index)) {
        lua_pushinteger(to, lua_tointeger(from, index));
    } else if (lua_type(from, index) == LUA_TNUMBER) {
        lua_pushnumber(to, lua_tonumber(from, index));
    } else if (lua_isboolean(from, index)) {
        lua_pushboolean(to, lua_toboolean(from, index));
    } else if (lua_type(from, index) == LUA_TSTRING) {
        const char *bytes = lua_tolstring(from, index, &size);
        lua_pushlstring(to, bytes, size);
    } else if (lua_istable(from, index)) {
        return copy_table(copier, index, depth);
    } else {
        copier->dropped = luaL_typename(from, index);
        return false;
    }
    return true;
}

/* Pushing the key could allocate, so the module is searched for it. */
static bool find_persist(lua_State *lua) {
    lua_settop(lua, 0);
    push_module(lua);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING && string_equal(lua_tostring(lua, -2), "persist")) return true;
    return false;
}

static int copy_persist(lua_State *lua) {
    Copier *copier = lua_touserdata(lua, 1);
    push_module(lua);
    lua_newtable(lua);
    copier->copies = lua_gettop(lua);
    if (find_persist(copier->from) && copy_value(copier, lua_gettop(copier->from), 0)) lua_setfield(lua, 2, "persist");
    return 0;
}

void persist_inherit(lua_State *lua, Script *previous) {
    Copier copier = {.from = previous->lua, .to = lua};
    lua_pushcfunction(lua, copy_persist);
    lua_pushlightuserdata(lua, &copier);
    int status = lua_pcall(lua, 1, 0, 0);
    lua_settop(previous->lua, 0);
    if (status != LUA_OK) lua_error(lua);
    if (!copier.dropped) return;
    error_set(bind_error(lua), "persist-dropped",
              "vl.persist held a %s, which was left out. Only numbers, strings, booleans, vectors, matrices and tables "
              "of them survive a reload.",
              copier.dropped);
    event_warning(bind_error(lua));
}
