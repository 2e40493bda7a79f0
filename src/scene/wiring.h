/* Matches a shader's inputs and uniforms to their sources, by name. All validation of a mesh against a program is here.
 */
#pragma once

#include "scene/scene.h"

/* The built-ins that are the same for a whole pass. */
typedef struct {
    double view[16], projection[16], view_projection[16], camera_position[3], time, resolution[2], mouse[2];
} PassValues;

typedef enum { FROM_MODEL, FROM_NORMAL_MATRIX, FROM_NODE, FROM_VALUES, FROM_PASS, FROM_FLOATS, FROM_TEXTURE } Origin;

/* Copies one value into 32-bit words. */
typedef struct {
    Origin origin;
    const void *source; /* Values, floats or a Texture */
    size_t offset;      /* into the source's numbers */
    size_t count, word;
    const Variable *variable;
} Write;

typedef struct {
    const Variable *input;
    const Attribute *attribute; /* NULL: from the node's record, at `word` */
    bool per_instance;
    size_t word;
} Feed;

typedef struct {
    Mesh *mesh; /* the group's, or a copy of it with generated attributes */
    ARRAY(Feed) feeds;
    ARRAY(Write) record_writes; /* fill a node's record in the instance buffer */
    ARRAY(Write) shared_writes; /* uniforms that are the same for all its nodes */
    ARRAY(Write) node_writes;   /* uniforms that differ by node */
    size_t pose_writes;         /* how many of the record's, from the first, depend on where the node is */
    size_t record_words;
    const Variable *unfed_sampler; /* one that has no texture, if any */
    const Variable *unfed_uniform; /* one that is zero, which cannot be meant, if any */
    bool uses_model, uses_time, uses_mouse;
    bool records_use_pass; /* so they change with every frame */
} Wiring;

/* Plans the drawing of `group` with a program whose shader is, or is to be, `shader`. Free it even on failure. */
bool wiring_plan(Wiring *wiring, const Scene *scene, const Group *group, const Program *program, const Shader *shader,
                 const Values *pass_values, Error *error);

/* Adds a write to `node_writes` or `shared_writes`, by its origin. */
bool wiring_add_uniform_write(Wiring *wiring, Write write, Error *error);

void wiring_free(Wiring *wiring);

/* Carries out `count` writes for one node. */
void wiring_write(const Write *writes, size_t count, const Scene *scene, NodeId id, const PassValues *pass,
                  uint32_t *words);
