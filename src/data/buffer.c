#include "data/buffer.h"

#include <string.h>

#include "base/array.h"

const char *const usage_names[] = {"static", "dynamic", "stream", NULL};

static void destroy(void *self) { memory_free(((Buffer *)self)->bytes); }

Buffer *buffer_adopt(void *bytes, size_t size, Error *error) {
    Buffer *buffer = object_create(sizeof *buffer, destroy, error);
    if (!buffer) {
        memory_free(bytes);
        return NULL;
    }
    buffer->bytes = bytes;
    buffer->size = buffer->capacity = size;
    return buffer;
}

Buffer *buffer_create(const void *bytes, size_t size, Error *error) {
    void *block = bytes ? memory_copy(bytes, size, error) : memory_allocate(size, 1, error);
    return block ? buffer_adopt(block, size, error) : NULL;
}

bool buffer_own(Buffer **buffer, Error *error) {
    if ((*buffer)->object.references == 1) return true;
    Buffer *copy = buffer_create((*buffer)->bytes, (*buffer)->size, error);
    if (!copy) return false;
    object_release(*buffer);
    *buffer = copy;
    return true;
}

bool buffer_reserve(Buffer *buffer, size_t size, Error *error) {
    return size <= buffer->capacity || array_grow(&buffer->bytes, &buffer->capacity, size, 1, error);
}

bool buffer_resize(Buffer *buffer, size_t size, Error *error) {
    if (!buffer_reserve(buffer, size, error)) return false;
    if (size > buffer->size) {
        memset(buffer->bytes + buffer->size, 0, size - buffer->size);
        buffer_touch(buffer, buffer->size, size - buffer->size);
    }
    buffer->size = size;
    return true;
}

void buffer_touch(Buffer *buffer, size_t start, size_t size) {
    bool clean = buffer->dirty_start == buffer->dirty_end;
    buffer->dirty_start = clean ? start : MIN(buffer->dirty_start, start);
    buffer->dirty_end = clean ? start + size : MAX(buffer->dirty_end, start + size);
}
