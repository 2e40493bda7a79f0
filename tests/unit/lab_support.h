/* Meshes for the layout lab's tests. */
#pragma once

#include "support.h"

static inline Layout *parse(const char *text) {
    Layout *layout = layout_parse(text, &error);
    if (!layout) fail_msg("%s", error.message);
    return layout;
}

/* `rows` has every attribute's values, one vertex after another. */
static inline Mesh *mesh_of(const char *layout_text, const double *rows, size_t number_count) {
    Layout *layout = parse(layout_text);
    size_t width = layout_values(layout), count = number_count / width;
    Mesh *mesh = mesh_create(layout, count, &error);
    double *copy = memory_copy(rows, number_count * sizeof *rows, &error), *column = copy;
    LAYOUT_EACH (each, layout) {
        assert_true(mesh_write(mesh, each, 0, count, column, width, &error));
        column += attribute_values(each);
    }
    memory_free(copy);
    object_release(layout);
    mesh->mode = MODE_POINTS;
    return mesh;
}

#define MESH(layout, ...) mesh_of(layout, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

/* Positions within `reach` of (10, 10, 10), unit normals, handed unit tangents, and UVs from 0 to `uv_end`. */
static inline Mesh *random_mesh(size_t count, double reach, double uv_end) {
    enum { WIDTH = 12 };
    double *rows = memory_allocate(count, WIDTH * sizeof *rows, &error);
    for (double *row = rows; row < rows + count * WIDTH; row += WIDTH) {
        for (int i = 0; i < 3; i++) row[i] = 10 + random_between(-reach, reach);
        for (double *direction = row + 3; direction < row + 9; direction += 3) {
            double z = random_between(-1, 1), turn = random_between(0, 2 * M_PI), radius = sqrt(1 - z * z);
            direction[0] = radius * cos(turn), direction[1] = radius * sin(turn), direction[2] = z;
        }
        row[9] = random_below(2) ? 1 : -1;
        row[10] = random_between(0, uv_end), row[11] = random_between(0, uv_end);
    }
    Mesh *mesh = mesh_of("position:float32x3 normal:float32x3 tangent:float32x4 uv:float32x2", rows, count * WIDTH);
    memory_free(rows);
    return mesh;
}

static inline Mesh *repacked(const Mesh *mesh, const char *layout_text) {
    Layout *layout = parse(layout_text);
    Mesh *packed = mesh_repack(mesh, layout, &error);
    if (!packed) fail_msg("%s", error.message);
    object_release(layout);
    return packed;
}

#define EXPECT_NEAR(found, wanted, tolerance)                                                                          \
    do {                                                                                                               \
        double value = (found);                                                                                        \
        if (!(fabs(value - (wanted)) <= (tolerance))) fail_msg(#found " is %.9g, not %.9g", value, (double)(wanted));  \
    } while (0)
