#include "base/array.h"

#include <string.h>

bool array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size, Error *error) {
    void *items;
    memcpy(&items, items_address, sizeof items);
    size_t grown = MAX(wanted, *capacity + *capacity / 2 + 2);
    items = memory_resize(items, grown, item_size, error);
    if (!items) return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
