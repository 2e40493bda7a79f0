/* Transforms with no projection. These run once for every node that moves, so they are inline. */
#pragma once

#include <math.h>
#include <string.h>

#include "data/mesh.h"

/* A matrix's four columns without their last row. */
typedef struct {
    float columns[4][3];
} Affine;

/* Writes 16 floats, column by column. */
static inline void affine_to_matrix(const Affine *affine, void *matrix) {
    for (size_t column = 0; column < 4; column++) {
        char *out = (char *)matrix + column * 4 * sizeof(float);
        memcpy(out, affine->columns[column], sizeof affine->columns[column]);
        memcpy(out + sizeof affine->columns[column], &(float){column == 3}, sizeof(float));
    }
}

/* The world-space centre and half size of a box in a node's space. */
static inline void affine_transform_box(const Affine *world, Box box, float center[3], float half[3]) {
    for (int row = 0; row < 3; row++) {
        float middle = world->columns[3][row], reach = 0;
        for (int axis = 0; axis < 3; axis++) {
            middle += world->columns[axis][row] * ((box.min[axis] + box.max[axis]) / 2);
            reach += fabsf(world->columns[axis][row]) * ((box.max[axis] - box.min[axis]) / 2);
        }
        center[row] = middle, half[row] = reach;
    }
}
