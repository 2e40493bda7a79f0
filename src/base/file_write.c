#include "base/file.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

typedef bool Writer(FILE *stream, const void *context, Error *error);

static bool fail_to_write(const char *path, Error *error) {
    return FAIL(error, "file-write", "cannot write \"%s\": %s.", path, strerror(errno));
}

static bool make_parent_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool there = file_exists(path) || mkdir(path, 0777) == 0;
        *slash = '/';
        if (!there) return false;
    }
    return true;
}

/* What a symbolic link points at is replaced, not the link, even if that does not exist yet. */
static bool follow_links(char target[PATH_SIZE], const char *path) {
    enum { MOST_LINKS = 40 };
    errno = ENAMETOOLONG;
    if (!string_copy(target, PATH_SIZE, path)) return false;
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_SIZE] = {0};
        if (readlink(target, link, sizeof link - 1) < 0) return true;
        size_t kept = link[0] == '/' ? 0 : (size_t)(path_name(target) - target);
        errno = ENAMETOOLONG;
        if (!string_copy(target + kept, PATH_SIZE - kept, link)) return false;
    }
    errno = ELOOP;
    return false;
}

static bool write_and_close(FILE *stream, const char *path, Writer *write, const void *context, Error *error) {
    if (!stream) return fail_to_write(path, error);
    bool written = write(stream, context, error);
    if (ferror(stream)) written = fail_to_write(path, error);
    if (fclose(stream) != 0 && written) written = fail_to_write(path, error);
    return written;
}

bool file_write_with(const char *path, Writer *write, const void *context, Error *error) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    /* A device or pipe cannot be replaced, only written to. */
    if (!path[0] || (exists && !S_ISREG(status.st_mode)))
        return write_and_close(fopen(path, "wbe"), path, write, context, error);

    char target[PATH_SIZE], temporary[PATH_SIZE + 32];
    if (!follow_links(target, path) || !make_parent_folders(target)) return fail_to_write(path, error);
    snprintf(temporary, sizeof temporary, "%.*s.vaolab-%d.part", (int)(path_name(target) - target), target, getpid());

    /* Ctrl-C waits until the temporary file is gone. */
    sigset_t stops, before;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, &before);
    FILE *stream = fopen(temporary, "wbe");
    /* A private file stays private. Where this fails, the file system has no permissions. */
    if (stream && exists) fchmod(fileno(stream), status.st_mode & ACCESSPERMS);
    bool written = write_and_close(stream, path, write, context, error) &&
                   (rename(temporary, target) == 0 || fail_to_write(path, error));
    if (!written) unlink(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return written;
}

typedef struct {
    const void *bytes;
    size_t size;
} Span;

static bool write_span(FILE *stream, const void *context, Error *error) {
    (void)error;
    const Span *span = context;
    return span->size == 0 || fwrite(span->bytes, 1, span->size, stream) == span->size;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
    return file_write_with(path, write_span, &(Span){bytes, size}, error);
}
