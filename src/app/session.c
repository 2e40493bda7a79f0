#include "app/session.h"

#include <string.h>

#include "base/clock.h"
#include "base/path.h"

static bool need_gpu(Host *host, Error *error) { return session_open_surface((Session *)host, false, error); }

void session_start(Session *session, const Options *options, FILE *output) {
    *session = (Session){.options = options};
    session->host = (Host){
        .width = (size_t)option_number(options, "width", 800),
        .height = (size_t)option_number(options, "height", 600),
        .samples = (size_t)option_number(options, "samples", 0),
        .time = option_number(options, "time", 0),
        .timeout = options->command <= COMMAND_BENCH ? option_number(options, "script_timeout", 10) : 0,
        .memory_limit = (size_t)option_number(options, "script_memory", 4096) << 20,
        .options = options->values,
        .held_keys = json_object(),
        .output = output,
        .need_gpu = need_gpu,
    };
    STRING_COPY(session->file, option_text(options, "file"));
}

void session_close(Session *session) {
    script_close(session->script);
    object_release(session->canvas);
    file_set_free(&session->failed_reads);
    file_set_free(&session->watched);
    json_decref(session->host.held_keys);
    json_decref(session->host.choices);
    if (session->surface) session->surface->calls->close(session->surface);
}

static void write_title(char title[TITLE_SIZE], const Session *session) {
    Text name = {0};
    text_append_clean(&name, path_name(session->file), strnlen(path_name(session->file), TITLE_SIZE / 4), true);
    snprintf(title, TITLE_SIZE, "%s - vaolab (F1 inspects, ? lists keys)", text_string(&name));
    text_free(&name);
}

void session_retitle(Session *session) {
    char title[TITLE_SIZE];
    write_title(title, session);
    session->surface->calls->retitle(session->surface, title);
}

bool session_open_surface(Session *session, bool window, Error *error) {
    if (session->canvas) return true;
    Host *host = &session->host;
    char title[TITLE_SIZE];
    write_title(title, session);
    bool is_sized = option_number(session->options, "width", 0) > 0;
    if (!session->surface)
        session->surface = window ? surface_open_window(title, host->width, host->height, !is_sized, error)
                                  : surface_open_headless(host->width, host->height, error);
    if (!session->surface || !gpu_start(session->surface, error)) return false;
    if (window && session->surface->width)
        host->width = session->surface->width, host->height = session->surface->height;
    session->canvas = target_create_canvas(host->samples, error);
    return session->canvas != NULL;
}

static bool draw_world(Session *session, World *world, bool lenient, double *gpu_ms, Error *error) {
    double start = clock_now();
    FrameRequest request = host_frame_request(&session->host, session->canvas);
    request.lenient = lenient;
    session->drawn_revision = 0;
    session->last_draw_succeeded = false;
    if (!(gpu_ms ? world_draw_and_wait(world, &request, gpu_ms, error) : world_draw(world, &request, error)) ||
        (!gpu_was_reset() && !gpu_check("drawing", error)))
        return false;
    session->drawn = request;
    session->last_draw_succeeded = true;
    session->drawn_revision = revision_latest();
    session->host.frame++;
    session->host.frame_ms = clock_ms_since(start);
    return true;
}

bool session_load(Session *session, double dt, Error *error) {
    double start = clock_now();
    file_set_free(&session->failed_reads);
    Script *script = script_open(&session->host, error);
    if (!script || !script_load(script, session->file, session->file_is_new ? NULL : session->script, error) ||
        !script_update(script, dt, error) || !session_open_surface(session, false, error) ||
        !draw_world(session, script->world, false, NULL, error)) {
        error_locate(error, string_equal(error->code, "no-gl") ? NULL : session->file, 0);
        if (script) script_list_files(script, &session->failed_reads);
        script_close(script);
        if (session->canvas) gpu_collect();
        return false;
    }
    script_close(session->script);
    gpu_collect();
    session->script = script;
    session->halted = session->has_problem = session->file_is_new = false;
    session->drawn_revision = revision_latest();
    event_emit("loaded", "{s:o, s:f}", "file", event_string(session->file), "ms", clock_ms_since(start));
    return true;
}

bool session_update(Session *session, double dt, Error *error) {
    return script_deliver_events(session->script, error) && script_update(session->script, dt, error);
}

bool session_is_stale(const Session *session) {
    const Host *host = &session->host;
    const FrameRequest *drawn = &session->drawn;
    const World *world = session->script ? session->script->world : NULL;
    return session->drawn_revision != revision_latest() || drawn->width != host->width ||
           drawn->height != host->height || (world && world->uses_time && drawn->time != host->time) ||
           (world && world->uses_mouse && (drawn->mouse[0] != host->mouse[0] || drawn->mouse[1] != host->mouse[1]));
}

bool session_draw(Session *session, double *gpu_ms, Error *error) {
    if (session->script) return draw_world(session, session->script->world, session->halted, gpu_ms, error);
    World *empty = world_create(error);
    bool drawn = empty && draw_world(session, empty, false, gpu_ms, error);
    world_destroy(empty);
    return drawn;
}

bool session_recover(Session *session, bool *recovered, Error *error) {
    Script *script = session->script;
    if (script && script->loses_context) script->loses_context = false, gpu_fake_reset();
    *recovered = gpu_was_reset();
    if (!*recovered) return true;
    double start = clock_now();
    Surface *surface = session->surface;
    if (!surface->calls->renew(surface, error) || !gpu_start(surface, error) || !session_draw(session, NULL, error))
        return false;
    const size_t *live = gpu_info()->live;
    event_emit("context_restored", "{s:I, s:I, s:I, s:I, s:I, s:f}", "buffers", (json_int_t)live[GPU_BUFFER], "vaos",
               (json_int_t)live[GPU_VAO], "programs", (json_int_t)live[GPU_PROGRAM], "textures",
               (json_int_t)live[GPU_TEXTURE], "framebuffers", (json_int_t)live[GPU_FRAMEBUFFER], "ms",
               clock_ms_since(start));
    return true;
}

bool canvas_save(Target *canvas, const char *path, Error *error) {
    Image *image = target_read(canvas, canvas->colors[0], error);
    bool saved = image && image_save_png(image, path, error);
    object_release(image);
    return saved;
}
