/* Vertex array objects, and the draws that use them. */
#pragma once

#include "base/table.h"
#include "data/mesh.h"
#include "gpu/gpu.h"

enum { VAO_MAX_SLOTS = 32 };

/* One attribute slot, in GL's terms. It has no padding, so that it can be hashed and compared whole. */
typedef struct {
    int32_t location, enabled, size, type, normalized, integer, stride, divisor, buffer;
    int32_t offset;
} SlotState;

/* A zeroed one is empty. */
typedef struct {
    /* Serials of what it is for, and a hash of its buffers' serials, since GL reuses names. */
    uint64_t owners[2], buffers;
    int32_t element_buffer;
    uint32_t slot_count;
    SlotState slots[VAO_MAX_SLOTS];
} VaoDescription;

typedef struct {
    Object object;
    TableEntry entry;
    GpuName name;
    double built_at; /* by clock_now */
    uint64_t owners[2], buffers;
    int32_t element_buffer;
    size_t slot_count;
    SlotState slots[]; /* as GL reported them after the build */
} Vao;

/* Adds the slots from `location` for one attribute in a buffer that has been uploaded. */
void vao_describe(VaoDescription *description, int location, const Format *format, const Buffer *buffer, size_t stride,
                  size_t offset, size_t divisor);

void vao_describe_indices(VaoDescription *description, const Buffer *indices);

/* A new reference to the VAO for this description. `built` tells whether it had to be made. */
Vao *vao_obtain(const VaoDescription *description, bool *built, Error *error);

/* Draws a checked range of the mesh that the VAO was made for, with the program in use. */
void vao_draw(const Vao *vao, const Mesh *mesh, size_t first, size_t count, size_t instances);
