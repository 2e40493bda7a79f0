/* Parses any text as a layout. What parses must survive being printed and parsed again. */
#include <stdlib.h>
#include <string.h>

#include "data/layout.h"

static bool same_layout(const Layout *a, const Layout *b) {
    bool same = a->attribute_count == b->attribute_count && memcmp(a->strides, b->strides, sizeof a->strides) == 0;
    for (const Attribute *each = a->attributes; same && each < a->attributes + a->attribute_count; each++) {
        const Attribute *other = layout_find(b, each->name);
        same = other && other->format == each->format && other->stream == each->stream &&
               other->offset == each->offset && other->clamp == each->clamp && other->encoding == each->encoding;
    }
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error = {0};
    char *text = strndup((const char *)bytes, size);
    Layout *layout = layout_parse(text, &error);
    free(text);
    if (!layout && !(error.code[0] && error.message[0])) abort();
    if (!layout) return 0;
    Text printed = {0};
    layout_print_short(layout, &printed);
    Layout *again = layout_parse(text_string(&printed), &error), *lossless = layout_lossless(layout, &error);
    if (!again || !same_layout(layout, again) || !lossless || layout_values(lossless) != layout_values(layout)) abort();
    layout_print_map(layout, &printed);
    text_free(&printed);
    object_release(lossless);
    object_release(again);
    object_release(layout);
    return 0;
}
