/* vaolab run: the frame loop. It outlives every mistake in the files, and sleeps while nothing changes. */
#include <math.h>
#include <unistd.h>

#include "app/commands.h"
#include "app/overlay.h"
#include "app/report.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "import/import.h"

/* A longer gap between frames, as after a slow load, counts as this many seconds. */
static const double LONGEST_STEP = 0.25;

typedef struct {
    Session *session;
    Overlay overlay;
    bool held[BUTTON_COUNT]; /* the buttons that are steering the camera */
    double last_step, next_step;
    size_t steps;
    bool must_present, must_save;
} Live;

static Script *callable_script(const Session *session) { return session->halted ? NULL : session->script; }

static void steer_camera(Live *live, const Input *input) {
    const Session *session = live->session;
    if (input->kind == INPUT_BUTTON) live->held[input->button] = input->action == ACTION_PRESS;
    if (!session->script) return;
    Camera *camera = session->script->world->camera;
    float dx = (float)(input->dx / (double)session->host.height),
          dy = (float)(input->dy / (double)session->host.height);
    if (input->kind == INPUT_WHEEL) camera_zoom(camera, (float)input->dy);
    if (input->kind != INPUT_MOVE) return;
    if (live->held[BUTTON_RIGHT] || live->held[BUTTON_MIDDLE] || (live->held[BUTTON_LEFT] && input->shift))
        camera_pan(camera, dx, dy);
    else if (live->held[BUTTON_LEFT]) camera_orbit(camera, dx, dy);
}

static void open_dropped(Live *live, const char *path) {
    if (path_has_extension(path, ".lua") || import_is_model(path)) {
        overlay_forget_file(&live->overlay);
        live->must_save |= session_open_file(live->session, path);
        return;
    }
    Error warning;
    error_set(&warning, "dropped-file", "this is neither a Lua script nor a model, so it cannot be opened.");
    error_locate(&warning, path, 0);
    event_warning(&warning);
}

static void take_input(Live *live, Input *input) {
    Session *session = live->session;
    Host *host = &session->host;
    live->must_present |= input->kind == INPUT_EXPOSE;
    if (input->kind == INPUT_DROP) open_dropped(live, input->path);
    if (input->kind == INPUT_EXPOSE || input->kind == INPUT_DROP || overlay_take_input(&live->overlay, input)) return;
    if (input->kind == INPUT_KEY && input->action == ACTION_RELEASE) json_object_del(host->held_keys, input->key);
    else if (input->kind == INPUT_KEY) json_object_set_new(host->held_keys, input->key, json_true());
    /* The built-in `mouse` matches gl_FragCoord. */
    else host->mouse[0] = input->x, host->mouse[1] = (double)host->height - input->y;
    bool taken = false;
    Error error;
    if (callable_script(session) && !script_input(session->script, input, &taken, &error))
        session_halt(session, &error);
    if (!taken || (input->kind == INPUT_BUTTON && input->action == ACTION_RELEASE)) steer_camera(live, input);
}

static void follow_size(Session *session) {
    const Surface *surface = session->surface;
    Host *host = &session->host;
    if (!surface->width || (surface->width == host->width && surface->height == host->height)) return;
    host->width = surface->width, host->height = surface->height;
    Error error;
    if (callable_script(session) && !script_resize(session->script, &error)) session_halt(session, &error);
}

static void step(Live *live, double now) {
    Session *session = live->session;
    bool paused = live->overlay.inspection.paused, steps_once = live->overlay.steps_once;
    double dt = paused ? FIXED_STEP : MIN(now - live->last_step, LONGEST_STEP);
    live->overlay.steps_once = false;
    live->last_step = now;
    /* A little early, so that where swapping waits for the display, that sets the pace. */
    live->next_step = now + 0.9 / session->surface->refresh_rate;
    live->steps++;
    Error error;
    if (callable_script(session) && paused && !steps_once) {
        if (!script_deliver_events(session->script, &error)) session_halt(session, &error);
    } else if (callable_script(session)) {
        session->host.time += dt;
        if (!session_update(session, dt, &error)) session_halt(session, &error);
    } else if (session->script) {
        json_array_clear(session->script->events);
    }
}

/* False only if there is no way to go on. */
static bool draw(Live *live, Error *error) {
    Session *session = live->session;
    if (session_is_stale(session)) {
        bool drawn = session_draw(session, NULL, error);
        if (!drawn && !gpu_was_reset()) {
            /* A halted script is drawn without what is wrong with it. */
            if (!session->halted) session_halt(session, error);
            if (!session_draw(session, NULL, error)) session->drawn_revision = revision_latest();
        }
        live->must_present = true;
    } else {
        /* However fast the display, an idle scene is not woken more often than this. */
        live->next_step = MAX(live->next_step, live->last_step + 0.9 * FIXED_STEP);
    }
    bool recovered;
    if (!session_recover(session, &recovered, error)) {
        if (string_equal(error->code, "no-gl")) return false;
        session_halt(session, error);
    }
    overlay_note_frame(&live->overlay);
    live->must_present |= recovered || overlay_is_stale(&live->overlay), live->must_save |= recovered;
    return true;
}

static void show(Live *live) {
    Session *session = live->session;
    const char *output = option_text(session->options, "output");
    Error error;
    if (!gpu_name_is_live(&session->canvas->framebuffer)) return;
    if (live->must_present && session->surface->is_window) {
        target_copy(overlay_draw(&live->overlay), NULL);
        session->surface->calls->present(session->surface);
    }
    if (live->must_save && output && session->script) {
        bool with_overlay = option_flag(session->options, "inspector");
        if (!canvas_save(with_overlay ? overlay_draw(&live->overlay) : session->canvas, output, &error))
            event_error(&error);
    }
    if (live->must_present) overlay_after_frame(&live->overlay);
    live->must_present = live->must_save = false;
}

static bool is_over(const Live *live) {
    const Session *session = live->session;
    return session->surface->closed || (session->script && session->script->quits) ||
           (double)live->steps + 1 >= option_number(session->options, "frames", INFINITY);
}

static bool loop(Live *live, Error *error) {
    Session *session = live->session;
    Surface *surface = session->surface;
    live->must_save = session_reload(session);
    live->last_step = clock_now();
    for (bool changed = true;;) {
        if (changed && surface->width && !draw(live, error)) return false;
        if (surface->width) show(live);
        if (!report_check(error)) return false;
        if (is_over(live)) return true;

        surface->calls->wait(surface, MIN(live->next_step, session->watcher.next_poll) - clock_now());
        follow_size(session);
        for (Input input; surface->calls->next_input(surface, &input);) take_input(live, &input);
        changed = overlay_carry_out(&live->overlay) || session_follow_saves(session);
        live->must_present |= changed, live->must_save |= changed;
        double now = clock_now();
        if (!changed && now >= live->next_step) step(live, now), changed = true;
    }
}

bool command_run(Session *session, Error *error) {
    /* A name that was mistyped is not worth a window. */
    int descriptor = file_open(session->file, NULL, &(size_t){0}, error);
    if (descriptor < 0 || close(descriptor) != 0 ||
        !session_open_surface(session, !option_flag(session->options, "headless"), error))
        return false;
    Live live = {.session = session, .must_present = true};
    overlay_start(&live.overlay, session, session->surface->is_window);
    bool fine = loop(&live, error);
    overlay_close(&live.overlay);
    return fine;
}
