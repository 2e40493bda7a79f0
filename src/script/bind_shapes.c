/* vl.shapes. */
#include "data/shapes.h"
#include "script/bindings.h"

#define COMMON_KEYS "columns", "rows", "layout", "usage", "name", NULL

static const char *const *keys_of(ShapeKind kind) {
    static const char *const boxy[] = {"size", COMMON_KEYS}, *const sphere[] = {"radius", COMMON_KEYS},
                             *const torus[] = {"radius", "tube_radius", COMMON_KEYS},
                             *const cylinder[] = {"radius", "height", COMMON_KEYS};
    return kind == SHAPE_SPHERE ? sphere : kind == SHAPE_TORUS ? torus : kind == SHAPE_CYLINDER ? cylinder : boxy;
}

static void read_size(Arg arg, Shape *shape) {
    size_t count = shape->kind == SHAPE_CUBE ? 3 : 2;
    float size[3] = {0};
    if (!arg_given(arg)) return;
    if (!arg_is(arg, LUA_TNUMBER)) arg_floats(arg, size, count, count);
    for (size_t i = 0; i < count; i++) shape->size[i] = arg_is(arg, LUA_TNUMBER) ? arg_number(arg) : size[i];
}

static void read_lengths(const Description *description, Shape *shape) {
    if (string_equal(description->keys[0], "size")) read_size(description_field(description, "size"), shape);
    else shape->radius = arg_number_or(description_field(description, "radius"), shape->radius);
    if (shape->kind == SHAPE_TORUS)
        shape->tube_radius = arg_number_or(description_field(description, "tube_radius"), shape->tube_radius);
    if (shape->kind == SHAPE_CYLINDER)
        shape->height = arg_number_or(description_field(description, "height"), shape->height);
}

static int new_shape(lua_State *lua) {
    ShapeKind kind = (ShapeKind)lua_tointeger(lua, lua_upvalueindex(1));
    const char *owner = lua_tostring(lua, lua_upvalueindex(2));
    Description description = arg_description(ARG(lua, 1, owner), keys_of(kind), 0);
    Shape shape = shape_defaults(kind);
    read_lengths(&description, &shape);
    shape.columns = arg_size_or(description_field(&description, "columns"), 0, INT32_MAX, shape.columns);
    shape.rows = arg_size_or(description_field(&description, "rows"), 0, INT32_MAX, shape.rows);
    Arg given_layout = description_field(&description, "layout"), name = description_field(&description, "name");
    Layout *layout = arg_given(given_layout) ? arg_layout(given_layout) : NULL;
    push_handle(lua, &mesh_type);
    Mesh *mesh = shape_create(&shape, layout, bind_error(lua));
    bind_check_for(lua, mesh != NULL, owner);
    handle_fill(lua, mesh);
    mesh->usage = (Usage)arg_choice_or(description_field(&description, "usage"), usage_names, USAGE_STATIC);
    STRING_COPY(mesh->name, arg_given(name) ? arg_string(name) : shape_names[kind]);
    return 1;
}

void bind_open_shapes(lua_State *lua) {
    lua_newtable(lua);
    for (int kind = 0; shape_names[kind]; kind++) {
        lua_pushinteger(lua, kind);
        lua_pushfstring(lua, "vl.shapes.%s", shape_names[kind]);
        lua_pushcclosure(lua, new_shape, 2);
        lua_setfield(lua, -2, shape_names[kind]);
    }
    bind_guard_table(lua, "vl.shapes");
    lua_setfield(lua, -2, "shapes");
}
