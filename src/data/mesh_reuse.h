/* Slow work on a model's mesh, such as generating normals, is done once and found again after a reload. A lineage is
 * a hash of how a mesh came from a model that is still loaded. Any other change to the mesh ends it. */
#pragma once

#include "data/mesh.h"

/* 0 for none. */
uint64_t mesh_lineage(const Mesh *mesh);

/* Notes that `mesh`, as it is now, is what `step` makes of a mesh with `lineage`, which may be 0. */
void mesh_descend(Mesh *mesh, uint64_t lineage, uint64_t step);

/* The step of repacking. */
uint64_t layout_step(const Layout *layout);

/* Gives a mesh that nobody else holds. */
typedef Mesh *MeshMaker(const Mesh *mesh, const void *context, Error *error);

/* What `make` gives. If a living mesh came from the same lineage by the same step, the two share their bytes. */
Mesh *mesh_derive(const Mesh *mesh, uint64_t step, MeshMaker *make, const void *context, Error *error);
