/* Model files to CPU meshes. Files are untrusted: docs/models.md lists what is read, the limits and the error codes. */
#pragma once

#include "data/model.h"

/* Whether the extension, in any letter case, is that of a model format. */
bool import_is_model(const char *path);

/* Every file that is tried, even a missing one, goes into `reads`, which may be NULL. An error is located at `path`.
 * Warnings are emitted as events, and only if the model loads. A valid file may have no parts, and an empty box. */
Model *import_model(const char *path, FileSet *reads, Error *error);
