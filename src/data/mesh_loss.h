/* What packing cost: how far the values that a shader gets are from the full-precision source. */
#pragma once

#include "data/mesh.h"

/* What the error of one vertex is. */
typedef enum {
    UNIT_ABSOLUTE, /* the largest difference in any component */
    UNIT_DIAGONAL, /* the distance, over the diagonal of the source's bounding box, or over 1 if that has no size */
    UNIT_DEGREES,  /* the angle; 0 if the source has no direction, 180 if direction or handedness was lost */
} Unit;
extern const char *const unit_names[]; /* NULL-terminated */

/* One attribute's errors over some vertices. A zeroed one has seen none. */
typedef struct {
    Unit unit;
    double max, sum_of_squares;
    size_t vertex_count;
    size_t worst_vertex; /* one that has `max` */
    size_t clamped;      /* source values beyond the format's range */
} Loss;

double loss_rms(const Loss *loss);

/* Adds the loss of another mesh to `total`. */
void loss_add(Loss *total, const Loss *loss);

/* Measures one of the mesh's attributes. `each`, if not NULL, gets the error of every vertex. */
Loss mesh_loss(const Mesh *mesh, const Attribute *attribute, float *each);

/* Measures packings of one attribute of one mesh, without making them. It borrows the mesh. */
typedef struct {
    const Mesh *original;
    const Attribute *attribute; /* of the original */
    Unit unit;
    double lowest[4], highest[4]; /* see mesh_range */
    double diagonal;
} Gauge;

/* False if the mesh's source has no attribute of this name. */
bool gauge_open(Gauge *gauge, const Mesh *mesh, const char *name);

/* The loss that mesh_repack would give with `candidate`, which does not clamp. Gives up once it is over `limit`, so
 * only a result within that is complete. `max` is infinite if the format refuses a value. */
Loss gauge_try(const Gauge *gauge, const Attribute *candidate, double limit);
