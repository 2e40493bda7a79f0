#include "data/polygon.h"

#include <math.h>
#include <stdbool.h>

/* The polygon seen along its normal, counter-clockwise, as a ring from which ears are clipped. */
typedef struct {
    const double (*points)[3];
    int x, y;
    uint16_t next[POLYGON_MAX_CONCAVE], previous[POLYGON_MAX_CONCAVE];
} Ring;

static void choose_axes(Ring *ring, size_t count) {
    double normal[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const double *a = ring->points[i], *b = ring->points[i + 1 == count ? 0 : i + 1];
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += (a[(axis + 1) % 3] - b[(axis + 1) % 3]) * (a[(axis + 2) % 3] + b[(axis + 2) % 3]);
    }
    int along = fabs(normal[1]) > fabs(normal[0]);
    if (fabs(normal[2]) > fabs(normal[along])) along = 2;
    ring->x = (along + (normal[along] < 0 ? 2 : 1)) % 3;
    ring->y = 3 - along - ring->x;
}

/* Positive for a turn to the left. */
static double turn(const Ring *ring, size_t first, size_t second, size_t third) {
    const double *a = ring->points[first], *b = ring->points[second], *c = ring->points[third];
    return (b[ring->x] - a[ring->x]) * (c[ring->y] - a[ring->y]) -
           (b[ring->y] - a[ring->y]) * (c[ring->x] - a[ring->x]);
}

static bool coincide(const Ring *ring, size_t a, size_t b) {
    return ring->points[a][ring->x] == ring->points[b][ring->x] && ring->points[a][ring->y] == ring->points[b][ring->y];
}

static bool is_convex(const Ring *ring, size_t count) {
    /* A corner that is given twice could hide a turn to the right. */
    for (size_t a = count - 2, b = count - 1, c = 0; c < count; a = b, b = c++)
        if (turn(ring, a, b, c) < 0 || coincide(ring, b, c)) return false;
    return true;
}

static bool is_ear(const Ring *ring, size_t a, size_t b, size_t c) {
    if (coincide(ring, a, b) || coincide(ring, b, c)) return true;
    if (!(turn(ring, a, b, c) > 0)) return false;
    /* The bridge to a hole passes its ends twice, and those do not block an ear. */
    for (size_t other = ring->next[c]; other != a; other = ring->next[other])
        if (turn(ring, a, b, other) >= 0 && turn(ring, b, c, other) >= 0 && turn(ring, c, a, other) >= 0 &&
            !coincide(ring, other, a) && !coincide(ring, other, b) && !coincide(ring, other, c))
            return false;
    return true;
}

static void link_corners(Ring *ring, size_t a, size_t b) {
    ring->next[a] = (uint16_t)b;
    ring->previous[b] = (uint16_t)a;
}

/* Clipping makes new ears only of the two neighbours, so those are tried next, and a few tries a corner are enough.
 * Only a polygon that crosses itself runs out of them. */
static void clip_ears(Ring *ring, size_t count, uint32_t *triangles) {
    for (size_t a = count - 1, b = 0; b < count; a = b++) link_corners(ring, a, b);
    size_t a = 0, misses = 0, tries_left = 32 * count;
    for (size_t left = count; left >= 3;) {
        size_t b = ring->next[a], c = ring->next[b];
        if (misses < left && tries_left && (tries_left--, !is_ear(ring, a, b, c))) {
            a = b, misses++;
            continue;
        }
        *triangles++ = (uint32_t)a, *triangles++ = (uint32_t)b, *triangles++ = (uint32_t)c;
        link_corners(ring, a, c);
        if (misses < left--) a = ring->previous[a], misses = 0;
    }
}

void polygon_triangulate(const double (*points)[3], size_t count, uint32_t *triangles) {
    Ring ring;
    ring.points = points;
    choose_axes(&ring, count);
    if (count <= POLYGON_MAX_CONCAVE && !is_convex(&ring, count)) {
        clip_ears(&ring, count, triangles);
        return;
    }
    for (uint32_t i = 2; i < count; i++) *triangles++ = 0, *triangles++ = i - 1, *triangles++ = i;
}
