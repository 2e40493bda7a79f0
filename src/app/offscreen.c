/* render and check: frames on a fixed clock, where the first error ends the command. */
#include <string.h>

#include "app/commands.h"
#include "app/overlay.h"

enum { MAX_FRAME_DIGITS = 20 };

bool offscreen_frame(Session *session, size_t frame, double *gpu_ms, Error *error) {
    session->host.time = option_number(session->options, "time", 0) + (double)frame * FIXED_STEP;
    bool drawn = frame ? session_update(session, FIXED_STEP, error) && session_draw(session, gpu_ms, error)
                       : session_load(session, FIXED_STEP, error);
    if (drawn && session_recover(session, &(bool){0}, error)) return true;
    if (frame) error_locate(error, session->file, 0);
    return false;
}

/* Puts the number in place of the first %d or %04d. False if there is none. Any other % is just a letter. */
static bool number_path(char out[PATH_SIZE], const char *pattern, size_t frame) {
    for (const char *mark = pattern; (mark = strchr(mark, '%')); mark++) {
        size_t digits = strspn(mark + 1, "0123456789");
        if (mark[digits + 1] != 'd' || digits > 3) continue;
        int width = 0;
        for (size_t i = 1; i <= digits; i++) width = width * 10 + mark[i] - '0';
        return snprintf(out, PATH_SIZE, "%.*s%0*zu%s", (int)(mark - pattern), pattern, MIN(width, MAX_FRAME_DIGITS),
                        frame, mark + digits + 2) < PATH_SIZE;
    }
    return false;
}

static bool run_frames(Session *session, Overlay *overlay, const char *output, Error *error) {
    size_t count = (size_t)option_number(session->options, "frames", 1);
    for (size_t frame = 0; frame < count; frame++) {
        if (!offscreen_frame(session, frame, NULL, error)) return false;
        if (session->script->quits) count = frame + 1;
        char path[PATH_SIZE];
        bool numbered = output && number_path(path, output, frame);
        if (overlay) overlay_note_frame(overlay);
        if ((numbered || (output && frame + 1 == count)) &&
            !canvas_save(overlay_draw(overlay), numbered ? path : output, error))
            return false;
    }
    return script_deliver_events(session->script, error);
}

bool command_render(Session *session, Error *error) {
    Overlay overlay;
    overlay_start(&overlay, session, false);
    bool rendered = run_frames(session, &overlay, option_text(session->options, "output"), error);
    overlay_close(&overlay);
    return rendered;
}

static bool compare_with(Session *session, const Image *golden, Error *error) {
    int tolerance = (int)option_number(session->options, "tolerance", 2);
    ImageDifference difference;
    Image *picture = target_read(session->canvas, session->canvas->colors[0], error);
    bool same = picture && image_compare(picture, golden, tolerance, &difference, error);
    object_release(picture);
    if (same && (double)difference.pixels > option_number(session->options, "max_pixels", 0))
        same = FAIL(error, "golden-mismatch",
                    "%zu pixel%s of the picture differ by more than %d levels; the worst by %d (PSNR %.1f dB). If the "
                    "change is meant, render the golden again.",
                    difference.pixels, plural(difference.pixels), tolerance, difference.worst, difference.psnr);
    if (!same) error_locate(error, option_text(session->options, "golden"), 0);
    return same;
}

bool command_check(Session *session, Error *error) {
    const char *path = option_text(session->options, "golden");
    Image *golden = path ? image_load(path, NULL, error) : NULL;
    if (path && !golden) return false;
    if (golden && !option_number(session->options, "width", 0))
        session->host.width = golden->width, session->host.height = golden->height;
    bool fine = run_frames(session, NULL, NULL, error) && (!golden || compare_with(session, golden, error));
    object_release(golden);
    return fine;
}
