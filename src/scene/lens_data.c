/* What a lens shows at each vertex. It goes in a texture that gl_VertexID looks up, so the VAO needs no new input. */
#include "scene/lens.h"

#include <math.h>

#include "data/mesh_loss.h"

enum { TEXTURE_WIDTH = 4096 };

/* Directions run from -1 to 1 and colours from 0 to 1. Anything else is spread over its own range, if it leaves that.
 */
static void color_range(const Mesh *mesh, const Attribute *attribute, double lowest[4], double highest[4]) {
    bool direction = attribute->encoding == ENCODING_OCTAHEDRAL || string_equal(attribute->name, "normal") ||
                     string_equal(attribute->name, "tangent");
    bool fits = !string_equal(attribute->name, "position");
    mesh_range(mesh, attribute, lowest, highest);
    for (int i = 0; i < 3; i++) fits = fits && lowest[i] >= 0 && highest[i] <= 1;
    if (direction || fits || string_equal(attribute->name, "color"))
        for (int i = 0; i < 3; i++) lowest[i] = direction ? -1 : 0, highest[i] = 1;
}

static void write_values(const Mesh *mesh, const Attribute *attribute, bool as_color, float *texels) {
    double lowest[4] = {0}, highest[4] = {1, 1, 1}, values[MESH_CHUNK * FORMAT_MAX_VALUES];
    if (as_color) color_range(mesh, attribute, lowest, highest);
    size_t given = attribute_values(attribute), width = MAX(given, 3);
    for (size_t first = 0; first < mesh->vertex_count; first += MESH_CHUNK) {
        size_t count = MIN(mesh->vertex_count - first, MESH_CHUNK);
        mesh_read(mesh, attribute, first, count, values, width);
        for (const double *row = values; row < values + count * width; row += width) {
            for (size_t i = 0; i < 3; i++) {
                size_t from = as_color && given == 1 ? 0 : i;
                double span = highest[from] - lowest[from];
                *texels++ = span > 0 ? (float)((row[from] - lowest[from]) / span) : 0;
            }
        }
    }
}

static bool fill(LensData *data, const Mesh *mesh, const Attribute *attribute, LensStyle style, Error *error) {
    size_t count = MAX(mesh->vertex_count, 1), width = MIN(count, TEXTURE_WIDTH);
    Image *image = image_create(width, (count + width - 1) / width, style == LENS_ERROR ? 1 : 3, true, error);
    if (!image) return false;
    float *texels = (float *)image->pixels;
    if (style == LENS_ERROR) {
        Loss loss = mesh_loss(mesh, attribute, texels);
        data->peak = loss.max, data->unit = unit_names[loss.unit];
    } else {
        write_values(mesh, attribute, style == LENS_COLOR, texels);
    }
    data->texture = texture_create(&image, 1, (Sampling){.magnify = FILTER_NEAREST, .minify = FILTER_NEAREST}, error);
    object_release(image);
    return data->texture;
}

static bool has_key(const void *data, const void *key) {
    return ((const LensData *)data)->key == *(const uint64_t *)key;
}

const LensData *lens_obtain_data(Lens *lens, const Mesh *mesh, const Attribute *attribute, LensStyle style,
                                 Error *error) {
    uint64_t parts[] = {mesh->object.serial, mesh->revision, (uint64_t)(attribute - mesh->layout->attributes), style};
    uint64_t key = hash_bytes(0, parts, sizeof parts);
    LensData *data = table_find(&lens->data_by_key, key, has_key, &key);
    if (!data) {
        if (!array_reserve(&lens->data, lens->data.count + 1, error) ||
            !(data = memory_allocate(1, sizeof *data, error)))
            return NULL;
        lens->data.items[lens->data.count++] = data;
        data->key = key;
        if (!fill(data, mesh, attribute, style, error) ||
            !table_insert(&lens->data_by_key, &data->entry, key, data, error))
            return NULL;
    }
    data->wanted = true;
    return data;
}

void lens_sweep(Lens *lens) {
    size_t kept = 0;
    ARRAY_EACH (each, &lens->data) {
        LensData *data = *each;
        if (data->wanted) {
            data->wanted = false;
            lens->data.items[kept++] = data;
            continue;
        }
        table_remove(&lens->data_by_key, &data->entry);
        object_release(data->texture);
        memory_free(data);
    }
    lens->data.count = kept;
}

void lens_free(Lens *lens) {
    while (lens->data.count) lens_sweep(lens);
    array_free(&lens->data);
}
