/* A window and its input, through GLFW. */
#include "platform/surface.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdio.h>

#include "base/array.h"
#include "base/text.h"

typedef struct {
    Surface surface;
    GLFWwindow *glfw;
    char title[TITLE_SIZE], dropped[PATH_SIZE];
    ARRAY(Input) inputs;
    size_t inputs_taken;
    double x, y, pixels_per_point;
    int modifiers;
} Window;

static void queue(GLFWwindow *glfw, Input input) {
    Window *window = glfwGetWindowUserPointer(glfw);
    input.x = window->x, input.y = window->y;
    input.shift = window->modifiers & GLFW_MOD_SHIFT;
    input.control = window->modifiers & GLFW_MOD_CONTROL;
    input.alt = window->modifiers & GLFW_MOD_ALT;
    Error dropped;
    (void)array_push(&window->inputs, input, &dropped);
}

static void name_key(int key, int scancode, char *out, size_t size) {
    static const struct {
        int key;
        const char *name;
    } names[] = {{GLFW_KEY_SPACE, "space"},
                 {GLFW_KEY_ESCAPE, "escape"},
                 {GLFW_KEY_ENTER, "enter"},
                 {GLFW_KEY_KP_ENTER, "enter"},
                 {GLFW_KEY_TAB, "tab"},
                 {GLFW_KEY_BACKSPACE, "backspace"},
                 {GLFW_KEY_INSERT, "insert"},
                 {GLFW_KEY_DELETE, "delete"},
                 {GLFW_KEY_RIGHT, "right"},
                 {GLFW_KEY_LEFT, "left"},
                 {GLFW_KEY_DOWN, "down"},
                 {GLFW_KEY_UP, "up"},
                 {GLFW_KEY_PAGE_UP, "page_up"},
                 {GLFW_KEY_PAGE_DOWN, "page_down"},
                 {GLFW_KEY_HOME, "home"},
                 {GLFW_KEY_END, "end"},
                 {GLFW_KEY_LEFT_SHIFT, "shift"},
                 {GLFW_KEY_RIGHT_SHIFT, "shift"},
                 {GLFW_KEY_LEFT_CONTROL, "control"},
                 {GLFW_KEY_RIGHT_CONTROL, "control"},
                 {GLFW_KEY_LEFT_ALT, "alt"},
                 {GLFW_KEY_RIGHT_ALT, "alt"}};
    const char *name = glfwGetKeyName(key, scancode);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].key == key) name = names[i].name;
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25) snprintf(out, size, "f%d", key - GLFW_KEY_F1 + 1);
    else string_copy(out, size, name ? name : "unknown");
}

static InputAction action_of(int action) {
    return action == GLFW_PRESS ? ACTION_PRESS : action == GLFW_REPEAT ? ACTION_REPEAT : ACTION_RELEASE;
}

static void on_key(GLFWwindow *glfw, int key, int scancode, int action, int modifiers) {
    /* X11 gives the modifiers from before the event. */
    static const int keys[] = {GLFW_KEY_LEFT_SHIFT,  GLFW_KEY_LEFT_CONTROL,  GLFW_KEY_LEFT_ALT,
                               GLFW_KEY_RIGHT_SHIFT, GLFW_KEY_RIGHT_CONTROL, GLFW_KEY_RIGHT_ALT};
    static const int bits[] = {GLFW_MOD_SHIFT, GLFW_MOD_CONTROL, GLFW_MOD_ALT};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i] == key) modifiers = action == GLFW_RELEASE ? modifiers & ~bits[i % 3] : modifiers | bits[i % 3];
    ((Window *)glfwGetWindowUserPointer(glfw))->modifiers = modifiers;
    Input input = {.kind = INPUT_KEY, .action = action_of(action)};
    name_key(key, scancode, input.key, sizeof input.key);
    queue(glfw, input);
}

/* Which key gives a question mark depends on the keyboard's language, so it comes as a key of its own. */
static void on_character(GLFWwindow *glfw, unsigned code) {
    if (code != '?') return;
    queue(glfw, (Input){.kind = INPUT_KEY, .action = ACTION_PRESS, .key = "?"});
    queue(glfw, (Input){.kind = INPUT_KEY, .action = ACTION_RELEASE, .key = "?"});
}

static void on_button(GLFWwindow *glfw, int button, int action, int modifiers) {
    ((Window *)glfwGetWindowUserPointer(glfw))->modifiers = modifiers;
    /* GLFW numbers left, right and middle as we do. */
    if (button < BUTTON_COUNT)
        queue(glfw, (Input){.kind = INPUT_BUTTON, .action = action_of(action), .button = (Button)button});
}

static void on_move(GLFWwindow *glfw, double x, double y) {
    Window *window = glfwGetWindowUserPointer(glfw);
    double ratio = window->pixels_per_point;
    Input input = {.kind = INPUT_MOVE, .dx = x * ratio - window->x, .dy = y * ratio - window->y};
    window->x = x * ratio, window->y = y * ratio;
    queue(glfw, input);
}

static void on_wheel(GLFWwindow *glfw, double x, double y) {
    queue(glfw, (Input){.kind = INPUT_WHEEL, .dx = x, .dy = y});
}

static void on_drop(GLFWwindow *glfw, int count, const char **paths) {
    Window *window = glfwGetWindowUserPointer(glfw);
    if (count > 0 && STRING_COPY(window->dropped, paths[0]))
        queue(glfw, (Input){.kind = INPUT_DROP, .path = window->dropped});
}

static void on_expose(GLFWwindow *glfw) { queue(glfw, (Input){.kind = INPUT_EXPOSE}); }

static void measure(Window *window) {
    int width, height, points;
    float scale;
    glfwGetWindowSize(window->glfw, &points, NULL);
    glfwGetFramebufferSize(window->glfw, &width, &height);
    glfwGetWindowContentScale(window->glfw, &scale, NULL);
    bool shown = width > 0 && height > 0 && !glfwGetWindowAttrib(window->glfw, GLFW_ICONIFIED);
    window->surface.width = shown ? (size_t)width : 0;
    window->surface.height = shown ? (size_t)height : 0;
    window->surface.scale = scale;
    window->pixels_per_point = points > 0 ? (double)width / points : 1;
}

/* Measuring is a round trip to the display server, so it waits for a change. */
static void on_size(GLFWwindow *glfw, int width, int height) {
    (void)width, (void)height;
    measure(glfwGetWindowUserPointer(glfw));
}

static void on_iconify(GLFWwindow *glfw, int iconified) { on_size(glfw, iconified, 0); }

static void on_scale(GLFWwindow *glfw, float x, float y) {
    (void)x, (void)y;
    measure(glfwGetWindowUserPointer(glfw));
    on_expose(glfw);
}

static bool fail_with_glfw(const char *what, Error *error) {
    const char *reason = NULL;
    glfwGetError(&reason);
    return FAIL(error, "no-gl", "%s (%s). `vaolab render` and `--headless` need no display.", what,
                reason ? reason : "no reason given");
}

static bool create(Window *window, int width, int height, bool in_points, Error *error) {
    /* First with reset notification, then without, then any version at all. */
    for (int attempt = 0; attempt < 3 && !window->glfw; attempt++) {
        glfwDefaultWindowHints();
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, in_points);
        glfwWindowHint(GLFW_DEPTH_BITS, 0);
        glfwWindowHint(GLFW_STENCIL_BITS, 0);
        glfwWindowHintString(GLFW_X11_CLASS_NAME, "vaolab");
        if (attempt < 1) glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
        if (attempt < 2) {
            glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
            glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
            glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        }
        window->glfw = glfwCreateWindow(width, height, window->title, NULL, NULL);
    }
    if (!window->glfw) return fail_with_glfw("cannot open a window with OpenGL", error);
    glfwSetWindowUserPointer(window->glfw, window);
    glfwSetKeyCallback(window->glfw, on_key);
    glfwSetCharCallback(window->glfw, on_character);
    glfwSetMouseButtonCallback(window->glfw, on_button);
    glfwSetCursorPosCallback(window->glfw, on_move);
    glfwSetScrollCallback(window->glfw, on_wheel);
    glfwSetDropCallback(window->glfw, on_drop);
    glfwSetWindowRefreshCallback(window->glfw, on_expose);
    glfwSetFramebufferSizeCallback(window->glfw, on_size);
    glfwSetWindowIconifyCallback(window->glfw, on_iconify);
    glfwSetWindowContentScaleCallback(window->glfw, on_scale);
    glfwMakeContextCurrent(window->glfw);
    glfwSwapInterval(1);
    int monitor_count;
    GLFWmonitor **monitors = glfwGetMonitors(&monitor_count);
    window->surface.refresh_rate = 60;
    for (int i = 0; i < monitor_count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode) window->surface.refresh_rate = MAX(window->surface.refresh_rate, mode->refreshRate);
    }
    measure(window);
    return true;
}

/* A window that is destroyed reports no releases. */
static void release_all(GLFWwindow *glfw) {
    for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_LAST; key++)
        if (glfwGetKey(glfw, key) == GLFW_PRESS) on_key(glfw, key, 0, GLFW_RELEASE, 0);
    for (int button = 0; button < BUTTON_COUNT; button++)
        if (glfwGetMouseButton(glfw, button) == GLFW_PRESS) on_button(glfw, button, GLFW_RELEASE, 0);
}

/* GLFW ties a context to its window, so the window is replaced by one in the same place. */
static bool renew(Surface *surface, Error *error) {
    Window *window = (Window *)surface;
    int x, y, width, height;
    glfwGetWindowPos(window->glfw, &x, &y);
    glfwGetWindowSize(window->glfw, &width, &height);
    bool maximized = glfwGetWindowAttrib(window->glfw, GLFW_MAXIMIZED);
    bool focused = glfwGetWindowAttrib(window->glfw, GLFW_FOCUSED);
    release_all(window->glfw);
    glfwDestroyWindow(window->glfw);
    window->glfw = NULL;
    if (!create(window, width, height, false, error)) return false;
    glfwSetWindowPos(window->glfw, x, y);
    glfwSetWindowAttrib(window->glfw, GLFW_FOCUS_ON_SHOW, focused);
    if (maximized) glfwMaximizeWindow(window->glfw);
    glfwShowWindow(window->glfw);
    return true;
}

static void present(Surface *surface) { glfwSwapBuffers(((Window *)surface)->glfw); }

static void wait(Surface *surface, double seconds) {
    Window *window = (Window *)surface;
    if (window->inputs_taken == window->inputs.count) window->inputs_taken = window->inputs.count = 0;
    if (seconds > 0 && !window->inputs.count) glfwWaitEventsTimeout(seconds);
    else glfwPollEvents();
    surface->closed = glfwWindowShouldClose(window->glfw);
}

static bool next_input(Surface *surface, Input *input) {
    Window *window = (Window *)surface;
    if (window->inputs_taken == window->inputs.count) return false;
    *input = window->inputs.items[window->inputs_taken++];
    return true;
}

static void close_window(Surface *surface) {
    glfwTerminate();
    array_free(&((Window *)surface)->inputs);
    memory_free(surface);
}

static void retitle(Surface *surface, const char *title) {
    Window *window = (Window *)surface;
    STRING_COPY(window->title, title);
    glfwSetWindowTitle(window->glfw, title);
}

Surface *surface_open_window(const char *title, size_t width, size_t height, bool in_points, Error *error) {
    static const SurfaceCalls calls = {glfwGetProcAddress, renew, present, wait, next_input, close_window, retitle};
    Window *window = memory_allocate(1, sizeof *window, error);
    if (!window) return NULL;
    window->surface = (Surface){.calls = &calls, .is_window = true};
    STRING_COPY(window->title, title);
    if ((glfwInit() || fail_with_glfw("cannot reach a display", error)) &&
        create(window, (int)width, (int)height, in_points, error)) {
        glfwShowWindow(window->glfw);
        return &window->surface;
    }
    close_window(&window->surface);
    return NULL;
}
