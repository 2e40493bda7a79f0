/* The glTF and GLB containers, and what a file must be before any of it is read. */
#include "import/gltf.h"

#include <string.h>

#include "import/glb.h"

static const char *const known_extensions[] = {
    "KHR_mesh_quantization",           "KHR_texture_transform",
    "EXT_meshopt_compression",         "KHR_draco_mesh_compression",
    "EXT_mesh_gpu_instancing",         "KHR_materials_unlit",
    "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
};

/* Parts of the names of extensions that leave the geometry at rest as it is. */
static const char *const cosmetic_extensions[] = {"_materials_", "_texture_", "_lights_", "_animation_",
                                                  "_techniques_"};

static bool check_version(const json_t *root, Error *error) {
    const json_t *asset = json_object_get(root, "asset");
    const char *version = gltf_string(asset, "version"), *least = gltf_string(asset, "minVersion");
    if (!version[0]) return FAIL(error, "model-invalid", "the JSON has no asset.version, so it is not glTF 2.0.");
    if (least[0] ? string_equal(least, "2.0") : string_starts_with(version, "2.") || string_equal(version, "2"))
        return true;
    return FAIL(error, "model-unsupported", "this needs glTF %.20s, and only 2.0 is read. Export it as glTF 2.0.",
                least[0] ? least : version);
}

static bool check_extensions(Import *import, const json_t *root, Error *error) {
    if (!gltf_check_list(root, "extensionsRequired", error)) return false;
    size_t position, unknown = 0;
    const json_t *item;
    json_array_foreach(json_object_get(root, "extensionsRequired"), position, item) {
        const char *name = json_is_string(item) ? json_string_value(item) : "?";
        bool known = false, cosmetic = false;
        for (size_t i = 0; i < COUNT_OF(known_extensions); i++) known |= string_equal(name, known_extensions[i]);
        for (size_t i = 0; i < COUNT_OF(cosmetic_extensions); i++)
            cosmetic |= strstr(name, cosmetic_extensions[i]) != NULL;
        if (cosmetic && !known)
            import_warn(import, "model-skipped", "the extension %.80s is not read, so the model may look different.",
                        name);
        if (known || cosmetic) continue;
        if (unknown++) error_append(error, " and %.80s", name);
        else error_set(error, "model-unsupported", "the file requires the extension %.80s", name);
    }
    if (unknown) error_append(error, ", which vaolab does not read. Export it again without.");
    return !unknown;
}

static bool check_lists(const json_t *root, Error *error) {
    static const char *const lists[] = {"accessors", "buffers", "bufferViews", "images", "materials",
                                        "meshes",    "nodes",   "samplers",    "scenes", "textures"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (!gltf_check_list(root, lists[i], error)) return false;
    return true;
}

static bool allocate_lists(Gltf *gltf, Error *error) {
    return (gltf->buffers = memory_allocate(gltf_count(gltf, "buffers"), sizeof(Source), error)) &&
           (gltf->decoded_views = memory_allocate(gltf_count(gltf, "bufferViews"), sizeof(Source), error)) &&
           (gltf->meshes = memory_allocate(gltf_count(gltf, "meshes"), sizeof(GltfMesh), error)) &&
           (gltf->materials = memory_allocate(gltf_count(gltf, "materials"), sizeof(int), error)) &&
           (gltf->textures = memory_allocate(gltf_count(gltf, "textures"), 2 * sizeof(Texture *), error)) &&
           (gltf->images = memory_allocate(gltf_count(gltf, "images"), sizeof(Image *), error));
}

static void free_lists(Gltf *gltf) {
    for (size_t i = gltf->buffers ? gltf_count(gltf, "buffers") : 0; i--;) source_close(&gltf->buffers[i]);
    for (size_t i = gltf->decoded_views ? gltf_count(gltf, "bufferViews") : 0; i--;)
        source_close(&gltf->decoded_views[i]);
    for (size_t i = gltf->textures ? 2 * gltf_count(gltf, "textures") : 0; i--;) object_release(gltf->textures[i]);
    for (size_t i = gltf->images ? gltf_count(gltf, "images") : 0; i--;) object_release(gltf->images[i]);
    ARRAY_EACH (cached, &gltf->cached) {
        table_remove(&gltf->cached_by_key, &(*cached)->entry);
        object_release((*cached)->buffer);
        memory_free(*cached);
    }
    void *blocks[] = {gltf->buffers,  gltf->decoded_views, gltf->meshes,      gltf->materials,
                      gltf->textures, gltf->images,        gltf->cached.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(blocks[i]);
    array_free(&gltf->draco_parts);
    source_close(&gltf->draco);
}

bool gltf_read_document(Import *import, const json_t *root, Span binary, Model *model, Error *error) {
    Gltf gltf = {.import = import, .model = model, .root = root, .binary = binary};
    bool done = check_version(root, error) && check_extensions(import, root, error) && check_lists(root, error) &&
                allocate_lists(&gltf, error) && gltf_read_scene(&gltf, error);
    free_lists(&gltf);
    return done;
}

static bool fail_cut_off(size_t needed, const Source *file, Error *error) {
    return FAIL(error, "model-truncated",
                "the file is cut off: it has %zu bytes and needs %zu. Export or copy it again.", file->size, needed);
}

static bool find_chunks(Import *import, const Source *file, Span *text, Span *binary, Error *error) {
    GlbHeader header;
    if (file->size < sizeof header) return fail_cut_off(sizeof header, file, error);
    if (!source_read(import, file, 0, &header, sizeof header, error)) return false;
    if (header.version != 2)
        return FAIL(error, "model-unsupported", "this is GLB version %u, and only 2 is read. Export it as glTF 2.0.",
                    header.version);
    if (header.size > file->size) return fail_cut_off(header.size, file, error);
    *text = (Span){0};
    GlbChunk chunk;
    for (size_t offset = sizeof header; !binary->source && offset + sizeof chunk <= header.size; offset += chunk.size) {
        if (!source_read(import, file, offset, &chunk, sizeof chunk, error)) return false;
        offset += sizeof chunk;
        if (offset + chunk.size > file->size) return fail_cut_off(offset + chunk.size, file, error);
        if (!text->source && chunk.type != GLB_JSON) break;
        if (!text->source) *text = (Span){file, offset, chunk.size};
        else if (chunk.type == GLB_BINARY) *binary = (Span){file, offset, chunk.size};
        else break; /* The binary chunk can only be the second. */
    }
    return text->source || FAIL(error, "model-invalid", "the GLB does not start with a JSON chunk. Export it again.");
}

/* Hands the parser the text a piece at a time, so that the progress line moves. */
typedef struct {
    Import *import;
    char *next, *end;
} Feed;

static size_t feed_parser(void *out, size_t size, void *context) {
    Feed *feed = context;
    size = MIN(size, (size_t)(feed->end - feed->next));
    memcpy(out, feed->next, size);
    feed->next += size;
    import_tick(feed->import);
    return size;
}

static json_t *parse_text(Feed feed, bool has_lines, Error *error) {
    if (feed.end - feed.next >= 3 && memcmp(feed.next, "\xEF\xBB\xBF", 3) == 0) feed.next += 3;
    /* Some writers pad the chunk with zeros in place of spaces. */
    while (feed.end > feed.next && !feed.end[-1]) feed.end--;
    if (memchr(feed.next, 0, (size_t)(feed.end - feed.next))) {
        error_set(error, "model-invalid", "the JSON holds zero bytes, so it is UTF-16 or not glTF. Save it as UTF-8.");
        return NULL;
    }
    json_error_t fault;
    json_t *root;
    do {
        Feed pass = feed;
        root = json_load_callback(feed_parser, &pass, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    } while (!root && gltf_mend_text(feed.next, feed.end, json_error_code(&fault)));
    if (root) return gltf_drop_nulls(root), root;
    bool cut = json_error_code(&fault) == json_error_premature_end_of_input;
    error_set(error,
              cut                                                    ? "model-truncated"
              : json_error_code(&fault) == json_error_stack_overflow ? "limit"
                                                                     : "model-invalid",
              "the JSON is %s at column %d: %s.", cut ? "cut off" : "not valid", fault.column, fault.text);
    error_locate(error, feed.import->path, has_lines ? MAX(fault.line, 0) : 0);
    return NULL;
}

bool gltf_read(Import *import, const Source *file, Model *model, Error *error) {
    uint32_t magic = 0;
    Span text = {file, 0, file->size}, binary = {0};
    if (!source_read(import, file, 0, &magic, MIN(sizeof magic, file->size), error) ||
        (magic == GLB_MAGIC && !find_chunks(import, file, &text, &binary, error)))
        return false;
    char *chars = memory_resize(NULL, text.size, 1, error);
    json_t *root = chars && source_read(import, file, text.offset, chars, text.size, error)
                       ? parse_text((Feed){import, chars, chars + text.size}, magic != GLB_MAGIC, error)
                       : NULL;
    memory_free(chars);
    bool done = root && gltf_read_document(import, root, binary, model, error);
    json_decref(root);
    return done;
}
