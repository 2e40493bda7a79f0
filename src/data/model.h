/* A loaded model file. It never changes, so reloads share it; scripts get clones of its meshes. */
#pragma once

#include "base/array.h"
#include "data/mesh.h"
#include "data/texture.h"

typedef enum { MAP_BASE_COLOR, MAP_METALLIC_ROUGHNESS, MAP_NORMAL, MAP_OCCLUSION, MAP_EMISSIVE, MAP_COUNT } MapKind;
typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } AlphaMode;

typedef struct {
    Texture *texture;   /* NULL for none */
    int uv_set;         /* 0 is "uv", 1 is "uv1", and so on */
    float transform[9]; /* of the UVs; column-major */
} MaterialMap;

/* glTF's metallic-roughness material. Colours are linear. */
typedef struct {
    char name[NAME_SIZE];
    float base_color[4], emissive[3];
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    AlphaMode alpha_mode;
    bool double_sided, unlit;
    MaterialMap maps[MAP_COUNT];
} Material;

/* A mesh with its material: a glTF primitive. */
typedef struct {
    Mesh *mesh;
    int material; /* -1 for none */
} ModelPart;

typedef struct {
    char name[NAME_SIZE];
    int parent;                    /* an earlier node, or -1 */
    float matrix[16];              /* relative to the parent; column-major */
    size_t first_part, part_count; /* nodes may share parts */
} ModelNode;

typedef struct {
    Object object;
    ARRAY(ModelPart) parts; /* only those that the default scene shows */
    ARRAY(Material) materials;
    ARRAY(ModelNode) nodes;
    size_t triangles, lines, points; /* over every node */
    Box box;                         /* in world space, around the vertices that primitives use */
    bool srgb_colors;                /* "color" attributes are sRGB, as is usual outside glTF, and not linear */
} Model;
