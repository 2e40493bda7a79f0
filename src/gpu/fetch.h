/* What the GPU really fetches from a mesh, read back by transform feedback. */
#pragma once

#include "data/mesh.h"

/* Like mesh_read, with attribute_values numbers a row. Encodings are undone on the GPU by <vaolab/inputs.glsl>. */
bool fetch_attribute(Mesh *mesh, const Attribute *attribute, size_t first, size_t count, double *values, Error *error);
