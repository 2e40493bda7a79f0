#include "base/object.h"

#include <string.h>

static uint64_t last_serial, last_revision;

void *object_create(size_t size, void (*destroy)(void *self), Error *error) {
    Object *object = memory_allocate(1, size, error);
    if (object) *object = (Object){.references = 1, .serial = ++last_serial, .destroy = destroy};
    return object;
}

void *object_retain(const void *object) {
    Object *self = (Object *)object;
    if (self) self->references++;
    return self;
}

void object_release(const void *object) {
    Object *self = (Object *)object;
    if (!self || --self->references) return;
    if (self->destroy) self->destroy(self);
    object_release(self->cache);
    object_release(self->cache_entry);
    memory_free(self);
}

void object_assign(void *slot, const void *object) {
    void *old, *retained = object_retain(object);
    memcpy(&old, slot, sizeof old);
    memcpy(slot, &retained, sizeof retained);
    object_release(old);
}

uint64_t object_serial(const void *object) { return object ? ((const Object *)object)->serial : 0; }

uint64_t revision_next(void) { return ++last_revision; }

uint64_t revision_latest(void) { return last_revision; }
