/* Image files: stb_image reads them. libpng writes them, since stb's writer is slow and misses a full disk. */
#include "data/image.h"

#include <limits.h>
#include <png.h>
#include <stb_image.h>
#include <string.h>

#include "base/event.h"
#include "base/file.h"

static Image *fail_to_decode(const char *name, const char *reason, Error *error) {
    error_set(error, "image-invalid", "\"%s\" is not a whole PNG, JPEG, TGA, BMP or HDR image (%s). Export it again.",
              name, reason ? reason : "damaged");
    return NULL;
}

Image *image_decode(const void *bytes, size_t size, const char *name, Error *error) {
    int width, height, channels;
    if (size > INT_MAX) return fail_to_decode(name, "over 2 GiB", error);
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
        return fail_to_decode(name, stbi_failure_reason(), error);
    bool floats = stbi_is_hdr_from_memory(bytes, (int)size);
    Image *image = image_create((size_t)width, (size_t)abs(height), 4, floats, error);
    if (!image) {
        error_prefix(error, "\"%s\": ", name);
        return NULL;
    }
    void *pixels = floats ? (void *)stbi_loadf_from_memory(bytes, (int)size, &width, &height, &channels, 4)
                          : (void *)stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels) {
        object_release(image);
        return fail_to_decode(name, stbi_failure_reason(), error);
    }
    memcpy(image->pixels, pixels, image_byte_size(image));
    stbi_image_free(pixels);
    return image;
}

Image *image_load(const char *path, FileSet *reads, Error *error) {
    size_t size;
    char *bytes = file_read(path, reads, &size, error);
    Image *image = bytes ? image_decode(bytes, size, path, error) : NULL;
    memory_free(bytes);
    return image;
}

static void on_png_error(png_structp png, const char *message) {
    error_set(png_get_error_ptr(png), "file-write", "cannot encode the PNG: %s.", message);
    png_longjmp(png, 1);
}

static void encode_png(png_structp png, png_infop info, const Image *image) {
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8, color_types[image->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Several times faster than the defaults, for files a little larger. */
    png_set_compression_level(png, 1);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_write_info(png, info);
    for (size_t y = 0; y < image->height; y++) png_write_row(png, image->pixels + y * image_row_size(image));
    png_write_end(png, NULL);
}

static bool try_encode_png(png_structp png, png_infop info, FILE *stream, const Image *image) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_init_io(png, stream);
    encode_png(png, info, image);
    return true;
}

static bool write_png(FILE *stream, const void *image, Error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_png_error, NULL);
    png_infop info = png_create_info_struct(png);
    bool written = info ? try_encode_png(png, info, stream, image)
                        : FAIL(error, "out-of-memory", "out of memory for the PNG encoder.");
    png_destroy_write_struct(&png, &info);
    return written;
}

bool image_save_png(const Image *image, const char *path, Error *error) {
    if (image->floats) return FAIL(error, "image-mismatch", "a PNG cannot hold floats. Draw to an rgba8 target.");
    if (!file_write_with(path, write_png, image, error)) return false;
    event_emit("image", "{s:o}", "file", event_string(path));
    return true;
}
