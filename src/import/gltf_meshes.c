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

static bool find_indices(Gltf *gltf, const json_t *reference, Accessor *indices, IndexType *type, Error *error) {
    if (!gltf_accessor(gltf, reference, indices, error)) return false;
    static const Storage storages[] = {STORAGE_UINT8, STORAGE_UINT16, STORAGE_UINT32};
    for (*type = INDEX_UINT8; *type <= INDEX_UINT32; ++*type)
        if (indices->storage == storages[*type] && indices->rows == 1) return true;
    return FAIL(error, "model-invalid", "accessors[%zu] cannot be indices, which are unsigned integers of type SCALAR.",
                indices->index);
}

/* Leaves `*mesh` NULL for a primitive with nothing to draw. */
static bool read_primitive(Gltf *gltf, const json_t *primitive, const char *name, Mesh **mesh, Error *error) {
    const json_t *reference = json_object_get(primitive, "indices");
    GltfAttributes attributes;
    Accessor indices;
    IndexType type = INDEX_UINT32;
    size_t mode;
    if (!gltf_size(primitive, "mode", MODE_TRIANGLES, &mode, error) ||
        !gltf_attributes(gltf, primitive, &attributes, error) ||
        (reference && !find_indices(gltf, reference, &indices, &type, error)))
        return false;
    if (mode > MODE_TRIANGLE_FAN) return FAIL(error, "model-invalid", "%zu is not a mode: those go from 0 to 6.", mode);
    size_t *count = reference ? &indices.count : &attributes.vertex_count;
    if (!(*count = whole_elements(gltf, name, (Mode)mode, *count))) return true;
    /* Shared buffers cost no memory, but each use of them is checked and measured. */
    if (!import_spend(gltf->import, *count / 4, error) || !(*mesh = gltf_vertices(gltf, &attributes, error)))
        return false;
    (*mesh)->mode = (Mode)mode;
    (*mesh)->imported = true;
    if (!reference) return true;
    Buffer *buffer = gltf_accessor_tight(gltf, &indices, error);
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
    if (!json_is_object(json_object_get(primitive, "attributes")))
        return FAIL(error, "model-invalid", "\"attributes\" is missing.");
    if (!json_object_get(json_object_get(primitive, "attributes"), "POSITION")) {
        import_warn(gltf->import, "model-skipped", "mesh \"%s\" has no POSITION and is left out.", name);
        return true;
    }
    Mesh *mesh = NULL;
    int material;
    bool read = gltf_needs_draco(gltf, primitive)
                    ? (mesh = gltf_draco_mesh(gltf, index, (*draco_count)++, primitive, error)) != NULL
                    : read_primitive(gltf, primitive, name, &mesh, error);
    if (read && gltf_material(gltf, json_object_get(primitive, "material"), &material, error))
        return !mesh || model_add_part(gltf->import, gltf->model, mesh, name, material, error);
    object_release(mesh);
    return false;
}

const GltfMesh *gltf_mesh(Gltf *gltf, size_t index, Error *error) {
    GltfMesh *mesh = &gltf->meshes[index];
    if (mesh->read) return mesh;
    const json_t *json = json_array_get(json_object_get(gltf->root, "meshes"), index);
    if (!json_is_array(json_object_get(json, "primitives"))) {
        error_set(error, "model-invalid", "meshes[%zu] has no list of \"primitives\".", index);
        return NULL;
    }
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
