/* Swapping a program's shader for a newly linked one. */
#include "scene/world.h"

#include "base/clock.h"
#include "base/event.h"

typedef bool BatchVisitor(Pass *pass, Group *group, Program *program, const Shader *shader, Error *error);

/* Visits each group that a pass draws with the program. */
static bool visit(World *world, Program *program, const Shader *shader, BatchVisitor *visitor, Error *error) {
    Pass *pass;
    for (size_t cursor = 0; (pass = world_next_pass(world, &cursor));) {
        if (!scene_update(pass->scene, error)) return false;
        ARRAY_EACH (group, &pass->scene->groups)
            if ((pass->program ? pass->program : (*group)->look.program) == program &&
                !visitor(pass, *group, program, shader, error))
                return false;
    }
    return true;
}

static bool check_fit(Pass *pass, Group *group, Program *program, const Shader *shader, Error *error) {
    Wiring wiring = {0};
    bool fits = wiring_plan(&wiring, pass->scene, group, program, shader, &pass->values, error);
    wiring_free(&wiring);
    return fits;
}

static bool rebuild(Pass *pass, Group *group, Program *program, const Shader *shader, Error *error) {
    (void)program, (void)shader;
    /* What still fails is no fault of the shader's, and the next frame reports it. */
    Batch *batch = batch_obtain(group, pass->object.serial, pass->program, error);
    if (batch) batch_bind(batch, pass->scene, &pass->values, error);
    return true;
}

static bool announce(Pass *pass, Group *group, Program *program, const Shader *shader, Error *error) {
    (void)program, (void)shader, (void)error;
    Batch *batch = pass_find_batch(pass, group);
    if (batch) batch_announce(batch);
    return true;
}

static int location_of(const Shader *shader, const char *name) {
    const Variable *input = shader_find_input(shader, name);
    return input ? input->location : -1;
}

static json_t *moved_locations(const Shader *old, const Shader *new) {
    json_t *moves = json_object();
    const Shader *both[] = {new, old};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        ARRAY_EACH (input, &both[i]->inputs) {
            int from = location_of(old, input->name), to = location_of(new, input->name);
            if (from != to) json_object_set_new(moves, input->name, json_pack("[i, i]", from, to));
        }
    }
    return moves;
}

bool world_relink(World *world, Program *program, Error *error) {
    double start = clock_now();
    Shader *shader = program_link(program, error), *old = program->shader;
    memory_free(program->problem);
    program->problem = NULL;
    if (!shader || !visit(world, program, shader, check_fit, error)) {
        error_locate(error, program->paths[STAGE_VERTEX], 0);
        program->problem = memory_copy(error, sizeof *error, &(Error){0});
        object_release(shader);
        return false;
    }
    double linked = clock_now();
    size_t built_before = gpu_info()->vaos_built;
    program->shader = shader;
    revision_next();
    visit(world, program, shader, rebuild, error);
    gpu_collect();
    double vao_ms = clock_ms_since(linked);
    visit(world, program, shader, announce, error);
    json_decref(program->moves);
    program->moves = moved_locations(old, shader);
    event_emit("relinked", "{s:o, s:O, s:I, s:f, s:f}", "program", event_string(program->name), "locations",
               program->moves, "vaos_rebuilt", (json_int_t)(gpu_info()->vaos_built - built_before), "ms",
               clock_ms_since(start), "vao_ms", vao_ms);
    object_release(old);
    return true;
}
