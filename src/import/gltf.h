/* The parts of the glTF reader. Only what the default scene uses is read, straight from the file into mesh buffers. */
#pragma once

#include <jansson.h>

#include "import/draco.h"
#include "import/reader.h"

/* The fallback of a number that must be there. */
#define GLTF_REQUIRED SIZE_MAX

/* The view that holds all that Draco has decoded. */
#define GLTF_DRACO_VIEW (SIZE_MAX - 1)

/* Some bytes of a source. */
typedef struct {
    const Source *source;
    size_t offset, size;
} Span;

typedef struct {
    size_t index;
    const json_t *json;
    Storage storage;
    bool normalized;
    size_t rows, columns;
    size_t size;           /* of one element, in bytes */
    size_t count;          /* may be lowered before reading */
    size_t view;           /* SIZE_MAX for none */
    size_t offset, stride; /* in the view */
} Accessor;

typedef struct {
    TableEntry entry;
    size_t key[3];
    Buffer *buffer;
} CachedBuffer;

typedef struct {
    bool read;
    size_t first_part, part_count;
    size_t first_draco; /* its first item of `draco_parts` */
} GltfMesh;

typedef struct {
    DracoResult result;
    size_t offset, stride; /* of its vertices */
} DracoPart;

typedef struct {
    Import *import;
    Model *model;
    const json_t *root;
    Span binary; /* a GLB's chunk; no source if there is none */

    /* One for each item of the file's list, filled in when it is first needed. */
    Source *buffers, *decoded_views;
    GltfMesh *meshes;
    int *materials;     /* the position in the model plus one */
    Texture **textures; /* two each: linear and sRGB */
    Image **images;

    Source *open_buffer; /* only one file is kept open, since a model may have thousands */
    ARRAY(CachedBuffer *) cached;
    Table cached_by_key;
    Source draco;
    ARRAY(DracoPart) draco_parts; /* in the file's order */
} Gltf;

/* ---- gltf.c ---- */

/* Reads a parsed file into `model`. */
bool gltf_read_document(Import *import, const json_t *root, Span binary, Model *model, Error *error);

/* ---- gltf_json.c ---- */

/* Mends in place two faults of exporters: NaN or infinity, as in an accessor's "min", and names that are not UTF-8.
 * The parser's `fault` tells which to look for. False if nothing changed. */
bool gltf_mend_text(char *text, const char *end, enum json_error_code fault);

/* Some exporters write null for a key that should be absent. */
void gltf_drop_nulls(json_t *json);

size_t gltf_count(const Gltf *gltf, const char *list);

/* The object that `reference`, a JSON number, picks from the top-level `list`. `index` may be NULL. */
const json_t *gltf_item(const Gltf *gltf, const char *list, const json_t *reference, size_t *index, Error *error);

/* A whole number from 0 to 2^40, so that sums, and products with a stride, cannot overflow. */
bool gltf_size(const json_t *object, const char *key, size_t fallback, size_t *size, Error *error);

/* A number, or a list of `count` above 1. If the key is absent, `numbers` stay as they are. */
bool gltf_numbers(const json_t *object, const char *key, float *numbers, size_t count, Error *error);

/* Fails if the key is there and is not a list. */
bool gltf_check_list(const json_t *object, const char *key, Error *error);

/* "" if it is absent or not a string. */
const char *gltf_string(const json_t *object, const char *key);

const json_t *gltf_extension(const json_t *object, const char *name);

/* Puts `list[index]: ` before the message, and is false. */
bool gltf_blame(const char *list, size_t index, Error *error);

/* ---- gltf_buffers.c ---- */

/* The bytes of a buffer view, decompressed. The span lasts until the next call. */
bool gltf_view(Gltf *gltf, size_t view, Span *span, Error *error);

/* A copy from memory_allocate of the view that `reference` names. */
uint8_t *gltf_view_bytes(Gltf *gltf, const json_t *reference, size_t *size, Error *error);

/* ---- gltf_accessors.c ---- */

/* Checks that the accessor lies within its view. */
bool gltf_accessor(Gltf *gltf, const json_t *reference, Accessor *accessor, Error *error);

/* The same, for one that must hold indices. */
bool gltf_indices(Gltf *gltf, const json_t *reference, Accessor *indices, Error *error);

/* Whether the view's bytes can be a stream as they are. */
bool gltf_accessor_is_direct(const Accessor *accessor);

/* The Gltf owns these buffers, and gives the same one to all who ask for the same bytes. The first has the accessor's
 * stride and whatever lies between its elements. The second has the elements alone, with sparse values in place. */
Buffer *gltf_accessor_strided(Gltf *gltf, const Accessor *accessor, Error *error);
Buffer *gltf_accessor_tight(Gltf *gltf, const Accessor *accessor, Error *error);

/* ---- gltf_attributes.c ---- */

typedef struct {
    const char *semantic; /* the name in the file */
    char name[NAME_SIZE];
    const Format *format;
    Accessor accessor;
} GltfAttribute;

typedef struct {
    GltfAttribute items[IMPORT_MAX_ATTRIBUTES];
    size_t count, vertex_count;
} GltfAttributes;

/* The attributes of a primitive that has a POSITION, with that first. */
bool gltf_attributes(Gltf *gltf, const json_t *primitive, GltfAttributes *attributes, Error *error);

/* A mesh of the first `vertex_count` vertices, laid out as the file has them. It reorders `attributes`. */
Mesh *gltf_vertices(Gltf *gltf, GltfAttributes *attributes, Error *error);

/* ---- gltf_meshes.c, gltf_materials.c, gltf_nodes.c, gltf_draco.c ---- */

/* Adds the mesh's primitives to the model, once. */
const GltfMesh *gltf_mesh(Gltf *gltf, size_t index, Error *error);

/* Adds the material to the model, once. No reference gives -1. */
bool gltf_material(Gltf *gltf, const json_t *reference, int *material, Error *error);

bool gltf_read_scene(Gltf *gltf, Error *error);

/* Whether the primitive's vertices exist only in Draco's form. */
bool gltf_needs_draco(const Gltf *gltf, const json_t *primitive);

/* Points the compressed attributes, and `indices`, at the decoded bytes of the `position`th primitive of the mesh that
 * needs Draco. The indices are those of triangles; a point cloud has none. */
bool gltf_draco_accessors(Gltf *gltf, size_t mesh, size_t position, const json_t *primitive, GltfAttributes *attributes,
                          Accessor *indices, Error *error);
