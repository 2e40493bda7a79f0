/* Turns what was touched since the last frame into world matrices and lists of changes. */
#include "scene/scene.h"

#include <math.h>

static inline Affine affine_from_pose(const Pose *pose) {
    float x = pose->rotation[0], y = pose->rotation[1], z = pose->rotation[2], w = pose->rotation[3];
    float s = 2 / (x * x + y * y + z * z + w * w), sx = pose->scale[0], sy = pose->scale[1], sz = pose->scale[2];
    return (Affine){{
        {sx * (1 - s * (y * y + z * z)), sx * s * (x * y + w * z), sx * s * (x * z - w * y)},
        {sy * s * (x * y - w * z), sy * (1 - s * (x * x + z * z)), sy * s * (y * z + w * x)},
        {sz * s * (x * z + w * y), sz * s * (y * z - w * x), sz * (1 - s * (x * x + y * y))},
        {pose->position[0], pose->position[1], pose->position[2]},
    }};
}

static inline Affine affine_multiply(const Affine *a, const Affine *b) {
    Affine product;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++)
            product.columns[column][row] =
                a->columns[0][row] * b->columns[column][0] + a->columns[1][row] * b->columns[column][1] +
                a->columns[2][row] * b->columns[column][2] + (column == 3 ? a->columns[3][row] : 0);
    return product;
}

static bool is_mirrored(const Affine *world) {
    const float *a = world->columns[0], *b = world->columns[1], *c = world->columns[2];
    return (double)a[0] * (b[1] * c[2] - b[2] * c[1]) + (double)a[1] * (b[2] * c[0] - b[0] * c[2]) +
               (double)a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

static void update_node(Scene *scene, NodeId id) {
    Node *node = &scene->nodes.items[id];
    Affine world = affine_from_pose(&node->pose);
    if (node->extra && node->extra->has_matrix) world = affine_multiply(&world, &node->extra->matrix);
    scene->worlds.items[id] = node->parent ? affine_multiply(&scene->worlds.items[node->parent], &world) : world;
    bool shown = !node->hidden && scene->nodes.items[node->parent].shown;
    if (shown != node->shown && node->group) node->group->rearranging = scene->rearranging = true;
    node->shown = shown;
    node->moved = false;
}

static void update_tree(Scene *scene, NodeId top) {
    for (NodeId id = top; id; id = scene_walk(scene, top, id, true)) update_node(scene, id);
}

static void update_worlds(Scene *scene) {
    const Node *nodes = scene->nodes.items;
    ARRAY_EACH (touched, &scene->touched) {
        NodeId top = *touched;
        /* A node under a moved parent is done in that parent's turn. */
        if (nodes[top].moved && !nodes[nodes[top].parent].moved) update_tree(scene, top);
    }
}

const Affine *scene_world(Scene *scene, NodeId id) {
    /* Only its ancestors, so that moving and reading each link of a chain in turn stays linear. */
    static NodeId stale[SCENE_MAX_DEPTH];
    size_t count = 0;
    for (NodeId each = id; scene->nodes.items[each].moved; each = scene->nodes.items[each].parent)
        stale[count++] = each;
    while (count) update_node(scene, stale[--count]);
    return &scene->worlds.items[id];
}

static void begin_round(const Scene *scene, Group *group) {
    if (group->round_stamp == scene->update_stamp) return;
    group->round_stamp = scene->update_stamp;
    group->round++;
    group->rearranged = group->revalued = false;
    group->changed.count = 0;
}

static bool record_change(Scene *scene, NodeId id, Error *error) {
    Node *node = &scene->nodes.items[id];
    if (!node->group) return true;
    if (is_mirrored(&scene->worlds.items[id]) != node->group->look.state.mirrored) {
        Look look = node->group->look;
        look.state.mirrored = !look.state.mirrored;
        if (!scene_set_look(scene, id, &look, NULL, error)) return false;
    }
    begin_round(scene, node->group);
    if (node->group->revaluing) node->group->revalued = true, node->group->revaluing = false;
    return array_push(&node->group->changed, id, error);
}

static bool tidy_groups(Scene *scene, Error *error) {
    bool fine = true;
    size_t kept = 0;
    ARRAY_EACH (each, &scene->groups) {
        Group *group = *each;
        if (group->rearranging && fine && (fine = group_tidy(scene, group, error))) {
            begin_round(scene, group);
            group->rearranged = true;
            group->rearranging = false;
        }
        if (group->members.count) scene->groups.items[kept++] = group;
        else group_destroy(scene, group);
    }
    scene->groups.count = kept;
    scene->rearranging = !fine;
    return fine;
}

bool scene_update(Scene *scene, Error *error) {
    update_worlds(scene);
    scene->update_stamp++;
    ARRAY_EACH (id, &scene->touched)
        if (!record_change(scene, *id, error)) return false;
    if (scene->rearranging && !tidy_groups(scene, error)) return false;
    ARRAY_EACH (id, &scene->touched) scene->nodes.items[*id].listed = false;
    scene->touched.count = 0;
    return true;
}

Box scene_box(Scene *scene) {
    update_worlds(scene);
    Box all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t id = 1; id < scene->nodes.count; id++) {
        const Node *node = &scene->nodes.items[id];
        if (!node->group || !node->shown) continue;
        Box box = mesh_box(node->group->look.mesh);
        float center[3], half[3];
        affine_transform_box(&scene->worlds.items[id], box, center, half);
        for (int i = 0; i < 3 && box.min[0] <= box.max[0]; i++)
            all.min[i] = fminf(all.min[i], center[i] - half[i]), all.max[i] = fmaxf(all.max[i], center[i] + half[i]);
    }
    return all;
}
