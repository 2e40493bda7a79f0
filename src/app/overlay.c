#include "app/overlay.h"

#include <ctype.h>
#include <math.h>

#include "base/clock.h"

enum { MOST_WAITING_EVENTS = 256 };

static const char *text_of(const json_t *event, const char *key) {
    return json_string_value(json_object_get(event, key));
}

static bool deserves_toast(const Overlay *overlay, const char *kind) {
    if (string_equal(kind, "loaded")) return !overlay->hides_loads;
    if (string_equal(kind, "image")) return overlay->toasts_images;
    return string_equal(kind, "relinked") || string_equal(kind, "warning") || string_equal(kind, "context_restored");
}

/* A scene may build thousands of VAOs at once, so a run of them is one event with a count. */
static bool join_last(json_t *events, const json_t *event) {
    json_t *last = json_array_get(events, json_array_size(events) - 1), *count = json_object_get(last, "count");
    if (!count || !json_equal(json_object_get(last, "reason"), json_object_get(event, "reason"))) return false;
    json_integer_set(count, json_integer_value(count) + 1);
    return true;
}

static void hear(json_t *event, void *context) {
    Overlay *overlay = context;
    json_t *events = overlay->inspection.events;
    const char *kind = text_of(event, "event");
    bool is_build = string_equal(kind, "vao_built"), toast = deserves_toast(overlay, kind);
    if (string_equal(kind, "inspector") || string_equal(kind, "control")) return;
    overlay->stale = true;
    overlay->wanted |= toast;
    if (overlay->packed.script && (string_equal(kind, "loaded") || string_equal(kind, "relinked")))
        overlay->inspection.asked[ASK_COMPARE] = true;
    if (is_build && join_last(events, event)) return;
    json_t *noted =
        json_pack("{s:f, s:b, s:o*}", "at", clock_now(), "toast", toast, "count", is_build ? json_integer(1) : NULL);
    json_object_update(noted, event);
    json_array_append_new(events, noted);
    if (json_array_size(events) > MOST_WAITING_EVENTS) json_array_remove(events, 0);
}

void overlay_start(Overlay *overlay, Session *session, bool is_window) {
    bool starts_open = option_flag(session->options, "inspector");
    *overlay =
        (Overlay){.session = session, .enabled = is_window || starts_open, .wanted = starts_open, .hides_loads = true};
    if (!overlay->enabled) return;
    overlay->inspection = (Inspection){.file = session->file,
                                       .events = json_array(),
                                       .announcements = json_array(),
                                       .is_window = is_window,
                                       .starts_open = starts_open,
                                       .wake_at = INFINITY};
    overlay->listener = (EventListener){.hear = hear, .context = overlay};
    event_listen(&overlay->listener);
}

static bool has_gpu(Host *host, Error *error) { return (void)host, (void)error, true; }

void overlay_copy_host(Host *host, const Session *session) {
    *host = session->host;
    host->timeout = 0, host->memory_limit = 0;
    host->need_gpu = has_gpu;
}

/* What step_back needs to undo the traces of the overlay's work. */
typedef struct {
    uint64_t revision;
    size_t memory;
} Aside;

static Aside step_aside(Overlay *overlay) {
    const Session *session = overlay->session;
    Inspection *inspection = &overlay->inspection;
    inspection->scene = session->script;
    inspection->picture = session->canvas;
    inspection->problem = session_problem(session);
    inspection->scale = inspection->is_window && session->surface->scale > 0 ? session->surface->scale : 1;
    inspection->drawn = session->script && session->last_draw_succeeded && !session_is_stale(session);
    overlay_copy_host(&overlay->host, session);
    gpu_set_aside(true);
    event_hush(true);
    return (Aside){revision_latest(), memory_live_bytes()};
}

static void step_back(Overlay *overlay, Aside aside) {
    Session *session = overlay->session;
    gpu_set_aside(false);
    event_hush(false);
    if (session->drawn_revision == aside.revision) session->drawn_revision = revision_latest();
    session->host.overlay_bytes += memory_live_bytes() - aside.memory;
}

static void unload(Overlay *overlay) {
    Inspection *inspection = &overlay->inspection;
    script_close(overlay->script);
    overlay->script = inspection->packed = NULL;
    object_assign(&overlay->canvas, NULL);
    packed_close(&overlay->packed);
    lens_free(&inspection->lens);
    array_free(&inspection->survey.rows);
    text_free(&inspection->layout);
    inspection->visible = false, inspection->shift = 0, inspection->wake_at = INFINITY;
}

void overlay_close(Overlay *overlay) {
    event_unlisten(&overlay->listener);
    unload(overlay);
    json_decref(overlay->inspection.events);
    json_decref(overlay->inspection.announcements);
}

void overlay_forget_file(Overlay *overlay) {
    text_free(&overlay->inspection.layout);
    overlay->inspection.asked[ASK_COMPARE] = true;
}

static bool load(Overlay *overlay, Error *error) {
    if (overlay->script) return true;
    overlay->failed = false;
    if (!(overlay->canvas = target_create_canvas(0, error)) || !(overlay->script = script_open(&overlay->host, error)))
        return false;
    event_unlisten(&overlay->script->listener);
    return inspection_start(overlay->script, &overlay->inspection, error);
}

/* Ends a piece of work. A fault in the overlay must not take the scene with it. */
static void finish(Overlay *overlay, Aside aside, bool succeeded, Error *error) {
    bool fails = !succeeded && !gpu_was_reset();
    if (fails) unload(overlay), overlay->failed = true;
    step_back(overlay, aside);
    if (!fails) return;
    error_prefix(error, "the overlay has stopped until F1 is pressed: ");
    event_warning(error);
}

static bool is_own_key(const Input *input) {
    return input->kind == INPUT_KEY && input->action == ACTION_PRESS &&
           ((input->key[0] == 'f' && isdigit((unsigned char)input->key[1])) || input->key[0] == '?');
}

bool overlay_take_input(Overlay *overlay, Input *input) {
    Inspection *inspection = &overlay->inspection;
    bool taken = false, changed = false;
    if (is_own_key(input) || (overlay->script && (inspection->visible || input->kind != INPUT_MOVE))) {
        Error error;
        Aside aside = step_aside(overlay);
        finish(overlay, aside,
               load(overlay, &error) && inspection_input(overlay->script, input, &taken, &changed, &error), &error);
    }
    overlay->stale |= changed;
    input->x += inspection->shift;
    return taken;
}

static bool is_needed(const Overlay *overlay) {
    const Script *scene = overlay->session->script;
    return overlay->script || (overlay->enabled && !overlay->failed &&
                               (overlay->wanted || session_problem(overlay->session) || (scene && scene->controls)));
}

bool overlay_is_stale(const Overlay *overlay) {
    return is_needed(overlay) && (overlay->stale || clock_now() >= overlay->inspection.wake_at);
}

/* A layout that does not suit the model is no fault of the overlay's: it ends the split, with a warning. */
static void update_packed(Overlay *overlay) {
    Inspection *inspection = &overlay->inspection;
    Packed *packed = &overlay->packed;
    Error error;
    bool fine = true;
    if (inspection->asked[ASK_COMPARE]) {
        inspection->asked[ASK_COMPARE] = false;
        if (inspection->layout.length && inspection->scene)
            fine = packed_load(packed, overlay->session, text_string(&inspection->layout), &error);
        else packed_close(packed);
    }
    if (!fine || (packed->script && !packed_draw(packed, overlay->session, &error))) {
        packed_close(packed);
        event_hush(false);
        event_warning(&error);
        event_hush(true);
    }
    inspection->packed = packed->script;
    inspection->packed_picture = packed->canvas;
}

static bool paint(Overlay *overlay, Error *error) {
    Inspection *inspection = &overlay->inspection;
    if (!load(overlay, error) || !target_prepare(overlay->canvas, overlay->host.width, overlay->host.height, error))
        return false;
    inspection->scratch = overlay->canvas;
    do {
        update_packed(overlay);
        overlay->stale = false;
        if (!inspection_frame(overlay->script, error)) return false;
    } while (inspection->asked[ASK_COMPARE]);
    if (!inspection->visible) return true;
    target_copy(overlay->session->canvas, overlay->canvas);
    FrameRequest request = host_frame_request(&overlay->host, overlay->canvas);
    return world_draw(overlay->script->world, &request, error) && gpu_check("drawing the overlay", error);
}

void overlay_note_frame(Overlay *overlay) {
    const Session *session = overlay->session;
    Inspection *inspection = &overlay->inspection;
    if (!inspection->started_at) inspection->started_at = clock_now(), overlay->hides_loads = false;
    if (overlay->noted_frame != session->host.frame)
        inspection->frame_ms[inspection->frames++ % INSPECTION_FRAMES] = (float)session->host.frame_ms;
    overlay->noted_frame = session->host.frame;
}

Target *overlay_draw(Overlay *overlay) {
    Session *session = overlay->session;
    const Inspection *inspection = &overlay->inspection;
    if (!inspection->visible && !overlay_is_stale(overlay)) return session->canvas;
    Error error;
    Aside aside = step_aside(overlay);
    bool painted = paint(overlay, &error);
    finish(overlay, aside, painted, &error);
    return painted && inspection->visible ? overlay->canvas : session->canvas;
}
