#include "data/mesh_loss.h"

#include <math.h>
#include <string.h>

#include "data/pack.h"

const char *const unit_names[] = {"absolute", "diagonal", "degrees", NULL};

double loss_rms(const Loss *loss) {
    return loss->vertex_count ? sqrt(loss->sum_of_squares / (double)loss->vertex_count) : 0;
}

void loss_add(Loss *total, const Loss *loss) {
    if (loss->max > total->max) total->max = loss->max, total->worst_vertex = loss->worst_vertex;
    total->unit = loss->unit;
    total->sum_of_squares += loss->sum_of_squares;
    total->vertex_count += loss->vertex_count;
    total->clamped += loss->clamped;
}

static Unit unit_of(const Attribute *source, const Attribute *packed) {
    if (source->format->columns > 1) return UNIT_ABSOLUTE;
    if (string_equal(source->name, "position")) return UNIT_DIAGONAL;
    bool named = string_equal(source->name, "normal") || string_equal(source->name, "tangent");
    bool encoded = source->encoding == ENCODING_OCTAHEDRAL || (packed && packed->encoding == ENCODING_OCTAHEDRAL);
    return encoded || (named && attribute_values(source) >= 3) ? UNIT_DEGREES : UNIT_ABSOLUTE;
}

static bool open_against(Gauge *gauge, const Mesh *original, const Mesh *mesh, const char *name) {
    *gauge = (Gauge){.original = original, .attribute = layout_find(original->layout, name)};
    if (!gauge->attribute) return false;
    gauge->unit = unit_of(gauge->attribute, layout_find(mesh->layout, name));
    mesh_range(original, gauge->attribute, gauge->lowest, gauge->highest);
    double squared = 0;
    for (int i = 0; i < 3; i++) squared += pow(gauge->highest[i] - gauge->lowest[i], 2);
    gauge->diagonal = squared > 0 && isfinite(squared) ? sqrt(squared) : 1;
    return true;
}

bool gauge_open(Gauge *gauge, const Mesh *mesh, const char *name) {
    return open_against(gauge, mesh_original(mesh), mesh, name);
}

/* Equal infinities, and NaN on both sides, are no difference. */
static inline double difference(double wanted, double got) {
    double apart = fabs(wanted - got);
    if (!isnan(apart)) return apart;
    return wanted == got || (isnan(wanted) && isnan(got)) ? 0 : INFINITY;
}

static inline double largest_difference(const double *wanted, const double *got, size_t width) {
    double largest = 0;
    for (size_t i = 0; i < width; i++) {
        double apart = difference(wanted[i], got[i]);
        largest = MAX(largest, apart);
    }
    return largest;
}

static inline double distance(const double *wanted, const double *got, size_t width) {
    double squared = 0;
    for (size_t i = 0; i < width; i++) squared += pow(difference(wanted[i], got[i]), 2);
    return sqrt(squared);
}

static inline double degrees_between(const double *a, const double *b, size_t width) {
    if (width > 3 && (a[3] < 0) != (b[3] < 0)) return 180;
    double cross[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    double sine = sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
    double cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    /* Unlike acos, this keeps its digits at small angles, and needs no unit vectors. */
    if (sine + fabs(cosine) > 0) return atan2(sine, cosine) * (180 / M_PI);
    bool had_direction = a[0] != 0 || a[1] != 0 || a[2] != 0;
    return had_direction && largest_difference(a, b, 3) > 0 ? 180 : 0;
}

/* Up to MESH_CHUNK vertices, before and after packing. */
typedef struct {
    size_t first, count, width;
    double wanted[MESH_CHUNK * FORMAT_MAX_VALUES], got[MESH_CHUNK * FORMAT_MAX_VALUES];
} Chunk;

static void read_chunk(Chunk *chunk, const Gauge *gauge, const Attribute *packed, size_t first) {
    chunk->first = first;
    chunk->count = MIN(gauge->original->vertex_count - first, MESH_CHUNK);
    chunk->width = MAX(attribute_values(gauge->attribute), attribute_values(packed));
    mesh_read(gauge->original, gauge->attribute, first, chunk->count, chunk->wanted, chunk->width);
}

static void round_to_floats(double *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] = (float)values[i];
}

static void compare_chunk(Chunk *chunk, const Gauge *gauge, const Attribute *packed, Loss *loss, float *each) {
    /* A shader gets 32-bit floats. A source's fractions are rounded too, or unorm8 would differ from itself. */
    const Format *source = gauge->attribute->format;
    size_t width = chunk->width;
    if (source->reading == READ_NORMALIZED || gauge->attribute->encoding)
        round_to_floats(chunk->wanted, chunk->count * width);
    if (packed->format->reading != READ_INTEGER) round_to_floats(chunk->got, chunk->count * width);
    for (size_t i = 0; i < chunk->count; i++) {
        const double *wanted = chunk->wanted + i * width, *got = chunk->got + i * width;
        double error = gauge->unit == UNIT_DEGREES    ? degrees_between(wanted, got, width)
                       : gauge->unit == UNIT_DIAGONAL ? distance(wanted, got, width) / gauge->diagonal
                                                      : largest_difference(wanted, got, width);
        if (error > loss->max) loss->max = error, loss->worst_vertex = chunk->first + i;
        loss->sum_of_squares += error * error;
        if (each) each[chunk->first + i] = (float)error;
    }
    loss->vertex_count += chunk->count;
}

static size_t count_clamped(const Chunk *chunk, const Attribute *packed) {
    if (!packed->clamp || packed->encoding) return 0;
    double lowest, highest;
    format_range(packed->format, &lowest, &highest);
    size_t clamped = 0;
    for (const double *row = chunk->wanted; row < chunk->wanted + chunk->count * chunk->width; row += chunk->width)
        for (size_t i = 0; i < packed->format->values; i++)
            clamped += (row[i] < lowest || row[i] > highest) && !format_holds(packed->format, row[i]);
    return clamped;
}

Loss mesh_loss(const Mesh *mesh, const Attribute *attribute, float *each) {
    Gauge gauge;
    /* An attribute that the source lacks was made up, and is its own reference. */
    if (!gauge_open(&gauge, mesh, attribute->name)) open_against(&gauge, mesh, mesh, attribute->name);
    Loss loss = {.unit = gauge.unit};
    Chunk chunk;
    for (size_t first = 0; first < mesh->vertex_count; first += MESH_CHUNK) {
        read_chunk(&chunk, &gauge, attribute, first);
        mesh_read(mesh, attribute, first, chunk.count, chunk.got, chunk.width);
        loss.clamped += count_clamped(&chunk, attribute);
        compare_chunk(&chunk, &gauge, attribute, &loss, each);
    }
    return loss;
}

static bool pack_and_unpack(Chunk *chunk, const Attribute *candidate, const Decode *decode) {
    uint8_t bytes[sizeof chunk->got];
    const Format *format = candidate->format;
    memcpy(chunk->got, chunk->wanted, chunk->count * chunk->width * sizeof *chunk->got);
    encoding_encode(candidate, decode, chunk->got, chunk->width, chunk->count);
    if (format_pack(format, chunk->got, chunk->width, chunk->count, bytes, format->size, false) != SIZE_MAX)
        return false;
    attribute_unpack(candidate, decode, bytes, format->size, chunk->count, chunk->got, chunk->width);
    return true;
}

/* Spares a pass over the data when only a few vertices are out of range. */
static bool covers_range(const Gauge *gauge, const Attribute *candidate) {
    for (size_t i = 0; !candidate->encoding && i < MIN(candidate->format->values, 4); i++)
        if (gauge->lowest[i] <= gauge->highest[i] &&
            !(format_holds(candidate->format, gauge->lowest[i]) && format_holds(candidate->format, gauge->highest[i])))
            return false;
    return true;
}

Loss gauge_try(const Gauge *gauge, const Attribute *candidate, double limit) {
    /* The first round samples the whole mesh, so that a candidate that fails only in one region still fails early. */
    enum { ROUNDS = 64 };
    const Loss refused = {.unit = gauge->unit, .max = INFINITY};
    if (!covers_range(gauge, candidate)) return refused;
    Decode decode = {0};
    if (candidate->encoding == ENCODING_BOUNDS)
        decode = encoding_fit_bounds(candidate->format, gauge->lowest, gauge->highest);
    Loss loss = {.unit = gauge->unit};
    Chunk chunk;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t index = round; index * MESH_CHUNK < gauge->original->vertex_count; index += ROUNDS) {
            read_chunk(&chunk, gauge, candidate, index * MESH_CHUNK);
            if (!pack_and_unpack(&chunk, candidate, &decode)) return refused;
            compare_chunk(&chunk, gauge, candidate, &loss, NULL);
            if (loss.max > limit) return loss;
        }
    }
    return loss;
}
