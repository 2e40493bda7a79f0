/* Linked GL programs. One never changes: a relink makes another, so a failed one cannot harm what is on screen.
 * Scripts' programs share them, so every draw gives every uniform its value; those that did not change cost no call. */
#pragma once

#include "data/buffer.h"
#include "data/glsl_source.h"
#include "data/texture.h"
#include "gpu/gpu.h"

typedef enum { STAGE_VERTEX, STAGE_GEOMETRY, STAGE_FRAGMENT, STAGE_COUNT } Stage;
extern const char *const stage_names[];

typedef struct {
    const char *name;
    BaseType base;
    size_t rows, columns;
    unsigned texture_target; /* for a sampler that our textures can feed */
    bool compares;           /* a shadow sampler */
} GlslType;

/* An active input or uniform. */
typedef struct {
    char name[NAME_SIZE]; /* an array's has no [0] */
    GlslType type;
    size_t length; /* 1 unless it is an array */
    bool is_array;
    int location; /* -1 in a block */

    /* Uniforms only. */
    TableEntry entry;
    size_t word, words; /* where its value lies among the shader's words */
    unsigned unit;      /* a sampler's first texture unit */
    int block;          /* -1 for none */
    size_t member;      /* where the name goes on after "Block.", or 0 */
    int offset, array_stride, matrix_stride, row_major;
} Variable;

typedef struct Shader {
    Object object;
    GlslSource sources[STAGE_COUNT]; /* with no lines for a stage that it lacks */
    const char *captured;            /* an output for transform feedback, or NULL */
    const struct Shader *wired_like; /* see shader_create_like */

    GpuName name;
    ARRAY(Variable) inputs, uniforms;
    Table uniforms_by_name;
    ARRAY(Buffer *) blocks;
    size_t geometry_corners; /* what the geometry stage takes in; 0 with no such stage */
    bool sets_point_size, reads_instance_id;

    /* Values as 32-bit words, in the uniform's own base type. A sampler's words hold a Texture pointer. */
    size_t word_count;
    uint32_t *initial; /* the GLSL initialisers, else zero */
    uint32_t *next;    /* for the caller to fill before shader_send */
    uint32_t *sent;    /* what GL has */
} Shader;

enum { WORDS_PER_TEXTURE = sizeof(void *) / 4 };

/* A stage with a NULL path is left out. Emits the driver's warnings. */
Shader *shader_create(const GlslRecipe recipes[STAGE_COUNT], const char *captured, FileSet *reads, Error *error);

/* One whose inputs have the locations of `other`'s, so that it can draw that one's VAOs. `other` must outlive it. */
Shader *shader_create_like(const GlslRecipe recipes[STAGE_COUNT], const Shader *other, Error *error);

/* Links it again if its context is gone. Its variables are then new, though they hold the same names. */
bool shader_restore(Shader *shader, Error *error);

bool shader_mentions(const Shader *shader, const char *name);

/* ---- shader_reflect.c ---- */

/* Fills in the variables, blocks and words of a shader that has just been linked. */
bool shader_reflect(Shader *shader, Error *error);
void shader_free_reflection(Shader *shader);

const Variable *shader_find_input(const Shader *shader, const char *name);

/* Finds "tint", "light.color", a block's member with or without "Block.", or an element such as "weights[2]". */
const Variable *shader_find_uniform(const Shader *shader, const char *name, size_t *element);

/* Numbers in one element. */
size_t variable_width(const Variable *variable);

/* ---- shader_send.c ---- */

void shader_use(Shader *shader);

/* Gives one uniform of the shader in use its value from `next`. Its textures have been uploaded. */
void shader_send(Shader *shader, const Variable *uniform);

/* Uploads the blocks that shader_send changed. Call it before each draw. */
void shader_flush(Shader *shader);
