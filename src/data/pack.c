#include "data/pack.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

#define SPECIALISED static inline __attribute__((always_inline))

static const double NOISE = 1e-5;

typedef struct {
    double lowest, highest, slack;
    double scale; /* from a value to its code */
    bool whole;
} Limits;

static Limits limits_of(const Format *format) {
    Limits limits = {.slack = NOISE, .scale = 1, .whole = format->reading == READ_INTEGER};
    format_range(format, &limits.lowest, &limits.highest);
    if (format->reading == READ_NORMALIZED) limits.scale = format_storage(format)->highest;
    if (format->reading == READ_FLOAT) limits.slack = limits.highest * 1e-7;
    return limits;
}

/* Halves go away from zero. Unlike llround, this compiles to a few instructions. */
SPECIALISED int64_t nearest(double value) { return (int64_t)(value + copysign(0.5, value)); }

SPECIALISED bool within(const Limits *limits, double value) {
    if (!(value >= limits->lowest - limits->slack && value <= limits->highest + limits->slack)) return false;
    return !limits->whole || fabs(value - (double)nearest(value)) <= NOISE;
}

/* `value` is within the range of a half. Adding a power of two makes the FPU round the mantissa, ties to even. */
SPECIALISED uint16_t half_from(double value) {
    double magnitude = fabs(value), rounder;
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    uint64_t exponent = MAX(bits >> 52, 1023 - 14); /* subnormals share the lowest exponent */
    bits = (exponent + 42) << 52;
    memcpy(&rounder, &bits, sizeof rounder);
    rounder += magnitude;
    memcpy(&bits, &rounder, sizeof bits);
    return (uint16_t)((signbit(value) ? 0x8000 : 0) | (((exponent - (1023 - 14)) << 10) + (bits & 0xFFF)));
}

SPECIALISED double half_to(uint16_t half) {
    int exponent = half >> 10 & 31, mantissa = half & 1023;
    double magnitude = exponent == 0    ? mantissa * 0x1p-24
                       : exponent == 31 ? (mantissa ? NAN : INFINITY)
                                        : (1024 + mantissa) * 0x1p-25 * (double)(1U << exponent);
    return half & 0x8000 ? -magnitude : magnitude;
}

#define STORE(Type, value) memcpy(out + component * sizeof(Type), &(Type){(Type)(value)}, sizeof(Type))
#define LOAD(Type) (*(Type *)memcpy(&(Type){0}, bytes + component * sizeof(Type), sizeof(Type)))

SPECIALISED bool is_packed(Storage storage) { return storage == STORAGE_UINT10 || storage == STORAGE_SINT10; }

/* The largest code of the two-bit component. */
SPECIALISED double top_bits_scale(Storage storage) { return storage == STORAGE_UINT10 ? 3 : 1; }

SPECIALISED void store(Storage storage, uint8_t *out, size_t component, double value, double scale, uint32_t *word) {
    switch (storage) {
    case STORAGE_FLOAT16: STORE(uint16_t, half_from(value)); break;
    case STORAGE_FLOAT32: STORE(float, value); break;
    case STORAGE_FLOAT64: STORE(double, value); break;
    case STORAGE_UINT8:
    case STORAGE_SINT8: STORE(uint8_t, nearest(value * scale)); break;
    case STORAGE_UINT16:
    case STORAGE_SINT16: STORE(uint16_t, nearest(value * scale)); break;
    case STORAGE_UINT32:
    case STORAGE_SINT32: STORE(uint32_t, nearest(value)); break;
    case STORAGE_UINT10:
    case STORAGE_SINT10:
        *word |= ((uint32_t)nearest(value * (component == 3 ? top_bits_scale(storage) : scale)) & 1023)
                 << 10 * (component & 3);
        break;
    }
}

SPECIALISED double load_packed(Storage storage, uint32_t word, size_t component, double scale) {
    int32_t width = component == 3 ? 2 : 10, code = (int32_t)(word >> 10 * (component & 3) & 1023);
    if (storage == STORAGE_SINT10 && code >> (width - 1)) code -= 1 << width;
    return code / (component == 3 ? top_bits_scale(storage) : scale);
}

SPECIALISED double load(Storage storage, const uint8_t *bytes, size_t component, double scale) {
    switch (storage) {
    case STORAGE_FLOAT16: return half_to(LOAD(uint16_t));
    case STORAGE_FLOAT32: return LOAD(float);
    case STORAGE_FLOAT64: return LOAD(double);
    case STORAGE_UINT8: return LOAD(uint8_t) / scale;
    case STORAGE_SINT8: return LOAD(int8_t) / scale;
    case STORAGE_UINT16: return LOAD(uint16_t) / scale;
    case STORAGE_SINT16: return LOAD(int16_t) / scale;
    case STORAGE_UINT32: return LOAD(uint32_t);
    case STORAGE_SINT32: return LOAD(int32_t);
    default: return load_packed(storage, *(uint32_t *)memcpy(&(uint32_t){0}, bytes, 4), component, scale);
    }
}

SPECIALISED size_t place_of(Storage storage, bool bgra, size_t component) {
    return storage == STORAGE_UINT8 && bgra && component % 2 == 0 ? 2 - component : component;
}

SPECIALISED size_t pack_as(Storage storage, size_t width, const Format *format, const double *values,
                           size_t value_stride, size_t count, uint8_t *out, size_t stride, bool clamp) {
    const Limits limits = limits_of(format);
    const bool bgra = format->bgra;
    for (size_t vertex = 0; vertex < count; vertex++, out += stride) {
        uint32_t word = 0;
        for (size_t component = 0; component < width; component++) {
            double value = values[vertex * value_stride + component];
            if (__builtin_expect(!(value >= limits.lowest && value <= limits.highest) ||
                                     (storage > STORAGE_FLOAT64 && limits.whole),
                                 0)) {
                if (!within(&limits, value) && (!clamp || isnan(value))) return vertex * value_stride + component;
                value = MIN(MAX(value, limits.lowest), limits.highest);
            }
            store(storage, out, place_of(storage, bgra, component), value, limits.scale, &word);
        }
        if (!is_packed(storage)) continue;
        if (width == 3) store(storage, out, 3, 1, limits.scale, &word);
        memcpy(out, &word, sizeof word);
    }
    return SIZE_MAX;
}

SPECIALISED void unpack_as(Storage storage, size_t width, const Format *format, const uint8_t *bytes, size_t stride,
                           size_t count, double *values, size_t value_stride) {
    const Limits limits = limits_of(format);
    const bool bgra = format->bgra;
    for (size_t vertex = 0; vertex < count; vertex++, bytes += stride, values += value_stride) {
        for (size_t component = 0; component < width; component++) {
            double value = load(storage, bytes, place_of(storage, bgra, component), limits.scale);
            /* The most negative snorm code reads as -1, like the one above it. */
            values[component] = storage > STORAGE_FLOAT64 ? MAX(value, limits.lowest) : value;
        }
    }
}

/* clang-format off */
#define FOR_EACH_STORAGE(CASE) \
    CASE(STORAGE_FLOAT16) CASE(STORAGE_FLOAT32) CASE(STORAGE_FLOAT64) CASE(STORAGE_UINT8) CASE(STORAGE_SINT8) \
    CASE(STORAGE_UINT16) CASE(STORAGE_SINT16) CASE(STORAGE_UINT32) CASE(STORAGE_SINT32) CASE(STORAGE_UINT10) \
    CASE(STORAGE_SINT10)
/* Float vectors are most of all data, so they also get a loop for each width. */
#define BY_WIDTH(loop, storage, ...) \
    (storage == STORAGE_FLOAT32 && format->values == 2 ? loop(storage, 2, format, __VA_ARGS__) : \
     storage == STORAGE_FLOAT32 && format->values == 3 ? loop(storage, 3, format, __VA_ARGS__) : \
     storage == STORAGE_FLOAT32 && format->values == 4 ? loop(storage, 4, format, __VA_ARGS__) : \
     loop(storage, format->values, format, __VA_ARGS__))
#define PACK(storage) case storage: return BY_WIDTH(pack_as, storage, values, value_stride, count, out, stride, clamp);
#define UNPACK(storage) case storage: BY_WIDTH(unpack_as, storage, bytes, stride, count, values, value_stride); break;
/* clang-format on */

size_t format_pack(const Format *format, const double *values, size_t value_stride, size_t count, uint8_t *out,
                   size_t stride, bool clamp) {
    switch (format->storage) { FOR_EACH_STORAGE(PACK) }
    return 0;
}

void format_unpack(const Format *format, const uint8_t *bytes, size_t stride, size_t count, double *values,
                   size_t value_stride) {
    switch (format->storage) { FOR_EACH_STORAGE(UNPACK) }
}

bool format_holds(const Format *format, double value) {
    Limits limits = limits_of(format);
    return within(&limits, value);
}

void format_explain_refusal(const Format *format, double value, Error *error) {
    Limits limits = limits_of(format);
    if (isnan(value)) {
        error_set(error, "value-range", "the value is NaN. Look for 0/0 or the normalising of a zero vector.");
        return;
    }
    error_set(error, "value-range", "%.9g does not fit %s, which holds %s%.10g to %.10g.", value, format->name,
              limits.whole ? "whole numbers from " : "", limits.lowest, limits.highest);
    bool looks_like_a_byte = format->reading == READ_NORMALIZED && value >= 2 && value <= 255 && value == floor(value);
    if (looks_like_a_byte) error_append(error, " If this is a colour from 0 to 255, divide it by 255.");
    error_append(error, " Use another format%s or set clamp = true.",
                 format->reading == READ_NORMALIZED ? ", add the \"bounds\" encoding," : "");
}
