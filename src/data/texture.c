#include "data/texture.h"

#include <string.h>

const char *const filter_names[] = {"linear", "nearest", NULL};
const char *const wrap_names[] = {"repeat", "clamp", "mirror", NULL};
const char *const color_format_names[] = {"rgba8", "rgba16f", "rgba32f", "r16f", "r32f", NULL};

static void destroy(void *self) {
    Texture *texture = self;
    for (size_t i = 0; i < texture->face_count; i++) object_release(texture->faces[i]);
}

Texture *texture_create_attachment(PixelFormat format, Sampling sampling, Error *error) {
    Texture *texture = object_create(sizeof *texture, destroy, error);
    if (!texture) return NULL;
    texture->width = texture->height = 1;
    texture->format = format;
    texture->sampling = sampling;
    texture->revision = revision_next();
    return texture;
}

Texture *texture_create(Image *const *faces, size_t face_count, Sampling sampling, Error *error) {
    for (size_t i = 0; face_count > 1 && i < face_count; i++) {
        const Image *face = faces[i];
        if (face->width == face->height && face->width == faces[0]->width && face->channels == faces[0]->channels &&
            face->floats == faces[0]->floats)
            continue;
        error_set(error, "image-mismatch",
                  "cube face %zu is %zux%zu. All six must be squares of one size and kind, here %zux%zu.", i + 1,
                  face->width, face->height, faces[0]->width, faces[0]->width);
        return NULL;
    }
    Texture *texture = texture_create_attachment(PIXELS_RGBA8, sampling, error);
    if (!texture) return NULL;
    texture->width = faces[0]->width, texture->height = faces[0]->height;
    texture->face_count = face_count;
    for (size_t i = 0; i < face_count; i++) texture->faces[i] = object_retain(faces[i]);
    return texture;
}

Texture *texture_create_stand_in(Error *error) {
    enum { SIDE = 8 };
    Image *image = image_create(SIDE, SIDE, 4, false, error);
    if (!image) return NULL;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        uint8_t level = (i + i / SIDE) % 2 ? 0 : 255;
        memcpy(image->pixels + i * 4, (uint8_t[]){level, 0, level, 255}, 4);
    }
    Texture *texture =
        texture_create(&image, 1, (Sampling){.magnify = FILTER_NEAREST, .minify = FILTER_NEAREST}, error);
    object_release(image);
    return texture;
}
