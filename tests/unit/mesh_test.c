#include "support.h"

#include "data/mesh_lint.h"
#include "data/values.h"

/* Value k of vertex i is (i + k / 4) / 64, in every attribute. */
static Mesh *ramp(const char *layout_text, size_t count) {
    Layout *layout = layout_parse(layout_text, &error);
    Mesh *mesh = layout ? mesh_create(layout, count, &error) : NULL;
    object_release(layout);
    for (size_t i = 0; mesh && i < count * layout->attribute_count; i++) {
        double base = (double)(i % count), row[4] = {base / 64, (base + 0.25) / 64, (base + 0.5) / 64, 0};
        assert_true(mesh_write(mesh, &layout->attributes[i / count], i % count, 1, row, 4, &error));
    }
    return mesh;
}

static Mesh *repacked(const Mesh *mesh, const char *layout_text) {
    Layout *layout = mesh ? layout_parse(layout_text, &error) : NULL;
    Mesh *packed = layout ? mesh_repack(mesh, layout, &error) : NULL;
    object_release(layout);
    return packed;
}

#define SET_INDICES(mesh, type, ...)                                                                                   \
    mesh_set_indices(mesh, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})), type, &error)

static void bad_indices_are_named_and_change_nothing(void **state) {
    Mesh *mesh = ramp("position:vec3", 300);
    assert_true(SET_INDICES(mesh, INDEX_UINT8, 0, 255, 2));
    EXPECT_FAILURE(SET_INDICES(mesh, INDEX_AUTOMATIC, 0, 300, 301), "index-range",
                   "index 300 (entry 1) is past the last vertex, 299");
    EXPECT_FAILURE(SET_INDICES(mesh, INDEX_AUTOMATIC, 0, 1, 65535), "index-range", "restart = true");
    EXPECT_FAILURE(SET_INDICES(mesh, INDEX_AUTOMATIC, 0, 1, UINT32_MAX), "index-range", "restart = true");
    EXPECT_FAILURE(SET_INDICES(mesh, INDEX_AUTOMATIC, 0, 1, 2, 3), "index-count", "a multiple of 3");
    EXPECT_FAILURE(SET_INDICES(mesh, INDEX_UINT8, 0, 1, 256), "index-type", "reaches 255");
    EXPECT_FAILURE(mesh_resize(mesh, 255, &error), "index-range", "index 255");
    assert_true(mesh->index_count == 3 && mesh_element(mesh, 1) == 255 && mesh->vertex_count == 300);
    object_release(mesh);
}

static void the_restart_marker_is_never_a_vertex(void **state) {
    Mesh *mesh = ramp("position:float", 65537);
    mesh->mode = MODE_LINE_STRIP;
    assert_true(SET_INDICES(mesh, INDEX_AUTOMATIC, 0, 65535) && mesh->index_type == INDEX_UINT16);
    assert_true(SET_INDICES(mesh, INDEX_AUTOMATIC, 0, 65536) && mesh->index_type == INDEX_UINT32);
    mesh->restart = true;
    assert_true(SET_INDICES(mesh, INDEX_AUTOMATIC, 0, 65535) && mesh->index_type == INDEX_UINT32);
    assert_true(SET_INDICES(mesh, INDEX_UINT8, 0, 254, MESH_RESTART, 1, 2, 3));
    assert_memory_equal(mesh->indices->bytes, "\x00\xFE\xFF\x01\x02\x03", 6);
    assert_int_equal(mesh_primitive_count(mesh, 0, 6), 3);
    EXPECT_FAILURE(SET_INDICES(mesh, INDEX_UINT8, 0, 255), "index-type", "reaches 254 with restart on");
    EXPECT_FAILURE(SET_INDICES(mesh, INDEX_UINT8, 0, 1, MESH_RESTART, 2), "index-count", "from entry 3");
    object_release(mesh);
}

static void raw_indices_of_every_width_are_accepted_exactly_when_in_range(void **state) {
    Mesh *mesh = ramp("position:float", 200);
    mesh->mode = MODE_POINTS;
    int accepted = 0;
    for (int round = 0; round < 3000; round++) {
        IndexType type = random_below(3);
        size_t count = random_below(70), width = (size_t)1 << type;
        Buffer *buffer = buffer_create(NULL, count * width, &error);
        bool valid = true;
        mesh->restart = random_below(2);
        for (size_t i = 0; i < count; i++) {
            uint32_t index = random_below(50) ? random_below(203) : UINT32_MAX;
            valid = valid && (index < 200 || (index == UINT32_MAX && mesh->restart));
            memcpy(buffer->bytes + i * width, &index, width);
        }
        assert_int_equal(mesh_set_index_buffer(mesh, buffer, type, &error), valid);
        accepted += valid;
        object_release(buffer);
    }
    assert_in_range(accepted, 500, 2500);
    object_release(mesh);
}

static void ranges_must_hold_whole_primitives(void **state) {
    static const size_t primitives_of_six[] = {6, 3, 6, 5, 2, 4, 4};
    Mesh *mesh = ramp("position:vec3", 7);
    for (Mode mode = MODE_POINTS; mode <= MODE_TRIANGLE_FAN; mode++) {
        mesh->mode = mode;
        assert_true(mesh_check_range(mesh, 1, 6, &error) && mesh_check_range(mesh, 7, 0, &error));
        assert_int_equal(mesh_primitive_count(mesh, 1, 6), primitives_of_six[mode]);
        assert_int_equal(mesh_check_range(mesh, 0, 1, &error), mode == MODE_POINTS);
        assert_int_equal(mesh_check_range(mesh, 0, 7, &error), mode != MODE_LINES && mode != MODE_TRIANGLES);
    }
    EXPECT_FAILURE(mesh_check_range(mesh, 2, 6, &error), "draw-range", "its 7 vertices");
    EXPECT_FAILURE(mesh_check_range(mesh, 2, SIZE_MAX, &error), "draw-range", "first = 2");
    object_release(mesh);
}

static void repacking_starts_from_full_precision(void **state) {
    Mesh *full = ramp("position:vec3 uv:vec2", 60), *coarse = repacked(full, "uv:unorm8x2 | position:snorm8x3");
    Mesh *again = repacked(coarse, "position:vec3 uv:vec2");
    assert_memory_equal(again->streams[0]->bytes, full->streams[0]->bytes, 60 * 20);
    EXPECT_VERTEX(coarse, "position", 1, 2 / 127.0, 2 / 127.0, 3 / 127.0, 1);
    EXPECT_FAILURE(repacked(full, "normal:vec3"), "unknown-attribute", "\"normal\"");
    Mesh *large = ramp("position:vec3", 600);
    EXPECT_FAILURE(repacked(large, "position:unorm8x3"), "value-range", "attribute \"position\", vertex 64: 1.0039");
    object_release(full), object_release(coarse), object_release(again), object_release(large);
}

static void a_patch_touches_only_its_own_bytes_and_no_clone(void **state) {
    Mesh *mesh = ramp("position:vec3 uv:vec2", 10), *patch = ramp("uv:float16x2", 2), *clone = mesh_clone(mesh, &error);
    assert_true(mesh_patch(mesh, patch, 0, 10, &error));
    Buffer *stream = mesh->streams[0];
    stream->dirty_start = stream->dirty_end = 0;
    assert_true(mesh_patch(mesh, patch, 4, 10, &error));
    assert_true(mesh->streams[0] == stream && stream->dirty_start == 80 && stream->dirty_end == 120);
    EXPECT_VERTEX(mesh, "uv", 5, 1 / 64.0);
    EXPECT_VERTEX(mesh, "uv", 6, 6 / 64.0);
    EXPECT_VERTEX(mesh, "position", 5, 5 / 64.0);
    EXPECT_VERTEX(clone, "uv", 5, 5 / 64.0);
    assert_true(mesh_box(mesh).max[0] == 9 / 64.0F);
    assert_true(mesh_resize(mesh, 3, &error) && mesh_resize(mesh, 5, &error));
    EXPECT_VERTEX(mesh, "position", 4, 0, 0, 0);
    assert_true(mesh_box(mesh).max[0] == 2 / 64.0F);
    object_release(mesh), object_release(patch), object_release(clone);
}

static bool build_and_edit(const void *layout_text) {
    Mesh *full = ramp("position:vec3 | uv:vec2", 9), *mesh = repacked(full, layout_text);
    Mesh *patch = mesh ? ramp("position:vec3", 3) : NULL;
    bool ready = patch && SET_INDICES(mesh, INDEX_AUTOMATIC, 0, 1, 8);
    bool patched = ready && mesh_patch(mesh, patch, 8, 11, &error);
    if (ready) {
        assert_int_equal(mesh->vertex_count, patched ? 11 : 9);
        EXPECT_VERTEX(mesh, "position", 8, patched ? 0 : 8 / 64.0);
        EXPECT_VERTEX(mesh_original(mesh), "position", 8, patched ? 0 : 8 / 64.0);
    }
    object_release(full), object_release(mesh), object_release(patch);
    return patched;
}

static void running_out_of_memory_leaves_a_mesh_as_it_was(void **state) {
    assert_true(fail_each_allocation(build_and_edit, "position:float16x3 | uv:unorm16x2") > 20);
    assert_true(fail_each_allocation(build_and_edit, "position:unorm16x3:bounds uv:vec2") > 20);
}

static void bytes_at_the_wrong_stride_get_the_right_one_suggested(void **state) {
    float vertices[6][8] = {0};
    for (int i = 0; i < 6; i++) vertices[i][0] = (float)i + 2, vertices[i][3 + i % 3] = 1, vertices[i][6] = 0.3F;
    Buffer *buffer = buffer_create(vertices, sizeof vertices, &error);
    const char *texts[] = {"position:vec3 normal:vec3 stride=32", "position:vec3 normal:vec3"};
    for (int wrong = 0; wrong <= 1; wrong++) {
        Layout *layout = layout_parse(texts[wrong], &error);
        Mesh *mesh = mesh_from_streams(layout, &buffer, &error);
        assert_int_equal(mesh_looks_misread(mesh, &error), wrong);
        object_release(mesh), object_release(layout);
    }
    expect_contains(error.message, "make sense at a stride of 32; the layout's is 24");
    object_release(buffer);
}

static void values_keep_their_numbers_as_others_change_size(void **state) {
    enum { NAMES = 12 };
    double numbers[NAMES][16];
    size_t counts[NAMES] = {0};
    Values values = {0}, copy = {0};
    for (int step = 0; step < 2000; step++) {
        uint32_t i = random_below(NAMES);
        counts[i] = 1 + random_below(16);
        for (int k = 0; k < 16; k++) numbers[i][k] = random_between(-1, 1);
        assert_true(values_set(&values, (char[]){'a' + i, 0}, (Value){numbers[i], counts[i], NULL}, &error));
        assert_true(values_copy(&copy, &values, values.numbers.items, &error) && values_same_shape(&copy, &values));
        for (i = 0; i < NAMES; i++) {
            const ValueSlot *slot = values_find(&copy, (char[]){'a' + i, 0});
            assert_int_equal(slot ? slot->count : 0, counts[i]);
            if (slot) assert_memory_equal(value_of(slot, copy.numbers.items).numbers, numbers[i], counts[i] * 8);
        }
    }
    uint64_t revision = values.revision;
    assert_true(values_set(&values, "a", (Value){numbers[0], counts[0], NULL}, &error));
    assert_int_equal(values.revision, revision);
    values_free(&values), values_free(&copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_indices_are_named_and_change_nothing),
        cmocka_unit_test(the_restart_marker_is_never_a_vertex),
        cmocka_unit_test(raw_indices_of_every_width_are_accepted_exactly_when_in_range),
        cmocka_unit_test(ranges_must_hold_whole_primitives),
        cmocka_unit_test(repacking_starts_from_full_precision),
        cmocka_unit_test(a_patch_touches_only_its_own_bytes_and_no_clone),
        cmocka_unit_test(running_out_of_memory_leaves_a_mesh_as_it_was),
        cmocka_unit_test(bytes_at_the_wrong_stride_get_the_right_one_suggested),
        cmocka_unit_test(values_keep_their_numbers_as_others_change_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
