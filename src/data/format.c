#include "data/format.h"

#include <float.h>

#include "base/memory.h"
#include "base/suggest.h"

static const StorageInfo storages[] = {
    [STORAGE_FLOAT16] = {2, -65504, 65504, 0x140B, "GL_HALF_FLOAT", "uint16_t"},
    [STORAGE_FLOAT32] = {4, -FLT_MAX, FLT_MAX, 0x1406, "GL_FLOAT", "float"},
    /* The shader still gets a 32-bit float, so that is the range. */
    [STORAGE_FLOAT64] = {8, -FLT_MAX, FLT_MAX, 0x140A, "GL_DOUBLE", "double"},
    [STORAGE_UINT8] = {1, 0, UINT8_MAX, 0x1401, "GL_UNSIGNED_BYTE", "uint8_t"},
    [STORAGE_SINT8] = {1, INT8_MIN, INT8_MAX, 0x1400, "GL_BYTE", "int8_t"},
    [STORAGE_UINT16] = {2, 0, UINT16_MAX, 0x1403, "GL_UNSIGNED_SHORT", "uint16_t"},
    [STORAGE_SINT16] = {2, INT16_MIN, INT16_MAX, 0x1402, "GL_SHORT", "int16_t"},
    [STORAGE_UINT32] = {4, 0, UINT32_MAX, 0x1405, "GL_UNSIGNED_INT", "uint32_t"},
    [STORAGE_SINT32] = {4, INT32_MIN, INT32_MAX, 0x1404, "GL_INT", "int32_t"},
    [STORAGE_UINT10] = {4, 0, 1023, 0x8368, "GL_UNSIGNED_INT_2_10_10_10_REV", "uint32_t"},
    [STORAGE_SINT10] = {4, -512, 511, 0x8D9F, "GL_INT_2_10_10_10_REV", "uint32_t"},
};

/* clang-format off */
#define VECTOR(name, storage, reading, bytes, n) {name, STORAGE_##storage, READ_##reading, n, n, 1, (size_t)(bytes) * (n), false}
#define FAMILY(name, ...) \
    VECTOR(name, __VA_ARGS__, 1), VECTOR(name "x2", __VA_ARGS__, 2), \
    VECTOR(name "x3", __VA_ARGS__, 3), VECTOR(name "x4", __VA_ARGS__, 4)

static const Format formats[] = {
    FAMILY("float32", FLOAT32, FLOAT, 4),     FAMILY("float16", FLOAT16, FLOAT, 2),
    FAMILY("float64", FLOAT64, FLOAT, 8),
    FAMILY("unorm8", UINT8, NORMALIZED, 1),   FAMILY("snorm8", SINT8, NORMALIZED, 1),
    FAMILY("unorm16", UINT16, NORMALIZED, 2), FAMILY("snorm16", SINT16, NORMALIZED, 2),
    FAMILY("uscaled8", UINT8, SCALED, 1),     FAMILY("sscaled8", SINT8, SCALED, 1),
    FAMILY("uscaled16", UINT16, SCALED, 2),   FAMILY("sscaled16", SINT16, SCALED, 2),
    FAMILY("uint8", UINT8, INTEGER, 1),       FAMILY("sint8", SINT8, INTEGER, 1),
    FAMILY("uint16", UINT16, INTEGER, 2),     FAMILY("sint16", SINT16, INTEGER, 2),
    FAMILY("uint32", UINT32, INTEGER, 4),     FAMILY("sint32", SINT32, INTEGER, 4),
    {"unorm10-10-10-2", STORAGE_UINT10,  READ_NORMALIZED, 4,  4, 1, 4,  false},
    {"snorm10-10-10-2", STORAGE_SINT10,  READ_NORMALIZED, 4,  4, 1, 4,  false},
    {"unorm10x3",       STORAGE_UINT10,  READ_NORMALIZED, 3,  4, 1, 4,  false},
    {"snorm10x3",       STORAGE_SINT10,  READ_NORMALIZED, 3,  4, 1, 4,  false},
    {"unorm8x4-bgra",   STORAGE_UINT8,   READ_NORMALIZED, 4,  4, 1, 4,  true},
    {"mat2",            STORAGE_FLOAT32, READ_FLOAT,      4,  2, 2, 16, false},
    {"mat3",            STORAGE_FLOAT32, READ_FLOAT,      9,  3, 3, 36, false},
    {"mat4",            STORAGE_FLOAT32, READ_FLOAT,      16, 4, 4, 64, false},
};
/* clang-format on */

const StorageInfo *format_storage(const Format *format) { return &storages[format->storage]; }

const Format *format_table(size_t *count) {
    *count = COUNT_OF(formats);
    return formats;
}

const Format *format_find(const char *name, Error *error) {
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (string_equal(format->name, name)) return format;
        bool is_glsl_type = format->size == format->values * 4;
        if (is_glsl_type &&
            string_equal(glsl_type_name(format_base_type(format), format->components, format->columns), name))
            return format;
    }
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < COUNT_OF(formats); i++) suggestion_offer(&suggestion, formats[i].name);
    error_set(error, "unknown-format", "unknown format \"%.200s\".", name);
    if (!suggestion_append(&suggestion, error))
        error_append(error, " Formats look like float32x3, unorm8x4, snorm16x2, uint8 or vec3.");
    return NULL;
}

const Format *format_of(Storage storage, Reading reading, size_t values) {
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (format->storage == storage && format->reading == reading && format->values == values) return format;
    return NULL;
}

const Format *format_float32(size_t values) { return format_of(STORAGE_FLOAT32, READ_FLOAT, values); }

const Format *format_of_base(BaseType base, size_t values) {
    if (base == BASE_FLOAT) return format_float32(values);
    return format_of(base == BASE_INT ? STORAGE_SINT32 : STORAGE_UINT32, READ_INTEGER, values);
}

BaseType format_base_type(const Format *format) {
    if (format->reading != READ_INTEGER) return BASE_FLOAT;
    return format_storage(format)->lowest < 0 ? BASE_INT : BASE_UINT;
}

void format_range(const Format *format, double *lowest, double *highest) {
    const StorageInfo *storage = format_storage(format);
    bool normalized = format->reading == READ_NORMALIZED;
    *lowest = normalized ? MAX(storage->lowest, -1) : storage->lowest;
    *highest = normalized ? 1 : storage->highest;
}

const char *glsl_type_name(BaseType base, size_t rows, size_t columns) {
    static const char *const vectors[][4] = {
        [BASE_FLOAT] = {"float", "vec2", "vec3", "vec4"},
        [BASE_INT] = {"int", "ivec2", "ivec3", "ivec4"},
        [BASE_UINT] = {"uint", "uvec2", "uvec3", "uvec4"},
        [BASE_BOOL] = {"bool", "bvec2", "bvec3", "bvec4"},
    };
    static const char *const matrices[3][3] = {
        {"mat2", "mat2x3", "mat2x4"}, {"mat3x2", "mat3", "mat3x4"}, {"mat4x2", "mat4x3", "mat4"}};
    return columns > 1 ? matrices[columns - 2][rows - 2] : vectors[base][rows - 1];
}
