#include "data/mesh.h"

#include <math.h>
#include <string.h>

static void destroy(void *self) {
    Mesh *mesh = self;
    for (size_t i = 0; i < mesh->layout->stream_count; i++) object_release(mesh->streams[i]);
    object_release(mesh->layout);
    object_release(mesh->indices);
    object_release(mesh->source);
    object_release(mesh->model);
    object_release(mesh->cached);
}

bool mesh_check_vertex_count(size_t vertex_count, Error *error) {
    return vertex_count <= MESH_MAX_VERTICES ||
           FAIL(error, "limit", "%zu vertices are more than the limit of %zu.", vertex_count, MESH_MAX_VERTICES);
}

static Mesh *create_without_streams(Layout *layout, size_t vertex_count, Error *error) {
    if (!mesh_check_vertex_count(vertex_count, error)) return NULL;
    Mesh *mesh = object_create(sizeof *mesh + layout->attribute_count * sizeof(Decode), destroy, error);
    if (!mesh) return NULL;
    mesh->layout = object_retain(layout);
    mesh->vertex_count = vertex_count;
    mesh->mode = MODE_TRIANGLES;
    mesh->revision = revision_next();
    for (size_t i = 0; i < layout->attribute_count; i++) mesh->decodes[i] = (Decode){{0, 0, 0, 0}, {1, 1, 1, 1}};
    return mesh;
}

static Mesh *create(Layout *layout, size_t vertex_count, bool zeroed, Error *error) {
    Mesh *mesh = create_without_streams(layout, vertex_count, error);
    for (size_t i = 0; mesh && i < layout->stream_count; i++) {
        size_t size = vertex_count * layout->strides[i];
        void *bytes = zeroed ? memory_allocate(size, 1, error) : memory_resize(NULL, size, 1, error);
        mesh->streams[i] = bytes ? buffer_adopt(bytes, size, error) : NULL;
        if (mesh->streams[i]) continue;
        object_release(mesh);
        return NULL;
    }
    return mesh;
}

Mesh *mesh_create(Layout *layout, size_t vertex_count, Error *error) {
    return create(layout, vertex_count, true, error);
}

Mesh *mesh_create_to_fill(Layout *layout, size_t vertex_count, Error *error) {
    return create(layout, vertex_count, layout_padding(layout) != 0, error);
}

static bool check_stream(const Layout *layout, Buffer *const *streams, size_t stream, Error *error) {
    size_t size = streams[stream]->size, stride = layout->strides[stream];
    size_t count = size / stride, first_count = streams[0]->size / layout->strides[0];
    if (size % stride)
        return FAIL(error, "bytes-length",
                    "stream %zu has %zu bytes: %zu vertices at the stride of %zu, and %zu left over. Compare the "
                    "packing, and its padding, with print(layout).",
                    stream + 1, size, count, stride, size % stride);
    if (count != first_count)
        return FAIL(error, "stream-length",
                    "stream %zu has %zu vertices but stream 1 has %zu. Give every stream the same vertices.",
                    stream + 1, count, first_count);
    return true;
}

Mesh *mesh_from_streams(Layout *layout, Buffer *const *streams, Error *error) {
    for (size_t i = 0; i < layout->stream_count; i++)
        if (!check_stream(layout, streams, i, error)) return NULL;
    Mesh *mesh = create_without_streams(layout, streams[0]->size / layout->strides[0], error);
    for (size_t i = 0; mesh && i < layout->stream_count; i++) mesh->streams[i] = object_retain(streams[i]);
    return mesh;
}

void mesh_copy_topology(Mesh *mesh, const Mesh *other) {
    STRING_COPY(mesh->name, other->name);
    object_assign(&mesh->indices, other->indices);
    mesh->index_type = other->index_type;
    mesh->index_count = other->index_count;
    mesh->vertices_needed = other->vertices_needed;
    mesh->mode = other->mode;
    mesh->restart = other->restart;
    mesh->usage = other->usage;
    mesh->imported = other->imported;
    object_assign(&mesh->model, other->model);
}

Mesh *mesh_clone(const Mesh *mesh, Error *error) {
    Mesh *clone = mesh_from_streams(mesh->layout, mesh->streams, error);
    if (!clone) return NULL;
    mesh_copy_topology(clone, mesh);
    memcpy(clone->decodes, mesh->decodes, mesh->layout->attribute_count * sizeof(Decode));
    clone->source = object_retain(mesh->source);
    clone->box = mesh->box;
    if (mesh->box_revision == mesh->revision) clone->box_revision = clone->revision;
    return clone;
}

const Mesh *mesh_original(const Mesh *mesh) { return mesh->source ? mesh->source : mesh; }

size_t mesh_byte_size(const Mesh *mesh) {
    return mesh->vertex_count * layout_vertex_size(mesh->layout) + (mesh->indices ? mesh->indices->size : 0);
}

Box mesh_box(Mesh *mesh) {
    if (mesh->box_revision == mesh->revision) return mesh->box;
    double lowest[4] = {INFINITY, INFINITY, INFINITY}, highest[4] = {-INFINITY, -INFINITY, -INFINITY};
    const Attribute *position = layout_find(mesh->layout, "position");
    if (position) mesh_range(mesh, position, lowest, highest);
    for (int i = 0; i < 3; i++) mesh->box.min[i] = (float)lowest[i], mesh->box.max[i] = (float)highest[i];
    mesh->box_revision = mesh->revision;
    return mesh->box;
}

Box mesh_loose_box(Mesh *mesh) {
    if (mesh->loose_revision != mesh->revision) mesh->loose_box = mesh_box(mesh);
    mesh->loose_revision = mesh->revision;
    return mesh->loose_box;
}
