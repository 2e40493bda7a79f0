/* A script's program: the recipe for a shader, the shader that it last gave, and the values to draw it with. */
#pragma once

#include <jansson.h>

#include "data/values.h"
#include "gpu/shader.h"

typedef struct {
    char in_shader[NAME_SIZE], ours[NAME_SIZE];
} Alias;

typedef struct Program {
    Object object;
    char name[NAME_SIZE];
    char *paths[STAGE_COUNT], *texts[STAGE_COUNT]; /* see GlslRecipe */
    int line;
    Text defines;
    Layout *layout;
    ARRAY(Alias) aliases;
    bool common_aliases;    /* each link adds an alias for every common_name */
    bool from_command_line; /* so its user has no script to change */
    bool frustum_cull;

    Values values;
    Shader *shader;
    json_t *moves;                /* the `locations` of its last `relinked` event, or NULL */
    FileSet files;                /* of the last attempt to link, good or bad */
    Error *problem;               /* why the last relink failed; NULL while the shader is that of the files */
    ARRAY(uint64_t) vetted;       /* see program_first_complaint */
    uint64_t rank_stamp, rank;    /* scratch, for a pass that is sorting */
    struct Program *next, **link; /* in its world's list, which holds no reference */
} Program;

/* Empty: fill in the recipe, then set `shader` from program_link. It joins the list at `list`. */
Program *program_create(Program **list, Error *error);

/* A new reference to the shader for the files as they are now. */
Shader *program_link(Program *program, Error *error);

/* A linked copy that has another layout, and joins the list at `list`. */
Program *program_with_layout(const Program *program, Layout *layout, Program **list, Error *error);

/* The name under which the script, the mesh or a built-in knows one of the shader's. */
const char *program_our_name(const Program *program, const char *in_shader);

/* The reverse; `ours` itself if it has no alias. */
const char *program_shader_name(const Program *program, const Shader *shader, const char *ours);

/* Whether `value` can feed a variable, from one of its elements on. */
bool variable_accepts(const Variable *variable, Value value, Error *error);

/* Fails if the shader has a variable for this name that cannot take the value. */
bool program_check_value(const Program *program, const Shader *shader, const char *name, Value value, Error *error);

/* True the first time that it is given this key, so that each warning comes once. */
bool program_first_complaint(Program *program, uint64_t key);

/* True, with a warning, the first time that it is given a name that the source never mentions. */
bool program_doubts_name(Program *program, const char *name, Error *warning);
