/* assimp's meshes, triangulated, welded and interleaved. */
#include <cglm/vec3.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "data/mesh.h"
#include "data/polygon.h"
#include "import/assimp/convert.h"
#include "import/glb.h"

enum { MAX_COLUMNS = 16 }; /* what meshoptimizer welds at once */

typedef struct {
    struct meshopt_Stream columns[MAX_COLUMNS];
    char semantics[MAX_COLUMNS][24];
    size_t count, stride;
} Vertex;

/* All the indices in one list: triangles, then lines, then points. */
typedef struct {
    uint32_t *indices;
    size_t starts[4];
} Primitives;

static size_t kind_of(const struct aiFace *face) { return 3 - MIN(face->mNumIndices, 3); }

static size_t indices_of(const struct aiFace *face) {
    return face->mNumIndices > 3 ? 3 * ((size_t)face->mNumIndices - 2) : face->mNumIndices;
}

static void cut_polygon(const struct aiMesh *mesh, const struct aiFace *face, uint32_t *out) {
    double(*points)[3] = convert_allocate(face->mNumIndices * sizeof *points);
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        struct aiVector3D point = mesh->mVertices[face->mIndices[i]];
        points[i][0] = point.x, points[i][1] = point.y, points[i][2] = point.z;
    }
    polygon_triangulate((const double(*)[3])points, face->mNumIndices, out);
    for (size_t i = 0; i < indices_of(face); i++) out[i] = face->mIndices[out[i]];
    free(points);
}

static Primitives list_primitives(const struct aiMesh *mesh) {
    size_t counts[4] = {0};
    for (unsigned i = 0; i < mesh->mNumFaces; i++) counts[kind_of(&mesh->mFaces[i])] += indices_of(&mesh->mFaces[i]);
    if (!mesh->mNumFaces) counts[2] = mesh->mNumVertices;
    Primitives primitives = {.starts = {0, counts[0], counts[0] + counts[1], counts[0] + counts[1] + counts[2]}};
    primitives.indices = convert_allocate((primitives.starts[3] + 2) * sizeof(uint32_t));
    for (uint32_t i = 0; !mesh->mNumFaces && i < mesh->mNumVertices; i++) primitives.indices[i] = i;
    memcpy(counts, primitives.starts, sizeof counts);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        uint32_t *out = primitives.indices + counts[kind_of(face)];
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            if ((out[corner] = face->mIndices[corner]) >= mesh->mNumVertices)
                convert_fail("index-range", "mesh \"%s\": index %u is past its %u vertices.", mesh->mName.data,
                             out[corner], mesh->mNumVertices);
        if (face->mNumIndices > 3) cut_polygon(mesh, face, out);
        counts[kind_of(face)] += indices_of(face);
    }
    return primitives;
}

static bool has_direction(struct aiVector3D *normal) {
    float square = glm_vec3_norm2((vec3){normal->x, normal->y, normal->z});
    return square > 0 && isfinite(square);
}

/* STL writers leave normals zero, and assimp does so for the faces of an OBJ that name none. Those get their face's.
 * False if the mesh has no normal of its own. */
static bool mend_normals(struct aiMesh *mesh, const Primitives *primitives) {
    bool any = false;
    for (unsigned i = 0; mesh->mNormals && !any && i < mesh->mNumVertices; i++) any = has_direction(&mesh->mNormals[i]);
    for (size_t i = 0; any && i < primitives->starts[1]; i++) {
        struct aiVector3D *normal = &mesh->mNormals[primitives->indices[i]];
        if (has_direction(normal)) continue;
        vec3 corners[3], across;
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(corners[corner], &mesh->mVertices[primitives->indices[i - i % 3 + corner]], sizeof(vec3));
        glm_vec3_sub(corners[1], corners[0], corners[1]);
        glm_vec3_sub(corners[2], corners[0], corners[2]);
        glm_vec3_crossn(corners[1], corners[2], across);
        memcpy(normal, across, sizeof across);
    }
    return any;
}

static void add_column(Vertex *vertex, const char *semantic, int set, const void *data, size_t values, size_t stride) {
    if (vertex->count == MAX_COLUMNS) return;
    snprintf(vertex->semantics[vertex->count], sizeof *vertex->semantics, set < 0 ? "%s" : "%s_%d", semantic, set);
    vertex->columns[vertex->count++] = (struct meshopt_Stream){data, values * sizeof(float), stride};
    vertex->stride += values * sizeof(float);
}

static Vertex list_columns(struct aiMesh *mesh, bool normals) {
    Vertex vertex = {0};
    add_column(&vertex, "POSITION", -1, mesh->mVertices, 3, sizeof *mesh->mVertices);
    if (normals) add_column(&vertex, "NORMAL", -1, mesh->mNormals, 3, sizeof *mesh->mNormals);
    for (int set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set]; set++) {
        /* assimp's v starts at the bottom of the picture. */
        for (unsigned i = 0; i < mesh->mNumVertices; i++)
            mesh->mTextureCoords[set][i].y = 1 - mesh->mTextureCoords[set][i].y;
        add_column(&vertex, "TEXCOORD", set, mesh->mTextureCoords[set], 2, sizeof **mesh->mTextureCoords);
    }
    for (int set = 0; set < AI_MAX_NUMBER_OF_COLOR_SETS && mesh->mColors[set]; set++)
        add_column(&vertex, "COLOR", set, mesh->mColors[set], 4, sizeof **mesh->mColors);
    return vertex;
}

static json_t *add_accessor(Output *output, int view, size_t offset, int component_type, size_t values, size_t count) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return json_integer(
        output_add(output, "accessors",
                   json_pack("{s:i, s:I, s:i, s:s, s:I}", "bufferView", view, "byteOffset", (json_int_t)offset,
                             "componentType", component_type, "type", types[values - 1], "count", (json_int_t)count)));
}

static json_t *write_vertices(Output *output, const Vertex *vertex, const uint32_t *remap, size_t old_count,
                              size_t count) {
    char *bytes = convert_allocate(count * vertex->stride);
    for (size_t i = 0; i < old_count; i++) {
        if (remap[i] == UINT32_MAX) continue;
        char *out = bytes + remap[i] * vertex->stride;
        for (const struct meshopt_Stream *column = vertex->columns; column < vertex->columns + vertex->count; column++)
            out = mempcpy(out, (const char *)column->data + i * column->stride, column->size);
    }
    int view = output_view(output, bytes, count * vertex->stride, vertex->stride);
    free(bytes);
    json_t *attributes = json_object();
    for (size_t i = 0, offset = 0; i < vertex->count; offset += vertex->columns[i++].size)
        json_object_set_new(
            attributes, vertex->semantics[i],
            add_accessor(output, view, offset, GLTF_FLOAT, vertex->columns[i].size / sizeof(float), count));
    return attributes;
}

static json_t *write_indices(Output *output, uint32_t *indices, size_t count, size_t vertex_count) {
    bool narrow = vertex_count <= UINT16_MAX;
    for (size_t i = 0; narrow && i < count; i++) memcpy((char *)indices + 2 * i, &(uint16_t){(uint16_t)indices[i]}, 2);
    int view = output_view(output, indices, count * (narrow ? 2 : 4), 0);
    return add_accessor(output, view, 0, narrow ? GLTF_UINT16 : GLTF_UINT32, 1, count);
}

json_t *convert_mesh(Output *output, struct aiMesh *mesh, int material) {
    static const Mode modes[] = {MODE_TRIANGLES, MODE_LINES, MODE_POINTS};
    json_t *list = json_array();
    if (!mesh->mVertices) return list;
    Primitives primitives = list_primitives(mesh);
    size_t total = primitives.starts[3];
    if (!total) return list;
    Vertex vertex = list_columns(mesh, mend_normals(mesh, &primitives));
    /* meshoptimizer wants whole triangles. */
    for (; total % 3; total++) primitives.indices[total] = primitives.indices[0];
    uint32_t *remap = convert_allocate(mesh->mNumVertices * sizeof *remap);
    size_t count = meshopt_generateVertexRemapMulti(remap, primitives.indices, total, mesh->mNumVertices,
                                                    vertex.columns, vertex.count);
    meshopt_remapIndexBuffer(primitives.indices, primitives.indices, total, remap);
    json_t *attributes = write_vertices(output, &vertex, remap, mesh->mNumVertices, count);
    for (size_t kind = 0; kind < 3; kind++) {
        size_t start = primitives.starts[kind], length = primitives.starts[kind + 1] - start;
        if (!length) continue;
        json_array_append_new(list,
                              json_pack("{s:O, s:o, s:i, s:o*}", "attributes", attributes, "indices",
                                        write_indices(output, primitives.indices + start, length, count), "mode",
                                        (int)modes[kind], "material", material < 0 ? NULL : json_integer(material)));
    }
    free(remap);
    free(primitives.indices);
    return list;
}
