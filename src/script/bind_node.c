/* Nodes as scripts hold them, and their setters. A node needs no finalizer: it only names a slot of its scene. */
#include <float.h>
#include <string.h>

#include "script/bindings.h"

static const char node_tag;

typedef struct {
    const char *tag;
    const Handle *scene; /* kept alive as the user value */
    NodeId id;
    uint32_t generation;
} NodeHandle;

void push_node(lua_State *lua, int scene_index, NodeId id) {
    const Handle *handle = lua_touserdata(lua, scene_index);
    uint32_t generation = ((const Scene *)handle->object)->nodes.items[id].generation;
    *(NodeHandle *)lua_newuserdatauv(lua, sizeof(NodeHandle), 1) = (NodeHandle){&node_tag, handle, id, generation};
    lua_pushvalue(lua, scene_index);
    lua_setiuservalue(lua, -2, 1);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &node_tag);
    lua_setmetatable(lua, -2);
}

static inline const NodeHandle *to_node(lua_State *lua, int index) {
    const NodeHandle *node = lua_touserdata(lua, index);
    return node && lua_rawlen(lua, index) == sizeof *node && node->tag == &node_tag ? node : NULL;
}

/* Unlike arg_node, this takes no scene. */
static inline Scene *live_node(Arg arg, NodeId *id) {
    const NodeHandle *node = to_node(arg.lua, arg.index);
    if (!node) arg_refuse(arg, "a node");
    Scene *scene = node->scene->object;
    if (!scene || scene->nodes.items[node->id].generation != node->generation)
        RAISE(arg.lua, "released", "the node was removed, or its scene released, so it cannot be used. Add a new one.");
    *id = node->id;
    return scene;
}

Scene *arg_node(Arg arg, NodeId *id) {
    *id = 0;
    return to_handle(arg.lua, arg.index, &scene_type) ? arg_object(arg, &scene_type) : live_node(arg, id);
}

void push_scene_of(lua_State *lua, int index) {
    if (to_node(lua, index)) lua_getiuservalue(lua, index, 1);
    else lua_pushvalue(lua, index);
}

void bind_check_rotation(lua_State *lua, const float rotation[4]) {
    float square = 0;
    for (int i = 0; i < 4; i++) square += rotation[i] * rotation[i];
    if (!(square > 1e-30F && square < 1e30F))
        RAISE(lua, "value-range", "the rotation (%g, %g, %g, %g) is no quaternion. No rotation is 0, 0, 0, 1.",
              rotation[0], rotation[1], rotation[2], rotation[3]);
}

void arg_scale(Arg arg, float scale[3]) {
    if (arg_is(arg, LUA_TNUMBER)) scale[0] = scale[1] = scale[2] = (float)arg_number(arg);
    else arg_floats(arg, scale, 3, 3);
}

/* A run of a Pose's floats. */
typedef struct {
    const char *name;
    size_t first, count;
} Part;

enum { POSITION, ROTATION, SCALE, POSE, PART_COUNT };
static const Part parts[] = {{"position", 0, 3}, {"rotation", 3, 4}, {"scale", 7, 3}, {"pose", 0, 7}};

static inline void write_part(lua_State *lua, Scene *scene, NodeId id, const Part *part, const float *values) {
    if (part->first + part->count == 7) bind_check_rotation(lua, values + part->count - 4);
    char *stored = (char *)&scene->nodes.items[id].pose + part->first * sizeof(float);
    if (memcmp(stored, values, part->count * sizeof(float)) == 0) return;
    memcpy(stored, values, part->count * sizeof(float));
    scene_note_move(scene, id);
}

/* The usual call, with nothing to explain. */
static inline bool read_plain_numbers(lua_State *lua, float *values, size_t count) {
    bool plain = true;
    for (size_t i = 0; i < count; i++) {
        int is_number;
        double value = lua_tonumberx(lua, (int)i + 2, &is_number);
        plain &= is_number && fabs(value) <= FLT_MAX;
        values[i] = plain ? (float)value : 0;
    }
    return plain;
}

static inline int set_part(lua_State *lua, const Part *part) {
    NodeId id;
    Scene *scene = live_node(ARG(lua, 1, "self"), &id);
    float values[7];
    if (part == &parts[SCALE] && lua_gettop(lua) == 2) arg_scale(ARG(lua, 2, "scale"), values);
    else if (!read_plain_numbers(lua, values, part->count)) arg_spread(ARG(lua, 2, part->name), values, part->count);
    write_part(lua, scene, id, part, values);
    return 0;
}

static int set_position(lua_State *lua) { return set_part(lua, &parts[POSITION]); }
static int set_rotation(lua_State *lua) { return set_part(lua, &parts[ROTATION]); }
static int set_scale(lua_State *lua) { return set_part(lua, &parts[SCALE]); }
static int set_pose(lua_State *lua) { return set_part(lua, &parts[POSE]); }

static int set_angles(lua_State *lua) {
    NodeId id;
    Scene *scene = live_node(ARG(lua, 1, "self"), &id);
    float angles[3], rotation[4];
    if (!read_plain_numbers(lua, angles, 3)) arg_spread(ARG(lua, 2, "angles"), angles, 3);
    rotation_from_angles(angles, rotation);
    write_part(lua, scene, id, &parts[ROTATION], rotation);
    return 0;
}

static const Node *self_node(lua_State *lua) {
    NodeId id;
    const Scene *scene = live_node(ARG(lua, 1, "self"), &id);
    return &scene->nodes.items[id];
}

static int give_floats(lua_State *lua, const float *values, int count) {
    for (int i = 0; i < count; i++) lua_pushnumber(lua, values[i]);
    return count;
}

static int get_position(lua_State *lua) { return give_floats(lua, self_node(lua)->pose.position, 3); }
static int get_rotation(lua_State *lua) { return give_floats(lua, self_node(lua)->pose.rotation, 4); }
static int get_scale(lua_State *lua) { return give_floats(lua, self_node(lua)->pose.scale, 3); }

static int get_world(lua_State *lua) {
    NodeId id;
    Scene *scene = live_node(ARG(lua, 1, "self"), &id);
    float matrix[16];
    affine_to_matrix(scene_world(scene, id), matrix);
    push_math(lua, matrix, 16);
    return 1;
}

static int get_name(lua_State *lua) {
    const NodeExtra *extra = self_node(lua)->extra;
    lua_pushstring(lua, extra && extra->name[0] ? extra->name : NULL);
    return 1;
}

static int get_mesh(lua_State *lua) {
    const Group *group = self_node(lua)->group;
    push_object(lua, &mesh_type, group ? group->look.mesh : NULL);
    return 1;
}

static int set_visible(lua_State *lua) {
    NodeId id;
    Scene *scene = live_node(ARG(lua, 1, "self"), &id);
    Node *node = &scene->nodes.items[id];
    if (node->hidden == arg_boolean(ARG(lua, 2, "visible"))) node->hidden = !node->hidden, scene_note_move(scene, id);
    return 0;
}

static int remove_node(lua_State *lua) {
    NodeId id;
    Scene *scene = live_node(ARG(lua, 1, "self"), &id);
    bind_refuse_in_finalizer(lua);
    scene_remove(scene, id);
    return 0;
}

typedef struct {
    Scene *scene;
    NodeId id;
} NodePlace;

static void take_value(lua_State *lua, void *context, const char *name, Value value) {
    const NodePlace *place = context;
    Scene *scene = place->scene;
    bool alone = scene->nodes.items[place->id].group;
    for (NodeId id = place->id; id; id = scene_walk(scene, place->id, id, !alone)) {
        const Group *group = scene->nodes.items[id].group;
        if (!group) continue;
        bind_vet_value(lua, group->look.program, name, value);
        bind_check(lua, scene_set_value(scene, id, name, value, bind_error(lua)));
    }
}

static int set(lua_State *lua) {
    NodePlace place;
    place.scene = live_node(ARG(lua, 1, "self"), &place.id);
    bind_refuse_in_finalizer(lua);
    bind_value_arguments(lua, take_value, &place);
    return 0;
}

/* Puts `width` numbers, from `first` on, in the script's scratch. */
static Value read_slice(Arg data, const char *name, size_t first, size_t width) {
    Script *script = script_of(data.lua);
    const char *bytes = arg_is(data, LUA_TSTRING) ? lua_tostring(data.lua, data.index) : NULL;
    bind_check(data.lua, array_resize(&script->numbers, width, &script->error));
    for (size_t i = 0; i < width; i++) {
        float stored;
        if (bytes) memcpy(&stored, bytes + (first + i) * sizeof stored, sizeof stored);
        else lua_rawgeti(data.lua, data.index, (lua_Integer)(first + i) + 1);
        script->numbers.items[i] =
            bytes ? stored : arg_number(ARG(data.lua, lua_gettop(data.lua), "each item of the data"));
        if (!bytes) lua_pop(data.lua, 1);
    }
    return bind_flattened_value(data.lua, name);
}

static int set_each(lua_State *lua) {
    Arg data = ARG(lua, 3, "the data");
    size_t count = arg_list(ARG(lua, 1, "the nodes"));
    const char *name = arg_string(ARG(lua, 2, "the name"));
    size_t total = arg_is(data, LUA_TSTRING) ? lua_rawlen(lua, 3) : arg_list(data) * sizeof(float);
    const Part *part = NULL;
    for (size_t i = 0; i < PART_COUNT; i++)
        if (string_equal(parts[i].name, name)) part = &parts[i];
    size_t width = part ? part->count : MIN(MAX(total / sizeof(float) / MAX(count, 1), 1), VALUE_MAX_NUMBERS);
    if (total != count * width * sizeof(float))
        RAISE(lua, "row-length", "%zu nodes with %zu number%s each take %zu, but the data has %g.", count, width,
              plural(width), count * width, (double)total / sizeof(float));
    bind_refuse_in_finalizer(lua);
    lua_settop(lua, 3);
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        NodePlace place;
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        place.scene = live_node(ARG(lua, 4, "each of the nodes"), &place.id);
        Value value = read_slice(data, name, i * width, width);
        float values[7] = {0};
        for (size_t j = 0; part && j < width; j++) values[j] = (float)value.numbers[j];
        if (part) write_part(lua, place.scene, place.id, part, values);
        else take_value(lua, &place, name, value);
    }
    return 0;
}

static int equal(lua_State *lua) {
    const NodeHandle *a = to_node(lua, 1), *b = to_node(lua, 2);
    lua_pushboolean(lua, a && b && memcmp(a, b, sizeof *a) == 0);
    return 1;
}

static int refuse_assignment(lua_State *lua) {
    RAISE(lua, "read-only", "a node has no fields to assign. Use a setter, such as node:set_position, or node:change.");
}

void bind_open_node(lua_State *lua) {
    static const luaL_Reg methods[] = {
        {"set_position", set_position},
        {"set_rotation", set_rotation},
        {"set_scale", set_scale},
        {"set_angles", set_angles},
        {"set_pose", set_pose},
        {"set_visible", set_visible},
        {"set", set},
        {"change", bind_change_node},
        {"remove", remove_node},
        {"get_position", get_position},
        {"get_rotation", get_rotation},
        {"get_scale", get_scale},
        {"get_world", get_world},
        {"get_name", get_name},
        {"get_mesh", get_mesh},
        {0},
    };
    set_function(lua, "set_each", set_each);
    lua_newtable(lua);
    set_string(lua, "__name", "node");
    set_string(lua, "__metatable", "node");
    set_function(lua, "__eq", equal);
    set_function(lua, "__newindex", refuse_assignment);
    /* A plain table, so that finding a setter costs no call. */
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    luaL_setfuncs(lua, parent_methods, 0);
    bind_guard_table(lua, "a node");
    lua_setfield(lua, -2, "__index");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &node_tag);
}
