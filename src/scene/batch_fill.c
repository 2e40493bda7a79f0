/* Which of a group's nodes a pass draws, in what order, and their records. */
#include "scene/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/upload.h"

/* One more call to upload costs about as much as copying this many records. */
enum { RECORDS_PER_UPLOAD = 64 };

bool group_sorts_by_depth(const Group *group) { return group->look.state.blend && group->look.state.depth_test; }

/* A wide point can show while its centre is outside the view, and explicit instances can be anywhere. */
static bool may_cull(const Batch *batch) {
    const Look *look = &batch->group->look;
    return batch->program->frustum_cull && batch->wiring.uses_model && !look->instances &&
           look->instance_count == COUNT_ALL && look->mesh->mode != MODE_POINTS;
}

static void update_spheres(Scene *scene, const Group *group, const NodeId *ids, size_t count) {
    Box box = group_sorts_by_depth(group) ? mesh_box(group->look.mesh) : mesh_loose_box(group->look.mesh);
    bool known = box.min[0] <= box.max[0];
    if (!known) box = (Box){0};
    for (size_t i = 0; i < count; i++) {
        Sphere *sphere = &scene->spheres.items[ids[i]];
        float half[3], *center = sphere->center;
        affine_transform_box(&scene->worlds.items[ids[i]], box, center, half);
        /* The margin covers rounding, here and on the GPU. */
        float margin = 1e-5F * (fabsf(center[0]) + fabsf(center[1]) + fabsf(center[2]));
        sphere->radius =
            known ? sqrtf(half[0] * half[0] + half[1] * half[1] + half[2] * half[2]) * 1.001F + margin : INFINITY;
    }
}

static inline float distance_from(const float plane[4], const Sphere *sphere) {
    return plane[0] * sphere->center[0] + plane[1] * sphere->center[1] + plane[2] * sphere->center[2] + plane[3];
}

static inline bool is_outside(const PassFrame *frame, const Sphere *sphere) {
    for (int i = 0; i < 6; i++)
        if (distance_from(frame->planes[i], sphere) < -sphere->radius) return true;
    return false;
}

uint32_t depth_key(const PassFrame *frame, NodeId id) {
    float depth = distance_from(frame->depth_plane, &frame->scene->spheres.items[id]) + 0.0F;
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? bits : bits ^ INT32_MAX;
}

/* A radix sort, which is stable, so nodes at one depth keep the order of adding. */
static bool sort_back_to_front(Batch *batch, const PassFrame *frame, Error *error) {
    size_t count = batch->visible.count;
    uint64_t *block = memory_resize(NULL, count * 2, sizeof *block, error);
    if (!block) return false;
    uint64_t *from = block, *to = block + count;
    for (size_t i = 0; i < count; i++)
        from[i] = (uint64_t)depth_key(frame, batch->visible.items[i]) << 32 | batch->visible.items[i];
    for (int shift = 32; shift < 64; shift += 8) {
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) starts[(from[i] >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & 255]++] = from[i];
        uint64_t *sorted = to;
        to = from, from = sorted;
    }
    for (size_t i = 0; i < count; i++) batch->visible.items[i] = (NodeId)from[i];
    memory_free(block);
    return true;
}

/* Returns how many at the start of the list are as they were. */
static size_t choose_visible(Batch *batch, const PassFrame *frame, bool culls) {
    const Scene *scene = frame->scene;
    NodeId *visible = batch->visible.items;
    size_t count = 0, same = 0, old_count = batch->visible.count, culled = 0;
    ARRAY_EACH (id, &batch->group->members) {
        if (culls && is_outside(frame, &scene->spheres.items[*id])) {
            culled++;
        } else if (scene->nodes.items[*id].shown) {
            same += same == count && count < old_count && visible[count] == *id;
            visible[count++] = *id;
        }
    }
    batch->visible.count = count;
    batch->culled = culled;
    return same;
}

/* Where a member is among the first `count` visible ones, which are in the members' order; `count` if it is not. */
static size_t visible_position(const Batch *batch, const Node *nodes, NodeId id, size_t count) {
    const NodeId *visible = batch->visible.items;
    size_t member = nodes[id].member, low = 0, high = MIN(member, count);
    if (member < count && visible[member] == id) return member;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (nodes[visible[middle]].member < member) low = middle + 1;
        else high = middle;
    }
    return low < count && visible[low] == id ? low : count;
}

static void write_record(Batch *batch, const PassFrame *frame, size_t position, bool only_moved) {
    const Wiring *wiring = &batch->wiring;
    wiring_write(wiring->record_writes.items, only_moved ? wiring->pose_writes : wiring->record_writes.count,
                 frame->scene, batch->visible.items[position], &frame->built_ins,
                 (uint32_t *)batch->records->bytes + position * wiring->record_words);
}

/* The first `kept` records are right already, but for the nodes that changed in this round. */
static bool write_records(Batch *batch, const PassFrame *frame, size_t kept, bool has_changes, Error *error) {
    size_t size = batch->wiring.record_words * 4, count = batch->visible.count;
    if (!buffer_resize(batch->records, count * size, error)) return false;
    bool scattered = batch->group->changed.count * RECORDS_PER_UPLOAD < kept;
    for (size_t i = kept; i < count; i++) {
        /* Each node's values are a block of their own, and waiting for them is most of the cost. */
        const Node *nodes = frame->scene->nodes.items;
        __builtin_prefetch(&nodes[batch->visible.items[MIN(i + 32, count - 1)]].numbers);
        __builtin_prefetch(nodes[batch->visible.items[MIN(i + 16, count - 1)]].numbers);
        write_record(batch, frame, i, false);
    }
    if (kept < count) buffer_touch(batch->records, kept * size, (count - kept) * size);
    if (scattered && !upload_buffer(batch->records, USAGE_DYNAMIC, error)) return false;
    size_t start = kept, end = 0;
    for (size_t i = 0; has_changes && kept && i < batch->group->changed.count; i++) {
        size_t position = visible_position(batch, frame->scene->nodes.items, batch->group->changed.items[i], kept);
        if (position == kept) continue;
        write_record(batch, frame, position, !batch->group->revalued);
        if (!scattered) {
            start = MIN(start, position), end = MAX(end, position + 1);
            continue;
        }
        buffer_touch(batch->records, position * size, size);
        if (!upload_buffer(batch->records, USAGE_DYNAMIC, error)) return false;
    }
    if (end > start) buffer_touch(batch->records, start * size, (end - start) * size);
    return upload_buffer(batch->records, USAGE_DYNAMIC, error);
}

bool batch_fill(Batch *batch, const PassFrame *frame, Error *error) {
    const Group *group = batch->group;
    Scene *scene = frame->scene;
    bool culls = may_cull(batch), sorts = group_sorts_by_depth(group), uses_view = culls || sorts;
    bool has_changes = batch->round != group->round;
    bool in_step = batch->filled && group->round - batch->round <= 1;
    uint64_t values_revision = 0;
    ARRAY_EACH (write, &batch->wiring.record_writes)
        if (write->origin == FROM_VALUES) values_revision += ((const Values *)write->source)->revision;

    bool spheres_in_step = in_step && (!uses_view || batch->spheres_revision == group->look.mesh->revision);
    if (uses_view) {
        if (!array_resize(&scene->spheres, scene->nodes.count, error)) return false;
        if (!spheres_in_step) update_spheres(scene, group, group->members.items, group->members.count);
        else if (has_changes) update_spheres(scene, group, group->changed.items, group->changed.count);
    }
    size_t kept = batch->visible.count;
    bool chooses = !spheres_in_step || (has_changes && group->rearranged) ||
                   (uses_view && (has_changes || batch->view_revision != frame->view_revision));
    if (chooses) {
        if (!array_reserve(&batch->visible, group->members.count, error)) return false;
        kept = choose_visible(batch, frame, culls);
        if (sorts && batch->visible.count > 1 && !sort_back_to_front(batch, frame, error)) return false;
    }
    if (!in_step || (chooses && sorts) || batch->wiring.records_use_pass || batch->values_revision != values_revision)
        kept = 0;
    bool writes = batch->wiring.record_words && (chooses || has_changes || kept < batch->visible.count);
    if (writes && !write_records(batch, frame, kept, has_changes, error)) return false;
    batch->filled = true;
    batch->round = group->round;
    batch->view_revision = frame->view_revision;
    batch->values_revision = values_revision;
    batch->spheres_revision = group->look.mesh->revision;
    return true;
}
