#include "data/mesh_optimize.h"

#include "base/table.h"
#include "data/mesh_reuse.h"

#include <meshoptimizer.h>

/* What one call of meshopt_generateVertexRemapMulti can compare. */
enum { PIECE_COUNT = 16, PIECE_SIZE = 256 };

/* Sorts vertices into classes of equal bytes, a batch of pieces at a time. Each batch refines the one before. */
typedef struct {
    struct meshopt_Stream pieces[PIECE_COUNT];
    size_t piece_count, vertex_count;
    uint32_t *classes, *spare;
} Welder;

static void compare_pieces(Welder *welder) {
    uint32_t *refined = welder->spare;
    meshopt_generateVertexRemapMulti(refined, NULL, welder->vertex_count, welder->vertex_count, welder->pieces,
                                     welder->piece_count);
    welder->spare = welder->classes, welder->classes = refined;
    welder->pieces[0] = (struct meshopt_Stream){refined, sizeof *refined, sizeof *refined};
    welder->piece_count = 1;
}

static void add_pieces(Welder *welder, const Mesh *mesh) {
    for (size_t stream = 0; stream < mesh->layout->stream_count; stream++) {
        size_t stride = mesh->layout->strides[stream];
        for (size_t offset = 0; offset < stride; offset += PIECE_SIZE) {
            if (welder->piece_count == PIECE_COUNT) compare_pieces(welder);
            welder->pieces[welder->piece_count++] = (struct meshopt_Stream){mesh->streams[stream]->bytes + offset,
                                                                            MIN(stride - offset, PIECE_SIZE), stride};
        }
    }
}

/* Points each element at the first vertex that equals its own, in the source too, so that a repack loses nothing. */
static void weld(const Mesh *mesh, uint32_t *indices, uint32_t *scratch, uint32_t *more_scratch) {
    Welder welder = {.vertex_count = mesh->vertex_count, .classes = scratch, .spare = more_scratch};
    add_pieces(&welder, mesh);
    if (mesh->source) add_pieces(&welder, mesh->source);
    compare_pieces(&welder);
    uint32_t *first_of_class = welder.spare;
    for (size_t i = mesh->vertex_count; i--;) first_of_class[welder.classes[i]] = (uint32_t)i;
    for (size_t i = 0; i < mesh->vertex_count; i++) indices[i] = first_of_class[welder.classes[i]];
}

/* Whole triangles need no restart markers, so those are left out. */
static size_t list_indices(const Mesh *mesh, uint32_t *indices) {
    size_t count = 0;
    for (size_t i = 0; i < mesh_element_count(mesh); i++) {
        indices[count] = mesh_element(mesh, i);
        count += indices[count] != MESH_RESTART;
    }
    return count;
}

/* Takes the buffers of `reordered`, which has the same layout. */
static void take_over(Mesh *mesh, const Mesh *reordered) {
    for (size_t i = 0; i < mesh->layout->stream_count; i++) object_assign(&mesh->streams[i], reordered->streams[i]);
    mesh_copy_topology(mesh, reordered);
    mesh->revision = revision_next();
}

static bool reorder(Mesh *mesh, uint32_t *indices, uint32_t *remap, uint32_t *order, Error *error) {
    size_t vertex_count = mesh->vertex_count, count = mesh->indices ? list_indices(mesh, indices) : vertex_count;
    if (!mesh->indices) weld(mesh, indices, remap, order);
    meshopt_optimizeVertexCache(indices, indices, count, vertex_count);
    size_t used = meshopt_optimizeVertexFetchRemap(remap, indices, count, vertex_count);
    meshopt_remapIndexBuffer(indices, indices, count, remap);
    for (size_t i = 0; i < vertex_count; i++) order[remap[i] == UINT32_MAX ? used++ : remap[i]] = (uint32_t)i;

    Mesh *reordered = mesh_gather(mesh, order, vertex_count, error), *source = NULL;
    bool done =
        reordered &&
        mesh_set_indices(reordered, indices, count, mesh->indices ? mesh->index_type : INDEX_AUTOMATIC, error) &&
        (!mesh->source || (source = mesh_gather(mesh->source, order, vertex_count, error)));
    if (done) {
        take_over(mesh, reordered);
        object_assign(&mesh->source, source);
    }
    object_release(source);
    object_release(reordered);
    return done;
}

static Mesh *make_optimized(const Mesh *original, const void *unused, Error *error) {
    (void)unused;
    size_t count = mesh_element_count(original), vertex_count = original->vertex_count;
    Mesh *mesh = mesh_clone(original, error);
    uint32_t *indices = mesh ? memory_resize(NULL, count + 2 * vertex_count, sizeof *indices, error) : NULL;
    if (!indices || !reorder(mesh, indices, indices + count, indices + count + vertex_count, error))
        object_assign(&mesh, NULL);
    memory_free(indices);
    return mesh;
}

bool mesh_optimize(Mesh *mesh, Error *error) {
    if (mesh->mode != MODE_TRIANGLES)
        return FAIL(error, "mesh-mode", "only mode \"triangles\" can be optimised; this mesh has \"%s\".",
                    mode_names[mesh->mode]);
    size_t count = mesh_element_count(mesh);
    if (!count) return true;
    if (!mesh_check_range(mesh, 0, count, error)) return false;
    uint64_t lineage = mesh_lineage(mesh), step = hash_string(0, "optimize");
    Mesh *optimized = mesh_derive(mesh, step, make_optimized, NULL, error);
    if (!optimized) return false;
    take_over(mesh, optimized);
    object_assign(&mesh->source, optimized->source);
    object_assign(&mesh->cached, optimized->cached);
    mesh_descend(mesh, lineage, step);
    if (optimized->box_revision == optimized->revision) mesh->box = optimized->box, mesh->box_revision = mesh->revision;
    object_release(optimized);
    return true;
}

static size_t bytes_fetched(const Mesh *mesh, const uint32_t *indices, size_t count) {
    size_t fetched = 0;
    for (size_t stream = 0; stream < mesh->layout->stream_count; stream++) {
        size_t stride = mesh->layout->strides[stream];
        if (stride > PIECE_SIZE) return 0;
        fetched += meshopt_analyzeVertexFetch(indices, count, mesh->vertex_count, stride).bytes_fetched;
    }
    return fetched;
}

bool mesh_traffic(const Mesh *mesh, Traffic *traffic, Error *error) {
    enum { CACHE_SIZE = 16 };
    *traffic = (Traffic){0};
    if (mesh->mode != MODE_TRIANGLES) return true;
    uint32_t *indices = memory_resize(NULL, mesh_element_count(mesh) + mesh->vertex_count, sizeof *indices, error);
    if (!indices) return false;
    traffic->triangles = list_indices(mesh, indices) / 3;
    size_t count = traffic->triangles * 3;
    traffic->used = meshopt_optimizeVertexFetchRemap(indices + count, indices, count, mesh->vertex_count);
    traffic->transformed =
        meshopt_analyzeVertexCache(indices, count, mesh->vertex_count, CACHE_SIZE, 0, 0).vertices_transformed;
    traffic->fetched = bytes_fetched(mesh, indices, count);
    memory_free(indices);
    return true;
}
