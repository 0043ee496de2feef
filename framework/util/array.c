#include "util/array.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 8 };

bool gtally_array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_bytes)
{
    size_t grown = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    if (grown < wanted)
        grown = wanted;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, grown, item_bytes);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
