/* The floor: w1 to w4 sorted, culled and instanced by hand in C, with nothing of vaolab and no checks.
 * floor WORKLOAD prints "workload median_ms"; BENCH_PNG=path saves the picture. */
#include <glad/gl.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <cglm/cglm.h>
#include <lauxlib.h>
#include <lualib.h>
#include <malloc.h>
#include <png.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIZE = 512, MESHES = 100, PROGRAMS = 4, MAX_OBJECTS = 100000, FRAMES = 41 };

typedef struct {
    vec3 position, normal;
} Vertex;

typedef struct {
    mat4 model;
    vec4 color;
} Instance;

typedef struct {
    float x, y;
    int key; /* program * MESHES + mesh */
} Object;

static const char *name;
static mat4 view_projection;
static GLuint vaos[MESHES], programs[PROGRAMS], stream;
static Object objects[MAX_OBJECTS];
static Instance instances[MAX_OBJECTS];
static int count, list[MAX_OBJECTS], listed;
static bool sorts, culls;
static lua_State *lua;

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "floor: %s\n", what);
    exit(1);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static int random_below(int limit) {
    static int64_t seed = 1;
    seed = seed * 16807 % 2147483647;
    return (int)(seed % limit);
}

static void open_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "no EGL");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    require(context && eglMakeCurrent(display, NULL, NULL, context) && gladLoadGL(eglGetProcAddress), "no context");
    GLuint framebuffer, stores[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, stores);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, stores[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8, SIZE, SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  stores[i]);
    }
    glViewport(0, 0, SIZE, SIZE);
    glClearColor(0, 0, 0, 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glm_perspective(glm_rad(60), 1, 1, 500, view_projection);
    glm_translate_z(view_projection, -90);
}

static GLuint make_program(double tint) {
    char fragment[256];
    snprintf(fragment, sizeof fragment,
             "#version 330 core\nin vec4 shade; out vec4 frag; void main() { frag = shade * vec4(%.6f, 1, 1, 1); }",
             tint);
    const char *sources[] = {
        "#version 330 core\nlayout(location=0) in vec3 pos; layout(location=1) in vec3 normal;\n"
        "layout(location=2) in vec4 color; layout(location=3) in mat4 model; uniform mat4 viewproj; out vec4 shade;\n"
        "void main() { vec3 n = mat3(model) * normal;\n"
        "shade = vec4(color.rgb * (0.3 + 0.7 * max(dot(n, vec3(0.36, 0.48, 0.8)), 0.0)), color.a);\n"
        "gl_Position = viewproj * (model * vec4(pos, 1)); }",
        fragment};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "viewproj"), 1, GL_FALSE, *view_projection);
    return program;
}

static GLuint make_buffer(GLenum target, size_t size, const void *bytes) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static void point(GLuint location, int size, int stride, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, stride, (void *)offset);
    glVertexAttribDivisor(location, location >= 2);
}

static GLuint make_box(int kind) {
    int steps[] = {kind % 5, kind / 5 % 5, kind / 25 % 4};
    vec3 half = {0.3 - 0.02 * steps[0], 0.3 - 0.02 * steps[1], 0.3 - 0.02 * steps[2]};
    Vertex vertices[24] = {0};
    uint16_t indices[36];
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3, sign = face % 2 ? -1 : 1;
        for (int corner = 0; corner < 4; corner++) {
            Vertex *vertex = &vertices[face * 4 + corner];
            vertex->normal[axis] = sign;
            vertex->position[axis] = sign * half[axis];
            vertex->position[u] = sign * half[u] * (corner == 1 || corner == 2 ? 1 : -1);
            vertex->position[v] = half[v] * (corner >= 2 ? 1 : -1);
        }
        for (int i = 0; i < 6; i++) indices[face * 6 + i] = face * 4 + (int[]){0, 1, 2, 0, 2, 3}[i];
    }
    GLuint vao;
    glGenVertexArrays(1, &vao);
    glBindVertexArray(vao);
    make_buffer(GL_ARRAY_BUFFER, sizeof vertices, vertices);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    point(0, 3, sizeof(Vertex), 0);
    point(1, 3, sizeof(Vertex), sizeof(vec3));
    return vao;
}

/* T * Ry(angle) * Rx(atan(3/4)) */
static void place(int i, float x, float y, float z, float angle) {
    float s = sinf(angle), c = cosf(angle);
    glm_mat4_copy((mat4){{c, 0, -s, 0}, {0.6F * s, 0.8F, 0.6F * c, 0}, {0.8F * s, -0.6F, 0.8F * c, 0}, {x, y, z, 1}},
                  instances[i].model);
}

static void make_scene(int columns, int rows, double gap) {
    count = columns * rows;
    for (int i = 0; i < count; i++) {
        int row = i / columns, mesh = sorts ? random_below(MESHES) : 0, program = sorts ? random_below(PROGRAMS) : 0;
        objects[i] = (Object){(i % columns - (columns - 1) / 2.0) * gap, (row - (rows - 1) / 2.0) * gap,
                              program * MESHES + mesh};
        place(i, objects[i].x, objects[i].y, 0, i % 628 * 0.01);
        glm_vec4_copy((vec4){0.4 + i % 7 * 0.1, 0.4 + i % 5 * 0.15, 0.4 + i % 3 * 0.3, 1}, instances[i].color);
    }
    for (int i = 0; i < (sorts ? MESHES : 1); i++) vaos[i] = make_box(i);
    for (int i = 0; i < (sorts ? PROGRAMS : 1); i++) programs[i] = make_program(1 - 0.2 * i);
    stream = make_buffer(GL_ARRAY_BUFFER, count * sizeof(Instance), NULL);
}

static int set_node(lua_State *state) {
    place(*(int *)luaL_checkudata(state, 1, "Node"), luaL_checknumber(state, 2), luaL_checknumber(state, 3),
          luaL_checknumber(state, 4), luaL_checknumber(state, 5));
    return 0;
}

static int new_node(lua_State *state) {
    *(int *)lua_newuserdatauv(state, sizeof(int), 0) = luaL_checkinteger(state, 1);
    luaL_setmetatable(state, "Node");
    return 1;
}

/* Leaves the script's update function on top. */
static void open_script(void) {
    lua = luaL_newstate();
    luaL_openlibs(lua);
    luaL_newmetatable(lua, "Node");
    luaL_newlib(lua, ((luaL_Reg[]){{"set", set_node}, {NULL, NULL}}));
    lua_setfield(lua, -2, "__index");
    lua_register(lua, "node", new_node);
    require(luaL_dofile(lua, FLOOR_SCRIPT) == LUA_OK, "the script failed");
}

static void choose(void) {
    listed = 0;
    if (culls) {
        vec4 planes[6];
        glm_frustum_planes(view_projection, planes);
        for (int i = 0; i < count; i++) {
            float x = objects[i].x, y = objects[i].y, r = 0.52F;
            if (glm_aabb_frustum((vec3[]){{x - r, y - r, -r}, {x + r, y + r, r}}, planes)) list[listed++] = i;
        }
    } else if (sorts) {
        int starts[MESHES * PROGRAMS + 1] = {0};
        for (int i = 0; i < count; i++) starts[objects[i].key + 1]++;
        for (int key = 0; key < MESHES * PROGRAMS; key++) starts[key + 1] += starts[key];
        for (; listed < count; listed++) list[starts[objects[listed].key]++] = listed;
    } else {
        for (; listed < count; listed++) list[listed] = listed;
    }
}

static void frame(double time) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (lua) lua_pushvalue(lua, -1), lua_pushnumber(lua, time), lua_call(lua, 1, 0);
    if (!listed || lua || culls || sorts) {
        choose();
        glBindBuffer(GL_ARRAY_BUFFER, stream);
        Instance *out =
            glMapBufferRange(GL_ARRAY_BUFFER, 0, listed * sizeof *out, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
        for (int i = 0; i < listed; i++) out[i] = instances[list[i]];
        glUnmapBuffer(GL_ARRAY_BUFFER);
    }
    for (int start = 0, end; start < listed; start = end) {
        int key = objects[list[start]].key;
        for (end = sorts ? start : listed; end < listed && objects[list[end]].key == key;) end++;
        glUseProgram(programs[key / MESHES]);
        glBindVertexArray(vaos[key % MESHES]);
        for (int i = 0; i < 5; i++)
            point(2 + i, 4, sizeof(Instance), start * sizeof(Instance) + (i ? (i - 1) * 16 : 64));
        glDrawElementsInstanced(GL_TRIANGLES, 36, GL_UNSIGNED_SHORT, NULL, end - start);
    }
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[4]){0});
}

static void measure(void) {
    double sorted[FRAMES];
    frame(0), frame(0);
    for (int i = 0; i < FRAMES; i++) {
        double start = now();
        frame(i / 60.0);
        double ms = now() - start;
        int place_in_order = i;
        for (; place_in_order && sorted[place_in_order - 1] > ms; place_in_order--)
            sorted[place_in_order] = sorted[place_in_order - 1];
        sorted[place_in_order] = ms;
    }
    printf("%s %.4f\n", name, sorted[FRAMES / 2]);
}

static void save_picture(const char *path) {
    static uint8_t pixels[SIZE * SIZE * 4];
    png_image image = {.version = PNG_IMAGE_VERSION, .width = SIZE, .height = SIZE, .format = PNG_FORMAT_RGBA};
    frame(1);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(png_image_write_to_file(&image, path, 0, pixels, 0, NULL), "cannot write the picture");
}

int main(int argument_count, char **arguments) {
    require(argument_count == 2, "give a workload, w1 to w4");
    name = arguments[1];
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    open_context();
    sorts = strcmp(name, "w2") == 0, culls = strcmp(name, "w4") == 0;
    if (culls) make_scene(400, 250, 1.47);
    else make_scene(100, 100, 1);
    if (strcmp(name, "w3") == 0) open_script();
    measure();
    const char *picture = getenv("BENCH_PNG");
    if (picture) save_picture(picture);
    require(glGetError() == GL_NO_ERROR, "GL raised an error");
    return 0;
}
