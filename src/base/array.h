/* Growable arrays. A zeroed one is empty. The macros take a pointer to the array and evaluate it more than once. */
#pragma once

#include "base/memory.h"

#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

#define array_item_size(array) sizeof(__typeof__(*(array)->items))

/* Makes room for `wanted` items in all. */
#define array_reserve(array, wanted, error)                                                                            \
    ((size_t)(wanted) <= (array)->capacity ||                                                                          \
     array_grow(&(array)->items, &(array)->capacity, wanted, array_item_size(array), error))

/* Sets the count. New items are not initialised. */
#define array_resize(array, wanted, error) (array_reserve(array, wanted, error) && ((array)->count = (wanted), true))

#define array_push(array, item, error)                                                                                 \
    (array_reserve(array, (array)->count + 1, error) && ((array)->items[(array)->count] = (item), ++(array)->count))

#define array_free(array) (memory_free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Loops with `item` pointing at each item in turn. */
#define ARRAY_EACH(item, array)                                                                                        \
    for (__typeof__(&*(array)->items) item = (array)->items; item && item < (array)->items + (array)->count; item++)

bool array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size, Error *error);
