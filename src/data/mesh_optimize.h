/* Reordering and welding, on meshoptimizer. */
#pragma once

#include "data/mesh.h"

/* Reorders triangles for the vertex cache, then vertices for fetching. A mesh with no indices is welded and gets some.
 * The vertex count stays: vertices that no triangle uses go last. Only for MODE_TRIANGLES. */
bool mesh_optimize(Mesh *mesh, Error *error);
