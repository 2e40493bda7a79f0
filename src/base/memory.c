#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char ADVICE[] = " If the scene needs that much, raise --script-memory.";

static size_t live_bytes, limit = SIZE_MAX;
static long successes_left, failures_left;

static bool within_limit(double growth) { return growth <= 0 || (double)live_bytes + growth <= (double)limit; }

static bool permitted(size_t count, size_t size, size_t old_bytes) {
    if (failures_left && successes_left-- <= 0) return failures_left--, false;
    size_t bytes;
    return !__builtin_mul_overflow(count, size, &bytes) && bytes <= PTRDIFF_MAX &&
           within_limit((double)bytes - (double)old_bytes);
}

/* Filling a large fresh block is mostly page faults, and huge pages take 512 times fewer. The advice covers the whole
 * mapping, since realloc cannot remap one that was split. */
static void advise_huge_pages(void *block) {
    size_t size = malloc_usable_size(block);
    if (size < (size_t)4 << 20) return;
    size_t lead = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - lead, lead + size, MADV_HUGEPAGE);
}

static void *counted(void *block, size_t old_bytes, size_t count, size_t size, Error *error) {
    advise_huge_pages(block);
    if (block) live_bytes += malloc_usable_size(block) - old_bytes;
    else error_set(error, "out-of-memory", "out of memory for %.0f bytes.", (double)count * (double)size);
    if (!block && limit != SIZE_MAX && !within_limit((double)count * (double)size - (double)old_bytes))
        error_append(error, "%s", ADVICE);
    return block;
}

void *memory_allocate(size_t count, size_t size, Error *error) {
    void *block = permitted(count, size, 0) ? calloc(MAX(count * size, 1), 1) : NULL;
    return counted(block, 0, count, size, error);
}

void *memory_resize(void *block, size_t count, size_t size, Error *error) {
    size_t old_bytes = malloc_usable_size(block);
    void *resized = permitted(count, size, old_bytes) ? realloc(block, MAX(count * size, 1)) : NULL;
    return counted(resized, old_bytes, count, size, error);
}

void *memory_copy(const void *bytes, size_t size, Error *error) {
    void *copy = memory_resize(NULL, size, 1, error);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *memory_copy_string(const char *string, Error *error) { return memory_copy(string, strlen(string) + 1, error); }

void memory_free(void *block) {
    live_bytes -= malloc_usable_size(block);
    free(block);
}

void *memory_exchange(void *block, size_t old_size, size_t size) {
    void *result = NULL;
    if (!size) free(block);
    else if (size <= old_size || permitted(size, 1, old_size)) result = block ? realloc(block, size) : malloc(size);
    if (result || !size) live_bytes += size - old_size;
    return result;
}

void memory_return_unused(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void memory_set_limit(size_t bytes) { limit = bytes; }

bool memory_has_room(size_t bytes, Error *error) {
    return within_limit((double)bytes) || FAIL(error, "out-of-memory", "out of memory for %zu bytes.%s", bytes, ADVICE);
}

size_t memory_live_bytes(void) { return live_bytes; }

void memory_fail_after(long successes) { memory_fail_run(successes, successes >= 0); }

long memory_fail_run(long successes, long failures) {
    long unused = failures_left;
    successes_left = successes, failures_left = failures;
    return unused;
}
