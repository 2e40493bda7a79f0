#include "data/encoding.h"

#include <float.h>
#include <math.h>

static bool is_unorm(const Format *format) {
    return format->reading == READ_NORMALIZED && format_storage(format)->lowest == 0;
}

Decode encoding_fit_bounds(const Format *format, const double *lowest, const double *highest) {
    Decode decode = {{0, 0, 0, 0}, {1, 1, 1, 1}};
    for (size_t i = 0; i < format->values && lowest[i] <= highest[i]; i++) {
        decode.offset[i] = (float)(is_unorm(format) ? lowest[i] : lowest[i] / 2 + highest[i] / 2);
        decode.scale[i] = (float)fmin(MAX(highest[i] - decode.offset[i], decode.offset[i] - lowest[i]), FLT_MAX);
    }
    return decode;
}

static void encode_bounds(const Format *format, const Decode *decode, double *values, size_t stride, size_t count) {
    double lowest = is_unorm(format) ? 0 : -1;
    for (size_t i = 0; i < format->values; i++) {
        double offset = decode->offset[i], inverse = decode->scale[i] > 0 ? 1.0 / decode->scale[i] : 0;
        for (double *value = values + i; value < values + count * stride; value += stride) {
            /* The constants were rounded to floats, so the ends can land just outside. */
            double stored = (*value - offset) * inverse;
            *value = stored < lowest ? lowest : stored > 1 ? 1 : stored;
        }
    }
}

static void decode_bounds(const Format *format, const Decode *decode, double *values, size_t stride, size_t count) {
    for (; count--; values += stride)
        for (size_t i = 0; i < format->values; i++) values[i] = values[i] * decode->scale[i] + decode->offset[i];
}

/* How a format's two numbers cover the octahedral square, -1 to 1 each way. */
typedef struct {
    bool unorm, handed;
    double step;  /* between neighbouring codes on the square; 0 for floats */
    double floor; /* see encoding_handed_floor */
} Square;

double encoding_handed_floor(const Format *format) {
    /* The code nearest above zero: snorm has a code at zero, and unorm's codes straddle it. */
    return 1 / (format->reading == READ_NORMALIZED ? format_storage(format)->highest : 1024);
}

static Square square_of(const Attribute *attribute) {
    const Format *format = attribute->format;
    Square square = {is_unorm(format), attribute_values(attribute) == 4, 0, encoding_handed_floor(format)};
    if (format->reading == READ_NORMALIZED) square.step = (square.unorm ? 2 : 1) / format_storage(format)->highest;
    return square;
}

/* The direction at a point of the square, not normalised. */
static inline void unfold(double x, double y, double out[3]) {
    out[2] = 1 - fabs(x) - fabs(y);
    double fold = 0.5 * (fabs(out[2]) - out[2]);
    out[0] = x - copysign(fold, x);
    out[1] = y - copysign(fold, y);
}

/* Moves (x, y) to the best of the four codes around it: rounding each alone often misses it. */
static inline void snap(const double direction[3], double *x, double *y, double x_step, double y_step) {
    /* Codes are counted from -1, which every normalised format has. */
    double x_low = (int)((*x + 1) / x_step) * x_step - 1, y_low = (int)((*y + 1) / y_step) * y_step - 1;
    x_low = MIN(x_low, 1 - x_step), y_low = MIN(y_low, 1 - y_step);
    double closeness[4];
    for (int i = 0; i < 4; i++) {
        double candidate[3];
        unfold(x_low + (i & 1) * x_step, y_low + (i >> 1) * y_step, candidate);
        double dot = candidate[0] * direction[0] + candidate[1] * direction[1] + candidate[2] * direction[2];
        closeness[i] =
            dot * dot / (candidate[0] * candidate[0] + candidate[1] * candidate[1] + candidate[2] * candidate[2]);
    }
    int low = closeness[1] > closeness[0], high = 2 + (closeness[3] > closeness[2]);
    int best = low + (high - low) * (closeness[high] > closeness[low]);
    *x = x_low + (best & 1) * x_step;
    *y = y_low + (best >> 1) * y_step;
}

static void encode_octahedral(Square square, double *values, size_t stride, size_t count) {
    double y_step = square.handed ? square.step * 2 / (1 - square.floor) : square.step;
    for (; count--; values += stride) {
        double sum = fabs(values[0]) + fabs(values[1]) + fabs(values[2]);
        if (!isfinite(sum)) {
            values[0] = NAN;
            continue;
        }
        if (sum == 0) values[2] = sum = 1; /* no direction: store +Z */
        double x = values[0] / sum, y = values[1] / sum, below = 0.5 * (fabs(values[2]) - values[2]) / sum;
        x += copysign(below, x), y += copysign(below, y);
        if (square.step > 0) snap(values, &x, &y, square.step, y_step);
        if (square.handed) y = (square.floor + (y + 1) / 2 * (1 - square.floor)) * (values[3] < 0 ? -1 : 1);
        values[0] = square.unorm ? (x + 1) / 2 : x;
        values[1] = square.unorm ? (y + 1) / 2 : y;
    }
}

static void decode_octahedral(Square square, double *values, size_t stride, size_t count) {
    for (; count--; values += stride) {
        double x = square.unorm ? values[0] * 2 - 1 : values[0], y = square.unorm ? values[1] * 2 - 1 : values[1];
        if (square.handed) {
            values[3] = y < 0 ? -1 : 1;
            y = (fabs(y) - square.floor) / (1 - square.floor) * 2 - 1;
        }
        unfold(x, y, values);
        double inverse = 1 / sqrt(values[0] * values[0] + values[1] * values[1] + values[2] * values[2]);
        for (int i = 0; i < 3; i++) values[i] *= inverse;
    }
}

void encoding_encode(const Attribute *attribute, const Decode *decode, double *values, size_t stride, size_t count) {
    if (attribute->encoding == ENCODING_BOUNDS) encode_bounds(attribute->format, decode, values, stride, count);
    if (attribute->encoding == ENCODING_OCTAHEDRAL) encode_octahedral(square_of(attribute), values, stride, count);
}

void encoding_decode(const Attribute *attribute, const Decode *decode, double *values, size_t stride, size_t count) {
    if (attribute->encoding == ENCODING_BOUNDS) decode_bounds(attribute->format, decode, values, stride, count);
    if (attribute->encoding == ENCODING_OCTAHEDRAL) decode_octahedral(square_of(attribute), values, stride, count);
}
