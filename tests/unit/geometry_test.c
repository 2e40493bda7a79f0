/* Shapes, optimising, generated normals and tangents, and polygons. */
#include "support.h"

#include <cglm/vec3.h>
#include <meshoptimizer.h>

#include "data/mesh_generate.h"
#include "data/mesh_optimize.h"
#include "data/polygon.h"
#include "data/shapes.h"

static Mesh *create(Shape shape, const char *layout_text) {
    Layout *layout = layout_text ? layout_parse(layout_text, &error) : NULL;
    Mesh *mesh = shape_create(&shape, layout, &error);
    object_release(layout);
    return mesh;
}

static float *read_element(const Mesh *mesh, const char *name, size_t element, float out[4]) {
    double values[4];
    mesh_read(mesh, layout_find(mesh->layout, name), mesh_element(mesh, element), 1, values, 4);
    for (int i = 0; i < 4; i++) out[i] = (float)values[i];
    return out;
}

#define AT(mesh, name, element) read_element(mesh, name, element, (float[4]){0})

/* Positive for a closed surface whose triangles face outwards. */
static double volume_of(const Mesh *mesh) {
    double volume = 0;
    for (size_t i = 0; i < mesh_element_count(mesh); i += 3) {
        vec3 across;
        glm_vec3_cross(AT(mesh, "position", i + 1), AT(mesh, "position", i + 2), across);
        volume += glm_vec3_dot(AT(mesh, "position", i), across) / 6;
    }
    return volume;
}

static void expect_alike(const Mesh *a, const Mesh *b, const char *name, float distance) {
    assert_int_equal(mesh_element_count(a), mesh_element_count(b));
    for (size_t i = 0; i < mesh_element_count(a); i++) {
        assert_true(glm_vec3_distance(AT(a, name, i), AT(b, name, i)) <= distance);
        assert_true(AT(a, name, i)[3] == AT(b, name, i)[3]);
    }
}

static Mesh *from_floats(const char *layout_text, const float *values, size_t size, Mode mode) {
    Layout *layout = layout_parse(layout_text, &error);
    Buffer *buffer = buffer_create(values, size, &error);
    Mesh *mesh = mesh_from_streams(layout, &buffer, &error);
    mesh->mode = mode;
    object_release(buffer), object_release(layout);
    return mesh;
}

static void shapes_enclose_their_volume_and_face_outwards(void **state) {
    const double volumes[] = {1, M_PI / 6, 0, 2 * M_PI * M_PI * 0.35 * 0.15 * 0.15, M_PI / 4, 0};
    for (ShapeKind kind = 0; shape_names[kind]; kind++) {
        Shape shape = shape_defaults(kind);
        shape.columns *= 3, shape.rows *= 3;
        Mesh *mesh = create(shape, NULL);
        assert_string_equal(mesh->name, shape_names[kind]);
        assert_float_equal(volume_of(mesh), volumes[kind], 2e-3);
        assert_float_equal(mesh_box(mesh).max[0], 0.5, 1e-6);
        object_release(mesh);
    }
}

static void a_quad_has_uv_zero_at_its_top_left_and_a_grid_faces_up(void **state) {
    Mesh *quad = create((Shape){SHAPE_QUAD, {2, 4}, .columns = 1, .rows = 1}, NULL);
    assert_true(glm_vec3_eqv(AT(quad, "position", 0), (vec3){-1, 2, 0}) && glm_vec3_eq(AT(quad, "uv", 0), 0));
    assert_true(AT(quad, "tangent", 0)[0] == 1 && AT(quad, "tangent", 0)[3] == 1 && AT(quad, "normal", 0)[2] == 1);
    Mesh *grid = create((Shape){SHAPE_GRID, {2, 4}, .columns = 300, .rows = 300}, NULL);
    assert_true(grid->index_type == INDEX_UINT32 && quad->index_type == INDEX_UINT16);
    assert_true(AT(grid, "normal", 0)[1] == 1 && mesh_box(grid).max[2] == 2 && mesh_box(grid).max[1] == 0);
    object_release(quad), object_release(grid);
}

static void a_shape_goes_into_any_layout_of_its_attributes(void **state) {
    Shape shape = shape_defaults(SHAPE_TORUS);
    Mesh *full = create(shape, NULL);
    Mesh *packed =
        create(shape, "position:unorm16x3:bounds | tangent:snorm16x2:octahedral color:unorm8x4 uv:float64x2");
    expect_alike(full, packed, "position", 1e-4F), expect_alike(full, packed, "tangent", 1e-3F),
        expect_alike(full, packed, "uv", 0);
    assert_true(glm_vec3_eq(AT(packed, "color", 7), 1));
    object_release(full), object_release(packed);
    assert_null(create(shape, "positon:float32x3"));
    assert_non_null(strstr(error.message, "\"position\""));
    assert_null(create(shape, "position:unorm8x3"));
    assert_string_equal(error.code, "value-range");
    assert_null(create((Shape){SHAPE_SPHERE, .columns = 2, .rows = 2}, NULL));
    assert_string_equal(error.code, "shape-size");
    assert_null(create((Shape){SHAPE_GRID, .columns = SIZE_MAX, .rows = 2}, NULL));
    assert_string_equal(error.code, "limit");
}

/* The two are worked out independently: one from formulas, the other from the triangles. */
static void generated_normals_and_tangents_match_those_of_shapes(void **state) {
    for (ShapeKind kind = 0; shape_names[kind]; kind++) {
        Mesh *full = create(shape_defaults(kind), NULL),
             *bare = create(shape_defaults(kind), "position:float32x3 uv:float32x2");
        Mesh *lit = mesh_with_generated(bare, true, true, &error);
        expect_alike(full, lit, "position", 0), expect_alike(full, lit, "normal", 0.03F),
            expect_alike(full, lit, "tangent", 0.2F);
        assert_ptr_equal(lit->streams[0], bare->streams[0]);
        object_release(full), object_release(bare), object_release(lit);
    }
}

static void generated_normals_cost_only_the_vertices_in_use(void **state) {
    Mesh *part = create((Shape){SHAPE_GRID, {2, 4}, .columns = 30, .rows = 30}, "position:float32x3");
    assert_true(mesh_set_indices(part, (uint32_t[]){500, 531, 501, 501, 531, 532}, 6, INDEX_AUTOMATIC, &error));
    Mesh *lit = mesh_with_generated(part, true, false, &error);
    assert_int_equal(lit->vertex_count, 4);
    expect_alike(part, lit, "position", 0);
    for (size_t i = 0; i < 6; i++) assert_true(AT(lit, "normal", i)[1] == 1);
    object_release(part), object_release(lit);
}

static Mesh *unindexed(const Mesh *mesh) {
    uint32_t *order = memory_allocate(mesh->index_count, sizeof *order, &error);
    for (size_t i = 0; i < mesh->index_count; i++) order[i] = mesh_element(mesh, i);
    Mesh *soup = mesh_gather(mesh, order, mesh->index_count, &error);
    memory_free(order);
    return soup;
}

static void a_cube_of_eight_vertices_keeps_its_creases(void **state) {
    Mesh *cube = create(shape_defaults(SHAPE_CUBE), "position:snorm8x3:bounds"), *welded = unindexed(cube);
    assert_true(mesh_optimize(welded, &error));
    assert_true(welded->vertices_needed == 8 && welded->vertex_count == 36);
    Mesh *lit = mesh_with_generated(welded, true, true, &error);
    expect_alike(welded, lit, "position", 0);
    for (size_t i = 0; i < 36; i++) {
        assert_float_equal(glm_vec3_dot(AT(lit, "normal", i), AT(lit, "position", i)), 0.5, 1e-6);
        assert_true(glm_vec3_dot(AT(lit, "normal", i), AT(lit, "tangent", i)) == 0 &&
                    glm_vec3_norm(AT(lit, "tangent", i)) == 1);
    }
    object_release(cube), object_release(welded), object_release(lit);
}

static void mirrored_uvs_turn_the_handedness(void **state) {
    const float rows[] = {0, 0, 0, 0, 0, -1, 0, 1, 1, 0, 1, 0, -1, 0, 1, 0};
    Mesh *mesh = from_floats("position:float32x2 uv:float32x2", rows, sizeof rows, MODE_TRIANGLES);
    assert_true(mesh_set_indices(mesh, (uint32_t[]){0, 1, 2, 0, 3, 1}, 6, INDEX_UINT8, &error));
    Mesh *lit = mesh_with_generated(mesh, false, true, &error);
    assert_null(layout_find(lit->layout, "normal"));
    assert_true(AT(lit, "tangent", 0)[0] == 1 && AT(lit, "tangent", 0)[3] == 1);
    assert_true(AT(lit, "tangent", 3)[0] == -1 && AT(lit, "tangent", 3)[3] == -1);
    object_release(mesh), object_release(lit);
}

static void every_mode_gets_unit_normals(void **state) {
    const float strip[] = {0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0, 1, NAN, 0, 0};
    for (Mode mode = 0; mode_names[mode]; mode++) {
        Mesh *mesh = from_floats("position:float32x3", strip, sizeof strip, mode);
        Mesh *lit = mesh_with_generated(mesh, true, true, &error);
        assert_true(lit->mode == mode && lit->vertex_count == 6 && !lit->indices);
        for (size_t i = 0; i < 6; i++) assert_float_equal(glm_vec3_norm(AT(lit, "normal", i)), 1, 1e-6);
        for (size_t i = 0; mode == MODE_TRIANGLE_STRIP && i < 4; i++) assert_true(AT(lit, "normal", i)[1] == 1);
        assert_int_equal(mesh_optimize(mesh, &error), mode == MODE_TRIANGLES);
        object_release(mesh), object_release(lit);
    }
}

static float cache_misses(const Mesh *mesh) {
    static uint32_t indices[32 * 16 * 6];
    for (size_t i = 0; i < mesh->index_count; i++) indices[i] = mesh_element(mesh, i);
    return meshopt_analyzeVertexCache(indices, mesh->index_count, mesh->vertex_count, 16, 0, 0).acmr;
}

static void optimising_keeps_the_surface_the_source_and_any_clone(void **state) {
    Mesh *mesh = create(shape_defaults(SHAPE_TORUS), "position:float16x3 | uv:unorm8x2"),
         *clone = mesh_clone(mesh, &error);
    uint64_t revision = mesh->revision;
    double volume = volume_of(mesh);
    assert_true(mesh_optimize(mesh, &error));
    assert_true(mesh->revision > revision && mesh->vertex_count == clone->vertex_count);
    assert_true(cache_misses(mesh) < 0.8 * cache_misses(clone));
    assert_float_equal(volume_of(mesh), volume, 1e-6);
    assert_true(volume_of(clone) == volume);
    Mesh *restored = mesh_repack(mesh, mesh->source->layout, &error);
    expect_alike(mesh, restored, "position", 1e-3F), expect_alike(mesh, restored, "uv", 3e-3F);
    object_release(mesh), object_release(clone), object_release(restored);
}

static bool make_optimise_and_light(const void *unused) {
    Layout *layout = layout_parse("position:float16x3 uv:float32x2", &error);
    Shape shape = {SHAPE_CYLINDER, .radius = 1, .height = 1, .columns = 3, .rows = 1};
    Mesh *mesh = layout ? shape_create(&shape, layout, &error) : NULL;
    Mesh *lit = mesh && mesh_optimize(mesh, &error) ? mesh_with_generated(mesh, true, true, &error) : NULL;
    object_release(layout), object_release(mesh), object_release(lit);
    return lit != NULL;
}

static void failed_allocations_leak_nothing(void **state) {
    assert_true(fail_each_allocation(make_optimise_and_light, NULL) > 20);
}

/* Seen along the third axis. Overlaps and flipped triangles add to it. */
static double area_when_cut(double (*points)[3], int count, int x, int y) {
    static uint32_t triangles[POLYGON_MAX_CONCAVE][3];
    polygon_triangulate((const double(*)[3])points, count, (uint32_t *)triangles);
    double area = 0;
    for (int i = 0; i < count - 2; i++) {
        const double *a = points[triangles[i][0]], *b = points[triangles[i][1]], *c = points[triangles[i][2]];
        area += fabs((b[x] - a[x]) * (c[y] - a[y]) - (b[y] - a[y]) * (c[x] - a[x])) / 2;
    }
    return area;
}

static void a_star_is_cut_without_overlap_whichever_way_it_faces(void **state) {
    enum { COUNT = 200 };
    for (int view = 0; view < 6; view++) {
        double points[COUNT][3] = {0};
        int x = view % 3, y = (x + 1 + view / 3) % 3;
        for (int i = 0; i < COUNT; i++)
            points[i][x] = (1 + i % 2) * cos(2 * M_PI * i / COUNT),
            points[i][y] = (1 + i % 2) * sin(2 * M_PI * i / COUNT);
        assert_float_equal(area_when_cut(points, COUNT, x, y), COUNT * sin(2 * M_PI / COUNT), 1e-5);
    }
}

/* Three quarters of a ring, which has ears only at its two ends once the outer side is trimmed. */
static void a_long_thin_arc_is_cut_without_overlap(void **state) {
    static double points[POLYGON_MAX_CONCAVE][3];
    for (int count = 16; count <= POLYGON_MAX_CONCAVE; count *= 2) {
        int side = count / 2;
        double step = 1.5 * M_PI / (side - 1);
        for (int i = 0; i < count; i++) {
            double radius = i < side ? 10 : 9, angle = step * (i < side ? i : count - 1 - i);
            points[i][0] = radius * cos(angle), points[i][1] = radius * sin(angle);
        }
        double area = area_when_cut(points, count, 0, 1), wanted = (side - 1) * sin(step) * (10 * 10 - 9 * 9) / 2;
        if (fabs(area - wanted) > 1e-6) fail_msg("%d corners cover %g, not %g", count, area, wanted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_enclose_their_volume_and_face_outwards),
        cmocka_unit_test(a_quad_has_uv_zero_at_its_top_left_and_a_grid_faces_up),
        cmocka_unit_test(a_shape_goes_into_any_layout_of_its_attributes),
        cmocka_unit_test(generated_normals_and_tangents_match_those_of_shapes),
        cmocka_unit_test(generated_normals_cost_only_the_vertices_in_use),
        cmocka_unit_test(a_cube_of_eight_vertices_keeps_its_creases),
        cmocka_unit_test(mirrored_uvs_turn_the_handedness),
        cmocka_unit_test(every_mode_gets_unit_normals),
        cmocka_unit_test(optimising_keeps_the_surface_the_source_and_any_clone),
        cmocka_unit_test(failed_allocations_leak_nothing),
        cmocka_unit_test(a_star_is_cut_without_overlap_whichever_way_it_faces),
        cmocka_unit_test(a_long_thin_arc_is_cut_without_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
