/* vl.pass. */
#include "script/bindings.h"

/* A pass's values go to many programs, so only one that replaces them all can vouch for a name. */
static void take_value(lua_State *lua, void *context, const char *name, Value value) {
    Pass *pass = context;
    if (pass->program) bind_vet_value(lua, pass->program, name, value);
    bind_check(lua, values_set(&pass->values, name, value, bind_error(lua)));
}

static void read_clear(Arg arg, Pass *pass) {
    if (arg_is(arg, LUA_TBOOLEAN)) {
        pass->clears_color = pass->clears_depth = arg_boolean(arg);
    } else if (arg_is(arg, LUA_TSTRING)) {
        arg_choice(arg, (const char *const[]){"depth", NULL});
        pass->clears_color = false;
    } else if (arg_given(arg)) {
        arg_color(arg, pass->color);
        pass->has_color = true;
    }
}

/* A fragment shader stands for a program and a scene, which take their places in the description. */
static void expand_fragment(const Description *description) {
    lua_State *lua = description->lua;
    Arg file = description_field(description, "fragment"), text = description_field(description, "fragment_source");
    Arg scene = description_field(description, "scene"), program = description_field(description, "program");
    if (!arg_given(file) && !arg_given(text)) return;
    if (arg_given(scene) || arg_given(program))
        RAISE(lua, "argument-type", "vl.pass: a fragment shader covers the target, so leave out scene and program.");
    bind_require(lua, "vaolab.cover", NULL);
    lua_pushvalue(lua, file.index);
    lua_pushvalue(lua, text.index);
    lua_call(lua, 2, 2);
    lua_replace(lua, program.index);
    lua_replace(lua, scene.index);
}

static int new_pass(lua_State *lua) {
    static const char *const keys[] = {"target",          "scene",  "camera", "program", "fragment",
                                       "fragment_source", "values", "clear",  "enabled", NULL};
    World *world = script_of(lua)->world;
    Description description = arg_description(ARG(lua, 1, "vl.pass"), keys, 0);
    expand_fragment(&description);
    Scene *scene = arg_object_or(description_field(&description, "scene"), &scene_type, world->scene);
    Camera *camera = arg_object_or(description_field(&description, "camera"), &camera_type, world->camera);
    Pass *pass = PUSH_NEW(lua, &pass_type, pass_create(scene, camera, bind_error(lua)));
    pass->target = object_retain(arg_object_or(description_field(&description, "target"), &target_type, NULL));
    pass->program = object_retain(arg_object_or(description_field(&description, "program"), &program_type, NULL));
    pass->enabled = arg_boolean_or(description_field(&description, "enabled"), true);
    read_clear(description_field(&description, "clear"), pass);
    arg_values(description_field(&description, "values"), take_value, pass);
    bind_check(lua, array_push(&world->passes, pass, bind_error(lua)));
    object_retain(pass);
    revision_next();
    return 1;
}

static int set(lua_State *lua) {
    bind_value_arguments(lua, take_value, bind_self(lua, &pass_type));
    return 0;
}

static void push_enabled(lua_State *lua, void *pass, const char *field) {
    (void)field;
    lua_pushboolean(lua, ((Pass *)pass)->enabled);
}

static void write_enabled(void *object, Arg value) {
    Pass *pass = object;
    if (pass->enabled != arg_boolean(value)) pass->enabled = !pass->enabled, revision_next();
}

static void stop_drawing(lua_State *lua, void *pass) { world_remove_pass(script_of(lua)->world, pass); }

const HandleType pass_type = {
    .name = "pass",
    .methods = (const luaL_Reg[]){{"set", set}, {0}},
    .fields = (const char *const[]){"enabled", NULL},
    .push_field = push_enabled,
    .writable = "enabled",
    .write_field = write_enabled,
    .on_release = stop_drawing,
};

void bind_open_pass(lua_State *lua) { set_function(lua, "pass", new_pass); }
