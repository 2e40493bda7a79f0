/* Signs that raw bytes were packed for another layout than the one they were given. */
#pragma once

#include "data/mesh.h"

/* False if the positions are finite and the normals near unit length. Otherwise fills `warning`, with the stride at
 * which the bytes would make sense if there is one. */
bool mesh_looks_misread(const Mesh *mesh, Error *warning);
