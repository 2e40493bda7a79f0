/* What passes between the app and the overlay, a script that runs lua/vaolab/inspector and sees this as vaolab.live. */
#pragma once

#include "scene/lens.h"
#include "scene/survey.h"
#include "script/script.h"

/* In the order of the names that live.ask takes. */
typedef enum {
    ASK_PAUSE,
    ASK_STEP,
    ASK_FRAME_ALL,
    ASK_RELOAD,
    ASK_LOSE_CONTEXT,
    ASK_SCREENSHOT,
    ASK_SCREENSHOT_OVERLAY,
    ASK_RERUN,   /* a control that the script read while loading has changed */
    ASK_COMPARE, /* `layout` has changed */
    ASK_COUNT
} Ask;

enum { INSPECTION_FRAMES = 256 };

typedef struct Inspection {
    /* From the app. */
    const char *file;
    Script *scene, *packed; /* either may be NULL */
    Target *picture, *packed_picture;
    Target *scratch;      /* prepared at the picture's size, for picking */
    const Error *problem; /* or NULL */
    json_t *events;       /* not yet taken */
    float frame_ms[INSPECTION_FRAMES];
    size_t frames; /* ever noted in that ring */
    double scale, started_at;
    bool is_window, starts_open, paused, drawn;

    /* From the overlay. */
    bool asked[ASK_COUNT];
    Text layout;           /* to compare the model with; empty for none */
    json_t *announcements; /* events to emit */
    bool visible;
    double wake_at; /* when it needs another frame */
    double shift;   /* it shows the picture so many pixels further left */

    /* For the bindings. */
    Survey survey;
    Lens lens;
} Inspection;

/* ---- bind_live.c ---- */

/* Makes a fresh script the overlay. */
bool inspection_start(Script *overlay, Inspection *inspection, Error *error);

/* Has it paint a frame into its world. */
bool inspection_frame(Script *overlay, Error *error);

/* Offers it a key or a move of the mouse. `changed` tells whether it needs a frame now. */
bool inspection_input(Script *overlay, const Input *input, bool *taken, bool *changed, Error *error);

/* The script whose VAOs the panels show; NULL if none has loaded. */
static inline Script *inspection_subject(const Inspection *inspection) {
    return inspection->packed ? inspection->packed : inspection->scene;
}
