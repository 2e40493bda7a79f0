/* Userdata that hold a reference to one of the core's objects. One routine serves release, <close> and collection. */
#include "base/suggest.h"
#include "script/bindings.h"

/* The collector hears of native memory in steps of at least this many bytes. */
enum { NATIVE_STEP = 256 << 10 };

static const char handles_key;
static const HandleType scratch_type = {.name = "scratch"};

void bind_refuse_in_finalizer(lua_State *lua) {
    /* lua_gc refuses every request while a finalizer runs. */
    if (lua_gc(lua, LUA_GCISRUNNING) < 0) RAISE(lua, "in-finalizer", "vaolab cannot be used from a __gc function.");
}

Handle *to_handle(lua_State *lua, int index, const HandleType *type) {
    Handle *handle = lua_touserdata(lua, index);
    return handle && lua_rawlen(lua, index) == sizeof *handle && handle->type == type ? handle : NULL;
}

static Handle *arg_handle(Arg arg, const HandleType *type) {
    Handle *handle = to_handle(arg.lua, arg.index, type);
    if (handle) return handle;
    char wanted[NAME_SIZE];
    snprintf(wanted, sizeof wanted, "%s %s", type->name[0] == 'i' ? "an" : "a", type->name);
    arg_refuse(arg, type == &instances_type ? "what vl.instances { ... } gives" : wanted);
}

void *arg_object(Arg arg, const HandleType *type) {
    const Handle *handle = arg_handle(arg, type);
    bind_refuse_in_finalizer(arg.lua);
    if (!handle->object)
        RAISE(arg.lua, "released", "the %s was released, so it cannot be used. Release it later, or make a new one.",
              type->name);
    return handle->object;
}

void *arg_object_or(Arg arg, const HandleType *type, void *fallback) {
    return arg_given(arg) ? arg_object(arg, type) : fallback;
}

void *bind_self(lua_State *lua, const HandleType *type) { return arg_object(ARG(lua, 1, "self"), type); }

void bind_drop(lua_State *lua, int index) { object_assign(&((Handle *)lua_touserdata(lua, index))->object, NULL); }

static const HandleType *own_type(lua_State *lua) { return lua_touserdata(lua, lua_upvalueindex(1)); }

static int collect(lua_State *lua) {
    if (to_handle(lua, 1, own_type(lua))) bind_drop(lua, 1);
    return 0;
}

static int release(lua_State *lua) {
    const Handle *handle = arg_handle(ARG(lua, 1, "self"), own_type(lua));
    bind_refuse_in_finalizer(lua);
    if (handle->object && handle->type->on_release) handle->type->on_release(lua, handle->object);
    return collect(lua);
}

void bind_refuse_field(lua_State *lua, const char *owner, int table, const char *const *fields, int key) {
    Suggestion suggestion = {.word = lua_isstring(lua, key) ? lua_tostring(lua, key) : luaL_typename(lua, key)};
    for (; fields && *fields; fields++) suggestion_offer(&suggestion, *fields);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING) suggestion_offer(&suggestion, lua_tostring(lua, -2));
    error_set(bind_error(lua), "unknown-key", "%s has no field \"%.100s\".", owner, suggestion.word);
    suggestion_append(&suggestion, bind_error(lua));
    bind_raise(lua);
}

static int refuse_missing(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    bind_refuse_field(lua, lua_tostring(lua, lua_upvalueindex(1)), 1, NULL, 2);
}

void bind_guard_table(lua_State *lua, const char *owner) {
    if (!lua_getmetatable(lua, -1)) lua_newtable(lua);
    lua_pushstring(lua, owner);
    lua_pushcclosure(lua, refuse_missing, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

static const char *known_field(lua_State *lua, const HandleType *type) {
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    for (const char *const *field = type->fields; field && *field; field++)
        if (string_equal(*field, key)) return *field;
    bind_refuse_field(lua, lua_pushfstring(lua, "the %s", type->name), lua_upvalueindex(2), type->fields, 2);
}

static int get(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(2)) != LUA_TNIL) return 1;
    const HandleType *type = own_type(lua);
    const char *field = known_field(lua, type);
    type->push_field(lua, bind_self(lua, type), field);
    return 1;
}

static int set(lua_State *lua) {
    const HandleType *type = own_type(lua);
    const char *field = known_field(lua, type);
    if (!type->writable || !string_equal(field, type->writable))
        RAISE(lua, "read-only", "the %s's \"%s\" can only be read. Its methods change it.", type->name, field);
    type->write_field(bind_self(lua, type), ARG(lua, 3, field));
    return 0;
}

static int equal(lua_State *lua) {
    const Handle *a = to_handle(lua, 1, own_type(lua)), *b = to_handle(lua, 2, own_type(lua));
    lua_pushboolean(lua, a && b && a->object && a->object == b->object);
    return 1;
}

static int to_string(lua_State *lua) {
    const Handle *handle = arg_handle(ARG(lua, 1, "self"), own_type(lua));
    Text *text = bind_text(lua);
    if (!handle->object) text_printf(text, "released %s", handle->type->name);
    else if (handle->type->describe) handle->type->describe(handle->object, text);
    else text_printf(text, "%s %zu", handle->type->name, (size_t)object_serial(handle->object));
    push_text(lua);
    return 1;
}

static void push_metatable(lua_State *lua, const HandleType *type) {
    static const luaL_Reg events[] = {{"__gc", collect},
                                      {"__close", release},
                                      {"__index", get},
                                      {"__newindex", set},
                                      {"__eq", equal},
                                      {"__tostring", to_string},
                                      {0}};
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, type) != LUA_TNIL) return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    set_string(lua, "__name", type->name);
    set_string(lua, "__metatable", type->name);
    lua_pushlightuserdata(lua, (void *)type);
    lua_newtable(lua);
    if (type->methods) luaL_setfuncs(lua, type->methods, 0);
    if (type->shared_methods) luaL_setfuncs(lua, type->shared_methods, 0);
    lua_pushvalue(lua, -2);
    lua_pushcclosure(lua, release, 1);
    lua_setfield(lua, -2, "release");
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -4, "methods");
    /* For the test that compares the bindings with their definitions. */
    lua_newtable(lua);
    for (const char *const *field = type->fields; field && *field; field++) set_boolean(lua, *field, true);
    lua_setfield(lua, -4, "fields");
    luaL_setfuncs(lua, events, 2);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, type);
}

void bind_add_methods(lua_State *lua, const HandleType *type, const luaL_Reg *methods) {
    push_metatable(lua, type);
    lua_getfield(lua, -1, "methods");
    luaL_setfuncs(lua, methods, 0);
    lua_pop(lua, 2);
}

static size_t native_bytes(const Script *script) { return memory_live_bytes() - script->lua_bytes + gpu_info()->bytes; }

/* To Lua a mesh or a target is a few bytes, so left alone it would let any number of dropped ones pile up. */
static void report_native_bytes(lua_State *lua) {
    Script *script = script_of(lua);
    size_t native = native_bytes(script), told = script->native_bytes_told;
    if (native >= told && native - told < NATIVE_STEP) return;
    if (native > told && told && lua_gc(lua, LUA_GCISRUNNING) == 1)
        lua_gc(lua, LUA_GCSTEP, (int)MIN((native - told) >> 10, INT32_MAX));
    gpu_collect();
    script->native_bytes_told = native_bytes(script);
}

void push_handle(lua_State *lua, const HandleType *type) {
    bind_refuse_in_finalizer(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    report_native_bytes(lua);
    *(Handle *)lua_newuserdatauv(lua, sizeof(Handle), 1) = (Handle){type, NULL};
    push_metatable(lua, type);
    lua_setmetatable(lua, -2);
}

/* Each object's latest handle, held weakly, so that `mesh.layout` can be a table's key. */
static void push_handles(lua_State *lua) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &handles_key) != LUA_TNIL) return;
    lua_pop(lua, 1);
    push_weak_table(lua, "v");
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &handles_key);
}

void *handle_fill(lua_State *lua, void *object) {
    bind_check(lua, object != NULL);
    ((Handle *)lua_touserdata(lua, -1))->object = object;
    push_handles(lua);
    lua_pushvalue(lua, -2);
    lua_rawsetp(lua, -2, object);
    lua_pop(lua, 1);
    return object;
}

void push_object(lua_State *lua, const HandleType *type, void *object) {
    push_handles(lua);
    lua_rawgetp(lua, -1, object);
    lua_remove(lua, -2);
    const Handle *handle = to_handle(lua, -1, type);
    if (!object || (handle && handle->object == object)) return;
    lua_pop(lua, 1);
    PUSH_NEW(lua, type, object_retain(object));
}

void *push_scratch(lua_State *lua, size_t count, size_t size) {
    /* A count that would overflow becomes one that is merely too large. */
    size_t bytes = sizeof(Object) + MIN(count, SIZE_MAX / 2 / MAX(size, 1)) * size;
    return (Object *)PUSH_NEW(lua, &scratch_type, object_create(bytes, NULL, bind_error(lua))) + 1;
}
