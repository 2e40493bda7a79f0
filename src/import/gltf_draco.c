/* KHR_draco_mesh_compression. The child process decodes every compressed primitive in one run, each attribute in its
 * accessor's format. The accessors are then pointed at those bytes, and read like any others. */
#include "import/converter.h"
#include "import/draco.h"
#include "import/gltf.h"

#define DRACO "KHR_draco_mesh_compression"

bool gltf_needs_draco(const Gltf *gltf, const json_t *primitive) {
    Error ignored;
    const json_t *reference = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    return reference && gltf_extension(primitive, DRACO) &&
           !json_object_get(gltf_item(gltf, "accessors", reference, NULL, &ignored), "bufferView");
}

/* Where each compressed attribute lies in a decoded vertex. */
typedef struct {
    DracoJob job;
    DracoField fields[IMPORT_MAX_ATTRIBUTES];
    Accessor *accessors[IMPORT_MAX_ATTRIBUTES];
} Plan;

static bool plan_vertex(const json_t *primitive, GltfAttributes *attributes, Plan *plan, Error *error) {
    const json_t *ids = json_object_get(gltf_extension(primitive, DRACO), "attributes");
    plan->job = (DracoJob){0};
    for (GltfAttribute *each = attributes->items; each < attributes->items + attributes->count; each++) {
        size_t id;
        if (each > attributes->items && !json_object_get(ids, each->semantic)) continue;
        if (!gltf_size(ids, each->semantic, GLTF_REQUIRED, &id, error)) return error_prefix(error, DRACO ": "), false;
        plan->accessors[plan->job.field_count] = &each->accessor;
        plan->fields[plan->job.field_count++] =
            (DracoField){id, format_storage(each->format)->gl_type, each->format->values, plan->job.stride};
        plan->job.stride += (each->accessor.size + 3) / 4 * 4;
    }
    return true;
}

static bool add_job(Gltf *gltf, const json_t *primitive, Text *request, Error *error) {
    const json_t *reference = json_object_get(primitive, "indices");
    GltfAttributes attributes;
    Accessor indices = {.size = sizeof(uint16_t)};
    Plan plan;
    /* The primitive's warnings come when it is read. */
    size_t warning_count = gltf->import->warning_count, size;
    if (!gltf_attributes(gltf, primitive, &attributes, error) || !plan_vertex(primitive, &attributes, &plan, error) ||
        (reference && !gltf_indices(gltf, reference, &indices, error)))
        return false;
    gltf->import->warning_count = warning_count;
    uint8_t *bytes =
        gltf_view_bytes(gltf, json_object_get(gltf_extension(primitive, DRACO), "bufferView"), &size, error);
    if (!bytes) return false;
    plan.job.size = size, plan.job.index_size = indices.size;
    text_append(request, (const char *)&plan.job, sizeof plan.job);
    text_append(request, (const char *)plan.fields, plan.job.field_count * sizeof *plan.fields);
    text_append(request, (const char *)bytes, size);
    memory_free(bytes);
    return text_check(request, error) &&
           array_push(&gltf->draco_parts, ((DracoPart){.stride = plan.job.stride}), error);
}

static bool add_jobs(Gltf *gltf, Text *request, Error *error) {
    size_t index, position;
    const json_t *mesh, *primitive;
    json_array_foreach(json_object_get(gltf->root, "meshes"), index, mesh) {
        gltf->meshes[index].first_draco = gltf->draco_parts.count;
        json_array_foreach(json_object_get(mesh, "primitives"), position, primitive) {
            if (gltf_needs_draco(gltf, primitive) && !add_job(gltf, primitive, request, error)) return false;
        }
    }
    return true;
}

static bool fail_unsound(Error *error) {
    return FAIL(error, "model-invalid", "the Draco data decodes to nonsense. Export the file again.");
}

/* The child has run on untrusted bytes, so what it says is checked too. */
static bool find_results(Gltf *gltf, Error *error) {
    size_t offset = 0, size = gltf->draco.size;
    ARRAY_EACH (part, &gltf->draco_parts) {
        DracoResult *result = &part->result;
        if (offset + sizeof *result > size) return fail_unsound(error);
        if (!source_read(gltf->import, &gltf->draco, offset, result, sizeof *result, error)) return false;
        if (result->vertex_count > size || result->index_count > size ||
            (result->index_size != 1 && result->index_size != 2 && result->index_size != 4))
            return fail_unsound(error);
        part->offset = offset + sizeof *result;
        offset = part->offset + result->vertex_count * part->stride + result->index_count * result->index_size;
    }
    return offset == size || fail_unsound(error);
}

static bool decode_all(Gltf *gltf, Error *error) {
    enum { USUAL_RATIO = 16 }; /* the limits go by the size of a plain file */
    Text request = {0};
    json_t *answer = NULL;
    if (add_jobs(gltf, &request, error))
        answer = converter_run(gltf->import, DRACO_TASK,
                               &(Source){.bytes = (uint8_t *)request.chars, .size = request.length},
                               converter_limits(request.length * USUAL_RATIO), &gltf->draco, error);
    bool done = answer && find_results(gltf, error);
    json_decref(answer);
    text_free(&request);
    return done;
}

bool gltf_draco_accessors(Gltf *gltf, size_t mesh, size_t position, const json_t *primitive, GltfAttributes *attributes,
                          Accessor *indices, Error *error) {
    Plan plan;
    if (!plan_vertex(primitive, attributes, &plan, error) || (!gltf->draco.is_file && !decode_all(gltf, error)))
        return false;
    const DracoPart *part = &gltf->draco_parts.items[gltf->meshes[mesh].first_draco + position];
    /* Encoders split and merge vertices, and not all of them mend the accessors' counts. */
    size_t count = part->result.vertex_count;
    if (count != attributes->vertex_count && plan.job.field_count < attributes->count)
        return FAIL(error, "model-invalid", "the Draco data has %zu vertices but the uncompressed attributes have %zu.",
                    count, attributes->vertex_count);
    attributes->vertex_count = count;
    for (size_t i = 0; i < plan.job.field_count; i++) {
        plan.accessors[i]->view = GLTF_DRACO_VIEW;
        plan.accessors[i]->offset = part->offset + plan.fields[i].offset;
        plan.accessors[i]->stride = part->stride;
    }
    *indices = (Accessor){.rows = 1,
                          .columns = 1,
                          .size = part->result.index_size,
                          .count = part->result.index_count,
                          .view = GLTF_DRACO_VIEW,
                          .offset = part->offset + count * part->stride,
                          .stride = part->result.index_size};
    return mesh_check_vertex_count(count, error);
}
