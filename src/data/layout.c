#include "data/layout.h"

#include <string.h>

#include "base/suggest.h"

const char *const encoding_names[] = {"none", "octahedral", "bounds", NULL};

static size_t round_up(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }

static size_t end_of(const Attribute *attribute) { return attribute->offset + attribute->format->size; }

Attribute *layout_description_add(LayoutDescription *description, const char *name, const Format *format,
                                  Error *error) {
    if (description->attribute_count == LAYOUT_MAX_ATTRIBUTES) {
        error_set(error, "limit", "a layout can have at most %d attributes.", LAYOUT_MAX_ATTRIBUTES);
        return NULL;
    }
    Attribute *attribute = &description->attributes[description->attribute_count];
    *attribute = (Attribute){.format = format};
    if (!name[0] || !STRING_COPY(attribute->name, name)) {
        error_set(error, "layout-name", "an attribute's name needs 1 to %d bytes; \"%.100s\" has %zu.", NAME_SIZE - 1,
                  name, strlen(name));
        return NULL;
    }
    description->attribute_count++;
    return attribute;
}

void layout_describe(const Layout *layout, LayoutDescription *description) {
    description->attribute_count = layout->attribute_count;
    memcpy(description->attributes, layout->attributes, layout->attribute_count * sizeof(Attribute));
    memcpy(description->strides, layout->strides, sizeof layout->strides);
}

bool encoding_suits(Encoding encoding, const Format *format) {
    bool fractional = format->reading == READ_NORMALIZED || format->reading == READ_FLOAT;
    if (encoding == ENCODING_OCTAHEDRAL) return fractional && format->values == 2;
    return encoding == ENCODING_NONE || (fractional && format->columns == 1);
}

static bool check_encoding(const Attribute *attribute, Error *error) {
    const Format *format = attribute->format;
    if (encoding_suits(attribute->encoding, format)) return true;
    if (attribute->encoding == ENCODING_OCTAHEDRAL)
        return FAIL(error, "layout-encoding",
                    "octahedral stores two fractions, which %s cannot hold. Use snorm8x2 or snorm16x2.", format->name);
    return FAIL(error, "layout-encoding",
                "bounds stores fractions of a range, which %s cannot hold. Use a unorm or snorm format.", format->name);
}

static bool check_place(const Layout *layout, const Attribute *attribute, Error *error) {
    size_t alignment = format_storage(attribute->format)->size;
    if (attribute->offset % alignment)
        return FAIL(error, "layout-alignment",
                    "offset %zu is not a multiple of %zu, as %s needs. Use offset %zu. Offsets are in bytes.",
                    attribute->offset, alignment, attribute->format->name, round_up(attribute->offset, alignment));
    for (const Attribute *other = layout->attributes; other < attribute; other++) {
        if (string_equal(other->name, attribute->name))
            return FAIL(error, "layout-name", "the name is used twice. Rename one.");
        if (other->stream == attribute->stream && other->offset < end_of(attribute) &&
            attribute->offset < end_of(other))
            return FAIL(
                error, "layout-overlap",
                "bytes %zu to %zu overlap \"%s\", at %zu to %zu. Move it to offset %zu, or leave the offsets out.",
                attribute->offset, end_of(attribute) - 1, other->name, other->offset, end_of(other) - 1,
                round_up(end_of(other), alignment));
    }
    return true;
}

static bool place_attributes(Layout *layout, Error *error) {
    size_t next[LAYOUT_MAX_STREAMS] = {0};
    for (size_t i = 0; i < layout->attribute_count; i++) {
        Attribute *attribute = &layout->attributes[i];
        if (attribute->stream >= LAYOUT_MAX_STREAMS)
            return FAIL(error, "limit", "a layout can have at most %d streams.", LAYOUT_MAX_STREAMS);
        if (!attribute->has_offset)
            attribute->offset = round_up(next[attribute->stream], format_storage(attribute->format)->size);
        if (!check_place(layout, attribute, error) || !check_encoding(attribute, error)) {
            error_prefix(error, "attribute \"%s\": ", attribute->name);
            return false;
        }
        /* From here on the flag tells whether the offset differs from the automatic one. */
        attribute->has_offset =
            attribute->offset != round_up(next[attribute->stream], format_storage(attribute->format)->size);
        next[attribute->stream] = end_of(attribute);
        layout->stream_count = MAX(layout->stream_count, attribute->stream + 1);
    }
    return true;
}

/* The stream's last attribute, if any, and the alignment of its widest component. */
static const Attribute *survey_stream(const Layout *layout, size_t stream, size_t *alignment) {
    const Attribute *last = NULL;
    *alignment = 1;
    LAYOUT_EACH (each, layout) {
        if (each->stream != stream) continue;
        if (!last || each->offset > last->offset) last = each;
        *alignment = MAX(*alignment, format_storage(each->format)->size);
    }
    return last;
}

size_t layout_automatic_stride(const Layout *layout, size_t stream) {
    size_t alignment;
    const Attribute *last = survey_stream(layout, stream, &alignment);
    return last ? round_up(end_of(last), MAX(alignment, 4)) : 0;
}

static bool settle_stride(Layout *layout, size_t stream, Error *error) {
    size_t alignment;
    const Attribute *last = survey_stream(layout, stream, &alignment);
    if (!last)
        return FAIL(
            error, "layout-stream",
            "stream %zu has no attribute. Number the streams from 1 without gaps, and give a stride for no others.",
            stream + 1);
    size_t *stride = &layout->strides[stream], automatic = layout_automatic_stride(layout, stream);
    if (!*stride) *stride = automatic;
    if (*stride < end_of(last))
        return FAIL(error, "layout-stride",
                    "attribute \"%s\" takes bytes %zu to %zu, past the stride of %zu. Use a stride of %zu bytes.",
                    last->name, last->offset, end_of(last) - 1, *stride, automatic);
    if (*stride % alignment)
        return FAIL(
            error, "layout-alignment",
            "the stride of stream %zu, %zu, would misalign its %zu-byte components from the second vertex on. Use %zu.",
            stream + 1, *stride, alignment, round_up(*stride, alignment));
    if (*stride > LAYOUT_MAX_STRIDE)
        return FAIL(error, "layout-stride",
                    "the stride of stream %zu, %zu, is over GL's limit of %d. Split the attributes over more streams.",
                    stream + 1, *stride, LAYOUT_MAX_STRIDE);
    return true;
}

Layout *layout_create(const LayoutDescription *description, Error *error) {
    size_t count = description->attribute_count;
    if (!count) {
        error_set(error, "layout-empty", "a layout needs at least one attribute, such as position:float32x3.");
        return NULL;
    }
    Layout *layout = object_create(sizeof *layout + count * sizeof(Attribute), NULL, error);
    if (!layout) return NULL;
    layout->attribute_count = count;
    memcpy(layout->attributes, description->attributes, count * sizeof(Attribute));
    memcpy(layout->strides, description->strides, sizeof layout->strides);
    bool valid = place_attributes(layout, error);
    for (size_t stream = 0; valid && stream < LAYOUT_MAX_STREAMS; stream++)
        if (stream < layout->stream_count || layout->strides[stream]) valid = settle_stride(layout, stream, error);
    if (valid) return layout;
    object_release(layout);
    return NULL;
}

const Attribute *layout_find(const Layout *layout, const char *name) {
    for (size_t i = 0; i < layout->attribute_count; i++)
        if (string_equal(layout->attributes[i].name, name)) return &layout->attributes[i];
    return NULL;
}

const Attribute *layout_require(const Layout *layout, const char *name, Error *error) {
    const Attribute *attribute = layout_find(layout, name);
    if (attribute) return attribute;
    const char *names[LAYOUT_MAX_ATTRIBUTES + 1] = {0};
    for (size_t i = 0; i < layout->attribute_count; i++) names[i] = layout->attributes[i].name;
    choice_find(names, name, "unknown-attribute", "attribute", error);
    return NULL;
}

size_t attribute_values(const Attribute *attribute) {
    if (attribute->encoding != ENCODING_OCTAHEDRAL) return attribute->format->values;
    return string_equal(attribute->name, "tangent") ? 4 : 3;
}

size_t layout_values(const Layout *layout) {
    size_t values = 0;
    for (size_t i = 0; i < layout->attribute_count; i++) values += attribute_values(&layout->attributes[i]);
    return values;
}

size_t layout_vertex_size(const Layout *layout) {
    size_t size = 0;
    for (size_t stream = 0; stream < layout->stream_count; stream++) size += layout->strides[stream];
    return size;
}

size_t layout_padding(const Layout *layout) {
    size_t padding = layout_vertex_size(layout);
    for (size_t i = 0; i < layout->attribute_count; i++) padding -= layout->attributes[i].format->size;
    return padding;
}

static const Format *lossless_format(const Attribute *attribute) {
    const Format *format = attribute->format;
    /* Only a double holds both every 32-bit integer and what clamping cuts off. */
    if (format->reading == READ_INTEGER)
        return attribute->clamp ? format_of(STORAGE_FLOAT64, READ_FLOAT, format->values) : format;
    bool full = format->storage == STORAGE_FLOAT32 || format->storage == STORAGE_FLOAT64;
    return full && !attribute->encoding ? format : format_float32(attribute_values(attribute));
}

Layout *layout_lossless(Layout *layout, Error *error) {
    LayoutDescription description = {.attribute_count = layout->attribute_count};
    bool same = true;
    for (size_t i = 0; i < layout->attribute_count; i++) {
        const Attribute *packed = &layout->attributes[i];
        Attribute *plain = &description.attributes[i];
        *plain = (Attribute){
            .format = lossless_format(packed), .stream = i / LAYOUT_SAFE_ATTRIBUTES, .clamp = packed->clamp};
        STRING_COPY(plain->name, packed->name);
        same = same && plain->format == packed->format && !packed->encoding;
    }
    return same ? object_retain(layout) : layout_create(&description, error);
}
