/* A Lua state's life, and the protected call through which all script code runs. */
#include "script/script.h"

#include <lualib.h>

#include "script/bindings.h"
#include "script/watchdog.h"

static const char module_key;

/* Lua raises a memory error without calling the message handler, so its place is noted here. */
static void note_starving(Script *script, size_t old_size) {
    /* Calls cannot be read while their stack is being moved, and no value takes more than 16 bytes of it. */
    bool may_be_stack = old_size && old_size < (size_t)LUAI_MAXSTACK * 17;
    script->starved = true;
    int line;
    const char *file = watchdog_thread() && !may_be_stack ? bind_caller(watchdog_thread(), &line) : NULL;
    if (file) STRING_COPY(script->starved_file, file), script->starved_line = line;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Script *script = context;
    /* For a new block, Lua passes the object's type in place of a size. */
    if (!block) old_size = 0;
    void *result = memory_exchange(block, old_size, size);
    if (result || !size) script->lua_bytes += size - old_size;
    else note_starving(script, old_size);
    return result;
}

void push_module(lua_State *lua) { lua_rawgetp(lua, LUA_REGISTRYINDEX, &module_key); }

/* So that a reload does not reshuffle the scene, and a golden picture holds. */
static void seed_random(lua_State *lua) {
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, 1);
    lua_call(lua, 1, 0);
    lua_pop(lua, 1);
}

static int open_libraries(lua_State *lua) {
    static void (*const parts[])(lua_State *) = {
        bind_open_app,   bind_open_camera, bind_open_files,   bind_open_host,     bind_open_image, bind_open_layout,
        bind_open_math,  bind_open_mesh,   bind_open_model,   bind_open_node,     bind_open_pass,  bind_open_program,
        bind_open_scene, bind_open_shapes, bind_open_texture, bind_open_controls, bind_open_lab,
    };
    luaL_openlibs(lua);
    seed_random(lua);
    watchdog_open(lua);
    finalizer_open(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(lua);
    for (size_t i = 0; i < COUNT_OF(parts); i++) parts[i](lua);
    bind_guard_module(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &module_key);
    lua_setfield(lua, -2, "vaolab");
    return 0;
}

static void queue_event(json_t *event, void *context) { json_array_append(((Script *)context)->events, event); }

Script *script_open(Host *host, Error *error) {
    Script *script = memory_allocate(1, sizeof *script, error);
    if (!script) return NULL;
    script->host = host;
    script->listener = (EventListener){.hear = queue_event, .context = script};
    event_listen(&script->listener);
    script->world = world_create(error);
    if (script->world && (!(script->events = json_array()) || !(script->lua = lua_newstate(allocate, script))))
        error_set(error, "out-of-memory", "out of memory for a Lua state.");
    if (script->lua) {
        *(Script **)lua_getextraspace(script->lua) = script;
        if (script_call(script, open_libraries, NULL, error)) return script;
    }
    script_close(script);
    return NULL;
}

/* Sets the time and memory limits. Gives the live bytes that are not the script's, for lift_limits. */
static size_t impose_limits(const Script *script, lua_State *watched) {
    size_t limit = script->host->memory_limit, others = memory_live_bytes();
    others -= MIN(script->owned_bytes, others);
    memory_set_limit(limit ? others + limit : SIZE_MAX);
    watchdog_start(watched, script->host->timeout);
    return others;
}

static void lift_limits(Script *script, size_t others) {
    watchdog_stop();
    memory_set_limit(SIZE_MAX);
    script->owned_bytes = memory_live_bytes() - MIN(others, memory_live_bytes());
}

void script_close(Script *script) {
    if (!script) return;
    event_unlisten(&script->listener);
    size_t others = impose_limits(script, NULL);
    if (script->lua) lua_close(script->lua);
    lift_limits(script, others);
    values_free(&script->values);
    world_destroy(script->world);
    object_release(script->canvas);
    file_set_free(&script->reads);
    text_free(&script->text);
    array_free(&script->numbers);
    array_free(&script->doubts);
    json_decref(script->events);
    json_decref(script->controls);
    memory_free(script);
}

void script_list_files(const Script *script, FileSet *files) {
    Error ignored;
    file_set_merge(files, &script->reads, &ignored);
    for (const Program *program = script->world->programs; program; program = program->next)
        file_set_merge(files, &program->files, &ignored);
}

static int collect(lua_State *lua) {
    lua_gc(lua, LUA_GCCOLLECT);
    return 0;
}

void script_collect(Script *script) { script_call(script, collect, NULL, &(Error){0}); }

void script_settle_doubts(Script *script) {
    ARRAY_EACH (doubt, &script->doubts) {
        bool used = false;
        ARRAY_EACH (pass, &script->world->passes)
            used = used || ((*pass)->program && shader_mentions((*pass)->program->shader, doubt->name));
        if (!used) event_warning(&doubt->warning);
    }
    array_free(&script->doubts);
}

static void explain_starving(const Script *script, Error *error) {
    size_t limit = script->host->memory_limit;
    error_set(error, "out-of-memory", "the script ran out of memory.");
    if (limit) error_append(error, " Its limit is %zu MiB; if it needs more, raise --script-memory.", limit >> 20);
    if (script->starved_file[0]) error_locate(error, script->starved_file, script->starved_line);
}

bool script_call(Script *script, int (*function)(lua_State *lua), void *context, Error *error) {
    lua_State *lua = script->lua;
    size_t others = impose_limits(script, lua);
    script->starved = false, script->starved_file[0] = '\0';
    lua_pushcfunction(lua, bind_catch);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, context);
    int status = lua_pcall(lua, 1, 0, 1);
    lua_settop(lua, 0);
    lift_limits(script, others);
    values_clear(&script->values);
    script_settle_doubts(script);
    if (status == LUA_OK) return true;
    /* Lua calls it an overflow when it has no memory to grow a stack. */
    bool overflowed = status == LUA_ERRERR || string_starts_with(script->error.message, "stack overflow");
    if (status == LUA_ERRMEM || (script->starved && overflowed)) explain_starving(script, error);
    else if (status == LUA_ERRERR) error_set(error, "script-error", "the script's calls are nested too deeply.");
    else *error = script->error;
    return false;
}
