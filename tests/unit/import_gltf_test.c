#include "import_support.h"

#include <meshoptimizer.h>

#include "import/glb.h"
#include "import/reader.h"

/* The binary chunk of every test's file. Views 0, 1 and 2 are its members. */
static const struct {
    struct {
        float position[3];
        uint16_t uv[2];
        uint8_t color[4];
    } vertices[4];
    uint16_t indices[8];
    float moved[3];
} data = {{{{0, 0, 0}, {0, 65535}, {255, 0, 51, 255}}, {{1, 0, 0}}, {{0, 2, 0}}, {{7, 7, 7}}},
          {0, 1, 2, 1, 9, 0, 0, 0},
          {5, 0, 0}};

#define VIEWS                                                                                                          \
    "{'buffer':0,'byteLength':80,'byteStride':20},{'buffer':0,'byteOffset':80,'byteLength':16},{'buffer':0,'"          \
    "byteOffset':96,'byteLength':12}"
#define ACCESSORS                                                                                                      \
    "{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"                                                   \
    "{'bufferView':0,'byteOffset':12,'componentType':5123,'normalized':true,'type':'VEC2','count':4},"                 \
    "{'bufferView':0,'byteOffset':16,'componentType':5121,'type':'VEC4','count':4},"                                   \
    "{'bufferView':1,'componentType':5123,'type':'SCALAR','count':3}"
#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"
#define WITH_ACCESSOR(fifth) "'accessors':[" ACCESSORS ",{" fifth "}]"
#define TRIANGLE "'attributes':{'POSITION':0},'indices':3"
#define TEXTURED                                                                                                       \
    MESH(TRIANGLE ",'material':0") ",'materials':[{'emissiveTexture':{'index':0}}],'textures':[{'source':0}]"

/* A triangle, with the top-level keys of `changes` replaced. Single quotes stand for double ones. */
static char *document(const char *changes) {
    Text text = {0};
    text_printf(&text,
                "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}]," MESH(
                    TRIANGLE) ",'accessors':[" ACCESSORS "],'bufferViews':[" VIEWS
                              "],'buffers':[{'byteLength':108}]%s%s}",
                changes[0] ? "," : "", changes);
    for (char *quote = text.chars; (quote = strchr(quote, '\''));) *quote = '"';
    return text.chars;
}

static const char *glb(const char *changes) {
    char *json = document(changes);
    uint32_t length = (uint32_t)strlen(json);
    Text file = {0};
    text_append(&file, (char *)(uint32_t[]){GLB_MAGIC, 2, 28 + length + sizeof data, length, GLB_JSON}, 20);
    text_append(&file, json, length);
    text_append(&file, (char *)&(GlbChunk){sizeof data, GLB_BINARY}, 8);
    text_append(&file, (const char *)&data, sizeof data);
    save("test.glb", file.chars, file.length);
    text_free(&file);
    memory_free(json);
    return "test.glb";
}

static const char *gltf(const char *changes) {
    char *json = document(changes);
    save_text("test.GLTF", json);
    memory_free(json);
    return "test.GLTF";
}

static void interleaved_attributes_stay_as_the_file_has_them(void **state) {
    const Model *model = load(glb(MESH("'attributes':{'COLOR_0':2,'TEXCOORD_1':1,'POSITION':0},'indices':3")));
    const Mesh *mesh = model->parts.items[0].mesh;
    expect_layout(mesh, "position:float32x3 uv1:unorm16x2 color:unorm8x4");
    assert_memory_equal(mesh->streams[0]->bytes, data.vertices, sizeof data.vertices);
    assert_true(mesh->imported && mesh->index_type == INDEX_UINT16 && !model->srgb_colors);
    assert_true(model->box.max[0] == 1 && model->box.max[1] == 2 && model->box.max[2] == 0);
    assert_string_equal(warnings, "");
}

static void joints_are_integers_and_custom_attributes_keep_their_names(void **state) {
    Text changes = {0};
    text_printf(&changes, "'meshes':[{'primitives':[{'indices':3,'attributes':{'POSITION':0,'JOINTS_0':2,'position':1");
    for (int i = 0; i < 30; i++) text_printf(&changes, ",'_ID %d':2", i);
    text_printf(&changes, "}}]}]");
    const Mesh *mesh = load_mesh(glb(changes.chars));
    text_free(&changes);
    assert_string_equal(layout_find(mesh->layout, "joints")->format->name, "uint8x4");
    assert_int_equal(mesh->layout->attribute_count, 32);
    assert_int_equal(mesh->layout->stream_count, LAYOUT_MAX_STREAMS - 1);
    EXPECT_VERTEX(mesh, "_ID 0", 0, 255, 0, 51, 255);
    EXPECT_VERTEX(mesh, "_ID 9", 0, 255, 0, 51, 255);
    expect_contains(warnings, "its name is taken");
    expect_allocation_failures_handled("test.glb");
}

#define SPARSE(offset)                                                                                                 \
    "'componentType':5126,'type':'VEC3','count':4,'sparse':{'count':1,'values':{'bufferView':2},"                      \
    "'indices':{'bufferView':1,'byteOffset':" #offset ",'componentType':5123}}"
#define FIFTH_IS_POSITION MESH("'attributes':{'POSITION':4},'indices':3") ","

static void sparse_values_replace_the_view_or_zeros(void **state) {
    const Mesh *mesh = load_mesh(glb(FIFTH_IS_POSITION WITH_ACCESSOR("'bufferView':0," SPARSE(2))));
    EXPECT_VERTEX(mesh, "position", 1, 5, 0, 0);
    EXPECT_VERTEX(mesh, "position", 2, 0, 2, 0);
    expect_allocation_failures_handled("test.glb");
    mesh = load_mesh(glb(FIFTH_IS_POSITION WITH_ACCESSOR(SPARSE(2))));
    EXPECT_VERTEX(mesh, "position", 1, 5, 0, 0);
    EXPECT_VERTEX(mesh, "position", 2, 0, 0, 0);
    expect_refusal(glb(FIFTH_IS_POSITION WITH_ACCESSOR(SPARSE(8))), "model-invalid", "sparse index 9");
}

static void primitives_share_buffers_and_nodes_share_parts(void **state) {
    const Model *model = load(glb("'meshes':[{'name':'wing','primitives':[{" TRIANGLE "},{" TRIANGLE ",'mode':2}]}],"
                                  "'nodes':[{'mesh':0,'children':[1],'scale':[-1,1,1]},"
                                  "{'mesh':0,'translation':[3,0,0],'rotation':[0,0,0.38268343,0.92387953]}]"));
    assert_true(model->parts.count == 2 && model->triangles == 2 && model->lines == 6);
    assert_ptr_equal(model->parts.items[0].mesh->streams[0], model->parts.items[1].mesh->streams[0]);
    assert_string_equal(model->parts.items[1].mesh->name, "wing.1");
    assert_int_equal(model->nodes.items[1].parent, 0);
    assert_float_equal(model->box.min[0], -3 - sqrt(0.5), 1e-6);
    assert_float_equal(model->box.max[1], 2, 1e-6);
}

static void primitives_over_the_same_vertices_are_measured_once(void **state) {
    const Model *model = load(glb(MESH(TRIANGLE "},{" TRIANGLE "},{'attributes':{'POSITION':0}")));
    Mesh *second = model->parts.items[1].mesh, *shorter = model->parts.items[2].mesh;
    assert_int_equal(second->box_revision, second->revision);
    assert_true(mesh_box(second).max[1] == 7 && mesh_box(shorter).max[1] == 2);
}

static void a_trailing_partial_primitive_is_dropped_with_a_warning(void **state) {
    assert_int_equal(load_mesh(glb(MESH("'attributes':{'POSITION':0}")))->vertex_count, 3);
    expect_contains(warnings, "the last 1 of its 4");
    assert_int_equal(load(glb(MESH(TRIANGLE ",'mode':1")))->lines, 1);
    assert_int_equal(load(glb("'scenes':[{}]"))->parts.count, 0);
    expect_contains(warnings, "[model-empty]");
}

static void materials_samplers_and_transforms_are_read(void **state) {
    save_picture("maps/a b.png");
    const Model *model =
        load(glb(MESH(TRIANGLE ",'material':0") ",'materials':[{'alphaMode':'MASK','doubleSided':true,"
                                                "'pbrMetallicRoughness':{'roughnessFactor':0.25,'baseColorTexture':{'"
                                                "index':0,'extensions':{'KHR_texture_transform':"
                                                "{'offset':[0,1],'rotation':1.57079633,'scale':[0.5,2],'texCoord':1}}}}"
                                                ",'normalTexture':{'index':0,'scale':2}}],"
                                                "'textures':[{'source':0,'sampler':0}],'samplers':[{'magFilter':9728,'"
                                                "minFilter':9985,'wrapT':33648}],"
                                                "'images':[{'uri':'maps\\\\a%20b.png'}]"));
    const Material *material = model->materials.items;
    const MaterialMap *base = &material->maps[MAP_BASE_COLOR];
    assert_true(material->alpha_mode == ALPHA_MASK && material->double_sided && material->roughness == 0.25F);
    assert_true(material->metallic == 1 && material->normal_scale == 2 && base->uv_set == 1);
    for (int i = 0; i < 9; i++)
        assert_true(fabs(base->transform[i] - (double[]){0, -0.5, 0, 2, 0, 0, 0, 1, 1}[i]) < 1e-6);
    Sampling sampling = base->texture->sampling;
    assert_true(sampling.srgb && !material->maps[MAP_NORMAL].texture->sampling.srgb);
    assert_ptr_equal(base->texture->faces[0], material->maps[MAP_NORMAL].texture->faces[0]);
    assert_true(sampling.magnify == FILTER_NEAREST && sampling.minify == FILTER_LINEAR && sampling.mipmaps);
    assert_true(sampling.between_mipmaps == FILTER_NEAREST && sampling.wrap[0] == WRAP_REPEAT &&
                sampling.wrap[1] == WRAP_MIRROR);
    assert_int_equal(base->texture->faces[0]->pixels[0], 10);
    expect_allocation_failures_handled("test.glb");
}

static void a_texture_that_cannot_be_read_gets_a_stand_in(void **state) {
    const Model *model = load(glb(TEXTURED ",'images':[{'uri':'gone.png'}]"));
    assert_int_equal(model->materials.items[0].maps[MAP_EMISSIVE].texture->width, 8);
    expect_contains(warnings, "[texture-missing]");
    assert_true(was_read("test.glb", "gone.png"));
    load(glb(TEXTURED ",'images':[{'bufferView':0}]"));
    expect_contains(warnings, "[texture-invalid]");
}

#define EXTERNAL "'buffers':[{'byteLength':108,'uri':'100%25%20data.bin'}]"

static void buffers_come_from_files_and_data_uris(void **state) {
    expect_refusal(gltf(EXTERNAL), "file-missing", "100% data.bin");
    assert_true(was_read("test.GLTF", "100% data.bin"));
    save("100% data.bin", &data, 100);
    expect_refusal("test.GLTF", "model-truncated", "has 100 bytes and needs 108");
    save("100% data.bin", &data, sizeof data);
    assert_int_equal(load("test.GLTF")->triangles, 1);
    const Mesh *mesh =
        load_mesh(gltf(MESH("'attributes':{'POSITION':0},'mode':0") ",'bufferViews':[{'buffer':0,'byteLength':4}],"
                                                                    "'accessors':[{'bufferView':0,'componentType':5120,"
                                                                    "'type':'VEC3','count':1}],"
                                                                    "'buffers':[{'byteLength':4,'uri':'data:"
                                                                    "application/octet-stream;base64,Af8DAA=='}]"));
    expect_layout(mesh, "position:sscaled8x3 stride=3");
    EXPECT_VERTEX(mesh, "position", 0, 1, -1, 3);
    expect_refusal(gltf("'buffers':[{'byteLength':108,'uri':'data:;base64,A*'}]"), "model-invalid", "not base64");
    expect_refusal(gltf("'buffers':[{'byteLength':108,'uri':'scheme://name/a.bin'}]"), "model-unsupported",
                   "not a local file");
}

static const char *compressed(size_t size, int stride) {
    char changes[1024];
    snprintf(changes, sizeof changes,
             "'extensionsRequired':['EXT_meshopt_compression'],'buffers':[{'byteLength':108},"
             "{'byteLength':%zu,'uri':'packed.bin'},{'byteLength':80}],'bufferViews':[{'buffer':2,'byteLength':80,'"
             "byteStride':20,"
             "'extensions':{'EXT_meshopt_compression':{'buffer':1,'byteLength':%zu,'byteStride':%d,'count':4,'mode':'"
             "ATTRIBUTES'}}},"
             "{'buffer':0,'byteOffset':80,'byteLength':16}]",
             size, size, stride);
    return glb(changes);
}

static void meshopt_views_are_decoded_and_checked(void **state) {
    uint8_t packed[1024];
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, data.vertices, 4, 20);
    save("packed.bin", packed, size);
    EXPECT_VERTEX(load_mesh(compressed(size, 20)), "position", 2, 0, 2, 0);
    expect_allocation_failures_handled("test.glb");
    expect_refusal(compressed(size - 1, 20), "model-invalid", "damaged");
    expect_refusal(compressed(size, 21), "model-invalid", "21 bytes");
}

static void what_exporters_write_against_the_rules_still_loads(void **state) {
    static const char *const cases[] = {
        "'extras':{'min':[NaN,-Infinity,-nan(ind)],'max':[inf,1.797693134862316e+308,null],'a \\' NaN':NaN}",
        "'nodes':[{'mesh':0,'name':'caf\xE9','extras':NaN}]",
        "'scene':null,'nodes':[{'mesh':0,'matrix':null,'children':null}]," MESH(TRIANGLE ",'material':null"),
        "'scenes':[{'nodes':[1,0,0]}],'nodes':[{'children':[1]},{'mesh':0}]",
        "'nodes':[{'mesh':1,'children':[1]},{'mesh':0}],'meshes':[{'primitives':[{}, {" TRIANGLE "}]},{}]",
        MESH(TRIANGLE "},{'attributes':{'POSITION':4}") "," WITH_ACCESSOR(
            "'bufferView':-1,'componentType':5126,'type':'VEC3','count':0"),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_int_equal(load(glb(cases[i]))->triangles, 1);
    assert_string_equal(load(glb("'nodes':[{'name':'a NaN b','extras':NaN}]"))->nodes.items[0].name, "a NaN b");
    expect_refusal(glb("'nodes':[{'scale':[1,NaN,1]}]"), "model-invalid", "\"scale\" must be 3 numbers");
}

static void one_name_in_latin_1_leaves_the_utf8_ones_alone(void **state) {
    save("caf\xC3\xA9.bin", &data, sizeof data);
    const Model *model =
        load(gltf("'nodes':[{'mesh':0,'name':'caf\xE9'}],'buffers':[{'byteLength':108,'uri':'caf\xC3\xA9.bin'}]"));
    assert_string_equal(model->nodes.items[0].name, "caf?");
}

static void extensions_of_looks_alone_do_not_stop_a_load(void **state) {
    assert_int_equal(
        load(glb("'extensionsRequired':['KHR_materials_sheen','KHR_texture_basisu','KHR_lights_punctual']"))->triangles,
        1);
    expect_contains(warnings, "KHR_texture_basisu is not read");
    save_picture("skin.png");
    const Material *material =
        load(glb(TEXTURED ",'images':[{'uri':'skin.png'}],'extensionsRequired':['KHR_materials_pbrSpecularGlossiness'],"
                          "'materials':[{'extensions':{'KHR_materials_pbrSpecularGlossiness':"
                          "{'diffuseFactor':[0.5,1,1,1],'glossinessFactor':0.25,'diffuseTexture':{'index':0}}}}]"))
            ->materials.items;
    assert_true(material->base_color[0] == 0.5 && material->roughness == 0.75 && material->metallic == 0);
    assert_non_null(material->maps[MAP_BASE_COLOR].texture);
    assert_string_equal(warnings, "");
}

#define INSTANCES(attributes)                                                                                          \
    "'extensionsRequired':['EXT_mesh_gpu_instancing'],'nodes':[{'mesh':0,'scale':[2,1,1],"                             \
    "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes "}}}}]"

static void instances_are_placed_within_their_node(void **state) {
    const Model *model = load(glb(INSTANCES("'TRANSLATION':0,'SCALE':0,'_ID':2")));
    assert_true(model->triangles == 4 && model->parts.count == 1);
    assert_true(model->box.max[0] == 28 && model->box.max[1] == 21 && model->box.max[2] == 7);
    expect_allocation_failures_handled("test.glb");
    expect_refusal(glb(INSTANCES("'ROTATION':0")), "model-invalid", "ROTATION does not suit");
    expect_refusal(glb(INSTANCES("'SCALE':0,'_ID':3")), "model-invalid", "different counts");
}

static void mistakes_name_their_place_and_cause(void **state) {
    static const char *const cases[][3] = {
        {"'extensionsRequired':['KHR_texture_transform','EXT_other']", "model-unsupported", "extension EXT_other,"},
        {"'asset':{'version':'1.0'}", "model-unsupported", "glTF 1.0"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", "model-cycle", "own ancestor"},
        {"'nodes':[{'children':[1,1]},{}]", "model-cycle", "already a child"},
        {"'nodes':[{'mesh':3}]", "model-invalid", "nodes[0]: meshes[3] does not exist"},
        {"'nodes':[{'scale':[1,1]}]", "model-invalid", "\"scale\" must be 3 numbers"},
        {MESH(TRIANGLE ",'mode':7"), "model-invalid", "7 is not a mode"},
        {MESH("'attributes':{'POSITION':0,'_A':3}"), "model-invalid", "_A has 3 elements but POSITION has 4"},
        {MESH("'attributes':{'POSITION':0},'indices':0"), "model-invalid", "cannot be indices"},
        {MESH("'attributes':{'POSITION':0},'indices':4") "," WITH_ACCESSOR(
             "'bufferView':1,'componentType':5123,'type':'SCALAR','count':6"),
         "index-range", "meshes[0].primitives[0]: index 9"},
        {FIFTH_IS_POSITION WITH_ACCESSOR("'bufferView':0,'componentType':5126,'type':'VEC3','count':5"),
         "model-invalid", "end at byte 92"},
        {FIFTH_IS_POSITION WITH_ACCESSOR("'componentType':5126,'type':'VEC3','count':-1"), "model-invalid",
         "whole number"},
        {FIFTH_IS_POSITION WITH_ACCESSOR("'componentType':5126,'type':'VEC3','count':200000000"), "limit",
         "describe more than"},
        {"'bufferViews':[{'buffer':0,'byteOffset':100,'byteLength':80}]", "model-invalid", "ends at byte 180"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) expect_refusal(glb(cases[i][0]), cases[i][1], cases[i][2]);
    expect_refusal(save_text("bad.gltf", "{\n\"asset\": oops}"), "model-invalid", "not valid");
    assert_int_equal(error.line, 2);
}

static const char *chain(int depth) {
    Text changes = {0};
    text_printf(&changes, "'nodes':[");
    for (int i = 1; i < depth; i++) text_printf(&changes, "{'children':[%d]},", i);
    text_printf(&changes, "{'mesh':0}]");
    const char *path = glb(changes.chars);
    text_free(&changes);
    return path;
}

static void nesting_has_a_limit(void **state) {
    assert_int_equal(load(chain(IMPORT_MAX_DEPTH))->triangles, 1);
    expect_refusal(chain(IMPORT_MAX_DEPTH + 1), "limit", "1024");
}

static void every_truncation_is_refused(void **state) {
    save("100% data.bin", &data, sizeof data);
    const char *paths[] = {glb(""), gltf(EXTERNAL)};
    for (size_t i = 0, size; i < COUNT_OF(paths); i++) {
        char *bytes = file_read(paths[i], NULL, &size, &error);
        expect_truncations_refused(paths[i], bytes, size, size);
        save(paths[i], bytes, size / 2);
        expect_refusal(paths[i], "model-truncated", "cut off");
        memory_free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interleaved_attributes_stay_as_the_file_has_them),
        cmocka_unit_test(joints_are_integers_and_custom_attributes_keep_their_names),
        cmocka_unit_test(sparse_values_replace_the_view_or_zeros),
        cmocka_unit_test(primitives_share_buffers_and_nodes_share_parts),
        cmocka_unit_test(primitives_over_the_same_vertices_are_measured_once),
        cmocka_unit_test(a_trailing_partial_primitive_is_dropped_with_a_warning),
        cmocka_unit_test(materials_samplers_and_transforms_are_read),
        cmocka_unit_test(a_texture_that_cannot_be_read_gets_a_stand_in),
        cmocka_unit_test(buffers_come_from_files_and_data_uris),
        cmocka_unit_test(meshopt_views_are_decoded_and_checked),
        cmocka_unit_test(what_exporters_write_against_the_rules_still_loads),
        cmocka_unit_test(one_name_in_latin_1_leaves_the_utf8_ones_alone),
        cmocka_unit_test(extensions_of_looks_alone_do_not_stop_a_load),
        cmocka_unit_test(instances_are_placed_within_their_node),
        cmocka_unit_test(mistakes_name_their_place_and_cause),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(every_truncation_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
