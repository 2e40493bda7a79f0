/* Carries out what the overlay's keys ask of the session. It runs outside the overlay, as these do change the scene. */
#include "app/overlay.h"

#include "base/file.h"

static bool take(Overlay *overlay, Ask ask) {
    bool asked = overlay->inspection.asked[ask];
    overlay->inspection.asked[ask] = false;
    return asked;
}

static void frame_all(Overlay *overlay) {
    const Host *host = &overlay->session->host;
    World *world = overlay->session->script->world;
    double shown_width = MAX((double)host->width - 2 * overlay->inspection.shift, 1);
    camera_frame(world->camera, scene_box(world->scene), (float)(shown_width / (double)host->height));
    world->camera->moved_by_user = true;
}

static void save_screenshot(Overlay *overlay, bool with_overlay) {
    char path[NAME_SIZE];
    unsigned number = 0;
    do snprintf(path, sizeof path, "vaolab-%03u.png", ++number);
    while (file_exists(path));
    Error error;
    overlay->toasts_images = true;
    if (!canvas_save(with_overlay ? overlay_draw(overlay) : overlay->session->canvas, path, &error))
        event_warning(&error);
    overlay->toasts_images = false;
}

bool overlay_carry_out(Overlay *overlay) {
    Session *session = overlay->session;
    Inspection *inspection = &overlay->inspection;
    if (take(overlay, ASK_PAUSE)) inspection->paused = !inspection->paused;
    if (take(overlay, ASK_STEP)) inspection->paused = overlay->steps_once = true;
    if (take(overlay, ASK_FRAME_ALL) && session->script) frame_all(overlay);
    if (take(overlay, ASK_LOSE_CONTEXT)) gpu_fake_reset();
    bool reloads = take(overlay, ASK_RELOAD), reruns = take(overlay, ASK_RERUN);
    if (!reloads && !reruns) return false;
    overlay->hides_loads = !reloads;
    bool loaded = session_reload(session);
    overlay->hides_loads = false;
    return loaded;
}

void overlay_after_frame(Overlay *overlay) {
    if (take(overlay, ASK_SCREENSHOT)) save_screenshot(overlay, false);
    if (take(overlay, ASK_SCREENSHOT_OVERLAY)) save_screenshot(overlay, true);
    json_t *list = overlay->inspection.announcements;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *pair = json_array_get(list, i);
        event_emit(json_string_value(json_array_get(pair, 0)), "O", json_array_get(pair, 1));
    }
    json_array_clear(list);
}
