/* Named values for shaders: a script's numbers and textures, kept as given until a shader says what type they are. */
#pragma once

#include "base/array.h"
#include "base/text.h"
#include "data/texture.h"

enum { VALUE_MAX_NUMBERS = 1 << 16, VALUES_MAX_NAMES = 4096 };

/* One value, borrowed: `count` numbers, or a texture. */
typedef struct {
    const double *numbers;
    size_t count;
    Texture *texture;
} Value;

typedef struct {
    char name[NAME_SIZE];
    size_t offset, count; /* in `numbers` */
    Texture *texture;
} ValueSlot;

/* A zeroed one is empty. The slots, which are sorted by name, are its "shape". */
typedef struct {
    ARRAY(ValueSlot) slots;
    ARRAY(double) numbers;
    uint64_t revision, shape_revision;
} Values;

const ValueSlot *values_find(const Values *values, const char *name);

/* The slot's value, within `numbers`: the set's own, or a node's in the same shape. */
Value value_of(const ValueSlot *slot, const double *numbers);

/* Whether `value` can take the slot's place with no change of shape. */
bool value_fits(const ValueSlot *slot, Value value);

/* Allocates only when the shape changes. */
bool values_set(Values *values, const char *name, Value value, Error *error);

/* Makes `values` a copy of the shape of `shape`, with `numbers` in it. */
bool values_copy(Values *values, const Values *shape, const double *numbers, Error *error);

uint64_t values_shape_hash(uint64_t seed, const Values *values);
bool values_same_shape(const Values *a, const Values *b);

/* Empties it, keeping its memory. */
void values_clear(Values *values);
void values_free(Values *values);
