/* The URIs of glTF: percent-encoded paths, and data. */
#pragma once

#include "base/text.h"

void uri_encode(const char *path, Text *out);

/* A percent sign with no two hex digits after it stands for itself. Refuses every scheme but `file`. */
bool uri_to_path(const char *uri, char path[PATH_SIZE], Error *error);

bool uri_is_data(const char *uri);

/* The bytes of a base64 data URI, from memory_allocate. */
uint8_t *uri_data(const char *uri, size_t *size, Error *error);
