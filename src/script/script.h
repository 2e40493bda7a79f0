/* One run of a script: a Lua state and the world that it builds. No function here raises; all return errors. */
#pragma once

#include <stdio.h>

#include "base/event.h"
#include "platform/surface.h"
#include "scene/world.h"

/* What scripts see of the program around them. It outlives them all. */
typedef struct Host {
    size_t width, height, samples; /* of the picture */
    double time, mouse[2];
    size_t frame;
    double frame_ms;
    double timeout;       /* seconds for one call into Lua; 0 for no limit */
    size_t memory_limit;  /* bytes for one script, Lua's and ours together */
    json_t *options;      /* the command line */
    json_t *held_keys;    /* an object with their names as its keys */
    json_t *choices;      /* what the user has set the controls to, or NULL; see bind_controls.c */
    size_t overlay_bytes; /* of memory, which vl.stats leaves out */
    FILE *output;         /* for a command's result */
    bool (*need_gpu)(struct Host *host, Error *error); /* starts GL, unless it is running */
} Host;

static inline FrameRequest host_frame_request(const Host *host, Target *canvas) {
    return (FrameRequest){canvas, host->width, host->height, host->time, {host->mouse[0], host->mouse[1]}, false};
}

typedef struct lua_State lua_State;

/* A value's name that its program never mentions. A pass's program may yet use it, so the warning waits. */
typedef struct {
    char name[NAME_SIZE];
    Error warning;
} Doubt;

typedef struct Script {
    Host *host;
    World *world;
    FileSet reads;       /* a change to one of these needs a reload; each program has its own files */
    uint64_t read_count; /* moves on whenever those, or a program's, may have changed */
    json_t *controls;    /* by name, or NULL */
    bool quits, loses_context;
    int exit_status;

    /* The rest is for this folder. */
    lua_State *lua;
    Error error;   /* for the running binding to fill before bind_raise */
    Values values; /* scratch for the running binding, as are the next two */
    Text text;
    ARRAY(double) numbers;
    ARRAY(Doubt) doubts;
    Target *canvas;  /* for captures */
    View asked_view; /* vl.camera as the script last set it while loading */
    bool loading;
    bool finalizer_failed;         /* only the first is reported */
    struct Inspection *inspection; /* only the overlay has one */
    EventListener listener;
    json_t *events;               /* not yet delivered */
    size_t owned_bytes;           /* against the host's limit */
    bool starved;                 /* Lua was refused memory during this call */
    char starved_file[PATH_SIZE]; /* where, if that is known */
    int starved_line;
    size_t lua_bytes, native_bytes_told;
} Script;

/* ---- script.c ---- */

Script *script_open(Host *host, Error *error);
void script_close(Script *script);

/* Runs `function` in protected mode, under the time and memory limits, with `context` as a light userdata at 1. */
bool script_call(Script *script, int (*function)(lua_State *lua), void *context, Error *error);

/* Adds all that it has read, its programs' files included. */
void script_list_files(const Script *script, FileSet *files);

/* Warns now of the values that no program uses. script_call ends with this. */
void script_settle_doubts(Script *script);

/* Runs a full garbage collection, which releases what the script has dropped. */
void script_collect(Script *script);

/* ---- script_run.c ---- */

/* Runs a scene script, or the viewer if `path` is a model. `previous`, which may be NULL, is the script that this one
 * is to replace: it hands on vl.persist and the camera, and is not changed. */
bool script_load(Script *script, const char *path, Script *previous, Error *error);

/* Calls the function that a built-in module returns, with the host's options. */
bool script_run_module(Script *script, const char *module, Error *error);

/* Gives vl.on_event what has happened since the last call. */
bool script_deliver_events(Script *script, Error *error);

/* Calls vl.update, if there is one. */
bool script_update(Script *script, double dt, Error *error);

bool script_resize(Script *script, Error *error);

/* Calls vl.on_key or vl.on_mouse. `taken` tells whether that returned true. */
bool script_input(Script *script, const Input *input, bool *taken, Error *error);
