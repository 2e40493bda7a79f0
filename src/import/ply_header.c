/* The text at the top of a PLY file. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "import/ply.h"

#define BLANKS " \t\r\n"

enum { LINE_SIZE = 1 << 16 };

const Format ply_int64 = {"int64", STORAGE_FLOAT64, READ_INTEGER, 1, 1, 1, 8, false};
const Format ply_uint64 = {"uint64", STORAGE_FLOAT64, READ_INTEGER, 1, 1, 1, 8, false};

static const Format *find_type(const char *name, Error *error) {
    static const struct {
        const char *name, *sized_name;
        Storage storage;
    } types[] = {
        {"char", "int8", STORAGE_SINT8},       {"uchar", "uint8", STORAGE_UINT8},
        {"short", "int16", STORAGE_SINT16},    {"ushort", "uint16", STORAGE_UINT16},
        {"int", "int32", STORAGE_SINT32},      {"uint", "uint32", STORAGE_UINT32},
        {"float", "float32", STORAGE_FLOAT32}, {"double", "float64", STORAGE_FLOAT64},
        {"half", "float16", STORAGE_FLOAT16},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcasecmp(name, types[i].name) != 0 && strcasecmp(name, types[i].sized_name) != 0) continue;
        const Format *integer = format_of(types[i].storage, READ_INTEGER, 1);
        return integer ? integer : format_of(types[i].storage, READ_FLOAT, 1);
    }
    if (strcasecmp(name, "int64") == 0) return &ply_int64;
    if (strcasecmp(name, "uint64") == 0) return &ply_uint64;
    error_set(error, "model-invalid",
              "\"%.40s\" is not a PLY type. Those are char, uchar, short, ushort, int, uint, float and double.", name);
    return NULL;
}

/* "" after the last. */
static char *next_word(char **line) {
    char *word = *line + strspn(*line, BLANKS), *end = word + strcspn(word, BLANKS);
    *line = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static char *rest_of(char *line) {
    line += strspn(line, BLANKS);
    for (char *end = line + strlen(line); end > line && strchr(BLANKS, end[-1]);) *--end = '\0';
    return line;
}

static bool read_format(Ply *ply, char *line, Error *error) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    const char *name = next_word(&line);
    for (ply->encoding = PLY_ASCII; ply->encoding <= PLY_BIG_ENDIAN; ply->encoding++)
        if (strcasecmp(name, names[ply->encoding]) == 0) return true;
    return FAIL(error, "model-invalid", "the format \"%.40s\" is not ascii, binary_little_endian or binary_big_endian.",
                name);
}

static bool read_element(Ply *ply, char *line, Error *error) {
    PlyElement element = {.first_property = ply->properties.count};
    STRING_COPY(element.name, next_word(&line));
    const char *count = rest_of(line);
    if (!count[0] || count[strspn(count, "0123456789")])
        return FAIL(error, "model-invalid", "the count of element \"%s\", \"%.40s\", is not a whole number from 0.",
                    element.name, count);
    element.count = strtoull(count, NULL, 10);
    return array_push(&ply->elements, element, error);
}

static bool read_property(Ply *ply, char *line, Error *error) {
    if (!ply->elements.count) return FAIL(error, "model-invalid", "a property comes before any element.");
    PlyProperty property = {0};
    const char *type = next_word(&line);
    if (strcasecmp(type, "list") == 0) {
        if (!(property.length = find_type(next_word(&line), error))) return false;
        if (property.length->reading == READ_FLOAT)
            return FAIL(error, "model-invalid", "the length of a list must have an integer type.");
        type = next_word(&line);
    }
    if (!(property.type = find_type(type, error))) return false;
    STRING_COPY(property.name, rest_of(line));
    if (!property.name[0]) return FAIL(error, "model-invalid", "the property has no name.");
    ply->elements.items[ply->elements.count - 1].property_count++;
    return array_push(&ply->properties, property, error);
}

static char *next_line(Ply *ply, Error *error) {
    if (!ply_fill(ply, LINE_SIZE, error)) return NULL;
    size_t available = (size_t)(ply->end - ply->next);
    char *line = ply->next, *end = memchr(line, ply->newline, MIN(available, LINE_SIZE));
    ply->line += ply->line < INT32_MAX;
    if (!end && available >= LINE_SIZE)
        return error_set(error, "limit", "a header line is longer than the limit of %d bytes.", LINE_SIZE), NULL;
    if (!end)
        return error_set(error, "model-truncated", "the file is cut off before end_header. Export or copy it again."),
               NULL;
    *end = '\0';
    ply->next = end + 1;
    return line;
}

static bool read_magic(Ply *ply, Error *error) {
    if (!ply_fill(ply, LINE_SIZE, error)) return false;
    if (string_starts_with(ply->next, "\xEF\xBB\xBF")) ply->next += 3;
    const char *magic = ply->next + strspn(ply->next, BLANKS);
    if (strncasecmp(magic, "ply", 3) != 0)
        return FAIL(error, "model-invalid", "the file does not start with \"ply\", so it is %s.",
                    strlen(ply->next) < 4 && ply->end - ply->next >= 4 ? "UTF-16 or not PLY. Save it as UTF-8"
                                                                       : "not PLY");
    const char *ending = magic + strcspn(magic, "\r\n");
    ply->newline = ending[0] == '\r' && ending[strspn(ending, "\r")] != '\n' ? '\r' : '\n';
    return true;
}

static bool read_lines(Ply *ply, Error *error) {
    bool has_format = false;
    for (char *line; (line = next_line(ply, error));) {
        const char *keyword = next_word(&line);
        bool read = true;
        if (strcasecmp(keyword, "end_header") == 0)
            return has_format || FAIL(error, "model-invalid", "the header has no format line.");
        if (strcasecmp(keyword, "format") == 0) read = has_format = read_format(ply, line, error);
        else if (strcasecmp(keyword, "element") == 0) read = read_element(ply, line, error);
        else if (strcasecmp(keyword, "property") == 0) read = read_property(ply, line, error);
        else if (strcasecmp(next_word(&line), "TextureFile") == 0 && !ply->texture[0])
            STRING_COPY(ply->texture, rest_of(line));
        /* Any other line is a comment, with or without that word, as some exporters write them. */
        if (!read) return false;
        if (ply->properties.count > PLY_MAX_PROPERTIES || ply->elements.count > PLY_MAX_PROPERTIES)
            return FAIL(error, "limit", "the header has more than the limit of %d elements or properties.",
                        PLY_MAX_PROPERTIES);
    }
    return false;
}

static bool check_counts(const Ply *ply, Error *error) {
    /* The last value of a text file needs nothing after it. */
    size_t left = ply_bytes_left(ply) + (ply->encoding == PLY_ASCII);
    ARRAY_EACH (element, &ply->elements) {
        size_t least = 0;
        for (size_t i = 0; i < element->property_count; i++) {
            const PlyProperty *property = &ply_properties(ply, element)[i];
            least += ply->encoding == PLY_ASCII ? 2 : (property->length ? property->length : property->type)->size;
        }
        if (least && element->count > left / least)
            return FAIL(
                error, "model-truncated",
                "the file is cut off: the %zu bytes after its header cannot hold %zu of element \"%s\". Export or "
                "copy it again.",
                ply_bytes_left(ply), element->count, element->name);
        left -= least * element->count;
    }
    return true;
}

bool ply_read_header(Ply *ply, Error *error) {
    if (!read_magic(ply, error) || !read_lines(ply, error)) return false;
    int header_lines = ply->line;
    ply->line = 0;
    if (!check_counts(ply, error)) return false;
    if (ply->encoding == PLY_ASCII) ply->line = header_lines + (header_lines < INT32_MAX);
    return true;
}

const PlyProperty *ply_properties(const Ply *ply, const PlyElement *element) {
    return element->property_count ? &ply->properties.items[element->first_property] : NULL;
}

int ply_find(const Ply *ply, const PlyElement *element, const char *names, bool list) {
    for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] == ' ')) {
        for (size_t i = 0; i < element->property_count; i++) {
            const PlyProperty *property = &ply_properties(ply, element)[i];
            if (strncasecmp(property->name, names, length) == 0 && !property->name[length] &&
                !property->length == !list)
                return (int)i;
        }
    }
    return -1;
}
