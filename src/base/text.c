#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"

enum { REPLACEMENT = 0xFFFD };

static bool make_room(Text *text, size_t extra) {
    Error ignored;
    size_t wanted = text->length + extra + 1;
    if (!text->failed && wanted > text->capacity)
        text->failed = !array_grow(&text->chars, &text->capacity, wanted, 1, &ignored);
    return !text->failed;
}

void text_append(Text *text, const char *chars, size_t length) {
    if (!make_room(text, length)) return;
    memcpy(text->chars + text->length, chars, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !make_room(text, (size_t)length)) return;
    va_start(arguments, format);
    text->length += (size_t)vsnprintf(text->chars + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

uint32_t utf8_next(const char **cursor, const char *end) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80) return bytes[0];
    int extra = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || end - *cursor < extra) return REPLACEMENT;
    uint32_t code = bytes[0] & (0x3FU >> extra);
    for (int i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return REPLACEMENT;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest[extra] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return REPLACEMENT;
    *cursor += extra;
    return code;
}

void text_append_clean(Text *text, const char *chars, size_t length, bool printable) {
    for (const char *cursor = chars, *end = chars + length; cursor < end;) {
        const char *start = cursor;
        uint32_t code = utf8_next(&cursor, end);
        bool control = (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
        if (code == REPLACEMENT || (printable && control)) text_append(text, "\xEF\xBF\xBD", 3);
        else text_append(text, start, (size_t)(cursor - start));
    }
}

const char *text_string(const Text *text) { return text->chars ? text->chars : ""; }

bool text_check(const Text *text, Error *error) {
    return !text->failed || FAIL(error, "out-of-memory", "out of memory for text past %zu bytes.", text->length);
}

void text_free(Text *text) {
    memory_free(text->chars);
    *text = (Text){0};
}

bool string_copy(char *out, size_t size, const char *string) {
    size_t length = strnlen(string, size - 1);
    bool whole = string[length] == '\0';
    memmove(out, string, length);
    out[length] = '\0';
    return whole;
}

bool string_equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool string_starts_with(const char *string, const char *prefix) { return strncmp(string, prefix, strlen(prefix)) == 0; }

size_t string_identifier_length(const char *string) {
    size_t length = 0;
    if (isdigit((unsigned char)string[0])) return 0;
    while (isalnum((unsigned char)string[length]) || string[length] == '_') length++;
    return length;
}

const char *plural(size_t count) { return count == 1 ? "" : "s"; }
