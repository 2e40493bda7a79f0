/* The commands. Each is given a started session. */
#pragma once

#include "app/session.h"

/* ---- live.c ---- */

bool command_run(Session *session, Error *error);

/* ---- offscreen.c ---- */

bool command_render(Session *session, Error *error);
bool command_check(Session *session, Error *error);

/* Loads the scene for frame 0, or advances it by one step of the fixed clock, and draws. See session_draw. */
bool offscreen_frame(Session *session, size_t frame, double *gpu_ms, Error *error);

/* ---- bench.c ---- */

bool command_bench(Session *session, Error *error);
