/* Turns text and rectangles into instances of one quad, which <vaolab/ui/sheet.vert> draws in a single call.
 * Places are pixels from the top left. Colours are 0xRRGGBBAA. */
#pragma once

#include "data/font.h"
#include "data/mesh.h"

/* Coordinates up to this size, and their differences, fit the instances' 16 bits. */
enum { PAINTER_REACH = 16383 };

typedef struct {
    int left, top, right, bottom;
} Area;

typedef struct {
    Object object;
    Font *font;
    Mesh *quads;
    Area clip; /* nothing is painted outside it */
} Painter;

Painter *painter_create(int font_size, Error *error);

/* Forgets what was painted, and the clip. */
void painter_clear(Painter *painter);

/* With corners of `radius` and an edge that fades inwards over `blur` pixels, both at most 255. */
bool painter_box(Painter *painter, Area area, uint32_t color, int radius, int blur, Error *error);

typedef struct {
    int x, y; /* of the line's top left; painter_text moves `x` past the text */
    int room; /* in pixels: text that needs more ends in an ellipsis */
    uint32_t color;
    bool bold;
} Pen;

/* One line of any bytes. */
bool painter_text(Painter *painter, Pen *pen, const char *text, size_t length, Error *error);
