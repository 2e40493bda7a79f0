/* Cutting polygons into triangles. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Clipping ears takes time that grows with the square of the corners. */
enum { POLYGON_MAX_CONCAVE = 4096 };

/* Writes `count` - 2 triangles of corner numbers that keep the winding, degenerate or not. `count` is at least 3.
 * A convex polygon becomes a fan about corner 0. So does one past POLYGON_MAX_CONCAVE, or what is left of one that
 * crosses itself. */
void polygon_triangulate(const double (*points)[3], size_t count, uint32_t *triangles);
