/* PLY and OBJ do not say what a colour's range is, and many writers put bytes' values in a wider type. */
#include <math.h>

#include "import/reader.h"

/* What takes a channel that reaches `highest` to 0..1. */
static double scale_of(const Format *format, double highest) {
    if (format->reading == READ_FLOAT) return highest >= 2 && highest <= UINT8_MAX ? 1.0 / UINT8_MAX : 1;
    return highest > 0 && highest * UINT16_MAX < UINT8_MAX + 0.5 ? (double)UINT16_MAX / UINT8_MAX : 1;
}

static bool scale_colors(Mesh *mesh, Error *error) {
    const Attribute *color = layout_find(mesh->layout, "color");
    if (!color || color->format->values < 3) return true;
    if (color->format->reading != READ_FLOAT && color->format->storage != STORAGE_UINT16) return true;
    double lowest[4], highest[4], values[MESH_CHUNK * 4];
    mesh_range(mesh, color, lowest, highest);
    double scale = scale_of(color->format, fmax(highest[0], fmax(highest[1], highest[2])));
    double alpha_scale = color->format->values == 4 ? scale_of(color->format, highest[3]) : 1;
    for (size_t first = 0; scale != 1 && first < mesh->vertex_count; first += MESH_CHUNK) {
        size_t count = MIN(mesh->vertex_count - first, MESH_CHUNK);
        mesh_read(mesh, color, first, count, values, 4);
        for (size_t i = 0; i < count * 4; i++)
            values[i] = fmin(fmax(values[i] * (i % 4 == 3 ? alpha_scale : scale), 0), 1);
        if (!mesh_write(mesh, color, first, count, values, 4, error)) return false;
    }
    return true;
}

bool model_scale_colors(Model *model, Error *error) {
    ARRAY_EACH (part, &model->parts)
        if (!scale_colors(part->mesh, error)) return false;
    return true;
}
