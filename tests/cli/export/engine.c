/* An engine that knows nothing of vaolab. It draws the export in the working directory with main.vert and main.frag,
 * and writes the picture to picture.rgba, bottom row first. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>

#include "mesh.h"

enum { SIDE = 96, MOST_TEXT = 1 << 16 };

static void require(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static size_t read_into(void *bytes, size_t room, const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    size_t size = fread(bytes, 1, room, file);
    fclose(file);
    return size;
}

static void open_context(void) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "EGL");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "the context");
}

static void attach_storage(GLenum attachment, GLenum format) {
    GLuint storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static void attach_shader(GLuint program, GLenum stage, const char *inputs_path, const char *path) {
    static char inputs[MOST_TEXT], body[MOST_TEXT], log[MOST_TEXT];
    inputs[inputs_path ? read_into(inputs, MOST_TEXT - 1, inputs_path) : 0] = '\0';
    body[read_into(body, MOST_TEXT - 1, path)] = '\0';
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){"#version 330 core\n", inputs, body}, NULL);
    glCompileShader(shader);
    GLsizei complaints;
    glGetShaderInfoLog(shader, MOST_TEXT, &complaints, log);
    require(!complaints, log);
    glAttachShader(program, shader);
}

static GLuint upload(const char *path, size_t size) {
    void *bytes = malloc(size + 1);
    require(bytes && read_into(bytes, size + 1, path) == size, "the size in the header is the file's");
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    free(bytes);
    return buffer;
}

int main(void) {
    open_context();
    GLuint framebuffer, program = glCreateProgram();
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_storage(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach_storage(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glViewport(0, 0, SIDE, SIDE);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    attach_shader(program, GL_VERTEX_SHADER, "inputs.glsl", "main.vert");
    attach_shader(program, GL_FRAGMENT_SHADER, NULL, "main.frag");
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "the link");
    GLuint vertices = upload("vertices.bin", MESH_VERTEX_BYTES), indices = upload("indices.bin", MESH_INDEX_BYTES);
    glUseProgram(program);
    glBindVertexArray(mesh_create_vao(program, vertices, indices));
    for (size_t i = 0; i < MESH_RANGE_COUNT; i++) {
        mesh_draw(program, &mesh_ranges[i]);
        printf("%s\n", mesh_ranges[i].name);
    }

    static unsigned char pixels[SIDE * SIDE * 4];
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(glGetError() == GL_NO_ERROR, "GL raised no error");
    FILE *picture = fopen("picture.rgba", "wb");
    require(picture && fwrite(pixels, sizeof pixels, 1, picture) == 1 && fclose(picture) == 0, "picture.rgba");
    return 0;
}
