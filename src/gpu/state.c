#include "gpu/state.h"

#include <glad/gl.h>
#include <string.h>

const char *const cull_names[] = {"none", "back", "front", NULL};
const char *const blend_names[] = {"none", "alpha", "premultiplied", "add", "multiply", NULL};

static const unsigned UNKNOWN = ~0U;

static struct {
    RenderState render;
    unsigned program, vao, active_unit, comparing_sampler;
    struct {
        unsigned target, texture;
        bool compare;
    } units[STATE_TEXTURE_UNITS];
    uint32_t restart;
    bool point_size;
} now;

void state_start(void) {
    memset(&now, 0, sizeof now);
    now.render.depth_write = true;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
}

void state_forget_bindings(void) {
    now.program = now.vao = UNKNOWN;
    for (int i = 0; i < STATE_TEXTURE_UNITS; i++) now.units[i].texture = UNKNOWN;
}

static void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

static void set_blend(Blend blend) {
    /* Alpha accumulates as coverage, so that blending over an opaque picture leaves it opaque. */
    static const GLenum factors[][4] = {
        [BLEND_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_PREMULTIPLIED] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_ADD] = {GL_SRC_ALPHA, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ZERO, GL_ZERO, GL_ONE},
    };
    enable(GL_BLEND, blend != BLEND_NONE);
    if (blend) glBlendFuncSeparate(factors[blend][0], factors[blend][1], factors[blend][2], factors[blend][3]);
}

void state_set(RenderState state) {
    RenderState old = now.render;
    if (state.cull != old.cull) {
        enable(GL_CULL_FACE, state.cull != CULL_NONE);
        glCullFace(state.cull == CULL_FRONT ? GL_FRONT : GL_BACK);
    }
    if (state.blend != old.blend) set_blend(state.blend);
    if (state.depth_test != old.depth_test) enable(GL_DEPTH_TEST, state.depth_test);
    if (state.depth_write != old.depth_write) glDepthMask(state.depth_write);
    if (state.wireframe != old.wireframe) glPolygonMode(GL_FRONT_AND_BACK, state.wireframe ? GL_LINE : GL_FILL);
    if (state.mirrored != old.mirrored) glFrontFace(state.mirrored ? GL_CW : GL_CCW);
    now.render = state;
}

void state_use_program(unsigned program, bool sets_point_size) {
    if (program != now.program) glUseProgram(now.program = program);
    /* With this on, a shader that does not write gl_PointSize gives points of undefined size. */
    if (sets_point_size != now.point_size) enable(GL_PROGRAM_POINT_SIZE, now.point_size = sets_point_size);
}

void state_bind_vao(unsigned vao) {
    if (vao != now.vao) glBindVertexArray(now.vao = vao);
}

static unsigned comparing_sampler(void) {
    if (now.comparing_sampler) return now.comparing_sampler;
    glGenSamplers(1, &now.comparing_sampler);
    glSamplerParameteri(now.comparing_sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(now.comparing_sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(now.comparing_sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(now.comparing_sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return now.comparing_sampler;
}

void state_bind_texture(unsigned unit, unsigned target, unsigned texture, bool compare) {
    if (compare != now.units[unit].compare) glBindSampler(unit, compare ? comparing_sampler() : 0);
    now.units[unit].compare = compare;
    if (texture == now.units[unit].texture && target == now.units[unit].target) return;
    if (unit != now.active_unit) glActiveTexture(GL_TEXTURE0 + (now.active_unit = unit));
    glBindTexture(now.units[unit].target = target, now.units[unit].texture = texture);
}

void state_edit_texture(unsigned target, unsigned texture) {
    state_bind_texture(now.active_unit, target, texture, now.units[now.active_unit].compare);
}

void state_set_restart(uint32_t marker) {
    if (marker == now.restart) return;
    enable(GL_PRIMITIVE_RESTART, marker != 0);
    glPrimitiveRestartIndex(now.restart = marker);
}
