/* A primitive's attributes as a layout: the file's own formats, interleaved where the file interleaves them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/gltf.h"

typedef struct {
    const char *semantic, *name;
    size_t least_values, most_values;
    Reading integers; /* how integers are read unless the accessor says "normalized" */
} Semantic;

/* Those that end in an underscore take a set number. Where glTF allows only normalised integers, the flag is implied.
 */
static const Semantic semantics[] = {
    {"POSITION", "position", 2, 3, READ_SCALED},    {"NORMAL", "normal", 3, 3, READ_NORMALIZED},
    {"TANGENT", "tangent", 3, 4, READ_NORMALIZED},  {"TEXCOORD_", "uv", 2, 3, READ_SCALED},
    {"COLOR_", "color", 3, 4, READ_NORMALIZED},     {"JOINTS_", "joints", 1, 4, READ_INTEGER},
    {"WEIGHTS_", "weights", 1, 4, READ_NORMALIZED},
};
static const Semantic custom = {"", "", 1, FORMAT_MAX_VALUES, READ_SCALED};

/* NULL if the name does not fit. */
static const Semantic *name_attribute(GltfAttribute *attribute) {
    for (const Semantic *each = semantics; each < semantics + COUNT_OF(semantics); each++) {
        if (!string_starts_with(attribute->semantic, each->semantic)) continue;
        const char *set = attribute->semantic + strlen(each->semantic);
        size_t digits = strspn(set, "0123456789");
        if (set[digits] || digits > 3 || (set[-1] == '_') != (digits > 0)) continue;
        snprintf(attribute->name, sizeof attribute->name, "%s%.3s", each->name, string_equal(set, "0") ? "" : set);
        return each;
    }
    return attribute->semantic[0] && STRING_COPY(attribute->name, attribute->semantic) ? &custom : NULL;
}

static const Format *choose_format(const Accessor *accessor, const Semantic *semantic) {
    size_t values = accessor->rows * accessor->columns;
    Error ignored;
    if (values < semantic->least_values || values > semantic->most_values) return NULL;
    if (accessor->columns > 1)
        return accessor->storage == STORAGE_FLOAT32 && semantic == &custom
                   ? format_find(glsl_type_name(BASE_FLOAT, accessor->rows, accessor->columns), &ignored)
                   : NULL;
    const Format *format = format_of(accessor->storage, READ_FLOAT, values);
    if (!format)
        format = format_of(accessor->storage, accessor->normalized ? READ_NORMALIZED : semantic->integers, values);
    if (!format && semantic == &custom) format = format_of(accessor->storage, READ_INTEGER, values);
    return format;
}

/* Why the attribute cannot be added, or NULL. */
static const char *find_obstacle(const GltfAttributes *attributes, GltfAttribute *attribute) {
    const Semantic *semantic = name_attribute(attribute);
    if (!semantic) return "its name is empty or too long";
    if (!(attribute->format = choose_format(&attribute->accessor, semantic))) return "its type does not suit it";
    if (attributes->count == IMPORT_MAX_ATTRIBUTES) return "there are too many";
    for (size_t i = 0; i < attributes->count; i++)
        if (string_equal(attributes->items[i].name, attribute->name)) return "its name is taken";
    return NULL;
}

static bool add_attribute(Gltf *gltf, const char *semantic, const json_t *reference, GltfAttributes *attributes,
                          Error *error) {
    GltfAttribute attribute = {.semantic = semantic};
    if (!gltf_accessor(gltf, reference, &attribute.accessor, error)) {
        error_prefix(error, "%.100s: ", semantic);
        return false;
    }
    if (!attributes->count) attributes->vertex_count = attribute.accessor.count;
    if (attribute.accessor.count != attributes->vertex_count)
        return FAIL(error, "model-invalid", "%.100s has %zu elements but POSITION has %zu.", semantic,
                    attribute.accessor.count, attributes->vertex_count);
    const char *obstacle = find_obstacle(attributes, &attribute);
    if (obstacle && !attributes->count) return FAIL(error, "model-invalid", "POSITION cannot be read: %s.", obstacle);
    if (obstacle)
        import_warn(gltf->import, "model-skipped", "attribute \"%.100s\" is left out: %s.", semantic, obstacle);
    else attributes->items[attributes->count++] = attribute;
    return true;
}

bool gltf_attributes(Gltf *gltf, const json_t *primitive, GltfAttributes *attributes, Error *error) {
    json_t *references = json_object_get(primitive, "attributes"), *reference;
    const char *semantic;
    attributes->count = 0;
    if (!add_attribute(gltf, "POSITION", json_object_get(references, "POSITION"), attributes, error)) return false;
    json_object_foreach(references, semantic, reference) {
        if (!string_equal(semantic, "POSITION") && !add_attribute(gltf, semantic, reference, attributes, error))
            return false;
    }
    return mesh_check_vertex_count(attributes->vertex_count, error);
}

static int compare_places(const void *first, const void *second) {
    const GltfAttribute *a = first, *b = second;
    if (a->accessor.view != b->accessor.view) return a->accessor.view < b->accessor.view ? -1 : 1;
    if (a->accessor.offset != b->accessor.offset) return a->accessor.offset < b->accessor.offset ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Whether `next` lies after `last` within the vertex that starts at `first`. */
static bool interleaves(const Accessor *first, const Accessor *last, const GltfAttribute *next) {
    const Accessor *accessor = &next->accessor;
    return gltf_accessor_is_direct(first) && gltf_accessor_is_direct(accessor) && accessor->view == first->view &&
           accessor->stride == first->stride && accessor->offset >= last->offset + last->size &&
           accessor->offset + accessor->size <= first->offset + first->stride &&
           (accessor->offset - first->offset) % format_storage(next->format)->size == 0;
}

/* Attributes that would need more streams than there are all go into the last. */
enum { SHARED_STREAM = IMPORT_MAX_STREAMS - 1 };

static bool plan_streams(Gltf *gltf, const GltfAttributes *attributes, LayoutDescription *description, Buffer **streams,
                         Error *error) {
    const Accessor *first = NULL;
    size_t stream = 0;
    for (const GltfAttribute *each = attributes->items; each < attributes->items + attributes->count; each++) {
        bool joins = first && interleaves(first, &each[-1].accessor, each);
        if (first && !joins && stream < SHARED_STREAM) stream++;
        if (!joins) first = &each->accessor;
        Attribute *attribute = layout_description_add(description, each->name, each->format, error);
        if (!attribute) return false;
        attribute->stream = stream;
        if (stream == SHARED_STREAM) continue;
        attribute->has_offset = true;
        attribute->offset = each->accessor.offset - first->offset;
        if (joins) continue;
        bool direct = gltf_accessor_is_direct(first);
        description->strides[stream] = direct ? first->stride : first->size;
        streams[stream] = object_retain((direct ? gltf_accessor_strided : gltf_accessor_tight)(gltf, first, error));
        if (!streams[stream]) return false;
    }
    return true;
}

static bool fill_shared_stream(Gltf *gltf, const GltfAttributes *attributes, const Layout *layout, Buffer **stream,
                               Error *error) {
    if (layout->stream_count <= SHARED_STREAM) return true;
    size_t stride = layout->strides[SHARED_STREAM], size = stride * attributes->vertex_count;
    if (!import_spend(gltf->import, size, error) || !(*stream = buffer_create(NULL, size, error))) return false;
    for (size_t i = 0; i < attributes->count; i++) {
        const Accessor *accessor = &attributes->items[i].accessor;
        if (layout->attributes[i].stream != SHARED_STREAM) continue;
        const Buffer *tight = gltf_accessor_tight(gltf, accessor, error);
        if (!tight) return false;
        uint8_t *out = (*stream)->bytes + layout->attributes[i].offset;
        for (size_t vertex = 0; vertex < accessor->count; vertex++)
            memcpy(out + vertex * stride, tight->bytes + vertex * accessor->size, accessor->size);
    }
    return true;
}

Mesh *gltf_vertices(Gltf *gltf, GltfAttributes *attributes, Error *error) {
    for (size_t i = 0; i < attributes->count; i++) attributes->items[i].accessor.count = attributes->vertex_count;
    qsort(attributes->items, attributes->count, sizeof *attributes->items, compare_places);
    LayoutDescription description = {0};
    Buffer *streams[LAYOUT_MAX_STREAMS] = {0};
    Layout *layout =
        plan_streams(gltf, attributes, &description, streams, error) ? layout_create(&description, error) : NULL;
    Mesh *mesh = layout && fill_shared_stream(gltf, attributes, layout, &streams[SHARED_STREAM], error)
                     ? mesh_from_streams(layout, streams, error)
                     : NULL;
    for (size_t i = 0; i < COUNT_OF(streams); i++) object_release(streams[i]);
    object_release(layout);
    return mesh;
}
