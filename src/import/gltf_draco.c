/* KHR_draco_mesh_compression. assimp decodes Draco but misreads much else in glTF, so it gets a small GLB of the
 * compressed primitives alone. In that, every attribute but the position is a set of float colours, which assimp hands
 * back untouched. Names, formats, materials and nodes stay with our own reader. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/converter.h"
#include "import/glb.h"
#include "import/gltf.h"

#define DRACO "KHR_draco_mesh_compression"

enum { COLOR_SETS = 8 }; /* assimp's limit */

/* assimp 5.2 loses decoded indices that are asked for as 32 bits, so it gets 16 where they do. */
enum { SHORT_INDEX_VERTICES = UINT16_MAX + 1 };

typedef struct {
    json_t *primitives, *accessors, *views;
    Text binary;
    size_t most_vertices;
} Request;

bool gltf_needs_draco(const Gltf *gltf, const json_t *primitive) {
    Error ignored;
    const json_t *reference = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    return reference && gltf_extension(primitive, DRACO) &&
           !json_object_get(gltf_item(gltf, "accessors", reference, NULL, &ignored), "bufferView");
}

/* The attributes that are in the compressed data and fit assimp's sets. */
static bool list_attributes(Gltf *gltf, const json_t *primitive, GltfAttributes *attributes, bool warn, Error *error) {
    const json_t *numbers = json_object_get(gltf_extension(primitive, DRACO), "attributes");
    if (!gltf_attributes(gltf, primitive, attributes, error)) return false;
    size_t kept = 1;
    for (const GltfAttribute *each = attributes->items + 1; each < attributes->items + attributes->count; each++) {
        if (kept <= COLOR_SETS && each->format->columns == 1 && json_object_get(numbers, each->semantic))
            attributes->items[kept++] = *each;
        else if (warn)
            import_warn(gltf->import, "model-skipped",
                        "attribute \"%s\" is left out: a Draco mesh keeps its position and %d more compressed vectors.",
                        each->name, COLOR_SETS);
    }
    attributes->count = kept;
    return true;
}

static json_t *add_accessor(Request *request, int component_type, const char *type, size_t count) {
    json_array_append_new(request->accessors, json_pack("{s:i, s:s, s:I}", "componentType", component_type, "type",
                                                        type, "count", (json_int_t)count));
    return json_integer((json_int_t)json_array_size(request->accessors) - 1);
}

static bool add_view(Gltf *gltf, const json_t *reference, Request *request, Error *error) {
    size_t size;
    uint8_t *bytes = gltf_view_bytes(gltf, reference, &size, error);
    if (!bytes) return false;
    json_array_append_new(request->views,
                          json_pack("{s:i, s:I, s:I}", "buffer", 0, "byteOffset", (json_int_t)request->binary.length,
                                    "byteLength", (json_int_t)size));
    text_append(&request->binary, (const char *)bytes, size);
    text_append(&request->binary, "\0\0\0", -size % 4);
    memory_free(bytes);
    return text_check(&request->binary, error);
}

static bool add_primitive(Gltf *gltf, const json_t *primitive, Request *request, Error *error) {
    const json_t *draco = gltf_extension(primitive, DRACO);
    GltfAttributes attributes;
    Accessor indices;
    if (!list_attributes(gltf, primitive, &attributes, false, error) ||
        !gltf_accessor(gltf, json_object_get(primitive, "indices"), &indices, error) ||
        !add_view(gltf, json_object_get(draco, "bufferView"), request, error))
        return false;
    int index_type = attributes.vertex_count > SHORT_INDEX_VERTICES ? GLTF_UINT32 : GLTF_UINT16;
    request->most_vertices = MAX(request->most_vertices, attributes.vertex_count);
    json_t *accessors = json_object(), *numbers = json_object();
    json_array_append_new(request->primitives,
                          json_pack("{s:o, s:o, s:{s:{s:I, s:o}}}", "attributes", accessors, "indices",
                                    add_accessor(request, index_type, "SCALAR", indices.count), "extensions", DRACO,
                                    "bufferView", (json_int_t)json_array_size(request->views) - 1, "attributes",
                                    numbers));
    for (size_t i = 0, number; i < attributes.count; i++) {
        const GltfAttribute *attribute = &attributes.items[i];
        char semantic[32] = "POSITION";
        if (i) snprintf(semantic, sizeof semantic, "COLOR_%zu", i - 1);
        if (!gltf_size(json_object_get(draco, "attributes"), attribute->semantic, GLTF_REQUIRED, &number, error))
            return false;
        json_object_set_new(numbers, semantic, json_integer((json_int_t)number));
        json_object_set_new(
            accessors, semantic,
            add_accessor(request, GLTF_FLOAT, gltf_string(attribute->accessor.json, "type"), attributes.vertex_count));
    }
    return true;
}

static bool add_primitives(Gltf *gltf, Request *request, Error *error) {
    size_t index, position;
    const json_t *mesh, *primitive;
    json_array_foreach(json_object_get(gltf->root, "meshes"), index, mesh) {
        gltf->meshes[index].first_draco = json_array_size(request->primitives);
        json_array_foreach(json_object_get(mesh, "primitives"), position, primitive) {
            if (gltf_needs_draco(gltf, primitive) && !add_primitive(gltf, primitive, request, error)) return false;
        }
    }
    return true;
}

static bool write_glb(const Request *request, Text *glb, Error *error) {
    json_t *root =
        json_pack("{s:{s:s}, s:[s], s:[s], s:i, s:[{s:[i]}], s:[{s:i}], s:[{s:O}], s:O, s:O, s:[{s:I}]}", "asset",
                  "version", "2.0", "extensionsUsed", DRACO, "extensionsRequired", DRACO, "scene", 0, "scenes", "nodes",
                  0, "nodes", "mesh", 0, "meshes", "primitives", request->primitives, "accessors", request->accessors,
                  "bufferViews", request->views, "buffers", "byteLength", (json_int_t)request->binary.length);
    char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    if (!text) return FAIL(error, "out-of-memory", "out of memory for the Draco decoder's input.");
    size_t length = strlen(text), padding = -length % 4;
    GlbChunk first = {(uint32_t)(length + padding), GLB_JSON}, second = {(uint32_t)request->binary.length, GLB_BINARY};
    GlbHeader header = {GLB_MAGIC, 2, (uint32_t)(sizeof header + 2 * sizeof first + first.size + second.size)};
    text_append(glb, (const char *)&header, sizeof header);
    text_append(glb, (const char *)&first, sizeof first);
    text_append(glb, text, length);
    text_append(glb, "   ", padding);
    text_append(glb, (const char *)&second, sizeof second);
    text_append(glb, text_string(&request->binary), request->binary.length);
    free(text);
    return text_check(glb, error);
}

static bool decode_all(Gltf *gltf, Error *error) {
    Request request = {json_array(), json_array(), json_array(), {0}, 0};
    Text glb = {0};
    bool done = add_primitives(gltf, &request, error) && write_glb(&request, &glb, error) &&
                (gltf->draco = model_create(error)) &&
                converter_read(gltf->import, "draco.glb", &(Source){.bytes = (uint8_t *)glb.chars, .size = glb.length},
                               converter_limits(glb.length * 16), gltf->draco, error);
    if (!done && request.most_vertices > SHORT_INDEX_VERTICES && strstr(error->message, "accessor without data"))
        error_set(error, "model-unsupported",
                  "a Draco mesh has %zu vertices, and this version of assimp decodes at most %d. Export the file "
                  "without Draco, or with meshopt compression.",
                  request.most_vertices, SHORT_INDEX_VERTICES);
    if (done && gltf->draco->parts.count != json_array_size(request.primitives))
        done = FAIL(error, "model-invalid", "some of the Draco data holds no triangles. Export the file again.");
    json_decref(request.primitives);
    json_decref(request.accessors);
    json_decref(request.views);
    text_free(&request.binary);
    text_free(&glb);
    return done;
}

/* Draco gives normalised integers as fractions only if its own copy of the flag is set. */
static double scale_of(const Mesh *decoded, const Attribute *from, const Format *format) {
    if (format->reading != READ_NORMALIZED) return 1;
    double lowest[4], highest[4], largest = 0;
    mesh_range(decoded, from, lowest, highest);
    for (size_t i = 0; i < format->values; i++) largest = fmax(largest, fmax(highest[i], -lowest[i]));
    return largest > 1.5 ? 1 / format_storage(format)->highest : 1;
}

static bool copy_attribute(Mesh *mesh, size_t position, const Mesh *decoded, Error *error) {
    char name[32] = "position";
    if (position) snprintf(name, sizeof name, position == 1 ? "color" : "color%zu", position - 1);
    const Attribute *from = layout_require(decoded->layout, name, error), *to = &mesh->layout->attributes[position];
    if (!from) return false;
    double values[MESH_CHUNK * 4], scale = scale_of(decoded, from, to->format);
    for (size_t first = 0; first < mesh->vertex_count; first += MESH_CHUNK) {
        size_t count = MIN(mesh->vertex_count - first, MESH_CHUNK);
        mesh_read(decoded, from, first, count, values, 4);
        for (size_t i = 0; i < count * 4; i++) values[i] *= scale;
        if (!mesh_write(mesh, to, first, count, values, 4, error)) return false;
    }
    return true;
}

Mesh *gltf_draco_mesh(Gltf *gltf, size_t index, size_t position, const json_t *primitive, Error *error) {
    GltfAttributes attributes;
    if (!list_attributes(gltf, primitive, &attributes, true, error) || (!gltf->draco && !decode_all(gltf, error)))
        return NULL;
    const Mesh *decoded = gltf->draco->parts.items[gltf->meshes[index].first_draco + position].mesh;
    LayoutDescription description = {0};
    for (size_t i = 0; i < attributes.count; i++)
        if (!layout_description_add(&description, attributes.items[i].name, attributes.items[i].format, error))
            return NULL;
    Layout *layout = layout_create(&description, error);
    Mesh *mesh = layout ? mesh_create(layout, decoded->vertex_count, error) : NULL;
    object_release(layout);
    bool copied = mesh != NULL;
    for (size_t i = 0; copied && i < attributes.count; i++) copied = copy_attribute(mesh, i, decoded, error);
    if (copied) return mesh_copy_topology(mesh, decoded), mesh;
    object_release(mesh);
    return NULL;
}
