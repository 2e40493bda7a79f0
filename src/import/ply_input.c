/* Numbers and rows, in any of PLY's three encodings. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/pack.h"
#include "import/ply.h"

/* Room for the longest number that printf writes with %f. */
enum { NUMBER_SIZE = 400 };

bool ply_fill(Ply *ply, size_t size, Error *error) {
    size_t kept = (size_t)(ply->end - ply->next);
    if (kept >= size || ply->offset == ply->file->size) return true;
    size_t added = MIN(PLY_WINDOW - kept, ply->file->size - ply->offset);
    memmove(ply->window, ply->next, kept);
    ply->next = ply->window, ply->end = ply->window + kept + added;
    *ply->end = '\0';
    ply->offset += added;
    return source_read(ply->import, ply->file, ply->offset - added, ply->window + kept, added, error);
}

static bool fail_cut_off(Error *error) {
    return FAIL(error, "model-truncated", "the file is cut off here. Export or copy it again.");
}

bool ply_need(Ply *ply, size_t size, Error *error) {
    return ply_fill(ply, size, error) && ((size_t)(ply->end - ply->next) >= size || fail_cut_off(error));
}

size_t ply_bytes_left(const Ply *ply) { return ply->file->size - ply->offset + (size_t)(ply->end - ply->next); }

static bool is_blank(const Ply *ply, char letter) {
    return letter != ply->newline && (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n');
}

/* Leaves a whole number's worth of bytes in the window. */
static inline bool skip_blanks(Ply *ply, Error *error) {
    for (;; ply->next++) {
        if (ply->end - ply->next < NUMBER_SIZE && !ply_fill(ply, NUMBER_SIZE, error)) return false;
        if (!is_blank(ply, *ply->next)) return true;
    }
}

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/* Up to 15 digits and their power of ten are exact as doubles, so one division rounds as strtod does, much sooner. */
static double parse_number(char *text, char **end) {
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    char *letter = text + (*text == '-');
    uint64_t digits = 0;
    size_t whole = 0, fraction = 0;
    for (; is_digit(*letter); whole++) digits = digits * 10 + (uint64_t)(*letter++ - '0');
    if (*letter == '.')
        for (letter++; is_digit(*letter); fraction++) digits = digits * 10 + (uint64_t)(*letter++ - '0');
    if (!whole || whole + fraction > 15 || *letter > ' ') return strtod(text, end);
    *end = letter;
    return (double)(int64_t)digits / (*text == '-' ? -powers[fraction] : powers[fraction]);
}

static bool ascii_number(Ply *ply, const Format *type, double *number, Error *error) {
    if (!skip_blanks(ply, error)) return false;
    if (ply->next == ply->end) return fail_cut_off(error);
    if (*ply->next == ply->newline)
        return FAIL(error, "model-invalid", "the line has fewer values than the header's properties.");
    char *word = ply->next;
    *number = parse_number(word, &ply->next);
    bool ended = ply->next > word && (is_blank(ply, *ply->next) || *ply->next == ply->newline || !ply_bytes_left(ply));
    const StorageInfo *storage = format_storage(type);
    if (ended && (type->reading == READ_FLOAT ||
                  (*number >= storage->lowest && *number <= storage->highest && *number == floor(*number))))
        return true;
    int length = (int)MIN(strcspn(word, " \t\r\n"), 40);
    if (ended)
        return FAIL(error, "model-invalid",
                    "%.*s is not a whole number from %.0f to %.0f, as its type in the header says.", length, word,
                    storage->lowest, storage->highest);
    return FAIL(error, "model-invalid", "\"%.*s\" is not a number.%s", length, word,
                *ply->next == ',' ? " PLY needs decimal points, and spaces between values." : "");
}

bool ply_number(Ply *ply, const Format *type, double *number, Error *error) {
    if (ply->encoding == PLY_ASCII) return ascii_number(ply, type, number, error);
    if (!ply_need(ply, type->size, error)) return false;
    union {
        uint8_t bytes[8];
        int64_t sint64;
        uint64_t uint64;
    } value = {0};
    for (size_t i = 0; i < type->size; i++)
        value.bytes[i] = (uint8_t)ply->next[ply->encoding == PLY_BIG_ENDIAN ? type->size - 1 - i : i];
    if (ply_is_wide(type)) *number = type == &ply_int64 ? (double)value.sint64 : (double)value.uint64;
    else format_unpack(type, value.bytes, 0, 1, number, 1);
    ply->next += type->size;
    return true;
}

bool ply_length(Ply *ply, const PlyProperty *property, size_t *length, Error *error) {
    double number;
    if (!ply_number(ply, property->length, &number, error)) return false;
    if (number < 0 || number > UINT32_MAX)
        return FAIL(error, "model-invalid", "the list \"%s\" has a length of %.0f.", property->name, number);
    *length = (size_t)number;
    return *length * (ply->encoding == PLY_ASCII ? 2 : property->type->size) <= ply_bytes_left(ply) ||
           FAIL(error, "model-truncated", "the file ends within the %zu values of \"%s\". Export or copy it again.",
                *length, property->name);
}

bool ply_skip(Ply *ply, const PlyProperty *property, Error *error) {
    size_t length = 1;
    if (property->length && !ply_length(ply, property, &length, error)) return false;
    for (double ignored; length; length--)
        if (!ply_number(ply, property->type, &ignored, error)) return false;
    return true;
}

bool ply_start_row(Ply *ply, Error *error) {
    for (; ply->encoding == PLY_ASCII; ply->next++, ply->line += ply->line < INT32_MAX) {
        if (!skip_blanks(ply, error)) return false;
        if (*ply->next != ply->newline) break;
    }
    return true;
}

bool ply_end_row(Ply *ply, Error *error) {
    for (; ply->encoding == PLY_ASCII; ply->next++) {
        if (!skip_blanks(ply, error)) return false;
        if (ply->next == ply->end || *ply->next == ply->newline) break;
        if (!ply->saw_extra_values)
            import_warn(ply->import, "model-skipped",
                        "line %d has more values than the header's properties. All such values are left out.",
                        ply->line);
        ply->saw_extra_values = true;
    }
    return true;
}

bool ply_blame(const PlyElement *element, size_t row, Error *error) {
    error_prefix(error, "%s %zu of %zu: ", element->name, row + 1, element->count);
    return false;
}
