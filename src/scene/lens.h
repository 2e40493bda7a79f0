/* The inspector's views. A lens draws a pass again with the scene's own VAOs and vertex shaders, so that it lines up
 * with the picture whatever they do, and with a fragment shader of ours. Geometry stages are left out. */
#pragma once

#include "scene/pass.h"

/* The numbers are those of <vaolab/inspector/lens.frag>. */
typedef enum { LENS_FLAT, LENS_COLOR, LENS_ERROR, LENS_WIREFRAME, LENS_LINES } LensStyle;
extern const char *const lens_style_names[]; /* NULL-terminated */

typedef struct {
    LensStyle style;
    const char *attribute; /* to show as colour, as its packing error, or as lines */
    float paint[4];
    const Vao *only_vao; /* for LENS_FLAT; NULL for all */
    NodeId only_node;    /* of that VAO's; 0 for all */
} LensRequest;

typedef struct {
    size_t meshes;    /* that have the attribute */
    double peak;      /* the largest packing error, which is the top of the heat map */
    const char *unit; /* of that */
} LensResult;

typedef struct LensData LensData;

/* What was worked out for each mesh. A zeroed one is empty. */
typedef struct {
    ARRAY(LensData *) data;
    Table data_by_key;
} Lens;

/* Draws into a prepared target, which it clears first. The pass is as it was just drawn. */
bool lens_draw(Lens *lens, const Pass *pass, const LensRequest *request, Target *target, LensResult *result,
               Error *error);

void lens_free(Lens *lens);

/* ---- lens_data.c ---- */

struct LensData {
    TableEntry entry;
    uint64_t key;
    bool wanted;
    Texture *texture; /* one texel for each vertex */
    double peak;
    const char *unit;
};

/* Made if the lens has none for the mesh as it is now. Marks it as wanted. */
const LensData *lens_obtain_data(Lens *lens, const Mesh *mesh, const Attribute *attribute, LensStyle style,
                                 Error *error);

/* Frees what has not been wanted since the last call. */
void lens_sweep(Lens *lens);
