/* Saving pictures, and decoding those that are whole, cut off, or not what they claim. */
#include "support.h"

#include <stb/stb_image_write.h>

#include "data/image.h"

enum { WIDTH = 9, HEIGHT = 5, BLUE = 204 };

static void append(void *file, void *bytes, int size) { text_append(file, bytes, (size_t)size); }

static void expect_refused(const char *bytes, size_t size, const char *cause) {
    assert_null(image_decode(bytes, size, "skin", &error));
    assert_string_equal(error.code, "image-invalid");
    expect_contains(error.message, "\"skin\"");
    expect_contains(error.message, cause);
}

/* `padding` is what the file may lack at its end and still hold every pixel. Frees the file. */
static void expect_only_whole_decodes(Text *file, size_t padding) {
    Image *image = image_decode(file->chars, file->length, "skin", &error);
    assert_true(image && image->width == WIDTH && image->height == HEIGHT);
    assert_float_equal(image_sample(image, WIDTH - 1, HEIGHT - 1, 2), BLUE / 255.0, 0.03);
    object_release(image);
    for (size_t size = 0; size < file->length - padding; size++) expect_refused(file->chars, size, "");
    text_free(file);
}

static void every_truncation_of_every_format_is_refused(void **state) {
    uint8_t bytes[HEIGHT * WIDTH * 3];
    float floats[COUNT_OF(bytes)];
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        bytes[i] = i % 3 == 2 ? BLUE : (uint8_t)(i / 12 * 4);
        floats[i] = (float)bytes[i] / 255;
    }
    Text file = {0};
    stbi_write_png_to_func(append, &file, WIDTH, HEIGHT, 3, bytes, 0);
    expect_only_whole_decodes(&file, 0);
    stbi_write_jpg_to_func(append, &file, WIDTH, HEIGHT, 3, bytes, 100);
    expect_only_whole_decodes(&file, 0);
    stbi_write_bmp_to_func(append, &file, WIDTH, HEIGHT, 3, bytes);
    expect_only_whole_decodes(&file, 1);
    stbi_write_hdr_to_func(append, &file, WIDTH, HEIGHT, 3, floats);
    expect_only_whole_decodes(&file, 0);
    for (stbi_write_tga_with_rle = 0; stbi_write_tga_with_rle < 2; stbi_write_tga_with_rle++) {
        stbi_write_tga_to_func(append, &file, WIDTH, HEIGHT, 3, bytes);
        expect_only_whole_decodes(&file, 0);
    }
}

static void a_size_that_the_file_cannot_hold_is_refused_before_decoding(void **state) {
    static const char hdr[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16000 +X 16000\n\2\2\x3E\x80";
    expect_refused(hdr, sizeof hdr, "too short");
    expect_refused((char[32]){[2] = 2, [13] = 64, [15] = 64, [16] = 24}, 32, "too short");
}

static void other_formats_are_named(void **state) {
    expect_refused("GIF89a", 6, "it is GIF");
    expect_refused("\xABKTX 20", 7, "it is KTX");
}

static Image *noise(size_t width, size_t height) {
    Image *image = image_create(width, height, 4, false, &error);
    for (size_t i = 0; i < image_byte_size(image); i++) image->pixels[i] = (uint8_t)random_below(240);
    return image;
}

static void a_png_comes_back_exactly_and_differences_are_counted(void **state) {
    Image *image = noise(7, 5), *other = noise(5, 7);
    assert_true(image_save_png(image, "noise.png", &error));
    Image *loaded = image_load("noise.png", NULL, &error);
    assert_memory_equal(loaded->pixels, image->pixels, image_byte_size(image));
    loaded->pixels[0] += 10, loaded->pixels[1] += 3, loaded->pixels[9] += 2;
    ImageDifference difference;
    assert_true(image_compare(image, loaded, 2, &difference, &error));
    assert_int_equal(difference.pixels, 1);
    assert_int_equal(difference.worst, 10);
    assert_float_equal(difference.psnr, 10 * log10(255.0 * 255 / ((100 + 9 + 4) / (7 * 5 * 3.0))), 1e-4);
    assert_false(image_compare(image, other, 0, &difference, &error));
    object_release(image), object_release(other), object_release(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_of_every_format_is_refused),
        cmocka_unit_test(a_size_that_the_file_cannot_hold_is_refused_before_decoding),
        cmocka_unit_test(other_formats_are_named),
        cmocka_unit_test(a_png_comes_back_exactly_and_differences_are_counted),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
