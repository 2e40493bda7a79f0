/* Works on one place at a time: all the triangle corners at one position, whichever vertices they use, so that UV seams
 * do not show. Corners that share a smooth edge join a group, and each group gets one angle-weighted direction. */
#include "data/mesh_generate.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#define NONE UINT32_MAX

/* How many copies of one vertex are searched for a match. It keeps a fan with a crease at every edge linear. */
enum { COPIES_SEARCHED = 16 };

typedef struct {
    double x, y, z;
} Vector;

static Vector add_scaled(Vector a, Vector b, double scale) {
    return (Vector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero for what has no direction. */
static Vector unit(Vector vector) {
    double square = dot(vector, vector);
    return square > 0 && isfinite(square) ? add_scaled((Vector){0}, vector, 1 / sqrt(square)) : (Vector){0};
}

static bool is_zero(Vector vector) { return dot(vector, vector) == 0; }

static Vector vector_at(const float *rows, uint32_t row) {
    const float *values = rows + (size_t)row * 3;
    return (Vector){values[0], values[1], values[2]};
}

/* What is generated for one vertex. */
typedef struct {
    float normal[3], tangent[4];
} Frame;

typedef struct {
    uint32_t element, vertex;
    uint32_t next, previous; /* the places of the triangle's other corners */
    uint32_t neighbour;      /* the corner across the edge to `previous`, or NONE */
    uint32_t group;          /* a link towards the first corner of its group */
    double angle, handedness;
    Vector normal, tangent, sum;
} Corner;

typedef struct {
    const Mesh *mesh;
    bool tangents;
    float *positions, *normals, *uvs; /* three numbers a vertex; the last two may be NULL */
    uint32_t *vertices;               /* of each element, as they were */
    uint32_t *indices;                /* of each element, as they will be; NONE until settled */
    uint32_t *places;                 /* of each vertex */
    size_t place_count;
    uint32_t *leaving;           /* for each place, the corner whose edge leads to it */
    ARRAY(uint32_t) triangles;   /* three elements each */
    uint32_t *starts, *by_place; /* positions in `triangles`, sorted by place */
    ARRAY(Corner) corners;       /* of the place in hand */
    ARRAY(Frame) frames;         /* of each new vertex */
    ARRAY(uint32_t) origins;     /* of each new vertex; NONE for an old one that has no frame yet */
    ARRAY(uint32_t) copies;      /* of each new vertex: another copy of the same old one, or NONE */
} Generator;

static bool read_floats(const Mesh *mesh, const char *name, float **rows, Error *error) {
    const Attribute *attribute = layout_find(mesh->layout, name);
    if (!attribute) return true;
    if (!(*rows = memory_resize(NULL, mesh->vertex_count, 3 * sizeof(float), error))) return false;
    double values[MESH_CHUNK * FORMAT_MAX_VALUES];
    size_t width = MAX(attribute_values(attribute), 3);
    for (size_t first = 0; first < mesh->vertex_count; first += MESH_CHUNK) {
        size_t count = MIN(mesh->vertex_count - first, MESH_CHUNK);
        mesh_read(mesh, attribute, first, count, values, width);
        /* Adding zero turns -0 into 0, so that equal positions have equal bytes. */
        for (size_t i = 0; i < count; i++)
            for (size_t axis = 0; axis < 3; axis++)
                (*rows)[(first + i) * 3 + axis] = (float)values[i * width + axis] + 0.0F;
    }
    return true;
}

static bool allocate_list(uint32_t **list, size_t count, Error *error) {
    *list = memory_resize(NULL, count, sizeof **list, error);
    return *list && memset(*list, 0xFF, count * sizeof **list);
}

static bool list_triangles(Generator *generator, Error *error) {
    Mode mode = generator->mesh->mode;
    uint32_t count = (uint32_t)mesh_element_count(generator->mesh), start = 0;
    if (mode < MODE_TRIANGLES || !generator->positions) return true;
    if (!array_reserve(&generator->triangles, (size_t)count * (mode == MODE_TRIANGLES ? 1 : 3), error)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (generator->vertices[i] == MESH_RESTART) start = i + 1;
        if (i < start + 2) continue;
        uint32_t odd = mode == MODE_TRIANGLE_STRIP && (i - start) % 2;
        uint32_t triangle[3] = {mode == MODE_TRIANGLE_FAN ? start : i - 2 + odd, i - 1 - odd, i};
        memcpy(generator->triangles.items + generator->triangles.count, triangle, sizeof triangle);
        generator->triangles.count += 3;
        if (mode == MODE_TRIANGLES) start = i + 1;
    }
    return true;
}

static bool sort_by_place(Generator *generator, Error *error) {
    size_t vertex_count = generator->mesh->vertex_count, count = generator->triangles.count;
    if (!count) return true;
    if (!allocate_list(&generator->places, vertex_count, error)) return false;
    /* meshoptimizer wants whole triangles, so the last vertex is repeated to fill one. */
    size_t padded = (vertex_count + 2) / 3 * 3;
    uint32_t *all;
    if (!allocate_list(&all, padded, error)) return false;
    for (size_t i = 0; i < padded; i++) all[i] = (uint32_t)MIN(i, vertex_count - 1);
    generator->place_count = meshopt_generateVertexRemap(generator->places, all, padded, generator->positions,
                                                         vertex_count, 3 * sizeof(float));
    memory_free(all);
    uint32_t *starts = generator->starts = memory_allocate(generator->place_count + 2, sizeof *starts, error);
    if (!starts || !allocate_list(&generator->by_place, count, error) ||
        !allocate_list(&generator->leaving, generator->place_count, error))
        return false;
    const uint32_t *elements = generator->triangles.items;
    for (size_t i = 0; i < count; i++) starts[generator->places[generator->vertices[elements[i]]] + 2]++;
    for (size_t i = 2; i < generator->place_count + 2; i++) starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < count; i++)
        generator->by_place[starts[generator->places[generator->vertices[elements[i]]] + 1]++] = i;
    return true;
}

/* glTF's bitangent points up the image, which is against v. */
static void measure_tangent(const float *uvs, const uint32_t vertices[3], Vector out, Vector back, Corner *corner) {
    Vector uv = vector_at(uvs, vertices[0]);
    Vector out_uv = add_scaled(vector_at(uvs, vertices[1]), uv, -1);
    Vector back_uv = add_scaled(vector_at(uvs, vertices[2]), uv, -1);
    double area = out_uv.x * back_uv.y - back_uv.x * out_uv.y;
    if (area == 0) return;
    corner->tangent = unit(add_scaled(add_scaled((Vector){0}, out, back_uv.y / area), back, -out_uv.y / area));
    corner->handedness = area < 0 ? 1 : -1;
}

/* False for a triangle with no area. */
static bool measure_corner(const Generator *generator, uint32_t position, Corner *corner) {
    uint32_t vertices[3], first = position - position % 3;
    for (uint32_t i = 0; i < 3; i++)
        vertices[i] = generator->vertices[generator->triangles.items[first + (position + i) % 3]];
    Vector here = vector_at(generator->positions, vertices[0]);
    Vector out = add_scaled(vector_at(generator->positions, vertices[1]), here, -1);
    Vector back = add_scaled(vector_at(generator->positions, vertices[2]), here, -1);
    *corner = (Corner){.element = generator->triangles.items[position],
                       .vertex = vertices[0],
                       .next = generator->places[vertices[1]],
                       .previous = generator->places[vertices[2]],
                       .handedness = 1,
                       .normal = unit(cross(out, back))};
    if (is_zero(corner->normal)) return false;
    double cosine = dot(out, back) / sqrt(dot(out, out) * dot(back, back));
    corner->angle = acosf((float)MIN(MAX(cosine, -1), 1)) + 1e-9;
    if (generator->uvs) measure_tangent(generator->uvs, vertices, out, back, corner);
    return true;
}

static bool collect_corners(Generator *generator, size_t place, Error *error) {
    uint32_t start = generator->starts[place], end = generator->starts[place + 1], count = 0;
    if (!array_reserve(&generator->corners, end - start, error)) return false;
    Corner *corners = generator->corners.items;
    for (uint32_t i = start; i < end; i++) count += measure_corner(generator, generator->by_place[i], &corners[count]);
    for (uint32_t i = 0; i < count; i++) generator->leaving[corners[i].next] = i;
    for (uint32_t i = 0; i < count; i++) corners[i].neighbour = generator->leaving[corners[i].previous];
    for (uint32_t i = 0; i < count; i++) generator->leaving[corners[i].next] = NONE;
    generator->corners.count = count;
    return true;
}

static uint32_t find_group(Corner *corners, uint32_t corner) {
    while (corners[corner].group != corner) corner = corners[corner].group = corners[corners[corner].group].group;
    return corner;
}

static bool shares_normal(const Generator *generator, const Corner *a, const Corner *b) {
    (void)generator;
    return dot(a->normal, b->normal) > cos(CREASE_DEGREES * M_PI / 180);
}

static bool shares_tangent(const Generator *generator, const Corner *a, const Corner *b) {
    return a->handedness == b->handedness && dot(a->normal, b->normal) > 0.9999 &&
           is_zero(add_scaled(vector_at(generator->uvs, a->vertex), vector_at(generator->uvs, b->vertex), -1));
}

/* Replaces each corner's normal or tangent with that of its group. */
static void smooth(Generator *generator, bool tangents) {
    Corner *corners = generator->corners.items;
    uint32_t count = (uint32_t)generator->corners.count;
    for (uint32_t i = 0; i < count; i++) corners[i].group = i, corners[i].sum = (Vector){0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = corners[i].neighbour;
        if (other == NONE || !(tangents ? shares_tangent : shares_normal)(generator, &corners[i], &corners[other]))
            continue;
        uint32_t group = find_group(corners, other);
        corners[find_group(corners, i)].group = group;
    }
    for (uint32_t i = 0; i < count; i++) {
        Corner *group = &corners[find_group(corners, i)];
        group->sum = add_scaled(group->sum, tangents ? corners[i].tangent : corners[i].normal, corners[i].angle);
    }
    for (uint32_t i = 0; i < count; i++)
        *(tangents ? &corners[i].tangent : &corners[i].normal) = unit(corners[find_group(corners, i)].sum);
}

static Frame frame_of(const Generator *generator, Vector normal, Vector tangent, double handedness) {
    if (is_zero(normal)) normal = (Vector){0, 0, 1};
    if (!generator->tangents) return (Frame){.normal = {(float)normal.x, (float)normal.y, (float)normal.z}};
    tangent = add_scaled(tangent, normal, -dot(tangent, normal));
    if (dot(tangent, tangent) < 1e-12)
        tangent = cross(fabs(normal.y) < 0.9 ? (Vector){0, 1, 0} : (Vector){0, 0, -1}, normal);
    tangent = unit(tangent);
    return (Frame){{(float)normal.x, (float)normal.y, (float)normal.z},
                   {(float)tangent.x, (float)tangent.y, (float)tangent.z, (float)handedness}};
}

static bool same_frame(const Frame *a, const Frame *b) {
    bool same = a->tangent[3] == b->tangent[3];
    for (int i = 0; i < 3; i++) same = same && a->normal[i] == b->normal[i] && a->tangent[i] == b->tangent[i];
    return same;
}

/* Gives the corner's element a vertex with this frame: its own if that is free or fits, else a copy. */
static bool settle(Generator *generator, const Corner *corner, Frame frame, Error *error) {
    uint32_t vertex = corner->vertex, *index = &generator->indices[corner->element];
    if (generator->origins.items[vertex] == NONE) {
        generator->origins.items[vertex] = *index = vertex;
        generator->frames.items[vertex] = frame;
        return true;
    }
    *index = vertex;
    for (int i = 0; i < COPIES_SEARCHED && *index != NONE; i++, *index = generator->copies.items[*index])
        if (same_frame(&generator->frames.items[*index], &frame)) return true;
    *index = (uint32_t)generator->frames.count;
    uint32_t earlier = generator->copies.items[vertex];
    generator->copies.items[vertex] = *index;
    return array_push(&generator->frames, frame, error) && array_push(&generator->origins, vertex, error) &&
           array_push(&generator->copies, earlier, error);
}

static bool generate_place(Generator *generator, size_t place, Error *error) {
    if (!collect_corners(generator, place, error)) return false;
    if (!generator->normals) smooth(generator, false);
    for (size_t i = 0; generator->normals && i < generator->corners.count; i++) {
        Corner *corner = &generator->corners.items[i];
        Vector given = unit(vector_at(generator->normals, corner->vertex));
        if (dot(given, corner->normal) < 0) corner->handedness = -corner->handedness;
        corner->normal = given;
    }
    if (generator->uvs) smooth(generator, true);
    /* An element of a strip or fan serves several triangles, and the first decides. */
    ARRAY_EACH (corner, &generator->corners)
        if (generator->indices[corner->element] == NONE &&
            !settle(generator, corner, frame_of(generator, corner->normal, corner->tangent, corner->handedness), error))
            return false;
    return true;
}

static bool generate(Generator *generator, Error *error) {
    const Mesh *mesh = generator->mesh;
    size_t count = mesh_element_count(mesh), vertex_count = mesh->vertex_count;
    if (!read_floats(mesh, "position", &generator->positions, error) ||
        !read_floats(mesh, "normal", &generator->normals, error) ||
        (generator->tangents && !read_floats(mesh, "uv", &generator->uvs, error)) ||
        !allocate_list(&generator->vertices, count, error) || !allocate_list(&generator->indices, count, error) ||
        !array_resize(&generator->frames, vertex_count, error) ||
        !array_resize(&generator->origins, vertex_count, error) ||
        !array_resize(&generator->copies, vertex_count, error))
        return false;
    for (size_t i = 0; i < count; i++) generator->vertices[i] = mesh_element(mesh, i);
    for (size_t i = 0; i < vertex_count; i++) generator->origins.items[i] = generator->copies.items[i] = NONE;
    if (!list_triangles(generator, error) || !sort_by_place(generator, error)) return false;
    for (size_t place = 0; place < generator->place_count; place++)
        if (!generate_place(generator, place, error)) return false;

    for (size_t i = 0; i < count; i++)
        if (generator->indices[i] == NONE) generator->indices[i] = generator->vertices[i];
    for (uint32_t i = 0; i < vertex_count; i++) {
        if (generator->origins.items[i] != NONE) continue;
        Vector normal = generator->normals ? unit(vector_at(generator->normals, i)) : (Vector){0};
        generator->frames.items[i] = frame_of(generator, normal, (Vector){0}, 1);
        generator->origins.items[i] = i;
    }
    return true;
}

static Layout *extend_layout(const Layout *layout, bool normals, bool tangents, Error *error) {
    LayoutDescription description;
    layout_describe(layout, &description);
    if (normals && !layout_description_add(&description, "normal", format_float32(3), error)) return NULL;
    if (tangents && !layout_description_add(&description, "tangent", format_float32(4), error)) return NULL;
    for (size_t i = layout->attribute_count; i < description.attribute_count; i++)
        description.attributes[i].stream = layout->stream_count;
    return layout_create(&description, error);
}

/* `base` has the new vertices in the old layout. */
static Mesh *add_frames(const Mesh *base, Layout *layout, const Frame *frames, bool normals, Error *error) {
    size_t stream = base->layout->stream_count, stride = layout->strides[stream];
    Buffer *streams[LAYOUT_MAX_STREAMS];
    memcpy(streams, base->streams, sizeof streams);
    if (!(streams[stream] = buffer_create(NULL, base->vertex_count * stride, error))) return NULL;
    for (size_t i = 0; frames && i < base->vertex_count; i++)
        memcpy(streams[stream]->bytes + i * stride, (const char *)&frames[i] + (normals ? 0 : offsetof(Frame, tangent)),
               stride);
    Mesh *mesh = mesh_from_streams(layout, streams, error);
    object_release(streams[stream]);
    if (!mesh) return NULL;
    mesh_copy_topology(mesh, base);
    memcpy(mesh->decodes, base->decodes, base->layout->attribute_count * sizeof(Decode));
    mesh->source = object_retain(base->source);
    return mesh;
}

/* A new mesh whose vertex i is vertex `origins[i]`, with `indices` in place of its own. */
static Mesh *renumber(const Mesh *mesh, const uint32_t *origins, size_t count, const uint32_t *indices, Error *error) {
    Mesh *result = mesh_gather(mesh, origins, count, error);
    /* The inspector measures what is drawn against the source. */
    if (result && mesh->source) result->source = mesh_gather(mesh->source, origins, count, error);
    if (result && (result->source || !mesh->source) &&
        mesh_set_indices(result, indices, mesh->index_count, INDEX_AUTOMATIC, error))
        return result;
    object_release(result);
    return NULL;
}

static Mesh *split_vertices(const Generator *generator, Error *error) {
    if (generator->frames.count == generator->mesh->vertex_count) return object_retain(generator->mesh);
    return renumber(generator->mesh, generator->origins.items, generator->origins.count, generator->indices, error);
}

static int by_number(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* A model's parts may all index one list of vertices. Each must cost what it draws, not what they share. */
static Mesh *without_unused_vertices(const Mesh *mesh, Error *error) {
    size_t count = mesh->index_count, kept = 0;
    if (!mesh->indices || count >= mesh->vertex_count) return object_retain(mesh);
    uint32_t *used = memory_resize(NULL, count, 2 * sizeof *used, error);
    if (!used) return NULL;
    uint32_t *indices = used + count;
    for (size_t i = 0; i < count; i++) used[i] = indices[i] = mesh_element(mesh, i);
    qsort(used, count, sizeof *used, by_number);
    for (size_t i = 0; i < count && used[i] != MESH_RESTART; i++)
        if (!kept || used[i] != used[kept - 1]) used[kept++] = used[i];
    for (size_t i = 0; i < count; i++)
        if (indices[i] != MESH_RESTART)
            indices[i] = (uint32_t)((uint32_t *)bsearch(&indices[i], used, kept, sizeof *used, by_number) - used);
    Mesh *result = renumber(mesh, used, kept, indices, error);
    memory_free(used);
    return result;
}

Mesh *mesh_with_generated(const Mesh *mesh, bool normals, bool tangents, Error *error) {
    normals = normals && !layout_find(mesh->layout, "normal");
    tangents = tangents && !layout_find(mesh->layout, "tangent");
    if (!normals && !tangents) return mesh_clone(mesh, error);
    Mesh *used = without_unused_vertices(mesh, error);
    Generator generator = {.mesh = used, .tangents = tangents};
    Layout *layout = used ? extend_layout(mesh->layout, normals, tangents, error) : NULL;
    Mesh *base = layout && generate(&generator, error) ? split_vertices(&generator, error) : NULL;
    Mesh *result = base ? add_frames(base, layout, generator.frames.items, normals, error) : NULL;
    void *blocks[] = {generator.positions,     generator.normals,        generator.uvs,
                      generator.vertices,      generator.indices,        generator.places,
                      generator.leaving,       generator.starts,         generator.by_place,
                      generator.frames.items,  generator.origins.items,  generator.copies.items,
                      generator.corners.items, generator.triangles.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(blocks[i]);
    object_release(base);
    object_release(used);
    object_release(layout);
    return result;
}
