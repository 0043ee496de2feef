#include "vulkan/frame_profiler/gpu/list_table.h"

#include <stdlib.h>
#include <utlist.h>

gtally_list_slot gtally_list_slots[GTALLY_MAX_LISTS];

static uint32_t serial;
static uint32_t entry_count;
static gtally_list_entry *free_list;

gtally_list_entry *gtally_list_table_find(gtally_zone_list handle)
{
    gtally_list_entry *list = gtally_list_slot_of(handle)->entry;
    return handle && list && list->handle == handle ? list : NULL;
}

gtally_list_entry *gtally_list_table_at(uint32_t index)
{
    return index < entry_count ? gtally_list_slots[index].entry : NULL;
}

bool gtally_list_table_is_full(void)
{
    return !free_list && entry_count == GTALLY_MAX_LISTS;
}

gtally_list_entry *gtally_list_table_take(void)
{
    gtally_list_entry *list = free_list;
    if (list) {
        free_list = list->next_free;
    } else {
        list = calloc(1, sizeof *list);
        if (!list)
            return NULL;
        list->index = entry_count++;
        gtally_list_slots[list->index].entry = list;
    }
    serial = serial % ((1U << GTALLY_LIST_SERIAL_BITS) - 1) + 1;
    list->handle = ((uint64_t)serial << GTALLY_LIST_SLOT_BITS | list->index)
                   << GTALLY_ZONE_INDEX_BITS;
    list->recording.first_handle = (gtally_zone)(GTALLY_GPU_ZONE_BIT | list->handle);
    list->granted_zones = 0;
    list->life = (gtally_list_life){0};
    return list;
}

void gtally_list_table_give(gtally_list_entry *list)
{
    gtally_list_slots[list->index].open_handle = 0;
    list->handle = 0;
    LL_PREPEND2(free_list, list, next_free);
}

void gtally_list_table_clear(void)
{
    while (entry_count) {
        gtally_list_slot *slot = &gtally_list_slots[--entry_count];
        gtally_zone_recording_fini(&slot->entry->recording);
        free(slot->entry);
        slot->entry = NULL;
    }
    free_list = NULL;
}
