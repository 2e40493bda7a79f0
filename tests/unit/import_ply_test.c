#include "import_support.h"

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define ASCII "ply\nformat ascii 1.0\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define TRIANGLE_HEADER ASCII "element vertex 3\n" XYZ FACES(1) "end_header\n"
#define CORNERS "0 0 0\n1 0 0\n0 2 0\n"

static void put(Text *file, bool big, const void *value, size_t size) {
    for (size_t i = 0; i < size; i++) text_append(file, (const char *)value + (big ? size - 1 - i : i), 1);
}

/* A quad whose rows are not aligned, and whose first byte of data is a line feed. */
static Text binary_quad(bool big, const char *newline, int32_t last_index) {
    Text file = {0};
    const char *lines[] = {"ply",
                           big ? "format binary_big_endian 1.0" : "format binary_little_endian 1.0",
                           "element vertex 4",
                           "property uchar flags",
                           "property float x",
                           "property float y",
                           "property float z",
                           "property short level",
                           "property double time",
                           "element face 1",
                           "property list uchar int vertex_indices",
                           "end_header"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) text_printf(&file, "%s%s", lines[i], newline);
    for (int i = 0; i < 4; i++) {
        put(&file, big, &(uint8_t){10}, 1);
        for (int axis = 0; axis < 3; axis++) put(&file, big, &(float[]){i == 1 || i == 2, i & 2, 0}[axis], 4);
        put(&file, big, &(int16_t){-300 * i}, 2);
        put(&file, big, &(double){i + 0.5}, 8);
    }
    put(&file, big, &(uint8_t){4}, 1);
    for (int32_t i = 0; i < 4; i++) put(&file, big, i < 3 ? &i : &last_index, 4);
    return file;
}

static void binary_files_keep_their_types_in_either_byte_order(void **state) {
    for (int i = 0; i < 4; i++) {
        Text file = binary_quad(i & 1, i & 2 ? "\r\n" : "\n", 3);
        save("quad.PLY", file.chars, file.length);
        const Mesh *mesh = load_mesh("quad.PLY");
        assert_string_equal(mesh->name, "quad.PLY");
        expect_layout(mesh, "position:float32x3 flags:uscaled8 level:sscaled16 time:float64");
        EXPECT_VERTEX(mesh, "position", 2, 1, 2, 0);
        EXPECT_VERTEX(mesh, "flags", 0, 10);
        EXPECT_VERTEX(mesh, "level", 3, -900);
        EXPECT_VERTEX(mesh, "time", 3, 3.5);
        assert_float_equal(covered_area(mesh), 2, 0);
        expect_truncations_refused("cut.ply", file.chars, file.length, file.length);
        text_free(&file);
    }
}

static void text_files_name_their_attributes(void **state) {
    const Model *model =
        load(save_text("text.ply", ASCII
                       "element vertex 1\nproperty int x\nproperty int y\nproperty int z\n"
                       "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\n"
                       "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty list uchar int views\n"
                       "property uint scalar_Scan id\nend_header\n1 -2 3 0 1e0 0 .5 0.25 255 0 51 2 7 7 4000000000"));
    const Mesh *mesh = model->parts.items[0].mesh;
    assert_true(model->points == 1 && model->srgb_colors);
    expect_layout(mesh, "position:float32x3 normal:float32x3 uv:float32x2 color:unorm8x3 scalar_Scan id:uint32");
    EXPECT_VERTEX(mesh, "position", 0, 1, -2, 3);
    EXPECT_VERTEX(mesh, "uv", 0, 0.5, 0.75);
    EXPECT_VERTEX(mesh, "color", 0, 1, 0, 0.2);
    EXPECT_VERTEX(mesh, "scalar_Scan id", 0, 4e9);
    expect_contains(warnings, "\"views\" is left out");
}

static void line_endings_and_a_byte_order_mark_change_nothing(void **state) {
    static const char *const endings[] = {"\n", "\r\n", "\r", " \t\n"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        Text file = {0};
        text_printf(&file, "\xEF\xBB\xBF");
        for (const char *letter = TRIANGLE_HEADER CORNERS "\n3 0 1 2\n"; *letter; letter++)
            text_append(&file, *letter == '\n' ? endings[i] : letter, *letter == '\n' ? strlen(endings[i]) : 1);
        assert_float_equal(covered_area(load_mesh(save_text("saved.ply", file.chars))), 1, 0);
        assert_string_equal(warnings, "");
        text_free(&file);
    }
}

static void numbers_that_straddle_the_window_read_exactly(void **state) {
    enum { COUNT = 30000 };
    Text file = {0};
    text_printf(&file, ASCII "element vertex %d\nproperty double x\nproperty double y\nend_header\n", COUNT);
    size_t start = file.length;
    for (int i = 0; i < COUNT; i++) text_printf(&file, "%.*f %.17g\n", i % 15, sin(i) * 100, cos(i));
    const double *values = (const double *)load_mesh(save_text("long.ply", file.chars))->streams[0]->bytes;
    char *cursor = file.chars + start;
    for (int i = 0; i < 2 * COUNT; i++) assert_true(values[i] == strtod(cursor, &cursor));
    text_free(&file);
}

static void faces_may_be_concave_and_come_first(void **state) {
    const Mesh *mesh = load_mesh(
        save_text("notch.ply", ASCII FACES(2) "element vertex 5\n" XYZ
                                              "end_header\n5 0 1 2 3 4\n2 0 1\n0 0 0\n4 0 0\n4 4 0\n2 1 0\n0 4 0\n"));
    assert_int_equal(mesh->index_count, 9);
    assert_float_equal(covered_area(mesh), 10, 0);
    expect_contains(warnings, "1 face with fewer than three corners");
}

static void strips_and_edges_are_read(void **state) {
    assert_int_equal(load(save_text("strip.ply", ASCII "element vertex 3\n" XYZ "element tristrips 1\n"
                                                       "property list int int vertex_indices\nend_header\n" CORNERS
                                                       "8 0 1 2 0 -1 2 1 0\n"))
                         ->triangles,
                     3);
    assert_int_equal(load(save_text("edges.ply", ASCII "element vertex 3\n" XYZ "element edge 2\nproperty int vertex1\n"
                                                       "property int vertex2\nend_header\n" CORNERS "0 1\n1 2\n"))
                         ->lines,
                     2);
}

static void integers_may_have_64_bits_and_the_list_any_name(void **state) {
    for (int big = 0; big <= 1; big++) {
        Text file = {0};
        text_printf(&file,
                    "ply\nformat binary_%s_endian 1.0\nelement vertex 3\nproperty int64 x\nproperty int64 y\n"
                    "property uint64 id\nelement face 1\nproperty list uint64 int64 corners\nend_header\n",
                    big ? "big" : "little");
        const int64_t numbers[] = {0, 0, -1, -1, 0, 5, 0, 2, 6, 3, 0, 1, 2};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) put(&file, big, &numbers[i], 8);
        save("wide.ply", file.chars, file.length);
        const Mesh *mesh = load_mesh("wide.ply");
        expect_layout(mesh, "position:float32x2 id:float64");
        EXPECT_VERTEX(mesh, "position", 1, -1, 0);
        EXPECT_VERTEX(mesh, "id", 0, 0x1p64);
        assert_float_equal(covered_area(mesh), 1, 0);
        text_free(&file);
    }
}

static void edges_beside_faces_are_not_lost_in_silence(void **state) {
    load(save_text("both.ply", ASCII "element vertex 3\n" XYZ FACES(1) "element edge 1\nproperty int vertex1\n"
                                                                       "property int vertex2\nend_header\n" CORNERS
                                                                       "3 0 1 2\n0 1\n"));
    expect_contains(warnings, "1 edge is left out");
}

static void colours_reach_1_whatever_their_type_and_range(void **state) {
    static const char *const cases[][2] = {{"float", "1 0.2 0"},
                                           {"float", "255 51 0"},
                                           {"int", "255 51 0"},
                                           {"ushort", "255 51 0"},
                                           {"ushort", "65535 13107 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        const char *type = cases[i][0];
        snprintf(text, sizeof text,
                 ASCII "element vertex 1\n" XYZ "property %s red\nproperty %s green\nproperty %s blue\n"
                       "end_header\n0 0 0 %s\n",
                 type, type, type, cases[i][1]);
        EXPECT_VERTEX(load_mesh(save_text("dot.ply", text)), "color", 0, 1, 0.2, 0);
    }
}

static void uvs_and_colours_of_faces_move_to_the_vertices(void **state) {
    save_picture("scan.png");
    const Model *model =
        load(save_text("scan.ply", ASCII "comment TextureFile scan.png\nelement vertex 3\n" XYZ FACES(
                                       2) "property list uchar float texcoord\nproperty uchar red\nproperty uchar "
                                          "green\nproperty uchar blue\nend_header\n" CORNERS
                                          "3 0 1 2 6 0 0 1 0 0 1 255 0 0\n3 0 1 2 6 0 0 1 0 0.5 0.25 255 0 0\n"));
    const Mesh *mesh = model->parts.items[0].mesh;
    assert_int_equal(mesh->vertex_count, 4);
    EXPECT_VERTEX(mesh, "position", mesh_element(mesh, 5), 0, 2, 0);
    EXPECT_VERTEX(mesh, "uv", mesh_element(mesh, 5), 0.5, 0.75);
    EXPECT_VERTEX(mesh, "color", 0, 1, 0, 0, 1);
    assert_int_equal(model->materials.items[0].maps[MAP_BASE_COLOR].texture->height, 2);
    expect_allocation_failures_handled("scan.ply");
}

static void zero_normals_are_none_and_nan_stays_out_of_the_box(void **state) {
    const Model *model =
        load(save_text("cloud.ply", ASCII "element vertex 2\n" XYZ "property float nx\nproperty float ny\n"
                                          "property float nz\nend_header\nnan 9 9 0 0 0\n1 2 3 0 0 0\n"));
    assert_null(layout_find(model->parts.items[0].mesh->layout, "normal"));
    assert_true(model->box.min[1] == 2 && model->box.max[1] == 2);
    expect_contains(warnings, "[model-not-finite]");
}

static void mistakes_name_their_line_and_cause(void **state) {
    expect_refusal(save_text("bad.ply", TRIANGLE_HEADER CORNERS "3 0 1 3\n"), "index-range", "face 1 of 1: index 3");
    assert_int_equal(error.line, 13);
    expect_refusal(save_text("bad.ply", TRIANGLE_HEADER "0 0 0\n1,5 0 0\n0 2 0\n3 0 1 2\n"), "model-invalid",
                   "decimal points");
    assert_int_equal(error.line, 11);
    expect_refusal(save_text("bad.ply", TRIANGLE_HEADER "0 0\n1 0 0\n0 2 0\n3 0 1 2\n"), "model-invalid",
                   "fewer values");
    expect_refusal(save_text("bad.ply", TRIANGLE_HEADER CORNERS "300 0 1 2\n"), "model-invalid", "from 0 to 255");
    expect_refusal(save_text("bad.ply", ASCII "element vertex 99999999999999999999\n" XYZ "end_header\n"),
                   "model-truncated", "cannot hold");
    expect_refusal(save_text("bad.ply", ASCII "element vertex 1\nproperty real x\n"), "model-invalid", "\"real\"");
    expect_refusal(save_text("bad.ply", "solid cube\n"), "model-invalid", "not PLY");
    Text file = binary_quad(false, "\n", -1);
    save("bad.ply", file.chars, file.length);
    expect_refusal("bad.ply", "index-range", "index -1");
    text_free(&file);
}

static void every_truncation_of_a_text_file_is_refused(void **state) {
    const char *text = TRIANGLE_HEADER CORNERS "3 0 1 2\n";
    expect_truncations_refused("cut.ply", text, strlen(text), strlen(text) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_files_keep_their_types_in_either_byte_order),
        cmocka_unit_test(text_files_name_their_attributes),
        cmocka_unit_test(line_endings_and_a_byte_order_mark_change_nothing),
        cmocka_unit_test(numbers_that_straddle_the_window_read_exactly),
        cmocka_unit_test(faces_may_be_concave_and_come_first),
        cmocka_unit_test(strips_and_edges_are_read),
        cmocka_unit_test(integers_may_have_64_bits_and_the_list_any_name),
        cmocka_unit_test(edges_beside_faces_are_not_lost_in_silence),
        cmocka_unit_test(colours_reach_1_whatever_their_type_and_range),
        cmocka_unit_test(uvs_and_colours_of_faces_move_to_the_vertices),
        cmocka_unit_test(zero_normals_are_none_and_nan_stays_out_of_the_box),
        cmocka_unit_test(mistakes_name_their_line_and_cause),
        cmocka_unit_test(every_truncation_of_a_text_file_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
