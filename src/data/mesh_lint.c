#include "data/mesh_lint.h"

#include <math.h>

#include "data/pack.h"

/* A wrong stride shows within a few vertices, so a sample keeps large meshes quick. */
enum { SAMPLE = 1024, LARGEST_GUESS = 256 };

typedef struct {
    const Attribute *attribute;
    size_t vertex;
    double length;
} Oddity;

static bool find_oddity(const Mesh *mesh, const Attribute *attribute, size_t stride, Oddity *oddity) {
    const Buffer *stream = mesh->streams[attribute->stream];
    bool is_normal = string_equal(attribute->name, "normal");
    size_t count = stream->size / stride, step = count / SAMPLE + 1;
    for (size_t vertex = 0; vertex < count; vertex += vertex < SAMPLE ? 1 : step) {
        double values[FORMAT_MAX_VALUES] = {0};
        format_unpack(attribute->format, stream->bytes + vertex * stride + attribute->offset, 0, 1, values, 0);
        double length = sqrt(values[0] * values[0] + values[1] * values[1] + values[2] * values[2]);
        if (is_normal ? fabs(length - 1) < 0.2 : isfinite(length)) continue;
        *oddity = (Oddity){attribute, vertex, length};
        return true;
    }
    return false;
}

static bool is_telling(const Attribute *attribute) {
    if (string_equal(attribute->name, "position")) return true;
    Reading reading = attribute->format->reading;
    double lowest, highest;
    format_range(attribute->format, &lowest, &highest);
    return string_equal(attribute->name, "normal") && !attribute->encoding && attribute->format->values >= 3 &&
           lowest < 0 && (reading == READ_FLOAT || reading == READ_NORMALIZED);
}

static bool stream_is_odd(const Mesh *mesh, size_t stream, size_t stride, Oddity *oddity) {
    for (size_t i = 0; i < mesh->layout->attribute_count; i++) {
        const Attribute *attribute = &mesh->layout->attributes[i];
        if (attribute->stream != stream || !is_telling(attribute)) continue;
        if (attribute->offset + attribute->format->size > stride || find_oddity(mesh, attribute, stride, oddity))
            return true;
    }
    return false;
}

static size_t likely_stride(const Mesh *mesh, size_t stream) {
    size_t size = mesh->streams[stream]->size;
    for (size_t stride = 2; stride <= MIN(LARGEST_GUESS, size / 2); stride += 2)
        if (size % stride == 0 && !stream_is_odd(mesh, stream, stride, &(Oddity){0})) return stride;
    return 0;
}

bool mesh_looks_misread(const Mesh *mesh, Error *warning) {
    for (size_t stream = 0; stream < mesh->layout->stream_count; stream++) {
        Oddity oddity = {0};
        if (!stream_is_odd(mesh, stream, mesh->layout->strides[stream], &oddity) || !oddity.attribute) continue;
        error_set(warning, "bytes-suspect", "the %s of vertex %zu ", oddity.attribute->name, oddity.vertex);
        if (isfinite(oddity.length)) error_append(warning, "has length %.3g, not 1.", oddity.length);
        else error_append(warning, "is NaN or infinite.");
        size_t stride = likely_stride(mesh, stream);
        if (stride)
            error_append(warning, " The bytes make sense at a stride of %zu; the layout's is %zu.", stride,
                         mesh->layout->strides[stream]);
        else
            error_append(warning, " Check the stride (%zu), offsets and formats against the packing.",
                         mesh->layout->strides[stream]);
        return true;
    }
    return false;
}
