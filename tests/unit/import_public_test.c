/* Public model files, against answers from an independent reader. Skipped where the folder is absent. */
#include "import_support.h"

typedef void CheckRow(const char *path, const char *answers);

static void check_table(const char *name, CheckRow *check) {
    char folder[PATH_SIZE], path[2 * PATH_SIZE], line[1024];
    const char *source = getenv("VAOLAB_SOURCE");
    snprintf(folder, sizeof folder, "%s/../shared/models", source ? source : ".");
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *table = fopen(path, "r");
    if (!table) skip();
    size_t rows = 0;
    for (; fgets(line, sizeof line, table); rows++) {
        char *answers = line;
        snprintf(path, sizeof path, "%s/%s", folder, strsep(&answers, "\t"));
        if (rows) check(path, answers);
    }
    fclose(table);
    assert_true(rows > 100);
}

static void expect_near(const char *path, const char *what, double value, const char **answers) {
    char *end;
    double expected = strtod(*answers, &end);
    assert_true(end > *answers);
    *answers = end + 1;
    if (!(fabs(value - expected) <= 2e-5 + 1e-6 * fabs(expected)))
        fail_msg("%s: %s is %.8g, not %.8g", path, what, value, expected);
}

static void check_counts_and_box(const char *path, const char *answers) {
    const Model *model = load(path);
    expect_near(path, "triangles", (double)model->triangles, &answers);
    expect_near(path, "lines", (double)model->lines, &answers);
    expect_near(path, "points", (double)model->points, &answers);
    for (int i = 0; i < 3; i++) expect_near(path, "min", model->box.min[i], &answers);
    for (int i = 0; i < 3; i++) expect_near(path, "max", model->box.max[i], &answers);
}

static void check_range(const char *path, const char *answers) {
    char name[NAME_SIZE];
    string_copy(name, strcspn(answers, "\t") + 1, answers);
    answers += strlen(name);
    double min[4] = {INFINITY, INFINITY, INFINITY}, max[4] = {-INFINITY, -INFINITY, -INFINITY}, low[4], high[4];
    const Model *model = load(path);
    ARRAY_EACH (part, &model->parts) {
        const Attribute *attribute = layout_find(part->mesh->layout, name);
        if (!attribute) continue;
        mesh_range(part->mesh, attribute, low, high);
        for (int i = 0; i < 3; i++) min[i] = fmin(min[i], low[i]), max[i] = fmax(max[i], high[i]);
    }
    int count = string_equal(name, "uv") ? 2 : 3;
    for (int i = 0; i < count; i++) expect_near(path, name, min[i], &answers);
    for (int i = 0; i < count; i++) expect_near(path, name, max[i], &answers);
}

static void counts_and_boxes_match(void **state) { (void)state, check_table("expected.tsv", check_counts_and_box); }

static void attribute_ranges_match(void **state) { (void)state, check_table("attributes.tsv", check_range); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_and_boxes_match),
                                       cmocka_unit_test(attribute_ranges_match)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
