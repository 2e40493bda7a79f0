/* Changing the vertices of a mesh that may be shared and on screen. All that can fail happens before the first write.
 */
#include "data/mesh.h"

#include <string.h>

static bool has_bounds_encoding(const Layout *layout) {
    for (size_t i = 0; i < layout->attribute_count; i++)
        if (layout->attributes[i].encoding == ENCODING_BOUNDS) return true;
    return false;
}

static bool make_writable(Mesh *mesh, size_t vertex_count, Error *error) {
    for (size_t i = 0; i < mesh->layout->stream_count; i++)
        if (!buffer_own(&mesh->streams[i], error) ||
            !buffer_reserve(mesh->streams[i], vertex_count * mesh->layout->strides[i], error))
            return false;
    return true;
}

/* `patch` has the mesh's own formats, and the mesh is writable. */
static void overwrite(Mesh *mesh, const Mesh *patch, size_t first, size_t vertex_count) {
    const Layout *layout = mesh->layout;
    Error impossible;
    for (size_t i = 0; i < layout->stream_count; i++) {
        size_t stride = layout->strides[i];
        buffer_resize(mesh->streams[i], vertex_count * stride, &impossible);
        if (patch->layout != layout) continue;
        memcpy(mesh->streams[i]->bytes + first * stride, patch->streams[i]->bytes, patch->streams[i]->size);
        buffer_touch(mesh->streams[i], first * stride, patch->streams[i]->size);
    }
    for (size_t i = 0; patch->layout != layout && i < patch->layout->attribute_count; i++) {
        const Attribute *from = &patch->layout->attributes[i], *to = layout_find(layout, from->name);
        size_t stride = layout->strides[to->stream], patch_stride = patch->layout->strides[from->stream];
        uint8_t *out = mesh->streams[to->stream]->bytes + first * stride + to->offset;
        const uint8_t *in = patch->streams[from->stream]->bytes + from->offset;
        for (size_t vertex = 0; vertex < patch->vertex_count; vertex++)
            memcpy(out + vertex * stride, in + vertex * patch_stride, to->format->size);
        buffer_touch(mesh->streams[to->stream], first * stride, patch->vertex_count * stride);
    }
    mesh->vertex_count = vertex_count;
    mesh->revision = revision_next();
}

/* The patch with each attribute in the format that `layout` gives it. */
static Mesh *conform(const Mesh *patch, Layout *layout, Error *error) {
    if (patch->layout == layout) return mesh_clone(patch, error);
    LayoutDescription description = {.attribute_count = patch->layout->attribute_count};
    bool same = true;
    for (size_t i = 0; i < description.attribute_count; i++) {
        const Attribute *given = &patch->layout->attributes[i], *wanted = layout_require(layout, given->name, error);
        if (!wanted) return NULL;
        same = same && given->format == wanted->format && given->encoding == wanted->encoding;
        description.attributes[i] = *wanted;
        description.attributes[i].has_offset = false;
        description.attributes[i].stream = i / LAYOUT_SAFE_ATTRIBUTES;
    }
    if (same) return mesh_clone(patch, error);
    Layout *part = layout_create(&description, error);
    Mesh *conformed = part ? mesh_repack(patch, part, error) : NULL;
    object_release(part);
    return conformed;
}

static bool same_formats(const Layout *a, const Layout *b) {
    bool same = a->attribute_count == b->attribute_count;
    for (size_t i = 0; same && i < a->attribute_count; i++)
        same = a->attributes[i].format == b->attributes[i].format && !a->attributes[i].encoding &&
               string_equal(a->attributes[i].name, b->attributes[i].name);
    return same;
}

/* A new reference to a source that can take any value that the mesh can. The mesh's own is returned only if `in_place`
 * and nobody shares it. */
static Mesh *editable_source(Mesh *mesh, bool in_place, Error *error) {
    Layout *lossless = layout_lossless(mesh->layout, error);
    if (!lossless) return NULL;
    const Mesh *original = mesh_original(mesh);
    Mesh *source;
    if (!same_formats(original->layout, lossless)) source = mesh_repack(original, lossless, error);
    else if (in_place && original->object.references == 1) source = object_retain(original);
    else source = mesh_clone(original, error);
    object_release(lossless);
    if (source) object_assign(&source->source, NULL), mesh_drop_indices(source);
    return source;
}

static bool check_new_size(const Mesh *mesh, size_t vertex_count, Error *error) {
    if (vertex_count >= mesh->vertices_needed) return mesh_check_vertex_count(vertex_count, error);
    return FAIL(error, "index-range", "index %zu would be past the last of %zu vertices. Set the new indices first.",
                mesh->vertices_needed - 1, vertex_count);
}

/* New values can move the bounds, and with them every stored number, so the whole mesh is packed again. */
static bool patch_and_repack(Mesh *mesh, const Mesh *patch, size_t first, size_t vertex_count, Error *error) {
    Mesh *source = editable_source(mesh, false, error), *packed = NULL;
    bool done = source && mesh_patch(source, patch, first, vertex_count, error) &&
                (packed = mesh_repack(source, mesh->layout, error)) && make_writable(mesh, vertex_count, error);
    if (done) {
        overwrite(mesh, packed, 0, vertex_count);
        memcpy(mesh->decodes, packed->decodes, mesh->layout->attribute_count * sizeof(Decode));
        object_assign(&mesh->source, source);
    }
    object_release(packed);
    object_release(source);
    return done;
}

static void widen_loose_box(Mesh *mesh, Box box) {
    for (int i = 0; i < 3; i++) {
        mesh->loose_box.min[i] = MIN(mesh->loose_box.min[i], box.min[i]);
        mesh->loose_box.max[i] = MAX(mesh->loose_box.max[i], box.max[i]);
    }
    mesh->loose_revision = mesh->revision;
}

bool mesh_patch(Mesh *mesh, const Mesh *patch, size_t first, size_t vertex_count, Error *error) {
    if (!check_new_size(mesh, vertex_count, error)) return false;
    if (has_bounds_encoding(mesh->layout)) return patch_and_repack(mesh, patch, first, vertex_count, error);
    Mesh *packed = conform(patch, mesh->layout, error), *source = NULL, *plain = NULL;
    bool ready = packed != NULL;
    if (ready && mesh->source)
        ready = (source = editable_source(mesh, true, error)) && (plain = conform(patch, source->layout, error)) &&
                make_writable(source, vertex_count, error);
    ready = ready && make_writable(mesh, vertex_count, error);
    if (ready) {
        /* Growth could leave zeroed vertices outside the patch. */
        bool widens = mesh->loose_revision == mesh->revision && vertex_count <= mesh->vertex_count &&
                      (packed->vertex_count < vertex_count / 2 || !layout_find(packed->layout, "position"));
        overwrite(mesh, packed, first, vertex_count);
        if (widens) widen_loose_box(mesh, mesh_box(packed));
        if (source) overwrite(source, plain, first, vertex_count);
        object_assign(&mesh->source, source);
    }
    object_release(packed);
    object_release(plain);
    object_release(source);
    return ready;
}

bool mesh_resize(Mesh *mesh, size_t vertex_count, Error *error) {
    Mesh *nothing = mesh_create(mesh->layout, 0, error);
    bool resized = nothing && mesh_patch(mesh, nothing, 0, vertex_count, error);
    object_release(nothing);
    return resized;
}
