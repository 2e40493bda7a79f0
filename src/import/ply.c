/* A PLY file as a model of one mesh. */
#include "import/ply.h"

#include <meshoptimizer.h>
#include <string.h>
#include <strings.h>

#include "data/polygon.h"

typedef struct {
    ARRAY(uint32_t) ring;
    ARRAY(double) points;
} Outline;

/* Cuts a fan again, now that the positions are known. */
static bool cut_polygon(Ply *ply, PlyPolygon polygon, Outline *outline, Error *error) {
    size_t count = polygon.corner_count;
    if (!array_resize(&outline->ring, count, error) || !array_resize(&outline->points, 3 * count, error)) return false;
    uint32_t *triangles = ply->triangles.items + polygon.first_index;
    for (size_t i = 0; i < count; i++) {
        uint32_t corner = outline->ring.items[i] = triangles[i < 2 ? i : 3 * i - 4];
        mesh_read(ply->mesh, &ply->mesh->layout->attributes[0],
                  ply->corners.count ? ply->corners.items[corner].vertex : corner, 1, &outline->points.items[3 * i], 3);
    }
    polygon_triangulate((const double(*)[3])outline->points.items, count, triangles);
    for (size_t i = 0; i < 3 * (count - 2); i++) triangles[i] = outline->ring.items[triangles[i]];
    return true;
}

static bool cut_polygons(Ply *ply, Error *error) {
    Outline outline = {0};
    bool done = true;
    for (size_t i = 0; done && i < ply->polygons.count; i++) {
        if (i % 64 == 0) import_tick(ply->import);
        done = cut_polygon(ply, ply->polygons.items[i], &outline, error);
    }
    array_free(&outline.ring);
    array_free(&outline.points);
    return done;
}

static Layout *layout_with_corners(const Ply *ply, Error *error) {
    const Layout *old = ply->mesh->layout;
    LayoutDescription description;
    layout_describe(old, &description);
    if ((ply->corner_uvs && !layout_description_add(&description, "uv", format_float32(2), error)) ||
        (ply->corner_colors &&
         !layout_description_add(&description, "color", format_of(STORAGE_UINT8, READ_NORMALIZED, 4), error)))
        return NULL;
    for (size_t i = old->attribute_count; i < description.attribute_count; i++) description.attributes[i].stream = 1;
    return layout_create(&description, error);
}

/* A mesh with a vertex for each of the first `count` corners. */
static Mesh *mesh_of_corners(const Ply *ply, size_t count, Error *error) {
    Layout *layout = layout_with_corners(ply, error);
    Mesh *mesh = layout ? mesh_create(layout, count, error) : NULL;
    for (size_t i = 0; mesh && i < count; i++) {
        const PlyCorner *corner = &ply->corners.items[i];
        memcpy(mesh->streams[0]->bytes + i * layout->strides[0],
               ply->mesh->streams[0]->bytes + corner->vertex * layout->strides[0], layout->strides[0]);
        memcpy(mesh->streams[1]->bytes + i * layout->strides[1],
               (const char *)corner + (ply->corner_uvs ? offsetof(PlyCorner, uv) : offsetof(PlyCorner, color)),
               layout->strides[1]);
    }
    object_release(layout);
    return mesh;
}

/* Moves what faces say of their corners to the vertices, which split where faces disagree. The vertices' own win. */
static bool apply_corners(Ply *ply, Error *error) {
    uint32_t *triangles = ply->triangles.items;
    ply->corner_uvs &= !layout_find(ply->mesh->layout, "uv");
    ply->corner_colors &= !layout_find(ply->mesh->layout, "color");
    if (!ply->corner_uvs && !ply->corner_colors) {
        for (size_t i = 0; i < ply->triangles.count; i++) triangles[i] = ply->corners.items[triangles[i]].vertex;
        return true;
    }
    uint32_t *remap = memory_resize(NULL, ply->corners.count, sizeof *remap, error);
    if (!remap) return false;
    size_t count = meshopt_generateVertexRemap(remap, triangles, ply->triangles.count, ply->corners.items,
                                               ply->corners.count, sizeof(PlyCorner));
    meshopt_remapIndexBuffer(triangles, triangles, ply->triangles.count, remap);
    meshopt_remapVertexBuffer(ply->corners.items, ply->corners.items, ply->corners.count, sizeof(PlyCorner), remap);
    memory_free(remap);
    Mesh *mesh = mesh_of_corners(ply, count, error);
    object_release(ply->mesh);
    return (ply->mesh = mesh) != NULL;
}

/* Gives the mesh its mode and indices: faces if there are any, else edges, else points. */
static bool connect(Ply *ply, Error *error) {
    if (!cut_polygons(ply, error) || (ply->corners.count && !apply_corners(ply, error))) return false;
    bool faces = ply->triangles.count > 0;
    if (faces && ply->edges.count)
        import_warn(ply->import, "model-skipped", "the file has faces, so its %zu edge%s left out.",
                    ply->edges.count / 2, ply->edges.count == 2 ? " is" : "s are");
    ply->mesh->mode = faces ? MODE_TRIANGLES : ply->edges.count ? MODE_LINES : MODE_POINTS;
    if (ply->mesh->mode == MODE_POINTS) return true;
    uint32_t **items = faces ? &ply->triangles.items : &ply->edges.items, *indices = *items;
    *items = NULL;
    return mesh_adopt_indices(ply->mesh, indices, faces ? ply->triangles.count : ply->edges.count, error);
}

static bool read_elements(Ply *ply, Error *error) {
    const PlyElement *vertices = NULL;
    ARRAY_EACH (element, &ply->elements)
        if (!vertices && strcasecmp(element->name, "vertex") == 0) vertices = element;
    if (!vertices) return FAIL(error, "model-invalid", "the header has no element named vertex.");
    if (!mesh_check_vertex_count(ply->vertex_count = vertices->count, error)) return false;
    ARRAY_EACH (element, &ply->elements)
        if (!(element == vertices ? ply_read_vertices : ply_read_primitives)(ply, element, error)) return false;
    if (!ply_start_row(ply, error)) return false;
    /* Some writers end binary data with a line break. */
    if (ply_bytes_left(ply) > 2)
        import_warn(ply->import, "model-skipped",
                    "%zu bytes after the last element are left out. Check the header's counts.", ply_bytes_left(ply));
    ply->line = 0;
    return true;
}

static bool add_material(Ply *ply, Model *model, Error *error) {
    if (!ply->texture[0] || !layout_find(ply->mesh->layout, "uv")) return true;
    if (!array_push(&model->materials, material_defaults(), error)) return false;
    Material *material = model->materials.items;
    material->metallic = 0;
    material->double_sided = true;
    Image *image = import_load_image(ply->import, ply->texture, error);
    Texture *texture = import_texture(ply->import, image, (Sampling){.mipmaps = true, .srgb = true}, error);
    object_release(image);
    return (material->maps[MAP_BASE_COLOR].texture = texture) != NULL;
}

static bool build_model(Ply *ply, Model *model, Error *error) {
    if (!ply->vertex_count) return true;
    return connect(ply, error) && add_material(ply, model, error) &&
           model_add_part(ply->import, model, object_retain(ply->mesh), "", (int)model->materials.count - 1, error) &&
           array_push(&model->nodes, model_node(ply->mesh->name, 0, 1), error);
}

bool ply_read(Import *import, const Source *file, Model *model, Error *error) {
    Ply ply = {.import = import, .file = file};
    ply.next = ply.end = ply.window = memory_resize(NULL, MIN(file->size, PLY_WINDOW) + 1, 1, error);
    bool done =
        ply.window && ply_read_header(&ply, error) && read_elements(&ply, error) && build_model(&ply, model, error);
    if (!done) error_locate(error, import->path, ply.line);
    void *blocks[] = {ply.window,         ply.elements.items, ply.properties.items, ply.triangles.items,
                      ply.polygons.items, ply.corners.items,  ply.edges.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(blocks[i]);
    object_release(ply.mesh);
    return done;
}
