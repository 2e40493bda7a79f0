#include "data/export.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "data/glsl_source.h"

enum { TEXT_FILE_COUNT = 4 };
static const char *const file_names[EXPORT_FILE_COUNT] = {"mesh.h",      "inputs.glsl",  "layout.lua",
                                                          "layout.json", "vertices.bin", "indices.bin"};

static bool check_prefix(const char *prefix, Error *error) {
    enum { LONGEST = 40 };
    size_t length = strlen(prefix);
    if (isalpha((unsigned char)prefix[0]) && string_identifier_length(prefix) == length && length <= LONGEST)
        return true;
    return FAIL(error, "export-prefix",
                "the prefix \"%.100s\" cannot start a name in C. Use a letter, then up to %d letters, digits and "
                "underscores.",
                prefix, LONGEST - 1);
}

bool export_path(char path[PATH_SIZE], const char *folder, size_t file, Error *error) {
    const char *separator = folder[0] && folder[strlen(folder) - 1] != '/' ? "/" : "";
    return snprintf(path, PATH_SIZE, "%s%s%s", folder, separator, file_names[file]) < PATH_SIZE ||
           FAIL(error, "limit", "the folder's path is longer than %d bytes.", PATH_SIZE);
}

static bool check_folder(const ExportRequest *request, Error *error) {
    for (size_t file = 0; file < EXPORT_FILE_COUNT; file++) {
        char path[PATH_SIZE];
        struct stat status;
        if (!export_path(path, request->folder, file, error)) return false;
        if (lstat(path, &status) != 0) continue;
        if (S_ISDIR(status.st_mode))
            return FAIL(error, "file-write", "cannot write \"%s\": it is a folder. Nothing was written.", path);
        if (!request->force)
            return FAIL(error, "file-exists",
                        "\"%s\" exists, so nothing was written. Choose another folder, or replace the files with "
                        "--force (force = true in Lua).",
                        path);
    }
    return true;
}

static bool same_places(const Layout *a, const Layout *b) {
    bool same = a->attribute_count == b->attribute_count && memcmp(a->strides, b->strides, sizeof a->strides) == 0;
    LAYOUT_EACH (each, a) {
        const Attribute *other = layout_find(b, each->name);
        same = same && other && other->format == each->format && other->encoding == each->encoding &&
               other->stream == each->stream && other->offset == each->offset;
    }
    return same;
}

static bool take_own_layout(Bundle *bundle, const ExportRequest *request, Error *error) {
    const Mesh *first = request->meshes[0];
    bundle->layout = first->layout;
    for (size_t i = 1; i < request->mesh_count; i++)
        if (!same_places(first->layout, request->meshes[i]->layout))
            return FAIL(error, "export-layout",
                        "the meshes \"%s\" and \"%s\" have different layouts. Give one for all, such as the one that "
                        "fit finds, or export a mesh at a time.",
                        first->name, request->meshes[i]->name);
    return true;
}

/* An attribute that no mesh has is a mistake in the layout, and nothing to fill in. */
static bool check_layout(Bundle *bundle, const ExportRequest *request, Error *error) {
    if (!request->mesh_count) return FAIL(error, "no-mesh", "there is no mesh to export.");
    if (!request->layout) return take_own_layout(bundle, request, error);
    for (size_t i = 0; i < request->layout->attribute_count; i++) {
        const char *name = request->layout->attributes[i].name;
        size_t owner = 0;
        while (owner < request->mesh_count - 1 && !layout_find(mesh_original(request->meshes[owner])->layout, name))
            owner++;
        if (!layout_require(mesh_original(request->meshes[owner])->layout, name, error)) return false;
    }
    return true;
}

static bool spell_names(Bundle *bundle, Error *error) {
    const Layout *layout = bundle->layout;
    LayoutDescription description;
    layout_describe(layout, &description);
    if (!(bundle->spelled = layout_create(&description, error))) return false;
    for (size_t i = 0; i < layout->attribute_count; i++) {
        Attribute *attribute = &bundle->spelled->attributes[i];
        char wanted[NAME_SIZE], *identifier = bundle->identifiers[i];
        glsl_identifier(wanted, attribute->name);
        memcpy(identifier, wanted, NAME_SIZE);
        for (int number = 2; glsl_find_attribute(bundle->spelled, identifier) != attribute; number++) {
            char numbered[NAME_SIZE];
            snprintf(numbered, sizeof numbered, "%.80s_%d", wanted, number);
            glsl_identifier(identifier, numbered);
            if (!glsl_find_attribute(bundle->spelled, identifier)) STRING_COPY(attribute->name, numbered);
        }
    }
    return true;
}

static bool pack_meshes(Bundle *bundle, const ExportRequest *request, Error *error) {
    if (!array_reserve(&bundle->ranges, request->mesh_count, error)) return false;
    for (size_t i = 0; i < request->mesh_count; i++) {
        Mesh *mesh = mesh_repack_filling(request->meshes[i], bundle->layout, error);
        if (!mesh) {
            error_prefix(error, "mesh \"%s\": ", request->meshes[i]->name);
            return false;
        }
        bundle->ranges.items[bundle->ranges.count++] = (ExportRange){mesh, bundle->vertex_count, bundle->index_count};
        bundle->vertex_count += mesh->vertex_count;
        bundle->index_count += mesh->index_count;
        if (mesh->indices) bundle->index_type = MAX(bundle->index_type, mesh->index_type);
        if (!mesh_check_vertex_count(bundle->vertex_count, error)) return false;
    }
    for (size_t stream = 0; stream < bundle->layout->stream_count; stream++) {
        /* Aligned for the widest component there is. */
        bundle->stream_offsets[stream] = (bundle->vertex_bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
        bundle->vertex_bytes = bundle->stream_offsets[stream] + bundle->vertex_count * bundle->layout->strides[stream];
    }
    return true;
}

static bool write_vertices(FILE *file, const void *context, Error *error) {
    (void)error;
    const Bundle *bundle = context;
    size_t written = 0;
    for (size_t stream = 0; stream < bundle->layout->stream_count; stream++) {
        for (; written < bundle->stream_offsets[stream]; written++) fputc(0, file);
        ARRAY_EACH (range, &bundle->ranges)
            written += fwrite(range->mesh->streams[stream]->bytes, 1, range->mesh->streams[stream]->size, file);
    }
    return true;
}

static bool write_indices(FILE *file, const void *context, Error *error) {
    (void)error;
    const Bundle *bundle = context;
    ARRAY_EACH (range, &bundle->ranges) {
        const Mesh *mesh = range->mesh;
        if (mesh->indices && mesh->index_type == bundle->index_type) {
            fwrite(mesh->indices->bytes, 1, mesh->indices->size, file);
            continue;
        }
        /* The low bytes of MESH_RESTART are the marker of any narrower type. */
        for (size_t i = 0; i < mesh->index_count; i++)
            for (int byte = 0; byte < 1 << bundle->index_type; byte++)
                putc_unlocked((uint8_t)(mesh_element(mesh, i) >> 8 * byte), file);
    }
    return true;
}

static bool write_files(const Bundle *bundle, const char *folder, Error *error) {
    Text texts[TEXT_FILE_COUNT] = {0};
    export_print_header(bundle, &texts[0]);
    glsl_inputs_write(bundle->spelled, &texts[1]);
    export_print_lua(bundle, &texts[2]);
    export_print_json(bundle, &texts[3]);
    char path[PATH_SIZE];
    bool done = true;
    for (size_t i = 0; done && i < TEXT_FILE_COUNT; i++) done = text_check(&texts[i], error);
    for (size_t i = 0; done && i < EXPORT_FILE_COUNT; i++)
        done = export_path(path, folder, i, error) &&
               (i < TEXT_FILE_COUNT
                    ? file_write(path, texts[i].chars, texts[i].length, error)
                    : file_write_with(path, i == TEXT_FILE_COUNT ? write_vertices : write_indices, bundle, error));
    for (size_t i = 0; i < TEXT_FILE_COUNT; i++) text_free(&texts[i]);
    return done;
}

bool export_write(const ExportRequest *request, Error *error) {
    Bundle bundle = {.layout = request->layout, .prefix = request->prefix ? request->prefix : "mesh"};
    bool done = check_prefix(bundle.prefix, error) && check_layout(&bundle, request, error) &&
                check_folder(request, error) && spell_names(&bundle, error) && pack_meshes(&bundle, request, error) &&
                write_files(&bundle, request->folder, error);
    ARRAY_EACH (range, &bundle.ranges) object_release(range->mesh);
    array_free(&bundle.ranges);
    object_release(bundle.spelled);
    return done;
}
