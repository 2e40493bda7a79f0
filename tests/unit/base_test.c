#include "support.h"

#include "base/path.h"
#include "base/suggest.h"

static void a_size_that_overflows_is_refused_and_the_block_is_kept(void **state) {
    size_t before = memory_live_bytes();
    char *block = memory_copy_string("kept", &error);
    EXPECT_FAILURE(memory_allocate(SIZE_MAX / 2 + 2, 2, &error), "out-of-memory", "out of memory");
    EXPECT_FAILURE(memory_resize(block, SIZE_MAX / 4, 8, &error), "out-of-memory", "out of memory");
    assert_string_equal(block, "kept");
    assert_true(memory_live_bytes() > before);
    memory_free(block);
    assert_int_equal(memory_live_bytes(), before);
}

static bool push_many(const void *unused) {
    ARRAY(int) numbers = {0};
    int count = 0;
    while (count < 100000 && array_push(&numbers, count, &error)) count++;
    assert_int_equal(numbers.count, count);
    ARRAY_EACH (number, &numbers) assert_int_equal(*number, number - numbers.items);
    array_free(&numbers);
    return count == 100000;
}

static void an_array_grows_geometrically_and_survives_failing_to(void **state) {
    assert_in_range(fail_each_allocation(push_many, NULL), 5, 30);
}

static bool is_same(const void *owner, const void *key) { return owner == key; }

static void a_table_agrees_with_a_plain_list(void **state) {
    enum { COUNT = 300 };
    TableEntry entries[COUNT] = {0};
    bool present[COUNT] = {0};
    Table table = {0};
    size_t before = memory_live_bytes();
    for (int step = 0; step < 20000; step++) {
        size_t i = random_below(COUNT);
        uint64_t hash = hash_bytes(0, &(size_t){i / 3}, sizeof i); /* three keys share each hash */
        assert_ptr_equal(table_find(&table, hash, is_same, &present[i]), present[i] ? &present[i] : NULL);
        if (present[i]) table_remove(&table, &entries[i]);
        else assert_true(table_insert(&table, &entries[i], hash, &present[i], &error));
        present[i] = !present[i];
    }
    for (size_t i = 0; i < COUNT; i++) table_remove(&table, &entries[i]);
    assert_int_equal(memory_live_bytes(), before);
}

static int destroyed;
static void count_destruction(void *self) { destroyed++; }

static void an_object_and_its_cache_go_with_the_last_reference(void **state) {
    Object *object = object_create(sizeof *object, count_destruction, &error), *slot = NULL;
    object->cache = object_create(sizeof *object, count_destruction, &error);
    uint64_t serial = object_serial(object->cache);
    object_assign(&slot, object);
    object_release(object);
    object_assign(&slot, slot);
    assert_int_equal(destroyed, 0);
    object_assign(&slot, NULL);
    assert_int_equal(destroyed, 2);
    object = object_create(sizeof *object, NULL, &error);
    assert_true(object_serial(object) > serial);
    object_release(object);
}

static void an_error_keeps_its_innermost_place_and_cuts_long_text(void **state) {
    error_set(&error, "code", "middle");
    error_prefix(&error, "%s ", "first");
    error_append(&error, " %d%%s", 3);
    error_locate(&error, "inner.glsl", 4);
    error_locate(&error, "outer.lua", 9);
    assert_string_equal(error.message, "first middle 3%s");
    assert_string_equal(error.file, "inner.glsl");
    assert_int_equal(error.line, 4);
    error_prefix(&error, "%5000s", "");
    error_append(&error, "more");
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
}

#define BROKEN "\xEF\xBF\xBD"

static void cleaning_replaces_broken_and_control_characters(void **state) {
    static const char *const cases[][2] = {
        {"caf\xC3\xA9 \xF0\x9F\x94\xBA\t\n", "caf\xC3\xA9 \xF0\x9F\x94\xBA\t\n"},
        {"caf\xE9", "caf" BROKEN},                         /* Latin-1 */
        {"\xC0\xAF", BROKEN BROKEN},                       /* overlong */
        {"\xED\xA0\x80", BROKEN BROKEN BROKEN},            /* a surrogate */
        {"\xF4\x90\x80\x80", BROKEN BROKEN BROKEN BROKEN}, /* past U+10FFFF */
        {"\xE2\x82", BROKEN BROKEN},                       /* cut off */
        {"\x1B[2J\r\xC2\x9B", BROKEN "[2J" BROKEN BROKEN}, /* terminal controls */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        text_append_clean(&text, cases[i][0], strlen(cases[i][0]), true);
        assert_string_equal(text_string(&text), cases[i][1]);
        text_free(&text);
    }
}

static void any_bytes_make_a_json_string(void **state) {
    for (int round = 0; round < 2000; round++) {
        char bytes[9] = {0};
        for (int i = 0; i < 8; i++) bytes[i] = (char)(random_below(3) ? 0x80 + random_below(128) : 'a');
        json_t *string = event_string(bytes);
        assert_true(json_string_length(string) >= 8);
        json_decref(string);
    }
}

static bool build_text(const void *unused) {
    Text text = {0};
    for (int i = 0; i < 100; i++) text_printf(&text, "%03d", i), text_append(&text, ",", 1);
    bool whole = text_check(&text, &error);
    assert_int_equal(whole, strlen(text_string(&text)) == 400);
    text_free(&text);
    return whole;
}

static void a_text_remembers_running_out_of_memory(void **state) {
    assert_true(fail_each_allocation(build_text, NULL) > 3);
}

static void paths_are_relative_to_the_file_that_names_them(void **state) {
    static const char *const cases[][3] = {
        {"scenes/ship.lua", "hull.vert", "scenes/hull.vert"},
        {"scenes/ship.lua", "./hull.vert", "scenes/hull.vert"},
        {"scenes/ship.lua", ".\\glsl\\hull.vert", "scenes/glsl/hull.vert"},
        {"scenes/ship.lua", "../hull.vert", "scenes/../hull.vert"},
        {"scenes/ship.lua", "/hull.vert", "/hull.vert"},
        {"scenes/ship.lua", "builtin:/a.vert", "builtin:/a.vert"},
        {"ship.lua", ".//hull.vert", ".//hull.vert"},
        {"odd\\folder/ship.lua", "hull.vert", "odd\\folder/hull.vert"},
        {NULL, "hull.vert", "hull.vert"},
    };
    char path[PATH_SIZE], long_name[PATH_SIZE] = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(path_resolve(path, cases[i][0], cases[i][1], &error));
        assert_string_equal(path, cases[i][2]);
    }
    memset(long_name, 'a', sizeof long_name - 2);
    EXPECT_FAILURE(path_resolve(path, "a/b.lua", long_name, &error), "limit", "longer than 4095");
    assert_true(path_has_extension("a.b/Ship.GLB", ".glb"));
    assert_false(path_has_extension("a.glb/ship", ".glb"));
}

static void a_near_word_is_suggested_and_a_far_one_gets_the_list(void **state) {
    static const char *const names[] = {"position", "normal", "color", "uv", NULL};
    static const char *const cases[][2] = {
        {"postion", "Did you mean \"position\"?"},
        {"nromal", "Did you mean \"normal\"?"},
        {"COLOR", "Did you mean \"color\"?"},
        {"aPos", "Did you mean \"position\"?"},
        {"in_normal", "Did you mean \"normal\"?"},
        {"weights", "Use one of: position, normal, color, uv."},
        {"", "Use one of:"},
    };
    assert_int_equal(choice_find(names, "color", "code", "name", &error), 2);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_FAILURE(choice_find(names, cases[i][0], "code", "name", &error) >= 0, "code", cases[i][1]);
}

static void describe(json_t *event, void *text) { event_describe(event, text), text_append(text, "\n", 1); }

static void events_read_like_a_compiler(void **state) {
    Text text = {0};
    EventListener listener = {.hear = describe, .context = &text};
    event_listen(&listener);
    error_set(&error, "index-range", "too far.");
    event_warning(&error);
    error_locate(&error, "ship.lua", 14);
    STRING_COPY(error.detail, "the line");
    event_error(&error);
    event_emit("relinked", "{s:s, s:f, s:i, s:{s:[ii], s:[ii], s:[ii]}}", "program", "lit.vert", "ms", 3.2,
               "vaos_rebuilt", 12, "locations", "normal", 1, 2, "uv", 2, -1, "color", -1, 1);
    event_unlisten(&listener);
    event_error(&error);
    assert_string_equal(text_string(&text),
                        "vaolab: warning: too far. [index-range]\n"
                        "ship.lua:14: error: too far. [index-range]\nthe line\n"
                        "lit.vert: relinked in 3 ms; normal 1 -> 2, uv gone from 2, color new at 1; 12 VAOs rebuilt\n");
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_size_that_overflows_is_refused_and_the_block_is_kept),
        cmocka_unit_test(an_array_grows_geometrically_and_survives_failing_to),
        cmocka_unit_test(a_table_agrees_with_a_plain_list),
        cmocka_unit_test(an_object_and_its_cache_go_with_the_last_reference),
        cmocka_unit_test(an_error_keeps_its_innermost_place_and_cuts_long_text),
        cmocka_unit_test(cleaning_replaces_broken_and_control_characters),
        cmocka_unit_test(any_bytes_make_a_json_string),
        cmocka_unit_test(a_text_remembers_running_out_of_memory),
        cmocka_unit_test(paths_are_relative_to_the_file_that_names_them),
        cmocka_unit_test(a_near_word_is_suggested_and_a_far_one_gets_the_list),
        cmocka_unit_test(events_read_like_a_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
