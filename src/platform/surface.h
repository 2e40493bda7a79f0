/* Where a GL context comes from: a window, or nothing at all. Both look the same to the code that draws. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef enum { INPUT_KEY, INPUT_BUTTON, INPUT_MOVE, INPUT_WHEEL, INPUT_DROP, INPUT_EXPOSE } InputKind;
typedef enum { ACTION_RELEASE, ACTION_PRESS, ACTION_REPEAT } InputAction;
typedef enum { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE, BUTTON_COUNT } Button;

typedef struct {
    InputKind kind;
    InputAction action; /* keys and buttons */
    char key[16];       /* "a", "1", "space", "f1", "left" */
    Button button;
    double x, y;   /* the pointer, in framebuffer pixels from the top left */
    double dx, dy; /* how far it or the wheel moved */
    bool shift, control, alt;
    const char *path; /* a dropped file; valid until the next wait */
} Input;

enum { TITLE_SIZE = 512 };

typedef void (*GlFunction)(void);

typedef struct Surface Surface;

typedef struct {
    GlFunction (*load)(const char *name);
    /* Destroys the context, with all of its objects, and makes a new one current. */
    bool (*renew)(Surface *surface, Error *error);
    void (*present)(Surface *surface);
    /* Sleeps until there is input, for at most `seconds`, and brings the fields below up to date. */
    void (*wait)(Surface *surface, double seconds);
    bool (*next_input)(Surface *surface, Input *input);
    void (*close)(Surface *surface);
    void (*retitle)(Surface *surface, const char *title); /* only a window has this */
} SurfaceCalls;

struct Surface {
    const SurfaceCalls *calls;
    size_t width, height; /* of the framebuffer; 0 while minimised */
    double scale;         /* framebuffer pixels to a point of interface */
    double refresh_rate;  /* frames a second worth drawing */
    bool is_window, closed;
};

/* Both leave a context current: 3.3 core if there is one, else whatever there is, for gpu_start to describe.
 * A size `in_points` grows with the display's scale. */
Surface *surface_open_window(const char *title, size_t width, size_t height, bool in_points, Error *error);
Surface *surface_open_headless(size_t width, size_t height, Error *error);
