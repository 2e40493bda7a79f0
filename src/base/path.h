/* File names, as text. Nothing here touches the disk. */
#pragma once

#include "base/error.h"

/* Files of lua/ and assets/ that are built into the program have paths such as "builtin:/assets/shaders/lit.vert". */
#define BUILTIN_ROOT "builtin:/"

bool path_is_builtin(const char *path);

/* `path` as seen from the folder of the file `named_by`, or as it is if that is NULL or `path` is absolute.
 * Backslashes count as separators, since people write them on Windows. */
bool path_resolve(char out[PATH_SIZE], const char *named_by, const char *path, Error *error);

/* The part after the last separator. */
const char *path_name(const char *path);

/* Compares without regard to case. `extension` includes its dot. */
bool path_has_extension(const char *path, const char *extension);
