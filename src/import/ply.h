/* The parts of the PLY reader. It streams the file through a small window, straight into the mesh. */
#pragma once

#include "import/reader.h"

enum { PLY_WINDOW = 1 << 18, PLY_MAX_PROPERTIES = 1024 };

typedef enum { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

typedef struct {
    char name[NAME_SIZE];
    const Format *type;   /* one number, read as it is stored */
    const Format *length; /* the type of a list's length; NULL for a single number */
} PlyProperty;

typedef struct {
    char name[NAME_SIZE];
    size_t count;
    size_t first_property, property_count;
} PlyElement;

/* One corner of a face that has its own UVs or colour. */
typedef struct {
    uint32_t vertex;
    float uv[2];
    uint8_t color[4];
} PlyCorner;

typedef struct {
    uint32_t first_index, corner_count;
} PlyPolygon;

typedef struct {
    Import *import;
    const Source *file;
    char *window, *next, *end; /* a zero byte follows `end` */
    size_t offset;             /* of `end` in the file */
    char newline;              /* what ends a line: '\r' only where the file has no '\n' after it */
    int line;                  /* 0 within binary data */
    bool saw_extra_values;

    PlyEncoding encoding;
    ARRAY(PlyElement) elements;
    ARRAY(PlyProperty) properties;
    char texture[PATH_SIZE]; /* from "comment TextureFile" */
    size_t vertex_count;

    Mesh *mesh;
    ARRAY(uint32_t) triangles; /* of vertices, or of `corners` if there are any; polygons start as fans */
    ARRAY(PlyPolygon) polygons;
    ARRAY(PlyCorner) corners;
    bool corner_uvs, corner_colors;
    ARRAY(uint32_t) edges;
} Ply;

/* ---- ply_input.c ---- */

/* Puts `size` bytes, at most PLY_WINDOW, between `next` and `end`, or all that the file has left. */
bool ply_fill(Ply *ply, size_t size, Error *error);

/* The same, but a file that ends first is an error. */
bool ply_need(Ply *ply, size_t size, Error *error);

size_t ply_bytes_left(const Ply *ply);

/* Checks that the number is one that `type` can hold. */
bool ply_number(Ply *ply, const Format *type, double *number, Error *error);

/* The length of a list, checked against what the file has left. */
bool ply_length(Ply *ply, const PlyProperty *property, size_t *length, Error *error);

bool ply_skip(Ply *ply, const PlyProperty *property, Error *error);

/* Steps over blank lines, in an ASCII file. */
bool ply_start_row(Ply *ply, Error *error);
bool ply_end_row(Ply *ply, Error *error);

/* Names the row before the message, and is false. */
bool ply_blame(const PlyElement *element, size_t row, Error *error);

/* ---- ply_header.c ---- */

/* NumPy's default integers, which Python's writers pass on. No mesh can hold them, so they become doubles. */
extern const Format ply_int64, ply_uint64;

static inline bool ply_is_wide(const Format *type) { return type == &ply_int64 || type == &ply_uint64; }

/* Also checks that the file is long enough for the counts. */
bool ply_read_header(Ply *ply, Error *error);

const PlyProperty *ply_properties(const Ply *ply, const PlyElement *element);

/* The position among the element's properties of the first of these space-separated names, in any case; or -1. */
int ply_find(const Ply *ply, const PlyElement *element, const char *names, bool list);

/* ---- ply_vertices.c, ply_faces.c ---- */

bool ply_read_vertices(Ply *ply, const PlyElement *element, Error *error);

/* Reads faces, strips or edges, and steps over any other element. */
bool ply_read_primitives(Ply *ply, const PlyElement *element, Error *error);
