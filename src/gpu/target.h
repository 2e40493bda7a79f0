/* Render targets. The picture that reaches a window or a PNG is one too, so there is one rendering path. */
#pragma once

#include "data/texture.h"
#include "gpu/gpu.h"

/* The least that GL 3.3 lets a driver offer. */
enum { TARGET_MAX_COLORS = 8 };

enum { TARGET_MAX_SAMPLES = 64 };

typedef struct {
    size_t width, height; /* 0 follows the picture's size, times `scale` */
    double scale;
    PixelFormat colors[TARGET_MAX_COLORS];
    size_t color_count;
    bool depth;
    size_t samples; /* 0 or 1 for none; more than the driver has gives its most */
    Sampling sampling;
} TargetDescription;

typedef struct {
    Object object;
    TargetDescription description;
    size_t width, height;
    Texture *colors[TARGET_MAX_COLORS], *depth;
    GpuName framebuffer;                                        /* over the textures */
    GpuName multisampled, sample_stores[TARGET_MAX_COLORS + 1]; /* drawn to first, if it has samples */
} Target;

Target *target_create(const TargetDescription *description, Error *error);

/* One rgba8 colour and depth, at the picture's size. */
Target *target_create_canvas(size_t samples, Error *error);

/* Makes the GL objects for a picture of this size, if they are not made. New ones are cleared. */
bool target_prepare(Target *target, size_t picture_width, size_t picture_height, Error *error);

bool target_has_texture(const Target *target, const Texture *texture);

/* The rest need a prepared target. */

/* Starts drawing to it. Clears the colours unless `color` is NULL, and the depth if `depth`. */
void target_begin(Target *target, const float color[4], bool depth);

/* Brings the textures up to date with what was drawn. */
void target_end(Target *target);

/* One of its textures, top row first: bytes for rgba8, else floats. */
Image *target_read(Target *target, const Texture *texture, Error *error);

/* Reads one pixel, which waits for all drawing to end. */
void target_wait(Target *target);

/* Copies its first colour to `other`, which has the same size and no samples, or to the window if that is NULL. */
void target_copy(Target *target, Target *other);
