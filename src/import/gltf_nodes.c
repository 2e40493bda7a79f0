/* The node tree of the default scene. */
#include <math.h>

#include "data/pack.h"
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

enum { TRANSLATION, ROTATION, SCALE, POSE_PARTS };

typedef struct {
    float parts[POSE_PARTS][4];
} Pose;

static const Pose REST = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
static const struct {
    const char *key, *semantic;
    size_t values;
} pose_parts[POSE_PARTS] = {{"translation", "TRANSLATION", 3}, {"rotation", "ROTATION", 4}, {"scale", "SCALE", 3}};

/* Not cglm's, which rescales the quaternion: one that is not quite a unit should give what other viewers show. */
static void compose(const Pose *pose, float matrix[16]) {
    const float *rotation = pose->parts[ROTATION], *scale = pose->parts[SCALE];
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double axes[3][3] = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                         {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                         {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) matrix[4 * column + row] = (float)(axes[column][row] * scale[column]);
        matrix[12 + column] = pose->parts[TRANSLATION][column];
    }
}

static bool read_transform(const json_t *json, float matrix[16], Error *error) {
    if (json_object_get(json, "matrix")) return gltf_numbers(json, "matrix", matrix, 16, error);
    Pose pose = REST;
    for (size_t i = 0; i < POSE_PARTS; i++)
        if (!gltf_numbers(json, pose_parts[i].key, pose.parts[i], pose_parts[i].values, error)) return false;
    compose(&pose, matrix);
    return true;
}

static bool show_mesh(Tree *tree, size_t index, ModelNode *node, Error *error) {
    const GltfMesh *mesh = gltf_mesh(tree->gltf, index, error);
    if (!mesh) return false;
    node->first_part = mesh->first_part, node->part_count = mesh->part_count;
    return (tree->parts_shown += mesh->part_count) <= MAX_PARTS_SHOWN ||
           FAIL(error, "limit", "the scene shows more than the limit of %zu meshes.", MAX_PARTS_SHOWN);
}

/* The attributes of EXT_mesh_gpu_instancing. A part with no format is at rest. */
typedef struct {
    const Format *formats[POSE_PARTS];
    const Buffer *buffers[POSE_PARTS];
    size_t count;
} Instances;

static bool find_instances(Gltf *gltf, json_t *attributes, Instances *instances, Error *error) {
    const char *semantic;
    const json_t *reference;
    json_object_foreach(attributes, semantic, reference) {
        Accessor accessor;
        if (!gltf_accessor(gltf, reference, &accessor, error)) return false;
        if (instances->count != SIZE_MAX && instances->count != accessor.count)
            return FAIL(error, "model-invalid", "its instances' attributes have different counts.");
        instances->count = accessor.count;
        for (size_t i = 0; i < POSE_PARTS; i++) {
            if (!string_equal(semantic, pose_parts[i].semantic)) continue;
            Reading reading = accessor.storage == STORAGE_FLOAT32 ? READ_FLOAT
                              : accessor.normalized               ? READ_NORMALIZED
                                                                  : READ_SCALED;
            instances->formats[i] = format_of(accessor.storage, reading, pose_parts[i].values);
            if (!instances->formats[i] || instances->formats[i]->size != accessor.size)
                return FAIL(error, "model-invalid", "the type of its instances' %s does not suit it.", semantic);
            if (!(instances->buffers[i] = gltf_accessor_tight(gltf, &accessor, error))) return false;
        }
    }
    return import_spend(gltf->import, instances->count * sizeof(ModelNode), error);
}

/* Each instance becomes a child that shows the mesh. */
static bool add_instances(Tree *tree, json_t *attributes, size_t mesh, int parent, Error *error) {
    Instances instances = {.count = SIZE_MAX};
    if (!find_instances(tree->gltf, attributes, &instances, error)) return false;
    for (size_t instance = 0; instance < instances.count; instance++) {
        Pose pose = REST;
        for (size_t i = 0; i < POSE_PARTS; i++) {
            const Format *format = instances.formats[i];
            if (!format) continue;
            double values[4];
            format_unpack(format, instances.buffers[i]->bytes + instance * format->size, 0, 1, values, 4);
            for (size_t value = 0; value < format->values; value++) {
                if (!isfinite(values[value]))
                    return FAIL(error, "model-invalid", "instance %zu is NaN or infinite.", instance);
                pose.parts[i][value] = (float)values[value];
            }
        }
        ModelNode node = model_node("", 0, 0);
        node.parent = parent;
        compose(&pose, node.matrix);
        if (!show_mesh(tree, mesh, &node, error) || !array_push(&tree->gltf->model->nodes, node, error)) return false;
    }
    return true;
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
    json_t *instances = json_object_get(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    bool instanced = reference && json_object_size(instances);
    if ((reference && !instanced && !show_mesh(tree, mesh, &node, error)) ||
        !array_push(&gltf->model->nodes, node, error))
        return false;
    int self = (int)gltf->model->nodes.count - 1;
    if (instanced && !add_instances(tree, instances, mesh, self, error)) return gltf_blame("nodes", index, error);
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
    /* Some exporters list children beside the roots. Those count once, under their parents. */
    for (int roots_only = 1; roots_only >= 0; roots_only--) {
        json_array_foreach(json_object_get(scene, "nodes"), position, reference) {
            if (!gltf_item(gltf, "nodes", reference, &index, error)) return false;
            if (tree->links[index].added || (roots_only && tree->links[index].parent)) continue;
            if (!add_node(tree, index, -1, 1, error)) return false;
        }
    }
    return true;
}

bool gltf_read_scene(Gltf *gltf, Error *error) {
    Tree tree = {.gltf = gltf, .links = memory_allocate(gltf_count(gltf, "nodes"), sizeof(NodeLinks), error)};
    bool done = tree.links && check_tree(&tree, error) && add_scene(&tree, error);
    memory_free(tree.links);
    return done;
}
