/* The module vaolab.host, for vaolab's own Lua code, and a `print` that keeps control characters off the terminal. */
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/path.h"
#include "import/import.h"
#include "script/bindings.h"

static Error *describe_problem(lua_State *lua) {
    const char *code = arg_string(ARG(lua, 1, "the code")), *message = arg_string(ARG(lua, 2, "the message"));
    const char *file = arg_given(ARG(lua, 3, "")) ? arg_string(ARG(lua, 3, "the file")) : NULL;
    error_set(bind_error(lua), code, "%s", message);
    error_locate(bind_error(lua), file, 0);
    bind_locate(lua, bind_error(lua));
    return bind_error(lua);
}

static int fail(lua_State *lua) {
    describe_problem(lua);
    bind_raise(lua);
}

static int warn(lua_State *lua) {
    event_warning(describe_problem(lua));
    return 0;
}

static int check_keys(lua_State *lua) {
    const char *keys[32] = {0};
    Arg list = ARG(lua, 3, "the keys");
    size_t count = arg_list(list);
    if (count >= COUNT_OF(keys)) arg_refuse(list, "a shorter list");
    for (size_t i = 0; i < count; i++) keys[i] = arg_string(arg_item(list, i));
    arg_description(ARG(lua, 2, arg_string(ARG(lua, 1, "the name"))), keys, 0);
    return 0;
}

static int json(lua_State *lua) {
    luaL_checkany(lua, 1);
    push_json_text(lua, 1, lua_toboolean(lua, 2));
    return 1;
}

static int print_to(lua_State *lua, FILE *stream) {
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        size_t length;
        const char *chars = luaL_tolstring(lua, i, &length);
        Text *text = bind_text(lua);
        text_append_clean(text, chars, length, true);
        bind_check(lua, text_check(text, bind_error(lua)));
        fprintf(stream, "%s%s", i > 1 ? "\t" : "", text_string(text));
        lua_pop(lua, 1);
    }
    fputc('\n', stream);
    return 0;
}

static int print(lua_State *lua) {
    print_to(lua, stdout);
    fflush(stdout);
    return 0;
}

/* Whoever flushes learns why a write failed, so that is left to the command. */
static int output(lua_State *lua) { return print_to(lua, script_of(lua)->host->output); }

static int write_file(lua_State *lua) {
    char path[PATH_SIZE];
    size_t size;
    arg_path(ARG(lua, 1, "the path"), path);
    const char *bytes = arg_bytes(ARG(lua, 2, "the bytes"), &size);
    bind_check(lua, file_write(path, bytes, size, bind_error(lua)));
    return 0;
}

static int read_file(lua_State *lua) {
    char path[PATH_SIZE];
    size_t size;
    arg_path(ARG(lua, 1, "the path"), path);
    char *chars = file_read_text(path, NULL, &size, bind_error(lua));
    bind_check(lua, chars != NULL);
    text_append(bind_text(lua), chars, size);
    memory_free(chars);
    push_text(lua);
    return 1;
}

static int exists(lua_State *lua) {
    char path[PATH_SIZE];
    arg_path(ARG(lua, 1, "the path"), path);
    lua_pushboolean(lua, file_exists(path));
    return 1;
}

static int builtin_files(lua_State *lua) {
    const char *folder = arg_string(ARG(lua, 1, "the folder"));
    lua_Integer count = 0;
    lua_newtable(lua);
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        const char *path = lua_pushfstring(lua, BUILTIN_ROOT "%s", file->name);
        if (string_starts_with(path, folder)) lua_pushstring(lua, path + strlen(folder)), lua_rawseti(lua, -3, ++count);
        lua_pop(lua, 1);
    }
    return 1;
}

static int is_model(lua_State *lua) {
    lua_pushboolean(lua, import_is_model(arg_string(ARG(lua, 1, "the path"))));
    return 1;
}

static int take_events(lua_State *lua) {
    bind_refuse_in_finalizer(lua);
    script_settle_doubts(script_of(lua));
    push_json(lua, script_of(lua)->events);
    json_array_clear(script_of(lua)->events);
    return 1;
}

void bind_open_host(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"fail", fail},
        {"warn", warn},
        {"check_keys", check_keys},
        {"json", json},
        {"output", output},
        {"write", write_file},
        {"read", read_file},
        {"exists", exists},
        {"builtin_files", builtin_files},
        {"is_model", is_model},
        {"take_events", take_events},
        {"painter", bind_new_painter},
        {0},
    };
    lua_register(lua, "print", print);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    luaL_getsubtable(lua, -1, "vaolab.host");
    luaL_setfuncs(lua, functions, 0);
    luaL_setfuncs(lua, compare_functions, 0);
    lua_pop(lua, 2);
}
