/* The first byte picks a format, and the second an encoding and flags. The rest is used both as stored bytes and as
 * numbers to pack. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/mesh.h"
#include "data/pack.h"

/* Whatever a format's bytes decode to, it holds exactly. */
static void check_stored(const Format *format, const uint8_t *bytes, size_t size) {
    for (; size >= format->size; bytes += format->size, size -= format->size) {
        double values[FORMAT_MAX_VALUES], again[FORMAT_MAX_VALUES];
        uint8_t packed[FORMAT_MAX_VALUES * sizeof(float)];
        format_unpack(format, bytes, 0, 1, values, 0);
        size_t refused = format_pack(format, values, 0, 1, packed, 0, false);
        if (refused != SIZE_MAX && fabs(values[refused]) < 3e38) abort();
        if (refused != SIZE_MAX) continue;
        format_unpack(format, packed, 0, 1, again, 0);
        for (size_t i = 0; i < format->values; i++)
            if (again[i] != values[i] && fabs(values[i]) < 3e38) abort();
    }
}

/* Whatever is accepted decodes to numbers, and a direction to a unit vector. */
static void check_decoded(const Mesh *mesh) {
    const Attribute *attribute = mesh->layout->attributes;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        double values[FORMAT_MAX_VALUES];
        mesh_read(mesh, attribute, vertex, 1, values, FORMAT_MAX_VALUES);
        for (size_t i = 0; i < attribute_values(attribute); i++)
            if (isnan(values[i])) abort();
        if (attribute->encoding == ENCODING_OCTAHEDRAL &&
            fabs(hypot(hypot(values[0], values[1]), values[2]) - 1) > 1e-9)
            abort();
    }
}

static void check_numbers(Layout *layout, const uint8_t *bytes, size_t size) {
    Error error;
    size_t width = layout_values(layout), count = size / sizeof(double) / width;
    double *values = memory_copy(bytes, size, &error);
    Layout *lossless = layout_lossless(layout, &error);
    Mesh *plain = mesh_create(lossless, count, &error), *packed = NULL;
    if (mesh_write(plain, lossless->attributes, 0, count, values, width, &error))
        packed = mesh_repack(plain, layout, &error);
    if (packed) check_decoded(packed);
    else if (!string_equal(error.code, "value-range")) abort();
    object_release(packed);
    object_release(plain);
    object_release(lossless);
    memory_free(values);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) return 0;
    size_t format_count;
    const Format *formats = format_table(&format_count), *format = &formats[bytes[0] % format_count];
    check_stored(format, bytes + 2, size - 2);
    Error error;
    LayoutDescription description = {0};
    Attribute *attribute = layout_description_add(&description, bytes[1] & 1 ? "tangent" : "normal", format, &error);
    attribute->clamp = bytes[1] & 2;
    attribute->encoding = (Encoding)((bytes[1] >> 2) % 3);
    Layout *layout = layout_create(&description, &error);
    if (layout) check_numbers(layout, bytes + 2, size - 2);
    object_release(layout);
    return 0;
}
