#include "scene/survey.h"

#include "gpu/probe.h"

/* A batch that failed, or whose shader or context has gone, points at what is no longer there. */
static bool is_bound(const Batch *batch) {
    return batch && batch->bound_stamp && batch->wired_shader == batch->program->shader->object.serial &&
           batch->epoch == gpu_info()->epoch;
}

static bool has_vao(const void *row, const void *vao) { return ((const SurveyRow *)row)->batch->vao == vao; }

/* The rows have room. Only VAOs that several batches use go into `shared`. */
static bool add_batch(Survey *survey, Table *shared, const Batch *batch, Error *error) {
    const Vao *vao = batch->vao;
    bool is_shared = vao->object.references > 1;
    SurveyRow *row = is_shared ? table_find(shared, vao->entry.hash, has_vao, vao) : NULL;
    if (!row) {
        row = &survey->rows.items[survey->rows.count++];
        *row = (SurveyRow){.batch = batch, .pass = survey->pass_count};
        if (is_shared && !table_insert(shared, &row->entry, vao->entry.hash, row, error)) return false;
    }
    row->nodes += batch->visible.count;
    return true;
}

bool survey_take(Survey *survey, const World *world, Error *error) {
    const Pass *pass;
    size_t most = 0;
    for (size_t cursor = 0; (pass = world_next_pass(world, &cursor));) most += pass->scene->groups.count;
    survey->rows.count = survey->pass_count = 0;
    Table shared = {0};
    bool taken = array_reserve(&survey->rows, most, error);
    for (size_t cursor = 0; (pass = world_next_pass(world, &cursor)); survey->pass_count++) {
        ARRAY_EACH (group, &pass->scene->groups) {
            const Batch *batch = pass_find_batch(pass, *group);
            taken = taken && (!is_bound(batch) || add_batch(survey, &shared, batch, error));
        }
    }
    for (size_t i = 0; shared.count; i++) table_remove(&shared, &survey->rows.items[i].entry);
    return taken;
}

Pass *survey_main_pass(const World *world) {
    Pass *pass, *best = NULL;
    int best_likeness = 0;
    for (size_t cursor = 0; (pass = world_next_pass(world, &cursor));) {
        int likeness = 4 * (pass->scene == world->scene && pass->runs.count) + 2 * (pass->camera == world->camera) +
                       !pass->program;
        if (likeness >= best_likeness) best = pass, best_likeness = likeness;
    }
    return best;
}

/* Draws the nodes from `start` to `end` in the pass's drawing order, and gives the last. */
static NodeId draw_range(const Pass *pass, size_t start, size_t end) {
    size_t position = 0;
    NodeId last = 0;
    ARRAY_EACH (run, &pass->runs) {
        size_t from = MAX(start, position), to = MIN(end, position + run->count), first = run->first + from - position;
        position += run->count;
        if (from >= to) continue;
        batch_draw(run->batch, &pass->frame, first, to - from, &(FrameStats){0});
        last = run->batch->visible.items[first + to - from - 1];
    }
    return last;
}

/* Whether any node from `middle` to `end` shows in front of those from `start` to `middle`. */
static bool shows_over(const Pass *pass, Target *scratch, size_t start, size_t middle, size_t end) {
    target_begin(scratch, NULL, true);
    draw_range(pass, start, middle);
    probe_watch();
    draw_range(pass, middle, end);
    return probe_was_hit();
}

NodeId survey_pick(const Pass *pass, Target *scratch, size_t x, size_t y) {
    size_t total = 0;
    ARRAY_EACH (run, &pass->runs) total += run->count;
    probe_begin(scratch, x, y);
    size_t start = 0, end = total;
    while (end - start > 1) {
        size_t middle = (start + end) / 2;
        if (shows_over(pass, scratch, start, middle, end)) start = middle;
        else end = middle;
    }
    NodeId found = draw_range(pass, start, end);
    /* Drawing all of them last also leaves the instance buffers as a frame does. */
    bool hit = shows_over(pass, scratch, 0, 0, total);
    probe_end();
    return hit ? found : 0;
}
