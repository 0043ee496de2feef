#include "run/store/map.h"

#include "util/hash_table.h"

/* The key's bytes follow the value's. */
typedef struct gtally_map_entry {
    UT_hash_handle hh;
    uint64_t value[];
} map_entry;

static void *find_bytes(const gtally_map *map, const void *key, size_t key_bytes)
{
    map_entry *entry = NULL;
    HASH_FIND(hh, map->entries, key, key_bytes, entry);
    return entry ? entry->value : NULL;
}

static void *obtain_bytes(gtally_map *map, const void *key, size_t key_bytes, size_t value_bytes)
{
    void *found = find_bytes(map, key, key_bytes);
    if (found)
        return found;
    map_entry *entry = calloc(1, sizeof *entry + value_bytes + key_bytes);
    if (!entry)
        return NULL;
    const char *kept_key = memcpy((char *)entry->value + value_bytes, key, key_bytes);
    HASH_ADD_KEYPTR(hh, map->entries, kept_key, key_bytes, entry);
    if (GTALLY_HASH_ADDED(entry))
        return entry->value;
    free(entry);
    return NULL;
}

void *gtally_map_obtain(gtally_map *map, gtally_key key, size_t value_bytes)
{
    if (!key.text)
        return obtain_bytes(map, key.numbers, sizeof key.numbers, value_bytes);
    const size_t length = strlen(key.text);
    if (!GTALLY_RESERVE(&map->scratch, sizeof key.numbers + length))
        return NULL;
    memcpy(mempcpy(map->scratch.items, key.numbers, sizeof key.numbers), key.text, length);
    return obtain_bytes(map, map->scratch.items, sizeof key.numbers + length, value_bytes);
}

void *gtally_map_find(const gtally_map *map, gtally_key key)
{
    return find_bytes(map, key.numbers, sizeof key.numbers);
}

void *gtally_map_next(const gtally_map *map, const void *value)
{
    map_entry *entry = map->entries;
    if (value)
        entry = ((const map_entry *)((const char *)value - offsetof(map_entry, value)))->hh.next;
    return entry ? entry->value : NULL;
}

void gtally_map_clear(gtally_map *map)
{
    map_entry *entry = map->entries;
    HASH_CLEAR(hh, map->entries);
    while (entry) {
        map_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
    free(map->scratch.items);
    *map = (gtally_map){0};
}
