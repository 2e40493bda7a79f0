/* Layouts: where each attribute of a vertex lies. A layout never changes once it is made. */
#pragma once

#include "base/object.h"
#include "base/text.h"
#include "data/format.h"

/* The stride limit is the least that GL 4.4 lets a driver offer. */
enum { LAYOUT_MAX_ATTRIBUTES = 128, LAYOUT_MAX_STREAMS = 16, LAYOUT_MAX_STRIDE = 2048 };

/* This many attributes of any formats fit in one stream. */
enum { LAYOUT_SAFE_ATTRIBUTES = LAYOUT_MAX_STRIDE / (FORMAT_MAX_VALUES * sizeof(float)) };

typedef enum { ENCODING_NONE, ENCODING_OCTAHEDRAL, ENCODING_BOUNDS } Encoding;
extern const char *const encoding_names[]; /* NULL-terminated */

/* Whether the format can store what the encoding makes. */
bool encoding_suits(Encoding encoding, const Format *format);

typedef struct {
    char name[NAME_SIZE];
    const Format *format;
    size_t stream; /* from 0 in C, from 1 in Lua and in messages */
    size_t offset;
    bool has_offset; /* false for the place after the previous attribute of its stream */
    bool clamp;
    Encoding encoding;
} Attribute;

typedef struct {
    Attribute attributes[LAYOUT_MAX_ATTRIBUTES];
    size_t attribute_count;
    size_t strides[LAYOUT_MAX_STREAMS]; /* 0 is automatic */
} LayoutDescription;

typedef struct {
    Object object;
    size_t strides[LAYOUT_MAX_STREAMS], stream_count;
    size_t attribute_count;
    Attribute attributes[];
} Layout;

/* Loops with `each` pointing at each attribute in turn. */
#define LAYOUT_EACH(each, layout)                                                                                      \
    for (const Attribute *each = (layout)->attributes; each < (layout)->attributes + (layout)->attribute_count; each++)

/* Appends an attribute and returns it, for its other fields to be set. */
Attribute *layout_description_add(LayoutDescription *description, const char *name, const Format *format, Error *error);

/* What would make `layout` again, as a start for one that differs. */
void layout_describe(const Layout *layout, LayoutDescription *description);

/* Places what has no offset, and refuses what GL could not fetch. */
Layout *layout_create(const LayoutDescription *description, Error *error);

/* The short form: "position:float32x3 normal:snorm8x2:octahedral | uv:unorm16x2:clamp". After the format come, in any
 * order, an encoding, `clamp` and `@offset`. The word `stride=N` sets its stream's stride. */
Layout *layout_parse(const char *text, Error *error);
void layout_print_short(const Layout *layout, Text *out);

/* Draws each stream's bytes, with padding marked. */
void layout_print_map(const Layout *layout, Text *out);

const Attribute *layout_find(const Layout *layout, const char *name);

/* The same, with an error that suggests the nearest name. */
const Attribute *layout_require(const Layout *layout, const char *name, Error *error);

/* Numbers given for one vertex, before any encoding. An octahedral "tangent" takes four: the last is its handedness. */
size_t attribute_values(const Attribute *attribute);

/* The sum of attribute_values. */
size_t layout_values(const Layout *layout);

/* The end of the stream's last attribute, rounded up to 4, or to 8 if it has doubles. */
size_t layout_automatic_stride(const Layout *layout, size_t stream);

/* Bytes a vertex over all streams, and how many of them are padding. */
size_t layout_vertex_size(const Layout *layout);
size_t layout_padding(const Layout *layout);

/* A new reference to a layout that takes the same values and keeps them at full precision: `layout` itself if it does.
 */
Layout *layout_lossless(Layout *layout, Error *error);
