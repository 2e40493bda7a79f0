#include "base/path.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

bool path_is_builtin(const char *path) { return string_starts_with(path, BUILTIN_ROOT); }

bool path_resolve(char out[PATH_SIZE], const char *named_by, const char *path, Error *error) {
    bool absolute = path[0] == '/' || path_is_builtin(path);
    int folder_length = named_by && !absolute ? (int)(path_name(named_by) - named_by) : 0;
    while (path[0] == '.' && (path[1] == '/' || path[1] == '\\') && path[2] != '/') path += 2;
    if (snprintf(out, PATH_SIZE, "%.*s%s", folder_length, named_by ? named_by : "", path) >= PATH_SIZE)
        return FAIL(error, "limit", "the path \"%.60s...\" is longer than %d bytes.", path, PATH_SIZE - 1);
    for (char *letter = out + folder_length; *letter; letter++)
        if (*letter == '\\') *letter = '/';
    return true;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path_name(path), '.');
    return dot && strcasecmp(dot, extension) == 0;
}
