/* Indices and draw ranges. GL raises nothing for a bad one, and drivers draw different garbage, so all is checked here.
 */
#include "data/mesh.h"

#include <string.h>

const char *const mode_names[] = {"points",    "lines",          "line_loop",    "line_strip",
                                  "triangles", "triangle_strip", "triangle_fan", NULL};
const char *const index_type_names[] = {"uint8", "uint16", "uint32", NULL};

uint32_t index_type_largest(IndexType type) { return UINT32_MAX >> (32 - (8 << type)); }

size_t mode_corners(Mode mode) { return mode == MODE_POINTS ? 1 : mode < MODE_TRIANGLES ? 2 : 3; }

static bool is_list(Mode mode) { return mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES; }

/* Elements in any storage. NULL bytes count up from 0. */
typedef struct {
    const void *bytes;
    IndexType type;
    bool restart;
} Elements;

static Elements elements_of(const Mesh *mesh) {
    return (Elements){mesh->indices ? mesh->indices->bytes : NULL, mesh->index_type, mesh->indices && mesh->restart};
}

static inline uint32_t element_at(Elements elements, size_t position) {
    if (!elements.bytes) return (uint32_t)position;
    uint32_t index = elements.type == INDEX_UINT8    ? ((const uint8_t *)elements.bytes)[position]
                     : elements.type == INDEX_UINT16 ? ((const uint16_t *)elements.bytes)[position]
                                                     : ((const uint32_t *)elements.bytes)[position];
    return elements.restart && index == index_type_largest(elements.type) ? MESH_RESTART : index;
}

/* The end of the run of elements that begins at `start`. */
static size_t run_end(Elements elements, size_t start, size_t end) {
    if (!elements.restart) return end;
    while (start < end && element_at(elements, start) != MESH_RESTART) start++;
    return start;
}

static bool check_runs(Elements elements, Mode mode, size_t first, size_t count, Error *error) {
    size_t corners = mode_corners(mode);
    for (size_t start = first, end; start < first + count; start = end + 1) {
        end = run_end(elements, start, first + count);
        size_t length = end - start;
        if (is_list(mode) ? length % corners == 0 : length == 0 || length >= corners) continue;
        error_set(error, "index-count", "%zu %s", length, elements.bytes ? "indices" : "vertices");
        if (start) error_append(error, " from entry %zu", start);
        error_append(error,
                     " do not suit mode \"%s\", which needs %s %zu. Add the missing ones, or choose another mode.",
                     mode_names[mode], is_list(mode) ? "a multiple of" : "at least", corners);
        return false;
    }
    return true;
}

/* Adding one wraps the restart marker to zero, which leaves a plain maximum that the compiler can vectorise. */
#define FIND_NEEDED(Type)                                                                                              \
    do {                                                                                                               \
        Type top = 0, shift = (Type)elements.restart;                                                                  \
        for (size_t i = 0; i < count; i++) top = MAX(top, (Type)(((const Type *)elements.bytes)[i] + shift));          \
        needed = (size_t)top + !elements.restart;                                                                      \
    } while (0)

static size_t vertices_needed(Elements elements, size_t count) {
    size_t needed;
    if (elements.type == INDEX_UINT8) FIND_NEEDED(uint8_t);
    else if (elements.type == INDEX_UINT16) FIND_NEEDED(uint16_t);
    else FIND_NEEDED(uint32_t);
    return count ? needed : 0;
}

static bool fail_past_the_end(const Mesh *mesh, Elements elements, Error *error) {
    size_t position = 0;
    uint32_t index;
    while ((index = element_at(elements, position)) < mesh->vertex_count || (elements.restart && index == MESH_RESTART))
        position++;
    if (!mesh->vertex_count)
        return FAIL(error, "index-range", "index %u (entry %zu) has no vertex: the mesh is empty.", index, position);
    error_set(error, "index-range", "index %u (entry %zu) is past the last vertex, %zu. Indices start at 0.", index,
              position, mesh->vertex_count - 1);
    if (!mesh->imported && !elements.restart && (index == UINT16_MAX || index == index_type_largest(elements.type)))
        error_append(error, " If it marks a restart, set restart = true.");
    return false;
}

static bool check_indices(const Mesh *mesh, Elements elements, size_t count, size_t *needed, Error *error) {
    if (count > MESH_MAX_INDICES)
        return FAIL(error, "limit", "%zu indices are more than the limit of %zu.", count, MESH_MAX_INDICES);
    *needed = vertices_needed(elements, count);
    if (*needed > mesh->vertex_count) return fail_past_the_end(mesh, elements, error);
    return check_runs(elements, mesh->mode, 0, count, error);
}

static void note_indices(Mesh *mesh, IndexType type, size_t count, size_t needed) {
    mesh->index_type = type;
    mesh->index_count = count;
    mesh->vertices_needed = needed;
    mesh->revision = revision_next();
}

bool mesh_set_index_buffer(Mesh *mesh, Buffer *indices, IndexType type, Error *error) {
    size_t count = indices->size >> type, needed;
    if (count << type != indices->size)
        return FAIL(error, "bytes-length",
                    "%zu index bytes are not a multiple of %d, the size of a %s. Check index_type.", indices->size,
                    1 << type, index_type_names[type]);
    if (!check_indices(mesh, (Elements){indices->bytes, type, mesh->restart}, count, &needed, error)) return false;
    object_assign(&mesh->indices, indices);
    note_indices(mesh, type, count, needed);
    return true;
}

/* Keeping the buffer keeps the VAOs that name it. */
static bool make_index_room(Mesh *mesh, size_t size, Error *error) {
    if (mesh->indices && mesh->indices->object.references == 1) return buffer_resize(mesh->indices, size, error);
    Buffer *buffer = buffer_create(NULL, size, error);
    if (!buffer) return false;
    object_release(mesh->indices);
    mesh->indices = buffer;
    return true;
}

bool mesh_set_indices(Mesh *mesh, const uint32_t *indices, size_t count, IndexType type, Error *error) {
    size_t needed;
    if (!check_indices(mesh, (Elements){indices, INDEX_UINT32, mesh->restart}, count, &needed, error)) return false;
    /* With restart on, the type's largest number is the marker and cannot be a vertex. */
    size_t top = needed ? needed - 1 + mesh->restart : 0;
    if (type == INDEX_AUTOMATIC) type = top <= UINT16_MAX ? INDEX_UINT16 : INDEX_UINT32;
    if (top > index_type_largest(type))
        return FAIL(error, "index-type",
                    "index %zu is too large for index_type \"%s\", which reaches %u%s. Use a wider type, or leave "
                    "index_type out.",
                    needed - 1, index_type_names[type], index_type_largest(type) - mesh->restart,
                    mesh->restart ? " with restart on" : "");
    if (!make_index_room(mesh, count << type, error)) return false;
    void *out = mesh->indices->bytes;
    if (type == INDEX_UINT32 && count) memcpy(out, indices, count * sizeof *indices);
    for (size_t i = 0; type == INDEX_UINT16 && i < count; i++) ((uint16_t *)out)[i] = (uint16_t)indices[i];
    for (size_t i = 0; type == INDEX_UINT8 && i < count; i++) ((uint8_t *)out)[i] = (uint8_t)indices[i];
    buffer_touch(mesh->indices, 0, count << type);
    note_indices(mesh, type, count, needed);
    return true;
}

bool mesh_adopt_indices(Mesh *mesh, uint32_t *indices, size_t count, Error *error) {
    Buffer *buffer = buffer_adopt(indices, count * sizeof *indices, error);
    bool set = buffer && (mesh->vertex_count > (size_t)UINT16_MAX + 1
                              ? mesh_set_index_buffer(mesh, buffer, INDEX_UINT32, error)
                              : mesh_set_indices(mesh, indices, count, INDEX_AUTOMATIC, error));
    object_release(buffer);
    return set;
}

void mesh_drop_indices(Mesh *mesh) {
    object_assign(&mesh->indices, NULL);
    mesh->index_count = mesh->vertices_needed = 0;
}

size_t mesh_element_count(const Mesh *mesh) { return mesh->indices ? mesh->index_count : mesh->vertex_count; }

uint32_t mesh_element(const Mesh *mesh, size_t position) { return element_at(elements_of(mesh), position); }

bool mesh_check_range(const Mesh *mesh, size_t first, size_t count, Error *error) {
    size_t total = mesh_element_count(mesh);
    if (first > total || count > total - first)
        return FAIL(error, "draw-range",
                    "first = %zu and count = %zu go past the end of its %zu %s. Lower one; first starts at 0.", first,
                    count, total, mesh->indices ? "indices" : "vertices");
    return check_runs(elements_of(mesh), mesh->mode, first, count, error);
}

size_t mesh_primitive_count(const Mesh *mesh, size_t first, size_t count) {
    size_t primitives = 0, corners = mode_corners(mesh->mode);
    for (size_t start = first, end; start < first + count; start = end + 1) {
        end = run_end(elements_of(mesh), start, first + count);
        size_t length = end - start;
        if (is_list(mesh->mode)) primitives += length / corners;
        else if (length >= corners) primitives += mesh->mode == MODE_LINE_LOOP ? length : length - corners + 1;
    }
    return primitives;
}
