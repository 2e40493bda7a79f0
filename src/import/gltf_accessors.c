/* Accessors: typed arrays in buffer views. */
#include <string.h>

#include "import/gltf.h"

/* A componentType is GL's name for the type. */
static bool find_storage(const json_t *object, Storage *storage, size_t *size, Error *error) {
    size_t type, count;
    if (!gltf_size(object, "componentType", GLTF_REQUIRED, &type, error)) return false;
    for (const Format *format = format_table(&count); count--; format++) {
        if (format_storage(format)->gl_type != type || format->values != 1) continue;
        *storage = format->storage, *size = format->size;
        return true;
    }
    return FAIL(error, "model-invalid", "%zu is not a componentType.", type);
}

static bool is_unsigned(Storage storage) {
    return storage == STORAGE_UINT8 || storage == STORAGE_UINT16 || storage == STORAGE_UINT32;
}

static bool read_type(Accessor *accessor, Error *error) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    const char *type = gltf_string(accessor->json, "type");
    size_t component_size;
    if (!find_storage(accessor->json, &accessor->storage, &component_size, error)) return false;
    accessor->normalized = json_is_true(json_object_get(accessor->json, "normalized"));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!string_equal(type, types[i])) continue;
        accessor->rows = i < 4 ? i + 1 : i - 2;
        accessor->columns = i < 4 ? 1 : accessor->rows;
        accessor->size = accessor->rows * accessor->columns * component_size;
        return true;
    }
    return FAIL(error, "model-invalid", "\"%.40s\" is not an accessor type such as SCALAR or VEC3.", type);
}

/* Checks `count` elements of `size` bytes at the "bufferView" and "byteOffset" of `json`. */
static bool locate(Gltf *gltf, const json_t *json, Accessor *array, Error *error) {
    const json_t *view = gltf_item(gltf, "bufferViews", json_object_get(json, "bufferView"), &array->view, error);
    Span span;
    if (!view || !gltf_size(json, "byteOffset", 0, &array->offset, error) ||
        !gltf_size(view, "byteStride", 0, &array->stride, error) || !gltf_view(gltf, array->view, &span, error))
        return false;
    if (!array->stride) array->stride = array->size;
    if (array->stride < array->size || array->stride > LAYOUT_MAX_STRIDE)
        return FAIL(error, "model-invalid",
                    "the byteStride of bufferViews[%zu], %zu, does not suit elements of %zu bytes.", array->view,
                    array->stride, array->size);
    size_t end = array->count ? array->offset + (array->count - 1) * array->stride + array->size : array->offset;
    return end <= span.size ||
           FAIL(error, "model-invalid", "%zu elements end at byte %zu, past the %zu of bufferViews[%zu].", array->count,
                end, span.size, array->view);
}

bool gltf_accessor(Gltf *gltf, const json_t *reference, Accessor *accessor, Error *error) {
    *accessor = (Accessor){.view = SIZE_MAX};
    const json_t *json = accessor->json = gltf_item(gltf, "accessors", reference, &accessor->index, error);
    if (!json) return false;
    return (read_type(accessor, error) && gltf_size(json, "count", GLTF_REQUIRED, &accessor->count, error) &&
            (!accessor->count || !json_object_get(json, "bufferView") || locate(gltf, json, accessor, error))) ||
           gltf_blame("accessors", accessor->index, error);
}

bool gltf_indices(Gltf *gltf, const json_t *reference, Accessor *indices, Error *error) {
    return gltf_accessor(gltf, reference, indices, error) &&
           ((is_unsigned(indices->storage) && indices->rows == 1) ||
            FAIL(error, "model-invalid",
                 "accessors[%zu] cannot be indices, which are unsigned integers of type SCALAR.", indices->index));
}

bool gltf_accessor_is_direct(const Accessor *accessor) {
    size_t component_size = accessor->size / accessor->rows / accessor->columns;
    return accessor->view != SIZE_MAX && !json_object_get(accessor->json, "sparse") &&
           accessor->stride % component_size == 0;
}

static bool has_key(const void *cached, const void *key) {
    return memcmp(((const CachedBuffer *)cached)->key, key, sizeof((CachedBuffer){0}.key)) == 0;
}

/* The entry for this key. A new one has no buffer. */
static CachedBuffer *find_cached(Gltf *gltf, const size_t key[3], Error *error) {
    uint64_t hash = hash_bytes(0, key, 3 * sizeof *key);
    CachedBuffer *cached = table_find(&gltf->cached_by_key, hash, has_key, key);
    if (cached) return cached;
    if (!array_reserve(&gltf->cached, gltf->cached.count + 1, error) ||
        !(cached = memory_allocate(1, sizeof *cached, error)))
        return NULL;
    gltf->cached.items[gltf->cached.count++] = cached;
    memcpy(cached->key, key, sizeof cached->key);
    return table_insert(&gltf->cached_by_key, &cached->entry, hash, cached, error) ? cached : NULL;
}

static Buffer *create_zeroed(Gltf *gltf, size_t size, Error *error) {
    return import_spend(gltf->import, size, error) ? buffer_create(NULL, size, error) : NULL;
}

Buffer *gltf_accessor_strided(Gltf *gltf, const Accessor *accessor, Error *error) {
    size_t size = accessor->count * accessor->stride;
    CachedBuffer *cached = find_cached(gltf, (size_t[]){accessor->view, accessor->offset, size}, error);
    if (!cached || cached->buffer) return cached ? cached->buffer : NULL;
    Span span;
    if (!gltf_view(gltf, accessor->view, &span, error) || !(cached->buffer = create_zeroed(gltf, size, error)))
        return NULL;
    /* The view may end before the last element's padding. */
    bool read = source_read(gltf->import, span.source, span.offset + accessor->offset, cached->buffer->bytes,
                            MIN(size, span.size - accessor->offset), error);
    return read ? cached->buffer : NULL;
}

static bool apply_sparse(Gltf *gltf, const Accessor *accessor, const json_t *sparse, Buffer *out, Error *error) {
    const json_t *places_json = json_object_get(sparse, "indices");
    Accessor places = {0}, values = {.size = accessor->size};
    size_t declared_count;
    if (!gltf_size(sparse, "count", GLTF_REQUIRED, &places.count, error) ||
        !gltf_size(accessor->json, "count", GLTF_REQUIRED, &declared_count, error) ||
        !find_storage(places_json, &places.storage, &places.size, error))
        return false;
    if (!is_unsigned(places.storage))
        return FAIL(error, "model-invalid", "its sparse indices are not unsigned integers.");
    values.count = places.count;
    const Buffer *place_bytes, *value_bytes;
    if (!locate(gltf, places_json, &places, error) ||
        !locate(gltf, json_object_get(sparse, "values"), &values, error) ||
        !import_spend(gltf->import, places.count, error) ||
        !(place_bytes = gltf_accessor_strided(gltf, &places, error)) ||
        !(value_bytes = gltf_accessor_strided(gltf, &values, error)))
        return false;
    for (size_t i = 0; i < places.count; i++) {
        uint32_t place = 0;
        memcpy(&place, place_bytes->bytes + i * places.stride, places.size);
        if (place >= declared_count)
            return FAIL(error, "model-invalid", "sparse index %u is past the accessor's %zu elements.", place,
                        declared_count);
        if (place < accessor->count)
            memcpy(out->bytes + place * accessor->size, value_bytes->bytes + i * values.stride, accessor->size);
    }
    return true;
}

Buffer *gltf_accessor_tight(Gltf *gltf, const Accessor *accessor, Error *error) {
    if (gltf_accessor_is_direct(accessor) && accessor->stride == accessor->size)
        return gltf_accessor_strided(gltf, accessor, error);
    CachedBuffer *cached = find_cached(gltf, (size_t[]){SIZE_MAX, accessor->index, accessor->count}, error);
    if (!cached || cached->buffer) return cached ? cached->buffer : NULL;
    const Buffer *strided = NULL;
    if ((accessor->view != SIZE_MAX && !(strided = gltf_accessor_strided(gltf, accessor, error))) ||
        !(cached->buffer = create_zeroed(gltf, accessor->count * accessor->size, error)))
        return NULL;
    for (size_t i = 0; strided && i < accessor->count; i++)
        memcpy(cached->buffer->bytes + i * accessor->size, strided->bytes + i * accessor->stride, accessor->size);
    const json_t *sparse = json_object_get(accessor->json, "sparse");
    if (!sparse || apply_sparse(gltf, accessor, sparse, cached->buffer, error)) return cached->buffer;
    gltf_blame("accessors", accessor->index, error);
    return NULL;
}
