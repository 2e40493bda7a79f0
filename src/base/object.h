/* Reference-counted objects, and the counters that give out identities and revisions. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

/* The first member of every shared struct. */
typedef struct Object {
    size_t references;
    uint64_t serial;             /* the identity: never reused, unlike an address or a GL name */
    void (*destroy)(void *self); /* frees what the object holds, not the object; may be NULL */
    void *cache;                 /* an Object that a higher layer derived from this one; released with it */
    void *cache_entry;           /* see asset_cache.h */
} Object;

/* A zeroed object of `size` bytes with one reference. */
void *object_create(size_t size, void (*destroy)(void *self), Error *error);

/* Both accept NULL. */
void *object_retain(const void *object);
void object_release(const void *object);

/* Stores a new reference to `object` in the pointer at `slot` and releases what was there. */
void object_assign(void *slot, const void *object);

/* The serial, or 0 for NULL. */
uint64_t object_serial(const void *object);

/* A number greater than all before it. Every change that could alter a picture takes one, so a frame needs drawing
 * exactly when revision_latest has moved. */
uint64_t revision_next(void);
uint64_t revision_latest(void);
