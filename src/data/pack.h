/* Numbers to bytes and back, by the rules of GL 4.2 and later, with a loop specialised for each storage. */
#pragma once

#include "data/format.h"

/* Packs `count` vertices: vertex i takes `format->values` numbers from `values + i * value_stride` and goes to
 * `out + i * stride`, which need not be aligned. Rounds to nearest. With `clamp`, what does not fit becomes the nearest
 * that does. Returns SIZE_MAX, or the position in `values` of the first number that it refused. */
size_t format_pack(const Format *format, const double *values, size_t value_stride, size_t count, uint8_t *out,
                   size_t stride, bool clamp);

/* The reverse: the numbers that a shader would get. */
void format_unpack(const Format *format, const uint8_t *bytes, size_t stride, size_t count, double *values,
                   size_t value_stride);

/* Whether the format holds `value` without clamping. Float noise, such as 1.0000001 for a unorm, fits. */
bool format_holds(const Format *format, double value);

/* Says why format_pack refused `value`, and what to do. */
void format_explain_refusal(const Format *format, double value, Error *error);
