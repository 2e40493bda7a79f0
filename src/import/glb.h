/* The numbers of glTF that both reading and writing need. */
#pragma once

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "model files are read in place, as little-endian");

enum { GLB_MAGIC = 0x46546C67, GLB_JSON = 0x4E4F534A, GLB_BINARY = 0x004E4942 };
enum { GLTF_UINT16 = 5123, GLTF_UINT32 = 5125, GLTF_FLOAT = 5126 };
enum { GLTF_NEAREST = 9728, GLTF_LINEAR = 9729, GLTF_NEAREST_MIPMAP_NEAREST = 9984, GLTF_LINEAR_MIPMAP_LINEAR = 9987 };
enum { GLTF_REPEAT = 10497, GLTF_CLAMP = 33071, GLTF_MIRROR = 33648 };

typedef struct {
    uint32_t magic, version, size;
} GlbHeader;

typedef struct {
    uint32_t size, type;
} GlbChunk;
