/* Bytes that the GPU mirrors. Meshes share them, and copy one only to change it. */
#pragma once

#include "base/object.h"

typedef enum { USAGE_STATIC, USAGE_DYNAMIC, USAGE_STREAM } Usage;
extern const char *const usage_names[]; /* NULL-terminated */

typedef struct {
    Object object;
    uint8_t *bytes;
    size_t size, capacity;
    size_t dirty_start, dirty_end; /* what changed since the last upload; empty when they are equal */
} Buffer;

/* A copy of `bytes`, or zeros if that is NULL. */
Buffer *buffer_create(const void *bytes, size_t size, Error *error);

/* Takes over a block from memory_allocate, even on failure. */
Buffer *buffer_adopt(void *bytes, size_t size, Error *error);

/* Makes `*buffer` safe to change, by replacing it with a copy if it is shared. */
bool buffer_own(Buffer **buffer, Error *error);

/* Makes room, so that buffer_resize up to `size` cannot fail. */
bool buffer_reserve(Buffer *buffer, size_t size, Error *error);

/* New bytes are zero. */
bool buffer_resize(Buffer *buffer, size_t size, Error *error);

/* Notes that these bytes changed. */
void buffer_touch(Buffer *buffer, size_t start, size_t size);
