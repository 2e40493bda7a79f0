#include "data/glsl_source.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"

#define BLANKS " \t"

typedef struct {
    GlslSource *source;
    const GlslRecipe *recipe;
    FileSet *reads;
    Error *error;
    size_t stack[GLSL_MAX_INCLUDE_DEPTH + 1], depth; /* the files being expanded */
    bool has_version;
    size_t includes;
} Loader;

/* One line of one file. */
typedef struct {
    size_t file;
    int number;
    const char *text;
    size_t length;
} Line;

static bool expand(Loader *loader, size_t file, const char *text);

static size_t line_length(const char *text) { return strcspn(text, "\r\n"); }

static const char *next_line(const char *text) {
    text += line_length(text);
    return text + (text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0');
}

static bool emit(Loader *loader, const Line *line, const char *code, size_t length) {
    GlslSource *source = loader->source;
    if (source->shown.length + source->code.length > (size_t)2 * GLSL_MAX_BYTES)
        return FAIL(loader->error, "limit", "the shader is over %d MiB with its includes.", GLSL_MAX_BYTES >> 20);
    GlslLine mapped = {.file = line->file, .line = line->number, .shown_offset = source->shown.length};
    text_append(&source->code, code, length);
    text_append(&source->code, "\n", 1);
    text_append(&source->shown, line->text, line->length);
    text_append(&source->shown, "\n", 1);
    return array_push(&source->lines, mapped, loader->error);
}

/* Generated lines, all mapped to the line that caused them. */
static bool emit_lines(Loader *loader, const Line *line, const char *code) {
    for (; *code; code = next_line(code))
        if (!emit(loader, line, code, line_length(code))) return false;
    return true;
}

static bool add_file(Loader *loader, const char *path, size_t *file) {
    GlslSource *source = loader->source;
    /* Text in a script is file 0 under the script's path, which no include should match. */
    for (*file = loader->recipe->text != NULL; *file < source->files.count; ++*file)
        if (string_equal(source->files.items[*file].path, path)) return true;
    *file = source->files.count;
    if (!array_reserve(&source->files, *file + 1, loader->error)) return false;
    GlslFile added = {memory_copy_string(path, loader->error), 0, true};
    return added.path && array_push(&source->files, added, loader->error);
}

/* We do not evaluate #if, so a failed include becomes an #error for the driver to reach or skip. */
static bool defer_problem(Loader *loader, const Line *line) {
    Error problem = *loader->error;
    if (string_equal(problem.code, "out-of-memory") || !emit_lines(loader, line, "#error include")) return false;
    GlslLine *mapped = &loader->source->lines.items[loader->source->lines.count - 1];
    return (mapped->problem_code = memory_copy_string(problem.code, loader->error)) &&
           (mapped->problem = memory_copy_string(problem.message, loader->error));
}

static bool include_path(Loader *loader, const Line *line, const char *argument, char path[PATH_SIZE]) {
    const char *end = argument[0] == '"'   ? strchr(argument + 1, '"')
                      : argument[0] == '<' ? strchr(argument, '>')
                                           : NULL;
    if (!end) return FAIL(loader->error, "shader-include", "write #include \"file\" or #include <vaolab/file>.");
    char name[PATH_SIZE];
    string_copy(name, MIN((size_t)(end - argument), sizeof name), argument + 1);
    if (string_starts_with(name, "vaolab/") && argument[0] == '<')
        return path_resolve(path, BUILTIN_ROOT "assets/shaders/", name + strlen("vaolab/"), loader->error);
    return path_resolve(path, loader->source->files.items[line->file].path, name, loader->error);
}

static char *read_include(Loader *loader, const char *path) {
    size_t size;
    if (!string_equal(path, BUILTIN_ROOT "assets/shaders/inputs.glsl"))
        return file_read_text(path, loader->reads, &size, loader->error);
    if (!loader->recipe->layout) {
        error_set(loader->error, "shader-include",
                  "<vaolab/inputs.glsl> is made from a layout. Give the program one: layout = mesh.layout.");
        return NULL;
    }
    Text text = {0};
    glsl_inputs_write(loader->recipe->layout, &text);
    if (text_check(&text, loader->error)) return text.chars;
    text_free(&text);
    return NULL;
}

/* A file may be open twice, so that an include guard gets its chance to end a cycle. */
static bool check_nesting(Loader *loader, size_t file) {
    size_t times_open = 0;
    for (size_t i = 0; i < loader->depth; i++) times_open += loader->stack[i] == file;
    if (times_open >= 2)
        return FAIL(loader->error, "shader-include",
                    "\"%s\" includes itself. Add #pragma once to it, or break the cycle.",
                    loader->source->files.items[file].path);
    return loader->depth <= GLSL_MAX_INCLUDE_DEPTH ||
           FAIL(loader->error, "limit", "includes are nested more than %d deep.", GLSL_MAX_INCLUDE_DEPTH);
}

static bool include(Loader *loader, const Line *line, const char *argument) {
    if (++loader->includes > GLSL_MAX_INCLUDES)
        return FAIL(loader->error, "limit", "the shader expands more than %d includes.", GLSL_MAX_INCLUDES);
    char path[PATH_SIZE], *text = NULL;
    size_t file;
    if (!include_path(loader, line, argument, path) || !add_file(loader, path, &file) || !check_nesting(loader, file) ||
        !(text = read_include(loader, path)))
        return defer_problem(loader, line);
    bool expanded = expand(loader, file, text);
    memory_free(text);
    return expanded;
}

/* What follows `#word`, or NULL if the line is not that directive. */
static const char *directive(const char *code, const char *word) {
    code += strspn(code, BLANKS);
    if (*code++ != '#') return NULL;
    code += strspn(code, BLANKS);
    size_t length = strlen(word);
    if (string_identifier_length(code) != length || !string_starts_with(code, word)) return NULL;
    return code + length + strspn(code + length, BLANKS);
}

static void blank_comments(const Line *line, bool *in_comment, Text *code) {
    code->length = 0;
    text_append(code, line->text, line->length);
    bool quoted = false;
    for (char *at = code->failed ? NULL : code->chars; at && *at; at++) {
        if (!*in_comment && *at == '"') quoted = !quoted;
        if (quoted) continue;
        if (!*in_comment && at[0] == '/' && at[1] == '/') {
            *at = '\0';
            return;
        }
        if (*in_comment ? at[0] == '*' && at[1] == '/' : at[0] == '/' && at[1] == '*') {
            *in_comment = !*in_comment;
            at[0] = at[1] = ' ';
            at++;
        } else if (*in_comment) {
            *at = ' ';
        }
    }
}

/* The guard goes by the file's real path, since "lib/../common.glsl" and "common.glsl" are one file. */
static bool open_guard(Loader *loader, const Line *line) {
    const char *path = loader->source->files.items[line->file].path;
    char real[PATH_MAX], guard[96];
    uint64_t hash = hash_string(0, realpath(path, real) ? real : path);
    snprintf(guard, sizeof guard, "#ifndef VAOLAB_ONCE_%" PRIX64 "\n#define VAOLAB_ONCE_%" PRIX64, hash, hash);
    return emit_lines(loader, line, guard);
}

static bool expand_line(Loader *loader, const Line *line, const char *code, bool *guarded) {
    bool is_version = directive(code, "version") != NULL;
    if (!code[strspn(code, BLANKS)] && !loader->has_version) return true;
    if (!loader->has_version) {
        loader->has_version = true;
        if (!emit_lines(loader, line, is_version ? code : "#version 330 core") ||
            !emit_lines(loader, line, loader->recipe->defines ? loader->recipe->defines : ""))
            return false;
    }
    /* A #line would put the driver's numbers out of step with our map. */
    if (is_version || directive(code, "line")) return true;
    const char *argument = directive(code, "include");
    if (argument) return include(loader, line, argument);
    argument = directive(code, "extension");
    if (argument && (string_starts_with(argument, "GL_GOOGLE_include_directive") ||
                     string_starts_with(argument, "GL_ARB_shading_language_include")))
        return true;
    argument = directive(code, "pragma");
    if (!argument || !string_starts_with(argument, "once") || *guarded) return emit(loader, line, code, strlen(code));
    *guarded = true;
    return open_guard(loader, line);
}

static bool expand(Loader *loader, size_t file, const char *text) {
    loader->stack[loader->depth++] = file;
    Text code = {0};
    Line line = {.file = file, .text = text};
    bool in_comment = false, guarded = false, fine = true;
    for (; fine && *text; text = next_line(text)) {
        line = (Line){file, line.number + 1, text, line_length(text)};
        blank_comments(&line, &in_comment, &code);
        fine = text_check(&code, loader->error) && expand_line(loader, &line, text_string(&code), &guarded);
    }
    if (fine && guarded) fine = emit_lines(loader, &line, "#endif");
    if (fine && in_comment) {
        error_set(loader->error, "shader-compile", "a comment that starts with /* is never closed.");
        fine = defer_problem(loader, &line);
    }
    text_free(&code);
    loader->depth--;
    return fine;
}

/* Whether `text` starts at `start`, whatever line endings each has. */
static bool text_is_at(const char *start, const char *text) {
    for (; *text; text = next_line(text), start = next_line(start))
        if (strncmp(start, text, line_length(text)) != 0) return false;
    return true;
}

/* Finds text in the script that holds it, so that errors can give the script's own line. */
static void place_in_script(GlslFile *file, const GlslRecipe *recipe) {
    file->first_line = recipe->line;
    file->exact = false;
    size_t size, first_length = line_length(recipe->text);
    Error ignored;
    char *script = file_read_text(recipe->path, NULL, &size, &ignored);
    int number = 0;
    for (const char *line = script; line && *line && !file->exact; line = next_line(line), number++) {
        /* Text of several lines ends its first line where the script does. */
        size_t length = line_length(line);
        if (!recipe->text[first_length] || length < first_length) continue;
        file->exact = text_is_at(line + length - first_length, recipe->text);
        if (file->exact) file->first_line = number;
    }
    memory_free(script);
}

bool glsl_source_load(GlslSource *source, const GlslRecipe *recipe, FileSet *reads, Error *error) {
    Loader loader = {.source = source, .recipe = recipe, .reads = reads, .error = error};
    size_t file, size;
    if (!add_file(&loader, recipe->path, &file)) return false;
    char *text = recipe->text ? NULL : file_read_text(recipe->path, reads, &size, error);
    if (!recipe->text && !text) return false;
    if (recipe->text) place_in_script(&source->files.items[0], recipe);
    bool loaded = expand(&loader, file, text ? text : recipe->text) && text_check(&source->code, error) &&
                  text_check(&source->shown, error) &&
                  (loader.has_version || FAIL(error, "shader-compile", "the shader is empty."));
    memory_free(text);
    if (!loaded) error_locate(error, recipe->path, recipe->text ? recipe->line : 0);
    return loaded;
}

void glsl_source_free(GlslSource *source) {
    text_free(&source->code);
    text_free(&source->shown);
    ARRAY_EACH (file, &source->files) memory_free(file->path);
    ARRAY_EACH (line, &source->lines) memory_free(line->problem), memory_free(line->problem_code);
    array_free(&source->files);
    array_free(&source->lines);
}

bool glsl_source_mentions(const GlslSource *source, const char *name) {
    size_t length = string_identifier_length(name);
    for (const char *at = text_string(&source->code); *at;) {
        size_t found = string_identifier_length(at);
        if (length && found == length && memcmp(at, name, length) == 0) return true;
        at += MAX(found, 1);
    }
    return false;
}
