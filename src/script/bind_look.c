/* Node descriptions: what :add and :change take. */
#include <math.h>

#include "script/bindings.h"

#define CHANGE_KEYS                                                                                                    \
    "mesh", "program", "position", "rotation", "scale", "values", "state", "material", "instances", "instance_count",  \
        "first", "count", "visible"

static void read_state(Arg arg, RenderState *state) {
    static const char *const keys[] = {"cull", "blend", "depth_test", "depth_write", "wireframe", NULL};
    if (!arg_given(arg)) return;
    Description description = arg_description(arg, keys, 0);
    state->cull = (uint8_t)arg_choice_or(description_field(&description, "cull"), cull_names, state->cull);
    state->blend = (uint8_t)arg_choice_or(description_field(&description, "blend"), blend_names, state->blend);
    state->depth_test = arg_boolean_or(description_field(&description, "depth_test"), state->depth_test);
    state->depth_write = arg_boolean_or(description_field(&description, "depth_write"), state->depth_write);
    state->wireframe = arg_boolean_or(description_field(&description, "wireframe"), state->wireframe);
}

static void read_pose(const Description *description, Pose *pose) {
    Arg position = description_field(description, "position"), rotation = description_field(description, "rotation"),
        scale = description_field(description, "scale");
    if (arg_given(position)) arg_floats(position, pose->position, 3, 3);
    if (arg_given(rotation))
        arg_floats(rotation, pose->rotation, 4, 4), bind_check_rotation(rotation.lua, pose->rotation);
    if (arg_given(scale)) arg_scale(scale, pose->scale);
}

/* What a chooser adds to a description. */
typedef struct {
    Arg values, state;
} Chosen;

/* Puts a program in the description if it has a chooser, or a mesh and no program. This runs Lua, which may change
 * anything, so it comes before any pointer is taken. */
static Chosen choose_program(const Description *description, bool has_program) {
    lua_State *lua = description->lua;
    Arg mesh = description_field(description, "mesh"), program = description_field(description, "program");
    int base = lua_gettop(lua) + 1;
    if (arg_given(mesh) && (arg_is(program, LUA_TFUNCTION) || (!arg_given(program) && !has_program))) {
        arg_object(mesh, &mesh_type);
        if (arg_given(program)) lua_pushvalue(lua, program.index);
        else bind_require(lua, "vaolab.programs", "lit");
        lua_pushvalue(lua, mesh.index);
        lua_pushvalue(lua, description_field(description, "material").index);
        lua_pushvalue(lua, description_field(description, "values").index);
        lua_call(lua, 3, 3);
        arg_object(ARG(lua, base, "what the program's function returns"), &program_type);
        lua_copy(lua, base, program.index);
    }
    lua_settop(lua, base + 2);
    return (Chosen){ARG(lua, base + 1, "the chooser's values"), ARG(lua, base + 2, "the chooser's state")};
}

static void refuse_without_mesh(const Description *description) {
    static const char *const needing[] = {"program",   "values",         "state", "material",
                                          "instances", "instance_count", "first", "count"};
    for (size_t i = 0; i < COUNT_OF(needing); i++)
        if (arg_given(description_field(description, needing[i])))
            RAISE(description->lua, "argument-type",
                  "the node has %s but no mesh, so it would draw nothing. Give it a mesh or a model.", needing[i]);
}

static void gather_value(lua_State *lua, void *program, const char *name, Value value) {
    if (program) bind_vet_value(lua, program, name, value);
    bind_check(lua, values_set(&script_of(lua)->values, name, value, bind_error(lua)));
}

/* Adds the values to the script's scratch. */
static void read_look(const Description *description, Chosen chosen, Look *look) {
    lua_State *lua = description->lua;
    Arg mesh = description_field(description, "mesh");
    look->mesh = arg_object_or(mesh, &mesh_type, look->mesh);
    if (!look->mesh) {
        refuse_without_mesh(description);
        return;
    }
    look->program = arg_object_or(description_field(description, "program"), &program_type, look->program);
    look->instances = arg_object_or(description_field(description, "instances"), &instances_type, look->instances);
    look->instance_count =
        arg_size_or(description_field(description, "instance_count"), 0, MESH_MAX_VERTICES, look->instance_count);
    look->first = arg_size_or(description_field(description, "first"), 0, MESH_MAX_INDICES, look->first);
    look->count = arg_size_or(description_field(description, "count"), 0, MESH_MAX_INDICES, look->count);
    read_state(chosen.state, &look->state);
    read_state(description_field(description, "state"), &look->state);
    bind_check(lua, look_check(look, &(size_t){0}, &(size_t){0}, bind_error(lua)));
    arg_values(chosen.values, gather_value, NULL);
    arg_values(description_field(description, "values"), gather_value, look->program);
}

/* What is found wrong with a group later is reported at the line that first asked for it. */
static void note_origin(lua_State *lua, Group *group) {
    if (!group || group->file) return;
    const char *file = bind_caller(lua, &group->line);
    if (file) group->file = memory_copy_string(file, &(Error){0});
}

static const Look nothing = {
    .count = COUNT_ALL, .instance_count = COUNT_ALL, .state = {.depth_test = true, .depth_write = true}};

static const float *read_matrix(Arg arg, float matrix[16]) {
    if (!arg_given(arg)) return NULL;
    arg_floats(arg, matrix, 16, 16);
    if (matrix[3] != 0 || matrix[7] != 0 || matrix[11] != 0 || fabsf(matrix[15] - 1) > 1e-4F)
        RAISE(arg.lua, "value-range", "a node's matrix must end in the row 0, 0, 0, 1. List it column by column.");
    return matrix;
}

int bind_add_node(lua_State *lua) {
    static const char *const keys[] = {CHANGE_KEYS, "name", "matrix", "model", NULL};
    NodeId parent;
    arg_node(ARG(lua, 1, "self"), &parent);
    bind_refuse_in_finalizer(lua);
    lua_settop(lua, 2);
    Description description = arg_description(ARG(lua, 2, "add"), keys, 0);
    if (arg_given(description_field(&description, "model"))) {
        lua_settop(lua, 2);
        bind_require(lua, "vaolab.model", "place");
        lua_insert(lua, 1);
        lua_call(lua, 2, 1);
        return 1;
    }
    Chosen chosen = choose_program(&description, false);
    Script *script = script_of(lua);
    values_clear(&script->values);
    float matrix[16];
    Arg name = description_field(&description, "name");
    NodeDescription node = {.pose = POSE_IDENTITY, .look = nothing, .values = &script->values};
    node.matrix = read_matrix(description_field(&description, "matrix"), matrix);
    node.name = arg_given(name) ? arg_string(name) : NULL;
    node.hidden = !arg_boolean_or(description_field(&description, "visible"), true);
    read_pose(&description, &node.pose);
    read_look(&description, chosen, &node.look);
    Scene *scene = arg_node(ARG(lua, 1, "self"), &parent);
    NodeId id = scene_add(scene, parent, &node, bind_error(lua));
    bind_check(lua, id != 0);
    note_origin(lua, scene->nodes.items[id].group);
    push_scene_of(lua, 1);
    push_node(lua, lua_gettop(lua), id);
    return 1;
}

int bind_change_node(lua_State *lua) {
    static const char *const keys[] = {CHANGE_KEYS, NULL};
    NodeId id;
    Scene *scene = arg_node(ARG(lua, 1, "self"), &id);
    if (!id) arg_refuse(ARG(lua, 1, "self"), "a node");
    bind_refuse_in_finalizer(lua);
    Description description = arg_description(ARG(lua, 2, "change"), keys, 0);
    const Group *group = scene->nodes.items[id].group;
    Arg mesh = description_field(&description, "mesh");
    if (group && !arg_given(mesh)) push_object(lua, &mesh_type, group->look.mesh), lua_replace(lua, mesh.index);
    Chosen chosen = choose_program(&description, group != NULL);

    Node *node = &arg_node(ARG(lua, 1, "self"), &id)->nodes.items[id];
    Values *values = &script_of(lua)->values;
    values_clear(values);
    if (node->group) bind_check(lua, values_copy(values, &node->group->shape, node->numbers, bind_error(lua)));
    Look look = node->group ? node->group->look : nothing;
    Pose pose = node->pose;
    bool visible = arg_boolean_or(description_field(&description, "visible"), !node->hidden);
    read_pose(&description, &pose);
    read_look(&description, chosen, &look);
    bind_check(lua, scene_set_look(scene, id, &look, values, bind_error(lua)));
    note_origin(lua, node->group);
    node->pose = pose;
    node->hidden = !visible;
    scene_note_move(scene, id);
    return 0;
}
