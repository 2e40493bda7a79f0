/* Building strings, and making untrusted ones safe to show. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* The size of every name that is stored in place: attributes, uniforms, meshes, programs. */
enum { NAME_SIZE = 96 };

/* A growing string. A zeroed one is empty. Running out of memory is remembered, so check once, with text_check. */
typedef struct {
    char *chars;
    size_t length, capacity;
    bool failed;
} Text;

void text_append(Text *text, const char *chars, size_t length);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);

/* Appends valid UTF-8: each broken byte becomes U+FFFD. With `printable`, so does each control character but newline
 * and tab, which is what a terminal needs. */
void text_append_clean(Text *text, const char *chars, size_t length, bool printable);

const char *text_string(const Text *text); /* never NULL */
bool text_check(const Text *text, Error *error);
void text_free(Text *text);

/* Decodes the character at `*cursor`, which is before `end`, and steps past it. A broken byte gives U+FFFD. */
uint32_t utf8_next(const char **cursor, const char *end);

/* Copies as much as fits, always terminated. False if it was cut. */
bool string_copy(char *out, size_t size, const char *string);
#define STRING_COPY(array, string) string_copy(array, sizeof(array), string)

bool string_equal(const char *a, const char *b);
bool string_starts_with(const char *string, const char *prefix);

/* The length of the C or GLSL identifier that starts `string`; 0 if none does. */
size_t string_identifier_length(const char *string);

/* "s" unless `count` is 1. */
const char *plural(size_t count);
