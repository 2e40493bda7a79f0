/* What GL's state is, so that calls that would change nothing are dropped. All binding goes through here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { CULL_NONE, CULL_BACK, CULL_FRONT } Cull;
typedef enum { BLEND_NONE, BLEND_ALPHA, BLEND_PREMULTIPLIED, BLEND_ADD, BLEND_MULTIPLY } Blend;
extern const char *const cull_names[], *const blend_names[]; /* NULL-terminated */

/* Bytes only, so that it has no padding and can be hashed. */
typedef struct {
    uint8_t cull, blend;
    bool depth_test, depth_write, wireframe;
    bool mirrored; /* clockwise faces are the front */
} RenderState;

#define RENDER_STATE_DEFAULT ((RenderState){.depth_test = true, .depth_write = true})

enum { STATE_TEXTURE_UNITS = 48 };

/* For a new context. */
void state_start(void);
void state_forget_bindings(void);

void state_set(RenderState state);
void state_use_program(unsigned program, bool sets_point_size);
void state_bind_vao(unsigned vao);

/* Leaves `unit` active if it binds. With `compare`, lookups compare depths, as a shadow sampler needs. */
void state_bind_texture(unsigned unit, unsigned target, unsigned texture, bool compare);

/* Binds the texture on the active unit, to fill it or set its parameters. */
void state_edit_texture(unsigned target, unsigned texture);

/* With `marker` as the restart index, or 0 for no restarts. */
void state_set_restart(uint32_t marker);
