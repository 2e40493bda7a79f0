/* Lua runs __gc functions with hooks off, where the watchdog cannot stop them, and drops their errors. So a script's
 * table is never marked for finalization itself. A stand-in that dies with it is, and calls __gc in a new thread. */
#include "script/bindings.h"
#include "script/watchdog.h"

static const char STAND_INS[] = "vaolab.stand_ins", STAND_IN_TYPE[] = "vaolab.stand_in";

static int finalize(lua_State *lua) {
    Script *script = script_of(lua);
    lua_getiuservalue(lua, 1, 1);
    lua_getfield(lua, LUA_REGISTRYINDEX, STAND_INS);
    lua_pushvalue(lua, 2);
    lua_pushnil(lua);
    lua_rawset(lua, -3);
    lua_State *thread = lua_newthread(lua);
    lua_pushcfunction(thread, bind_catch);
    if (luaL_getmetafield(lua, 2, "__gc") == LUA_TNIL) return 0;
    lua_pushvalue(lua, 2);
    lua_xmove(lua, thread, 2);
    /* The collector may have interrupted a binding that has an error to raise. */
    Error interrupted = script->error;
    if (watchdog_call(thread, thread, 1, 0, 1) == LUA_ERRRUN && !script->finalizer_failed) {
        script->finalizer_failed = true;
        error_prefix(&script->error, "in a __gc function: ");
        event_warning(&script->error);
    }
    script->error = interrupted;
    return 0;
}

/* For the table at 1. They are kept under weak keys. */
static void make_stand_in(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, STAND_INS);
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, -2) != LUA_TNIL) return;
    lua_pushvalue(lua, 1);
    lua_newuserdatauv(lua, 0, 1);
    lua_pushvalue(lua, 1);
    lua_setiuservalue(lua, -2, 1);
    luaL_setmetatable(lua, STAND_IN_TYPE);
    lua_rawset(lua, -4);
}

/* In the metatable at 2, to the value on top. */
static void set_gc_field(lua_State *lua) {
    lua_pushliteral(lua, "__gc");
    lua_insert(lua, -2);
    lua_rawset(lua, 2);
}

static int set_metatable(lua_State *lua) {
    int count = lua_gettop(lua);
    lua_pushliteral(lua, "__gc");
    if (!lua_istable(lua, 2) || lua_rawget(lua, 2) == LUA_TNIL || !lua_istable(lua, 1) ||
        luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) {
        lua_settop(lua, count);
        return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    }
    make_stand_in(lua);
    lua_pushnil(lua), set_gc_field(lua);
    lua_pushvalue(lua, 2), lua_setmetatable(lua, 1);
    lua_pushvalue(lua, count + 1), set_gc_field(lua);
    lua_settop(lua, 1);
    return 1;
}

void finalizer_open(lua_State *lua) {
    luaL_newmetatable(lua, STAND_IN_TYPE);
    set_function(lua, "__gc", finalize);
    lua_pop(lua, 1);
    push_weak_table(lua, "k");
    lua_setfield(lua, LUA_REGISTRYINDEX, STAND_INS);
    bind_wrap(lua, "_G", "setmetatable", set_metatable);
}
