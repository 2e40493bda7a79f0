/* What passes to and from the child process for KHR_draco_mesh_compression, in both C and C++.
 *
 * Its input is, for each primitive, a DracoJob, that job's DracoFields, and the compressed bytes. Its binary output is,
 * for each, a DracoResult, the interleaved vertices, and the indices. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* In place of a model's name, which always has an extension. */
#define DRACO_TASK "draco"

typedef struct {
    uint64_t size, field_count, stride;
    uint64_t index_size; /* in bytes; widened if the vertices need it */
} DracoJob;

/* One attribute, in the format of its accessor. */
typedef struct {
    uint64_t id, component_type, values, offset;
} DracoField;

typedef struct {
    uint64_t vertex_count, index_count, index_size;
} DracoResult;

#ifdef __cplusplus
extern "C" {
#endif

/* In the child: does every job. The result is NULL, or why not, which has "bad_alloc" in it for lack of memory. */
const char *draco_decode_all(FILE *input, FILE *output);

#ifdef __cplusplus
}
#endif
