#include "gpu/gpu.h"

#include <glad/gl.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "gpu/state.h"

enum { LARGE_BYTES = 1 << 20, RECYCLING_REACH = 64 };

static GpuInfo info;
static ARRAY(GpuName) dropped;
static bool was_reset, aside;
static GLuint timer;

const GpuInfo *gpu_info(void) { return &info; }

static size_t integer(GLenum what) {
    GLint value = 0;
    glGetIntegerv(what, &value);
    return (size_t)value;
}

bool gpu_start(const Surface *surface, Error *error) {
    info = (GpuInfo){.epoch = info.epoch + 1, .vaos_built = info.vaos_built, .uploaded_bytes = info.uploaded_bytes};
    dropped.count = 0;
    was_reset = false;
    timer = 0;
    if (!gladLoadGL(surface->calls->load))
        return FAIL(error, "no-gl", "the driver's OpenGL functions cannot be loaded.");
    STRING_COPY(info.version, (const char *)glGetString(GL_VERSION));
    STRING_COPY(info.renderer, (const char *)glGetString(GL_RENDERER));
    if (!GLAD_GL_VERSION_3_3 || !(integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT))
        return FAIL(error, "no-gl",
                    "vaolab needs OpenGL 3.3 or later in the core profile, but found \"%s\" on %s. Update the driver.",
                    info.version, info.renderer);
    info.attribute_slots = integer(GL_MAX_VERTEX_ATTRIBS);
    info.texture_units = MIN(integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS), STATE_TEXTURE_UNITS);
    info.texture_side = MIN(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_RENDERBUFFER_SIZE));
    info.samples = integer(GL_MAX_SAMPLES);
    state_start();
    return true;
}

bool gpu_was_reset(void) {
    /* The driver says so only until its own reset is complete, which may be just once. */
    was_reset = was_reset || (GLAD_GL_ARB_robustness && glGetGraphicsResetStatusARB() != GL_NO_ERROR);
    return was_reset;
}

void gpu_fake_reset(void) { was_reset = true; }

void gpu_collect(void) {
    if (!dropped.count) return;
    size_t bytes_before = info.bytes;
    ARRAY_EACH (name, &dropped) {
        switch (name->kind) {
        case GPU_BUFFER: glDeleteBuffers(1, &name->id); break;
        case GPU_VAO: glDeleteVertexArrays(1, &name->id); break;
        case GPU_PROGRAM: glDeleteProgram(name->id); break;
        case GPU_TEXTURE: glDeleteTextures(1, &name->id); break;
        case GPU_FRAMEBUFFER: glDeleteFramebuffers(1, &name->id); break;
        default: glDeleteRenderbuffers(1, &name->id); break;
        }
        if (name->aside) continue;
        info.live[name->kind]--;
        info.bytes -= name->bytes;
    }
    dropped.count = 0;
    /* Drivers keep copies in aligned blocks of our heap, and glibc before 2.38 rarely reuses the holes that those
     * leave. */
    if (bytes_before - info.bytes >= LARGE_BYTES * 8) memory_return_unused();
    /* GL will hand these names out again. */
    state_forget_bindings();
}

bool gpu_check(const char *doing, Error *error) {
    GLenum code = glGetError();
    if (code == GL_NO_ERROR) return true;
    /* A lost context may never stop raising errors, so the draining has an end. */
    for (int i = 0; i < 16 && glGetError() != GL_NO_ERROR;) i++;
    if (code == GL_OUT_OF_MEMORY) return FAIL(error, "out-of-memory", "the GPU ran out of memory while %s.", doing);
    return FAIL(error, "gl-error", "GL raised error 0x%04X while %s. This is a fault in vaolab or the driver.", code,
                doing);
}

void gpu_timer_start(void) {
    if (!timer) glGenQueries(1, &timer);
    glBeginQuery(GL_TIME_ELAPSED, timer);
}

double gpu_timer_finish(void) {
    GLuint64 nanoseconds = 0;
    glEndQuery(GL_TIME_ELAPSED);
    glGetQueryObjectui64v(timer, GL_QUERY_RESULT, &nanoseconds);
    return (double)nanoseconds * 1e-6;
}

void gpu_set_aside(bool on) { aside = on; }

bool gpu_name_is_live(const GpuName *name) { return name->id && name->epoch == info.epoch; }

void gpu_name_create(GpuName *name, GpuKind kind) {
    gpu_name_drop(name);
    *name = (GpuName){.epoch = info.epoch, .kind = kind, .aside = aside};
    switch (kind) {
    case GPU_BUFFER: glGenBuffers(1, &name->id); break;
    case GPU_VAO: glGenVertexArrays(1, &name->id), info.vaos_built += !aside; break;
    case GPU_PROGRAM: name->id = glCreateProgram(); break;
    case GPU_TEXTURE: glGenTextures(1, &name->id); break;
    case GPU_FRAMEBUFFER: glGenFramebuffers(1, &name->id); break;
    default: glGenRenderbuffers(1, &name->id); break;
    }
    info.live[kind] += !aside;
}

void gpu_name_create_buffer(GpuName *name, size_t bytes) {
    for (size_t back = 1; bytes >= LARGE_BYTES && back <= MIN(dropped.count, RECYCLING_REACH); back++) {
        GpuName *old = &dropped.items[dropped.count - back];
        if (old->kind != GPU_BUFFER || old->bytes != bytes) continue;
        *name = *old;
        *old = dropped.items[--dropped.count];
        return;
    }
    gpu_name_create(name, GPU_BUFFER);
}

void gpu_name_set_bytes(GpuName *name, size_t bytes) {
    if (!name->aside) info.bytes += bytes - name->bytes;
    name->bytes = bytes;
}

/* The queue is outside the memory limit, since a script that has reached that must still be able to let go. */
static bool make_room_to_drop(void) {
    if (dropped.count < dropped.capacity) return true;
    size_t capacity = MAX(dropped.capacity * 2, 64);
    GpuName *items = realloc(dropped.items, capacity * sizeof *items);
    if (items) dropped.items = items, dropped.capacity = capacity;
    return items != NULL;
}

void gpu_name_drop(GpuName *name) {
    /* A new context reuses the old one's numbers, so deleting a stale name would hit a live object. */
    if (gpu_name_is_live(name) && make_room_to_drop()) dropped.items[dropped.count++] = *name;
    *name = (GpuName){0};
}

void gpu_count_upload(size_t bytes) { info.uploaded_bytes += aside ? 0 : bytes; }
