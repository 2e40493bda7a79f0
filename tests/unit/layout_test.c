#include "support.h"

static Layout *parse(const char *text) {
    static Layout *layout;
    object_release(layout);
    if (!(layout = layout_parse(text, &error))) fail_msg("%s: %s", text, error.message);
    return layout;
}

static void automatic_offsets_are_those_of_a_c_struct(void **state) {
    typedef struct {
        uint8_t a[3];
        int16_t b;
        uint32_t c;
        int8_t d;
        double e[2];
        uint16_t f[3];
    } Vertex;
    const size_t offsets[] = {offsetof(Vertex, a), offsetof(Vertex, b), offsetof(Vertex, c),
                              offsetof(Vertex, d), offsetof(Vertex, e), offsetof(Vertex, f)};
    Layout *layout = parse("a:unorm8x3 b:sint16 c:snorm10x3 d:snorm8 e:float64x2 f:float16x3");
    for (size_t i = 0; i < COUNT_OF(offsets); i++) assert_int_equal(layout->attributes[i].offset, offsets[i]);
    assert_int_equal(layout->strides[0], sizeof(Vertex));
    assert_int_equal(layout_padding(layout), sizeof(Vertex) - 32);
    assert_int_equal(parse("a:unorm8")->strides[0], 4);
}

static void streams_are_laid_out_apart(void **state) {
    Layout *layout = parse(" position:vec3 stride=32|uv:float16x2:@4,\tid:uint8\r\n| color:unorm8x3 stride=3");
    assert_int_equal(layout->stream_count, 3);
    assert_memory_equal(layout->strides, ((size_t[]){32, 12, 3}), 3 * sizeof(size_t));
    assert_int_equal(layout_find(layout, "id")->offset, 8);
    assert_int_equal(layout_find(layout, "color")->stream, 2);
    assert_int_equal(layout_vertex_size(layout), 47);
    assert_int_equal(layout_values(layout), 9);
    EXPECT_FAILURE(layout_require(layout, "colour", &error), "unknown-attribute", "Did you mean \"color\"?");
}

static void the_byte_map_shows_every_byte(void **state) {
    Text text = {0};
    layout_print_map(parse("position:float16x3 color:unorm8x4:@8:clamp | id:uint8"), &text);
    assert_string_equal(text_string(&text), "stream 1, stride 12\n"
                                            "  AAAA AA.. BBBB\n"
                                            "  A    0..5    position  float16x3\n"
                                            "  .    6..7    padding\n"
                                            "  B    8..11   color     unorm8x4:clamp\n"
                                            "stream 2, stride 4\n"
                                            "  C...\n"
                                            "  C    0..0    id        uint8\n"
                                            "  .    1..3    padding");
    text_free(&text);
}

static void each_mistake_has_its_code_and_numbers(void **state) {
    static const char *const cases[][3] = {
        {"", "layout-empty", "at least one"},
        {"position", "layout-syntax", "name:format"},
        {"a:vec3:@-4", "layout-syntax", "\"-4\""},
        {"a:vec3:@99999999999999999999999", "layout-syntax", "number of bytes"},
        {"a:vec3 stride=12b", "layout-syntax", "\"12b\""},
        {"a:float32x5", "unknown-format", "in \"a:float32x5\""},
        {":vec3", "layout-name", "1 to 95"},
        {"a:vec3 | a:vec2", "layout-name", "twice"},
        {"a:vec3 b:vec2:@8", "layout-overlap", "bytes 8 to 15 overlap \"a\", at 0 to 11. Move it to offset 12"},
        {"a:float:@4 b:vec4:@0", "layout-overlap", "attribute \"b\""},
        {"a:unorm8 b:float:@2", "layout-alignment", "Use offset 4"},
        {"a:vec3 stride=14", "layout-alignment", "Use 16"},
        {"a:vec3 b:vec2 stride=16", "layout-stride", "\"b\" takes bytes 12 to 19, past the stride of 16"},
        {"a:vec3 stride=2052", "layout-stride", "limit of 2048"},
        {"a:vec3 || b:vec2", "layout-stream", "stream 2 has no attribute"},
        {"a:vec3 | stride=8", "layout-stream", "stream 2 has no attribute"},
        {"a:vec3 ||||||||||||||||", "limit", "16 streams"},
        {"a:snorm8x3:octahedral", "layout-encoding", "snorm8x2"},
        {"a:uint8x2:bounds", "layout-encoding", "uint8x2"},
        {"a:snorm8x2:bounds:octahedral", "layout-encoding", "only one"},
        {"a:snorm8x2:octahedal", "layout-encoding", "Did you mean \"octahedral\"?"},
    };
    size_t before = memory_live_bytes();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_FAILURE(layout_parse(cases[i][0], &error), cases[i][1], cases[i][2]);
    assert_int_equal(memory_live_bytes(), before);
}

static void the_largest_layout_has_a_lossless_one_and_a_larger_is_refused(void **state) {
    Text text = {0};
    for (int i = 0; i < LAYOUT_MAX_ATTRIBUTES; i++)
        text_printf(&text, "%s a%d:%s", i % 32 || !i ? "" : " |", i, i ? "mat4" : "unorm8");
    Layout *lossless = layout_lossless(parse(text.chars), &error);
    assert_int_equal(layout_vertex_size(lossless), 127 * 64 + 4);
    text_printf(&text, " | extra:float");
    EXPECT_FAILURE(layout_parse(text.chars, &error), "limit", "128 attributes");
    object_release(lossless);
    text_free(&text);
}

static void describe_at_random(LayoutDescription *description) {
    size_t format_count, count = 1 + random_below(5);
    const Format *formats = format_table(&format_count);
    for (size_t i = 0; i < count; i++) {
        Attribute *attribute =
            layout_description_add(description, (char[]){'a' + i, 0}, &formats[random_below(format_count)], &error);
        attribute->stream = random_below(2);
        attribute->has_offset = random_below(3) == 0;
        attribute->offset = (size_t)random_below(24) << random_below(4);
        attribute->clamp = random_below(2);
    }
    if (random_below(3) == 0) description->strides[0] = (size_t)random_below(64) << random_below(3);
}

static void expect_fetchable(const Layout *layout) {
    bool taken[2][LAYOUT_MAX_STRIDE] = {0};
    LAYOUT_EACH (each, layout) {
        size_t alignment = format_storage(each->format)->size, stride = layout->strides[each->stream];
        assert_true(each->offset % alignment == 0 && stride % alignment == 0);
        for (size_t byte = each->offset; byte < each->offset + each->format->size; byte++) {
            assert_true(byte < stride && !taken[each->stream][byte]);
            taken[each->stream][byte] = true;
        }
    }
}

static void any_accepted_layout_is_fetchable_and_survives_its_short_form(void **state) {
    int accepted = 0;
    for (int round = 0; round < 5000; round++) {
        LayoutDescription description = {0};
        describe_at_random(&description);
        Layout *layout = layout_create(&description, &error);
        if (!layout) continue;
        accepted++;
        expect_fetchable(layout);
        Text text = {0};
        layout_print_short(layout, &text);
        const Layout *again = parse(text.chars);
        assert_memory_equal(again->strides, layout->strides, sizeof layout->strides);
        LAYOUT_EACH (each, layout) {
            const Attribute *twin = layout_find(again, each->name);
            assert_true(twin->format == each->format && twin->offset == each->offset && twin->stream == each->stream &&
                        twin->clamp == each->clamp);
        }
        text_free(&text);
        object_release(layout);
    }
    assert_in_range(accepted, 1000, 4000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(automatic_offsets_are_those_of_a_c_struct),
        cmocka_unit_test(streams_are_laid_out_apart),
        cmocka_unit_test(the_byte_map_shows_every_byte),
        cmocka_unit_test(each_mistake_has_its_code_and_numbers),
        cmocka_unit_test(the_largest_layout_has_a_lossless_one_and_a_larger_is_refused),
        cmocka_unit_test(any_accepted_layout_is_fetchable_and_survives_its_short_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
