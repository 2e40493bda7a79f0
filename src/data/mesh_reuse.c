#include "data/mesh_reuse.h"

#include "base/asset_cache.h"

uint64_t mesh_lineage(const Mesh *mesh) { return mesh->lineage_revision == mesh->revision ? mesh->lineage : 0; }

static uint64_t after_step(uint64_t lineage, uint64_t step) {
    return lineage ? hash_bytes(0, (uint64_t[]){lineage, step}, 2 * sizeof step) : 0;
}

void mesh_descend(Mesh *mesh, uint64_t lineage, uint64_t step) {
    mesh->lineage = after_step(lineage, step);
    mesh->lineage_revision = mesh->revision;
}

uint64_t layout_step(const Layout *layout) {
    uint64_t hash = hash_bytes(0, layout->strides, layout->stream_count * sizeof *layout->strides);
    LAYOUT_EACH (each, layout) {
        size_t numbers[] = {each->stream, each->offset, each->clamp, each->encoding};
        hash = hash_bytes(hash_string(hash_string(hash, each->name), each->format->name), numbers, sizeof numbers);
    }
    return hash;
}

typedef struct {
    const Mesh *mesh;
    MeshMaker *make;
    const void *context;
} Recipe;

static void *follow_recipe(const void *context, FileSet *files, Error *error) {
    (void)files;
    const Recipe *recipe = context;
    Mesh *made = recipe->make(recipe->mesh, recipe->context, error);
    if (made) mesh_box(made);
    return made;
}

Mesh *mesh_derive(const Mesh *mesh, uint64_t step, MeshMaker *make, const void *context, Error *error) {
    uint64_t lineage = mesh_lineage(mesh);
    if (!lineage) return make(mesh, context, error);
    Mesh *cached = asset_obtain(after_step(lineage, step), follow_recipe, &(Recipe){mesh, make, context}, NULL, error);
    Mesh *clone = cached ? mesh_clone(cached, error) : NULL;
    if (clone) object_assign(&clone->cached, cached), mesh_descend(clone, lineage, step);
    object_release(cached);
    return clone;
}
