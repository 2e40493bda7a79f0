/* Meshes on the CPU: the truth, of which GL buffers are a cache. Per-instance data is a mesh too, with no indices.
 * A function that fails leaves the mesh as it was, unless it says otherwise. Errors do not name the mesh. */
#pragma once

#include "data/buffer.h"
#include "data/encoding.h"

#define MESH_MAX_VERTICES ((size_t)1 << 28)
#define MESH_MAX_INDICES ((size_t)1 << 30)

/* The marker in a list of 32-bit indices that starts a new strip, fan or loop. */
#define MESH_RESTART UINT32_MAX

/* Vertices that a loop over mesh_read or mesh_write should take at a time, to stay in the CPU's cache. */
enum { MESH_CHUNK = 256 };

/* The numbers are GL's, and glTF's. */
typedef enum {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
} Mode;
extern const char *const mode_names[]; /* NULL-terminated */

/* An index takes 1 << type bytes. */
typedef enum { INDEX_UINT8, INDEX_UINT16, INDEX_UINT32, INDEX_AUTOMATIC } IndexType;
extern const char *const index_type_names[]; /* NULL-terminated */

/* Empty while min is above max. */
typedef struct {
    float min[3], max[3];
} Box;

typedef struct Mesh {
    Object object;
    char name[NAME_SIZE];
    Layout *layout;
    Buffer *streams[LAYOUT_MAX_STREAMS];
    size_t vertex_count;

    Buffer *indices; /* NULL draws the vertices in order */
    IndexType index_type;
    size_t index_count;
    size_t vertices_needed; /* the largest index plus one */
    Mode mode;              /* set this and `restart` before the indices */
    bool restart;

    Usage usage;
    bool imported;       /* from a model file: normals and tangents are generated if a shader asks for them */
    struct Mesh *source; /* the same vertices at full precision, with no indices; NULL unless it was repacked */
    void *model;         /* the Model that it came from, if a script took it from one; keeps that in the asset cache */
    uint64_t revision;   /* of the last change */

    uint64_t lineage, lineage_revision; /* see mesh_reuse.h */
    struct Mesh *cached;                /* what mesh_derive made it from; keeps that in the asset cache */

    Box box; /* see mesh_box */
    uint64_t box_revision;
    Box loose_box; /* see mesh_loose_box */
    uint64_t loose_revision;
    Decode decodes[]; /* one for each attribute */
} Mesh;

/* ---- mesh.c ---- */

bool mesh_check_vertex_count(size_t vertex_count, Error *error);

/* Triangles, with `vertex_count` zeroed vertices. */
Mesh *mesh_create(Layout *layout, size_t vertex_count, Error *error);

/* The same, for a caller that writes every attribute of every vertex: only padding is sure to be zero. */
Mesh *mesh_create_to_fill(Layout *layout, size_t vertex_count, Error *error);

/* Triangles over one buffer for each stream, which it shares. */
Mesh *mesh_from_streams(Layout *layout, Buffer *const *streams, Error *error);

/* Shares all bytes until one of the two changes. */
Mesh *mesh_clone(const Mesh *mesh, Error *error);

/* Gives `mesh` the name, mode, usage, origin and indices of `other`, which has as many vertices. */
void mesh_copy_topology(Mesh *mesh, const Mesh *other);

/* The mesh that holds the values at full precision: the source, or else the mesh itself. */
const Mesh *mesh_original(const Mesh *mesh);

/* Bytes of vertices and indices, as the GPU holds them. */
size_t mesh_byte_size(const Mesh *mesh);

/* The box around every vertex's "position". Empty if there is no such attribute. Cached. */
Box mesh_box(Mesh *mesh);

/* A box that holds that one. A small patch only widens it, and so costs no pass over the whole mesh. */
Box mesh_loose_box(Mesh *mesh);

/* ---- mesh_vertices.c ---- */

const Decode *mesh_decode(const Mesh *mesh, const Attribute *attribute);

/* Where the attribute of one vertex is stored. */
uint8_t *mesh_bytes_at(const Mesh *mesh, const Attribute *attribute, size_t vertex);

/* Decodes `count` vertices from `first` into rows of `width` numbers, at least attribute_values of them.
 * What the attribute lacks is filled in as GL does, from 0, 0, 0, 1. */
void mesh_read(const Mesh *mesh, const Attribute *attribute, size_t first, size_t count, double *values, size_t width);

/* The same from any bytes, `stride` apart. */
void attribute_unpack(const Attribute *attribute, const Decode *decode, const uint8_t *bytes, size_t stride,
                      size_t count, double *values, size_t width);

/* The lowest and highest of each of the attribute's first four values, without NaN. Empty, lowest is the greater. */
void mesh_range(const Mesh *mesh, const Attribute *attribute, double lowest[4], double highest[4]);

/* Encodes and packs rows that are `stride` numbers apart into a mesh that is being built: one that nobody shares or
 * has drawn. Encoding overwrites `values`. On failure part may be written. */
bool mesh_write(Mesh *mesh, const Attribute *attribute, size_t first, size_t count, double *values, size_t stride,
                Error *error);

/* A new mesh in `layout`, from the full-precision values of the attributes with the same names.
 * To make a mesh in any layout, fill one in its layout_lossless and repack that. */
Mesh *mesh_repack(const Mesh *mesh, Layout *layout, Error *error);

/* The same, but an attribute that the mesh lacks is no error: it gets 0, 0, 0, 1, or white if it is "color". */
Mesh *mesh_repack_filling(const Mesh *mesh, Layout *layout, Error *error);

/* A new mesh with the same layout, name and mode, whose vertex i is vertex `order[i]`. It has no indices or source. */
Mesh *mesh_gather(const Mesh *mesh, const uint32_t *order, size_t count, Error *error);

/* ---- mesh_edit.c ---- */

/* New vertices are zero. Fails if an index would be left past the end. */
bool mesh_resize(Mesh *mesh, size_t vertex_count, Error *error);

/* Copies `patch` over the vertices from `first`, and leaves `vertex_count` vertices, enough to hold it. `patch` has
 * the mesh's layout, or only some of its attributes, in any formats. */
bool mesh_patch(Mesh *mesh, const Mesh *patch, size_t first, size_t vertex_count, Error *error);

/* ---- mesh_indices.c ---- */

/* Checks indices that are already packed as `type`, and shares them. The restart marker is the type's largest number.
 */
bool mesh_set_index_buffer(Mesh *mesh, Buffer *indices, IndexType type, Error *error);

/* Checks and packs a list. INDEX_AUTOMATIC takes 16 bits where they do. */
bool mesh_set_indices(Mesh *mesh, const uint32_t *indices, size_t count, IndexType type, Error *error);

/* Like mesh_set_indices with INDEX_AUTOMATIC, but takes over a block from memory_allocate, even on failure. */
bool mesh_adopt_indices(Mesh *mesh, uint32_t *indices, size_t count, Error *error);

/* For a mesh that is being built: its revision stays. */
void mesh_drop_indices(Mesh *mesh);

/* Indices, or vertices if it has none: what a draw range counts. */
size_t mesh_element_count(const Mesh *mesh);

/* The vertex of one element, or MESH_RESTART. */
uint32_t mesh_element(const Mesh *mesh, size_t position);

/* Whether `count` elements from `first` exist and make whole primitives. */
bool mesh_check_range(const Mesh *mesh, size_t first, size_t count, Error *error);

/* The points, lines or triangles in a valid range. */
size_t mesh_primitive_count(const Mesh *mesh, size_t first, size_t count);

uint32_t index_type_largest(IndexType type);

/* 1, 2 or 3. */
size_t mode_corners(Mode mode);
