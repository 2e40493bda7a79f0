#include "scene/program.h"

#include <math.h>
#include <string.h>

#include "base/asset_cache.h"
#include "base/suggest.h"
#include "gpu/upload.h"
#include "scene/common_names.h"

static void destroy(void *self) {
    Program *program = self;
    *program->link = program->next;
    if (program->next) program->next->link = program->link;
    for (int i = 0; i < STAGE_COUNT; i++) memory_free(program->paths[i]), memory_free(program->texts[i]);
    text_free(&program->defines);
    object_release(program->layout);
    object_release(program->shader);
    array_free(&program->aliases);
    memory_free(program->problem);
    array_free(&program->vetted);
    values_free(&program->values);
    json_decref(program->moves);
    file_set_free(&program->files);
}

Program *program_create(Program **list, Error *error) {
    Program *program = object_create(sizeof *program, destroy, error);
    if (!program) return NULL;
    program->link = list;
    program->next = *list;
    if (program->next) program->next->link = &program->next;
    return *list = program;
}

static void *make_shader(const void *recipe, FileSet *files, Error *error) {
    const Program *program = recipe;
    GlslRecipe recipes[STAGE_COUNT];
    for (int i = 0; i < STAGE_COUNT; i++)
        recipes[i] =
            (GlslRecipe){program->paths[i], program->texts[i], program->line, program->defines.chars, program->layout};
    return shader_create(recipes, NULL, files, error);
}

static bool add_common_alias(Program *program, const Variable *variable, bool is_input, Error *error) {
    const char *name = variable->name + variable->member, *ours = common_name(variable, is_input);
    if (!program->common_aliases || !ours || program_our_name(program, name) != name) return true;
    Alias alias;
    STRING_COPY(alias.in_shader, name);
    STRING_COPY(alias.ours, ours);
    return array_push(&program->aliases, alias, error);
}

static bool add_common_aliases(Program *program, const Shader *shader, Error *error) {
    ARRAY_EACH (input, &shader->inputs)
        if (!add_common_alias(program, input, true, error)) return false;
    ARRAY_EACH (uniform, &shader->uniforms)
        if (!add_common_alias(program, uniform, false, error)) return false;
    return true;
}

Shader *program_link(Program *program, Error *error) {
    Text recipe = {0};
    for (int i = 0; i < STAGE_COUNT; i++)
        text_printf(&recipe, "%s\f%s\f", program->paths[i] ? program->paths[i] : "",
                    program->texts[i] ? program->texts[i] : "\f");
    text_printf(&recipe, "%s", text_string(&program->defines));
    if (program->layout) glsl_inputs_write(program->layout, &recipe);
    FileSet files = {0};
    Shader *shader = NULL;
    if (text_check(&recipe, error))
        shader = asset_obtain(hash_string(0, recipe.chars), make_shader, program, &files, error);
    text_free(&recipe);
    /* A failure may stop before the later stages' files, which must stay watched. */
    file_set_restamp(&program->files);
    if (!shader) file_set_merge(&files, &program->files, &(Error){0});
    file_set_free(&program->files);
    program->files = files;
    if (!shader || (shader_restore(shader, error) && add_common_aliases(program, shader, error))) return shader;
    object_release(shader);
    return NULL;
}

static bool copy_recipe(Program *copy, const Program *program, Error *error) {
    STRING_COPY(copy->name, program->name);
    copy->line = program->line;
    copy->from_command_line = program->from_command_line;
    copy->frustum_cull = program->frustum_cull;
    for (int i = 0; i < STAGE_COUNT; i++)
        if ((program->paths[i] && !(copy->paths[i] = memory_copy_string(program->paths[i], error))) ||
            (program->texts[i] && !(copy->texts[i] = memory_copy_string(program->texts[i], error))))
            return false;
    ARRAY_EACH (alias, &program->aliases)
        if (!array_push(&copy->aliases, *alias, error)) return false;
    text_printf(&copy->defines, "%s", text_string(&program->defines));
    return text_check(&copy->defines, error);
}

Program *program_with_layout(const Program *program, Layout *layout, Program **list, Error *error) {
    Program *copy = program_create(list, error);
    if (!copy) return NULL;
    copy->layout = object_retain(layout);
    if (copy_recipe(copy, program, error) &&
        values_copy(&copy->values, &program->values, program->values.numbers.items, error))
        copy->shader = program_link(copy, error);
    if (copy->shader) return copy;
    object_release(copy);
    return NULL;
}

const char *program_our_name(const Program *program, const char *in_shader) {
    ARRAY_EACH (alias, &program->aliases)
        if (string_equal(alias->in_shader, in_shader)) return alias->ours;
    return in_shader;
}

const char *program_shader_name(const Program *program, const Shader *shader, const char *ours) {
    size_t element;
    ARRAY_EACH (alias, &program->aliases)
        if (string_equal(alias->ours, ours) &&
            (shader_find_uniform(shader, alias->in_shader, &element) || shader_find_input(shader, alias->in_shader)))
            return alias->in_shader;
    return ours;
}

static bool accepts_texture(const Variable *variable, const Texture *texture, Error *error) {
    if (!texture)
        return FAIL(error, "value-type", "it takes a texture, not numbers. Texture units are assigned for you.");
    if (variable->type.texture_target != texture_gl_target(texture))
        return FAIL(error, "value-type", "a %s texture cannot feed it. Declare it as %s.",
                    texture->face_count == 6 ? "cube" : "2D", texture->face_count == 6 ? "samplerCube" : "sampler2D");
    if (variable->type.compares && (texture->face_count || texture->format != PIXELS_DEPTH))
        return FAIL(error, "value-type", "it takes a target's depth texture, not colours.");
    return true;
}

static bool accepts_numbers(const Variable *variable, Value value, Error *error) {
    size_t width = variable_width(variable);
    if (value.texture) return FAIL(error, "value-type", "it takes numbers, not a texture.");
    /* An array may get more than its length, since the linker drops unused elements from the end. */
    if (variable->is_array ? value.count % width != 0 : value.count != width)
        return FAIL(error, "value-type", "it takes %s%zu number%s, but the value has %zu.",
                    variable->is_array ? "a multiple of " : "", width, plural(width), value.count);
    BaseType base = variable->type.base;
    double lowest = base == BASE_INT ? INT32_MIN : 0, highest = base == BASE_INT    ? INT32_MAX
                                                                : base == BASE_UINT ? UINT32_MAX
                                                                                    : 1;
    for (size_t i = 0; base != BASE_FLOAT && i < value.count; i++)
        if (value.numbers[i] != floor(value.numbers[i]) || value.numbers[i] < lowest || value.numbers[i] > highest)
            return FAIL(error, "value-type", "it takes whole numbers from %.0f to %.0f, not %.10g.", lowest, highest,
                        value.numbers[i]);
    return true;
}

bool variable_accepts(const Variable *variable, Value value, Error *error) {
    if (variable->type.base == BASE_SAMPLER ? accepts_texture(variable, value.texture, error)
                                            : accepts_numbers(variable, value, error))
        return true;
    error_prefix(error, "\"%s\" is declared as %s%s: ", variable->name, variable->type.name,
                 variable->is_array ? "[]" : "");
    return false;
}

bool program_check_value(const Program *program, const Shader *shader, const char *name, Value value, Error *error) {
    size_t element;
    name = program_shader_name(program, shader, name);
    const Variable *variable = shader_find_input(shader, name);
    if (!variable) variable = shader_find_uniform(shader, name, &element);
    if (!variable || variable_accepts(variable, value, error)) return true;
    error_prefix(error, "program \"%s\": ", program->name);
    return false;
}

/* Every part of a name such as "lights[2].color" must be in the source. */
static bool is_mentioned(const Program *program, const char *name) {
    ARRAY_EACH (alias, &program->aliases)
        if (string_equal(alias->ours, name) && shader_mentions(program->shader, alias->in_shader)) return true;
    for (const char *part = name; part; part = strchr(part, '.'), part += part != NULL)
        if (!shader_mentions(program->shader, part)) return false;
    return true;
}

bool program_first_complaint(Program *program, uint64_t key) {
    ARRAY_EACH (vetted, &program->vetted)
        if (*vetted == key) return false;
    Error ignored;
    return array_push(&program->vetted, key, &ignored);
}

bool program_doubts_name(Program *program, const char *name, Error *warning) {
    if (!program_first_complaint(program, hash_string(0, name)) || is_mentioned(program, name)) return false;
    Suggestion suggestion = {.word = name};
    ARRAY_EACH (uniform, &program->shader->uniforms) suggestion_offer(&suggestion, uniform->name + uniform->member);
    ARRAY_EACH (input, &program->shader->inputs) suggestion_offer(&suggestion, input->name);
    error_set(warning, "unknown-value", "program \"%s\" has nothing called \"%s\", so the value is not used.",
              program->name, name);
    suggestion_append(&suggestion, warning);
    return true;
}
