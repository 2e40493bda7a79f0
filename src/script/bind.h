/* What bindings are made of. Most functions here may raise, so a binding holds C memory only through a handle or the
 * script's scratch space. Tables are read raw and finalizers may not call us, so no script runs behind its back. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "script/script.h"

static inline Script *script_of(lua_State *lua) { return *(Script **)lua_getextraspace(lua); }

/* ---- bind_error.c ---- */

/* The Error for a binding to pass to the core. */
static inline Error *bind_error(lua_State *lua) { return &script_of(lua)->error; }

/* Raises bind_error, at the script's line unless it has a place. */
_Noreturn void bind_raise(lua_State *lua);

#define RAISE(lua, code, ...) (error_set(bind_error(lua), code, __VA_ARGS__), bind_raise(lua))

static inline void bind_check(lua_State *lua, bool succeeded) {
    if (!succeeded) bind_raise(lua);
}

/* The innermost user's file on the call stack, with its line; NULL if only built-in code is running. */
const char *bind_caller(lua_State *lua, int *line);

/* Gives the error the caller's place, unless it has one. */
void bind_locate(lua_State *lua, Error *error);

/* The message handler of a protected call: turns whatever was raised into bind_error. */
int bind_catch(lua_State *lua);

/* Notes a chunk's path, so that the shortened form in Lua's messages can be traced back to it. */
void bind_note_chunk(lua_State *lua, const char *path);

/* Fills bind_error from one of Lua's "file:line: text" messages. */
void bind_explain_message(lua_State *lua, const char *code, const char *message);

/* ---- bind_arg.c ---- */

/* A value on the stack, with its name for messages. Each arg_ function raises if the value is not what it wants. */
typedef struct {
    lua_State *lua;
    int index; /* absolute */
    const char *name;
} Arg;

#define ARG(lua, index, name) ((Arg){lua, index, name})

static inline bool arg_given(Arg arg) { return !lua_isnoneornil(arg.lua, arg.index); }
static inline bool arg_is(Arg arg, int type) { return lua_type(arg.lua, arg.index) == type; }

/* `wanted` is such as "a number". */
_Noreturn void arg_refuse(Arg arg, const char *wanted);

double arg_number(Arg arg); /* finite, even as a float */
size_t arg_size(Arg arg, size_t lowest, size_t highest);
bool arg_boolean(Arg arg);
const char *arg_string(Arg arg); /* with no zero byte */
const char *arg_bytes(Arg arg, size_t *size);
int arg_choice(Arg arg, const char *const *choices);

/* These give `fallback` for nil. */
double arg_number_or(Arg arg, double fallback);
size_t arg_size_or(Arg arg, size_t lowest, size_t highest, size_t fallback);
bool arg_boolean_or(Arg arg, bool fallback);
int arg_choice_or(Arg arg, const char *const *choices, int fallback);

/* The length of a table that has no keys but 1 to its length. */
size_t arg_list(Arg arg);

/* Pushes a list's item, counted from 0. */
Arg arg_item(Arg list, size_t position);

/* From `least` to `most` numbers from a list or a vec3, quat or mat4. Returns how many. */
size_t arg_floats(Arg arg, float *out, size_t least, size_t most);

/* Exactly `count`: as above, or as that many arguments from this one on. */
void arg_spread(Arg arg, float *out, size_t count);

/* A description table's fields, pushed in the order of its NULL-terminated keys. */
typedef struct {
    lua_State *lua;
    int base;
    const char *const *keys;
} Description;

/* Refuses unknown keys, but for the integers 1 to `positional`. Nil counts as an empty table. */
Description arg_description(Arg arg, const char *const *keys, size_t positional);
Arg description_field(const Description *description, const char *key);

/* Each sets a field of the table on top. */
void set_number(lua_State *lua, const char *key, double value);
void set_size(lua_State *lua, const char *key, size_t value);
void set_boolean(lua_State *lua, const char *key, bool value);
void set_string(lua_State *lua, const char *key, const char *value);
void set_floats(lua_State *lua, const char *key, const float *values, size_t count);
void set_function(lua_State *lua, const char *key, lua_CFunction function);

static inline void push_size(lua_State *lua, size_t size) { lua_pushinteger(lua, (lua_Integer)size); }

/* `mode` is "k" or "v". */
void push_weak_table(lua_State *lua, const char *mode);

void push_floats(lua_State *lua, const float *values, size_t count);

/* { min, max }, or nil for an empty box. */
void push_box(lua_State *lua, Box box);

/* The script's scratch text, emptied. Fill it with no call that may raise or allocate in Lua, then push it. */
Text *bind_text(lua_State *lua);
void push_text(lua_State *lua);

/* ---- bind_handle.c ---- */

/* A kind of userdata that holds one reference to an Object. */
typedef struct {
    const char *name; /* "mesh" */
    const luaL_Reg *methods, *shared_methods;
    const char *const *fields;                                           /* NULL-terminated */
    void (*push_field)(lua_State *lua, void *object, const char *field); /* one of `fields` */
    const char *writable;                                                /* the one field that may be set, or NULL */
    void (*write_field)(void *object, Arg value);
    void (*describe)(const void *object, Text *out);  /* for tostring; may be NULL */
    void (*on_release)(lua_State *lua, void *object); /* for :release() and <close>, not for collection */
} HandleType;

typedef struct {
    const HandleType *type;
    void *object; /* NULL once released */
} Handle;

/* Pushes a handle, then evaluates `creation`, which gives a new reference or else NULL and bind_error, and leaves the
 * stack alone. In that order nothing can leak. The value is the object. */
#define PUSH_NEW(lua, type, creation) (push_handle(lua, type), handle_fill(lua, creation))

void push_handle(lua_State *lua, const HandleType *type);
void *handle_fill(lua_State *lua, void *object);

/* Pushes the script's handle to an object, or a new one if it has none; nil for NULL. */
void push_object(lua_State *lua, const HandleType *type, void *object);

/* NULL if the value is not of this type. */
Handle *to_handle(lua_State *lua, int index, const HandleType *type);

void *arg_object(Arg arg, const HandleType *type);
void *arg_object_or(Arg arg, const HandleType *type, void *fallback);

/* The object of a method call. */
void *bind_self(lua_State *lua, const HandleType *type);

/* Pushes a handle to zeroed memory, which goes with it. */
void *push_scratch(lua_State *lua, size_t count, size_t size);

/* Releases the handle at `index` now. */
void bind_drop(lua_State *lua, int index);

/* Raises while a finalizer is running. */
void bind_refuse_in_finalizer(lua_State *lua);

/* Raises for the unknown key at index `key`, suggesting one of `fields` (which may be NULL) or of the table's keys. */
_Noreturn void bind_refuse_field(lua_State *lua, const char *owner, int table, const char *const *fields, int key);

/* Makes the table on top refuse, in that way, the reading of a key that it lacks. */
void bind_guard_table(lua_State *lua, const char *owner);

/* ---- bind_files.c ---- */

/* A path as seen from the caller's file. */
void arg_path(Arg arg, char out[PATH_SIZE]);

/* The set that a binding notes its reads in. */
FileSet *bind_reads(lua_State *lua);

/* Pushes a Lua file as a function. The main one may not be empty, and `require` also looks beside it. */
void bind_load_file(lua_State *lua, const char *path, bool is_main);

/* Pushes `require(module)`, or that table's field unless `field` is NULL. */
void bind_require(lua_State *lua, const char *module, const char *field);

/* Replaces a library's function with `wrapper`, which gets the original as upvalue 1. */
void bind_wrap(lua_State *lua, const char *library, const char *name, lua_CFunction wrapper);

/* For such a wrapper: calls the original with the whole stack, and returns the number of its results. */
int bind_call_original(lua_State *lua);

/* ---- bind_json.c ---- */

/* Pushes the value at `index` as JSON text. */
void push_json_text(lua_State *lua, int index, bool indent);

void push_json(lua_State *lua, const json_t *value);

/* ---- bind_app.c ---- */

void bind_need_gpu(lua_State *lua);
