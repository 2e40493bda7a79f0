/* Textures on the CPU: pixels, and how to sample them. */
#pragma once

#include "data/image.h"

typedef enum { FILTER_LINEAR, FILTER_NEAREST } Filter;
typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;
extern const char *const filter_names[], *const wrap_names[]; /* NULL-terminated */

typedef struct {
    Filter magnify, minify, between_mipmaps;
    Wrap wrap[2];
    bool mipmaps;
    bool srgb; /* the GPU turns the bytes into linear values as it samples */
} Sampling;

/* What a render target's texture holds. */
typedef enum {
    PIXELS_RGBA8,
    PIXELS_RGBA16F,
    PIXELS_RGBA32F,
    PIXELS_R16F,
    PIXELS_R32F,
    PIXELS_DEPTH,
} PixelFormat;
extern const char *const color_format_names[]; /* NULL-terminated; all but depth */

typedef struct {
    Object object;
    size_t width, height;
    Image *faces[6];    /* a cube's are +X, -X, +Y, -Y, +Z, -Z */
    size_t face_count;  /* 1, 6, or 0 for a render target's, which has no CPU copy */
    PixelFormat format; /* only for a render target's */
    Sampling sampling;
    uint64_t revision;
} Texture;

/* Shares the images. A cube's six must be squares of one size and kind. */
Texture *texture_create(Image *const *faces, size_t face_count, Sampling sampling, Error *error);

/* A texture to draw into. Its target sets the size. */
Texture *texture_create_attachment(PixelFormat format, Sampling sampling, Error *error);

/* Magenta and black squares, in place of a texture that could not be read. */
Texture *texture_create_stand_in(Error *error);
