/* Linear probing under a sequence lock. */
#include "vulkan/layer_common/handle_map.h"

#include <stdlib.h>

enum { FIRST_BITS = 4 };

typedef struct entry {
    _Atomic uint64_t key;
    _Atomic(void *) value;
} entry;

struct gtally_handle_table {
    /* A reader may still be in it, so it is kept. Together they are smaller than this one. */
    gtally_handle_table *outgrown;
    uint32_t bits;
    uint32_t mask;
    entry entries[];
};

static uint32_t home_of(const gtally_handle_table *table, uint64_t key)
{
    return (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - table->bits));
}

/* The key's entry, or the empty one where it would go. */
static inline entry *probe(gtally_handle_table *table, uint64_t key)
{
    uint32_t at = home_of(table, key);
    while (table->entries[at].key != key && table->entries[at].key != 0)
        at = (at + 1) & table->mask;
    return &table->entries[at];
}

static inline void *value_of(gtally_handle_table *table, uint64_t key)
{
    entry *found = table ? probe(table, key) : NULL;
    return found && found->key == key ? found->value : NULL;
}

void *gtally_handle_map_find(gtally_handle_map *map, uint64_t key)
{
    const unsigned version = map->version;
    void *value = value_of(map->table, key);
    if (version % 2 == 0 && map->version == version)
        return value;
    pthread_mutex_lock(&map->lock);
    value = value_of(map->table, key);
    pthread_mutex_unlock(&map->lock);
    return value;
}

static void set(entry *place, uint64_t key, void *value)
{
    place->value = value;
    place->key = key;
}

static bool grow(gtally_handle_map *map)
{
    gtally_handle_table *old = map->table;
    const uint32_t bits = old ? old->bits + 1 : FIRST_BITS;
    gtally_handle_table *table = calloc(1, sizeof *table + (sizeof(entry) << bits));
    if (!table)
        return false;
    table->outgrown = old;
    table->bits = bits;
    table->mask = (1U << bits) - 1;
    for (uint32_t i = 0; old && i <= old->mask; i++) {
        const uint64_t key = old->entries[i].key;
        if (key)
            set(probe(table, key), key, old->entries[i].value);
    }
    map->table = table;
    return true;
}

bool gtally_handle_map_put(gtally_handle_map *map, uint64_t key, void *value)
{
    pthread_mutex_lock(&map->lock);
    const gtally_handle_table *table = map->table;
    const bool has_room = (table && map->count < table->mask / 2) || grow(map);
    if (has_room) {
        entry *place = probe(map->table, key);
        map->count += place->key == 0;
        set(place, key, value);
    }
    pthread_mutex_unlock(&map->lock);
    return has_room;
}

/* Later entries move up, so that no probe ends early at the hole. */
static void close_hole(gtally_handle_table *table, uint32_t hole)
{
    for (uint32_t at = (hole + 1) & table->mask; table->entries[at].key;
         at = (at + 1) & table->mask) {
        const uint64_t key = table->entries[at].key;
        if (((at - home_of(table, key)) & table->mask) >= ((at - hole) & table->mask)) {
            set(&table->entries[hole], key, table->entries[at].value);
            hole = at;
        }
    }
    set(&table->entries[hole], 0, NULL);
}

void *gtally_handle_map_take(gtally_handle_map *map, uint64_t key)
{
    pthread_mutex_lock(&map->lock);
    gtally_handle_table *table = map->table;
    void *value = value_of(table, key);
    if (value) {
        map->version++;
        close_hole(table, (uint32_t)(probe(table, key) - table->entries));
        map->count--;
        map->version++;
    }
    pthread_mutex_unlock(&map->lock);
    return value;
}

void gtally_handle_map_clear(gtally_handle_map *map, void (*release)(void *value))
{
    gtally_handle_table *table = map->table;
    for (uint32_t i = 0; release && table && i <= table->mask; i++) {
        if (table->entries[i].key)
            release(table->entries[i].value);
    }
    while (table) {
        gtally_handle_table *outgrown = table->outgrown;
        free(table);
        table = outgrown;
    }
    map->table = NULL;
    map->count = 0;
}
