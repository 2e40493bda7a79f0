/* PLY's faces, strips and edges, as lists of indices. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "import/ply.h"

/* One element's properties by what they mean, as positions or -1, and the row in hand. */
typedef struct {
    bool strips;
    int indices, uvs, color[4], ends[2];
    ARRAY(uint32_t) vertices;
    ARRAY(float) coordinates;
    double scalars[PLY_MAX_PROPERTIES];
    size_t too_short;
} Faces;

static bool check_index(const Ply *ply, double index, Error *error) {
    if (index >= 0 && index < (double)ply->vertex_count && index == (double)(int64_t)index) return true;
    return FAIL(error, "index-range", "index %.10g is not one of the %zu vertices. Indices start at 0.", index,
                ply->vertex_count);
}

static bool read_indices(Ply *ply, const PlyProperty *property, Faces *faces, Error *error) {
    size_t length;
    if (!ply_length(ply, property, &length, error) || !array_resize(&faces->vertices, length, error)) return false;
    for (size_t i = 0; i < length; i++) {
        double index;
        if (!ply_number(ply, property->type, &index, error)) return false;
        bool restart = faces->strips && index == -1;
        if (!restart && !check_index(ply, index, error)) return false;
        faces->vertices.items[i] = restart ? MESH_RESTART : (uint32_t)index;
    }
    return true;
}

static bool read_coordinates(Ply *ply, const PlyProperty *property, Faces *faces, Error *error) {
    size_t length;
    if (!ply_length(ply, property, &length, error) || !array_resize(&faces->coordinates, length, error)) return false;
    for (size_t i = 0; i < length; i++) {
        double number;
        if (!ply_number(ply, property->type, &number, error)) return false;
        faces->coordinates.items[i] = fabs(number) < 1e30 ? (float)(i % 2 ? 1 - number : number) : 0;
    }
    return true;
}

static bool read_row(Ply *ply, const PlyElement *element, Faces *faces, Error *error) {
    if (!ply_start_row(ply, error)) return false;
    for (int i = 0; i < (int)element->property_count; i++) {
        const PlyProperty *property = &ply_properties(ply, element)[i];
        bool read = i == faces->indices ? read_indices(ply, property, faces, error)
                    : i == faces->uvs   ? read_coordinates(ply, property, faces, error)
                    : property->length  ? ply_skip(ply, property, error)
                                        : ply_number(ply, property->type, &faces->scalars[i], error);
        if (!read) return false;
    }
    return ply_end_row(ply, error);
}

/* Adds a corner for each vertex of the row, and leaves their numbers in the vertices' place. */
static bool add_corners(Ply *ply, const PlyElement *element, Faces *faces, Error *error) {
    PlyCorner corner = {.color = {255, 255, 255, 255}};
    for (int i = 0; i < 4 && faces->color[i] >= 0; i++) {
        bool fraction = ply_properties(ply, element)[faces->color[i]].type->reading == READ_FLOAT;
        corner.color[i] = (uint8_t)fmin(fmax(faces->scalars[faces->color[i]] * (fraction ? 255 : 1) + 0.5, 0), 255);
    }
    for (size_t i = 0; i < faces->vertices.count; i++) {
        corner.vertex = faces->vertices.items[i];
        if (2 * i + 1 < faces->coordinates.count) memcpy(corner.uv, &faces->coordinates.items[2 * i], sizeof corner.uv);
        faces->vertices.items[i] = (uint32_t)ply->corners.count;
        if (!array_push(&ply->corners, corner, error)) return false;
    }
    return true;
}

static bool reserve_triangles(Ply *ply, size_t count, Error *error) {
    size_t wanted = ply->triangles.count + 3 * count;
    if (wanted > MESH_MAX_INDICES)
        return FAIL(error, "limit", "the faces need more than the limit of %zu indices.", MESH_MAX_INDICES);
    return array_reserve(&ply->triangles, wanted, error);
}

static void add_triangle(Ply *ply, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(ply->triangles.items + ply->triangles.count, (uint32_t[]){a, b, c}, 3 * sizeof a);
    ply->triangles.count += 3;
}

static bool add_polygon(Ply *ply, const uint32_t *corners, size_t count, Error *error) {
    PlyPolygon polygon = {(uint32_t)ply->triangles.count, (uint32_t)count};
    if (!reserve_triangles(ply, count - 2, error) || (count > 3 && !array_push(&ply->polygons, polygon, error)))
        return false;
    for (size_t i = 2; i < count; i++) add_triangle(ply, corners[0], corners[i - 1], corners[i]);
    return true;
}

static bool add_strips(Ply *ply, const uint32_t *vertices, size_t count, Error *error) {
    if (!reserve_triangles(ply, count, error)) return false;
    for (size_t i = 0, start = 0; i < count; i++) {
        if (vertices[i] == MESH_RESTART) start = i + 1;
        size_t odd = (i - start) % 2;
        if (i >= start + 2) add_triangle(ply, vertices[i - 2 + odd], vertices[i - 1 - odd], vertices[i]);
    }
    return true;
}

static bool add_row(Ply *ply, const PlyElement *element, Faces *faces, Error *error) {
    for (int i = 0; i < 2 && faces->ends[0] >= 0 && faces->ends[1] >= 0; i++) {
        double index = faces->scalars[faces->ends[i]];
        if (!check_index(ply, index, error) || !array_push(&ply->edges, (uint32_t)index, error)) return false;
    }
    if (faces->indices < 0) return true;
    if (faces->strips) return add_strips(ply, faces->vertices.items, faces->vertices.count, error);
    if (faces->vertices.count < 3) return faces->too_short++, true;
    return (!(ply->corner_uvs || ply->corner_colors) || add_corners(ply, element, faces, error)) &&
           add_polygon(ply, faces->vertices.items, faces->vertices.count, error);
}

/* Nearly every binary file has faces of nothing but a byte and 32-bit indices. Takes as many of those as lie whole in
 * the window, and leaves anything unusual or wrong to read_row. */
static bool take_plain_faces(Ply *ply, size_t *row, size_t row_count, Error *error) {
    const char *next = ply->next, *end = ply->end;
    bool swap = ply->encoding == PLY_BIG_ENDIAN, valid = true;
    for (; *row < row_count; ++*row) {
        uint32_t corners[INT8_MAX];
        size_t count = (uint8_t)*next;
        if (count < 3 || count > INT8_MAX || (size_t)(end - next) < 1 + 4 * count) break;
        for (size_t i = 0; i < count; i++) {
            uint32_t index;
            memcpy(&index, next + 1 + 4 * i, sizeof index);
            corners[i] = swap ? __builtin_bswap32(index) : index;
            valid &= corners[i] < ply->vertex_count;
        }
        if (!valid) break;
        if (!add_polygon(ply, corners, count, error)) return false;
        next += 1 + 4 * count;
    }
    ply->next += next - ply->next;
    return true;
}

static bool find_meanings(Ply *ply, const PlyElement *element, Faces *faces, Error *error) {
    static const char *const colors[] = {"red", "green", "blue", "alpha"};
    bool polygons = strcasecmp(element->name, "face") == 0, edges = strcasecmp(element->name, "edge") == 0;
    faces->strips = strcasecmp(element->name, "tristrips") == 0;
    faces->indices = polygons || faces->strips ? ply_find(ply, element, "vertex_indices vertex_index", true) : -1;
    faces->uvs = polygons ? ply_find(ply, element, "texcoord", true) : -1;
    for (int i = 0; i < 4; i++) faces->color[i] = polygons ? ply_find(ply, element, colors[i], false) : -1;
    for (int i = 0; i < 2; i++) faces->ends[i] = edges ? ply_find(ply, element, i ? "vertex2" : "vertex1", false) : -1;
    if (!polygons && !faces->strips) return true;
    /* The name is only a custom: a first list of integers means the same. */
    const PlyProperty *first = ply_properties(ply, element);
    if (faces->indices < 0 && first && first->length && first->type->reading == READ_INTEGER) faces->indices = 0;
    if (faces->indices < 0)
        return FAIL(error, "model-invalid", "element \"%s\" has no list named vertex_indices.", element->name);
    if (ply->triangles.count)
        return FAIL(error, "model-unsupported", "element \"%s\" is a second set of faces. Export the file with one.",
                    element->name);
    ply->corner_uvs = faces->uvs >= 0;
    ply->corner_colors = faces->color[0] >= 0 && faces->color[1] >= 0 && faces->color[2] >= 0;
    /* A triangle takes at least four bytes, whatever the header claims. */
    return reserve_triangles(ply, MIN(element->count, ply_bytes_left(ply) / 4), error);
}

static bool read_rows(Ply *ply, const PlyElement *element, Faces *faces, Error *error) {
    const PlyProperty *first = ply_properties(ply, element);
    bool plain = ply->encoding != PLY_ASCII && element->property_count == 1 && faces->indices == 0 && !faces->strips &&
                 first->length->size == 1 && first->type->size == 4 && first->type->reading == READ_INTEGER;
    for (size_t row = 0; first && row < element->count; row++) {
        if (plain && !take_plain_faces(ply, &row, element->count, error)) return false;
        if (row < element->count && (!read_row(ply, element, faces, error) || !add_row(ply, element, faces, error)))
            return ply_blame(element, row, error);
    }
    if (faces->too_short)
        import_warn(ply->import, "model-skipped", "%zu face%s with fewer than three corners left out.",
                    faces->too_short, plural(faces->too_short));
    return true;
}

bool ply_read_primitives(Ply *ply, const PlyElement *element, Error *error) {
    Faces faces = {0};
    bool done =
        !element->count || (find_meanings(ply, element, &faces, error) && read_rows(ply, element, &faces, error));
    array_free(&faces.vertices);
    array_free(&faces.coordinates);
    return done;
}
