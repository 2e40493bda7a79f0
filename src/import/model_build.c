/* Putting a model together. */
#include <string.h>

#include "base/path.h"
#include "import/reader.h"

static void destroy(void *self) {
    Model *model = self;
    ARRAY_EACH (part, &model->parts) object_release(part->mesh);
    ARRAY_EACH (material, &model->materials)
        for (int i = 0; i < MAP_COUNT; i++) object_release(material->maps[i].texture);
    array_free(&model->parts);
    array_free(&model->materials);
    array_free(&model->nodes);
}

Model *model_create(Error *error) { return object_create(sizeof(Model), destroy, error); }

Material material_defaults(void) {
    Material material = {.base_color = {1, 1, 1, 1},
                         .metallic = 1,
                         .roughness = 1,
                         .normal_scale = 1,
                         .occlusion_strength = 1,
                         .alpha_cutoff = 0.5F};
    for (int i = 0; i < MAP_COUNT; i++) material.maps[i] = (MaterialMap){.transform = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    return material;
}

bool model_add_part(Import *import, Model *model, Mesh *mesh, const char *name, int material, Error *error) {
    mesh->imported = true;
    STRING_COPY(mesh->name, name[0] ? name : path_name(import->path));
    if (array_push(&model->parts, ((ModelPart){mesh, material}), error)) return true;
    object_release(mesh);
    return false;
}

ModelNode model_node(const char *name, size_t first_part, size_t part_count) {
    ModelNode node = {.parent = -1, .first_part = first_part, .part_count = part_count};
    for (int i = 0; i < 4; i++) node.matrix[i * 5] = 1;
    STRING_COPY(node.name, name);
    return node;
}
