/* Reading a mesh's values, and packing them into a new one. */
#include "data/mesh.h"

#include <math.h>
#include <string.h>

#include "data/pack.h"

static size_t index_of(const Mesh *mesh, const Attribute *attribute) {
    return (size_t)(attribute - mesh->layout->attributes);
}

uint8_t *mesh_bytes_at(const Mesh *mesh, const Attribute *attribute, size_t vertex) {
    return mesh->streams[attribute->stream]->bytes + vertex * mesh->layout->strides[attribute->stream] +
           attribute->offset;
}

const Decode *mesh_decode(const Mesh *mesh, const Attribute *attribute) {
    return &mesh->decodes[index_of(mesh, attribute)];
}

static void fill_in(double *values, size_t count, size_t given, size_t width) {
    for (size_t missing = given; missing < width; missing++)
        for (size_t i = 0; i < count; i++) values[i * width + missing] = missing == 3;
}

void attribute_unpack(const Attribute *attribute, const Decode *decode, const uint8_t *bytes, size_t stride,
                      size_t count, double *values, size_t width) {
    format_unpack(attribute->format, bytes, stride, count, values, width);
    encoding_decode(attribute, decode, values, width, count);
    fill_in(values, count, attribute_values(attribute), width);
}

void mesh_read(const Mesh *mesh, const Attribute *attribute, size_t first, size_t count, double *values, size_t width) {
    if (!count) return;
    attribute_unpack(attribute, mesh_decode(mesh, attribute), mesh_bytes_at(mesh, attribute, first),
                     mesh->layout->strides[attribute->stream], count, values, width);
}

/* Positions are nearly always stored like this, and every culled or framed mesh needs their range. */
static void range_of_float32x3(const Mesh *mesh, const Attribute *attribute, double lowest[4], double highest[4]) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    const uint8_t *bytes = mesh_bytes_at(mesh, attribute, 0);
    size_t stride = mesh->layout->strides[attribute->stream];
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++, bytes += stride) {
        for (size_t i = 0; i < 3; i++) {
            float value;
            memcpy(&value, bytes + i * sizeof value, sizeof value);
            low[i] = MIN(value, low[i]), high[i] = MAX(value, high[i]);
        }
    }
    for (int i = 0; i < 3; i++) lowest[i] = low[i], highest[i] = high[i];
    lowest[3] = highest[3] = 1;
}

void mesh_range(const Mesh *mesh, const Attribute *attribute, double lowest[4], double highest[4]) {
    if (attribute->format == format_float32(3) && !attribute->encoding && mesh->vertex_count) {
        range_of_float32x3(mesh, attribute, lowest, highest);
        return;
    }
    double values[MESH_CHUNK * FORMAT_MAX_VALUES];
    double low[4] = {INFINITY, INFINITY, INFINITY, INFINITY}, high[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    size_t width = MAX(attribute_values(attribute), 4);
    for (size_t first = 0; first < mesh->vertex_count; first += MESH_CHUNK) {
        size_t count = MIN(mesh->vertex_count - first, MESH_CHUNK);
        mesh_read(mesh, attribute, first, count, values, width);
        for (const double *row = values; row < values + count * width; row += width)
            for (int i = 0; i < 4; i++) low[i] = MIN(row[i], low[i]), high[i] = MAX(row[i], high[i]);
    }
    for (int i = 0; i < 4; i++) lowest[i] = low[i], highest[i] = high[i];
}

bool mesh_write(Mesh *mesh, const Attribute *attribute, size_t first, size_t count, double *values, size_t stride,
                Error *error) {
    if (!count) return true;
    encoding_encode(attribute, mesh_decode(mesh, attribute), values, stride, count);
    size_t refused = format_pack(attribute->format, values, stride, count, mesh_bytes_at(mesh, attribute, first),
                                 mesh->layout->strides[attribute->stream], attribute->clamp);
    if (refused == SIZE_MAX) return true;
    format_explain_refusal(attribute->format, values[refused], error);
    error_prefix(error, "attribute \"%s\", vertex %zu: ", attribute->name, first + refused / stride);
    return false;
}

static void make_up(const Attribute *attribute, size_t count, double *values, size_t width) {
    fill_in(values, count, 0, width);
    if (!string_equal(attribute->name, "color")) return;
    for (size_t i = 0; i < count * width; i++) values[i] = 1;
}

/* Chunk by chunk over all attributes, so that each interleaved vertex passes through the cache once. */
static bool convert(Mesh *mesh, const Mesh *original, const Attribute *const *from, Error *error) {
    double values[MESH_CHUNK * FORMAT_MAX_VALUES];
    for (size_t first = 0; first < mesh->vertex_count; first += MESH_CHUNK) {
        size_t count = MIN(mesh->vertex_count - first, MESH_CHUNK);
        for (size_t i = 0; i < mesh->layout->attribute_count; i++) {
            const Attribute *to = &mesh->layout->attributes[i];
            size_t width = MAX(from[i] ? attribute_values(from[i]) : 0, attribute_values(to));
            if (from[i]) mesh_read(original, from[i], first, count, values, width);
            else make_up(to, count, values, width);
            if (!mesh_write(mesh, to, first, count, values, width, error)) return false;
        }
    }
    return true;
}

/* A mesh that shares the vertices as they are now, and nothing else. */
static Mesh *snapshot(const Mesh *mesh, Error *error) {
    Mesh *copy = mesh_clone(mesh, error);
    if (copy) mesh_drop_indices(copy);
    return copy;
}

static Decode fit_bounds(const Mesh *original, const Attribute *from, const Attribute *to) {
    double lowest[4], highest[4];
    if (from) mesh_range(original, from, lowest, highest);
    else make_up(to, 1, lowest, 4);
    return encoding_fit_bounds(to->format, lowest, from ? highest : lowest);
}

Mesh *mesh_repack_filling(const Mesh *mesh, Layout *layout, Error *error) {
    if (layout == mesh->layout) return mesh_clone(mesh, error);
    Mesh *packed = mesh_create_to_fill(layout, mesh->vertex_count, error);
    if (!packed) return NULL;
    const Mesh *original = mesh_original(mesh);
    const Attribute *from[LAYOUT_MAX_ATTRIBUTES] = {0};
    for (size_t i = 0; i < layout->attribute_count; i++) {
        const Attribute *to = &layout->attributes[i];
        from[i] = layout_find(original->layout, to->name);
        if (to->encoding == ENCODING_BOUNDS) packed->decodes[i] = fit_bounds(original, from[i], to);
    }
    mesh_copy_topology(packed, mesh);
    packed->source = snapshot(original, error);
    if (packed->source && convert(packed, original, from, error)) return packed;
    object_release(packed);
    return NULL;
}

Mesh *mesh_repack(const Mesh *mesh, Layout *layout, Error *error) {
    for (size_t i = 0; layout != mesh->layout && i < layout->attribute_count; i++)
        if (!layout_require(mesh_original(mesh)->layout, layout->attributes[i].name, error)) return NULL;
    return mesh_repack_filling(mesh, layout, error);
}

Mesh *mesh_gather(const Mesh *mesh, const uint32_t *order, size_t count, Error *error) {
    Mesh *gathered = mesh_create_to_fill(mesh->layout, count, error);
    if (!gathered) return NULL;
    for (size_t stream = 0; stream < mesh->layout->stream_count; stream++) {
        size_t stride = mesh->layout->strides[stream];
        uint8_t *out = gathered->streams[stream]->bytes;
        for (size_t i = 0; i < count; i++)
            memcpy(out + i * stride, mesh->streams[stream]->bytes + order[i] * stride, stride);
    }
    memcpy(gathered->decodes, mesh->decodes, mesh->layout->attribute_count * sizeof(Decode));
    mesh_copy_topology(gathered, mesh);
    mesh_drop_indices(gathered);
    return gathered;
}
