/* The input is up to three texts, parted by zero bytes: a shader, the file that any of its includes gives, and a
 * driver's log about it. */
#include <stdlib.h>
#include <string.h>

#include "data/glsl_source.h"

enum { SHADER, INCLUDED, LOG, TEXT_COUNT };

/* With every path there, includes would branch up to the loader's limit, which is slow under the sanitizers. */
enum { MOST_READS = 64 };

static char *texts[TEXT_COUNT];
static size_t read_count;

/* The linker sends the loader's calls here, so that a made-up path reaches nothing. */
char *__wrap_file_read_text(const char *path, FileSet *reads, size_t *size, Error *error) {
    if (!path[0] || strstr(path, "absent") || ++read_count > MOST_READS)
        return error_set(error, "file-missing", "cannot read \"%s\".", path), NULL;
    const char *text = texts[string_equal(path, "main.vert") ? SHADER : INCLUDED];
    *size = strlen(text);
    return memory_copy_string(text, error);
}

/* Errors land on the wrong line unless the map has one entry for each line that the driver counts. */
static void check_map(const GlslSource *source) {
    size_t lines = 0;
    for (size_t i = 0; i < source->code.length; i++) lines += source->code.chars[i] == '\n';
    if (lines != source->lines.count || strchr(source->code.chars, '\r')) abort();
    ARRAY_EACH (line, &source->lines)
        if (line->file >= source->files.count || line->shown_offset >= source->shown.length) abort();
}

static void check_recipe(const GlslRecipe *recipe) {
    GlslSource source = {0};
    Error error = {0};
    read_count = 0;
    bool loaded = glsl_source_load(&source, recipe, NULL, &error);
    if (loaded) {
        check_map(&source);
        glsl_source_mentions(&source, texts[LOG]);
        glsl_log_explain(&source, texts[LOG], true, "shader-warning", &error);
        if (!glsl_log_explain(&source, texts[LOG], false, "shader-compile", &error)) abort();
    }
    if (!error.code[0] || !error.file[0]) abort();
    glsl_source_free(&source);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    for (size_t i = 0, start = 0; i < TEXT_COUNT; i++) {
        texts[i] = strndup((const char *)bytes + start, size - start);
        start = MIN(start + strlen(texts[i]) + 1, size);
    }
    size_t before = memory_live_bytes();
    Layout *layout = layout_parse("position:unorm16x3:bounds normal:snorm8x2:octahedral", &(Error){0});
    check_recipe(&(GlslRecipe){.path = "main.vert", .layout = layout, .defines = "#define A 1\n"});
    check_recipe(&(GlslRecipe){.path = "scene.lua", .text = texts[SHADER], .line = 3});
    object_release(layout);
    if (memory_live_bytes() != before) abort();
    for (size_t i = 0; i < TEXT_COUNT; i++) free(texts[i]);
    return 0;
}
