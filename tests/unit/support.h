/* For the unit tests: a scratch folder, the warnings heard, seeded numbers and common checks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/event.h"
#include "base/file.h"
#include "data/mesh.h"

static Error error;
static char warnings[8192], scratch[PATH_SIZE];

static inline void note_warning(json_t *event, void *context) {
    (void)context;
    const char *code = json_string_value(json_object_get(event, "code"));
    size_t length = strlen(warnings);
    if (code)
        snprintf(warnings + length, sizeof warnings - length, "%s [%s]\n",
                 json_string_value(json_object_get(event, "message")), code);
}

static inline int enter_scratch(void **state) {
    static EventListener listener = {.hear = note_warning};
    (void)state;
    event_listen(&listener);
    snprintf(scratch, sizeof scratch, "%s/vaolab-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline int leave_scratch(void **state) {
    (void)state;
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* A new file each time: truncating an old one makes some file systems wait for the disk. */
static inline void save(const char *path, const void *bytes, size_t size) {
    remove(path);
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    fclose(stream);
}

static inline const char *save_text(const char *path, const char *text) { return save(path, text, strlen(text)), path; }

static inline void expect_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" is not in: %s", part, text);
}

static inline void expect_layout(const Mesh *mesh, const char *expected) {
    Text text = {0};
    layout_print_short(mesh->layout, &text);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
}

static inline void expect_values(const Mesh *mesh, const char *name, size_t vertex, const double *expected,
                                 size_t count) {
    const Attribute *attribute = layout_find(mesh->layout, name);
    assert_non_null(attribute);
    double values[FORMAT_MAX_VALUES];
    mesh_read(mesh, attribute, vertex, 1, values, FORMAT_MAX_VALUES);
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i] - expected[i]) < 1e-3))
            fail_msg("%s[%zu] of vertex %zu is %g, not %g", name, i, vertex, values[i], expected[i]);
}

#define EXPECT_VERTEX(mesh, name, vertex, ...)                                                                         \
    expect_values(mesh, name, vertex, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

/* Checks that a call gave false or NULL, and the error's code and part of its message. */
#define EXPECT_FAILURE(result, wanted_code, part)                                                                      \
    do {                                                                                                               \
        assert_false(result);                                                                                          \
        assert_string_equal(error.code, wanted_code);                                                                  \
        expect_contains(error.message, part);                                                                          \
    } while (0)

/* Below `limit`, and the same in every run. */
static inline uint32_t random_below(uint32_t limit) {
    static uint64_t state = 2027;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

static inline double random_between(double low, double high) {
    return low + (high - low) * random_below(UINT32_MAX) / UINT32_MAX;
}

/* Fails each allocation of `attempt` in turn. It must say so and leak nothing. Gives the number of allocations. */
static inline long fail_each_allocation(bool (*attempt)(const void *context), const void *context) {
    size_t before = memory_live_bytes();
    for (long successes = 0;; successes++) {
        memory_fail_after(successes);
        bool done = attempt(context);
        memory_fail_after(-1);
        assert_int_equal(memory_live_bytes(), before);
        if (done) return successes;
        assert_string_equal(error.code, "out-of-memory");
    }
}
