#include "gpu/probe.h"

#include <glad/gl.h>

static GLuint query;

void probe_begin(Target *target, size_t x, size_t y) {
    target_begin(target, NULL, false);
    glGenQueries(1, &query);
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)x, (GLint)(target->height - 1 - y), 1, 1);
}

void probe_end(void) {
    glDisable(GL_SCISSOR_TEST);
    glDeleteQueries(1, &query);
}

void probe_watch(void) { glBeginQuery(GL_SAMPLES_PASSED, query); }

bool probe_was_hit(void) {
    GLuint samples = 0;
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    return samples > 0;
}
