/* The primitive counts and the world-space box of a whole model. */
#include <cglm/mat4.h>
#include <math.h>
#include <string.h>

#include "import/reader.h"

/* A rotated copy of a mesh costs a pass over its elements. Past this many, copies add their own box, rotated. */
#define EXACT_ELEMENTS ((size_t)1 << 27)

typedef struct {
    double min[3], max[3];
} Bounds;

static const Bounds EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

typedef struct {
    Import *import;
    Bounds world, *local; /* one for each part */
    ARRAY(uint8_t) used;  /* for each vertex of the mesh in hand */
    size_t elements_left;
    bool saw_non_finite;
} Survey;

static inline void include(Survey *survey, Bounds *bounds, const float *matrix, const double point[3]) {
    double moved[3];
    for (int i = 0; i < 3; i++)
        moved[i] = matrix ? matrix[i] * point[0] + matrix[4 + i] * point[1] + matrix[8 + i] * point[2] + matrix[12 + i]
                          : point[i];
    if (!(fabs(moved[0]) + fabs(moved[1]) + fabs(moved[2]) <= FLT_MAX)) {
        survey->saw_non_finite = true;
        return;
    }
    for (int i = 0; i < 3; i++)
        bounds->min[i] = MIN(moved[i], bounds->min[i]), bounds->max[i] = MAX(moved[i], bounds->max[i]);
}

#define MARK(Type)                                                                                                     \
    for (const Type *index = (const Type *)mesh->indices->bytes, *end = index + mesh->index_count; index < end;)       \
    used[*index++] = 1

static void mark_used(const Mesh *mesh, uint8_t *used) {
    if (!mesh->vertex_count) return;
    memset(used, !mesh->indices, mesh->vertex_count);
    if (!mesh->indices) return;
    if (mesh->index_type == INDEX_UINT8) MARK(uint8_t);
    else if (mesh->index_type == INDEX_UINT16) MARK(uint16_t);
    else MARK(uint32_t);
}

/* Adds the vertices that primitives use. NULL is the identity. */
static bool include_mesh(Survey *survey, Bounds *bounds, const float *matrix, const Mesh *mesh, Error *error) {
    const Attribute *position = layout_find(mesh->layout, "position");
    double points[MESH_CHUNK][3];
    Bounds grown = *bounds;
    import_tick(survey->import);
    /* Many small primitives may share one large set of vertices. */
    bool few = mesh_element_count(mesh) < mesh->vertex_count;
    for (size_t i = 0; few && i < mesh->index_count; i++) {
        mesh_read(mesh, position, mesh_element(mesh, i), 1, points[0], 3);
        include(survey, &grown, matrix, points[0]);
    }
    if (!few && !array_resize(&survey->used, mesh->vertex_count, error)) return false;
    if (!few) mark_used(mesh, survey->used.items);
    for (size_t first = 0; !few && first < mesh->vertex_count; first += MESH_CHUNK) {
        size_t count = MIN(mesh->vertex_count - first, MESH_CHUNK);
        mesh_read(mesh, position, first, count, (double *)points, 3);
        for (size_t i = 0; i < count; i++)
            if (survey->used.items[first + i]) include(survey, &grown, matrix, points[i]);
    }
    *bounds = grown;
    return true;
}

static bool keeps_axes(const float *matrix) {
    for (int i = 0; i < 3; i++)
        if ((matrix[i] != 0) + (matrix[4 + i] != 0) + (matrix[8 + i] != 0) > 1) return false;
    return true;
}

static bool include_copy(Survey *survey, const Mesh *mesh, const Bounds *local, const float *matrix, Error *error) {
    if (local->min[0] > local->max[0]) return true;
    Bounds loose = survey->world;
    for (int i = 0; i < 8; i++) {
        double corner[3];
        for (int axis = 0; axis < 3; axis++) corner[axis] = (i >> axis & 1 ? local->max : local->min)[axis];
        include(survey, &loose, matrix, corner);
    }
    bool grows = false;
    for (int i = 0; i < 3; i++) grows |= loose.min[i] < survey->world.min[i] || loose.max[i] > survey->world.max[i];
    if (grows && !keeps_axes(matrix) && mesh_element_count(mesh) <= survey->elements_left) {
        survey->elements_left -= mesh_element_count(mesh);
        return include_mesh(survey, &survey->world, matrix, mesh, error);
    }
    survey->world = loose;
    return true;
}

static bool survey_nodes(Survey *survey, Model *model, mat4 *worlds, Error *error) {
    for (size_t i = 0; i < model->parts.count; i++) {
        survey->local[i] = EMPTY;
        survey->elements_left += mesh_element_count(model->parts.items[i].mesh);
        if (!include_mesh(survey, &survey->local[i], NULL, model->parts.items[i].mesh, error)) return false;
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        memcpy(worlds[i], node->matrix, sizeof worlds[i]);
        if (node->parent >= 0) glm_mat4_mul(worlds[node->parent], worlds[i], worlds[i]);
        for (size_t part = node->first_part; part < node->first_part + node->part_count; part++) {
            const Mesh *mesh = model->parts.items[part].mesh;
            size_t *totals[] = {&model->points, &model->lines, &model->triangles};
            *totals[mode_corners(mesh->mode) - 1] += mesh_primitive_count(mesh, 0, mesh_element_count(mesh));
            if (!include_copy(survey, mesh, &survey->local[part], (const float *)worlds[i], error)) return false;
        }
    }
    return true;
}

static bool same_positions(const Mesh *a, const Mesh *b) {
    const Attribute *in_a = layout_find(a->layout, "position"), *in_b = layout_find(b->layout, "position");
    return a->vertex_count == b->vertex_count && in_a->format == in_b->format &&
           a->layout->strides[in_a->stream] == b->layout->strides[in_b->stream] &&
           mesh_bytes_at(a, in_a, 0) == mesh_bytes_at(b, in_b, 0);
}

/* A mesh's own box is around all its vertices, so primitives that share those need only one pass between them. */
static void share_boxes(Model *model) {
    for (size_t i = 1; i < model->parts.count; i++) {
        Mesh *previous = model->parts.items[i - 1].mesh, *mesh = model->parts.items[i].mesh;
        if (!same_positions(previous, mesh)) continue;
        mesh->box = mesh_box(previous);
        mesh->box_revision = mesh->revision;
    }
}

bool model_measure(Import *import, Model *model, Error *error) {
    share_boxes(model);
    Survey survey = {.import = import, .world = EMPTY, .elements_left = EXACT_ELEMENTS};
    survey.local = memory_allocate(model->parts.count, sizeof(Bounds), error);
    mat4 *worlds = survey.local ? memory_allocate(model->nodes.count, sizeof(mat4), error) : NULL;
    bool done = worlds && survey_nodes(&survey, model, worlds, error);
    for (int i = 0; i < 3; i++)
        model->box.min[i] = (float)survey.world.min[i], model->box.max[i] = (float)survey.world.max[i];
    if (survey.saw_non_finite)
        import_warn(import, "model-not-finite", "some positions are NaN or infinite. The bounds leave them out.");
    memory_free(worlds);
    memory_free(survey.local);
    array_free(&survey.used);
    return done;
}
