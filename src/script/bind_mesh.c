/* vl.mesh and vl.instances, which hold the same kind of data. */
#include "base/path.h"
#include "data/mesh_lint.h"
#include "data/mesh_optimize.h"
#include "data/mesh_reuse.h"
#include "gpu/fetch.h"
#include "script/bindings.h"

void arg_name(Arg arg, char out[NAME_SIZE]) {
    int line;
    const char *file = arg_given(arg) ? NULL : bind_caller(arg.lua, &line);
    if (file) snprintf(out, NAME_SIZE, "%.80s:%d", path_name(file), line);
    else string_copy(out, NAME_SIZE, arg_given(arg) ? arg_string(arg) : "unnamed");
}

/* Pushes how messages call it. */
static const char *push_owner(lua_State *lua, const HandleType *type, const char *name) {
    return lua_pushfstring(lua, "%s \"%s\"", type->name, name);
}

/* Pushes the handle of a new mesh, from the description's `tables_key` or its bytes. */
static Mesh *push_described(const Description *description, const HandleType *type, const char *tables_key,
                            const char **owner) {
    lua_State *lua = description->lua;
    char name[NAME_SIZE];
    arg_name(description_field(description, "name"), name);
    *owner = push_owner(lua, type, name);
    Layout *layout = arg_layout(description_field(description, "layout"));
    Arg tables = description_field(description, tables_key), bytes = description_field(description, "bytes");
    if (arg_given(tables) == arg_given(bytes))
        RAISE(lua, "argument-type", "%s: give either %s or bytes.", *owner, tables_key);
    Mesh *given = arg_given(bytes) ? arg_vertex_bytes(bytes, layout, *owner) : arg_vertices(tables, layout, *owner);
    push_handle(lua, type);
    Mesh *mesh = mesh_repack(given, layout, bind_error(lua));
    bind_check_for(lua, mesh != NULL, *owner);
    handle_fill(lua, mesh);
    bind_drop(lua, -2);
    STRING_COPY(mesh->name, name);
    mesh->usage = (Usage)arg_choice_or(description_field(description, "usage"), usage_names, USAGE_STATIC);
    return mesh;
}

static int new_mesh(lua_State *lua) {
    static const char *const keys[] = {"layout", "vertices", "bytes",   "indices", "index_bytes", "index_type",
                                       "mode",   "usage",    "restart", "name",    NULL};
    Description description = arg_description(ARG(lua, 1, "vl.mesh"), keys, 0);
    const char *owner;
    Mesh *mesh = push_described(&description, &mesh_type, "vertices", &owner);
    int handle = lua_gettop(lua);
    mesh->mode = (Mode)arg_choice_or(description_field(&description, "mode"), mode_names, MODE_TRIANGLES);
    mesh->restart = arg_boolean_or(description_field(&description, "restart"), false);
    int type = arg_choice_or(description_field(&description, "index_type"), index_type_names, INDEX_AUTOMATIC);
    Arg list = description_field(&description, "indices"), bytes = description_field(&description, "index_bytes");
    if (arg_given(list) && arg_given(bytes))
        RAISE(lua, "argument-type", "%s: give indices or index_bytes, not both.", owner);
    if (arg_given(bytes)) arg_bytes(bytes, &(size_t){0});
    if (arg_given(list) || arg_given(bytes)) arg_indices(arg_given(list) ? list : bytes, mesh, (IndexType)type, owner);
    Error *warning = bind_error(lua);
    if (arg_given(description_field(&description, "bytes")) && mesh_looks_misread(mesh, warning)) {
        error_prefix(warning, "%s: ", owner);
        bind_locate(lua, warning);
        event_warning(warning);
    }
    lua_settop(lua, handle);
    return 1;
}

static int new_instances(lua_State *lua) {
    static const char *const keys[] = {"layout", "data", "bytes", "usage", "name", NULL};
    Description description = arg_description(ARG(lua, 1, "vl.instances"), keys, 0);
    push_described(&description, &instances_type, "data", &(const char *){0});
    return 1;
}

/* A method's mesh or instances. */
typedef struct {
    Mesh *mesh;
    const HandleType *type;
    const char *owner;
} Self;

/* Makes the stack hold exactly `argument_count` values, and then the owner's name. */
static Self open_self(lua_State *lua, int argument_count) {
    const HandleType *type = to_handle(lua, 1, &instances_type) ? &instances_type : &mesh_type;
    Mesh *mesh = bind_self(lua, type);
    lua_settop(lua, argument_count);
    return (Self){mesh, type, push_owner(lua, type, mesh->name)};
}

static const Attribute *arg_attribute(lua_State *lua, Self self) {
    const char *name = arg_string(ARG(lua, 2, "the attribute's name"));
    const Attribute *attribute = layout_require(self.mesh->layout, name, bind_error(lua));
    bind_check_for(lua, attribute != NULL, self.owner);
    return attribute;
}

static void check_span(lua_State *lua, Self self, size_t first, size_t count) {
    if (first + count <= self.mesh->vertex_count) return;
    RAISE(lua, "vertex-range",
          "%s: %zu from first = %zu go past the end of its %zu. first starts at 0; :resize makes room.", self.owner,
          count, first, self.mesh->vertex_count);
}

/* Arguments 3 and 4. */
static size_t arg_span(lua_State *lua, Self self, size_t *first) {
    size_t total = self.mesh->vertex_count;
    *first = arg_size_or(ARG(lua, 3, "first"), 0, MESH_MAX_VERTICES, 0);
    size_t count = arg_size_or(ARG(lua, 4, "count"), 0, MESH_MAX_VERTICES, total - MIN(*first, total));
    check_span(lua, self, *first, count);
    return count;
}

static int read_values(lua_State *lua, bool on_gpu) {
    Self self = open_self(lua, 4);
    const Attribute *attribute = arg_attribute(lua, self);
    size_t first, count = arg_span(lua, self, &first), width = attribute_values(attribute);
    double *values = push_scratch(lua, count * width, sizeof *values);
    if (on_gpu) {
        bind_need_gpu(lua);
        bind_check_for(lua, fetch_attribute(self.mesh, attribute, first, count, values, bind_error(lua)), self.owner);
    } else {
        mesh_read(self.mesh, attribute, first, count, values, width);
    }
    bool whole = attribute->format->reading == READ_INTEGER;
    lua_createtable(lua, (int)MIN(count * width, INT32_MAX), 0);
    for (size_t i = 0; i < count * width; i++) {
        if (whole) lua_pushinteger(lua, (lua_Integer)values[i]);
        else lua_pushnumber(lua, values[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    bind_drop(lua, -2);
    return 1;
}

static int get(lua_State *lua) { return read_values(lua, false); }
static int fetch(lua_State *lua) { return read_values(lua, true); }

static int get_range(lua_State *lua) {
    Self self = open_self(lua, 2);
    const Attribute *attribute = arg_attribute(lua, self);
    double ends[2][4];
    mesh_range(self.mesh, attribute, ends[0], ends[1]);
    lua_createtable(lua, 0, 2);
    for (int end = 0; end < 2; end++) {
        lua_createtable(lua, 4, 0);
        for (size_t i = 0; i < MIN(attribute_values(attribute), 4); i++)
            lua_pushnumber(lua, ends[end][i]), lua_rawseti(lua, -2, (lua_Integer)i + 1);
        lua_setfield(lua, -2, end ? "max" : "min");
    }
    return 1;
}

static int get_bytes(lua_State *lua) {
    Self self = open_self(lua, 4);
    size_t stream = arg_size_or(ARG(lua, 2, "stream"), 1, self.mesh->layout->stream_count, 1) - 1;
    size_t first, count = arg_span(lua, self, &first), stride = self.mesh->layout->strides[stream];
    lua_pushlstring(lua, (const char *)self.mesh->streams[stream]->bytes + first * stride, count * stride);
    return 1;
}

/* The patch's handle is on top. */
static int apply_patch(lua_State *lua, Self self, const Mesh *patch, size_t first, size_t vertex_count) {
    bind_check_for(lua, mesh_patch(self.mesh, patch, first, vertex_count, bind_error(lua)), self.owner);
    bind_drop(lua, -1);
    return 0;
}

static int set(lua_State *lua) {
    Self self = open_self(lua, 4);
    const Attribute *attribute = arg_attribute(lua, self);
    size_t first = arg_size_or(ARG(lua, 4, "first"), 0, MESH_MAX_VERTICES, 0);
    const Mesh *patch = arg_attribute_values(ARG(lua, 3, attribute->name), attribute, self.owner);
    if (self.type == &mesh_type) check_span(lua, self, first, patch->vertex_count);
    return apply_patch(lua, self, patch, first, MAX(self.mesh->vertex_count, first + patch->vertex_count));
}

static int set_rows(lua_State *lua) {
    Self self = open_self(lua, 3);
    Arg data = ARG(lua, 2, "the data"), start = ARG(lua, 3, "first");
    size_t first = arg_size_or(start, 0, self.mesh->vertex_count, 0);
    bool raw = arg_is(data, LUA_TSTRING) || (arg_is(data, LUA_TTABLE) && arg_is(arg_item(data, 0), LUA_TSTRING));
    const Mesh *patch = (raw ? arg_vertex_bytes : arg_vertices)(data, self.mesh->layout, self.owner);
    size_t end = first + patch->vertex_count;
    return apply_patch(lua, self, patch, first, arg_given(start) ? MAX(self.mesh->vertex_count, end) : end);
}

static int resize(lua_State *lua) {
    Self self = open_self(lua, 2);
    size_t count = arg_size(ARG(lua, 2, "count"), 0, MESH_MAX_VERTICES);
    bind_check_for(lua, mesh_resize(self.mesh, count, bind_error(lua)), self.owner);
    return 0;
}

static Self open_mesh(lua_State *lua, int argument_count) {
    bind_self(lua, &mesh_type);
    return open_self(lua, argument_count);
}

static int set_indices(lua_State *lua) {
    Self self = open_mesh(lua, 3);
    int type = arg_choice_or(ARG(lua, 3, "index_type"), index_type_names, INDEX_AUTOMATIC);
    arg_indices(ARG(lua, 2, "indices"), self.mesh, (IndexType)type, self.owner);
    return 0;
}

static int get_indices(lua_State *lua) {
    const Mesh *mesh = bind_self(lua, &mesh_type);
    if (!mesh->indices) return 0;
    lua_createtable(lua, (int)mesh->index_count, 0);
    for (size_t i = 0; i < mesh->index_count; i++) {
        uint32_t index = mesh_element(mesh, i);
        lua_pushinteger(lua, index == MESH_RESTART ? -1 : (lua_Integer)index);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int repack(lua_State *lua) {
    Self self = open_mesh(lua, 2);
    Layout *layout = arg_layout(ARG(lua, 2, "the layout"));
    push_handle(lua, &mesh_type);
    Mesh *packed = mesh_repack(self.mesh, layout, bind_error(lua));
    bind_check_for(lua, packed != NULL, self.owner);
    mesh_descend(packed, mesh_lineage(self.mesh), layout_step(layout));
    handle_fill(lua, packed);
    return 1;
}

static int optimize(lua_State *lua) {
    Self self = open_mesh(lua, 1);
    bind_check_for(lua, mesh_optimize(self.mesh, bind_error(lua)), self.owner);
    lua_settop(lua, 1);
    return 1;
}

static void push_field(lua_State *lua, void *object, const char *field) {
    Mesh *mesh = object;
    if (string_equal(field, "layout")) push_object(lua, &layout_type, mesh->layout);
    else if (string_equal(field, "name")) lua_pushstring(lua, mesh->name);
    else if (string_equal(field, "usage")) lua_pushstring(lua, usage_names[mesh->usage]);
    else if (string_equal(field, "mode")) lua_pushstring(lua, mode_names[mesh->mode]);
    else if (string_equal(field, "index_type"))
        lua_pushstring(lua, mesh->indices ? index_type_names[mesh->index_type] : NULL);
    else if (string_equal(field, "restart")) lua_pushboolean(lua, mesh->restart);
    else if (string_equal(field, "imported")) lua_pushboolean(lua, mesh->imported);
    else if (string_equal(field, "bounds")) push_box(lua, mesh_box(mesh));
    else if (string_equal(field, "byte_size")) push_size(lua, mesh_byte_size(mesh));
    else push_size(lua, string_equal(field, "index_count") ? mesh->index_count : mesh->vertex_count);
}

static void describe(const void *object, Text *out) {
    const Mesh *mesh = object;
    text_printf(out, "\"%s\": %zu of ", mesh->name, mesh->vertex_count);
    layout_print_short(mesh->layout, out);
}

static const luaL_Reg shared_methods[] = {
    {"get", get}, {"fetch", fetch}, {"bytes", get_bytes}, {"range", get_range}, {"set", set}, {"resize", resize}, {0}};

const HandleType mesh_type = {
    .name = "mesh",
    .methods = (const luaL_Reg[]){{"set_vertices", set_rows},
                                  {"set_indices", set_indices},
                                  {"get_indices", get_indices},
                                  {"repack", repack},
                                  {"optimize", optimize},
                                  {0}},
    .shared_methods = shared_methods,
    .fields = (const char *const[]){"layout", "name", "usage", "byte_size", "vertex_count", "index_count", "index_type",
                                    "mode", "restart", "imported", "bounds", NULL},
    .push_field = push_field,
    .describe = describe,
};

const HandleType instances_type = {
    .name = "instances",
    .methods = (const luaL_Reg[]){{"set_data", set_rows}, {0}},
    .shared_methods = shared_methods,
    .fields = (const char *const[]){"layout", "name", "usage", "byte_size", "count", NULL},
    .push_field = push_field,
    .describe = describe,
};

void bind_open_mesh(lua_State *lua) {
    set_function(lua, "mesh", new_mesh);
    set_function(lua, "instances", new_instances);
}
