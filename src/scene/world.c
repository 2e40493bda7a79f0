#include "scene/world.h"

World *world_create(Error *error) {
    World *world = memory_allocate(1, sizeof *world, error);
    if (world && (world->scene = scene_create(error)) && (world->camera = camera_create(error)) &&
        (world->main_pass = pass_create(world->scene, world->camera, error)))
        return world;
    world_destroy(world);
    return NULL;
}

void world_destroy(World *world) {
    if (!world) return;
    ARRAY_EACH (pass, &world->passes) object_release(*pass);
    array_free(&world->passes);
    object_release(world->main_pass);
    object_release(world->scene);
    object_release(world->camera);
    memory_free(world);
}

void world_remove_pass(World *world, Pass *pass) {
    size_t kept = 0;
    ARRAY_EACH (each, &world->passes)
        if (*each != pass) world->passes.items[kept++] = *each;
    if (kept < world->passes.count) object_release(pass);
    world->passes.count = kept;
    revision_next();
}

Pass *world_next_pass(const World *world, size_t *cursor) {
    while (*cursor < world->passes.count) {
        Pass *pass = world->passes.items[(*cursor)++];
        /* A target has no CPU copy, so a pass that filled one and was switched off runs once more in a new context. */
        if (pass->enabled || (pass->target && pass->drawn_epoch && pass->drawn_epoch != gpu_info()->epoch)) return pass;
    }
    if ((*cursor)++ > world->passes.count) return NULL;
    ARRAY_EACH (pass, &world->passes)
        if ((*pass)->enabled && !(*pass)->target) return NULL;
    return world->main_pass;
}

bool world_draw(World *world, const FrameRequest *request, Error *error) {
    Pass *pass;
    for (size_t cursor = 0; (pass = world_next_pass(world, &cursor));)
        if (!pass_prepare(pass, request, error)) return false;
    world->stats = (FrameStats){0};
    world->uses_time = world->uses_mouse = false;
    for (size_t cursor = 0; (pass = world_next_pass(world, &cursor));) {
        pass_draw(pass, &world->stats);
        ARRAY_EACH (run, &pass->runs) {
            world->uses_time |= run->batch->wiring.uses_time;
            world->uses_mouse |= run->batch->wiring.uses_mouse;
        }
    }
    gpu_collect();
    return true;
}

bool world_draw_and_wait(World *world, const FrameRequest *request, double *gpu_ms, Error *error) {
    gpu_timer_start();
    bool drawn = world_draw(world, request, error);
    *gpu_ms = gpu_timer_finish();
    if (drawn) target_wait(request->canvas);
    return drawn;
}
