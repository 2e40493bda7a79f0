/* Normals and tangents for meshes that have none. */
#pragma once

#include "data/mesh.h"

/* Faces that meet at more than this are parted by a crease. It keeps a 45 degree chamfer sharp. */
#define CREASE_DEGREES 44

/* A new mesh for drawing, with a stream of float32 "normal", "tangent" or both; one that `mesh` has is kept instead.
 * Its elements match those of `mesh` one for one, so draw ranges hold, but vertices are split along creases and UV
 * mirrors, and unused ones may go. Where there is no surface the normal is +Z, and where there is no "uv" the tangent
 * is any that fits. */
Mesh *mesh_with_generated(const Mesh *mesh, bool normals, bool tangents, Error *error);
