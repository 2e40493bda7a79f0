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

/* A point of the square is the direction (x, y, 1 - |x| - |y|), with the corners folded under where that z is negative.
 * A macro, to serve both floats and doubles. */
#define UNFOLD(x, y, z, absolute, with_sign)                                                                           \
    ((z) = 1 - absolute(x) - absolute(y), (x) -= with_sign((absolute(z) - (z)) / 2, x),                                \
     (y) -= with_sign((absolute(z) - (z)) / 2, y))

/* Directions whose sizes sum to 1, side by side, so that the compiler can work on several at once. */
enum { BLOCK = 64 };
typedef struct {
    float x[BLOCK], y[BLOCK], z[BLOCK];
    int column[BLOCK], row[BLOCK]; /* the chosen code, counted from -1, which every normalised format has */
} Block;

/* The squared sine of the angle to a point of the square. Unlike a cosine, it tells 16-bit codes apart in floats. */
static inline float miss(const Block *block, int i, float x, float y) {
    float z;
    UNFOLD(x, y, z, fabsf, copysignf);
    float a = y * block->z[i] - z * block->y[i], b = z * block->x[i] - x * block->z[i],
          c = x * block->y[i] - y * block->x[i];
    return (a * a + b * b + c * c) / (x * x + y * y + z * z);
}

/* Chooses the best of the four codes around each direction: rounding each number alone often misses it. */
static void snap(Block *block, float x_step, float y_step) {
    int last_column = (int)lroundf(2 / x_step) - 1, last_row = (int)lroundf(2 / y_step) - 1;
    for (int i = 0; i < BLOCK; i++) {
        float below = (fabsf(block->z[i]) - block->z[i]) / 2;
        int column = (int)((block->x[i] + copysignf(below, block->x[i]) + 1) / x_step);
        int row = (int)((block->y[i] + copysignf(below, block->y[i]) + 1) / y_step);
        column = MIN(column, last_column), row = MIN(row, last_row);
        float x = (float)column * x_step - 1, y = (float)row * y_step - 1;
        float low_left = miss(block, i, x, y), low_right = miss(block, i, x + x_step, y);
        float high_left = miss(block, i, x, y + y_step), high_right = miss(block, i, x + x_step, y + y_step);
        int high = MIN(high_left, high_right) < MIN(low_left, low_right);
        block->row[i] = row + high;
        block->column[i] = column + (MIN(low_right, high_right) < MIN(low_left, high_left));
    }
}

static void encode_block(Square square, double *values, size_t stride, size_t count) {
    Block block = {0};
    for (size_t i = 0; i < count; i++) {
        double *row = values + i * stride, sum = fabs(row[0]) + fabs(row[1]) + fabs(row[2]);
        if (!isfinite(sum)) {
            row[0] = NAN;
            continue;
        }
        if (sum < DBL_MIN) row[2] = sum = 1; /* no direction: store +Z */
        double inverse = 1 / sum;
        row[0] *= inverse, row[1] *= inverse, row[2] *= inverse;
        block.x[i] = (float)row[0], block.y[i] = (float)row[1], block.z[i] = (float)row[2];
    }
    double y_step = square.handed ? square.step * 2 / (1 - square.floor) : square.step;
    if (square.step > 0) snap(&block, (float)square.step, (float)y_step);
    for (size_t i = 0; i < count; i++, values += stride) {
        if (isnan(values[0])) continue;
        double x = block.column[i] * square.step - 1, y = block.row[i] * y_step - 1;
        if (square.step == 0) {
            double below = (fabs(values[2]) - values[2]) / 2;
            x = values[0] + copysign(below, values[0]), y = values[1] + copysign(below, values[1]);
        }
        if (square.handed) y = (square.floor + (y + 1) / 2 * (1 - square.floor)) * (values[3] < 0 ? -1 : 1);
        values[0] = square.unorm ? (x + 1) / 2 : x;
        values[1] = square.unorm ? (y + 1) / 2 : y;
    }
}

static void encode_octahedral(Square square, double *values, size_t stride, size_t count) {
    for (size_t first = 0; first < count; first += BLOCK)
        encode_block(square, values + first * stride, stride, MIN(count - first, BLOCK));
}

static void decode_octahedral(Square square, double *values, size_t stride, size_t count) {
    for (; count--; values += stride) {
        double x = square.unorm ? values[0] * 2 - 1 : values[0], y = square.unorm ? values[1] * 2 - 1 : values[1];
        if (square.handed) {
            values[3] = y < 0 ? -1 : 1;
            y = (fabs(y) - square.floor) / (1 - square.floor) * 2 - 1;
        }
        UNFOLD(x, y, values[2], fabs, copysign);
        values[0] = x, values[1] = y;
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
