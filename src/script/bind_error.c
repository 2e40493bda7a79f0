/* Errors on their way into Lua, as tables, and out again, with the user's file and line. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "script/bind.h"

enum { TRACE_MAX_FRAMES = 8, CALLER_MAX_LEVELS = 200 };

static const char CHUNKS[] = "vaolab.chunks", ERROR_TYPE[] = "vaolab.error";

/* The user's file that runs at `*level` or the nearest level beyond it. */
static const char *next_user_frame(lua_State *lua, int *level, int *line) {
    lua_Debug frame;
    while (*level < CALLER_MAX_LEVELS && lua_getstack(lua, (*level)++, &frame)) {
        lua_getinfo(lua, "Sl", &frame);
        *line = MAX(frame.currentline, 0);
        if (frame.source[0] == '@' && !path_is_builtin(frame.source + 1)) return frame.source + 1;
    }
    *line = 0;
    return NULL;
}

const char *bind_caller(lua_State *lua, int *line) { return next_user_frame(lua, &(int){0}, line); }

void bind_locate(lua_State *lua, Error *error) {
    int line;
    const char *file = bind_caller(lua, &line);
    error_locate(error, file, line);
}

static const char *string_field(lua_State *lua, int table, const char *key) {
    lua_pushstring(lua, key);
    return lua_rawget(lua, table) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
}

/* False unless the value is a table with a code and a message. */
static bool read_error(lua_State *lua, int index, Error *error) {
    if (!lua_istable(lua, index)) return false;
    const char *code = string_field(lua, index, "code"), *message = string_field(lua, index, "message");
    const char *file = string_field(lua, index, "file"), *detail = string_field(lua, index, "detail");
    lua_pushliteral(lua, "line");
    lua_rawget(lua, index);
    if (!code || !message) return false;
    error_set(error, code, "%s", message);
    error_locate(error, file, (int)lua_tointeger(lua, -1));
    if (detail) STRING_COPY(error->detail, detail);
    return true;
}

static int error_to_string(lua_State *lua) {
    const Error *error = bind_error(lua);
    if (!read_error(lua, 1, bind_error(lua))) return luaL_typeerror(lua, 1, "error");
    Text *text = bind_text(lua);
    if (error->file[0]) text_printf(text, error->line ? "%s:%d: " : "%s: ", error->file, error->line);
    text_printf(text, "%s [%s]", error->message, error->code);
    push_text(lua);
    return 1;
}

static int error_concat(lua_State *lua) {
    luaL_tolstring(lua, 1, NULL);
    luaL_tolstring(lua, 2, NULL);
    lua_concat(lua, 2);
    return 1;
}

void bind_raise(lua_State *lua) {
    /* A copy, since a finalizer may raise while the table is being made. */
    Error error = *bind_error(lua);
    bind_locate(lua, &error);
    luaL_checkstack(lua, 4, NULL);
    lua_createtable(lua, 0, 5);
    set_string(lua, "code", error.code);
    set_string(lua, "message", error.message);
    set_string(lua, "file", error.file);
    set_size(lua, "line", (size_t)error.line);
    if (error.detail[0]) set_string(lua, "detail", error.detail);
    if (luaL_newmetatable(lua, ERROR_TYPE))
        luaL_setfuncs(lua, (luaL_Reg[]){{"__tostring", error_to_string}, {"__concat", error_concat}, {0}}, 0);
    lua_setmetatable(lua, -2);
    lua_error(lua);
    __builtin_unreachable();
}

void bind_note_chunk(lua_State *lua, const char *path) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, CHUNKS);
    set_boolean(lua, path, true);
    lua_pop(lua, 1);
}

/* The text after "path:line: ", if the message starts so. Lua keeps only the end of a long path, after three dots. */
static const char *skip_place(const char *message, const char *path, int *line) {
    size_t length = strlen(path), kept = LUA_IDSIZE - sizeof "...";
    if (length >= LUA_IDSIZE && string_starts_with(message, "...")) message += 3, path += length - kept, length = kept;
    if (strncmp(message, path, length) != 0 || message[length] != ':' || !isdigit((unsigned char)message[length + 1]))
        return NULL;
    char *end;
    *line = (int)strtol(message + length + 1, &end, 10);
    return string_starts_with(end, ": ") ? end + 2 : NULL;
}

void bind_explain_message(lua_State *lua, const char *code, const char *message) {
    Error *error = bind_error(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, CHUNKS);
    int chunks = lua_gettop(lua), line;
    error_set(error, code, "%s", message);
    for (lua_pushnil(lua); lua_next(lua, chunks); lua_pop(lua, 1)) {
        const char *path = lua_tostring(lua, -2), *rest = skip_place(message, path, &line);
        if (!rest || path_is_builtin(path)) continue;
        error_set(error, code, "%s", rest);
        error_locate(error, path, line);
        break;
    }
    lua_settop(lua, chunks - 1);
}

static void add_callers(lua_State *lua, Error *error) {
    Text *text = bind_text(lua);
    const char *file;
    const char *last_file = error->file;
    for (int level = 0, line, last_line = error->line, count = 0;
         count < TRACE_MAX_FRAMES && (file = next_user_frame(lua, &level, &line)); last_file = file, last_line = line) {
        /* A recursion is listed once. */
        if (line == last_line && string_equal(file, last_file)) continue;
        text_printf(text, "%s  called from %s:%d", count++ ? "\n" : "", file, line);
    }
    STRING_COPY(error->detail, text_string(text));
}

int bind_catch(lua_State *lua) {
    Error *error = bind_error(lua);
    if (!read_error(lua, 1, error)) {
        if (lua_isstring(lua, 1) || luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL)
            bind_explain_message(lua, "script-error", luaL_tolstring(lua, 1, NULL));
        else error_set(error, "script-error", "the script raised a %s value as an error.", luaL_typename(lua, 1));
    }
    if (strstr(error->message, "nil value (global 'vl')"))
        error_append(error, ". Start the file with: local vl = require \"vaolab\"");
    bind_locate(lua, error);
    if (!error->detail[0]) add_callers(lua, error);
    return 0;
}
