/* Encodings: what happens to an attribute's values before its format packs them. glsl_inputs.c writes the decoders. */
#pragma once

#include "data/layout.h"

/* For the bounds encoding: value = stored * scale + offset. Floats, since those are what the shader gets. */
typedef struct {
    float offset[4], scale[4];
} Decode;

/* The constants that spread `lowest` to `highest` over the format: over its range if it is normalised, else -1 to 1. */
Decode encoding_fit_bounds(const Format *format, const double *lowest, const double *highest);

/* In place, on `count` vertices `stride` numbers apart, which is room for attribute_values.
 * Encoding leaves the numbers for format_pack; decoding starts from those of format_unpack. NaN stays NaN. */
void encoding_encode(const Attribute *attribute, const Decode *decode, double *values, size_t stride, size_t count);
void encoding_decode(const Attribute *attribute, const Decode *decode, double *values, size_t stride, size_t count);

/* An octahedral tangent keeps its handedness in the sign of its second number, whose size runs from this to 1. It is
 * above zero so that the sign survives, and small enough to waste only one code. */
double encoding_handed_floor(const Format *format);
