/* The exported C header. It compiles as C11 and as C++11, with or without GL. */
#include "data/export.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "data/identifier.h"

typedef struct {
    const Bundle *bundle;
    Text *out;
    const char *lower, *upper; /* the prefix of types and functions, and of macros */
} Printer;

/* Returned by value, so that a call can stand among printf's arguments. */
typedef struct {
    char text[2 * NAME_SIZE];
} Word;

static Word upper_case(const char *name) {
    Word word = {0};
    for (size_t i = 0; name[i]; i++) word.text[i] = (char)toupper((unsigned char)name[i]);
    return word;
}

static const char *identifier_of(const Printer *printer, const Attribute *attribute) {
    return printer->bundle->identifiers[attribute - printer->bundle->layout->attributes];
}

/* No identifier starts or ends with an underscore, so neither these nor the padding can collide with one. */
static Word field_of(const Printer *printer, const Attribute *attribute) {
    Word word;
    const char *identifier = identifier_of(printer, attribute);
    snprintf(word.text, sizeof word.text, "%s%s", identifier, c_reserves(identifier) ? "_" : "");
    return word;
}

static Word struct_of(const Printer *printer, size_t stream) {
    Word word;
    if (stream) snprintf(word.text, sizeof word.text, "%s_vertex_%zu", printer->lower, stream + 1);
    else snprintf(word.text, sizeof word.text, "%s_vertex", printer->lower);
    return word;
}

static void print_field(const Printer *printer, const Attribute *attribute) {
    const Format *format = attribute->format;
    const StorageInfo *storage = format_storage(format);
    text_printf(printer->out, "    %s %s", storage->c_type, field_of(printer, attribute).text);
    if (format->size > storage->size) text_printf(printer->out, "[%zu]", format->size / storage->size);
    text_printf(printer->out, "; /* %s%s%s */\n", format->name, attribute->encoding ? ", " : "",
                attribute->encoding ? encoding_names[attribute->encoding] : "");
}

static void print_struct(const Printer *printer, size_t stream) {
    Word name = struct_of(printer, stream);
    size_t stride = printer->bundle->layout->strides[stream];
    text_printf(printer->out, "\ntypedef struct %s {\n", name.text);
    for (size_t offset = 0; offset < stride;) {
        const Attribute *next = NULL;
        LAYOUT_EACH (each, printer->bundle->layout)
            if (each->stream == stream && each->offset >= offset && (!next || each->offset < next->offset)) next = each;
        size_t start = next ? next->offset : stride;
        if (start > offset) text_printf(printer->out, "    uint8_t _padding_%zu[%zu];\n", offset, start - offset);
        if (next) print_field(printer, next);
        offset = start + (next ? next->format->size : 0);
    }
    text_printf(printer->out, "} %s;\n\nstatic_assert(sizeof(%s) == %zu, \"the stride\");\n", name.text, name.text,
                stride);
    LAYOUT_EACH (each, printer->bundle->layout)
        if (each->stream == stream)
            text_printf(printer->out, "static_assert(offsetof(%s, %s) == %zu, \"the offset of %s\");\n", name.text,
                        field_of(printer, each).text, each->offset, identifier_of(printer, each));
}

static void print_counts(const Printer *printer) {
    const Bundle *bundle = printer->bundle;
    const char *upper = printer->upper;
    text_printf(printer->out, "\ntypedef %s_t %s_index;\n\n", index_type_names[bundle->index_type], printer->lower);
    text_printf(printer->out, "#define %s_VERTEX_COUNT %zu\n", upper, bundle->vertex_count);
    text_printf(printer->out, "#define %s_VERTEX_BYTES %zu /* the size of vertices.bin */\n", upper,
                bundle->vertex_bytes);
    for (size_t stream = 1; stream < bundle->layout->stream_count; stream++)
        text_printf(printer->out, "#define %s_STREAM_%zu_OFFSET %zu /* where its %s start */\n", upper, stream + 1,
                    bundle->stream_offsets[stream], struct_of(printer, stream).text);
    text_printf(printer->out, "#define %s_INDEX_COUNT %zu\n", upper, bundle->index_count);
    text_printf(printer->out, "#define %s_INDEX_BYTES %zu /* the size of indices.bin */\n", upper,
                bundle->index_count << bundle->index_type);
    text_printf(printer->out, "#define %s_RANGE_COUNT %zu\n", upper, bundle->ranges.count);
}

/* Octal escapes end after three digits, unlike hexadecimal ones. A question mark could start a trigraph. */
static void print_string(const char *string, Text *out) {
    text_printf(out, "\"");
    for (const unsigned char *each = (const unsigned char *)string; *each; each++)
        if (*each >= ' ' && *each <= '~' && !strchr("\"\\?", *each)) text_printf(out, "%c", *each);
        else text_printf(out, "\\%03o", *each);
    text_printf(out, "\"");
}

/* Nine digits give back the same float. */
static void print_floats(const float values[4], Text *out) {
    for (int i = 0; i < 4; i++) text_printf(out, "%s%#.9gf", i ? ", " : ",\n     {", (double)values[i]);
    text_printf(out, "}");
}

static void print_ranges(const Printer *printer) {
    Text *out = printer->out;
    text_printf(out,
                "\n/* One mesh. Its indices count from its own first vertex. */\n"
                "typedef struct %s_range {\n"
                "    const char *name;\n"
                "    unsigned mode; /* GL's number: 4 is GL_TRIANGLES */\n"
                "    size_t first_vertex, vertex_count, first_index, index_count;\n"
                "    int indexed; /* if not, the vertices are drawn in order */\n"
                "    int restart; /* whether the largest %s_index starts a new strip */\n",
                printer->lower, printer->lower);
    LAYOUT_EACH (each, printer->bundle->layout)
        if (each->encoding == ENCODING_BOUNDS)
            text_printf(out,
                        "    float %s" GLSL_SCALE_SUFFIX "[4], %s" GLSL_OFFSET_SUFFIX
                        "[4]; /* value = stored * scale + offset */\n",
                        identifier_of(printer, each), identifier_of(printer, each));
    text_printf(out, "} %s_range;\n\nstatic const %s_range %s_ranges[%s_RANGE_COUNT] = {\n", printer->lower,
                printer->lower, printer->lower, printer->upper);
    ARRAY_EACH (range, &printer->bundle->ranges) {
        const Mesh *mesh = range->mesh;
        text_printf(out, "    {");
        print_string(mesh->name, out);
        text_printf(out, ", %d, %zu, %zu, %zu, %zu, %d, %d", mesh->mode, range->first_vertex, mesh->vertex_count,
                    range->first_index, mesh->index_count, mesh->indices != NULL, mesh->indices && mesh->restart);
        LAYOUT_EACH (each, printer->bundle->layout) {
            if (each->encoding != ENCODING_BOUNDS) continue;
            print_floats(mesh_decode(mesh, each)->scale, out);
            print_floats(mesh_decode(mesh, each)->offset, out);
        }
        text_printf(out, "},\n");
    }
    text_printf(out, "};\n");
}

static void print_pointer(const Printer *printer, const Attribute *attribute, size_t column) {
    const Format *format = attribute->format;
    Text *out = printer->out;
    Word name = struct_of(printer, attribute->stream), location = {"(GLuint)location"};
    if (column) snprintf(location.text, sizeof location.text, "(GLuint)location + %zu", column);
    bool integer = format->reading == READ_INTEGER;
    text_printf(out, "        glVertexAttrib%sPointer(%s, ", integer ? "I" : "", location.text);
    if (format->bgra) text_printf(out, "GL_BGRA");
    else text_printf(out, "%zu", format->components);
    text_printf(out, ", %s, %ssizeof(%s),\n            (const void *)(", format_storage(format)->gl_name,
                integer                              ? ""
                : format->reading == READ_NORMALIZED ? "GL_TRUE, "
                                                     : "GL_FALSE, ",
                name.text);
    if (attribute->stream) text_printf(out, "%s_STREAM_%zu_OFFSET + ", printer->upper, attribute->stream + 1);
    text_printf(out, "offsetof(%s, %s)", name.text, field_of(printer, attribute).text);
    if (column) text_printf(out, " + %zu", column * format->size / format->columns);
    text_printf(out, "));\n        glEnableVertexAttribArray(%s);\n", location.text);
}

static void print_create_vao(const Printer *printer) {
    text_printf(
        printer->out,
        "\n/* A VAO that feeds `program`, which is linked, from buffers that hold vertices.bin and indices.bin.\n"
        " * Inputs are found by name, so make a new one after a relink. It leaves no VAO bound. */\n"
        "static inline GLuint %s_create_vao(GLuint program, GLuint vertex_buffer, GLuint index_buffer) {\n"
        "    GLuint vao = 0;\n"
        "    GLint location;\n"
        "    /* A pointer is recorded in the bound VAO together with the bound buffer, so those come first. */\n"
        "    glGenVertexArrays(1, &vao);\n"
        "    glBindVertexArray(vao);\n"
        "    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer);\n",
        printer->lower);
    LAYOUT_EACH (each, printer->bundle->layout) {
        text_printf(printer->out, "    if ((location = glGetAttribLocation(program, \"%s\")) >= 0) {\n",
                    identifier_of(printer, each));
        for (size_t column = 0; column < each->format->columns; column++) print_pointer(printer, each, column);
        text_printf(printer->out, "    }\n");
    }
    text_printf(printer->out, "    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);\n"
                              "    glBindVertexArray(0);\n"
                              "    return vao;\n"
                              "}\n");
}

static void print_draw(const Printer *printer) {
    static const char *const suffixes[] = {GLSL_SCALE_SUFFIX, GLSL_OFFSET_SUFFIX};
    static const Storage index_storages[] = {STORAGE_UINT8, STORAGE_UINT16, STORAGE_UINT32};
    const char *lower = printer->lower;
    IndexType type = printer->bundle->index_type;
    text_printf(printer->out,
                "\n/* Draws one of %s_ranges, with the constants that inputs.glsl needs to decode it.\n"
                " * `program` must be in use and its VAO bound. */\n"
                "static inline void %s_draw(GLuint program, const %s_range *range) {\n",
                lower, lower, lower);
    size_t length = printer->out->length;
    LAYOUT_EACH (each, printer->bundle->layout)
        for (size_t i = 0; each->encoding == ENCODING_BOUNDS && i < COUNT_OF(suffixes); i++)
            text_printf(printer->out, "    glUniform4fv(glGetUniformLocation(program, \"%s%s\"), 1, range->%s%s);\n",
                        identifier_of(printer, each), suffixes[i], identifier_of(printer, each), suffixes[i]);
    if (printer->out->length == length) text_printf(printer->out, "    (void)program; /* this layout needs none */\n");
    text_printf(printer->out,
                "    if (!range->indexed) {\n"
                "        glDrawArrays(range->mode, (GLint)range->first_vertex, (GLsizei)range->vertex_count);\n"
                "        return;\n"
                "    }\n"
                "    if (range->restart) glEnable(GL_PRIMITIVE_RESTART), glPrimitiveRestartIndex(%#xu);\n"
                "    glDrawElementsBaseVertex(range->mode, (GLsizei)range->index_count, %s,\n"
                "        (const void *)(range->first_index * sizeof(%s_index)), (GLint)range->first_vertex);\n"
                "    if (range->restart) glDisable(GL_PRIMITIVE_RESTART);\n"
                "}\n",
                index_type_largest(type), format_storage(format_of(index_storages[type], READ_INTEGER, 1))->gl_name,
                lower);
}

void export_print_header(const Bundle *bundle, Text *out) {
    Word upper = upper_case(bundle->prefix);
    const Printer printer = {bundle, out, bundle->prefix, upper.text};
    text_printf(out,
                "/* Exported by vaolab. Describes vertices.bin and indices.bin, which are little-endian.\n"
                " * Put inputs.glsl in the vertex shader, after #version, and read each attribute with get_<name>().\n"
                " * For the GL functions, include a loader for OpenGL 3.3 or later first. */\n"
                "#ifndef VAOLAB_EXPORT_%s_H\n#define VAOLAB_EXPORT_%s_H\n\n"
                "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n",
                upper.text, upper.text);
    for (size_t stream = 0; stream < bundle->layout->stream_count; stream++) print_struct(&printer, stream);
    print_counts(&printer);
    print_ranges(&printer);
    text_printf(out, "\n#ifdef GL_VERSION_3_3\n");
    print_create_vao(&printer);
    print_draw(&printer);
    text_printf(out, "\n#endif\n#endif\n");
}
