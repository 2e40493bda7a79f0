/* The overlay: toasts, the error banner, controls and the inspector. It is a second script, drawn over a copy of the
 * picture, and is not loaded until it has something to show. Its GL objects, events and changes are kept from the
 * scene's, so that a scene cannot tell that it is there. */
#pragma once

#include "app/session.h"
#include "script/inspection.h"

/* The model again in another layout, for the split. A zeroed one is empty. */
typedef struct {
    Host host;
    json_t *options;
    Script *script;
    Target *canvas;
    size_t drawn_frame; /* the session's that it matches */
} Packed;

typedef struct {
    Session *session;
    Inspection inspection;
    EventListener listener;
    Host host;
    Script *script; /* NULL until it is needed */
    Target *canvas;
    Packed packed;
    size_t noted_frame;
    bool enabled;                    /* there is a window, or --inspector asks for it */
    bool wanted;                     /* a toast is waiting */
    bool failed;                     /* so only a key loads it again */
    bool stale;                      /* it needs a new frame */
    bool hides_loads, toasts_images; /* which events get a toast */
    bool steps_once;                 /* though paused; the frame loop clears it */
} Overlay;

/* ---- overlay.c ---- */

/* Starts noting events, which is all that it costs until it shows. Call it before the first load. */
void overlay_start(Overlay *overlay, Session *session, bool is_window);
void overlay_close(Overlay *overlay);

/* True if the input is the overlay's. Otherwise its place becomes one in the scene's picture. */
bool overlay_take_input(Overlay *overlay, Input *input);

/* Call after each frame of the scene. */
void overlay_note_frame(Overlay *overlay);

bool overlay_is_stale(const Overlay *overlay);

/* The picture with the overlay over it: the session's own canvas if there is nothing to show. */
Target *overlay_draw(Overlay *overlay);

/* Ends what concerns the file that was open. */
void overlay_forget_file(Overlay *overlay);

/* Makes `host` the session's as it is now, without its limits, for a script of our own. */
void overlay_copy_host(Host *host, const Session *session);

/* ---- overlay_asks.c ---- */

/* Does what the user's input asked for. True if that ran the script again. */
bool overlay_carry_out(Overlay *overlay);

/* Once the frame is on screen: takes the screenshots that were asked for, and emits what the user did as events. */
void overlay_after_frame(Overlay *overlay);

/* ---- packed.c ---- */

/* Opens the session's model again in `layout`. On failure it is left empty. */
bool packed_load(Packed *packed, const Session *session, const char *layout, Error *error);

/* Draws it as the session's last frame was drawn, unless that has been done. */
bool packed_draw(Packed *packed, const Session *session, Error *error);

void packed_close(Packed *packed);
