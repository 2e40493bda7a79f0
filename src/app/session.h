/* What every command that draws is made of: a context, the picture, and the script that is live. */
#pragma once

#include "app/options.h"
#include "platform/watcher.h"
#include "script/script.h"

/* The step of the clock when there is no window. */
#define FIXED_STEP (1.0 / 60)

typedef struct {
    Host host; /* first, so that its callback can find the session */
    const Options *options;
    char file[PATH_SIZE];
    Surface *surface;
    Target *canvas;
    Script *script; /* NULL until one has loaded */
    bool halted;    /* by an error: it is drawn, but no longer called */

    /* What the canvas shows. */
    uint64_t drawn_revision;
    FrameRequest drawn;
    bool last_draw_succeeded;

    /* For reload.c. */
    bool has_problem; /* the last load failed, or the script is halted */
    Error problem;
    FileSet failed_reads; /* of that load */
    FileSet watched;
    uint64_t watched_read_count;
    Watcher watcher;
    bool file_is_new; /* the live script is another file's, so the next inherits nothing from it */
} Session;

/* ---- session.c ---- */

/* Starts no GL. Close the session even if a later step fails. */
void session_start(Session *session, const Options *options, FILE *output);
void session_close(Session *session);

/* Makes the context and the canvas, unless they are made. */
bool session_open_surface(Session *session, bool window, Error *error);

/* Gives the window the file's name. */
void session_retitle(Session *session);

/* The reload transaction. The file runs in a fresh state, is updated once and draws a frame; only then does it replace
 * the live script, and `loaded` is emitted. Otherwise the live one is as it was, and `failed_reads` has what was read.
 */
bool session_load(Session *session, double dt, Error *error);

/* Hands the script its events, then calls vl.update. */
bool session_update(Session *session, double dt, Error *error);

/* Whether a frame drawn now could differ from the canvas. */
bool session_is_stale(const Session *session);

/* Draws into the canvas. With `gpu_ms` it also waits for the GPU. */
bool session_draw(Session *session, double *gpu_ms, Error *error);

/* The end of a frame: if the context was lost, or the script asked for that, makes a new one and draws again. */
bool session_recover(Session *session, bool *recovered, Error *error);

bool canvas_save(Target *canvas, const char *path, Error *error);

/* ---- reload.c: a live run, in which errors are emitted and the session goes on ---- */

/* Tries session_load. True if the script was replaced. */
bool session_reload(Session *session);

/* Makes the session follow another script or model, and tries to load that. True if it did. */
bool session_open_file(Session *session, const char *path);

/* Reloads or relinks if files were saved. True if that put something new on show. */
bool session_follow_saves(Session *session);

/* Stops calling the script until the next save, and reports why. */
void session_halt(Session *session, const Error *error);

/* The error that stands between the files and the picture, or NULL. */
const Error *session_problem(const Session *session);
