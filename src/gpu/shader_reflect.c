/* Asks a linked program what it takes. */
#include "gpu/shader.h"

#include <glad/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/state.h"
#include "gpu/upload.h"

/* clang-format off */
#define VECTORS(gl, base) {gl, base, 1, 1}, {gl##_VEC2, base, 2, 1}, {gl##_VEC3, base, 3, 1}, {gl##_VEC4, base, 4, 1}
static const struct { GLenum gl; BaseType base; size_t rows, columns; } numeric_types[] = {
    VECTORS(GL_FLOAT, BASE_FLOAT), VECTORS(GL_INT, BASE_INT), VECTORS(GL_UNSIGNED_INT, BASE_UINT),
    VECTORS(GL_BOOL, BASE_BOOL),
    {GL_FLOAT_MAT2, BASE_FLOAT, 2, 2},   {GL_FLOAT_MAT2x3, BASE_FLOAT, 3, 2}, {GL_FLOAT_MAT2x4, BASE_FLOAT, 4, 2},
    {GL_FLOAT_MAT3x2, BASE_FLOAT, 2, 3}, {GL_FLOAT_MAT3, BASE_FLOAT, 3, 3},   {GL_FLOAT_MAT3x4, BASE_FLOAT, 4, 3},
    {GL_FLOAT_MAT4x2, BASE_FLOAT, 2, 4}, {GL_FLOAT_MAT4x3, BASE_FLOAT, 3, 4}, {GL_FLOAT_MAT4, BASE_FLOAT, 4, 4},
};

#define SAMPLERS(gl, name) \
    {GL_SAMPLER_##gl, "sampler" name}, {GL_INT_SAMPLER_##gl, "isampler" name}, \
    {GL_UNSIGNED_INT_SAMPLER_##gl, "usampler" name}
static const struct { GLenum gl; const char *name; } sampler_types[] = {
    SAMPLERS(1D, "1D"), SAMPLERS(2D, "2D"), SAMPLERS(3D, "3D"), SAMPLERS(CUBE, "Cube"), SAMPLERS(2D_RECT, "2DRect"),
    SAMPLERS(1D_ARRAY, "1DArray"), SAMPLERS(2D_ARRAY, "2DArray"), SAMPLERS(BUFFER, "Buffer"),
    SAMPLERS(2D_MULTISAMPLE, "2DMS"), SAMPLERS(2D_MULTISAMPLE_ARRAY, "2DMSArray"),
    {GL_SAMPLER_1D_SHADOW, "sampler1DShadow"}, {GL_SAMPLER_2D_SHADOW, "sampler2DShadow"},
    {GL_SAMPLER_CUBE_SHADOW, "samplerCubeShadow"}, {GL_SAMPLER_2D_RECT_SHADOW, "sampler2DRectShadow"},
    {GL_SAMPLER_1D_ARRAY_SHADOW, "sampler1DArrayShadow"}, {GL_SAMPLER_2D_ARRAY_SHADOW, "sampler2DArrayShadow"},
};
/* clang-format on */

static GlslType type_of(GLenum gl) {
    for (size_t i = 0; i < COUNT_OF(numeric_types); i++) {
        GlslType type = {
            .base = numeric_types[i].base, .rows = numeric_types[i].rows, .columns = numeric_types[i].columns};
        type.name = glsl_type_name(type.base, type.rows, type.columns);
        if (numeric_types[i].gl == gl) return type;
    }
    GlslType type = {.base = BASE_SAMPLER, .rows = 1, .columns = 1, .compares = gl == GL_SAMPLER_2D_SHADOW};
    if (gl == GL_SAMPLER_2D || type.compares) type.texture_target = GL_TEXTURE_2D;
    if (gl == GL_SAMPLER_CUBE) type.texture_target = GL_TEXTURE_CUBE_MAP;
    for (size_t i = 0; i < COUNT_OF(sampler_types); i++)
        if (sampler_types[i].gl == gl) type.name = sampler_types[i].name;
    return type;
}

size_t variable_width(const Variable *variable) { return variable->type.rows * variable->type.columns; }

static bool describe(Variable *variable, char *name, GLenum type, GLint length, Error *error) {
    size_t end = strlen(name);
    bool suffixed = end > 3 && string_equal(name + end - 3, "[0]");
    if (suffixed) name[end - 3] = '\0';
    *variable =
        (Variable){.type = type_of(type), .length = (size_t)length, .is_array = suffixed || length > 1, .block = -1};
    if (!STRING_COPY(variable->name, name))
        return FAIL(error, "limit", "the name \"%s\" is longer than %d bytes.", name, NAME_SIZE - 1);
    return variable->type.name ||
           FAIL(error, "shader-type",
                "\"%s\" has a type that GLSL 330 lacks, such as a double or an image, so vaolab cannot feed it.", name);
}

static GLint program_integer(const Shader *shader, GLenum what) {
    GLint value = 0;
    glGetProgramiv(shader->name.id, what, &value);
    return value;
}

static int by_location(const void *a, const void *b) {
    return ((const Variable *)a)->location - ((const Variable *)b)->location;
}

static bool reflect_inputs(Shader *shader, Error *error) {
    for (GLint i = 0, count = program_integer(shader, GL_ACTIVE_ATTRIBUTES); i < count; i++) {
        char name[2 * NAME_SIZE];
        GLint length;
        GLenum type;
        Variable input;
        glGetActiveAttrib(shader->name.id, (GLuint)i, sizeof name, NULL, &length, &type, name);
        /* gl_VertexID and its kin are listed too. */
        if (string_starts_with(name, "gl_")) continue;
        if (!describe(&input, name, type, length, error)) return false;
        input.location = glGetAttribLocation(shader->name.id, name);
        if (!array_push(&shader->inputs, input, error)) return false;
    }
    if (shader->inputs.count) qsort(shader->inputs.items, shader->inputs.count, sizeof(Variable), by_location);
    return true;
}

static void reflect_member(const Shader *shader, GLuint index, Variable *uniform) {
    GLuint id = shader->name.id;
    glGetActiveUniformsiv(id, 1, &index, GL_UNIFORM_OFFSET, &uniform->offset);
    glGetActiveUniformsiv(id, 1, &index, GL_UNIFORM_ARRAY_STRIDE, &uniform->array_stride);
    glGetActiveUniformsiv(id, 1, &index, GL_UNIFORM_MATRIX_STRIDE, &uniform->matrix_stride);
    glGetActiveUniformsiv(id, 1, &index, GL_UNIFORM_IS_ROW_MAJOR, &uniform->row_major);
    char block[NAME_SIZE];
    glGetActiveUniformBlockName(id, (GLuint)uniform->block, sizeof block, NULL, block);
    if (strchr(block, '[')) uniform->block = -2;
    if (string_starts_with(uniform->name, block) && uniform->name[strlen(block)] == '.')
        uniform->member = strlen(block) + 1;
}

static bool reflect_uniforms(Shader *shader, Error *error) {
    size_t units = 0;
    for (GLuint i = 0, count = (GLuint)program_integer(shader, GL_ACTIVE_UNIFORMS); i < count; i++) {
        char name[2 * NAME_SIZE];
        GLint length;
        GLenum type;
        Variable uniform;
        glGetActiveUniform(shader->name.id, i, sizeof name, NULL, &length, &type, name);
        if (string_starts_with(name, "gl_")) continue;
        if (!describe(&uniform, name, type, length, error)) return false;
        uniform.location = glGetUniformLocation(shader->name.id, name);
        glGetActiveUniformsiv(shader->name.id, 1, &i, GL_UNIFORM_BLOCK_INDEX, &uniform.block);
        if (uniform.block >= 0) reflect_member(shader, i, &uniform);
        if (uniform.block == -2)
            return FAIL(error, "shader-type",
                        "\"%s\" is in an array of uniform blocks, whose elements GL gives no names. Put an array of "
                        "structs in one block.",
                        name);
        bool sampler = uniform.type.base == BASE_SAMPLER;
        uniform.word = shader->word_count;
        uniform.words = uniform.length * (sampler ? WORDS_PER_TEXTURE : variable_width(&uniform));
        uniform.unit = (unsigned)units;
        shader->word_count += uniform.words;
        units += sampler ? uniform.length : 0;
        if (!array_push(&shader->uniforms, uniform, error)) return false;
    }
    if (units > gpu_info()->texture_units)
        return FAIL(error, "limit", "the program has %zu samplers; the limit is %zu.", units,
                    gpu_info()->texture_units);
    ARRAY_EACH (uniform, &shader->uniforms)
        if (!table_insert(&shader->uniforms_by_name, &uniform->entry, hash_string(0, uniform->name + uniform->member),
                          uniform, error))
            return false;
    return true;
}

static bool reflect_blocks(Shader *shader, Error *error) {
    size_t count = (size_t)program_integer(shader, GL_ACTIVE_UNIFORM_BLOCKS);
    if (!array_reserve(&shader->blocks, count, error)) return false;
    for (GLuint i = 0; i < count; i++) {
        GLint size = 0;
        glGetActiveUniformBlockiv(shader->name.id, i, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
        glUniformBlockBinding(shader->name.id, i, i);
        Buffer *bytes = buffer_create(NULL, (size_t)size, error);
        if (!bytes) return false;
        shader->blocks.items[shader->blocks.count++] = bytes;
        if (!upload_buffer(bytes, USAGE_DYNAMIC, error)) return false;
    }
    return true;
}

/* Reads each element's initialiser, and gives each sampler its unit. */
static void start_uniform(Shader *shader, const Variable *uniform) {
    for (size_t element = 0; element < uniform->length; element++) {
        char name[NAME_SIZE + 24];
        snprintf(name, sizeof name, "%s[%zu]", uniform->name, element);
        GLint location = element ? glGetUniformLocation(shader->name.id, name) : uniform->location;
        void *words = shader->initial + uniform->word + element * variable_width(uniform);
        if (location < 0) continue;
        if (uniform->type.base == BASE_SAMPLER) glUniform1i(location, (GLint)(uniform->unit + element));
        else if (uniform->type.base == BASE_FLOAT) glGetUniformfv(shader->name.id, location, words);
        else if (uniform->type.base == BASE_UINT) glGetUniformuiv(shader->name.id, location, words);
        else glGetUniformiv(shader->name.id, location, words);
    }
}

bool shader_reflect(Shader *shader, Error *error) {
    shader_free_reflection(shader);
    if (!reflect_inputs(shader, error) || !reflect_uniforms(shader, error) || !reflect_blocks(shader, error))
        return false;
    shader->initial = memory_allocate(shader->word_count * 3, sizeof(uint32_t), error);
    if (!shader->initial) return false;
    shader->next = shader->initial + shader->word_count;
    shader->sent = shader->next + shader->word_count;
    state_use_program(shader->name.id, shader->sets_point_size);
    ARRAY_EACH (uniform, &shader->uniforms)
        if (uniform->block < 0) start_uniform(shader, uniform);
    memcpy(shader->sent, shader->initial, shader->word_count * sizeof(uint32_t));
    if (shader->sources[STAGE_GEOMETRY].lines.count) {
        GLint input = program_integer(shader, GL_GEOMETRY_INPUT_TYPE);
        shader->geometry_corners = input == GL_POINTS      ? 1
                                   : input == GL_LINES     ? 2
                                   : input == GL_TRIANGLES ? 3
                                                           : SIZE_MAX;
    }
    return true;
}

void shader_free_reflection(Shader *shader) {
    ARRAY_EACH (uniform, &shader->uniforms) table_remove(&shader->uniforms_by_name, &uniform->entry);
    ARRAY_EACH (block, &shader->blocks) object_release(*block);
    array_free(&shader->inputs);
    array_free(&shader->uniforms);
    array_free(&shader->blocks);
    memory_free(shader->initial);
    shader->initial = NULL;
    shader->word_count = 0;
}

const Variable *shader_find_input(const Shader *shader, const char *name) {
    ARRAY_EACH (input, &shader->inputs)
        if (string_equal(input->name, name)) return input;
    return NULL;
}

static bool has_name(const void *variable, const void *name) {
    const Variable *uniform = variable;
    return string_equal(uniform->name, name) || string_equal(uniform->name + uniform->member, name);
}

/* Block members are filed under their name without the block's. */
static const Variable *find_whole(const Shader *shader, const char *name) {
    const Variable *uniform = table_find(&shader->uniforms_by_name, hash_string(0, name), has_name, name);
    const char *dot = uniform ? NULL : strchr(name, '.');
    return dot ? table_find(&shader->uniforms_by_name, hash_string(0, dot + 1), has_name, name) : uniform;
}

const Variable *shader_find_uniform(const Shader *shader, const char *name, size_t *element) {
    *element = 0;
    const Variable *uniform = find_whole(shader, name);
    const char *bracket = uniform ? NULL : strrchr(name, '[');
    if (!bracket) return uniform;
    char array[NAME_SIZE], *end;
    string_copy(array, MIN((size_t)(bracket - name) + 1, sizeof array), name);
    *element = strtoul(bracket + 1, &end, 10);
    uniform = string_equal(end, "]") ? find_whole(shader, array) : NULL;
    /* The linker may shorten an array to the elements that are used. */
    return uniform && uniform->is_array && *element < uniform->length ? uniform : NULL;
}
