/* Values for shaders, from numbers, vectors, lists, structs and textures. */
#include <float.h>
#include <math.h>

#include "script/bindings.h"

enum { VALUE_MAX_DEPTH = 16, MAX_DOUBTS = 32 };

static void append_number(lua_State *lua, double number) {
    Script *script = script_of(lua);
    if (script->numbers.count == VALUE_MAX_NUMBERS)
        RAISE(lua, "limit", "a value can have at most %d numbers. Put more in a texture or in instances.",
              VALUE_MAX_NUMBERS);
    bind_check(lua, array_push(&script->numbers, number, bind_error(lua)));
}

static void check_depth(Arg arg, int depth) {
    if (depth > VALUE_MAX_DEPTH) RAISE(arg.lua, "limit", "%s is nested more than %d deep.", arg.name, VALUE_MAX_DEPTH);
}

static void flatten(Arg arg, int depth) {
    lua_State *lua = arg.lua;
    size_t count;
    const float *floats;
    int is_number;
    double number = lua_tonumberx(lua, arg.index, &is_number);
    if (is_number || arg_is(arg, LUA_TBOOLEAN)) {
        append_number(lua, is_number ? number : lua_toboolean(lua, arg.index));
    } else if ((floats = to_math(lua, arg.index, &count))) {
        for (size_t i = 0; i < count; i++) append_number(lua, floats[i]);
    } else if (arg_is(arg, LUA_TTABLE) && (count = lua_rawlen(lua, arg.index))) {
        check_depth(arg, depth);
        for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) flatten(arg_item(arg, i), depth + 1);
    } else {
        arg_refuse(arg, "a number, a vector, a matrix or a list of them");
    }
}

void arg_flatten(Arg arg) { flatten(arg, 0); }

Value bind_flattened_value(lua_State *lua, const char *name) {
    const Script *script = script_of(lua);
    ARRAY_EACH (number, &script->numbers)
        if (!(fabs(*number) <= FLT_MAX))
            RAISE(lua, "value-range",
                  "the value \"%s\" holds %g, which is no finite float. Look for a division by zero.", name, *number);
    return (Value){script->numbers.items, script->numbers.count, NULL};
}

static void take_numbers(Arg arg, int last, ValueTaker *take, void *context) {
    script_of(arg.lua)->numbers.count = 0;
    for (; arg.index <= last; arg.index++) flatten(arg, 0);
    take(arg.lua, context, arg.name, bind_flattened_value(arg.lua, arg.name));
}

static void walk(Arg arg, int depth, ValueTaker *take, void *context);

/* `prefix` is NULL for the outermost table. */
static void walk_members(Arg table, const char *prefix, int depth, ValueTaker *take, void *context) {
    lua_State *lua = table.lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, table.index); lua_settop(lua, key)) {
        const char *name;
        if (prefix && lua_isinteger(lua, key))
            name = lua_pushfstring(lua, "%s[%I]", prefix, lua_tointeger(lua, key) - 1);
        else name = arg_string(ARG(lua, key, "each key of values"));
        if (prefix && !lua_isinteger(lua, key)) name = lua_pushfstring(lua, "%s.%s", prefix, name);
        walk(ARG(lua, key + 1, name), depth + 1, take, context);
    }
}

/* Whether a table's parts need names of their own: it is a struct, or an array of structs or textures. */
static bool has_members(Arg table) {
    lua_State *lua = table.lua;
    int first = lua_rawgeti(lua, table.index, 1);
    bool members =
        first == LUA_TNIL || to_handle(lua, -1, &texture_type) || (first == LUA_TTABLE && !lua_rawlen(lua, -1));
    lua_pop(lua, 1);
    return members;
}

static void walk(Arg arg, int depth, ValueTaker *take, void *context) {
    check_depth(arg, depth);
    if (arg_is(arg, LUA_TTABLE) && has_members(arg)) walk_members(arg, arg.name, depth, take, context);
    else if (to_handle(arg.lua, arg.index, &texture_type))
        take(arg.lua, context, arg.name, (Value){.texture = arg_object(arg, &texture_type)});
    else if (to_handle(arg.lua, arg.index, &target_type) || to_handle(arg.lua, arg.index, &image_type))
        arg_refuse(arg, "a texture, such as target.color or vl.texture(image)");
    else if (arg_is(arg, LUA_TSTRING) && !lua_isnumber(arg.lua, arg.index))
        arg_refuse(arg, "numbers or a texture, such as vl.texture \"file.png\"");
    else take_numbers(arg, arg.index, take, context);
}

void arg_values(Arg arg, ValueTaker *take, void *context) {
    if (!arg_given(arg)) return;
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a table of values by name");
    walk_members(arg, NULL, 0, take, context);
}

void bind_value_arguments(lua_State *lua, ValueTaker *take, void *context) {
    Arg value = ARG(lua, 3, arg_string(ARG(lua, 2, "the value's name")));
    if (lua_gettop(lua) > 3) take_numbers(value, lua_gettop(lua), take, context);
    else lua_settop(lua, 3), walk(value, 0, take, context);
}

void bind_vet_value(lua_State *lua, Program *program, const char *name, Value value) {
    Script *script = script_of(lua);
    bind_check(lua, program_check_value(program, program->shader, name, value, &script->error));
    if (!program_doubts_name(program, name, &script->error) || script->doubts.count == MAX_DOUBTS) return;
    Doubt doubt = {.warning = script->error};
    STRING_COPY(doubt.name, name);
    bind_locate(lua, &doubt.warning);
    bind_check(lua, array_push(&script->doubts, doubt, &script->error));
}
