/* The expectations here come from a format's name and the GL specification alone, never from the format table. */
#include "support.h"

#include "data/pack.h"

static const Format *format(const char *name) {
    const Format *found = format_find(name, &error);
    if (!found) fail_msg("%s", error.message);
    return found;
}

/* Little-endian bytes, as one number. */
static uint64_t packed(const char *name, const double *values, bool clamp) {
    uint64_t bits = 0;
    assert_int_equal(format_pack(format(name), values, 0, 1, (uint8_t *)&bits, 0, clamp), SIZE_MAX);
    return bits;
}

#define PACKED(name, ...) packed(name, (double[]){__VA_ARGS__}, false)
#define CLAMPED(name, ...) packed(name, (double[]){__VA_ARGS__}, true)

static double unpacked(const Format *from, uint64_t bits, size_t component) {
    double values[4];
    format_unpack(from, (const uint8_t *)&bits, 0, 1, values, 0);
    return values[component];
}

static void known_values_give_known_bytes(void **state) {
    assert_int_equal(PACKED("float32x2", 1, -0.1), 0xBDCCCCCD3F800000);
    assert_int_equal(PACKED("float64", 0.1), 0x3FB999999999999A);
    assert_int_equal(PACKED("float16x4", 1, -2, 65504, 1.0 / 3), 0x35557BFFC0003C00);
    assert_int_equal(PACKED("unorm8x4", 0, 0.2, 0.5, 1), 0xFF803300);
    assert_int_equal(PACKED("unorm8x4-bgra", 0, 0.2, 0.5, 1), 0xFF003380);
    assert_int_equal(PACKED("snorm8x4", -1, -0.25, 0, 1), 0x7F00E081);
    assert_int_equal(PACKED("unorm16x2", 0.25, 1), 0xFFFF4000);
    assert_int_equal(PACKED("snorm16x2", -1, 0.25), 0x20008001);
    assert_int_equal(PACKED("sscaled8x2", -128, 2.6), 0x0380);
    assert_int_equal(PACKED("uint32x2", 4294967295.0, 16777217), 0x01000001FFFFFFFF);
    assert_int_equal(PACKED("sint32x2", -2147483648.0, -1), 0xFFFFFFFF80000000);
    assert_int_equal(PACKED("unorm10-10-10-2", 1, 0, 0.25, 2.0 / 3), 0x3FFU | 256U << 20 | 2U << 30);
    assert_int_equal(PACKED("snorm10-10-10-2", -1, 1, 0.25, -1), 0x201U | 0x1FFU << 10 | 128U << 20 | 3U << 30);
    assert_int_equal(PACKED("unorm10x3", 0, 1, 0), 0x3FFU << 10 | 3U << 30);
    assert_int_equal(PACKED("snorm10x3", 0, 0, -1), 0x201U << 20 | 1U << 30);
}

/* Section 2.3.5 of GL 4.6: c / (2^b - 1), and max(c / (2^(b-1) - 1), -1). */
static double by_the_specification(const char *kind, uint32_t code, int bits) {
    double top = ldexp(1, bits), number = kind[0] == 's' && code >= top / 2 ? code - top : code;
    if (string_equal(kind, "unorm")) return number / (top - 1);
    return string_equal(kind, "snorm") ? fmax(number / (top / 2 - 1), -1) : number;
}

static void expect_code(const Format *each, const char *kind, uint64_t code, int bits, int shift, size_t component) {
    double values[4] = {0};
    values[component] = by_the_specification(kind, (uint32_t)code, bits);
    double found = unpacked(each, code << shift, component);
    if (found != values[component]) fail_msg("%s reads code %d as %g", each->name, (int)code, found);
    bool most_negative = string_equal(kind, "snorm") && code == 1U << (bits - 1);
    uint64_t bytes = 0;
    assert_int_equal(format_pack(each, values, 0, 1, (uint8_t *)&bytes, 0, false), SIZE_MAX);
    assert_int_equal(bytes, (code + most_negative) << shift);
}

static void every_code_of_every_small_format_reads_by_the_specification_and_packs_back(void **state) {
    static const char *const kinds[] = {"unorm", "snorm", "uscaled", "sscaled", "uint", "sint"};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (int bits = 8; bits <= 16; bits += 8) {
            for (int width = 1; width <= 4; width++) {
                char name[32];
                snprintf(name, sizeof name, width > 1 ? "%s%dx%d" : "%s%d", kinds[kind], bits, width);
                const Format *each = format(name);
                assert_int_equal(each->size, bits / 8 * width);
                assert_int_equal(format_base_type(each), kind < 4 ? BASE_FLOAT : kind == 4 ? BASE_UINT : BASE_INT);
                for (uint32_t code = 0; code < 1U << bits; code++)
                    expect_code(each, kinds[kind], code, bits, bits * (int)(code % width), code % width);
            }
        }
    }
}

static void every_code_of_the_packed_formats_does_too(void **state) {
    for (int component = 0; component < 4; component++) {
        int bits = component == 3 ? 2 : 10;
        for (uint32_t code = 0; code < 1U << bits; code++) {
            expect_code(format("unorm10-10-10-2"), "unorm", code, bits, 10 * component, component);
            expect_code(format("snorm10-10-10-2"), "snorm", code, bits, 10 * component, component);
        }
    }
}

/* Section 2.3.4.2 of GL 4.6. */
static double half_value(unsigned code) {
    int exponent = (int)(code >> 10);
    return exponent ? ldexp(1 + (code & 1023) / 1024.0, exponent - 15) : ldexp(code / 1024.0, -14);
}

static void every_half_reads_exactly_and_ties_round_to_even(void **state) {
    const Format *half = format("float16");
    for (unsigned code = 0; code < 0x7BFF; code++) {
        double value = half_value(code), middle = (value + half_value(code + 1)) / 2;
        assert_true(unpacked(half, code, 0) == value && unpacked(half, code | 0x8000, 0) == -value);
        assert_int_equal(PACKED("float16", -value), code | 0x8000);
        assert_int_equal(PACKED("float16", nextafter(middle, 0)), code);
        assert_int_equal(PACKED("float16", middle), code + code % 2);
        assert_int_equal(PACKED("float16", nextafter(middle, 1e9)), code + 1);
    }
    assert_true(isinf(unpacked(half, 0x7C00, 0)) && isnan(unpacked(half, 0x7E00, 0)));
}

static void every_format_packs_to_the_nearest_and_writes_only_its_own_bytes(void **state) {
    enum { COUNT = 50, STRIDE = 67 };
    size_t count;
    const Format *formats = format_table(&count);
    assert_int_equal(count, 17 * 4 + 8);
    for (const Format *each = formats; each < formats + count; each++) {
        double values[COUNT][16], back[COUNT][16], lowest, highest;
        uint8_t bytes[COUNT][STRIDE];
        format_range(each, &lowest, &highest);
        for (size_t i = 0; i < COUNT * 16; i++) {
            double value = random_between(fmax(lowest, -100), fmin(highest, 100));
            values[i / 16][i % 16] = each->reading == READ_INTEGER ? round(value) : value;
        }
        memset(bytes, 0xAA, sizeof bytes);
        assert_int_equal(format_pack(each, (double *)values, 16, COUNT, (uint8_t *)bytes + 1, STRIDE, false), SIZE_MAX);
        format_unpack(each, (uint8_t *)bytes + 1, STRIDE, COUNT, (double *)back, 16);
        char kind[16] = "";
        int bits = 32;
        sscanf(each->name, "%[a-z]%d", kind, &bits);
        for (size_t vertex = 0; vertex < COUNT; vertex++) {
            assert_true(bytes[vertex][0] == 0xAA && bytes[vertex][1 + each->size] == 0xAA);
            for (size_t i = 0; i < each->values; i++) {
                double step = by_the_specification(kind, 1, bits == 10 && i == 3 ? 2 : bits);
                if (each->reading == READ_FLOAT) step = bits == 16 ? 0x1p-4 : bits == 64 ? 0 : 0x1p-17;
                if (fabs(back[vertex][i] - values[vertex][i]) > step / 2)
                    fail_msg("%s turns %.9g into %.9g", each->name, values[vertex][i], back[vertex][i]);
            }
        }
    }
}

static void what_does_not_fit_is_refused_or_clamped_and_noise_is_not(void **state) {
    static const struct {
        const char *format;
        double value;
        uint64_t clamped;
    } cases[] = {
        {"unorm8", 1.01, 255},
        {"unorm8", -0.01, 0},
        {"snorm8", -1.5, 0x81},
        {"uint8", 256, 255},
        {"uint8", 1.4, 1},
        {"uint32", -1, 0},
        {"sint16", -32769, 0x8000},
        {"sint32", 1e300, 0x7FFFFFFF},
        {"uscaled16", 65536, 0xFFFF},
        {"float16", 65600, 0x7BFF},
        {"float32", 1e39, 0x7F7FFFFF},
        {"float32", -INFINITY, 0xFF7FFFFF},
    };
    uint8_t bytes[8];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Format *each = format(cases[i].format);
        assert_int_equal(format_pack(each, (double[]){0, cases[i].value}, 1, 2, bytes, 4, false), 1);
        assert_false(format_holds(each, cases[i].value));
        assert_int_equal(CLAMPED(cases[i].format, cases[i].value), cases[i].clamped);
        assert_int_equal(format_pack(each, (double[]){NAN}, 1, 1, bytes, 4, true), 0);
    }
    assert_int_equal(PACKED("unorm8x2", 1.0000001, -1e-7), 0x00FF);
    assert_int_equal(PACKED("uint8", 2.9999999), 3);
    format_explain_refusal(format("unorm8x4"), 128, &error);
    expect_contains(error.message, "divide it by 255");
}

static void glsl_names_mean_the_32_bit_formats(void **state) {
    static const char *const pairs[][2] = {{"float", "float32"}, {"vec2", "float32x2"}, {"vec4", "float32x4"},
                                           {"int", "sint32"},    {"ivec3", "sint32x3"}, {"uint", "uint32"},
                                           {"uvec4", "uint32x4"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) assert_string_equal(format(pairs[i][0])->name, pairs[i][1]);
    assert_true(format("mat3")->columns == 3 && format("mat3")->size == 36);
    EXPECT_FAILURE(format_find("flaot32x3", &error), "unknown-format", "Did you mean \"float32x3\"?");
    EXPECT_FAILURE(format_find("rgb", &error), "unknown-format", "Formats look like");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_give_known_bytes),
        cmocka_unit_test(every_code_of_every_small_format_reads_by_the_specification_and_packs_back),
        cmocka_unit_test(every_code_of_the_packed_formats_does_too),
        cmocka_unit_test(every_half_reads_exactly_and_ties_round_to_even),
        cmocka_unit_test(every_format_packs_to_the_nearest_and_writes_only_its_own_bytes),
        cmocka_unit_test(what_does_not_fit_is_refused_or_clamped_and_noise_is_not),
        cmocka_unit_test(glsl_names_mean_the_32_bit_formats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
