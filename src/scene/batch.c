#include "scene/batch.h"

#include <string.h>

#include "base/event.h"
#include "gpu/upload.h"
#include "scene/common_names.h"

/* With explicit instances, a node's record must serve all of them: no count reaches this divisor. */
enum { DIVISOR_NEVER = 1 << 30 };

Batch *batch_obtain(Group *group, uint64_t pass, Program *override, Error *error) {
    ARRAY_EACH (batch, &group->batches)
        if ((*batch)->pass == pass) return *batch;
    if (!array_reserve(&group->batches, group->batches.count + 1, error)) return NULL;
    Batch *batch = memory_allocate(1, sizeof *batch, error);
    if (!batch) return NULL;
    *batch = (Batch){.pass = pass, .group = group, .program = override ? override : group->look.program};
    return group->batches.items[group->batches.count++] = batch;
}

void batch_destroy(Batch *batch) {
    wiring_free(&batch->wiring);
    object_release(batch->vao);
    object_release(batch->records);
    array_free(&batch->visible);
    memory_free(batch);
}

static bool has_explicit_instances(const Look *look) { return look->instances || look->instance_count != COUNT_ALL; }

static bool upload_mesh(Mesh *mesh, Error *error) {
    for (size_t i = 0; mesh && i < mesh->layout->stream_count; i++)
        if (!upload_buffer(mesh->streams[i], mesh->usage, error)) return false;
    return !mesh || !mesh->indices || upload_buffer(mesh->indices, mesh->usage, error);
}

static void describe_feed(VaoDescription *description, const Batch *batch, const Feed *feed) {
    const Look *look = &batch->group->look;
    const Variable *input = feed->input;
    if (feed->attribute) {
        const Mesh *owner = feed->per_instance ? look->instances : batch->wiring.mesh;
        size_t stream = feed->attribute->stream;
        vao_describe(description, input->location, feed->attribute->format, owner->streams[stream],
                     owner->layout->strides[stream], feed->attribute->offset, feed->per_instance);
        return;
    }
    size_t rows = input->type.rows;
    for (size_t column = 0; column < input->type.columns * input->length; column++)
        vao_describe(description, input->location + (int)column, format_of_base(input->type.base, rows), batch->records,
                     batch->wiring.record_words * 4, (feed->word + column * rows) * 4,
                     has_explicit_instances(look) ? DIVISOR_NEVER : 1);
}

static bool bind_vao(Batch *batch, const char *reason, Error *error) {
    const Look *look = &batch->group->look;
    Mesh *mesh = batch->wiring.mesh;
    if (!look_check(look, &batch->count, &batch->instance_count, error) || !upload_mesh(mesh, error) ||
        !upload_mesh(look->instances, error))
        return false;
    if (batch->wiring.record_words && !((batch->records || (batch->records = buffer_create(NULL, 0, error))) &&
                                        upload_buffer(batch->records, USAGE_DYNAMIC, error)))
        return false;
    batch->triangles = mode_corners(mesh->mode) == 3 ? mesh_primitive_count(mesh, look->first, batch->count) : 0;
    VaoDescription description;
    memset(&description, 0, offsetof(VaoDescription, slots));
    description.owners[0] = mesh->object.serial;
    description.owners[1] = batch->program->object.serial << 32 ^ batch->wired_shader;
    ARRAY_EACH (feed, &batch->wiring.feeds) describe_feed(&description, batch, feed);
    if (mesh->indices) vao_describe_indices(&description, mesh->indices);
    bool built;
    Vao *vao = vao_obtain(&description, &built, error);
    if (!vao) return false;
    object_release(batch->vao);
    batch->vao = vao;
    if (built) batch->unannounced = reason;
    return true;
}

void batch_announce(Batch *batch) {
    if (batch->unannounced)
        event_emit("vao_built", "{s:o, s:o, s:s}", "mesh", event_string(batch->group->look.mesh->name), "program",
                   event_string(batch->program->name), "reason", batch->unannounced);
    batch->unannounced = NULL;
}

static void warn_of_unfed_sampler(const Batch *batch) {
    const Variable *sampler = batch->wiring.unfed_sampler;
    if (!sampler || !program_first_complaint(batch->program, hash_string(1, sampler->name))) return;
    Error warning;
    error_set(&warning, "missing-texture",
              "program \"%s\": the sampler \"%s\" has no texture, so it reads black. Give it one: values = { %s = "
              "vl.texture \"file.png\" }.",
              batch->program->name, sampler->name, sampler->name);
    error_locate(&warning, batch->group->file, batch->group->line);
    event_warning(&warning);
}

static void warn_of_unfed_uniform(const Batch *batch) {
    const Variable *uniform = batch->wiring.unfed_uniform;
    if (!uniform || !program_first_complaint(batch->program, hash_string(1, uniform->name))) return;
    const char *name = uniform->name + uniform->member, *common = common_name(uniform, false);
    Error warning;
    error_set(&warning, "missing-value", "program \"%s\": the uniform \"%s\" (%s) has no value, so it is all zeros. ",
              batch->program->name, name, uniform->type.name);
    if (batch->program->from_command_line)
        error_append(&warning, "For a built-in such as model, view or projection, add --alias %s=NAME.", name);
    else if (common)
        error_append(&warning, "For the built-in, add aliases = { %s = \"%s\" }, or aliases = \"common\".", name,
                     common);
    else error_append(&warning, "Give it one in values, or use the built-ins model, view and projection.");
    error_locate(&warning, batch->group->file, batch->group->line);
    event_warning(&warning);
}

bool batch_bind(Batch *batch, const Scene *scene, const Values *pass_values, Error *error) {
    const Group *group = batch->group;
    Shader *shader = batch->program->shader;
    /* Revisions only grow, so a sum changes whenever one of them does. */
    uint64_t wired_stamp = 1 + batch->program->values.shape_revision + pass_values->shape_revision;
    uint64_t bound_stamp = group->look.mesh->revision + (group->look.instances ? group->look.instances->revision : 0);
    bool same_context = batch->epoch == gpu_info()->epoch, same_shader = batch->wired_shader == shader->object.serial;
    bool wired = same_context && same_shader && batch->wired_stamp == wired_stamp;
    if (wired && batch->bound_stamp == bound_stamp) return true;

    const char *reason = !batch->vao     ? "first draw"
                         : !same_context ? "context restored"
                         : !same_shader  ? "relinked"
                                         : "buffers changed";
    batch->bound_stamp = 0;
    if (!wired || batch->wiring.mesh != group->look.mesh) {
        wiring_free(&batch->wiring);
        batch->wired_stamp = 0;
        batch->filled = false;
        /* Records grow back as zeros, which is what an array holds past the end of a short value. */
        if (batch->records) batch->records->size = 0;
        if (!shader_restore(shader, error) ||
            !wiring_plan(&batch->wiring, scene, group, batch->program, shader, pass_values, error))
            return false;
        batch->wired_stamp = wired_stamp, batch->wired_shader = shader->object.serial, batch->epoch = gpu_info()->epoch;
        warn_of_unfed_sampler(batch);
        warn_of_unfed_uniform(batch);
    }
    if (!bind_vao(batch, reason, error)) return false;
    batch->bound_stamp = bound_stamp;
    return true;
}

static bool upload_textures(const Batch *batch, const PassFrame *frame, Error *error) {
    ARRAY_EACH (write, &batch->wiring.shared_writes) {
        if (write->origin != FROM_TEXTURE) continue;
        if (target_has_texture(frame->target, write->source))
            return FAIL(error, "target-feedback",
                        "program \"%s\" samples \"%s\" from the target that it draws to, which GL leaves undefined. "
                        "Draw to a second target, give the pass a program of its own, or leave the node out of it.",
                        batch->program->name, write->variable->name);
        if (!upload_texture((Texture *)write->source, error)) return false;
    }
    return true;
}

bool batch_prepare(Batch *batch, const PassFrame *frame, Error *error) {
    bool bound = batch_bind(batch, frame->scene, frame->values, error);
    batch_announce(batch);
    if (bound && upload_textures(batch, frame, error) && batch_fill(batch, frame, error)) return true;
    error_locate(error, batch->group->file, batch->group->line);
    batch->filled = false;
    return false;
}

static bool share_uniforms(const Wiring *wiring, const Scene *scene, NodeId a, NodeId b) {
    const Node *nodes = scene->nodes.items;
    ARRAY_EACH (write, &wiring->node_writes)
        if (write->origin != FROM_NODE || memcmp(nodes[a].numbers + write->offset, nodes[b].numbers + write->offset,
                                                 write->count * sizeof(double)) != 0)
            return false;
    return true;
}

void batch_draw(Batch *batch, const PassFrame *frame, size_t first, size_t count, FrameStats *stats) {
    const Look *look = &batch->group->look;
    const Wiring *wiring = &batch->wiring;
    const NodeId *visible = batch->visible.items;
    Shader *shader = batch->program->shader;
    if (!batch->count || !batch->instance_count) return;
    RenderState state = look->state;
    state.mirrored = state.mirrored && wiring->uses_model;
    state_set(state);
    shader_use(shader);
    memcpy(shader->next, shader->initial, shader->word_count * sizeof(uint32_t));
    wiring_write(wiring->shared_writes.items, wiring->shared_writes.count, frame->scene, 0, &frame->built_ins,
                 shader->next);

    /* Instancing would change what a shader that reads gl_InstanceID draws. */
    bool merges = wiring->record_words && !has_explicit_instances(look) && !shader->reads_instance_id;
    size_t record_size = wiring->record_words * 4, last = first + count;
    for (size_t start = first, end; start < last; start = end) {
        end = merges && !wiring->node_writes.count ? last : start + 1;
        while (merges && end < last && share_uniforms(wiring, frame->scene, visible[start], visible[end])) end++;
        wiring_write(wiring->node_writes.items, wiring->node_writes.count, frame->scene, visible[start], NULL,
                     shader->next);
        if (start == first)
            ARRAY_EACH (uniform, &shader->uniforms) shader_send(shader, uniform);
        else
            ARRAY_EACH (write, &wiring->node_writes) shader_send(shader, write->variable);
        shader_flush(shader);
        if (record_size) upload_buffer_part(batch->records, start * record_size, (end - start) * record_size);
        size_t instances = (end - start) * batch->instance_count;
        vao_draw(batch->vao, wiring->mesh, look->first, batch->count, instances);
        stats->draw_calls++;
        stats->triangles += batch->triangles * instances;
    }
    stats->nodes_drawn += count;
}
