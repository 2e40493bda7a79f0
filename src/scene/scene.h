/* A retained tree of nodes in flat arrays. Nodes that draw alike share a Group, so that what a frame costs depends on
 * the groups and on what changed, not on the nodes. */
#pragma once

#include "data/mesh.h"
#include "gpu/state.h"
#include "scene/affine.h"
#include "scene/program.h"

enum { SCENE_MAX_NODES = 1 << 24, SCENE_MAX_DEPTH = 65535 };

/* The root is node 0. It is nobody's child or sibling, so in those links 0 means none. */
typedef uint32_t NodeId;

/* "All that there is", as a count. */
#define COUNT_ALL SIZE_MAX

typedef struct {
    float position[3], rotation[4], scale[3];
} Pose;

#define POSE_IDENTITY ((Pose){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

/* What a node draws, and how. It is hashed and compared as bytes. */
typedef struct {
    Mesh *mesh, *instances;
    Program *program;
    size_t first, count, instance_count;
    RenderState state;
    uint8_t padding[2];
} Look;

typedef struct {
    float center[3], radius;
} Sphere;

typedef struct Batch Batch;

typedef struct {
    TableEntry entry;
    Look look;
    Values shape; /* the names, sizes and textures of its nodes' values */
    char *file;   /* where a script first asked for it */
    int line;

    ARRAY(NodeId) members; /* in the order of adding after scene_update; until then a 0 is one that left */
    size_t sorted_count;   /* how many from the start are in that order */
    bool revaluing;        /* a member's values changed */
    bool rearranging;      /* members came, went, hid or showed */

    /* What scene_update found in the latest round of changes. */
    uint64_t round, round_stamp;
    bool rearranged, revalued;
    ARRAY(NodeId) changed;

    ARRAY(Batch *) batches; /* one for each pass that draws it */
} Group;

/* What few nodes have. */
typedef struct {
    bool has_matrix;
    Affine matrix; /* applied before the pose */
    char name[];
} NodeExtra;

typedef struct {
    Pose pose;
    NodeId parent, first_child, next, previous;
    uint32_t generation; /* of the slot: it moves on when the node is removed */
    uint32_t member;     /* its place among the group's members */
    uint64_t order : 40, depth : 16;
    bool moved : 1;  /* its world matrix is stale, and so are its descendants' */
    bool listed : 1; /* in the scene's list of touched nodes */
    bool hidden : 1; /* by its own setting */
    bool shown : 1;  /* neither it nor an ancestor is hidden */
    Group *group;    /* NULL if it draws nothing */
    double *numbers; /* its values, in the group's shape */
    NodeExtra *extra;
} Node;

typedef struct {
    Object object;
    ARRAY(Node) nodes;
    ARRAY(Affine) worlds;
    ARRAY(Sphere) spheres; /* around the nodes that are culled or sorted by depth; kept by their batches */
    ARRAY(NodeId) touched; /* has room for every node, so that setters never allocate */
    NodeId first_free;
    size_t node_count; /* without the root */
    uint64_t next_order, update_stamp;
    ARRAY(Group *) groups; /* in the order of making */
    Table groups_by_look;
    bool rearranging;
    float background[4];
} Scene;

typedef struct {
    Pose pose;
    const float *matrix; /* 16 numbers, or NULL */
    Look look;           /* with no mesh it draws nothing */
    const Values *values;
    const char *name;
    bool hidden;
} NodeDescription;

/* ---- scene.c ---- */

Scene *scene_create(Error *error);

/* 0 on failure. */
NodeId scene_add(Scene *scene, NodeId parent, const NodeDescription *description, Error *error);

/* With all of its descendants. The root only loses its children. */
void scene_remove(Scene *scene, NodeId id);

/* The node after `id` in a walk of the tree under `top`, parents first; 0 at the end. */
NodeId scene_walk(const Scene *scene, NodeId top, NodeId id, bool into_children);

/* Call after changing a node's pose or `hidden`. */
void scene_note_move(Scene *scene, NodeId id);

/* Lists the node for the next scene_update. */
void scene_touch(Scene *scene, NodeId id);

/* ---- group.c ---- */

/* Whether the look's ranges fit its mesh and instances. Gives the counts with COUNT_ALL resolved. */
bool look_check(const Look *look, size_t *count, size_t *instance_count, Error *error);

/* Changes what a node draws. `values` replaces its values; NULL keeps them. */
bool scene_set_look(Scene *scene, NodeId id, const Look *look, const Values *values, Error *error);

/* For a node that draws. Allocates only if the value is new to the node, or has a new size or texture. */
bool scene_set_value(Scene *scene, NodeId id, const char *name, Value value, Error *error);

void scene_leave_group(Scene *scene, NodeId id);

/* Closes the gaps among a group's members, and puts them in order. */
bool group_tidy(Scene *scene, Group *group, Error *error);
void group_destroy(Scene *scene, Group *group);

/* ---- scene_update.c ---- */

/* One node's world matrix, up to date. */
const Affine *scene_world(Scene *scene, NodeId id);

/* Brings every world matrix up to date, then starts a new round in each group that changed. */
bool scene_update(Scene *scene, Error *error);

/* The box around all that is shown, without regard to explicit instances. */
Box scene_box(Scene *scene);
