/* The tree: adding, removing and marking nodes. */
#include "scene/scene.h"

#include <string.h>

static void destroy(void *self) {
    Scene *scene = self;
    ARRAY_EACH (node, &scene->nodes) memory_free(node->numbers), memory_free(node->extra);
    ARRAY_EACH (group, &scene->groups) group_destroy(scene, *group);
    array_free(&scene->groups);
    array_free(&scene->nodes);
    array_free(&scene->worlds);
    array_free(&scene->spheres);
    array_free(&scene->touched);
}

static bool add_slot(Scene *scene, Error *error) {
    size_t count = scene->nodes.count + 1;
    if (!array_reserve(&scene->touched, count, error) || !array_resize(&scene->worlds, count, error)) return false;
    return array_push(&scene->nodes, (Node){.pose = POSE_IDENTITY}, error);
}

Scene *scene_create(Error *error) {
    Scene *scene = object_create(sizeof *scene, destroy, error);
    if (!scene || !add_slot(scene, error)) {
        object_release(scene);
        return NULL;
    }
    scene->nodes.items[0].shown = true;
    scene->worlds.items[0] = (Affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    scene->background[3] = 1;
    return scene;
}

void scene_touch(Scene *scene, NodeId id) {
    Node *node = &scene->nodes.items[id];
    if (node->listed) return;
    node->listed = true;
    scene->touched.items[scene->touched.count++] = id;
}

NodeId scene_walk(const Scene *scene, NodeId top, NodeId id, bool into_children) {
    const Node *nodes = scene->nodes.items;
    if (into_children && nodes[id].first_child) return nodes[id].first_child;
    while (id != top && !nodes[id].next) id = nodes[id].parent;
    return id == top ? 0 : nodes[id].next;
}

void scene_note_move(Scene *scene, NodeId id) {
    revision_next();
    for (NodeId each = id; each;) {
        bool fresh = !scene->nodes.items[each].moved;
        scene->nodes.items[each].moved = true;
        scene_touch(scene, each);
        each = scene_walk(scene, id, each, fresh);
    }
}

static bool make_extra(Node *node, const NodeDescription *description, Error *error) {
    if (!description->name && !description->matrix) return true;
    const char *name = description->name ? description->name : "";
    size_t size = strlen(name) + 1;
    node->extra = memory_allocate(1, sizeof(NodeExtra) + size, error);
    if (!node->extra) return false;
    memcpy(node->extra->name, name, size);
    node->extra->has_matrix = description->matrix != NULL;
    for (size_t i = 0; description->matrix && i < 4; i++)
        memcpy(node->extra->matrix.columns[i], description->matrix + i * 4, 3 * sizeof(float));
    return true;
}

static NodeId take_slot(Scene *scene, NodeId parent, Error *error) {
    NodeId id = scene->first_free;
    if (scene->node_count == SCENE_MAX_NODES)
        error_set(error, "limit", "a scene can have at most %d nodes.", SCENE_MAX_NODES);
    else if (scene->nodes.items[parent].depth == SCENE_MAX_DEPTH)
        error_set(error, "limit", "nodes can be nested at most %d deep.", SCENE_MAX_DEPTH);
    else if (id) return scene->first_free = scene->nodes.items[id].next, id;
    else if (add_slot(scene, error)) return (NodeId)scene->nodes.count - 1;
    return 0;
}

NodeId scene_add(Scene *scene, NodeId parent, const NodeDescription *description, Error *error) {
    NodeId id = take_slot(scene, parent, error);
    if (!id) return 0;
    Node *nodes = scene->nodes.items, *node = &nodes[id];
    *node = (Node){
        .pose = description->pose,
        .parent = parent,
        .next = nodes[parent].first_child,
        .generation = node->generation,
        .order = ++scene->next_order & 0xFFFFFFFFFF,
        .depth = (uint16_t)(nodes[parent].depth + 1),
        .listed = node->listed,
        .hidden = description->hidden,
    };
    if (node->next) nodes[node->next].previous = id;
    nodes[parent].first_child = id;
    scene->node_count++;
    scene_note_move(scene, id);
    if (make_extra(node, description, error) &&
        scene_set_look(scene, id, &description->look, description->values, error))
        return id;
    scene_remove(scene, id);
    return 0;
}

static void remove_leaf(Scene *scene, NodeId id) {
    Node *nodes = scene->nodes.items, *node = &nodes[id];
    if (node->next) nodes[node->next].previous = node->previous;
    if (node->previous) nodes[node->previous].next = node->next;
    else nodes[node->parent].first_child = node->next;
    scene_leave_group(scene, id);
    memory_free(node->numbers);
    memory_free(node->extra);
    *node = (Node){.next = scene->first_free, .generation = node->generation + 1, .listed = node->listed};
    scene->first_free = id;
    scene->node_count--;
}

void scene_remove(Scene *scene, NodeId id) {
    const Node *nodes = scene->nodes.items;
    for (NodeId at = id; nodes[id].first_child;) {
        while (nodes[at].first_child) at = nodes[at].first_child;
        NodeId parent = nodes[at].parent;
        remove_leaf(scene, at);
        at = parent;
    }
    if (id) remove_leaf(scene, id);
    revision_next();
}
