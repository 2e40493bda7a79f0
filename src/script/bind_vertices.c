/* Vertices and indices from Lua's tables and strings. */
#include <math.h>
#include <string.h>

#include "script/bindings.h"

/* Numbers are pushed this many at a time and popped together, which is much quicker than one by one. */
enum { BATCH = 64, CHUNK_VALUES = MESH_CHUNK * FORMAT_MAX_VALUES };

#define RAISE_FOR(lua, owner, code, ...) bind_check_for(lua, FAIL(bind_error(lua), code, __VA_ARGS__), owner)

/* False if one of the `count` items from `first` is not a number. The stack has room for BATCH more. */
static inline bool read_numbers(lua_State *lua, int list, size_t first, size_t count, double *out) {
    int all_numbers = true;
    for (size_t done = 0; done < count; done += BATCH) {
        size_t batch = MIN(count - done, BATCH);
        for (size_t i = done; i < done + batch; i++) {
            all_numbers &= lua_rawgeti(lua, list, (lua_Integer)(first + i) + 1) == LUA_TNUMBER;
            out[i] = lua_tonumberx(lua, -1, NULL);
        }
        lua_pop(lua, (int)batch);
    }
    return all_numbers;
}

/* A list of numbers, or of rows, vectors and numbers in any mix, read a vertex at a time. */
typedef struct {
    Arg list;
    size_t length, width, count;
    bool has_rows;
    const char *owner;
} Rows;

static Rows open_rows(Arg list, size_t width, const char *owner) {
    lua_State *lua = list.lua;
    Rows rows = {list, arg_list(list), width, .owner = owner};
    luaL_checkstack(lua, BATCH + LUA_MINSTACK, NULL);
    int type = lua_rawgeti(lua, list.index, 1);
    lua_pop(lua, 1);
    rows.has_rows = type == LUA_TTABLE || type == LUA_TUSERDATA;
    rows.count = rows.has_rows ? rows.length : rows.length / width;
    if (!rows.has_rows && rows.length % width)
        RAISE_FOR(lua, owner, "row-length",
                  "%s has %zu numbers: %zu vertices of %zu, and %zu left over. Look for a missing or extra number.",
                  list.name, rows.length, rows.count, width, rows.length % width);
    return rows;
}

static void read_odd_row(const Rows *rows, size_t vertex, double *out) {
    lua_State *lua = rows->list.lua;
    Script *script = script_of(lua);
    int top = lua_gettop(lua);
    const char *name = lua_pushfstring(lua, "%s: each value of vertex %I", rows->owner, (lua_Integer)vertex);
    script->numbers.count = 0;
    for (size_t i = 0; i < (rows->has_rows ? 1 : rows->width); i++, lua_pop(lua, 1))
        arg_flatten(arg_item(ARG(lua, rows->list.index, name), rows->has_rows ? vertex : vertex * rows->width + i));
    if (script->numbers.count != rows->width)
        RAISE_FOR(lua, rows->owner, "row-length",
                  "vertex %zu (row %zu of %s) has %zu number%s, but the layout takes %zu. Give every row one for each "
                  "component.",
                  vertex, vertex + 1, rows->list.name, script->numbers.count, plural(script->numbers.count),
                  rows->width);
    memcpy(out, script->numbers.items, rows->width * sizeof *out);
    lua_settop(lua, top);
}

static void read_rows(const Rows *rows, size_t first, size_t count, double *out) {
    lua_State *lua = rows->list.lua;
    size_t width = rows->width;
    if (!rows->has_rows && read_numbers(lua, rows->list.index, first * width, count * width, out)) return;
    int row = lua_gettop(lua) + 1;
    for (size_t vertex = first; vertex < first + count; vertex++, out += width) {
        bool plain = rows->has_rows && lua_rawgeti(lua, rows->list.index, (lua_Integer)vertex + 1) == LUA_TTABLE &&
                     lua_rawlen(lua, row) == width && read_numbers(lua, row, 0, width, out);
        lua_settop(lua, row - 1);
        if (!plain) read_odd_row(rows, vertex, out);
    }
}

/* The rows hold `attribute_count` attributes from `attributes` on. */
static void write_rows(const Rows *rows, Mesh *mesh, const Attribute *attributes, size_t attribute_count) {
    double values[CHUNK_VALUES];
    for (size_t first = 0, step = CHUNK_VALUES / rows->width; first < rows->count; first += step) {
        size_t count = MIN(rows->count - first, step);
        read_rows(rows, first, count, values);
        for (size_t i = 0, column = 0; i < attribute_count; column += attribute_values(&attributes[i++]))
            bind_check_for(rows->list.lua,
                           mesh_write(mesh, &attributes[i], first, count, values + column, rows->width,
                                      bind_error(rows->list.lua)),
                           rows->owner);
    }
}

/* Pushes a mesh in the lossless form of `layout`. */
static Mesh *push_plain_mesh(lua_State *lua, Layout *layout, size_t count, const char *owner) {
    push_handle(lua, &mesh_type);
    Layout *lossless = layout_lossless(layout, bind_error(lua));
    Mesh *mesh = lossless ? mesh_create_to_fill(lossless, count, bind_error(lua)) : NULL;
    object_release(lossless);
    bind_check_for(lua, mesh != NULL, owner);
    return handle_fill(lua, mesh);
}

static Mesh *from_named_lists(Arg arg, Layout *layout, const char *owner) {
    lua_State *lua = arg.lua;
    const char *names[LAYOUT_MAX_ATTRIBUTES + 1] = {0};
    for (size_t i = 0; i < layout->attribute_count; i++) names[i] = layout->attributes[i].name;
    Description lists = arg_description(ARG(lua, arg.index, owner), names, 0);
    Mesh *mesh = NULL;
    for (size_t i = 0; i < layout->attribute_count; i++) {
        Arg list = description_field(&lists, names[i]);
        if (!arg_given(list))
            RAISE_FOR(lua, owner, "stream-length", "%s has no list for \"%s\". Give one for every attribute.", arg.name,
                      names[i]);
        Rows rows = open_rows(list, attribute_values(&layout->attributes[i]), owner);
        if (!mesh) mesh = push_plain_mesh(lua, layout, rows.count, owner);
        if (rows.count != mesh->vertex_count)
            RAISE_FOR(lua, owner, "stream-length",
                      "\"%s\" has %zu vertices but \"%s\" has %zu. Give every attribute the same vertices.", names[i],
                      rows.count, names[0], mesh->vertex_count);
        write_rows(&rows, mesh, &mesh->layout->attributes[i], 1);
    }
    return mesh;
}

Mesh *arg_vertices(Arg arg, Layout *layout, const char *owner) {
    lua_State *lua = arg.lua;
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a table");
    lua_pushnil(lua);
    bool has_keys = lua_next(lua, arg.index), named = has_keys && lua_type(lua, -2) == LUA_TSTRING;
    lua_pop(lua, has_keys ? 2 : 0);
    if (named) return from_named_lists(arg, layout, owner);
    Rows rows = open_rows(arg, layout_values(layout), owner);
    Mesh *mesh = push_plain_mesh(lua, layout, rows.count, owner);
    write_rows(&rows, mesh, mesh->layout->attributes, layout->attribute_count);
    return mesh;
}

Mesh *arg_vertex_bytes(Arg arg, Layout *layout, const char *owner) {
    lua_State *lua = arg.lua;
    for (size_t i = 0; i < layout->attribute_count; i++)
        if (layout->attributes[i].encoding == ENCODING_BOUNDS)
            RAISE_FOR(lua, owner, "layout-encoding",
                      "\"%s\" has the bounds encoding, and raw bytes do not say what the bounds are. Give numbers.",
                      layout->attributes[i].name);
    size_t count = arg_is(arg, LUA_TTABLE) ? arg_list(arg) : 1, sizes[LAYOUT_MAX_STREAMS];
    if (count != layout->stream_count)
        RAISE_FOR(lua, owner, "stream-length", "the layout has %zu stream%s, but %s has %zu. Give a string for each.",
                  layout->stream_count, plural(layout->stream_count), arg.name, count);
    const char *strings[LAYOUT_MAX_STREAMS];
    for (size_t i = 0; i < count; i++)
        strings[i] = arg_bytes(arg_is(arg, LUA_TTABLE) ? arg_item(arg, i) : arg, &sizes[i]);
    push_handle(lua, &mesh_type);
    Buffer *streams[LAYOUT_MAX_STREAMS] = {0};
    size_t made = 0;
    while (made < count && (streams[made] = buffer_create(strings[made], sizes[made], bind_error(lua)))) made++;
    Mesh *mesh = made == count ? mesh_from_streams(layout, streams, bind_error(lua)) : NULL;
    while (made) object_release(streams[--made]);
    bind_check_for(lua, mesh != NULL, owner);
    return handle_fill(lua, mesh);
}

Mesh *arg_attribute_values(Arg arg, const Attribute *attribute, const char *owner) {
    lua_State *lua = arg.lua;
    LayoutDescription alone;
    memset(alone.strides, 0, sizeof alone.strides);
    alone.attribute_count = 1;
    alone.attributes[0] = *attribute;
    alone.attributes[0].stream = 0, alone.attributes[0].has_offset = false;
    alone.strides[0] = attribute->format->size;
    Layout *layout = PUSH_NEW(lua, &layout_type, layout_create(&alone, bind_error(lua)));
    return arg_is(arg, LUA_TSTRING) ? arg_vertex_bytes(arg, layout, owner) : arg_vertices(arg, layout, owner);
}

static void narrow_indices(lua_State *lua, const double *numbers, size_t first, size_t count, uint32_t *indices,
                           double marker, const char *owner) {
    for (size_t i = 0; i < count; i++) {
        double index = numbers[i];
        bool restarts = marker && (index == -1 || index == marker || index == MESH_RESTART);
        if (!restarts && !(index >= 0 && index <= UINT32_MAX && index == (uint32_t)index))
            RAISE_FOR(lua, owner, "index-range", "index %.10g (entry %zu) is no vertex's number. Indices start at 0.%s",
                      index, first + i, index == -1 ? " If it marks a restart, set restart = true." : "");
        indices[first + i] = restarts ? MESH_RESTART : (uint32_t)index;
    }
}

static void indices_from_list(Arg arg, Mesh *mesh, IndexType type, const char *owner) {
    lua_State *lua = arg.lua;
    size_t width = 1;
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a list");
    if (lua_rawgeti(lua, arg.index, 1) == LUA_TTABLE) width = MAX(MIN(lua_rawlen(lua, -1), CHUNK_VALUES), 1);
    Rows rows = open_rows(arg, width, owner);
    /* A mesh too small for 16-bit indices to run out may use their marker without naming the type. */
    IndexType marker_type = type == INDEX_AUTOMATIC && mesh->vertex_count <= UINT16_MAX ? INDEX_UINT16 : type;
    double marker = mesh->restart ? index_type_largest(MIN(marker_type, INDEX_UINT32)) : 0;
    if (width > 1 && !(width == mode_corners(mesh->mode) && (mesh->mode == MODE_LINES || mesh->mode == MODE_TRIANGLES)))
        RAISE_FOR(lua, owner, "index-count", "rows of %zu indices do not suit mode \"%s\". Give one flat list.", width,
                  mode_names[mesh->mode]);
    uint32_t *indices = push_scratch(lua, rows.count * width, sizeof *indices);
    double numbers[CHUNK_VALUES];
    for (size_t first = 0, step = CHUNK_VALUES / width; first < rows.count; first += step) {
        size_t count = MIN(rows.count - first, step);
        read_rows(&rows, first, count, numbers);
        narrow_indices(lua, numbers, first * width, count * width, indices, marker, owner);
    }
    bind_check_for(lua, mesh_set_indices(mesh, indices, rows.count * width, type, bind_error(lua)), owner);
    bind_drop(lua, -1);
}

void arg_indices(Arg arg, Mesh *mesh, IndexType type, const char *owner) {
    lua_State *lua = arg.lua;
    if (!arg_is(arg, LUA_TSTRING)) {
        indices_from_list(arg, mesh, type, owner);
        return;
    }
    if (type == INDEX_AUTOMATIC)
        RAISE_FOR(lua, owner, "index-type",
                  "indices given as bytes need an index_type: \"uint8\", \"uint16\" or \"uint32\".");
    size_t size;
    const char *bytes = arg_bytes(arg, &size);
    Buffer *buffer = buffer_create(bytes, size, bind_error(lua));
    bool set = buffer && mesh_set_index_buffer(mesh, buffer, type, bind_error(lua));
    object_release(buffer);
    bind_check_for(lua, set, owner);
}
