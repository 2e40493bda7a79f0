/* For the importers' tests: a scratch folder, the warnings heard, and checks on what was loaded. */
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
#include "import/import.h"

static Error error;
static char warnings[8192], scratch[PATH_SIZE];

static void note_warning(json_t *event, void *context) {
    (void)context;
    const char *code = json_string_value(json_object_get(event, "code"));
    size_t length = strlen(warnings);
    if (code)
        snprintf(warnings + length, sizeof warnings - length, "%s [%s]\n",
                 json_string_value(json_object_get(event, "message")), code);
}

static int enter_scratch(void **state) {
    static EventListener listener = {.hear = note_warning};
    (void)state;
    event_listen(&listener);
    snprintf(scratch, sizeof scratch, "%s/vaolab-import-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int leave_scratch(void **state) {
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

/* Two pixels, one above the other. */
static inline void save_picture(const char *path) {
    Image *image = image_create(1, 2, 4, false, &error);
    memcpy(image->pixels, (uint8_t[]){10, 20, 30, 255, 40, 50, 60, 255}, 8);
    assert_true(image_save_png(image, path, &error));
    object_release(image);
}

/* The model lasts until the next call; NULL just releases the last. */
static inline Model *try_load(const char *path) {
    static Model *model;
    object_release(model);
    warnings[0] = '\0';
    return model = path ? import_model(path, NULL, &error) : NULL;
}

static inline Model *load(const char *path) {
    Model *model = try_load(path);
    if (!model) fail_msg("%s:%d: %s [%s]", error.file, error.line, error.message, error.code);
    return model;
}

static inline Mesh *load_mesh(const char *path) {
    Model *model = load(path);
    assert_true(model->parts.count > 0);
    return model->parts.items[0].mesh;
}

static inline void expect_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" is not in: %s", part, text);
}

static inline void expect_refusal(const char *path, const char *code, const char *part) {
    if (try_load(path)) fail_msg("%s loaded, but should fail with \"%s\"", path, part);
    expect_contains(error.message, part);
    assert_string_equal(error.code, code);
    assert_string_equal(error.file, path);
    assert_string_equal(warnings, "");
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

static inline bool was_read(const char *model_path, const char *path) {
    FileSet reads = {0};
    object_release(import_model(model_path, &reads, &error));
    bool found = false;
    ARRAY_EACH (file, &reads.files) found |= string_equal((*file)->path, path);
    file_set_free(&reads);
    return found;
}

/* The area of the triangles, taken as lying in XY: overlaps and flipped ones add to it. */
static inline double covered_area(const Mesh *mesh) {
    double area = 0, p[3][3];
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        for (size_t corner = 0; corner < 3; corner++)
            mesh_read(mesh, layout_find(mesh->layout, "position"), mesh_element(mesh, i + corner), 1, p[corner], 3);
        area += fabs((p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[1][1] - p[0][1]) * (p[2][0] - p[0][0])) / 2;
    }
    return area;
}

/* Each start of the file that is shorter than `shortest_whole` must be refused, and none may leak. */
static inline void expect_truncations_refused(const char *path, const void *bytes, size_t size, size_t shortest_whole) {
    try_load(NULL);
    size_t before = memory_live_bytes();
    for (size_t length = 0; length <= size; length++) {
        save(path, bytes, length);
        if ((try_load(path) != NULL) != (length >= shortest_whole))
            fail_msg("%s at %zu of %zu bytes: %s", path, length, size,
                     length < shortest_whole ? "loaded" : error.message);
        if (length < shortest_whole) assert_string_equal(error.file, path);
        try_load(NULL);
        assert_int_equal(memory_live_bytes(), before);
    }
}

/* Fails each allocation of a load in turn. */
static inline void expect_allocation_failures_handled(const char *path) {
    try_load(NULL);
    size_t before = memory_live_bytes();
    for (long successes = 0;; successes++) {
        FileSet reads = {0};
        memory_fail_after(successes);
        Model *model = import_model(path, &reads, &error);
        memory_fail_after(-1);
        object_release(model);
        file_set_free(&reads);
        assert_int_equal(memory_live_bytes(), before);
        if (model) assert_true(successes > 5);
        if (model) return;
        assert_string_equal(error.code, "out-of-memory");
    }
}
