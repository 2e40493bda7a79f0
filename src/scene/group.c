/* Which group each node belongs to. */
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

#include "scene/batch.h"

typedef struct {
    const Look *look;
    const Values *shape;
} GroupKey;

bool look_check(const Look *look, size_t *count, size_t *instance_count, Error *error) {
    size_t total = mesh_element_count(look->mesh), available = look->instances ? look->instances->vertex_count : 1;
    *count = look->count == COUNT_ALL ? total - MIN(look->first, total) : look->count;
    *instance_count = look->instance_count == COUNT_ALL ? available : look->instance_count;
    if (look->instances && *instance_count > available)
        return FAIL(error, "instance-count",
                    "instance_count is %zu, but the instances hold data for %zu. Lower it, or add data.",
                    *instance_count, available);
    if (mesh_check_range(look->mesh, look->first, *count, error)) return true;
    error_prefix(error, "mesh \"%s\": ", look->mesh->name);
    return false;
}

void group_destroy(Scene *scene, Group *group) {
    table_remove(&scene->groups_by_look, &group->entry);
    ARRAY_EACH (batch, &group->batches) batch_destroy(*batch);
    object_release(group->look.mesh);
    object_release(group->look.instances);
    object_release(group->look.program);
    values_free(&group->shape);
    array_free(&group->batches);
    array_free(&group->members);
    array_free(&group->changed);
    memory_free(group->file);
    memory_free(group);
}

static bool has_key(const void *candidate, const void *wanted) {
    const Group *group = candidate;
    const GroupKey *key = wanted;
    return memcmp(&group->look, key->look, sizeof(Look)) == 0 && values_same_shape(&group->shape, key->shape);
}

/* A node that is alone in its group and changes only how much it draws takes the group along, and so keeps its VAO. */
static bool can_take_over(const Group *group, const Look *look, const Values *shape) {
    if (!group || group->members.count != 1) return false;
    Look same_ranges = *look;
    same_ranges.first = group->look.first, same_ranges.count = group->look.count;
    same_ranges.instance_count = group->look.instance_count;
    return has_key(group, &(GroupKey){&same_ranges, shape});
}

static Group *take_over(Scene *scene, Group *group, const Look *look, uint64_t hash, Error *error) {
    table_remove(&scene->groups_by_look, &group->entry);
    group->entry = (TableEntry){0};
    if (!table_insert(&scene->groups_by_look, &group->entry, hash, group, error)) return NULL;
    group->look = *look;
    ARRAY_EACH (batch, &group->batches) (*batch)->bound_stamp = 0, (*batch)->filled = false;
    revision_next();
    return group;
}

static Group *obtain_group(Scene *scene, Group *present, const Look *look, const Values *shape, Error *error) {
    uint64_t hash = values_shape_hash(hash_bytes(0, look, sizeof *look), shape);
    Group *group = table_find(&scene->groups_by_look, hash, has_key, &(GroupKey){look, shape});
    if (group) return group;
    if (can_take_over(present, look, shape)) return take_over(scene, present, look, hash, error);
    group = memory_allocate(1, sizeof *group, error);
    if (!group) return NULL;
    group->look = *look;
    object_retain(look->mesh), object_retain(look->instances), object_retain(look->program);
    group->rearranging = scene->rearranging = true;
    if (values_copy(&group->shape, shape, shape->numbers.items, error) &&
        table_insert(&scene->groups_by_look, &group->entry, hash, group, error) &&
        array_push(&scene->groups, group, error))
        return group;
    group_destroy(scene, group);
    return NULL;
}

void scene_leave_group(Scene *scene, NodeId id) {
    Node *node = &scene->nodes.items[id];
    if (!node->group) return;
    node->group->members.items[node->member] = 0;
    node->group->rearranging = scene->rearranging = true;
    node->group = NULL;
}

/* The group has room for one more member. */
static void join_group(Scene *scene, NodeId id, Group *group) {
    Node *node = &scene->nodes.items[id];
    if (node->group == group) return;
    /* Its line in the script is the best that a group made by a later change can cite. */
    if (!group->file && node->group && node->group->file) {
        group->file = memory_copy_string(node->group->file, &(Error){0});
        group->line = node->group->line;
    }
    scene_leave_group(scene, id);
    if (group->sorted_count == group->members.count && node->order == scene->next_order) group->sorted_count++;
    node->group = group;
    node->member = (uint32_t)group->members.count;
    group->members.items[group->members.count++] = id;
    group->rearranging = scene->rearranging = true;
}

bool scene_set_look(Scene *scene, NodeId id, const Look *look, const Values *values, Error *error) {
    static const Values none;
    if (!look->mesh) return true;
    Node *node = &scene->nodes.items[id];
    Group *group = obtain_group(scene, node->group, look,
                                values        ? values
                                : node->group ? &node->group->shape
                                              : &none,
                                error);
    if (!group || !array_reserve(&group->members, group->members.count + 1, error)) return false;
    if (values) {
        size_t size = values->numbers.count * sizeof(double);
        double *numbers = size ? memory_copy(values->numbers.items, size, error) : NULL;
        if (size && !numbers) return false;
        memory_free(node->numbers);
        node->numbers = numbers;
    }
    if (values || node->group != group) group->revaluing = true, scene_touch(scene, id), revision_next();
    join_group(scene, id, group);
    return true;
}

bool scene_set_value(Scene *scene, NodeId id, const char *name, Value value, Error *error) {
    Node *node = &scene->nodes.items[id];
    const ValueSlot *slot = values_find(&node->group->shape, name);
    if (slot && value_fits(slot, value)) {
        size_t size = value.count * sizeof(double);
        if (!size || memcmp(node->numbers + slot->offset, value.numbers, size) == 0) return true;
        memcpy(node->numbers + slot->offset, value.numbers, size);
        node->group->revaluing = true;
        scene_touch(scene, id);
        revision_next();
        return true;
    }
    Values values = {0};
    bool set = values_copy(&values, &node->group->shape, node->numbers, error) &&
               values_set(&values, name, value, error) && scene_set_look(scene, id, &node->group->look, &values, error);
    values_free(&values);
    return set;
}

static int by_order(const void *a, const void *b, void *context) {
    const Node *nodes = context;
    return nodes[*(const NodeId *)a].order < nodes[*(const NodeId *)b].order ? -1 : 1;
}

bool group_tidy(Scene *scene, Group *group, Error *error) {
    Node *nodes = scene->nodes.items;
    size_t late_count = group->members.count - group->sorted_count;
    if (!array_reserve(&group->members, group->members.count + late_count, error)) return false;
    /* Members that joined out of order are sorted behind the list, then merged in from the end. */
    NodeId *members = group->members.items, *late = members + group->members.count;
    size_t kept = 0, first_moved = group->sorted_count;
    late_count = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        if (!members[i]) first_moved = MIN(first_moved, i);
        else if (i < group->sorted_count) members[kept++] = members[i];
        else late[late_count++] = members[i];
    }
    if (late_count) qsort_r(late, late_count, sizeof *late, by_order, nodes);
    group->sorted_count = group->members.count = kept + late_count;
    for (size_t out = kept + late_count; late_count;)
        members[--out] = kept && by_order(&members[kept - 1], &late[late_count - 1], nodes) > 0 ? members[--kept]
                                                                                                : late[--late_count];
    for (size_t i = MIN(first_moved, kept); i < group->members.count; i++) nodes[members[i]].member = (uint32_t)i;
    return true;
}
