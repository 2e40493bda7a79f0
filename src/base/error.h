/* Errors as values. A function that can fail takes an Error last and returns false or NULL after filling it. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { PATH_SIZE = 4096 };

typedef struct {
    char code[32];        /* stable; docs/errors.md lists every one */
    char file[PATH_SIZE]; /* empty until someone knows where it happened */
    int line;             /* 0 for the file as a whole */
    char message[1024];   /* one line: what, with which numbers, and what to do */
    char detail[2048];    /* further lines, such as the source line or a traceback */
} Error;

/* Replaces all that `error` held. */
void error_set(Error *error, const char *code, const char *format, ...) PRINTF_LIKE(3);

/* Puts context in front of the message, such as `mesh "hull": `. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Adds to the end of the message. */
void error_append(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Gives the error a place, unless it has one: the innermost place is the most exact. */
void error_locate(Error *error, const char *file, int line);

/* Sets the error and is false, for `return FAIL(...)`. */
#define FAIL(error, code, ...) (error_set(error, code, __VA_ARGS__), false)
