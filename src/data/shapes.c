/* Every shape is a few patches: sheets of columns by rows, with u to the right and v down as seen from outside. */
#include "data/shapes.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/suggest.h"

const char *const shape_names[] = {"cube", "sphere", "grid", "torus", "cylinder", "quad", NULL};

enum { POSITION, NORMAL, UV, TANGENT, COLOR, FIELD_COUNT };
static const char *const field_names[] = {"position", "normal", "uv", "tangent", "color", NULL};

typedef struct {
    float fields[FIELD_COUNT][4];
} Vertex;

typedef enum { PATCH_FLAT, PATCH_SPHERE, PATCH_TORUS, PATCH_TUBE, PATCH_TOP, PATCH_BOTTOM } PatchKind;

typedef struct {
    PatchKind kind;
    size_t columns, rows;
    float normal[3], right[3], down[3]; /* of a flat one */
    double extent[3];                   /* of a flat one: the box that it is a side of */
} Patch;

typedef struct {
    double sine, cosine;
} Angle;

/* What all the vertices on one edge of a column share. */
typedef struct {
    Angle around; /* of a round shape */
    float u, from_middle;
} Edge;

typedef struct {
    const Shape *shape;
    Patch patches[6];
    size_t patch_count;
    Edge *edges;
    int field_of[LAYOUT_MAX_ATTRIBUTES];
} Builder;

Shape shape_defaults(ShapeKind kind) {
    Shape shape = {kind, .size = {1, 1, 1}, .radius = 0.5, .tube_radius = 0.15, .height = 1, .columns = 1, .rows = 1};
    if (kind == SHAPE_SPHERE || kind == SHAPE_TORUS || kind == SHAPE_CYLINDER) shape.columns = 32;
    if (kind == SHAPE_SPHERE || kind == SHAPE_TORUS) shape.rows = 16;
    if (kind == SHAPE_TORUS) shape.radius = 0.35;
    return shape;
}

static bool is_round(ShapeKind kind) { return kind == SHAPE_SPHERE || kind == SHAPE_TORUS || kind == SHAPE_CYLINDER; }

static bool check_shape(const Shape *shape, Error *error) {
    static const char *const names[] = {"size", "size", "size", "radius", "tube_radius", "height"};
    double lengths[] = {shape->size[0], shape->size[1],     shape->size[2],
                        shape->radius,  shape->tube_radius, shape->height};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (!(lengths[i] >= 0 && lengths[i] <= FLT_MAX / 2))
            return FAIL(error, "shape-size", "%s is %g. Give a finite length of 0 or more.", names[i], lengths[i]);
    size_t columns = is_round(shape->kind) ? 3 : 1;
    size_t rows = shape->kind == SHAPE_TORUS ? 3 : shape->kind == SHAPE_SPHERE ? 2 : 1;
    if (shape->columns < columns || shape->rows < rows)
        return FAIL(error, "shape-size", "a %s needs at least %zu column%s and %zu row%s; this has %zu and %zu.",
                    shape_names[shape->kind], columns, plural(columns), rows, plural(rows), shape->columns,
                    shape->rows);
    double cells = (double)shape->columns * (double)shape->rows * (shape->kind == SHAPE_CUBE ? 6 : 1);
    if (cells * 6 > (double)MESH_MAX_INDICES)
        return FAIL(error, "limit", "%zu columns by %zu rows need more than the limit of %zu indices.", shape->columns,
                    shape->rows, MESH_MAX_INDICES);
    return true;
}

static void add_side(Builder *builder, size_t side, double x, double y, double z) {
    static const Patch sides[] = {
        {.normal = {0, 0, 1}, .right = {1, 0, 0}, .down = {0, -1, 0}},
        {.normal = {0, 1, 0}, .right = {1, 0, 0}, .down = {0, 0, 1}},
        {.normal = {1, 0, 0}, .right = {0, 0, -1}, .down = {0, -1, 0}},
        {.normal = {0, 0, -1}, .right = {-1, 0, 0}, .down = {0, -1, 0}},
        {.normal = {0, -1, 0}, .right = {1, 0, 0}, .down = {0, 0, -1}},
        {.normal = {-1, 0, 0}, .right = {0, 0, 1}, .down = {0, -1, 0}},
    };
    Patch *patch = &builder->patches[builder->patch_count++];
    *patch = sides[side];
    patch->columns = builder->shape->columns, patch->rows = builder->shape->rows;
    patch->extent[0] = x, patch->extent[1] = y, patch->extent[2] = z;
}

static void add_round(Builder *builder, PatchKind kind, size_t rows) {
    builder->patches[builder->patch_count++] = (Patch){.kind = kind, .columns = builder->shape->columns, .rows = rows};
}

static void plan_patches(Builder *builder) {
    const Shape *shape = builder->shape;
    switch (shape->kind) {
    case SHAPE_QUAD: add_side(builder, 0, shape->size[0], shape->size[1], 0); break;
    case SHAPE_GRID: add_side(builder, 1, shape->size[0], 0, shape->size[1]); break;
    case SHAPE_SPHERE: add_round(builder, PATCH_SPHERE, shape->rows); break;
    case SHAPE_TORUS: add_round(builder, PATCH_TORUS, shape->rows); break;
    case SHAPE_CUBE:
        for (size_t side = 0; side < 6; side++) add_side(builder, side, shape->size[0], shape->size[1], shape->size[2]);
        break;
    case SHAPE_CYLINDER:
        add_round(builder, PATCH_TUBE, shape->rows);
        add_round(builder, PATCH_TOP, 1);
        add_round(builder, PATCH_BOTTOM, 1);
        break;
    }
}

/* Exact at half and whole turns, so that seams and poles close. */
static Angle angle_of(size_t step, size_t steps) {
    if (step * 2 % steps == 0) return (Angle){0, step * 2 == steps ? -1 : 1};
    double radians = 2 * M_PI * (double)step / (double)steps;
    return (Angle){sin(radians), cos(radians)};
}

static Edge edge_of(const Shape *shape, size_t column) {
    double u = (double)column / (double)shape->columns;
    return (Edge){is_round(shape->kind) ? angle_of(column, shape->columns) : (Angle){0}, (float)u, (float)(u - 0.5)};
}

static inline void set_field(Vertex *vertex, int field, double x, double y, double z) {
    float *out = vertex->fields[field];
    out[0] = (float)x, out[1] = (float)y, out[2] = (float)z, out[3] = 1;
}

static void fill_flat(const Patch *patch, size_t row, const Edge *edge, size_t count, Vertex *vertices) {
    double v = (double)row / (double)patch->rows;
    float middle[4] = {0, 0, 0, 1}, across[4] = {0}, normal[4] = {0, 0, 0, 1}, tangent[4] = {0, 0, 0, 1};
    for (int i = 0; i < 3; i++) {
        middle[i] = (float)((patch->normal[i] * 0.5 + patch->down[i] * (v - 0.5)) * patch->extent[i]);
        across[i] = (float)(patch->right[i] * patch->extent[i]);
        normal[i] = patch->normal[i], tangent[i] = patch->right[i];
    }
    for (Vertex *vertex = vertices; vertex < vertices + count; vertex++, edge++) {
        float from_middle = edge->from_middle;
        for (int i = 0; i < 4; i++) vertex->fields[POSITION][i] = middle[i] + across[i] * from_middle;
        memcpy(vertex->fields[NORMAL], normal, sizeof normal);
        memcpy(vertex->fields[TANGENT], tangent, sizeof tangent);
        set_field(vertex, UV, edge->u, v, 0);
    }
}

/* One row of a round patch: a circle about Y. */
typedef struct {
    double radius, y;
    Angle slope; /* of the normal, from +Y */
} Ring;

static Ring ring_of(const Shape *shape, const Patch *patch, size_t row) {
    double v = (double)row / (double)patch->rows;
    Angle slope = angle_of(row, patch->kind == PATCH_SPHERE ? 2 * patch->rows : patch->rows);
    switch (patch->kind) {
    case PATCH_SPHERE: return (Ring){shape->radius * slope.sine, shape->radius * slope.cosine, slope};
    case PATCH_TORUS:
        return (Ring){shape->radius + shape->tube_radius * slope.sine, shape->tube_radius * slope.cosine, slope};
    case PATCH_TOP: return (Ring){shape->radius * v, shape->height / 2, {0, 1}};
    case PATCH_BOTTOM: return (Ring){shape->radius * (1 - v), -shape->height / 2, {0, -1}};
    default: return (Ring){shape->radius, shape->height * (0.5 - v), {1, 0}};
    }
}

static void fill_round(const Shape *shape, const Patch *patch, size_t row, const Edge *edge, size_t count,
                       Vertex *vertices) {
    Ring ring = ring_of(shape, patch, row);
    double v = (double)row / (double)patch->rows, reach = (patch->kind == PATCH_TOP ? v : 1 - v) / 2;
    for (Vertex *vertex = vertices; vertex < vertices + count; vertex++, edge++) {
        /* The seam is at the back, so that the middle of a texture faces +Z. */
        double x = -edge->around.sine, z = -edge->around.cosine;
        set_field(vertex, POSITION, ring.radius * x, ring.y, ring.radius * z);
        set_field(vertex, NORMAL, ring.slope.sine * x, ring.slope.cosine, ring.slope.sine * z);
        if (patch->kind == PATCH_TOP || patch->kind == PATCH_BOTTOM) {
            set_field(vertex, UV, 0.5 + reach * x, 0.5 + reach * z * ring.slope.cosine, 0);
            set_field(vertex, TANGENT, 1, 0, 0);
        } else {
            set_field(vertex, UV, edge->u, v, 0);
            set_field(vertex, TANGENT, z, 0, -x);
        }
    }
}

static inline void copy_field(uint8_t *out, size_t stride, const Vertex *vertices, size_t count, int field,
                              size_t size) {
    for (size_t i = 0; i < count; i++) memcpy(out + i * stride, vertices[i].fields[field], size);
}

static bool write_field(Mesh *mesh, const Attribute *attribute, int field, size_t first, const Vertex *vertices,
                        size_t count, Error *error) {
    if (attribute->format->storage == STORAGE_FLOAT32 && attribute->format->values > 1) {
        uint8_t *out = mesh_bytes_at(mesh, attribute, first);
        size_t stride = mesh->layout->strides[attribute->stream];
        /* Constant sizes let the compiler turn each copy into a move or two. */
        if (attribute->format->size == 8) copy_field(out, stride, vertices, count, field, 8);
        else if (attribute->format->size == 12) copy_field(out, stride, vertices, count, field, 12);
        else copy_field(out, stride, vertices, count, field, 16);
        return true;
    }
    double values[MESH_CHUNK * 4];
    for (size_t i = 0; i < count * 4; i++) values[i] = vertices[i / 4].fields[field][i % 4];
    return mesh_write(mesh, attribute, first, count, values, 4, error);
}

static bool write_vertices(const Builder *builder, Mesh *mesh, Error *error) {
    Vertex vertices[MESH_CHUNK];
    for (size_t i = 0; i < MESH_CHUNK; i++) set_field(&vertices[i], COLOR, 1, 1, 1);
    size_t first = 0;
    for (const Patch *patch = builder->patches; patch < builder->patches + builder->patch_count; patch++) {
        for (size_t done = 0, count; done < (patch->rows + 1) * (patch->columns + 1); done += count, first += count) {
            size_t row = done / (patch->columns + 1), column = done % (patch->columns + 1);
            count = MIN(patch->columns + 1 - column, MESH_CHUNK);
            if (patch->kind == PATCH_FLAT) fill_flat(patch, row, &builder->edges[column], count, vertices);
            else fill_round(builder->shape, patch, row, &builder->edges[column], count, vertices);
            for (size_t i = 0; i < mesh->layout->attribute_count; i++)
                if (!write_field(mesh, &mesh->layout->attributes[i], builder->field_of[i], first, vertices, count,
                                 error))
                    return false;
        }
    }
    return true;
}

/* A row that meets in a point has one triangle to a cell. */
static bool pinched_top(const Patch *patch) { return patch->kind == PATCH_SPHERE || patch->kind == PATCH_TOP; }
static bool pinched_bottom(const Patch *patch) { return patch->kind == PATCH_SPHERE || patch->kind == PATCH_BOTTOM; }

static uint32_t *write_cells(const Patch *patch, uint32_t first, uint32_t *out) {
    uint32_t width = (uint32_t)patch->columns + 1;
    for (size_t row = 0; row < patch->rows; row++, first += width) {
        bool upper = row > 0 || !pinched_top(patch), lower = row + 1 < patch->rows || !pinched_bottom(patch);
        for (uint32_t corner = first; corner < first + width - 1; corner++) {
            if (upper) *out++ = corner, *out++ = corner + width, *out++ = corner + 1;
            if (lower) *out++ = corner + 1, *out++ = corner + width, *out++ = corner + width + 1;
        }
    }
    return out;
}

static size_t vertices_of(const Patch *patch) { return (patch->columns + 1) * (patch->rows + 1); }

static bool write_indices(const Builder *builder, Mesh *mesh, Error *error) {
    const Patch *end = builder->patches + builder->patch_count;
    size_t count = 0, first = 0;
    for (const Patch *patch = builder->patches; patch < end; patch++)
        count += 3 * patch->columns * (2 * patch->rows - pinched_top(patch) - pinched_bottom(patch));
    uint32_t *indices = memory_resize(NULL, count, sizeof *indices, error), *out = indices;
    if (!indices) return false;
    for (const Patch *patch = builder->patches; patch < end; first += vertices_of(patch++))
        out = write_cells(patch, (uint32_t)first, out);
    return mesh_adopt_indices(mesh, indices, count, error);
}

static bool match_fields(Builder *builder, const Layout *layout, Error *error) {
    for (size_t i = 0; i < layout->attribute_count; i++) {
        const Attribute *attribute = &layout->attributes[i];
        builder->field_of[i] = choice_find(field_names, attribute->name, "unknown-attribute", "shape attribute", error);
        if (builder->field_of[i] < 0) return false;
        if (attribute->format->columns > 1)
            return FAIL(error, "layout-format", "a shape's \"%s\" is a vector, which %s is not. Use float32x4 or less.",
                        attribute->name, attribute->format->name);
    }
    return true;
}

static Mesh *build(Builder *builder, Layout *layout, Error *error) {
    const Shape *shape = builder->shape;
    size_t vertex_count = 0;
    plan_patches(builder);
    for (size_t i = 0; i < builder->patch_count; i++) vertex_count += vertices_of(&builder->patches[i]);
    Mesh *mesh = mesh_create_to_fill(layout, vertex_count, error);
    builder->edges = mesh ? memory_allocate(shape->columns + 1, sizeof(Edge), error) : NULL;
    for (size_t i = 0; builder->edges && i <= shape->columns; i++) builder->edges[i] = edge_of(shape, i);
    bool built = builder->edges && write_vertices(builder, mesh, error) && write_indices(builder, mesh, error);
    memory_free(builder->edges);
    if (built) return STRING_COPY(mesh->name, shape_names[shape->kind]), mesh;
    object_release(mesh);
    return NULL;
}

Mesh *shape_create(const Shape *shape, Layout *layout, Error *error) {
    if (!check_shape(shape, error)) return NULL;
    layout = layout ? object_retain(layout)
                    : layout_parse("position:float32x3 normal:float32x3 uv:float32x2 tangent:float32x4", error);
    Builder builder = {.shape = shape};
    Layout *lossless = layout && match_fields(&builder, layout, error) ? layout_lossless(layout, error) : NULL;
    Mesh *plain = lossless ? build(&builder, lossless, error) : NULL;
    Mesh *mesh = plain ? mesh_repack(plain, layout, error) : NULL;
    object_release(plain);
    object_release(lossless);
    object_release(layout);
    return mesh;
}
