#include "data/values.h"

#include <string.h>

/* Where the name is, or would go. */
static size_t position_of(const Values *values, const char *name, bool *found) {
    size_t low = 0, high = values->slots.count;
    for (*found = false; low < high;) {
        size_t middle = (low + high) / 2;
        int order = strcmp(name, values->slots.items[middle].name);
        if (order == 0) return *found = true, middle;
        if (order < 0) high = middle;
        else low = middle + 1;
    }
    return low;
}

const ValueSlot *values_find(const Values *values, const char *name) {
    bool found;
    size_t position = position_of(values, name, &found);
    return found ? &values->slots.items[position] : NULL;
}

Value value_of(const ValueSlot *slot, const double *numbers) {
    return (Value){slot->count ? numbers + slot->offset : NULL, slot->count, slot->texture};
}

bool value_fits(const ValueSlot *slot, Value value) {
    return slot->count == value.count && slot->texture == value.texture;
}

static bool insert_slot(Values *values, size_t position, const char *name, Error *error) {
    if (strlen(name) >= NAME_SIZE)
        return FAIL(error, "limit", "the name \"%.100s\" is longer than %d bytes.", name, NAME_SIZE - 1);
    if (values->slots.count == VALUES_MAX_NAMES)
        return FAIL(error, "limit", "there can be at most %d named values in one place.", VALUES_MAX_NAMES);
    if (!array_reserve(&values->slots, values->slots.count + 1, error)) return false;
    ValueSlot *slot = &values->slots.items[position];
    memmove(slot + 1, slot, (values->slots.count++ - position) * sizeof *slot);
    *slot = (ValueSlot){.offset = position ? slot[-1].offset + slot[-1].count : 0};
    STRING_COPY(slot->name, name);
    return true;
}

static void reshape(Values *values, ValueSlot *slot, Value value) {
    double *start = values->numbers.items + slot->offset;
    memmove(start + value.count, start + slot->count,
            (values->numbers.count - slot->offset - slot->count) * sizeof *start);
    values->numbers.count += value.count - slot->count;
    for (ValueSlot *later = slot + 1; later < values->slots.items + values->slots.count; later++)
        later->offset += value.count - slot->count;
    slot->count = value.count;
    object_assign(&slot->texture, value.texture);
    values->revision = values->shape_revision = revision_next();
}

bool values_set(Values *values, const char *name, Value value, Error *error) {
    bool found;
    size_t position = position_of(values, name, &found);
    if (!found || !value_fits(&values->slots.items[position], value)) {
        if (!array_reserve(&values->numbers, values->numbers.count + value.count + 1, error) ||
            (!found && !insert_slot(values, position, name, error)))
            return false;
        reshape(values, &values->slots.items[position], value);
    }
    double *numbers = values->numbers.items + values->slots.items[position].offset;
    if (!value.count || memcmp(numbers, value.numbers, value.count * sizeof *numbers) == 0) return true;
    memcpy(numbers, value.numbers, value.count * sizeof *numbers);
    values->revision = revision_next();
    return true;
}

bool values_copy(Values *values, const Values *shape, const double *numbers, Error *error) {
    values_clear(values);
    ARRAY_EACH (slot, &shape->slots)
        if (!values_set(values, slot->name, value_of(slot, numbers), error)) return false;
    return true;
}

uint64_t values_shape_hash(uint64_t seed, const Values *values) {
    ARRAY_EACH (slot, &values->slots)
        seed = hash_string(seed + slot->count + (object_serial(slot->texture) << 20), slot->name);
    return seed;
}

bool values_same_shape(const Values *a, const Values *b) {
    bool same = a->slots.count == b->slots.count;
    for (size_t i = 0; same && i < a->slots.count; i++) {
        const ValueSlot *left = &a->slots.items[i], *right = &b->slots.items[i];
        same = left->count == right->count && left->texture == right->texture && string_equal(left->name, right->name);
    }
    return same;
}

void values_clear(Values *values) {
    ARRAY_EACH (slot, &values->slots) object_release(slot->texture);
    values->slots.count = values->numbers.count = 0;
}

void values_free(Values *values) {
    values_clear(values);
    array_free(&values->slots);
    array_free(&values->numbers);
}
