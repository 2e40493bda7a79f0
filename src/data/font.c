#include "data/font.h"

#include <math.h>
#include <stb_truetype.h>

#include "base/embedded.h"
#include "base/text.h"

enum { REPLACEMENT = 0xFFFD, ATLAS_COLUMNS = 32 };

/* The face's own measures, in its units. */
enum { EM = 2048, ADVANCE = 1233, X_HEIGHT = 1120, CAP_HEIGHT = 1493 };

/* Outlines are placed on this many steps a pixel. */
enum { STEPS = 64 };

static int scaled(const Font *font, double units) { return (int)lround(units * font->size / EM); }

/* Some glyphs reach past their place in the line. */
static int margin(const Font *font) { return font->advance / 4; }
static int cell_width(const Font *font) { return font->advance + 2 * margin(font); }

static void destroy(void *self) {
    Font *font = self;
    for (size_t i = 0; i < font->glyph_count; i++) table_remove(&font->glyphs_by_key, &font->glyphs[i].entry);
    object_release(font->atlas);
}

/* stb_truetype does no hinting. Putting the tops of small and capital letters on whole pixels keeps text crisp. */
static void fit_point(const Font *font, short *x, short *y) {
    double small = scaled(font, X_HEIGHT * 1.02), capital = scaled(font, CAP_HEIGHT);
    double height = *y <= X_HEIGHT     ? *y * small / X_HEIGHT
                    : *y <= CAP_HEIGHT ? small + (*y - X_HEIGHT) * (capital - small) / (CAP_HEIGHT - X_HEIGHT)
                                       : *y * capital / CAP_HEIGHT;
    *x = (short)(*x * font->advance * STEPS / ADVANCE);
    *y = (short)lround(height * STEPS);
}

static void rasterize(const Font *font, uint32_t code, bool bold, stbtt__bitmap *cell) {
    const EmbeddedFile *file = embedded_files;
    while (!string_equal(file->name, bold ? "fonts/bold.ttf" : "fonts/regular.ttf")) file++;
    stbtt_fontinfo face = {0};
    stbtt_InitFont(&face, (const unsigned char *)file->start, 0);
    stbtt_vertex *points = NULL;
    int count = stbtt_GetCodepointShape(&face, (int)code, &points);
    for (int i = 0; i < count; i++) {
        fit_point(font, &points[i].x, &points[i].y);
        if (points[i].type == STBTT_vcurve) fit_point(font, &points[i].cx, &points[i].cy);
    }
    int baseline = (font->line_height + scaled(font, CAP_HEIGHT)) / 2;
    stbtt_Rasterize(cell, 0.2F, points, count, 1.0F / STEPS, 1.0F / STEPS, 0, 0, -margin(font), -baseline, 1, NULL);
    stbtt_FreeShape(&face, points);
}

static void draw_glyph(Font *font, Glyph *glyph, uint32_t code, bool bold) {
    Image *image = font->atlas->faces[0];
    int place = (int)(glyph - font->glyphs), width = cell_width(font), height = font->line_height;
    int cell_x = place % ATLAS_COLUMNS * width, cell_y = place / ATLAS_COLUMNS * height, stride = (int)image->width;
    stbtt__bitmap cell = {width, height, stride, image->pixels + cell_y * stride + cell_x};
    rasterize(font, code, bold, &cell);
    int left = width, top = height, right = 0, bottom = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            if (!cell.pixels[y * stride + x]) continue;
            left = MIN(left, x), top = MIN(top, y), right = MAX(right, x + 1), bottom = y + 1;
        }
    }
    glyph->left = left - margin(font), glyph->top = top;
    glyph->width = MAX(right - left, 0), glyph->height = MAX(bottom - top, 0);
    glyph->atlas_x = cell_x + left, glyph->atlas_y = cell_y + top;
    font->atlas->revision = revision_next();
}

static bool has_key(const void *glyph, const void *key) {
    return ((const Glyph *)glyph)->key == *(const uint32_t *)key;
}

const Glyph *font_glyph(Font *font, uint32_t code, bool bold, Error *error) {
    if (code < 0x20 || (code >= 0x7F && code < 0xA0)) code = REPLACEMENT;
    uint32_t key = code << 1 | bold;
    uint64_t hash = key ^ key >> 7;
    Glyph *glyph = table_find(&font->glyphs_by_key, hash, has_key, &key);
    if (glyph) return glyph;
    if (font->glyph_count == FONT_MAX_GLYPHS) return &font->glyphs[0];
    glyph = &font->glyphs[font->glyph_count];
    if (!table_insert(&font->glyphs_by_key, &glyph->entry, hash, glyph, error)) return NULL;
    font->glyph_count++;
    glyph->key = key;
    draw_glyph(font, glyph, code, bold);
    return glyph;
}

Font *font_create(int size, Error *error) {
    Font *font = object_create(sizeof *font, destroy, error);
    if (!font) return NULL;
    font->size = size;
    font->advance = scaled(font, ADVANCE);
    font->line_height = size * 3 / 2;
    Image *image = image_create((size_t)cell_width(font) * ATLAS_COLUMNS,
                                (size_t)font->line_height * (FONT_MAX_GLYPHS / ATLAS_COLUMNS), 1, false, error);
    if (image) font->atlas = texture_create(&image, 1, (Sampling){0}, error);
    object_release(image);
    if (font->atlas && font_glyph(font, REPLACEMENT, false, error)) return font;
    object_release(font);
    return NULL;
}
