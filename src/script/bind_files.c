/* Makes Lua's own file functions take paths relative to the calling file, and notes what they read for live reload. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "script/bindings.h"

static const char MODULES[] = "vaolab.modules", MAIN_PATH[] = "vaolab.main";

void arg_path(Arg arg, char out[PATH_SIZE]) {
    bind_check(arg.lua, path_resolve(out, bind_caller(arg.lua, &(int){0}), arg_string(arg), bind_error(arg.lua)));
}

FileSet *bind_reads(lua_State *lua) {
    script_of(lua)->read_count++;
    return &script_of(lua)->reads;
}

void bind_load_file(lua_State *lua, const char *path, bool is_main) {
    bind_note_chunk(lua, path);
    const char *name = lua_pushfstring(lua, "@%s", path);
    size_t size;
    char *text = file_read_text(path, bind_reads(lua), &size, bind_error(lua));
    bind_check(lua, text != NULL);
    size_t skipped = text[0] == '#' ? strcspn(text, "\r\n") : 0;
    int status = luaL_loadbufferx(lua, text + skipped, size - skipped, name, "t");
    memory_free(text);
    if (status == LUA_ERRMEM) lua_error(lua);
    if (status == LUA_OK && (size || !is_main)) {
        lua_remove(lua, -2);
        if (!is_main) return;
        lua_pushstring(lua, path);
        lua_setfield(lua, LUA_REGISTRYINDEX, MAIN_PATH);
        return;
    }
    /* An editor that truncates and then writes shows an empty file for a moment, which must not blank the picture. */
    if (status == LUA_OK) error_set(bind_error(lua), "script-empty", "the script is empty. `vaolab new` writes one.");
    else bind_explain_message(lua, "script-syntax", lua_tostring(lua, -1));
    error_locate(bind_error(lua), path, 0);
    bind_raise(lua);
}

void bind_wrap(lua_State *lua, const char *library, const char *name, lua_CFunction wrapper) {
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

static int all_results(lua_State *lua, int status, lua_KContext context) {
    (void)status, (void)context;
    return lua_gettop(lua);
}

/* Calls the function on top with all that is below it. */
static int call_with_arguments(lua_State *lua) {
    lua_insert(lua, 1);
    lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, all_results);
    return lua_gettop(lua);
}

int bind_call_original(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    return call_with_arguments(lua);
}

/* A file that the script writes is not watched, or each run would set off the next. */
static void redirect(lua_State *lua, int index, bool writes) {
    if (lua_type(lua, index) != LUA_TSTRING) return;
    char path[PATH_SIZE];
    arg_path(ARG(lua, index, "the path"), path);
    if (writes) file_set_remove(bind_reads(lua), path);
    else bind_check(lua, file_set_add(bind_reads(lua), path, bind_error(lua)));
    lua_pushstring(lua, path);
    lua_replace(lua, index);
}

static int open_file(lua_State *lua) {
    redirect(lua, 1, strpbrk(luaL_optstring(lua, 2, "r"), "wa+") != NULL);
    return bind_call_original(lua);
}

static int read_file(lua_State *lua) {
    redirect(lua, 1, false);
    return bind_call_original(lua);
}

static int change_files(lua_State *lua) {
    redirect(lua, 1, true);
    redirect(lua, 2, true);
    return bind_call_original(lua);
}

static int do_file(lua_State *lua) {
    char path[PATH_SIZE];
    arg_path(ARG(lua, 1, "the path"), path);
    lua_settop(lua, 0);
    bind_load_file(lua, path, false);
    return call_with_arguments(lua);
}

/* Looks for module `name` beside the file `beside`. Each place that is tried is watched. */
static bool find_module(lua_State *lua, const char *beside, const char *name, char path[PATH_SIZE]) {
    static const char *const endings[] = {".lua", "/init.lua"};
    bool found = false;
    for (size_t i = 0; beside && !found && i < COUNT_OF(endings); i++) {
        /* Dots part folders, but "../" is left to mean what it says. */
        const char *stem = strchr(name, '/') ? lua_pushstring(lua, name) : luaL_gsub(lua, name, ".", "/");
        bind_check(lua, path_resolve(path, beside, lua_pushfstring(lua, "%s%s", stem, endings[i]), bind_error(lua)) &&
                            file_set_add(bind_reads(lua), path, bind_error(lua)));
        lua_pop(lua, 2);
        found = file_exists(path);
    }
    return found;
}

static void refuse_cycle(lua_State *lua, const char *path, const char *name) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame) && lua_getinfo(lua, "S", &frame); level++)
        if (string_equal(frame.what, "main") && string_equal(frame.source + 1, path))
            RAISE(lua, "require-cycle",
                  "\"%s\" is required while it is still loading. Move what both need to a third "
                  "module.",
                  name);
}

/* Modules are kept by their real path, so one file is one module, and two folders may each have a "util". */
static void run_module(lua_State *lua, const char *path, const char *name) {
    char real[PATH_MAX];
    const char *key = !path_is_builtin(path) && realpath(path, real) ? real : path;
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, MODULES);
    if (lua_getfield(lua, -1, key) == LUA_TNIL) {
        lua_pop(lua, 1);
        refuse_cycle(lua, path, name);
        bind_load_file(lua, path, false);
        lua_pushstring(lua, name);
        lua_pushstring(lua, path);
        lua_call(lua, 2, 1);
        if (lua_isnil(lua, -1)) lua_pop(lua, 1), lua_pushboolean(lua, true);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, -3, key);
    }
    lua_remove(lua, -2);
}

static bool find_built_in(lua_State *lua, const char *name, char path[PATH_SIZE]) {
    return string_starts_with(name, "vaolab.") && find_module(lua, BUILTIN_ROOT "lua/", name, path);
}

void bind_require(lua_State *lua, const char *module, const char *field) {
    char path[PATH_SIZE];
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (!find_built_in(lua, module, path)) RAISE(lua, "file-missing", "vaolab has no module \"%s\".", module);
    run_module(lua, path, module);
    if (!field) return;
    lua_getfield(lua, -1, field);
    lua_remove(lua, -2);
}

static int require(lua_State *lua) {
    const char *name = arg_string(ARG(lua, 1, "the module's name"));
    char path[PATH_SIZE];
    lua_settop(lua, 1);
    lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(lua, LUA_REGISTRYINDEX, MAIN_PATH);
    if (lua_getfield(lua, 2, name) != LUA_TNIL) return 1;
    if (find_built_in(lua, name, path) || find_module(lua, bind_caller(lua, &(int){0}), name, path) ||
        find_module(lua, lua_tostring(lua, 3), name, path)) {
        run_module(lua, path, name);
        return 1;
    }
    lua_settop(lua, 1);
    return bind_call_original(lua);
}

/* Lua's searcher of package.path, with the file that it finds watched. */
static int search_path(lua_State *lua) {
    bind_call_original(lua);
    if (!lua_isfunction(lua, 1)) {
        lua_pushfstring(lua, "no .lua file or folder with an init.lua of that name beside the script\n\t%s",
                        lua_tostring(lua, 1));
        return 1;
    }
    bind_note_chunk(lua, lua_tostring(lua, 2));
    bind_check(lua, file_set_add(bind_reads(lua), lua_tostring(lua, 2), bind_error(lua)));
    return 2;
}

void bind_open_files(lua_State *lua) {
    bind_wrap(lua, "_G", "require", require);
    bind_wrap(lua, "_G", "dofile", do_file);
    bind_wrap(lua, "_G", "loadfile", read_file);
    bind_wrap(lua, "io", "open", open_file);
    bind_wrap(lua, "io", "lines", read_file);
    bind_wrap(lua, "io", "input", read_file);
    bind_wrap(lua, "io", "output", change_files);
    bind_wrap(lua, "os", "remove", change_files);
    bind_wrap(lua, "os", "rename", change_files);
    int top = lua_gettop(lua);
    lua_getglobal(lua, "package");
    /* A scene must not depend on the folder that vaolab was started in. */
    lua_getfield(lua, -1, "path");
    luaL_gsub(lua, lua_tostring(lua, -1), ";./?.lua;./?/init.lua", "");
    lua_setfield(lua, -3, "path");
    lua_getfield(lua, -2, "cpath");
    luaL_gsub(lua, lua_tostring(lua, -1), ";./?.so", "");
    lua_setfield(lua, -4, "cpath");
    lua_getfield(lua, -3, "searchers");
    lua_rawgeti(lua, -1, 2);
    lua_pushcclosure(lua, search_path, 1);
    lua_rawseti(lua, -2, 2);
    lua_settop(lua, top);
}
