/* The encodings, and the measuring of what packing cost. */
#include "lab_support.h"

#include "data/mesh_loss.h"
#include "data/mesh_optimize.h"
#include "data/shapes.h"

/* Of a layout's first attribute. Releases the mesh. */
static Loss loss_as(Mesh *mesh, const char *layout) {
    Mesh *packed = repacked(mesh, layout);
    Loss loss = mesh_loss(packed, packed->layout->attributes, NULL);
    object_release(packed);
    object_release(mesh);
    return loss;
}

static void a_position_error_is_a_distance_over_the_diagonal(void **state) {
    Loss loss = loss_as(MESH("position:float32x3", 0, 0, 0, 1.25, 1.25, 1.25, 3, 4, 12), "position:uscaled8x3");
    assert_int_equal(loss.unit, UNIT_DIAGONAL);
    assert_int_equal(loss.worst_vertex, 1);
    EXPECT_NEAR(loss.max, sqrt(3) * 0.25 / 13, 1e-12);
    EXPECT_NEAR(loss_rms(&loss), 0.25 / 13, 1e-12);
    EXPECT_NEAR(loss_as(MESH("position:float32x3", 0.25, 0, 0), "position:uscaled8x3").max, 0.25, 0);
}

static void a_direction_error_is_an_angle(void **state) {
    Loss loss = loss_as(MESH("normal:float32x3", 0, sin(M_PI / 9), cos(M_PI / 9)), "normal:sscaled8x3");
    assert_int_equal(loss.unit, UNIT_DEGREES);
    EXPECT_NEAR(loss.max, 20, 1e-5);
    EXPECT_NEAR(loss_as(MESH("normal:float32x3", 0, 0, 0), "normal:snorm8x2:octahedral").max, 0, 0);
    EXPECT_NEAR(loss_as(MESH("normal:float32x3", 0, 0, 0.001), "normal:snorm8x3").max, 180, 0);
    EXPECT_NEAR(loss_as(MESH("tangent:float32x4", 1, 0, 0, -1), "tangent:snorm10x3").max, 180, 0);
    assert_int_equal(loss_as(MESH("wind:float32x3", 1, 2, 3), "wind:snorm8x2:octahedral").unit, UNIT_DEGREES);
}

static void any_other_error_is_the_largest_difference(void **state) {
    Loss loss = loss_as(MESH("uv:float32x2", -0.5, 1.25, 1.0000001, 0), "uv:unorm16x2:clamp");
    assert_int_equal(loss.unit, UNIT_ABSOLUTE);
    assert_int_equal(loss.clamped, 2);
    EXPECT_NEAR(loss.max, 0.5, 0);
    EXPECT_NEAR(loss_as(MESH("color:float32x4", 1, 1, 1, 0.25), "color:unorm8x3").max, 0.75, 0);
    EXPECT_NEAR(loss_as(MESH("color:unorm8x3", 0.2, 0.4, 0.6), "color:float32x4").max, 0, 0);
    EXPECT_NEAR(loss_as(MESH("id:uint32", 16777217), "id:sint32").max, 0, 0);
    EXPECT_NEAR(loss_as(MESH("id:float64", 16777217), "id:float64").max, 1, 0);
}

static void errors_never_compound(void **state) {
    Mesh *mesh = random_mesh(100, 1, 1), *coarse = repacked(mesh, "normal:snorm8x2:octahedral");
    double direct = loss_as(mesh, "normal:snorm16x2:octahedral").max;
    assert_true(direct > 0 && direct < 0.003);
    EXPECT_NEAR(loss_as(coarse, "normal:snorm16x2:octahedral").max, direct, 0);
}

static void flat_bounds_are_exact(void **state) {
    static const char *const layouts[] = {"uv:unorm8x2:bounds", "uv:snorm16x2:bounds", "uv:float16x2:bounds"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        EXPECT_NEAR(loss_as(MESH("uv:float32x2", 1234.5678, -3, 1234.5678, 5), layouts[i]).max, 0, 0);
}

static void an_attribute_that_was_filled_in_loses_nothing(void **state) {
    Layout *layout = parse("position:float32x3 color:unorm8x4:bounds");
    Mesh *mesh = MESH("position:float32x3", 1, 2, 3), *filled = mesh_repack_filling(mesh, layout, &error);
    EXPECT_NEAR(mesh_loss(filled, layout_find(layout, "color"), NULL).max, 0, 0);
    object_release(filled);
    object_release(mesh);
    object_release(layout);
}

/* Against all 65,536 codes. The grid is skewed, so now and then the best of all is not one of the four neighbours. */
static void octahedral_takes_the_best_code(void **state) {
    static const char *const layouts[] = {"normal:snorm8x2:octahedral", "normal:unorm8x2:octahedral",
                                          "tangent:snorm8x2:octahedral", "tangent:unorm8x2:octahedral"};
    enum { CODES = 65536, COUNT = 100 };
    Mesh *mesh = random_mesh(COUNT, 1, 1);
    double(*decoded)[4] = memory_allocate(CODES, sizeof *decoded, &error);
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Mesh *packed = repacked(mesh, layouts[i]), *all = mesh_create(packed->layout, CODES, &error);
        const Attribute *attribute = packed->layout->attributes;
        for (size_t code = 0; code < CODES; code++) memcpy(mesh_bytes_at(all, attribute, code), &code, 2);
        mesh_read(all, attribute, 0, CODES, decoded[0], 4);
        float each[COUNT];
        size_t misses = 0;
        mesh_loss(packed, attribute, each);
        for (size_t vertex = 0; vertex < COUNT; vertex++) {
            double wanted[4], best = -1;
            mesh_read(mesh, layout_find(mesh->layout, attribute->name), vertex, 1, wanted, 4);
            for (double(*got)[4] = decoded; got < decoded + CODES; got++)
                best = MAX(best, (*got)[0] * wanted[0] + (*got)[1] * wanted[1] + (*got)[2] * wanted[2]);
            best /= sqrt(wanted[0] * wanted[0] + wanted[1] * wanted[1] + wanted[2] * wanted[2]);
            double excess = each[vertex] - acos(best) * 180 / M_PI;
            assert_true(excess > -1e-4 && excess < 0.1);
            misses += excess > 1e-4;
        }
        assert_in_range(misses, 0, COUNT / 30);
        object_release(all);
        object_release(packed);
    }
    memory_free(decoded);
    object_release(mesh);
}

static void a_tangent_keeps_its_handedness_on_every_axis(void **state) {
    static const char *const layouts[] = {"tangent:snorm8x2:octahedral", "tangent:unorm8x2:octahedral",
                                          "tangent:snorm16x2:octahedral", "tangent:float16x2:octahedral"};
    for (size_t i = 0; i < COUNT_OF(layouts) * 12; i++) {
        double row[4] = {0, 0, 0, i & 1 ? 1 : -1};
        row[i / 4 % 3] = i & 2 ? 1 : -1;
        assert_true(loss_as(mesh_of("tangent:float32x4", row, 4), layouts[i / 12]).max < 1);
    }
}

static void a_trial_measures_what_a_repack_gives(void **state) {
    static const char *const layouts[] = {"position:unorm10x3:bounds", "position:float16x3", "uv:unorm8x2",
                                          "tangent:snorm8x2:octahedral"};
    Mesh *mesh = random_mesh(70 * MESH_CHUNK + 3, 2, 1);
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Mesh *packed = repacked(mesh, layouts[i]);
        const Attribute *attribute = packed->layout->attributes;
        Gauge gauge;
        assert_true(gauge_open(&gauge, mesh, attribute->name));
        Loss real = mesh_loss(packed, attribute, NULL), tried = gauge_try(&gauge, attribute, INFINITY);
        assert_int_equal(tried.vertex_count, mesh->vertex_count);
        EXPECT_NEAR(tried.max, real.max, 0);
        EXPECT_NEAR(loss_rms(&tried), loss_rms(&real), 1e-12);
        assert_int_equal(gauge_try(&gauge, attribute, real.max / 10).vertex_count, MESH_CHUNK);
        object_release(packed);
    }
    object_release(mesh);
}

static void traffic_counts_shader_runs_and_bytes(void **state) {
    Shape shape = shape_defaults(SHAPE_GRID);
    shape.columns = shape.rows = 100;
    Mesh *grid = shape_create(&shape, NULL, &error), *wide = repacked(grid, "position:float32x3 stride=260");
    Traffic before, after;
    assert_true(mesh_traffic(grid, &before, &error) && mesh_optimize(grid, &error));
    assert_true(mesh_traffic(grid, &after, &error));
    assert_int_equal(before.triangles, 20000);
    assert_int_equal(before.used, 101 * 101);
    assert_int_equal(before.transformed, 2 * 101 * 100); /* each strip of cells runs both its rows */
    assert_true(after.transformed < before.transformed * 0.7 && after.fetched >= after.used * 48);
    assert_true(mesh_traffic(wide, &after, &error));
    assert_int_equal(after.fetched, 0);
    grid->mode = MODE_POINTS;
    assert_true(mesh_traffic(grid, &after, &error));
    assert_int_equal(after.triangles, 0);
    object_release(wide);
    object_release(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_position_error_is_a_distance_over_the_diagonal),
        cmocka_unit_test(a_direction_error_is_an_angle),
        cmocka_unit_test(any_other_error_is_the_largest_difference),
        cmocka_unit_test(errors_never_compound),
        cmocka_unit_test(flat_bounds_are_exact),
        cmocka_unit_test(an_attribute_that_was_filled_in_loses_nothing),
        cmocka_unit_test(octahedral_takes_the_best_code),
        cmocka_unit_test(a_tangent_keeps_its_handedness_on_every_axis),
        cmocka_unit_test(a_trial_measures_what_a_repack_gives),
        cmocka_unit_test(traffic_counts_shader_runs_and_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
