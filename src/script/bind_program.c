/* vl.program. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "script/bindings.h"

static void read_stage(const Description *description, Program *program, Stage stage) {
    static const char *const source_keys[] = {"vertex_source", "geometry_source", "fragment_source"};
    lua_State *lua = description->lua;
    Arg file = description_field(description, stage_names[stage]),
        text = description_field(description, source_keys[stage]);
    if (stage == STAGE_GEOMETRY && !arg_given(file) && !arg_given(text)) return;
    if (arg_given(file) == arg_given(text))
        RAISE(lua, "argument-type", "vl.program needs either %s, a path, or %s, the GLSL itself.", file.name,
              text.name);
    char path[PATH_SIZE];
    if (arg_given(file)) {
        if (strchr(arg_string(file), '\n'))
            RAISE(lua, "argument-type", "%s takes a path. For the GLSL itself, write %s.", file.name, text.name);
        arg_path(file, path);
        if (!program->name[0] && !path_is_builtin(path)) STRING_COPY(program->name, path_name(path));
    } else {
        const char *caller = bind_caller(lua, &program->line);
        STRING_COPY(path, caller ? caller : BUILTIN_ROOT "source");
        bind_check(lua, (program->texts[stage] = memory_copy_string(arg_string(text), bind_error(lua))) != NULL);
    }
    bind_check(lua, (program->paths[stage] = memory_copy_string(path, bind_error(lua))) != NULL);
}

static const char *arg_identifier(Arg arg) {
    const char *name = arg_string(arg);
    if (!name[0] || string_identifier_length(name) != strlen(name) || strlen(name) >= NAME_SIZE)
        RAISE(arg.lua, "argument-type", "%s must be a GLSL name, but one is \"%.100s\".", arg.name, name);
    return name;
}

static void push_define(lua_State *lua, int key) {
    const char *name = arg_identifier(ARG(lua, key, "each key of defines"));
    Arg value = ARG(lua, key + 1, name);
    if (arg_is(value, LUA_TNUMBER)) arg_number(value), lua_tostring(lua, value.index);
    const char *text = arg_is(value, LUA_TBOOLEAN) ? "1" : arg_string(value);
    if (strpbrk(text, "\r\n\\") || strstr(text, "/*"))
        RAISE(lua, "argument-type", "the define %s must be one line, with no backslash or comment.", name);
    lua_pushfstring(lua, "#define %s %s\n", name, text);
}

static int by_text(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

/* Sorted, since each Lua state walks a table in its own order and a reload must find the same shader. */
static void read_defines(Arg arg, Program *program) {
    lua_State *lua = arg.lua;
    if (!arg_given(arg)) return;
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a table such as { COUNT = 4 }");
    lua_newtable(lua);
    int lines = lua_gettop(lua);
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, arg.index); lua_settop(lua, lines + 1))
        if (lua_toboolean(lua, -1)) push_define(lua, lines + 1), lua_rawseti(lua, lines, (lua_Integer)++count);
    const char **sorted = push_scratch(lua, count, sizeof *sorted);
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) sorted[i] = arg_string(arg_item(ARG(lua, lines, ""), i));
    qsort(sorted, count, sizeof *sorted, by_text);
    for (size_t i = 0; i < count; i++) text_printf(&program->defines, "%s", sorted[i]);
    bind_check(lua, text_check(&program->defines, bind_error(lua)));
}

static void read_aliases(Arg arg, Program *program) {
    static const char *const sets[] = {"common", NULL};
    lua_State *lua = arg.lua;
    program->common_aliases = arg_is(arg, LUA_TSTRING) && arg_choice(arg, sets) == 0;
    if (!arg_given(arg) || program->common_aliases) return;
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "\"common\" or a table such as { aPos = \"position\" }");
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, arg.index); lua_settop(lua, key)) {
        if (lua_isinteger(lua, key)) {
            program->common_aliases = arg_choice(ARG(lua, key + 1, "an alias with no key"), sets) == 0;
            continue;
        }
        Alias alias;
        STRING_COPY(alias.in_shader, arg_string(ARG(lua, key, "each key of aliases")));
        STRING_COPY(alias.ours, arg_string(ARG(lua, key + 1, "each alias")));
        bind_check(lua, array_push(&program->aliases, alias, bind_error(lua)));
    }
}

static void take_value(lua_State *lua, void *context, const char *name, Value value) {
    Program *program = context;
    bind_vet_value(lua, program, name, value);
    bind_check(lua, values_set(&program->values, name, value, bind_error(lua)));
}

static int new_program(lua_State *lua) {
    static const char *const keys[] = {"vertex",          "fragment", "geometry", "vertex_source", "fragment_source",
                                       "geometry_source", "defines",  "values",   "aliases",       "layout",
                                       "frustum_cull",    "name",     NULL};
    Script *script = script_of(lua);
    Description description = arg_description(ARG(lua, 1, "vl.program"), keys, 0);
    Program *program = PUSH_NEW(lua, &program_type, program_create(&script->world->programs, bind_error(lua)));
    int handle = lua_gettop(lua);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) read_stage(&description, program, stage);
    Arg name = description_field(&description, "name"), layout = description_field(&description, "layout");
    if (arg_given(name) || !program->name[0]) arg_name(name, program->name);
    if (arg_given(layout)) program->layout = object_retain(arg_layout(layout));
    program->frustum_cull = arg_boolean_or(description_field(&description, "frustum_cull"), false);
    read_defines(description_field(&description, "defines"), program);
    read_aliases(description_field(&description, "aliases"), program);
    program->from_command_line = json_array_size(json_object_get(script->host->options, "shaders")) > 0;
    bind_need_gpu(lua);
    FileSet *reads = bind_reads(lua);
    program->shader = program_link(program, bind_error(lua));
    if (!program->shader) {
        /* With no program to relink, it takes a new run of the script to make use of the next save. */
        file_set_merge(reads, &program->files, &(Error){0});
        bind_drop(lua, handle);
        bind_raise(lua);
    }
    arg_values(description_field(&description, "values"), take_value, program);
    lua_settop(lua, handle);
    return 1;
}

static int set(lua_State *lua) {
    bind_value_arguments(lua, take_value, bind_self(lua, &program_type));
    return 0;
}

static int relink(lua_State *lua) {
    Program *program = bind_self(lua, &program_type);
    bind_reads(lua);
    bind_check(lua, world_relink(script_of(lua)->world, program, bind_error(lua)));
    return 0;
}

static void push_variables(lua_State *lua, const Variable *variables, size_t count) {
    lua_createtable(lua, 0, (int)count);
    for (size_t i = 0; i < count; i++) {
        lua_createtable(lua, 0, 3);
        lua_pushinteger(lua, variables[i].location);
        lua_setfield(lua, -2, "location");
        set_string(lua, "type", variables[i].type.name);
        if (variables[i].is_array) set_size(lua, "length", variables[i].length);
        lua_setfield(lua, -2, variables[i].name);
    }
}

static void push_field(lua_State *lua, void *object, const char *field) {
    const Program *program = object;
    const Shader *shader = program->shader;
    if (string_equal(field, "name")) lua_pushstring(lua, program->name);
    else if (string_equal(field, "attributes")) push_variables(lua, shader->inputs.items, shader->inputs.count);
    else push_variables(lua, shader->uniforms.items, shader->uniforms.count);
}

static void describe(const void *program, Text *out) {
    text_printf(out, "program \"%s\"", ((const Program *)program)->name);
}

const HandleType program_type = {
    .name = "program",
    .methods = (const luaL_Reg[]){{"set", set}, {"relink", relink}, {0}},
    .fields = (const char *const[]){"name", "attributes", "uniforms", NULL},
    .push_field = push_field,
    .describe = describe,
};

void bind_open_program(lua_State *lua) { set_function(lua, "program", new_program); }
