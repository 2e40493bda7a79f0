#include "scene/pass.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#define AFTER_ALL_OPAQUE ((uint64_t)1 << 63)

static void destroy(void *self) {
    Pass *pass = self;
    ARRAY_EACH (group, &pass->scene->groups) {
        size_t kept = 0;
        ARRAY_EACH (batch, &(*group)->batches) {
            if ((*batch)->pass == pass->object.serial) batch_destroy(*batch);
            else (*group)->batches.items[kept++] = *batch;
        }
        (*group)->batches.count = kept;
    }
    object_release(pass->scene);
    object_release(pass->camera);
    object_release(pass->target);
    object_release(pass->program);
    values_free(&pass->values);
    array_free(&pass->runs);
}

Pass *pass_create(Scene *scene, Camera *camera, Error *error) {
    Pass *pass = object_create(sizeof *pass, destroy, error);
    if (!pass) return NULL;
    pass->scene = object_retain(scene);
    pass->camera = object_retain(camera);
    pass->enabled = pass->clears_color = pass->clears_depth = true;
    return pass;
}

static void widen(double *out, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = values[i];
}

static void describe_frame(Pass *pass, const Target *target, const FrameRequest *request) {
    PassFrame *frame = &pass->frame;
    PassValues *values = &frame->built_ins, before = *values;
    frame->scene = pass->scene, frame->values = &pass->values, frame->target = target;
    mat4 view, projection, both;
    camera_matrices(pass->camera, (float)target->width / (float)target->height, view, projection);
    glm_mat4_mul(projection, view, both);
    *values = (PassValues){.time = request->time,
                           .resolution = {(double)target->width, (double)target->height},
                           .mouse = {request->mouse[0], request->mouse[1]}};
    widen(values->view, (const float *)view, 16);
    widen(values->projection, (const float *)projection, 16);
    widen(values->view_projection, (const float *)both, 16);
    widen(values->camera_position, pass->camera->view.position, 3);
    glm_frustum_planes(both, frame->planes);
    for (int i = 0; i < 4; i++) frame->depth_plane[i] = -view[i][2];
    frame->view_revision += memcmp(before.view_projection, values->view_projection, sizeof before.view_projection) != 0;
}

/* What such a node covers depends on what was drawn before it, so nothing may be moved across it. */
static bool keeps_its_place(const Group *group) {
    return !group_sorts_by_depth(group) && !(group->look.state.depth_test && group->look.state.depth_write);
}

static int by_order(const void *left, const void *right) {
    const Run *a = left, *b = right;
    if (a->major != b->major) return a->major < b->major ? -1 : 1;
    return (a->minor > b->minor) - (a->minor < b->minor);
}

static void sort_runs(Pass *pass) {
    for (size_t i = 1; i < pass->runs.count; i++) {
        if (by_order(&pass->runs.items[i - 1], &pass->runs.items[i]) <= 0) continue;
        qsort(pass->runs.items, pass->runs.count, sizeof(Run), by_order);
        return;
    }
}

static uint64_t order_of(const Pass *pass, const Batch *batch, size_t position) {
    return pass->scene->nodes.items[batch->visible.items[position]].order;
}

static bool list_each_node(Pass *pass, Batch *batch, Error *error) {
    if (!array_reserve(&pass->runs, pass->runs.count + batch->visible.count, error)) return false;
    bool by_depth = group_sorts_by_depth(batch->group);
    for (uint32_t i = 0; i < batch->visible.count; i++) {
        uint64_t order = order_of(pass, batch, i);
        uint64_t major = by_depth ? AFTER_ALL_OPAQUE | depth_key(&pass->frame, batch->visible.items[i]) : order * 2;
        pass->runs.items[pass->runs.count++] = (Run){batch, i, 1, major, order};
    }
    return true;
}

/* Opaque nodes are sorted by program, but only between the first `fixed_count` runs, which keep their places. */
static bool list_opaque(Pass *pass, Batch *batch, size_t fixed_count, uint64_t minor, Error *error) {
    for (size_t start = 0, end, count = batch->visible.count; start < count; start = end) {
        size_t before = 0, after = fixed_count;
        for (uint64_t major = order_of(pass, batch, start) * 2; before < after;) {
            size_t middle = (before + after) / 2;
            if (pass->runs.items[middle].major < major) before = middle + 1;
            else after = middle;
        }
        end = before == fixed_count ? count : start + 1;
        while (end < count && order_of(pass, batch, end) * 2 < pass->runs.items[before].major) end++;
        Run run = {batch, (uint32_t)start, (uint32_t)(end - start), before ? pass->runs.items[before - 1].major + 1 : 0,
                   minor};
        if (!array_push(&pass->runs, run, error)) return false;
    }
    return true;
}

static void join_neighbours(Pass *pass) {
    size_t kept = 0;
    ARRAY_EACH (run, &pass->runs) {
        Run *last = kept ? &pass->runs.items[kept - 1] : NULL;
        if (last && last->batch == run->batch && last->first + last->count == run->first) last->count += run->count;
        else pass->runs.items[kept++] = *run;
    }
    pass->runs.count = kept;
}

static bool list_the_rest(Pass *pass, Error *error) {
    static uint64_t stamp;
    stamp++;
    size_t fixed_count = pass->runs.count;
    for (size_t i = 0; i < pass->scene->groups.count; i++) {
        const Group *group = pass->scene->groups.items[i];
        Batch *batch = pass_find_batch(pass, group);
        if (!batch || !batch->filled || keeps_its_place(group)) continue;
        /* Programs go in the order of first use, which disturbs the order of adding least. */
        Program *program = batch->program;
        if (program->rank_stamp != stamp) program->rank_stamp = stamp, program->rank = i;
        if (group_sorts_by_depth(group) ? !list_each_node(pass, batch, error)
                                        : !list_opaque(pass, batch, fixed_count, program->rank << 32 | i, error))
            return false;
    }
    return true;
}

bool pass_prepare(Pass *pass, const FrameRequest *request, Error *error) {
    Target *target = pass->target ? pass->target : request->canvas;
    pass->runs.count = 0;
    if (!target_prepare(target, request->width, request->height, error) || !scene_update(pass->scene, error))
        return false;
    describe_frame(pass, target, request);
    ARRAY_EACH (group, &pass->scene->groups) {
        Batch *batch = batch_obtain(*group, pass->object.serial, pass->program, error);
        bool ready = batch && batch_prepare(batch, &pass->frame, error);
        if (ready ? keeps_its_place(*group) && !list_each_node(pass, batch, error) : !request->lenient) return false;
    }
    sort_runs(pass);
    if (!list_the_rest(pass, error)) return false;
    sort_runs(pass);
    join_neighbours(pass);
    return true;
}

void pass_draw(Pass *pass, FrameStats *stats) {
    Target *target = (Target *)pass->frame.target;
    const float *color = pass->has_color ? pass->color : pass->scene->background;
    target_begin(target, pass->clears_color ? color : NULL, pass->clears_depth);
    ARRAY_EACH (run, &pass->runs) batch_draw(run->batch, &pass->frame, run->first, run->count, stats);
    target_end(target);
    pass->drawn_epoch = gpu_info()->epoch;
    ARRAY_EACH (group, &pass->scene->groups) {
        const Batch *batch = pass_find_batch(pass, *group);
        if (batch) stats->nodes_culled += batch->culled;
    }
}

Batch *pass_find_batch(const Pass *pass, const Group *group) {
    ARRAY_EACH (batch, &group->batches)
        if ((*batch)->pass == pass->object.serial) return *batch;
    return NULL;
}
