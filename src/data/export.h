/* Meshes in one layout, as files for another engine: their bytes, and the C, GLSL, Lua and JSON that describe them. */
#pragma once

#include "base/array.h"
#include "data/mesh.h"

typedef struct {
    const Mesh *const *meshes; /* what one of them lacks of the layout is filled in: see mesh_repack_filling */
    size_t mesh_count;
    Layout *layout;     /* NULL for the one that the meshes have */
    const char *folder; /* made if it is missing */
    const char *prefix; /* of every name in the C header; NULL is "mesh" */
    bool force;         /* replace files that exist */
} ExportRequest;

enum { EXPORT_FILE_COUNT = 6 };

/* The path of one of the files. */
bool export_path(char path[PATH_SIZE], const char *folder, size_t file, Error *error);

/* Packs and checks everything before it writes the first file. */
bool export_write(const ExportRequest *request, Error *error);

/* ---- For export_header.c and export_tables.c ---- */

/* One mesh's place in the files. Its indices count from its own first vertex. */
typedef struct {
    Mesh *mesh;
    size_t first_vertex, first_index;
} ExportRange;

typedef struct {
    Layout *layout;
    Layout *spelled; /* the same, renamed where two attributes would have one identifier */
    char identifiers[LAYOUT_MAX_ATTRIBUTES][NAME_SIZE];
    const char *prefix;
    ARRAY(ExportRange) ranges;
    size_t vertex_count, index_count;
    IndexType index_type;                      /* the widest that a mesh has */
    size_t stream_offsets[LAYOUT_MAX_STREAMS]; /* in vertices.bin, which holds one stream after another */
    size_t vertex_bytes;
} Bundle;

void export_print_header(const Bundle *bundle, Text *out);
void export_print_lua(const Bundle *bundle, Text *out);
void export_print_json(const Bundle *bundle, Text *out);
