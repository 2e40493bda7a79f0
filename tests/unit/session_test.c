/* What no script can bring about: an allocation that fails in the middle of a reload, and a reset at a bad moment.
 * ALLOCATION_STEP=1 fails every allocation in turn, where the default takes a seeded sample. */
#include "support.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "app/session.h"

static const char SCENE[] =
    "local vl = require 'vaolab'\n"
    "vl.persist.runs = { (vl.persist.runs or { 0 })[1] + 1, vl.vec3(1), 'text' }\n"
    "setmetatable({}, { __gc = function() end })\n"
    "local model = vl.model 'model.ply'\n"
    "local mesh = model.meshes[1]:repack 'position:float16x3'\n"
    "local map = vl.texture { width = 1, height = 1, bytes = '\\255\\255\\255\\255' }\n"
    "local target = vl.target { width = 2, height = 2 }\n"
    "local program = vl.program { vertex = 'a.vert', fragment = 'a.frag', defines = { A = 1 } }\n"
    "local other = vl.new_scene()\n"
    "other:add { mesh = vl.shapes.cube():optimize(), program = program, values = { map = map, tint = 1 } }\n"
    "vl.pass { scene = other, target = target }\n"
    "local tints = vl.instances { layout = 'tint:float', data = { 0.5 } }\n"
    "vl.scene:add {}:add { mesh = mesh, program = program, instances = tints, values = { map = map } }\n"
    "local own = vl.mesh { layout = { { 'position', 'vec2' } }, vertices = { { 0, 0 } }, indices = { 0, 0, 0 } }\n"
    "local node = vl.scene:add { mesh = own, program = program, values = { tint = 1, map = target.color } }\n"
    "function vl.update() own:set('position', { 1, 1 }) mesh:get 'position' node:set('tint', 0) end\n"
    "function vl.on_event(event) assert(event.event) end\n";

static Options options;
static Session session;
static Image *first_picture;

static Image *take_picture(void) {
    assert_true(session_draw(&session, NULL, &error));
    return target_read(session.canvas, session.canvas->colors[0], &error);
}

static void expect_first_picture(void) {
    Image *picture = take_picture();
    assert_memory_equal(picture->pixels, first_picture->pixels, image_byte_size(picture));
    object_release(picture);
}

static int open_session(void **state) {
    (void)state;
    save_text("scene.lua", SCENE);
    save_text("model.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                           "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
                           "-1 -1 0\n1 -1 0\n-1 1 0\n3 0 1 2\n");
    save_text("a.glsl", "in vec4 position; in float tint; out float shade;");
    save_text("a.vert",
              "#version 330 core\n#include \"a.glsl\"\nvoid main() { gl_Position = position; shade = tint; }");
    save_text("a.frag", "#version 330 core\nin float shade; uniform sampler2D map; out vec4 result;\n"
                        "void main() { result = shade * texture(map, vec2(0)); }");
    assert_true(options_parse(&options, 4, (char *[]){"vaolab", "scene.lua", "--size", "4x4"}, &error));
    session_start(&session, &options, stdout);
    assert_true(session_open_surface(&session, false, &error) && session_load(&session, 0, &error));
    first_picture = take_picture();
    assert_in_range(first_picture->pixels[4 * 12], 127, 128);
    return 0;
}

static int close_session(void **state) {
    (void)state;
    object_release(first_picture);
    session_close(&session);
    json_decref(options.values);
    return 0;
}

/* Fails allocations of `attempt` in turn, each twice, since Lua tries again. A failure may be made up for. */
static void fail_allocations(bool (*attempt)(void), uint32_t usual_step) {
    uint32_t step = getenv("ALLOCATION_STEP") ? (uint32_t)strtoul(getenv("ALLOCATION_STEP"), NULL, 10) : usual_step;
    size_t refusals = 0, vaos = gpu_info()->live[GPU_VAO];
    for (long successes = 0, unused = 0; unused < 2; successes += 1 + random_below(step)) {
        memory_fail_run(successes, 2);
        bool done = attempt();
        unused = memory_fail_run(0, 0);
        if (!done && !string_equal(error.code, "out-of-memory"))
            fail_msg("after %ld allocations: %s [%s]", successes, error.message, error.code);
        refusals += !done;
        expect_first_picture();
    }
    assert_true(refusals > 0);
    assert_int_equal(gpu_info()->live[GPU_VAO], vaos);
}

static bool reload(void) { return session_load(&session, 0, &error); }

static bool reload_everything(void) {
    for (const char *const *path = (const char *const[]){"model.ply", "a.glsl", NULL}; *path; path++) {
        static time_t seconds;
        seconds++;
        assert_int_equal(utimensat(AT_FDCWD, *path, (struct timespec[]){{seconds, 0}, {seconds, 0}}, 0), 0);
    }
    return reload();
}

static bool update_and_draw(void) {
    event_emit("test", "{}");
    return session_update(&session, 0, &error) && session_draw(&session, NULL, &error) &&
           canvas_save(session.canvas, "picture.png", &error);
}

static bool relink(void) {
    save_text("a.glsl", "layout(location = 3) in vec4 position; in float tint; out float shade;");
    return world_relink(session.script->world, session.script->world->programs, &error);
}

static bool recover(void) {
    gpu_fake_reset();
    return session_recover(&session, &(bool){0}, &error);
}

static void memory_runs_out_in_a_reload(void **state) { (void)state, fail_allocations(reload, 24); }
static void memory_runs_out_while_files_are_read(void **state) {
    (void)state, fail_allocations(reload_everything, 400);
}
static void memory_runs_out_in_a_frame(void **state) { (void)state, fail_allocations(update_and_draw, 1); }
static void memory_runs_out_in_a_relink(void **state) { (void)state, fail_allocations(relink, 16); }
static void memory_runs_out_in_a_recovery(void **state) { (void)state, fail_allocations(recover, 16); }

static void an_error_in_a_lost_context_does_not_halt_the_script(void **state) {
    (void)state;
    gpu_fake_reset();
    error_set(&error, "gl-error", "the context is lost.");
    session_halt(&session, &error);
    assert_true(session_recover(&session, &(bool){0}, &error));
    assert_null(session_problem(&session));
    expect_first_picture();
}

static void a_load_that_fails_in_a_lost_context_is_tried_in_a_new_one(void **state) {
    (void)state;
    save_text("scene.lua", "if not io.open 'tried' then io.open('tried', 'w'):close() error 'lost' end");
    gpu_fake_reset();
    assert_true(session_reload(&session));
    assert_false(gpu_was_reset());
}

#define SESSION_TEST(name) cmocka_unit_test_setup_teardown(name, open_session, close_session)

int main(void) {
    const struct CMUnitTest tests[] = {
        SESSION_TEST(memory_runs_out_in_a_reload),
        SESSION_TEST(memory_runs_out_while_files_are_read),
        SESSION_TEST(memory_runs_out_in_a_frame),
        SESSION_TEST(memory_runs_out_in_a_relink),
        SESSION_TEST(memory_runs_out_in_a_recovery),
        SESSION_TEST(an_error_in_a_lost_context_does_not_halt_the_script),
        SESSION_TEST(a_load_that_fails_in_a_lost_context_is_tried_in_a_new_one),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
