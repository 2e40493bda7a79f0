/* vaolab bench. A frame is the script's update, the drawing, and a one-pixel readback that waits for it. */
#include <stdlib.h>

#include "app/commands.h"
#include "base/clock.h"

/* The first frames also pay for the driver's compiling. */
enum { WARM_UP_FRAMES = 2, DEFAULT_FRAMES = 100 };

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_result(const Session *session, double *wall, double *gpu, size_t count, double load_ms) {
    qsort(wall, count, sizeof *wall, by_value);
    qsort(gpu, count, sizeof *gpu, by_value);
    const FrameStats *stats = &session->script->world->stats;
    FILE *out = session->host.output;
    if (!option_flag(session->options, "json")) {
        fprintf(out,
                "frame       %.3f ms (median of %zu; fastest %.3f, 90th percentile %.3f)\ngpu         %.3f ms\n"
                "load        %.1f ms\ndraw calls  %zu\ntriangles   %zu\nnodes       %zu drawn, %zu culled\nrenderer    "
                "%s\n",
                wall[count / 2], count, wall[0], wall[count * 9 / 10], gpu[count / 2], load_ms, stats->draw_calls,
                stats->triangles, stats->nodes_drawn, stats->nodes_culled, gpu_info()->renderer);
        return;
    }
    json_t *result =
        json_pack("{s:f, s:f, s:f, s:f, s:f, s:I, s:I, s:I, s:I, s:I, s:o}", "frame_ms", wall[count / 2], "min_ms",
                  wall[0], "p90_ms", wall[count * 9 / 10], "gpu_ms", gpu[count / 2], "load_ms", load_ms, "frames",
                  (json_int_t)count, "draw_calls", (json_int_t)stats->draw_calls, "triangles",
                  (json_int_t)stats->triangles, "nodes_drawn", (json_int_t)stats->nodes_drawn, "nodes_culled",
                  (json_int_t)stats->nodes_culled, "renderer", event_string(gpu_info()->renderer));
    json_dumpf(result, out, EVENT_JSON_FLAGS);
    fputc('\n', out);
    json_decref(result);
}

bool command_bench(Session *session, Error *error) {
    size_t count = (size_t)option_number(session->options, "frames", DEFAULT_FRAMES), timed = 0;
    double *wall = memory_allocate(count * 2, sizeof *wall, error), start = clock_now();
    bool fine = wall && offscreen_frame(session, 0, NULL, error);
    double load_ms = clock_ms_since(start);
    for (size_t frame = 1; fine && timed < count && !(timed && session->script->quits); frame++) {
        start = clock_now();
        fine = offscreen_frame(session, frame, &wall[count + timed], error);
        wall[timed] = clock_ms_since(start);
        timed += frame > WARM_UP_FRAMES;
    }
    if (fine) print_result(session, wall, wall + count, timed, load_ms);
    memory_free(wall);
    return fine;
}
