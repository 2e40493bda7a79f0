/* The node tree of the default scene. */
#include "import/gltf.h"

/* Nodes may share meshes, so a short file could otherwise ask for billions of draws. */
#define MAX_PARTS_SHOWN ((size_t)1 << 24)

typedef struct {
    size_t parent; /* plus one; 0 for none */
    size_t walk;   /* the search for cycles that came by, plus one */
    bool added;
} NodeLinks;

typedef struct {
    Gltf *gltf;
    NodeLinks *links;
    size_t parts_shown;
} Tree;

static const json_t *node_at(const Gltf *gltf, size_t index) {
    return json_array_get(json_object_get(gltf->root, "nodes"), index);
}

static bool link_children(Tree *tree, size_t parent, Error *error) {
    const json_t *node = node_at(tree->gltf, parent), *reference;
    size_t position, child;
    if (!json_is_object(node)) return FAIL(error, "model-invalid", "it is not a JSON object.");
    if (!gltf_check_list(node, "children", error)) return false;
    json_array_foreach(json_object_get(node, "children"), position, reference) {
        if (!gltf_item(tree->gltf, "nodes", reference, &child, error)) return false;
        if (tree->links[child].parent)
            return FAIL(error, "model-cycle", "nodes[%zu] is already a child of nodes[%zu]. Nodes must form a tree.",
                        child, tree->links[child].parent - 1);
        tree->links[child].parent = parent + 1;
    }
    return true;
}

static bool check_tree(Tree *tree, Error *error) {
    size_t count = gltf_count(tree->gltf, "nodes");
    for (size_t i = 0; i < count; i++)
        if (!link_children(tree, i, error)) return gltf_blame("nodes", i, error);
    for (size_t walk = 1; walk <= count; walk++) {
        size_t node = walk;
        for (; node && !tree->links[node - 1].walk; node = tree->links[node - 1].parent)
            tree->links[node - 1].walk = walk;
        if (node && tree->links[node - 1].walk == walk)
            return FAIL(error, "model-cycle", "nodes[%zu] is its own ancestor. Nodes must form a tree.", node - 1);
    }
    return true;
}

static bool read_transform(const json_t *json, float matrix[16], Error *error) {
    if (json_object_get(json, "matrix")) return gltf_numbers(json, "matrix", matrix, 16, error);
    float translation[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (!gltf_numbers(json, "translation", translation, 3, error) ||
        !gltf_numbers(json, "rotation", rotation, 4, error) || !gltf_numbers(json, "scale", scale, 3, error))
        return false;
    /* Not cglm's, which rescales the quaternion: one that is not quite a unit should give what other viewers show. */
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double axes[3][3] = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                         {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                         {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) matrix[4 * column + row] = (float)(axes[column][row] * scale[column]);
        matrix[12 + column] = translation[column];
    }
    return true;
}

static bool show_mesh(Tree *tree, size_t index, ModelNode *node, Error *error) {
    const GltfMesh *mesh = gltf_mesh(tree->gltf, index, error);
    if (!mesh) return false;
    node->first_part = mesh->first_part, node->part_count = mesh->part_count;
    return (tree->parts_shown += mesh->part_count) <= MAX_PARTS_SHOWN ||
           FAIL(error, "limit", "the scene shows more than the limit of %zu meshes.", MAX_PARTS_SHOWN);
}

static bool add_node(Tree *tree, size_t index, int parent, size_t depth, Error *error) {
    Gltf *gltf = tree->gltf;
    if (depth > IMPORT_MAX_DEPTH)
        return FAIL(error, "limit", "nodes[%zu] is nested deeper than the limit of %d.", index, IMPORT_MAX_DEPTH);
    if (tree->links[index].added)
        return FAIL(error, "model-cycle", "nodes[%zu] is in the scene twice. Nodes must form a tree.", index);
    tree->links[index].added = true;
    const json_t *json = node_at(gltf, index), *reference = json_object_get(json, "mesh");
    ModelNode node = model_node(gltf_string(json, "name"), 0, 0);
    node.parent = parent;
    size_t mesh = 0, position;
    if (!read_transform(json, node.matrix, error) || (reference && !gltf_item(gltf, "meshes", reference, &mesh, error)))
        return gltf_blame("nodes", index, error);
    if ((reference && !show_mesh(tree, mesh, &node, error)) || !array_push(&gltf->model->nodes, node, error))
        return false;
    int self = (int)gltf->model->nodes.count - 1;
    json_array_foreach(json_object_get(json, "children"), position, reference) {
        if (!add_node(tree, (size_t)json_number_value(reference), self, depth + 1, error)) return false;
    }
    return true;
}

/* A file with no scene is a library. Showing all of it is more use than showing nothing. */
static bool add_everything(Tree *tree, Error *error) {
    Gltf *gltf = tree->gltf;
    size_t node_count = gltf_count(gltf, "nodes");
    for (size_t i = 0; i < node_count; i++)
        if (!tree->links[i].parent && !add_node(tree, i, -1, 1, error)) return false;
    for (size_t i = 0; !node_count && i < gltf_count(gltf, "meshes"); i++) {
        ModelNode node = model_node("", 0, 0);
        if (!show_mesh(tree, i, &node, error) || !array_push(&gltf->model->nodes, node, error)) return false;
    }
    return true;
}

static bool add_scene(Tree *tree, Error *error) {
    Gltf *gltf = tree->gltf;
    const json_t *reference = json_object_get(gltf->root, "scene");
    if (!gltf_count(gltf, "scenes")) return add_everything(tree, error);
    const json_t *scene = reference ? gltf_item(gltf, "scenes", reference, NULL, error)
                                    : json_array_get(json_object_get(gltf->root, "scenes"), 0);
    if (!scene || !gltf_check_list(scene, "nodes", error)) return false;
    size_t position, index;
    json_array_foreach(json_object_get(scene, "nodes"), position, reference) {
        if (!gltf_item(gltf, "nodes", reference, &index, error) || !add_node(tree, index, -1, 1, error)) return false;
    }
    return true;
}

bool gltf_read_scene(Gltf *gltf, Error *error) {
    Tree tree = {.gltf = gltf, .links = memory_allocate(gltf_count(gltf, "nodes"), sizeof(NodeLinks), error)};
    bool done = tree.links && check_tree(&tree, error) && add_scene(&tree, error);
    memory_free(tree.links);
    return done;
}
