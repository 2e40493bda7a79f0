#include "gpu/fetch.h"

#include <glad/gl.h>
#include <stdio.h>
#include <string.h>

#include "base/asset_cache.h"
#include "base/path.h"
#include "data/pack.h"
#include "gpu/shader.h"
#include "gpu/state.h"
#include "gpu/target.h"
#include "gpu/upload.h"
#include "gpu/vao.h"

/* Scrolling through a mesh fetches a few attributes again and again, so their shaders are kept. */
static Shader *recent[16];
static size_t recent_count;

/* Only a handed tangent's name matters to its decoder. */
static const char *input_name(const Attribute *attribute) {
    return attribute->encoding == ENCODING_OCTAHEDRAL && attribute_values(attribute) == 4 ? "tangent" : "value";
}

static void write_source(const Attribute *attribute, Text *out) {
    const Format *format = attribute->format;
    size_t rows = attribute_values(attribute) / format->columns;
    text_printf(out, "#include <vaolab/inputs.glsl>\nflat out %s fetched;\nvoid main() { fetched = get_%s(); }",
                glsl_type_name(format_base_type(format), rows, format->columns), input_name(attribute));
}

static void *make_shader(const void *recipe, FileSet *files, Error *error) {
    const Attribute *attribute = recipe;
    LayoutDescription description = {0};
    Attribute *alone = layout_description_add(&description, input_name(attribute), attribute->format, error);
    if (!alone) return NULL;
    alone->encoding = attribute->encoding;
    Layout *layout = layout_create(&description, error);
    Text text = {0};
    write_source(attribute, &text);
    GlslRecipe recipes[STAGE_COUNT] = {{.path = BUILTIN_ROOT "fetch", .text = text.chars, .layout = layout}};
    Shader *shader = layout && text_check(&text, error) ? shader_create(recipes, "fetched", files, error) : NULL;
    text_free(&text);
    object_release(layout);
    if (shader) object_assign(&recent[recent_count++ % COUNT_OF(recent)], shader);
    return shader;
}

static void send_constant(Shader *shader, const char *name, const float values[4]) {
    size_t element;
    const Variable *uniform = shader_find_uniform(shader, name, &element);
    if (!uniform) return;
    memcpy(shader->next + uniform->word, values, 4 * sizeof(float));
    shader_send(shader, uniform);
}

static bool capture(const Vao *vao, const Format *format, size_t first, size_t count, double *values, Error *error) {
    GpuName buffer = {0};
    gpu_name_create(&buffer, GPU_BUFFER);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer.id);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(count * format->size), NULL, GL_STREAM_READ);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    vao_draw(vao, &(Mesh){.mode = MODE_POINTS}, first, count, 1);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    const uint8_t *bytes = glMapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, GL_READ_ONLY);
    if (bytes) format_unpack(format, bytes, format->size, count, values, format->values);
    if (bytes) glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    gpu_name_drop(&buffer);
    return gpu_check("fetching vertices", error);
}

bool fetch_attribute(Mesh *mesh, const Attribute *attribute, size_t first, size_t count, double *values, Error *error) {
    if (!count) return true;
    Buffer *stream = mesh->streams[attribute->stream];
    uint64_t key = hash_string(hash_string(attribute->encoding, attribute->format->name), input_name(attribute));
    Shader *shader = asset_obtain(key, make_shader, attribute, NULL, error);
    /* Even with rasterising off, a draw needs a complete framebuffer, and a headless context has none of its own. */
    Target *target = shader ? target_create_canvas(0, error) : NULL;
    Vao *vao = NULL;
    if (target && shader_restore(shader, error) && target_prepare(target, 1, 1, error) &&
        upload_buffer(stream, mesh->usage, error)) {
        VaoDescription description = {.owners = {mesh->object.serial, shader->object.serial}};
        vao_describe(&description, shader->inputs.items[0].location, attribute->format, stream,
                     mesh->layout->strides[attribute->stream], attribute->offset, 0);
        vao = vao_obtain(&description, &(bool){false}, error);
    }
    if (vao) {
        target_begin(target, NULL, false);
        shader_use(shader);
        send_constant(shader, "value" GLSL_SCALE_SUFFIX, mesh_decode(mesh, attribute)->scale);
        send_constant(shader, "value" GLSL_OFFSET_SUFFIX, mesh_decode(mesh, attribute)->offset);
    }
    const Format *captured = format_of_base(format_base_type(attribute->format), attribute_values(attribute));
    bool fetched = vao && capture(vao, captured, first, count, values, error);
    object_release(vao);
    object_release(target);
    object_release(shader);
    gpu_collect();
    return fetched;
}
