/* The overlay's own cost a frame, with a driver that draws nothing: bench_overlay [WxH]
 * The scene has 1,000 VAOs and moves, so the overlay paints every frame anew. A figure is this thread's processor time
 * in the overlay's calls, collection of Lua's garbage included, over FRAMES frames. */
#include <stdlib.h>

#include "app/commands.h"
#include "app/overlay.h"
#include "app/report.h"
#include "base/clock.h"

enum { WARM_UP = 30, FRAMES = 300 };

static const struct {
    const char *name;
    const char *keys[5];  /* pressed first */
    const char *repeated; /* pressed before every frame */
    double target_ms;     /* 0 for none */
} cases[] = {
    {"Closed, never opened", .target_ms = 0.01},
    {"VAOs", {"f1"}, .target_ms = 1},
    {"VAOs, moving the selection", .repeated = "down", .target_ms = 1},
    {"Layout", {"2"}, .target_ms = 1},
    {"Vertices", {"3"}, .target_ms = 1},
    {"Timeline", {"4"}, .target_ms = 1},
    {"Frame", {"5"}, .target_ms = 1},
    {"Vertices, scrolling a million", {"1", "end", "3"}, "down", 1},
    {"Vertices, a page a frame", .repeated = "page_down"},
    {"Wireframe view of all 1,000", {"1", "f2"}},
    {"Closed again", {"f2", "f2", "f2", "f2", "f1"}, .target_ms = 0.01},
};

static void press(Overlay *overlay, const char *key) {
    Input input = {.kind = INPUT_KEY, .action = ACTION_PRESS};
    STRING_COPY(input.key, key);
    overlay_take_input(overlay, &input);
}

/* The seconds that the overlay took. */
static double run_frame(Overlay *overlay, const char *key) {
    Error error;
    if (!offscreen_frame(overlay->session, overlay->session->host.frame, NULL, &error)) exit(report_failure(&error));
    double start = clock_thread_seconds();
    if (key) press(overlay, key);
    overlay_note_frame(overlay);
    overlay_draw(overlay);
    if (overlay->failed) exit(EXIT_FAILURE);
    return clock_thread_seconds() - start;
}

static void run_cases(Overlay *overlay) {
    puts("| Overlay | Mean ms | Worst ms | Target |\n|---|---|---|---|");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t key = 0; key < COUNT_OF(cases[i].keys) && cases[i].keys[key]; key++)
            run_frame(overlay, cases[i].keys[key]);
        for (int frame = 0; frame < WARM_UP; frame++) run_frame(overlay, cases[i].repeated);
        double total = 0, worst = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            double ms = 1000 * run_frame(overlay, cases[i].repeated);
            total += ms, worst = MAX(worst, ms);
        }
        printf("| %s | %.4f | %.3f |", cases[i].name, total / FRAMES, worst);
        if (cases[i].target_ms)
            printf(" %g, %s", cases[i].target_ms, total / FRAMES <= cases[i].target_ms ? "met" : "MISSED");
        puts(" |");
    }
}

int main(int count, char **arguments) {
    setenv("GALLIUM_NOOP", "1", true);
    char *words[] = {"vaolab", "run", OVERLAY_SCENE, "--size", count > 1 ? arguments[1] : "1920x1080"};
    Options options;
    Error error;
    report_start();
    if (!options_parse(&options, COUNT_OF(words), words, &error)) return report_failure(&error);
    Session session;
    Overlay overlay;
    session_start(&session, &options, stdout);
    overlay_start(&overlay, &session, true);
    run_frame(&overlay, NULL);
    run_cases(&overlay);
    overlay_close(&overlay);
    session_close(&session);
    json_decref(options.values);
    return EXIT_FINE;
}
