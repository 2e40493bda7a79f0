#include "lab_support.h"

#include "data/fit.h"

static Fit fit;

static bool search(const Mesh *mesh, size_t max_stride, const Budget *budgets, size_t count) {
    object_assign(&fit.layout, NULL);
    FitRequest request = {&mesh, 1, budgets, count, max_stride};
    if (!fit_search(&request, &fit, &error)) return false;
    if (!fit.met) fit_explain(&request, &fit, &error);
    return true;
}

#define SEARCH(mesh, max_stride, ...)                                                                                  \
    search(mesh, max_stride, (Budget[]){__VA_ARGS__}, COUNT_OF(((Budget[]){__VA_ARGS__})))

static void expect_fit(const char *layout) { expect_layout(&(Mesh){.layout = fit.layout}, layout); }

static void expect_default_fit(Mesh *mesh, const char *layout) {
    assert_true(search(mesh, 0, NULL, 0) && fit.met);
    expect_fit(layout);
    object_release(mesh);
}

static void the_usual_vertex_takes_twelve_bytes(void **state) {
    Mesh *mesh = random_mesh(1000, 1, 1), *tiled = random_mesh(1000, 1, 8);
    assert_true(SEARCH(mesh, 0, {"tangent", .drop = true}) && fit.met);
    expect_fit("position:unorm16x3:bounds normal:snorm8x2:octahedral uv:unorm16x2");
    assert_true(SEARCH(tiled, 0, {"tangent", .drop = true}) && fit.met);
    expect_fit("position:unorm16x3:bounds normal:snorm8x2:octahedral uv:unorm16x2:bounds");
    object_release(mesh);
    object_release(tiled);
}

static void other_attributes_stay_exact_and_keep_their_type(void **state) {
    expect_default_fit(MESH("joints:uint32x4", 0, 1, 2, 255), "joints:uint8x4");
    expect_default_fit(MESH("id:sint32", 1, 200), "id:sint16");
    expect_default_fit(MESH("count:float32", 3, 17, 200), "count:uscaled8");
    expect_default_fit(MESH("heat:float32", 0.1, 0.7, 0.123456), "heat:float32");
    expect_default_fit(MESH("twist:mat2", 1, 0, 0, 1), "twist:mat2");
    expect_default_fit(MESH("color:float32x4 id:uint8", 0.2, 0.4, 0.6, 1, 7), "color:unorm8x3 id:uint8");
    expect_default_fit(mesh_of("position:float32x3", NULL, 0), "position:unorm8");
}

static void padding_is_spent_on_precision(void **state) {
    Mesh *mesh = random_mesh(1000, 1, 1);
    assert_true(SEARCH(mesh, 0, {"position", 0.001}, {"tangent", .drop = true}, {"uv", .drop = true}));
    expect_fit("position:unorm10x3:bounds normal:snorm10x3");
    object_release(mesh);
}

/* The fewest bytes that keep one attribute within a budget, by trying every format with every encoding. */
static size_t fewest_bytes(const Mesh *mesh, const Attribute *source, double budget) {
    size_t count, fewest = SIZE_MAX;
    const Format *formats = format_table(&count);
    for (size_t i = 0; i < count * 3; i++) {
        LayoutDescription description = {0};
        layout_description_add(&description, source->name, &formats[i / 3], &error)->encoding = i % 3;
        Layout *layout = formats[i / 3].reading == READ_INTEGER ? NULL : layout_create(&description, &error);
        Mesh *packed = layout && formats[i / 3].size < fewest ? mesh_repack(mesh, layout, &error) : NULL;
        if (packed && mesh_loss(packed, layout->attributes, NULL).max <= budget) fewest = formats[i / 3].size;
        object_release(packed);
        object_release(layout);
    }
    return fewest;
}

static void no_layout_within_the_budgets_is_smaller(void **state) {
    for (int round = 0; round < 25; round++) {
        Mesh *mesh = random_mesh(300, pow(10, random_between(-2, 3)), random_below(2) ? 1 : 5);
        Budget budgets[] = {{"position", pow(10, random_between(-7, -2))},
                            {"normal", pow(10, random_between(-4, 0.5))},
                            {"tangent", pow(10, random_between(-4, 0.5))},
                            {"uv", pow(10, random_between(-6, -2))}};
        assert_true(search(mesh, 0, budgets, 4) && fit.met);
        Mesh *packed = mesh_repack(mesh, fit.layout, &error);
        size_t bytes = 0;
        for (size_t i = 0; i < 4; i++) {
            const Attribute *attribute = layout_find(fit.layout, budgets[i].name);
            double real = mesh_loss(packed, attribute, NULL).max;
            assert_true(real <= budgets[i].max);
            EXPECT_NEAR(fit.losses[attribute - fit.layout->attributes].max, real, 0);
            bytes += fewest_bytes(mesh, &mesh->layout->attributes[i], budgets[i].max);
        }
        assert_int_equal(fit.layout->strides[0], (bytes + 3) / 4 * 4);
        object_release(packed);
        object_release(mesh);
    }
}

static void one_layout_serves_meshes_that_differ(void **state) {
    const Mesh *meshes[] = {MESH("uv:float32x2 id:uint8", 0, 1, 3), MESH("id:sint16 color:unorm8x4", -1, 1, 1, 1, 0)};
    object_assign(&fit.layout, NULL);
    assert_true(fit_search(&(FitRequest){meshes, 2}, &fit, &error) && fit.met);
    expect_fit("color:unorm8x4 uv:unorm8x2 id:sint8");
    object_release(meshes[0]);
    object_release(meshes[1]);
}

static void an_impossible_budget_gives_the_best_there_is(void **state) {
    Mesh *doubles = MESH("height:float64", 0, 1, 16777217), *mesh = random_mesh(1000, 1, 1);
    assert_true(SEARCH(doubles, 0, {"height", 0.5}));
    EXPECT_FAILURE(fit.met, "fit-impossible", "reaches height 1 against a budget of 0.5");
    assert_true(SEARCH(mesh, 11, {"tangent", .drop = true}));
    EXPECT_FAILURE(fit.met, "fit-impossible", "need 12 bytes a vertex, over the limit of 11. The best layout of 8");
    expect_fit("position:unorm10x3:bounds normal:snorm8x2:octahedral uv:unorm8x2:bounds");
    assert_true(search(mesh, 1, NULL, 0));
    EXPECT_FAILURE(fit.met, "fit-impossible", "The smallest layout of all has 12 bytes");
    assert_true(SEARCH(mesh, 12, {"tangent", .drop = true}) && fit.met);
    object_release(doubles);
    object_release(mesh);
}

static void a_bad_request_is_refused(void **state) {
    Mesh *mesh = MESH("normal:float32x3", 0, 0, 1);
    EXPECT_FAILURE(SEARCH(mesh, 0, {"nromal", 1}), "unknown-attribute", "Did you mean \"normal\"?");
    EXPECT_FAILURE(SEARCH(mesh, 0, {"normal", -1}), "fit-budget", "is -1");
    EXPECT_FAILURE(SEARCH(mesh, 0, {"normal", NAN}), "fit-budget", "from 0 up");
    EXPECT_FAILURE(SEARCH(mesh, 0, {"normal", .drop = true}), "layout-empty", "dropped");
    EXPECT_FAILURE(fit_search(&(FitRequest){0}, &fit, &error), "no-mesh", "no mesh");
    memcpy(mesh->streams[0]->bytes, &(float){NAN}, sizeof(float));
    EXPECT_FAILURE(search(mesh, 0, NULL, 0), "value-range", "NaN");
    object_release(mesh);
}

static bool attempt_search(const void *mesh) {
    bool found = search(mesh, 8, NULL, 0);
    object_assign(&fit.layout, NULL);
    return found;
}

static void running_out_of_memory_leaks_nothing(void **state) {
    Mesh *mesh = random_mesh(3, 1, 1);
    object_assign(&fit.layout, NULL);
    assert_true(fail_each_allocation(attempt_search, mesh) >= 3);
    object_release(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_vertex_takes_twelve_bytes),
        cmocka_unit_test(other_attributes_stay_exact_and_keep_their_type),
        cmocka_unit_test(padding_is_spent_on_precision),
        cmocka_unit_test(no_layout_within_the_budgets_is_smaller),
        cmocka_unit_test(one_layout_serves_meshes_that_differ),
        cmocka_unit_test(an_impossible_budget_gives_the_best_there_is),
        cmocka_unit_test(a_bad_request_is_refused),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
