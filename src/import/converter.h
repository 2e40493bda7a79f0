/* Reading through assimp or libdraco, in a child process that can neither crash nor hang this one.
 *
 * The child is `vaolab-assimp NAME MEMORY_BYTES`. Its standard input is the model, whose format and folder NAME gives.
 * It writes vertices and indices to CONVERTER_BINARY, and events to standard output, one a line: `read` with the `uri`
 * of each other file that it tries, `warning`, and last `error`, or `scene` with the `gltf` that describes those bytes.
 * The glTF reader then checks the result as it does any file. With DRACO_TASK for a name, see import/draco.h. */
#pragma once

#include <jansson.h>

#include "import/reader.h"

enum { CONVERTER_BINARY = 3 };

typedef struct {
    double seconds;
    size_t bytes;
} ConverterLimits;

ConverterLimits converter_limits(size_t file_size);

/* The child's glTF, with its bytes in `binary`. The caller releases both. */
json_t *converter_run(Import *import, const char *name, const Source *file, ConverterLimits limits, Source *binary,
                      Error *error);
