/* DejaVu Sans Mono at one size. A glyph is drawn into the atlas when it is first asked for. */
#pragma once

#include "base/table.h"
#include "data/texture.h"

enum { FONT_MIN_SIZE = 6, FONT_MAX_SIZE = 96, FONT_MAX_GLYPHS = 1024 };

typedef struct {
    TableEntry entry;
    uint32_t key;
    int left, top, width, height; /* of its ink, from the top left of its place in the line */
    int atlas_x, atlas_y;
} Glyph;

typedef struct {
    Object object;
    int size, advance, line_height; /* in pixels */
    Texture *atlas;                 /* one channel of coverage */
    Table glyphs_by_key;
    size_t glyph_count;
    Glyph glyphs[FONT_MAX_GLYPHS];
} Font;

/* `size` is the em, in pixels. */
Font *font_create(int size, Error *error);

/* Control characters, and new characters once the atlas is full, give U+FFFD. */
const Glyph *font_glyph(Font *font, uint32_t code, bool bold, Error *error);
