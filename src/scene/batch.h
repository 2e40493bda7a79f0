/* One group as one pass draws it: its wiring, its VAO, and the nodes in view with their instance records.
 * Each part is redone only when what it was made from has changed. */
#pragma once

#include "gpu/target.h"
#include "gpu/vao.h"
#include "scene/wiring.h"

typedef struct {
    size_t draw_calls, triangles, nodes_drawn, nodes_culled;
} FrameStats;

/* All that a batch needs of its pass for one frame. */
typedef struct {
    Scene *scene;
    const Values *values;
    const Target *target;
    PassValues built_ins;
    float planes[6][4];     /* of the view, facing in */
    float depth_plane[4];   /* gives the distance in front of the camera */
    uint64_t view_revision; /* of the planes */
} PassFrame;

struct Batch {
    uint64_t pass; /* its serial */
    Group *group;
    Program *program;

    Wiring wiring;
    uint64_t wired_stamp, wired_shader; /* what the wiring was planned for; 0 for nothing */
    uint32_t epoch;

    Vao *vao;
    const char *unannounced; /* why it was built, until batch_announce */
    uint64_t bound_stamp;
    size_t count, instance_count, triangles; /* of one node's draw */

    ARRAY(NodeId) visible; /* in drawing order */
    size_t culled;
    Buffer *records; /* one for each visible node, if the wiring has any */
    bool filled;     /* `visible` and `records` are right for the three below */
    uint64_t round, view_revision, values_revision;
    uint64_t spheres_revision; /* of the mesh when its nodes' spheres were worked out */
};

/* ---- batch.c ---- */

/* The group's batch for this pass, made if it has none. `override` replaces the group's program. */
Batch *batch_obtain(Group *group, uint64_t pass, Program *override, Error *error);
void batch_destroy(Batch *batch);

/* Validates, uploads the mesh and builds the VAO, as far as is needed. */
bool batch_bind(Batch *batch, const Scene *scene, const Values *pass_values, Error *error);

/* Emits `vao_built` if batch_bind built one. */
void batch_announce(Batch *batch);

/* Does that, and all else that could fail, so that batch_draw cannot. */
bool batch_prepare(Batch *batch, const PassFrame *frame, Error *error);

/* Draws `count` of the visible nodes in as few calls as their uniforms allow. */
void batch_draw(Batch *batch, const PassFrame *frame, size_t first, size_t count, FrameStats *stats);

/* ---- batch_fill.c ---- */

/* Chooses and orders the visible nodes, and writes the records that changed. */
bool batch_fill(Batch *batch, const PassFrame *frame, Error *error);

/* Whether the group is drawn after the rest, back to front. */
bool group_sorts_by_depth(const Group *group);

/* A number that is smaller for a node that is farther away. */
uint32_t depth_key(const PassFrame *frame, NodeId id);
