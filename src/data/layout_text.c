/* Layouts as text: the short form, both ways, and the byte map. */
#include "data/layout.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"

#define SEPARATORS " \t\r\n,"

static bool parse_bytes(const char *digits, size_t *bytes, Error *error) {
    char *end;
    *bytes = strtoul(digits, &end, 10);
    if (isdigit((unsigned char)digits[0]) && !*end && *bytes <= UINT16_MAX) return true;
    return FAIL(error, "layout-syntax", "\"%s\" is not a number of bytes from 0 to %d.", digits, LAYOUT_MAX_STRIDE);
}

static bool parse_option(Attribute *attribute, const char *option, Error *error) {
    static const char *const options[] = {"clamp", "octahedral", "bounds", NULL};
    if (option[0] == '@') {
        attribute->has_offset = true;
        return parse_bytes(option + 1, &attribute->offset, error);
    }
    int choice = choice_find(options, option, "layout-encoding", "encoding or option", error);
    if (choice > 0 && attribute->encoding)
        return FAIL(error, "layout-encoding", "an attribute can have only one encoding.");
    if (choice == 0) attribute->clamp = true;
    if (choice > 0) attribute->encoding = choice == 1 ? ENCODING_OCTAHEDRAL : ENCODING_BOUNDS;
    return choice >= 0;
}

static bool parse_word(LayoutDescription *description, size_t stream, char *word, Error *error) {
    if (string_starts_with(word, "stride=")) return parse_bytes(word + 7, &description->strides[stream], error);
    const char *name = strsep(&word, ":"), *format_name = strsep(&word, ":");
    if (!format_name)
        return FAIL(error, "layout-syntax", "write each attribute as name:format, such as position:float32x3.");
    const Format *format = format_find(format_name, error);
    Attribute *attribute = format ? layout_description_add(description, name, format, error) : NULL;
    if (!attribute) return false;
    attribute->stream = stream;
    while (word)
        if (!parse_option(attribute, strsep(&word, ":"), error)) return false;
    return true;
}

Layout *layout_parse(const char *text, Error *error) {
    LayoutDescription description = {0};
    size_t stream = 0;
    while (*(text += strspn(text, SEPARATORS))) {
        char word[4 * NAME_SIZE];
        size_t length = strcspn(text, SEPARATORS "|");
        if (length) {
            string_copy(word, MIN(length + 1, sizeof word), text);
            if (!parse_word(&description, stream, word, error)) {
                error_prefix(error, "in \"%.*s\": ", (int)MIN(length, 200), text);
                return NULL;
            }
        } else if (++stream == LAYOUT_MAX_STREAMS) {
            error_set(error, "limit", "a layout can have at most %d streams.", LAYOUT_MAX_STREAMS);
            return NULL;
        }
        text += MAX(length, 1);
    }
    return layout_create(&description, error);
}

static void print_format(const Attribute *attribute, Text *out) {
    text_printf(out, "%s", attribute->format->name);
    if (attribute->encoding) text_printf(out, ":%s", encoding_names[attribute->encoding]);
    if (attribute->clamp) text_printf(out, ":clamp");
}

void layout_print_short(const Layout *layout, Text *out) {
    const char *separator = "";
    for (size_t stream = 0; stream < layout->stream_count; stream++, separator = " | ") {
        LAYOUT_EACH (each, layout) {
            if (each->stream != stream) continue;
            text_printf(out, "%s%s:", separator, each->name);
            print_format(each, out);
            if (each->has_offset) text_printf(out, ":@%zu", each->offset);
            separator = " ";
        }
        if (layout->strides[stream] != layout_automatic_stride(layout, stream))
            text_printf(out, " stride=%zu", layout->strides[stream]);
    }
}

static const Attribute *attribute_at(const Layout *layout, size_t stream, size_t byte) {
    LAYOUT_EACH (each, layout)
        if (each->stream == stream && byte >= each->offset && byte < each->offset + each->format->size) return each;
    return NULL;
}

static char letter_of(const Layout *layout, const Attribute *attribute) {
    return (char)(attribute ? 'A' + (attribute - layout->attributes) % 26 : '.');
}

static void print_stream_map(const Layout *layout, size_t stream, int name_width, Text *out) {
    size_t stride = layout->strides[stream];
    text_printf(out, "stream %zu, stride %zu\n ", stream + 1, stride);
    for (size_t byte = 0; byte < stride; byte++)
        text_printf(out, "%s%c",
                    byte && byte % 64 == 0 ? "\n  "
                    : byte % 4             ? ""
                                           : " ",
                    letter_of(layout, attribute_at(layout, stream, byte)));
    for (size_t start = 0, end; start < stride; start = end) {
        const Attribute *attribute = attribute_at(layout, stream, start);
        for (end = start + 1; end < stride && attribute_at(layout, stream, end) == attribute;) end++;
        text_printf(out, "\n  %c %4zu..%-4zu %-*s", letter_of(layout, attribute), start, end - 1,
                    attribute ? name_width + 2 : 0, attribute ? attribute->name : "padding");
        if (attribute) print_format(attribute, out);
    }
}

void layout_print_map(const Layout *layout, Text *out) {
    size_t name_width = 0;
    for (size_t i = 0; i < layout->attribute_count; i++)
        name_width = MAX(name_width, strlen(layout->attributes[i].name));
    for (size_t stream = 0; stream < layout->stream_count; stream++) {
        if (stream) text_printf(out, "\n");
        print_stream_map(layout, stream, (int)name_width, out);
    }
}
