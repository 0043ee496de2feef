#include "vulkan/profiler_layer/recorder/slots.h"

#include "in_program/locks.h"
#include "records/environment.h"
#include "util/array.h"
#include "util/error.h"
#include "vulkan/profiler_layer/objects/device.h"

#include <stdlib.h>
#include <utlist.h>

/* Small chunks suit the many short command buffers, and large ones take few resets and copies. */
static const uint32_t sizes[] = {16, 128, 1024, 8192};

enum { SIZE_COUNT = GTALLY_COUNT_OF(sizes), MAX_CHUNK_BYTES = 1 << 20 };

gtally_status gtally_slot_store_init(gtally_slot_store *store, gtally_measured_device *device,
                                     gtally_error *error)
{
    const size_t free_list_count =
        (size_t)device->set_count * device->sets[0]->family_count * SIZE_COUNT;
    store->device = device;
    store->free_lists = calloc(free_list_count, sizeof *store->free_lists);
    if (!store->free_lists)
        return GTALLY_FAIL_MEMORY(error);
    store->free_list_count = free_list_count;
    gtally_brief_lock_init(&store->lock);
    return GTALLY_OK;
}

static void destroy(gtally_slots *slots)
{
    gtally_chunk_fini(&slots->chunk);
    free(slots);
}

static void clear_free_lists(gtally_slot_store *store)
{
    for (size_t i = 0; i < store->free_list_count; i++) {
        for (gtally_slots *slots; (slots = store->free_lists[i]);) {
            store->free_lists[i] = slots->next;
            store->slot_count -= slots->chunk.capacity;
            destroy(slots);
        }
    }
}

void gtally_slot_store_fini(gtally_slot_store *store)
{
    clear_free_lists(store);
    free(store->free_lists);
}

static size_t size_for(const gtally_sampler_set *set, const gtally_slot_request *request)
{
    const gtally_chunk shape = {.set = set, .family = &set->families[request->family]};
    size_t size = 0;
    while (size + 1 < SIZE_COUNT &&
           (sizes[size] < request->least ||
            (sizes[size] < request->wanted &&
             gtally_chunk_results_offset(&shape, sizes[size + 1], set->sampler_count) <=
                 MAX_CHUNK_BYTES)))
        size++;
    return size;
}

/* With the lock held. */
static gtally_status take_size(gtally_slot_store *store, const gtally_slot_request *request,
                               size_t size, gtally_slots **slots, gtally_error *error)
{
    const gtally_sampler_set *set = store->device->sets[request->set];
    gtally_slots **free_list =
        &store
             ->free_lists[(request->set * set->family_count + request->family) * SIZE_COUNT + size];
    if ((*slots = *free_list)) {
        *free_list = (*slots)->next;
        return GTALLY_OK;
    }
    const uint32_t limit = store->device->process->settings.max_slots;
    if (store->slot_count + sizes[size] > limit)
        clear_free_lists(store);
    if (store->slot_count + sizes[size] > limit)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "command buffers hold all %u sample slots; raise " GTALLY_ENV_MAX_SLOTS
                           ", or sample by label or submit",
                           limit);
    gtally_slots *made = calloc(1, sizeof *made);
    const gtally_status status =
        made ? gtally_chunk_init(&made->chunk, set, request->family, sizes[size], error)
             : GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK) {
        free(made);
        return status;
    }
    made->free_list = free_list;
    store->slot_count += sizes[size];
    *slots = made;
    return GTALLY_OK;
}

gtally_slots *gtally_slots_take(gtally_slot_store *store, const gtally_slot_request *request,
                                gtally_missing *reason)
{
    size_t size = size_for(store->device->sets[request->set], request);
    gtally_slots *slots = NULL;
    gtally_error error;
    pthread_mutex_lock(&store->lock);
    gtally_status status = take_size(store, request, size, &slots, &error);
    while (status != GTALLY_OK && size > 0 && sizes[size - 1] >= request->least)
        status = take_size(store, request, --size, &slots, &error);
    pthread_mutex_unlock(&store->lock);

    if (status == GTALLY_OK) {
        slots->references = 1;
        return slots;
    }
    *reason = gtally_missing_from_status(status);
    if (GTALLY_FIRST_TIME(store->noted_shortage))
        gtally_process_note(store->device->process, GTALLY_NOTE_WARNING,
                            "some events have no values: %s", error.message);
    return NULL;
}

gtally_slots *gtally_slots_cmd_snapshot(const gtally_slots *slots, VkCommandBuffer commands)
{
    gtally_slots *copy = calloc(1, sizeof *copy);
    if (copy) {
        copy->references = 1;
        gtally_chunk_cmd_snapshot(&slots->chunk, commands, &copy->chunk);
    }
    return copy;
}

void gtally_slots_retain(gtally_slots *slots)
{
    if (slots)
        slots->references++;
}

void gtally_slots_release(gtally_slot_store *store, gtally_slots *slots)
{
    if (!slots || --slots->references > 0)
        return;
    if (!slots->free_list) {
        destroy(slots);
        return;
    }
    pthread_mutex_lock(&store->lock);
    LL_PREPEND(*slots->free_list, slots);
    pthread_mutex_unlock(&store->lock);
}
