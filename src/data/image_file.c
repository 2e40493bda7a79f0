/* Image files: stb_image reads them. libpng writes them, since stb's writer is slow and misses a full disk. */
#include "data/image.h"

#include <limits.h>
#include <png.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "base/file.h"

static Image *fail_to_decode(const char *name, const char *reason, Error *error) {
    error_set(error, "image-invalid", "\"%s\" is not a whole PNG, JPEG, TGA, BMP or HDR image (%s). Export it again.",
              name, reason);
    return NULL;
}

/* More than these formats can pack: a one-bit PNG at deflate's best, and HDR's longest runs. */
enum { MOST_PIXELS_A_BYTE = 8 * 1032, MOST_HDR_PIXELS_A_BYTE = 16 };

/* stb reads zeros past the end of its input and says nothing, so it gets the bytes through these callbacks. */
typedef struct {
    const char *bytes;
    size_t size, position;
    const char *window; /* stb's own buffer, which it fills as far as it can; any other read needs all its bytes */
    bool is_hdr, cut_off;
} Input;

static int read_input(void *context, char *out, int wanted) {
    Input *input = context;
    size_t count = MIN((size_t)wanted, input->size - input->position);
    if (!input->window) input->window = out;
    input->cut_off |= out == input->window ? count == 0 : count < (size_t)wanted;
    memcpy(out, input->bytes + input->position, count);
    input->position += count;
    if (!input->cut_off || !input->is_hdr) return (int)count;
    /* A run of length zero would keep its HDR decoder going for ever. */
    memset(out, 1, (size_t)wanted);
    return wanted;
}

static void skip_input(void *context, int count) {
    Input *input = context;
    input->position += MIN((size_t)count, input->size - input->position);
}

static int input_ended(void *context) { return ((Input *)context)->position == ((Input *)context)->size; }

/* stb would also try GIF, PSD, PIC and PNM, but those decoders are not fit for untrusted files. */
static const char *foreign_format(const char *bytes, size_t size) {
    static const struct {
        const char *start, *reason;
    } formats[] = {{"GIF8", "it is GIF"},    {"8BPS", "it is PSD"}, {"\x53\x80\xF6\x34", "it is PIC"},
                   {"P5", "it is PGM"},      {"P6", "it is PPM"},   {"RIFF", "it is WebP"},
                   {"\xABKTX", "it is KTX"}, {"DDS ", "it is DDS"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (size >= 4 && memcmp(bytes, formats[i].start, strlen(formats[i].start)) == 0) return formats[i].reason;
    return NULL;
}

/* Why the pixels could not be read, or NULL. */
static const char *decode_pixels(Image *image, const void *bytes, size_t size) {
    static const stbi_io_callbacks calls = {read_input, skip_input, input_ended};
    Input input = {.bytes = bytes, .size = size, .is_hdr = image->floats};
    int width, height, channels;
    void *pixels = image->floats ? (void *)stbi_loadf_from_callbacks(&calls, &input, &width, &height, &channels, 4)
                                 : (void *)stbi_load_from_callbacks(&calls, &input, &width, &height, &channels, 4);
    bool whole = pixels && !input.cut_off && (size_t)width == image->width && (size_t)height == image->height;
    if (whole) memcpy(image->pixels, pixels, image_byte_size(image));
    const char *reason = input.cut_off ? "it is cut off" : pixels ? NULL : stbi_failure_reason();
    stbi_image_free(pixels);
    return whole ? NULL : reason ? reason : "it is damaged";
}

Image *image_decode(const void *bytes, size_t size, const char *name, Error *error) {
    int width, height, channels;
    const char *reason = size > INT_MAX ? "it is over 2 GiB" : foreign_format(bytes, size);
    if (reason) return fail_to_decode(name, reason, error);
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels) || !width || !height)
        return fail_to_decode(name, "its header is cut off, damaged or of another format", error);
    bool floats = stbi_is_hdr_from_memory(bytes, (int)size);
    /* A BMP whose rows run from the top has a negative height. */
    size_t columns = (size_t)llabs(width), rows = (size_t)llabs(height);
    bool fits = image_check_size(columns, rows, error);
    if (fits && columns * rows > size * (floats ? MOST_HDR_PIXELS_A_BYTE : MOST_PIXELS_A_BYTE))
        return fail_to_decode(name, "it is far too short for its width and height", error);
    Image *image = fits ? image_create(columns, rows, 4, floats, error) : NULL;
    if (!image) {
        error_prefix(error, "\"%s\": ", name);
        return NULL;
    }
    if (!(reason = decode_pixels(image, bytes, size))) return image;
    object_release(image);
    return fail_to_decode(name, reason, error);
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
