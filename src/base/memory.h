/* The core's allocator: it checks sizes, reports failure as an Error, counts live bytes and can be made to fail. */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* `count` zeroed items. A count of 0 still gives a block. */
void *memory_allocate(size_t count, size_t size, Error *error);

/* Like realloc: new bytes are not zeroed, and `block` (which may be NULL) is untouched on failure. */
void *memory_resize(void *block, size_t count, size_t size, Error *error);

void *memory_copy(const void *bytes, size_t size, Error *error);
char *memory_copy_string(const char *string, Error *error);
void memory_free(void *block);

/* Gives the pages of the heap's free blocks back to the system. */
void memory_return_unused(void);

/* Bytes allocated here and not yet freed. */
size_t memory_live_bytes(void);

/* Makes allocations fail that would take the live bytes past this. SIZE_MAX is no limit. */
void memory_set_limit(size_t bytes);

/* Fails if that many more bytes, which someone else is to allocate, would pass the limit. */
bool memory_has_room(size_t bytes, Error *error);

/* Like realloc, and counted with the rest, for an allocator that knows its sizes. A size of 0 frees. */
void *memory_exchange(void *block, size_t old_size, size_t size);

/* For tests: lets `successes` allocations through, then fails one. A negative number cancels. */
void memory_fail_after(long successes);

/* The same for several failures in a row, as Lua tries twice. Gives how many of the last call's never happened. */
long memory_fail_run(long successes, long failures);
