/* The context as a whole. Every GL object is a cache of something on the CPU, stamped with the epoch of the context
 * that made it, so after a loss the same code that first made it makes it again. */
#pragma once

#include <stdint.h>

#include "platform/surface.h"

typedef enum {
    GPU_BUFFER,
    GPU_VAO,
    GPU_PROGRAM,
    GPU_TEXTURE,
    GPU_FRAMEBUFFER,
    GPU_RENDERBUFFER,
    GPU_KIND_COUNT
} GpuKind;

/* A zeroed one names nothing. */
typedef struct {
    unsigned id;
    uint32_t epoch;
    GpuKind kind;
    size_t bytes; /* of GPU memory, as far as we can tell */
    bool aside;   /* see gpu_set_aside */
} GpuName;

typedef struct {
    char version[128], renderer[128];
    size_t attribute_slots, texture_units, texture_side, samples;
    uint32_t epoch;
    size_t live[GPU_KIND_COUNT], bytes; /* in this context */
    size_t vaos_built, uploaded_bytes;  /* ever */
} GpuInfo;

const GpuInfo *gpu_info(void);

/* Loads GL from the surface's current context, and refuses anything but 3.3 or later in the core profile.
 * Begins a new epoch: all that earlier contexts held is forgotten, and is never touched again. */
bool gpu_start(const Surface *surface, Error *error);

/* Whether the driver says that the context was reset. */
bool gpu_was_reset(void);

/* Replaces the driver's answer until the next gpu_start, for drills and tests: Mesa's software drivers never reset. */
void gpu_fake_reset(void);

/* Deletes the objects that were dropped since the last call. */
void gpu_collect(void);

/* Fails if GL has raised an error since the last check. */
bool gpu_check(const char *doing, Error *error);

/* Times the GPU's work between the two calls. The second waits for it, and gives milliseconds. */
void gpu_timer_start(void);
double gpu_timer_finish(void);

/* While this is on, new objects and uploads stay out of gpu_info's counts: they are the overlay's, not the scene's. */
void gpu_set_aside(bool on);

bool gpu_name_is_live(const GpuName *name);

/* Makes a new GL object for `name`, dropping the one it had. */
void gpu_name_create(GpuName *name, GpuKind kind);

/* The same for a `name` that is not live. A large buffer takes over one of its size that was just dropped, so a mesh
 * that is made anew for each frame costs the driver no allocation. */
void gpu_name_create_buffer(GpuName *name, size_t bytes);

void gpu_name_set_bytes(GpuName *name, size_t bytes);

/* Queues the object for gpu_collect. It makes no GL call, so finalizers may use it. */
void gpu_name_drop(GpuName *name);

void gpu_count_upload(size_t bytes);
