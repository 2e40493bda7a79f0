/* Meshes and their primitives. */
#include <stdio.h>

#include "base/path.h"
#include "import/gltf.h"

/* Drops the elements after the last whole primitive. */
static size_t whole_elements(Gltf *gltf, const char *name, Mode mode, size_t count) {
    size_t corners = mode_corners(mode);
    size_t extra = mode == MODE_LINES || mode == MODE_TRIANGLES ? count % corners : count < corners ? count : 0;
    if (extra)
        import_warn(
            gltf->import, "model-skipped",
            "mesh \"%s\": the last %zu of its %zu elements make no whole primitive of mode \"%s\" and are left out.",
            name, extra, count, mode_names[mode]);
    return count - extra;
}

typedef struct {
    GltfAttributes attributes;
    Accessor indices;
    bool indexed;
    Mode mode;
} Geometry;

static bool find_geometry(Gltf *gltf, const json_t *primitive, size_t mesh, size_t *draco_count, Geometry *geometry,
                          Error *error) {
    const json_t *reference = json_object_get(primitive, "indices");
    size_t mode;
    if (!gltf_size(primitive, "mode", MODE_TRIANGLES, &mode, error) ||
        !gltf_attributes(gltf, primitive, &geometry->attributes, error) ||
        (reference && !gltf_indices(gltf, reference, &geometry->indices, error)))
        return false;
    if (mode > MODE_TRIANGLE_FAN) return FAIL(error, "model-invalid", "%zu is not a mode: those go from 0 to 6.", mode);
    geometry->mode = (Mode)mode, geometry->indexed = reference != NULL;
    if (!gltf_needs_draco(gltf, primitive)) return true;
    if (!gltf_draco_accessors(gltf, mesh, (*draco_count)++, primitive, &geometry->attributes, &geometry->indices,
                              error))
        return false;
    geometry->indexed = geometry->indices.count && mode != MODE_POINTS;
    geometry->mode = geometry->indexed ? MODE_TRIANGLES : MODE_POINTS;
    return true;
}

/* Leaves `*mesh` NULL for a primitive with nothing to draw. */
static bool read_geometry(Gltf *gltf, Geometry *geometry, const char *name, Mesh **mesh, Error *error) {
    size_t *count = geometry->indexed ? &geometry->indices.count : &geometry->attributes.vertex_count;
    if (!(*count = whole_elements(gltf, name, geometry->mode, *count))) return true;
    /* Shared buffers cost no memory, but each use of them is checked and measured. */
    if (!import_spend(gltf->import, *count / 4, error) || !(*mesh = gltf_vertices(gltf, &geometry->attributes, error)))
        return false;
    (*mesh)->mode = geometry->mode;
    (*mesh)->imported = true;
    if (!geometry->indexed) return true;
    size_t size = geometry->indices.size;
    IndexType type = size == 1 ? INDEX_UINT8 : size == 2 ? INDEX_UINT16 : INDEX_UINT32;
    Buffer *buffer = gltf_accessor_tight(gltf, &geometry->indices, error);
    return buffer && mesh_set_index_buffer(*mesh, buffer, type, error);
}

static void name_primitive(const Gltf *gltf, const json_t *mesh, size_t index, size_t position, char name[NAME_SIZE]) {
    const char *given = gltf_string(mesh, "name");
    int length = snprintf(name, NAME_SIZE, "%.60s", given[0] ? given : path_name(gltf->import->path));
    if (!given[0] && gltf_count(gltf, "meshes") > 1) length += snprintf(name + length, 16, " %u", (unsigned)index);
    if (json_array_size(json_object_get(mesh, "primitives")) > 1)
        snprintf(name + length, 16, ".%u", (unsigned)position);
}

static bool add_primitive(Gltf *gltf, const json_t *json, size_t index, size_t position, size_t *draco_count,
                          Error *error) {
    const json_t *primitive = json_array_get(json_object_get(json, "primitives"), position);
    char name[NAME_SIZE];
    name_primitive(gltf, json, index, position, name);
    if (!json_is_object(primitive)) return FAIL(error, "model-invalid", "it is not a JSON object.");
    if (!json_object_get(json_object_get(primitive, "attributes"), "POSITION")) {
        import_warn(gltf->import, "model-skipped", "mesh \"%s\" has no POSITION and is left out.", name);
        return true;
    }
    Mesh *mesh = NULL;
    int material;
    Geometry geometry;
    if (find_geometry(gltf, primitive, index, draco_count, &geometry, error) &&
        read_geometry(gltf, &geometry, name, &mesh, error) &&
        gltf_material(gltf, json_object_get(primitive, "material"), &material, error))
        return !mesh || model_add_part(gltf->import, gltf->model, mesh, name, material, error);
    object_release(mesh);
    return false;
}

const GltfMesh *gltf_mesh(Gltf *gltf, size_t index, Error *error) {
    GltfMesh *mesh = &gltf->meshes[index];
    if (mesh->read) return mesh;
    const json_t *json = json_array_get(json_object_get(gltf->root, "meshes"), index);
    if (!gltf_check_list(json, "primitives", error)) return gltf_blame("meshes", index, error), NULL;
    mesh->first_part = gltf->model->parts.count;
    for (size_t i = 0, draco_count = 0; i < json_array_size(json_object_get(json, "primitives")); i++) {
        import_tick(gltf->import);
        if (add_primitive(gltf, json, index, i, &draco_count, error)) continue;
        error_prefix(error, "meshes[%zu].primitives[%zu]: ", index, i);
        return NULL;
    }
    mesh->part_count = gltf->model->parts.count - mesh->first_part;
    mesh->read = true;
    return mesh;
}
