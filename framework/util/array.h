/* Growable arrays that report a failed allocation. */
#ifndef GTALLY_UTIL_ARRAY_H
#define GTALLY_UTIL_ARRAY_H

#include <gputally/abi/helpers.h>
#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it is empty. Release it with free(array.items). */
#define GTALLY_ARRAY(type) \
    struct { \
        type *items; \
        size_t count; \
        size_t capacity; \
    }

/* Makes room for `extra` more items. False, with the array unchanged, when memory runs out. */
#define GTALLY_RESERVE(array, extra) \
    ((array)->capacity - (array)->count >= (size_t)(extra) || \
     gtally_array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra), \
                       sizeof(__typeof__(*(array)->items))))

/* Appends a value. False, with the array unchanged, when memory runs out. */
#define GTALLY_APPEND(array, ...) \
    (GTALLY_RESERVE(array, 1) ? ((array)->items[(array)->count++] = (__VA_ARGS__), true) : false)

bool gtally_array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_bytes);

#endif
