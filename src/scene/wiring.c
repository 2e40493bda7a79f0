#include "scene/wiring.h"

#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "data/mesh_generate.h"
#include "data/mesh_reuse.h"
#include "gpu/vao.h"
#include "scene/common_names.h"

#define PASS_VALUE(name)                                                                                               \
    { #name, FROM_PASS, offsetof(PassValues, name) / sizeof(double), sizeof((PassValues *)0)->name / sizeof(double) }

typedef struct {
    const char *name;
    Origin origin;
    size_t offset, count;
} BuiltIn;

static const BuiltIn built_ins[] = {
    {"model", FROM_MODEL, 0, 16},
    {"normal_matrix", FROM_NORMAL_MATRIX, 0, 9},
    PASS_VALUE(view),
    PASS_VALUE(projection),
    PASS_VALUE(view_projection),
    PASS_VALUE(camera_position),
    PASS_VALUE(time),
    PASS_VALUE(resolution),
    PASS_VALUE(mouse),
};

enum { LAYER_PROGRAM, LAYER_PASS, LAYER_NODE, LAYER_COUNT };

typedef struct {
    Wiring *wiring;
    const Scene *scene;
    const Group *group;
    const Program *program;
    const Shader *shader;
    const Values *layers[LAYER_COUNT]; /* a later one wins */
    Error *error;
} Planner;

static const BuiltIn *find_built_in(const char *name) {
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        if (string_equal(built_ins[i].name, name)) return &built_ins[i];
    return NULL;
}

static bool plan_built_in(Planner *planner, const BuiltIn *built_in, const Variable *variable, size_t word,
                          Write *write) {
    size_t width = variable_width(variable);
    bool widened = built_in->origin == FROM_NORMAL_MATRIX && width == 16;
    if (variable->type.base != BASE_FLOAT || variable->is_array || (width != built_in->count && !widened)) {
        size_t columns = built_in->count == 16 ? 4 : built_in->count == 9 ? 3 : 1;
        return FAIL(planner->error, "value-type",
                    "\"%s\" is declared as %s, but the built-in \"%s\" is a %s. Change the type, or give it a value.",
                    variable->name, variable->type.name, built_in->name,
                    glsl_type_name(BASE_FLOAT, built_in->count / columns, columns));
    }
    *write = (Write){built_in->origin, NULL, built_in->offset, width, word, variable};
    planner->wiring->uses_model |= built_in->origin == FROM_MODEL;
    planner->wiring->uses_time |= string_equal(built_in->name, "time");
    planner->wiring->uses_mouse |= string_equal(built_in->name, "mouse");
    return true;
}

/* `room` is how many words the variable has from `word` on. */
static bool plan_value(Planner *planner, int layer, const ValueSlot *slot, const Variable *variable, size_t word,
                       size_t room, Write *write) {
    const Values *values = planner->layers[layer];
    if (layer != LAYER_NODE && !variable_accepts(variable, value_of(slot, values->numbers.items), planner->error))
        return false;
    for (size_t i = 0; layer == LAYER_NODE && i < planner->group->members.count; i++) {
        NodeId id = planner->group->members.items[i];
        if (!id) continue;
        if (!variable_accepts(variable, value_of(slot, planner->scene->nodes.items[id].numbers), planner->error))
            return false;
        /* Only whole numbers can fit in one node and not in the next. */
        if (variable->type.base == BASE_FLOAT || slot->texture) break;
    }
    *write = (Write){
        layer == LAYER_NODE ? FROM_NODE : FROM_VALUES, values, slot->offset, MIN(slot->count, room), word, variable};
    if (slot->texture) *write = (Write){FROM_TEXTURE, slot->texture, 0, WORDS_PER_TEXTURE, word, variable};
    return true;
}

/* The layer whose values have this input, or -1. */
static int find_value(const Planner *planner, const Variable *input, const ValueSlot **slot) {
    for (int layer = LAYER_COUNT - 1; layer >= 0; layer--) {
        *slot = values_find(planner->layers[layer], program_our_name(planner->program, input->name));
        if (!*slot) *slot = values_find(planner->layers[layer], input->name);
        if (*slot) return layer;
    }
    return -1;
}

static void offer_attributes(Suggestion *suggestion, const Mesh *mesh) {
    for (size_t i = 0; mesh && i < mesh->layout->attribute_count; i++)
        suggestion_offer(suggestion, mesh->layout->attributes[i].name);
}

static bool has_reversed_alias(const Program *program, const Variable *input) {
    ARRAY_EACH (alias, &program->aliases)
        if (string_equal(alias->ours, input->name)) return true;
    return false;
}

static bool fail_without_source(const Planner *planner, const Variable *input, const char *name) {
    const Layout *layout = planner->wiring->mesh->layout;
    Suggestion suggestion = {.word = name};
    offer_attributes(&suggestion, planner->wiring->mesh);
    offer_attributes(&suggestion, planner->group->look.instances);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        ARRAY_EACH (slot, &planner->layers[layer]->slots) suggestion_offer(&suggestion, slot->name);
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        if (built_ins[i].count == variable_width(input)) suggestion_offer(&suggestion, built_ins[i].name);
    Error *error = planner->error;
    error_set(error, "missing-input", "the input \"%s\" (%s)", input->name, input->type.name);
    if (name != input->name) error_append(error, ", whose alias is \"%s\",", name);
    error_append(error, " has no source. The mesh has");
    for (size_t i = 0; i < MIN(layout->attribute_count, 12); i++)
        error_append(error, "%s %s", i ? "," : "", layout->attributes[i].name);
    error_append(error, ".");
    const char *common = common_name(input, true);
    if (common && layout_find(layout, common)) STRING_COPY(suggestion.best, common);
    bool suggested = suggestion_append(&suggestion, error);
    if (planner->program->from_command_line)
        error_append(error, " Rename it, or add --alias %s=%s.", input->name,
                     suggested ? suggestion.best : "ATTRIBUTE");
    else if (!suggested) error_append(error, " Add it to the layout, or give it in values.");
    else error_append(error, " Rename it, or add aliases = { %s = \"%s\" }.", input->name, suggestion.best);
    if (has_reversed_alias(planner->program, input)) error_append(error, " The shader's name comes first.");
    else if (common && !planner->program->aliases.count && string_equal(common, suggestion.best))
        error_append(error, " aliases = \"common\" matches all such names.");
    return false;
}

static const Variable *find_decode_uniform(const Planner *planner, const Variable *input, const char *suffix) {
    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", input->name, suffix);
    return shader_find_uniform(planner->shader, name, &(size_t){0});
}

static bool check_encoding(const Planner *planner, const Variable *input, const Attribute *attribute) {
    const Attribute *expected =
        planner->program->layout ? layout_find(planner->program->layout, attribute->name) : NULL;
    bool octahedral = attribute->encoding == ENCODING_OCTAHEDRAL;
    if ((octahedral && input->type.rows != 2) ||
        (attribute->encoding == ENCODING_BOUNDS && !find_decode_uniform(planner, input, GLSL_SCALE_SUFFIX)))
        return FAIL(planner->error, "encoded-input",
                    "\"%s\" has the %s encoding, but the shader reads it as plain. Give the program layout = "
                    "mesh.layout, #include <vaolab/inputs.glsl> and call get_%s().",
                    attribute->name, encoding_names[attribute->encoding], input->name);
    /* The octahedral decoder is written for one format; the bounds one takes its constants from the mesh. */
    if (expected && expected->encoding == ENCODING_OCTAHEDRAL &&
        (!octahedral ||
         (string_equal(attribute->name, "tangent")
              ? expected->format != attribute->format
              : (format_storage(expected->format)->lowest < 0) != (format_storage(attribute->format)->lowest < 0))))
        return FAIL(planner->error, "encoded-input",
                    "the program decodes \"%s\" as %s:octahedral, but the mesh has %s:%s. Give the program layout = "
                    "mesh.layout.",
                    attribute->name, expected->format->name, attribute->format->name,
                    encoding_names[attribute->encoding]);
    return true;
}

static bool check_attribute(const Planner *planner, const Variable *input, const Attribute *attribute) {
    const Format *format = attribute->format;
    BaseType base = format_base_type(format);
    /* Small unsigned numbers mean the same as ints, and joint indices are usually read that way. */
    bool fits = base == input->type.base ||
                (base == BASE_UINT && input->type.base == BASE_INT && format->storage != STORAGE_UINT32);
    if (!fits)
        return FAIL(planner->error, "input-type",
                    "the input \"%s\" is declared as %s, but its format, %s, gives %s, and GL would pass garbage. "
                    "Declare it as %s, or use %s format.",
                    input->name, input->type.name, format->name,
                    base == BASE_FLOAT ? "floats"
                    : base == BASE_INT ? "signed integers"
                                       : "unsigned integers",
                    glsl_type_name(base, input->type.rows, 1),
                    input->type.base == BASE_FLOAT ? "a float, unorm or uscaled"
                    : input->type.base == BASE_INT ? "a sint"
                                                   : "a uint");
    if (input->type.columns * input->length != format->columns)
        return FAIL(planner->error, "input-type",
                    "the input \"%s\" (%s) takes %zu slots, but its format, %s, fills %zu. Make the two agree.",
                    input->name, input->type.name, input->type.columns * input->length, format->name, format->columns);
    return check_encoding(planner, input, attribute);
}

static bool plan_decode(Planner *planner, const Variable *input, const char *suffix, const float *constants) {
    const Variable *uniform = find_decode_uniform(planner, input, suffix);
    if (!uniform || uniform->type.base != BASE_FLOAT) return true;
    Write write = {FROM_FLOATS, constants, 0, MIN(uniform->words, 4), uniform->word, uniform};
    return array_push(&planner->wiring->shared_writes, write, planner->error);
}

static const Attribute *find_attribute(const Planner *planner, const Mesh *mesh, const Variable *input) {
    if (!mesh) return NULL;
    const Attribute *attribute = glsl_find_attribute(mesh->layout, program_our_name(planner->program, input->name));
    return attribute ? attribute : layout_find(mesh->layout, input->name);
}

static bool plan_input(Planner *planner, const Variable *input) {
    Wiring *wiring = planner->wiring;
    if ((size_t)input->location + input->type.columns * input->length > MIN(gpu_info()->attribute_slots, VAO_MAX_SLOTS))
        return FAIL(planner->error, "attribute-slots",
                    "the input \"%s\" at location %d goes past this driver's %zu attribute slots. Pack inputs into "
                    "vec4s, or make some uniforms.",
                    input->name, input->location, gpu_info()->attribute_slots);
    const Mesh *owners[] = {wiring->mesh, planner->group->look.instances};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        Feed feed = {input, find_attribute(planner, owners[i], input), i == 1, 0};
        if (!feed.attribute) continue;
        const Decode *decode = mesh_decode(owners[i], feed.attribute);
        return check_attribute(planner, input, feed.attribute) && array_push(&wiring->feeds, feed, planner->error) &&
               (feed.attribute->encoding != ENCODING_BOUNDS ||
                (plan_decode(planner, input, GLSL_SCALE_SUFFIX, decode->scale) &&
                 plan_decode(planner, input, GLSL_OFFSET_SUFFIX, decode->offset)));
    }
    const char *name = program_our_name(planner->program, input->name);
    const ValueSlot *slot;
    int layer = find_value(planner, input, &slot);
    const BuiltIn *built_in = find_built_in(name);
    size_t word = wiring->record_words, words = variable_width(input) * input->length;
    Write write;
    if (layer < 0 && !built_in) return fail_without_source(planner, input, name);
    if (layer >= 0 ? !plan_value(planner, layer, slot, input, word, words, &write)
                   : !plan_built_in(planner, built_in, input, word, &write))
        return false;
    wiring->record_words += words;
    wiring->records_use_pass |= write.origin == FROM_PASS;
    if (!array_push(&wiring->record_writes, write, planner->error)) return false;
    if (write.origin < FROM_NODE) {
        Write *writes = wiring->record_writes.items;
        writes[wiring->record_writes.count - 1] = writes[wiring->pose_writes];
        writes[wiring->pose_writes++] = write;
    }
    return array_push(&wiring->feeds, ((Feed){.input = input, .word = word}), planner->error);
}

bool wiring_add_uniform_write(Wiring *wiring, Write write, Error *error) {
    if (write.origin <= FROM_NODE) return array_push(&wiring->node_writes, write, error);
    /* Each texture in the list is uploaded, and refused if it is being drawn to, so one that is replaced must go. */
    for (size_t i = 0; write.origin == FROM_TEXTURE && i < wiring->shared_writes.count; i++)
        if (wiring->shared_writes.items[i].word == write.word) return wiring->shared_writes.items[i] = write, true;
    return array_push(&wiring->shared_writes, write, error);
}

static bool plan_uniform_value(Planner *planner, int layer, const ValueSlot *slot, const char *name, bool *given) {
    size_t element;
    const Variable *uniform = shader_find_uniform(planner->shader, name, &element);
    if (!uniform) return true;
    given[uniform - planner->shader->uniforms.items] = true;
    size_t skipped = element * uniform->words / uniform->length;
    Write write;
    return plan_value(planner, layer, slot, uniform, uniform->word + skipped, uniform->words - skipped, &write) &&
           wiring_add_uniform_write(planner->wiring, write, planner->error);
}

/* Zero is a fair start for most uniforms, but a matrix of zeros draws nothing, and viewPos wants the camera's. */
static bool needs_value(const Shader *shader, const Variable *uniform) {
    if (uniform->type.base != BASE_FLOAT || (uniform->type.columns == 1 && !common_name(uniform, false))) return false;
    for (size_t i = 0; i < uniform->words; i++)
        if (shader->initial[uniform->word + i]) return false;
    return true;
}

static bool plan_uniforms(Planner *planner, bool *given) {
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        ARRAY_EACH (slot, &planner->layers[layer]->slots) {
            if (!plan_uniform_value(planner, layer, slot, slot->name, given)) return false;
            ARRAY_EACH (alias, &planner->program->aliases)
                if (string_equal(alias->ours, slot->name) &&
                    !plan_uniform_value(planner, layer, slot, alias->in_shader, given))
                    return false;
        }
    }
    ARRAY_EACH (uniform, &planner->shader->uniforms) {
        if (*given++) continue;
        const BuiltIn *built_in = find_built_in(program_our_name(planner->program, uniform->name + uniform->member));
        Write write;
        if (built_in && !(plan_built_in(planner, built_in, uniform, uniform->word, &write) &&
                          wiring_add_uniform_write(planner->wiring, write, planner->error)))
            return false;
        if (uniform->type.base == BASE_SAMPLER) planner->wiring->unfed_sampler = uniform;
        if (!built_in && needs_value(planner->shader, uniform)) planner->wiring->unfed_uniform = uniform;
    }
    return true;
}

/* The `cache` of an imported mesh. */
typedef struct {
    Object object;
    Mesh *variants[4]; /* by the bits: normals, tangents */
    uint64_t revision;
} Generated;

static void release_variants(void *self) {
    Generated *generated = self;
    for (size_t i = 0; i < COUNT_OF(generated->variants); i++) object_assign(&generated->variants[i], NULL);
}

static bool must_generate(const Planner *planner, const char *name) {
    const Look *look = &planner->group->look;
    const Variable *input =
        shader_find_input(planner->shader, program_shader_name(planner->program, planner->shader, name));
    const ValueSlot *slot;
    return input && !find_attribute(planner, look->mesh, input) && !find_attribute(planner, look->instances, input) &&
           find_value(planner, input, &slot) < 0;
}

static Mesh *generate(const Mesh *mesh, const void *context, Error *error) {
    const bool *wanted = context;
    return mesh_with_generated(mesh, wanted[0], wanted[1], error);
}

static Mesh *mesh_to_draw(const Planner *planner) {
    Mesh *mesh = planner->group->look.mesh;
    bool normals = mesh->imported && must_generate(planner, "normal"),
         tangents = mesh->imported && must_generate(planner, "tangent");
    if (!normals && !tangents) return mesh;
    if (!mesh->object.cache) mesh->object.cache = object_create(sizeof(Generated), release_variants, planner->error);
    Generated *generated = mesh->object.cache;
    if (!generated) return NULL;
    if (generated->revision != mesh->revision) release_variants(generated);
    generated->revision = mesh->revision;
    Mesh **variant = &generated->variants[normals + 2 * tangents];
    bool wanted[] = {normals, tangents};
    if (!*variant) *variant = mesh_derive(mesh, hash_bytes(0, wanted, sizeof wanted), generate, wanted, planner->error);
    return *variant;
}

static bool plan(Planner *planner) {
    const Shader *shader = planner->shader;
    const Mesh *mesh = planner->wiring->mesh = object_retain(mesh_to_draw(planner));
    if (!mesh) return false;
    if (shader->geometry_corners && shader->geometry_corners != mode_corners(mesh->mode))
        return FAIL(planner->error, "geometry-mode",
                    "the geometry shader does not take what mode \"%s\" draws. Declare layout(%s) in.",
                    mode_names[mesh->mode],
                    (const char *[]){"points", "lines", "triangles"}[mode_corners(mesh->mode) - 1]);
    ARRAY_EACH (input, &shader->inputs)
        if (!plan_input(planner, input)) return false;
    bool *given = memory_allocate(shader->uniforms.count, sizeof *given, planner->error);
    bool planned = given && plan_uniforms(planner, given);
    memory_free(given);
    return planned;
}

bool wiring_plan(Wiring *wiring, const Scene *scene, const Group *group, const Program *program, const Shader *shader,
                 const Values *pass_values, Error *error) {
    if (plan(&(Planner){wiring, scene, group, program, shader, {&program->values, pass_values, &group->shape}, error}))
        return true;
    error_prefix(error, "mesh \"%s\", program \"%s\": ", group->look.mesh->name, program->name);
    error_locate(error, group->file, group->line);
    return false;
}

void wiring_free(Wiring *wiring) {
    object_release(wiring->mesh);
    array_free(&wiring->feeds);
    array_free(&wiring->record_writes);
    array_free(&wiring->shared_writes);
    array_free(&wiring->node_writes);
    *wiring = (Wiring){0};
}
