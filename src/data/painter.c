#include "data/painter.h"

#include <string.h>

enum { ELLIPSIS = 0x2026 };

#define QUAD_LAYOUT "shown:sscaled16x4 shape:sscaled16x4 paint:unorm8x4 style:uscaled8x4"

typedef struct {
    int16_t shown[4]; /* after clipping */
    int16_t shape[4]; /* a box's whole area; for a glyph, the step from a pixel to its texel */
    uint8_t paint[4];
    uint8_t is_glyph, radius, blur, unused;
} Quad;

static void destroy(void *self) {
    Painter *painter = self;
    object_release(painter->font);
    object_release(painter->quads);
}

Painter *painter_create(int font_size, Error *error) {
    Painter *painter = object_create(sizeof *painter, destroy, error);
    Layout *layout = painter ? layout_parse(QUAD_LAYOUT, error) : NULL;
    bool made =
        layout && (painter->font = font_create(font_size, error)) && (painter->quads = mesh_create(layout, 0, error));
    object_release(layout);
    if (!made) {
        object_release(painter);
        return NULL;
    }
    STRING_COPY(painter->quads->name, "ui");
    painter->quads->usage = USAGE_STREAM;
    painter_clear(painter);
    return painter;
}

/* Call after changing the buffer's size. */
static void note_change(Painter *painter) {
    Buffer *buffer = painter->quads->streams[0];
    buffer_touch(buffer, 0, buffer->size);
    painter->quads->vertex_count = buffer->size / sizeof(Quad);
    painter->quads->revision = revision_next();
}

void painter_clear(Painter *painter) {
    painter->quads->streams[0]->size = 0;
    painter->clip = (Area){0, 0, PAINTER_REACH, PAINTER_REACH};
    note_change(painter);
}

static bool add_quad(Painter *painter, Area area, uint32_t color, Quad quad, Error *error) {
    Area clip = painter->clip;
    quad.shown[0] = (int16_t)MAX(area.left, clip.left), quad.shown[1] = (int16_t)MAX(area.top, clip.top);
    quad.shown[2] = (int16_t)MIN(area.right, clip.right), quad.shown[3] = (int16_t)MIN(area.bottom, clip.bottom);
    if (quad.shown[0] >= quad.shown[2] || quad.shown[1] >= quad.shown[3]) return true;
    for (int i = 0; i < 4; i++) quad.paint[i] = (uint8_t)(color >> (24 - 8 * i));
    Buffer *buffer = painter->quads->streams[0];
    if (!buffer_reserve(buffer, buffer->size + sizeof quad, error)) return false;
    memcpy(buffer->bytes + buffer->size, &quad, sizeof quad);
    buffer->size += sizeof quad;
    return true;
}

bool painter_box(Painter *painter, Area area, uint32_t color, int radius, int blur, Error *error) {
    Quad quad = {.shape = {(int16_t)area.left, (int16_t)area.top, (int16_t)area.right, (int16_t)area.bottom},
                 .radius = (uint8_t)radius,
                 .blur = (uint8_t)blur};
    bool added = add_quad(painter, area, color, quad, error);
    note_change(painter);
    return added;
}

static bool add_glyph(Painter *painter, const Pen *pen, uint32_t code, Error *error) {
    const Glyph *glyph = font_glyph(painter->font, code, pen->bold, error);
    if (!glyph) return false;
    int left = pen->x + glyph->left, top = pen->y + glyph->top;
    Quad quad = {.shape = {(int16_t)(glyph->atlas_x - left), (int16_t)(glyph->atlas_y - top)}, .is_glyph = true};
    return add_quad(painter, (Area){left, top, left + glyph->width, top + glyph->height}, pen->color, quad, error);
}

bool painter_text(Painter *painter, Pen *pen, const char *text, size_t length, Error *error) {
    int advance = painter->font->advance, columns = MIN(pen->room, PAINTER_REACH - pen->x) / advance;
    bool added = true;
    for (const char *end = text + length; added && text < end && columns > 0; columns--, pen->x += advance) {
        uint32_t code = utf8_next(&text, end);
        if (columns == 1 && text < end) code = ELLIPSIS;
        added = code == ' ' || add_glyph(painter, pen, code, error);
    }
    note_change(painter);
    return added;
}
