#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static void append(Error *error, const char *format, va_list arguments) {
    size_t length = strlen(error->message);
    vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
}

void error_set(Error *error, const char *code, const char *format, ...) {
    STRING_COPY(error->code, code);
    error->file[0] = error->message[0] = error->detail[0] = '\0';
    error->line = 0;
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...) {
    char rest[sizeof error->message];
    STRING_COPY(rest, error->message);
    error->message[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    error_append(error, "%s", rest);
}

void error_append(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}

void error_locate(Error *error, const char *file, int line) {
    if (error->file[0] || !file) return;
    STRING_COPY(error->file, file);
    error->line = line;
}
