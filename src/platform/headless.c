/* A context with no display, through EGL. */
#include "platform/surface.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"

typedef struct {
    Surface surface;
    EGLDisplay display;
    EGLContext context;
} Headless;

#ifdef VAOLAB_SANITIZE
#include <dlfcn.h>

/* LeakSanitizer would blame what Mesa's modules hold once they are unloaded, so they stay. */
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
#endif

static bool create_context(Headless *headless, bool any_version) {
    /* Reset notification comes last so that it can be cut off: softpipe refuses it. */
    EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                           3,
                           EGL_CONTEXT_MINOR_VERSION,
                           3,
                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                           EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                           EGL_LOSE_CONTEXT_ON_RESET,
                           EGL_NONE};
    static const size_t cuts[] = {8, 6, 0};
    for (size_t i = 0; i < COUNT_OF(cuts) - !any_version && !headless->context; i++) {
        attributes[cuts[i]] = EGL_NONE;
        headless->context = eglCreateContext(headless->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    return headless->context && eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context);
}

static void destroy_context(Headless *headless) {
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (headless->context) eglDestroyContext(headless->display, headless->context);
    headless->context = NULL;
}

static bool try_display(Headless *headless, EGLenum platform, void *native, bool any_version) {
    headless->display = eglGetPlatformDisplay(platform, native, NULL);
    if (!headless->display || !eglInitialize(headless->display, NULL, NULL)) return false;
    if (eglBindAPI(EGL_OPENGL_API) && create_context(headless, any_version)) return true;
    destroy_context(headless);
    eglTerminate(headless->display);
    return false;
}

/* NVIDIA's driver is reached only through the device platform. */
static bool try_hardware(Headless *headless) {
    PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC query_string =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (!query_devices || !query_string || !query_devices(COUNT_OF(devices), devices, &count)) return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = query_string(devices[i], EGL_EXTENSIONS);
        bool software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (!software && try_display(headless, EGL_PLATFORM_DEVICE_EXT, devices[i], false)) return true;
    }
    return false;
}

static bool renew(Surface *surface, Error *error) {
    destroy_context((Headless *)surface);
    return create_context((Headless *)surface, false) ||
           FAIL(error, "no-gl", "EGL could not make a new context (error 0x%04X).", (unsigned)eglGetError());
}

static void present(Surface *surface) { (void)surface; }

static void wait(Surface *surface, double seconds) {
    (void)surface;
    clock_sleep(seconds);
}

static bool next_input(Surface *surface, Input *input) {
    (void)surface, (void)input;
    return false;
}

static void close_headless(Surface *surface) {
    Headless *headless = (Headless *)surface;
    destroy_context(headless);
    eglTerminate(headless->display);
    eglReleaseThread();
    memory_free(headless);
}

Surface *surface_open_headless(size_t width, size_t height, Error *error) {
    static const SurfaceCalls calls = {eglGetProcAddress, renew, present, wait, next_input, close_headless, NULL};
    Headless *headless = memory_allocate(1, sizeof *headless, error);
    if (!headless) return NULL;
    headless->surface = (Surface){.calls = &calls, .width = width, .height = height, .scale = 1, .refresh_rate = 60};
    if (try_hardware(headless) || try_display(headless, EGL_PLATFORM_SURFACELESS_MESA, NULL, true))
        return &headless->surface;
    memory_free(headless);
    error_set(
        error, "no-gl",
        "EGL found no OpenGL driver. Install your GPU's, or Mesa's (libegl-mesa0 and libgl1-mesa-dri on Debian).");
    return NULL;
}
