/* One shader stage as the driver gets it: includes expanded, defines added, and a map back to the files.
 * The map is ours because Mesa drops the file number of #line from most messages. */
#pragma once

#include "base/file_set.h"
#include "data/identifier.h"
#include "data/layout.h"

enum { GLSL_MAX_INCLUDE_DEPTH = 32, GLSL_MAX_INCLUDES = 4096, GLSL_MAX_BYTES = 8 << 20 };

typedef struct {
    const char *path;     /* the stage's file; for `text`, the script that holds it */
    const char *text;     /* NULL reads `path` */
    int line;             /* for `text`: the script's line that gave it */
    const char *defines;  /* whole #define lines, or NULL */
    const Layout *layout; /* for <vaolab/inputs.glsl>, or NULL */
} GlslRecipe;

typedef struct {
    char *path;
    int first_line; /* added to its line numbers */
    bool exact;     /* false for text that was not found in its script: then every line maps to `first_line` */
} GlslFile;

typedef struct {
    size_t file;
    int line;
    size_t shown_offset;
    char *problem_code, *problem; /* why an #include here failed; it counts only if the driver reaches the line */
} GlslLine;

/* A zeroed one is empty. */
typedef struct {
    Text code;  /* with comments blanked */
    Text shown; /* the same lines as they were written */
    ARRAY(GlslFile) files;
    ARRAY(GlslLine) lines;
} GlslSource;

/* Free the source even if this fails. */
bool glsl_source_load(GlslSource *source, const GlslRecipe *recipe, FileSet *reads, Error *error);
void glsl_source_free(GlslSource *source);

/* Whether the identifier that starts `name` is in the code, even in a branch that the preprocessor drops. */
bool glsl_source_mentions(const GlslSource *source, const char *name);

/* ---- glsl_log.c ---- */

/* Turns a log into one error at its first problem's true file and line, with that line and the further problems as
 * detail. With `warnings` it reads those instead of errors, and is false if there are none. */
bool glsl_log_explain(const GlslSource *source, const char *log, bool warnings, const char *code, Error *error);

/* ---- glsl_inputs.c ---- */

/* The text of <vaolab/inputs.glsl>: the layout's `in` declarations, and get_<name>() for each attribute. */
void glsl_inputs_write(const Layout *layout, Text *out);

/* The standard attributes keep their type whatever their format, so that one shader serves every layout: this many
 * floats. 0 for any other name. */
size_t glsl_standard_width(const char *name);

/* The attribute that a shader's input of this name means. */
const Attribute *glsl_find_attribute(const Layout *layout, const char *identifier);
