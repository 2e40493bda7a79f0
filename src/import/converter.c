#include "import/converter.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "import/gltf.h"
#include "import/uri.h"

#define PROGRAM "vaolab-assimp"

typedef struct {
    Import *import;
    pid_t id;
    int input, events, events_end, binary; /* -1 while closed */
    Text line;                             /* the start of the next event */
    json_t *scene;
} Child;

ConverterLimits converter_limits(size_t file_size) {
    return (ConverterLimits){20 + (double)file_size / (1 << 20), ((size_t)2 << 30) + 64 * file_size};
}

static bool fail_to_start(int number, Error *error) {
    return FAIL(error, "converter-failed", "cannot start " PROGRAM ", which reads this format: %s.", strerror(number));
}

static bool find_program(char path[PATH_SIZE], Error *error) {
    char self[PATH_SIZE] = {0};
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return fail_to_start(errno, error);
    if (!path_resolve(path, self, PROGRAM, error)) return false;
    if (!file_exists(path) && !path_resolve(path, self, "../libexec/vaolab/" PROGRAM, error)) return false;
    return file_exists(path) || FAIL(error, "converter-failed",
                                     "this format needs the program " PROGRAM
                                     ", which is neither beside vaolab nor at \"%s\". Install vaolab again.",
                                     path);
}

/* Above the numbers that the child's copies get, so that making one cannot close another. */
static int raised(int descriptor) {
    if (descriptor < 0) return -1;
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, CONVERTER_BINARY + 1);
    close(descriptor);
    return copy;
}

static bool open_channels(Child *child, const Source *file, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return fail_to_start(errno, error);
    child->events = ends[0], child->events_end = raised(ends[1]);
    child->binary = raised(memfd_create("geometry", MFD_CLOEXEC));
    child->input =
        raised(file->is_file ? fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0) : memfd_create("model", MFD_CLOEXEC));
    if (child->events_end < 0 || child->binary < 0 || child->input < 0) return fail_to_start(errno, error);
    return file->is_file || write(child->input, file->bytes, file->size) == (ssize_t)file->size ||
           fail_to_start(ENOMEM, error);
}

/* Not fork: the driver's threads may hold locks. */
static bool start(Child *child, const char *name, size_t memory_limit, Error *error) {
    char program[PATH_SIZE], limit[32];
    if (!find_program(program, error)) return false;
    snprintf(limit, sizeof limit, "%zu", memory_limit);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, child->input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child->events_end, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child->binary, CONVERTER_BINARY);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int failure =
        posix_spawn(&child->id, program, &actions, NULL, (char *[]){program, (char *)name, limit, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(child->events_end);
    child->events_end = -1;
    return !failure || fail_to_start(failure, error);
}

static bool hear(Child *child, Error *error) {
    json_t *event = json_loadb(child->line.chars, child->line.length, 0, NULL);
    const char *kind = gltf_string(event, "event"), *code = gltf_string(event, "code");
    const char *message = gltf_string(event, "message");
    char path[PATH_SIZE];
    bool fine = true;
    if (string_equal(kind, "read"))
        fine = uri_to_path(gltf_string(event, "uri"), path, error) && file_set_add(child->import->reads, path, error);
    if (string_equal(kind, "warning"))
        import_warn(child->import, string_equal(code, "material-missing") ? "material-missing" : "model-skipped", "%s",
                    message);
    if (string_equal(kind, "error")) fine = FAIL(error, code, "%s", message);
    if (string_equal(kind, "scene") && !child->scene) child->scene = json_incref(json_object_get(event, "gltf"));
    json_decref(event);
    child->line.length = 0;
    return fine;
}

static bool hear_all(Child *child, const char *bytes, const char *end, Error *error) {
    while (bytes < end) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        text_append(&child->line, bytes, (size_t)((newline ? newline : end) - bytes));
        if (!text_check(&child->line, error) || (newline && !hear(child, error))) return false;
        bytes = newline ? newline + 1 : end;
    }
    return true;
}

/* Until the child closes its output. A signal only costs a turn of the loop. */
static bool listen_to(Child *child, double seconds, Error *error) {
    for (double deadline = clock_now() + seconds; clock_now() < deadline;) {
        import_tick(child->import);
        if (poll(&(struct pollfd){.fd = child->events, .events = POLLIN}, 1, 100) <= 0) continue;
        char bytes[1 << 16];
        ssize_t count = read(child->events, bytes, sizeof bytes);
        if (count == 0) return true;
        if (count > 0 && !hear_all(child, bytes, bytes + count, error)) return false;
    }
    return FAIL(error, "limit",
                "reading it did not finish within the limit of %.0f s. The file may be damaged; try it as GLB.",
                seconds);
}

static bool finish(Child *child, ConverterLimits limits, Error *error) {
    bool heard = listen_to(child, limits.seconds, error);
    int status = 0;
    /* One that is already dying keeps its own status. */
    kill(child->id, SIGKILL);
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR) continue;
    if (!heard || child->scene) return heard;
    if (WIFSIGNALED(status))
        return FAIL(error, "converter-failed",
                    PROGRAM " crashed on this file (%s), so it is probably damaged. Export it again.",
                    strsignal(WTERMSIG(status)));
    return FAIL(error, "converter-failed",
                PROGRAM " ended with status %d and no result. Check that libassimp is installed.", WEXITSTATUS(status));
}

json_t *converter_run(Import *import, const char *name, const Source *file, ConverterLimits limits, Source *binary,
                      Error *error) {
    Child child = {.import = import, .input = -1, .events = -1, .events_end = -1, .binary = -1};
    bool done =
        open_channels(&child, file, error) && start(&child, name, limits.bytes, error) && finish(&child, limits, error);
    if (done) {
        *binary =
            (Source){.is_file = true, .descriptor = child.binary, .size = (size_t)lseek(child.binary, 0, SEEK_END)};
        import->bytes_opened += binary->size;
        child.binary = -1;
    }
    int descriptors[] = {child.input, child.events, child.events_end, child.binary};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0) close(descriptors[i]);
    if (!done) json_decref(child.scene);
    text_free(&child.line);
    return done ? child.scene : NULL;
}

bool converted_read(Import *import, const Source *file, Model *model, Error *error) {
    Source binary = {0};
    json_t *scene = converter_run(import, import->path, file, converter_limits(file->size), &binary, error);
    bool done = scene && gltf_read_document(import, scene, (Span){&binary, 0, binary.size}, model, error);
    json_decref(scene);
    source_close(&binary);
    return done;
}
