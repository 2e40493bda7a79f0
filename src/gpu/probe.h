/* Asks whether draws reach one pixel, for picking. */
#pragma once

#include "gpu/target.h"

/* Until probe_end, draws go to this pixel of a prepared target, counted from its top left, and to no other. */
void probe_begin(Target *target, size_t x, size_t y);
void probe_end(void);

/* Whether a fragment passes the depth test between the two calls. The second waits for the GPU. */
void probe_watch(void);
bool probe_was_hit(void);
