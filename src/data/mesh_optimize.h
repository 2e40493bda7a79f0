/* Reordering and welding, on meshoptimizer. */
#pragma once

#include "data/mesh.h"

/* Reorders triangles for the vertex cache, then vertices for fetching. A mesh with no indices is welded and gets some.
 * The vertex count stays: vertices that no triangle uses go last. Only for MODE_TRIANGLES. */
bool mesh_optimize(Mesh *mesh, Error *error);

/* How well the order of triangles and vertices suits a GPU, by meshoptimizer's models of its caches. */
typedef struct {
    size_t triangles;   /* 0 unless the mode is MODE_TRIANGLES; then nothing else is set */
    size_t used;        /* vertices that some triangle uses */
    size_t transformed; /* runs of the vertex shader, with a cache of the last 16 */
    size_t fetched;     /* bytes read from memory; 0 if a stride is over the model's limit of 256 */
} Traffic;

bool mesh_traffic(const Mesh *mesh, Traffic *traffic, Error *error);
