/* Simple solids and sheets, centred on the origin, in any layout. */
#pragma once

#include "data/mesh.h"

typedef enum { SHAPE_CUBE, SHAPE_SPHERE, SHAPE_GRID, SHAPE_TORUS, SHAPE_CYLINDER, SHAPE_QUAD } ShapeKind;
extern const char *const shape_names[]; /* NULL-terminated */

/* A grid lies in XZ and faces +Y; a quad lies in XY and faces +Z. Round shapes turn about Y. */
typedef struct {
    ShapeKind kind;
    double size[3];     /* a cube's x, y and z; a grid's x and z; a quad's x and y */
    double radius;      /* of a sphere or cylinder; a torus's is to the middle of its tube */
    double tube_radius; /* of a torus */
    double height;      /* of a cylinder */
    size_t columns;     /* cells around or across; a cube has this many on each face */
    size_t rows;        /* cells along */
} Shape;

/* Each fits the unit cube. */
Shape shape_defaults(ShapeKind kind);

/* Indexed counter-clockwise triangles. `layout` takes any of position, normal, uv, tangent and color, which is white.
 * NULL gives the first four as float32. UV (0, 0) is the top left seen from outside, and tangents follow glTF. */
Mesh *shape_create(const Shape *shape, Layout *layout, Error *error);
