#include "scene/lens.h"

#include <math.h>

#include "base/path.h"
#include "gpu/upload.h"

#define SHADERS BUILTIN_ROOT "assets/shaders/inspector/"

const char *const lens_style_names[] = {"flat", "color", "error", "wireframe", "lines", NULL};

/* The `cache` of a scene's shader: its vertex stage with ours around it. */
typedef struct {
    Object object;
    Shader *surfaces, *lines;
} Wrapped;

/* One sweep over a pass's draw list. */
typedef struct {
    Lens *lens;
    const Pass *pass;
    const LensRequest *request;
    bool depth_only;   /* surfaces that hide the lines of a second sweep */
    float settings[3]; /* the style, the top of the heat map, and whether the data is for each instance */
    Wiring writes;     /* scratch; only its uniforms */
    Error *error;
} Sweep;

static void release_wrapped(void *self) {
    object_release(((Wrapped *)self)->surfaces);
    object_release(((Wrapped *)self)->lines);
}

static Shader *wrap(const Shader *original, bool lines, Error *error) {
    Text text = {0};
    text_printf(&text, "%s\n#undef main\n#include <vaolab/inspector/lens.vert>\n",
                text_string(&original->sources[STAGE_VERTEX].code));
    GlslRecipe recipes[STAGE_COUNT] = {
        {.path = SHADERS "lens.vert", .text = text.chars, .defines = "#define main vaolab_scene_main"},
        {.path = lines ? SHADERS "lines.geom" : NULL},
        {.path = lines ? SHADERS "lines.frag" : SHADERS "lens.frag"}};
    Shader *shader = text_check(&text, error) ? shader_create_like(recipes, original, error) : NULL;
    text_free(&text);
    /* Ours reads it only for explicit instances, which are never merged. */
    if (shader) shader->reads_instance_id = original->reads_instance_id;
    return shader;
}

static Shader *obtain_shader(Shader *original, bool lines, Error *error) {
    if (!original->object.cache) original->object.cache = object_create(sizeof(Wrapped), release_wrapped, error);
    Wrapped *wrapped = original->object.cache;
    if (!wrapped) return NULL;
    Shader **shader = lines ? &wrapped->lines : &wrapped->surfaces;
    if (!*shader) *shader = wrap(original, lines, error);
    return *shader && shader_restore(*shader, error) ? *shader : NULL;
}

/* Adds a write to the uniform of this name, `write.word` words into it, unless the linker dropped that. */
static bool add_write(Sweep *sweep, const Shader *shader, const char *name, Write write) {
    const Variable *uniform = shader_find_uniform(shader, name, &(size_t){0});
    if (!uniform || write.word >= uniform->words) return true;
    write.count = MIN(write.count, uniform->words - write.word);
    write.word += uniform->word;
    write.variable = uniform;
    return wiring_add_uniform_write(&sweep->writes, write, sweep->error);
}

static bool carry_over(Sweep *sweep, const Shader *shader, const Write *writes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Write write = writes[i];
        write.word -= write.variable->word;
        if (!add_write(sweep, shader, write.variable->name, write)) return false;
    }
    return true;
}

static bool plan_uniforms(Sweep *sweep, const Wiring *original, const Shader *shader, const LensData *data) {
    const struct {
        const char *name;
        Write write;
    } own[] = {
        {"vaolab_data", {FROM_TEXTURE, data ? data->texture : NULL, .count = WORDS_PER_TEXTURE}},
        {"vaolab_settings", {FROM_FLOATS, sweep->settings, .count = 3}},
        {"vaolab_paint", {FROM_FLOATS, sweep->request->paint, .count = 4}},
        {"vaolab_normal_matrix", {FROM_NORMAL_MATRIX, .count = 9}},
        {"vaolab_view", {FROM_PASS, .offset = offsetof(PassValues, view) / sizeof(double), .count = 16}},
        {"vaolab_projection", {FROM_PASS, .offset = offsetof(PassValues, projection) / sizeof(double), .count = 16}},
    };
    sweep->writes.node_writes.count = sweep->writes.shared_writes.count = 0;
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (!add_write(sweep, shader, own[i].name, own[i].write)) return false;
    return carry_over(sweep, shader, original->shared_writes.items, original->shared_writes.count) &&
           carry_over(sweep, shader, original->node_writes.items, original->node_writes.count);
}

/* Leaves `data` NULL if the style needs none, or the mesh lacks the attribute. */
static bool find_data(Sweep *sweep, const Batch *batch, const LensData **data) {
    const LensRequest *request = sweep->request;
    const Mesh *mesh = batch->wiring.mesh, *instances = batch->group->look.instances;
    bool per_instance = request->attribute && instances && !layout_find(mesh->layout, request->attribute);
    if (per_instance) mesh = instances;
    sweep->settings[2] = per_instance;
    const Attribute *attribute = request->attribute ? layout_find(mesh->layout, request->attribute) : NULL;
    *data = attribute ? lens_obtain_data(sweep->lens, mesh, attribute, request->style, sweep->error) : NULL;
    return !attribute || (*data && upload_texture((*data)->texture, sweep->error));
}

/* Narrows the run to the requested node. False if it is not in it. */
static bool narrow(Run *run, NodeId id) {
    for (uint32_t end = run->first + run->count; run->first < end; run->first++)
        if (run->batch->visible.items[run->first] == id) return run->count = 1, true;
    return false;
}

static RenderState state_for(const Sweep *sweep, RenderState state) {
    LensStyle style = sweep->request->style;
    state.blend = BLEND_NONE;
    if (style == LENS_FLAT) state.depth_test = false;
    if (style == LENS_WIREFRAME && !sweep->depth_only) state.wireframe = true;
    return state;
}

static bool draw_run(Sweep *sweep, Run run) {
    const LensRequest *request = sweep->request;
    const Batch *original = run.batch;
    const LensData *data;
    if ((request->only_vao && original->vao != request->only_vao) ||
        (request->only_node && !narrow(&run, request->only_node)))
        return true;
    if (!find_data(sweep, original, &data)) return false;
    bool lines = request->style == LENS_LINES && !sweep->depth_only, lacking = request->attribute && !data;
    if (lines && lacking) return true;
    sweep->settings[0] = sweep->depth_only || lacking ? -1 : (float)request->style;
    Shader *shader = obtain_shader(original->program->shader, lines, sweep->error);
    if (!shader || !plan_uniforms(sweep, &original->wiring, shader, data)) return false;

    /* batch_draw only reads, so it can be given shallow copies that differ where we do. */
    Batch batch = *original;
    Group group = *original->group;
    Mesh points = *original->wiring.mesh;
    group.look.state = state_for(sweep, group.look.state);
    points.mode = MODE_POINTS;
    batch.group = &group;
    batch.program = &(Program){.shader = shader};
    batch.wiring.shared_writes = sweep->writes.shared_writes;
    batch.wiring.node_writes = sweep->writes.node_writes;
    if (lines) batch.wiring.mesh = &points;
    Buffer *records = batch.wiring.record_words ? batch.records : NULL;
    bool was_whole = records && uploaded_whole(records);
    batch_draw(&batch, &sweep->pass->frame, run.first, run.count, &(FrameStats){0});
    if (was_whole) upload_buffer_part(records, 0, records->size);
    return true;
}

static bool draw_runs(Sweep *sweep) {
    ARRAY_EACH (run, &sweep->pass->runs)
        if (!draw_run(sweep, *run)) return false;
    return true;
}

static bool measure(Sweep *sweep, LensResult *result) {
    ARRAY_EACH (run, &sweep->pass->runs) {
        const LensData *data;
        if (!find_data(sweep, run->batch, &data)) return false;
        if (data && data->peak >= result->peak) result->peak = data->peak, result->unit = data->unit;
    }
    lens_sweep(sweep->lens);
    result->meshes = sweep->lens->data.count;
    sweep->settings[1] = (float)result->peak;
    return true;
}

bool lens_draw(Lens *lens, const Pass *pass, const LensRequest *request, Target *target, LensResult *result,
               Error *error) {
    Sweep sweep = {.lens = lens, .pass = pass, .request = request, .error = error};
    *result = (LensResult){0};
    bool drawn = !request->attribute || measure(&sweep, result);
    target_begin(target, (const float[4]){0}, true);
    sweep.depth_only = request->style == LENS_WIREFRAME || request->style == LENS_LINES;
    if (sweep.depth_only) drawn = drawn && draw_runs(&sweep);
    sweep.depth_only = false;
    drawn = drawn && draw_runs(&sweep);
    target_end(target);
    wiring_free(&sweep.writes);
    return drawn;
}
