/* The exported bytes and tables. cli/export_test.py compiles the code and draws with it. */
#include "lab_support.h"

#include <sys/stat.h>

#include "data/export.h"

static Mesh *meshes[2];

static int make_meshes(void **state) {
    meshes[0] = MESH("position:float32x2 color:unorm8x3", 0, 0, 1, 0, 0, 2, 4, 0, 1, 0, 1, 1, 0, 0, 1);
    meshes[1] = MESH("position:float32x2", 5, 5, 6, 7);
    meshes[0]->mode = MODE_LINE_STRIP, meshes[0]->restart = true;
    STRING_COPY(meshes[0]->name, "wire \xff");
    assert_true(mesh_set_indices(meshes[0], (uint32_t[]){0, 1, MESH_RESTART, 1, 2}, 5, INDEX_UINT8, &error));
    assert_true(mesh_set_indices(meshes[1], (uint32_t[]){1, 0}, 2, INDEX_UINT16, &error));
    return enter_scratch(state);
}

static bool write_as(const char *layout_text, ExportRequest request) {
    request.meshes = (const Mesh *const *)meshes, request.mesh_count = 2;
    request.layout = layout_parse(layout_text, &error);
    bool written = request.layout && export_write(&request, &error);
    object_release(request.layout);
    return written;
}

static void expect_file(const char *path, const void *wanted, size_t wanted_size) {
    size_t size;
    char *bytes = file_read(path, NULL, &size, &error);
    assert_non_null(bytes);
    assert_int_equal(size, wanted_size);
    assert_memory_equal(bytes, wanted, size);
    memory_free(bytes);
}

static void meshes_follow_each_other_in_each_stream(void **state) {
    assert_true(
        write_as("position:unorm8x2:bounds stride=2 | color:unorm8x3 stride=3", (ExportRequest){.folder = "a/b"}));
    static const uint8_t vertices[] = {0,   0, 255, 255, 128, 64, 0, 0, 255, 255, 0,   0,   0,   0,   0,  0,
                                       255, 0, 0,   0,   255, 0,  0, 0, 255, 255, 255, 255, 255, 255, 255};
    static const uint16_t indices[] = {0, 1, 0xFFFF, 1, 2, 1, 0};
    expect_file("a/b/vertices.bin", vertices, sizeof vertices);
    expect_file("a/b/indices.bin", indices, sizeof indices);

    json_t *found = json_load_file("a/b/layout.json", 0, NULL);
    json_t *wanted = json_loads(
        "[{\"name\": \"wire \\uFFFD\", \"mode\": \"line_strip\", \"first_vertex\": 0, \"vertex_count\": 3,"
        "  \"first_index\": 0, \"index_count\": 5, \"indexed\": true, \"restart\": true,"
        "  \"bounds\": {\"position\": {\"scale\": [2.0, 4.0, 1.0, 1.0], \"offset\": [0.0, 0.0, 0.0, 0.0]}}},"
        " {\"name\": \"\", \"mode\": \"points\", \"first_vertex\": 3, \"vertex_count\": 2,"
        "  \"first_index\": 5, \"index_count\": 2, \"indexed\": true, \"restart\": false,"
        "  \"bounds\": {\"position\": {\"scale\": [1.0, 2.0, 1.0, 1.0], \"offset\": [5.0, 5.0, 0.0, 0.0]}}}]",
        0, NULL);
    assert_true(json_equal(json_object_get(found, "meshes"), wanted));
    json_t *second_stream = json_array_get(json_object_get(found, "streams"), 1);
    assert_int_equal(json_integer_value(json_object_get(second_stream, "offset")), 16);
    json_decref(found);
    json_decref(wanted);
}

static void one_existing_file_stops_them_all(void **state) {
    assert_int_equal(mkdir("old", 0777), 0);
    save_text("old/indices.bin", "mine");
    EXPECT_FAILURE(write_as("position:float32x2", (ExportRequest){.folder = "old"}), "file-exists", "--force");
    expect_file("old/indices.bin", "mine", 4);
    assert_false(file_exists("old/mesh.h"));
    assert_true(write_as("position:float32x2", (ExportRequest){.folder = "old", .force = true}));
    assert_true(file_exists("old/mesh.h"));
}

static void a_bad_request_writes_nothing(void **state) {
    ExportRequest request = {.folder = "bad"};
    EXPECT_FAILURE(write_as("positon:float32x2", request), "unknown-attribute", "Did you mean \"position\"?");
    EXPECT_FAILURE(write_as("position:unorm8x2", request), "value-range", "mesh \"wire");
    request.prefix = "3d; int";
    EXPECT_FAILURE(write_as("position:float32x2", request), "export-prefix", "3d; int");
    assert_false(file_exists("bad"));
}

static bool attempt_export(const void *layout) {
    return write_as(layout, (ExportRequest){.folder = "tight", .force = true});
}

static void running_out_of_memory_leaks_nothing(void **state) {
    assert_true(fail_each_allocation(attempt_export, "position:unorm8x2:bounds color:unorm8x4") > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_follow_each_other_in_each_stream),
        cmocka_unit_test(one_existing_file_stops_them_all),
        cmocka_unit_test(a_bad_request_writes_nothing),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, make_meshes, leave_scratch);
}
