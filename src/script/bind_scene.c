/* vl.scene, vl.new_scene, and the ways to reach nodes. */
#include <string.h>

#include "script/bindings.h"

void arg_color(Arg arg, float color[4]) {
    float given[4] = {0, 0, 0, 1};
    arg_floats(arg, given, 3, 4);
    memcpy(color, given, sizeof given);
}

static int children(lua_State *lua) {
    NodeId id;
    const Scene *scene = arg_node(ARG(lua, 1, "self"), &id);
    bind_refuse_in_finalizer(lua);
    lua_settop(lua, 1);
    push_scene_of(lua, 1);
    const Node *nodes = scene->nodes.items;
    int count = 0;
    for (NodeId child = nodes[id].first_child; child; child = nodes[child].next) count++;
    lua_createtable(lua, count, 0);
    /* The latest child is the first. */
    for (NodeId child = nodes[id].first_child; child; child = nodes[child].next)
        push_node(lua, 2, child), lua_rawseti(lua, -2, count--);
    return 1;
}

static int find(lua_State *lua) {
    NodeId top, found = 0;
    const Scene *scene = arg_node(ARG(lua, 1, "self"), &top);
    const char *name = arg_string(ARG(lua, 2, "the name"));
    const Node *nodes = scene->nodes.items;
    for (NodeId id = scene_walk(scene, top, top, true); id; id = scene_walk(scene, top, id, true))
        if (nodes[id].extra && string_equal(nodes[id].extra->name, name) &&
            (!found || nodes[id].order < nodes[found].order))
            found = id;
    push_scene_of(lua, 1);
    if (found) push_node(lua, lua_gettop(lua), found);
    else lua_pushnil(lua);
    return 1;
}

const luaL_Reg parent_methods[] = {{"add", bind_add_node}, {"children", children}, {"find", find}, {0}};

static int clear(lua_State *lua) {
    scene_remove(bind_self(lua, &scene_type), 0);
    return 0;
}

static int new_scene(lua_State *lua) {
    PUSH_NEW(lua, &scene_type, scene_create(bind_error(lua)));
    return 1;
}

static void push_field(lua_State *lua, void *object, const char *field) {
    Scene *scene = object;
    if (string_equal(field, "bounds")) push_box(lua, scene_box(scene));
    else push_floats(lua, scene->background, 4);
}

static void write_background(void *object, Arg value) {
    Scene *scene = object;
    float color[4];
    arg_color(value, color);
    for (int i = 0; i < 4; i++)
        if (scene->background[i] != color[i]) scene->background[i] = color[i], revision_next();
}

const HandleType scene_type = {
    .name = "scene",
    .methods = (const luaL_Reg[]){{"clear", clear}, {0}},
    .shared_methods = parent_methods,
    .fields = (const char *const[]){"background", "bounds", NULL},
    .push_field = push_field,
    .writable = "background",
    .write_field = write_background,
};

void bind_open_scene(lua_State *lua) {
    set_function(lua, "new_scene", new_scene);
    push_object(lua, &scene_type, script_of(lua)->world->scene);
    lua_setfield(lua, -2, "scene");
}
