#include "vulkan/frame_profiler/gpu/lists.h"

#include "util/params.h"
#include "vulkan/frame_profiler/gpu/fast_path.h"
#include "vulkan/frame_profiler/guard.h"

#include <stdatomic.h>
#include <stdlib.h>

/* From the top, a list's handle is a serial number, its slot in the table, and room for the index
 * of a zone. A zone's handle has that index, and a bit that no CPU zone has. */
enum { ZONE_BITS = 24, SLOT_BITS = 10, SERIAL_BITS = 28, MAX_LISTS = 1 << SLOT_BITS };
static const uint64_t gpu_zone_bit = UINT64_C(1) << (ZONE_BITS + SLOT_BITS + SERIAL_BITS);
static const uint64_t zone_index_mask = (UINT64_C(1) << ZONE_BITS) - 1;

/* What a list is while the GPU side is off. */
static const gtally_zone_list switched_off = 1;

enum {
    MAX_RESERVED_ZONES = 1 << 20,
    KNOWN_FLAGS = GTALLY_ZONE_LIST_SECONDARY | GTALLY_ZONE_LIST_IN_RENDER_PASS |
                  GTALLY_ZONE_LIST_NESTED_COUNTERS
};

/* It outlives the profiler, so a zone can check its handle with no lock. */
static struct table_slot {
    _Atomic gtally_zone_list open_handle; /* 0 unless the list is being recorded */
    gtally_list_entry *entry;
} table_slots[MAX_LISTS];

static struct {
    const gtally_gpu_device *device;
    uint32_t max_zones;
    uint32_t max_frames_behind;
    uint32_t serial;
    uint64_t frame;
    uint32_t entry_count;
    gtally_list_entry *free_list;
    gtally_list_entry *ended; /* the newest first */
    gtally_list_entry *orphans;
} table;

/* Lists take the frame's zones a batch at a time, so that their threads seldom meet here. */
enum { ZONE_BATCH = 32 };
static _Alignas(64) _Atomic int64_t zones_left;
static _Atomic uint64_t zones_dropped;

static const char unknown_list[] = "the list has ended, or is not one of this profiler's";

void gtally_lists_open(const gtally_gpu_device *device, uint32_t max_zones,
                       uint32_t max_frames_behind)
{
    table.device = device;
    table.max_zones = max_zones;
    table.max_frames_behind = max_frames_behind;
    zones_left = max_zones;
    zones_dropped = 0;
}

void gtally_lists_close(void)
{
    while (table.entry_count) {
        struct table_slot *slot = &table_slots[--table.entry_count];
        slot->open_handle = 0;
        gtally_zone_recording_fini(&slot->entry->recording);
        free(slot->entry);
        slot->entry = NULL;
    }
    table.device = NULL;
    table.free_list = table.ended = table.orphans = NULL;
}

gtally_list_entry *gtally_lists_take_ended(uint64_t *dropped_zones)
{
    *dropped_zones = atomic_exchange(&zones_dropped, 0);
    zones_left = table.max_zones;
    table.frame++;
    gtally_list_entry *in_order = NULL;
    while (table.ended) {
        gtally_list_entry *list = table.ended;
        table.ended = list->next;
        list->next = in_order;
        in_order = list;
    }
    return in_order;
}

/* With the lock. */
static void return_unused_zones(gtally_list_entry *list)
{
    if (list->frame == table.frame)
        zones_left += list->granted_zones;
    list->granted_zones = 0;
}

/* Nothing signals that an orphan has run, except that much later work on its queue family has. */
static void give_back_orphans(const gtally_list_entry *finished)
{
    for (gtally_list_entry **link = &table.orphans; *link;) {
        gtally_list_entry *orphan = *link;
        if (orphan->frame + table.max_frames_behind < finished->frame &&
            orphan->recording.params.queue_family == finished->recording.params.queue_family) {
            *link = orphan->next;
            gtally_lists_give_back(orphan);
        } else {
            link = &orphan->next;
        }
    }
}

void gtally_lists_give_back(gtally_list_entry *list)
{
    if (list->recording.has_run)
        give_back_orphans(list);
    return_unused_zones(list);
    for (gtally_zone_recording *inner = list->recording.secondaries; inner; inner = inner->next)
        gtally_lists_give_back((gtally_list_entry *)inner);
    gtally_zone_recording_release(&list->recording);
    table_slots[list->index].open_handle = 0;
    list->state = GTALLY_LIST_FREE;
    list->handle = 0;
    list->discarded = false;
    list->next = table.free_list;
    table.free_list = list;
}

static struct table_slot *table_slot_of(gtally_zone_list handle)
{
    return &table_slots[handle >> ZONE_BITS & (MAX_LISTS - 1)];
}

static inline gtally_list_entry *find_open(gtally_zone_list handle)
{
    const struct table_slot *slot = table_slot_of(handle);
    return handle && atomic_load_explicit(&slot->open_handle, memory_order_acquire) == handle
               ? slot->entry
               : NULL;
}

/* With the lock. */
static gtally_list_entry *find(gtally_zone_list handle)
{
    gtally_list_entry *list = table_slot_of(handle)->entry;
    return handle && list && list->handle == handle ? list : NULL;
}

/* With the lock. */
static gtally_status take_entry(uint32_t family, gtally_list_entry **taken, gtally_error *error)
{
    const gtally_status status =
        gtally_host_device_check_family(&table.device->host, family, error);
    if (status != GTALLY_OK)
        return status;
    if (!table.free_list && table.entry_count == MAX_LISTS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "%d lists are already recording or waiting to run; end each frame, and "
                           "discard the lists of command buffers that never run",
                           MAX_LISTS);
    gtally_list_entry *list = table.free_list;
    if (list) {
        table.free_list = list->next;
    } else {
        list = calloc(1, sizeof *list);
        if (!list)
            return GTALLY_FAIL_MEMORY(error);
        list->index = table.entry_count++;
        table_slots[list->index].entry = list;
    }
    table.serial = table.serial % ((1U << SERIAL_BITS) - 1) + 1;
    list->handle = ((uint64_t)table.serial << SLOT_BITS | list->index) << ZONE_BITS;
    list->state = GTALLY_LIST_OPEN;
    list->frame = table.frame;
    *taken = list;
    return GTALLY_OK;
}

static gtally_status check_params(const gtally_zone_list_params *params, gtally_error *error)
{
    const gtally_status status = GTALLY_CHECK_SIZED(params, error);
    if (status != GTALLY_OK)
        return status;
    if (!params->commands)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the command buffer is NULL");
    if (params->flags & ~(uint32_t)KNOWN_FLAGS)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the flags 0x%x are unknown",
                           params->flags & ~(uint32_t)KNOWN_FLAGS);
    if (params->reserved_zones > MAX_RESERVED_ZONES || params->queue_index > UINT16_MAX)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "reserved_zones is at most %d, and queue_index at most %d",
                           MAX_RESERVED_ZONES, UINT16_MAX);
    return GTALLY_OK;
}

static gtally_status begin_list(const gtally_zone_list_params *params, gtally_zone_list *handle,
                                gtally_error *error)
{
    if (!handle)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "`list` is NULL");
    *handle = switched_off;
    gtally_status status = check_params(params, error);
    if (status != GTALLY_OK || !gtally_side_is_on(GTALLY_SIDE_GPU))
        return status;

    gtally_list_entry *list = NULL;
    gtally_profiler_lock();
    const gtally_gpu_device *device = table.device;
    status = device ? take_entry(params->queue_family, &list, error) : GTALLY_OK;
    gtally_profiler_unlock();
    if (!list)
        return status;

    status = gtally_zone_recording_open(&list->recording, device, params, error);
    if (status == GTALLY_OK) {
        *handle = list->handle;
        table_slots[list->index].open_handle = list->handle;
        return GTALLY_OK;
    }
    gtally_profiler_lock();
    gtally_lists_give_back(list);
    gtally_profiler_unlock();
    return status;
}

gtally_status gtally_zone_list_begin(const gtally_zone_list_params *params, gtally_zone_list *list,
                                     gtally_error *error)
{
    gtally_error problem;
    return gtally_profiler_report(__func__, begin_list(params, list, &problem), problem.message,
                                  error);
}

gtally_status gtally_zone_list_end(gtally_zone_list handle, gtally_error *error)
{
    gtally_list_entry *list = find_open(handle);
    if (!list)
        return handle == switched_off
                   ? GTALLY_OK
                   : gtally_profiler_report(__func__, GTALLY_ERROR_ARGUMENT, unknown_list, error);
    const bool unfinished = list->recording.depth > 0;
    gtally_zone_recording_close(&list->recording);

    gtally_profiler_lock();
    table_slots[list->index].open_handle = 0;
    list->state = GTALLY_LIST_ENDED;
    return_unused_zones(list);
    if (!gtally_zone_recording_is_secondary(&list->recording)) {
        list->next = table.ended;
        table.ended = list;
    }
    gtally_profiler_unlock();
    return gtally_profiler_report(__func__, unfinished ? GTALLY_ERROR_STATE : GTALLY_OK,
                                  "a zone was still open, and has no values; end each zone first",
                                  error);
}

gtally_status gtally_zone_list_discard(gtally_zone_list handle, gtally_error *error)
{
    if (handle == switched_off)
        return GTALLY_OK;
    gtally_profiler_lock();
    gtally_list_entry *list = find(handle);
    const bool allowed = list && list->state != GTALLY_LIST_EXECUTED && !list->discarded;
    if (allowed && list->state == GTALLY_LIST_ENDED &&
        !gtally_zone_recording_is_secondary(&list->recording))
        list->discarded = true;
    else if (allowed)
        gtally_lists_give_back(list);
    gtally_profiler_unlock();
    return gtally_profiler_report(__func__, allowed ? GTALLY_OK : GTALLY_ERROR_ARGUMENT,
                                  "the list has run, is gone already, or is part of a primary",
                                  error);
}

/* Gives NULL, and the status for the caller to return, unless the list is open and as expected. */
static gtally_zone_recording *find_recording(const char *call, gtally_zone_list handle, bool paused,
                                             gtally_status *status, gtally_error *error)
{
    gtally_list_entry *list = find_open(handle);
    if (list && list->recording.paused == paused)
        return &list->recording;
    if (handle == switched_off)
        *status = GTALLY_OK;
    else if (!list)
        *status = gtally_profiler_report(call, GTALLY_ERROR_ARGUMENT, unknown_list, error);
    else
        *status = gtally_profiler_report(
            call, GTALLY_ERROR_STATE,
            paused ? "the list is not paused" : "the list is paused; resume it first", error);
    return NULL;
}

gtally_status gtally_zone_list_pause(gtally_zone_list list, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    gtally_zone_recording *recording = find_recording(__func__, list, false, &status, error);
    if (recording)
        gtally_zone_recording_pause(recording);
    return status;
}

gtally_status gtally_zone_list_resume(gtally_zone_list list, int in_render_pass, uint32_t view_mask,
                                      gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    gtally_zone_recording *recording = find_recording(__func__, list, true, &status, error);
    if (recording)
        gtally_zone_recording_resume(recording, in_render_pass, view_mask);
    return status;
}

/* With the lock. The switch may have been thrown between the beginnings of the two lists. */
static gtally_status execute(gtally_zone_list outer, gtally_zone_list inner, gtally_error *error)
{
    gtally_list_entry *primary = find_open(outer);
    gtally_list_entry *secondary = find(inner);
    if ((!primary && outer != switched_off) || (!secondary && inner > switched_off))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "%s", unknown_list);
    if ((primary && gtally_zone_recording_is_secondary(&primary->recording)) ||
        (secondary && !gtally_zone_recording_is_secondary(&secondary->recording)))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "give a primary list first, and then a secondary");
    if (secondary && secondary->state != GTALLY_LIST_ENDED)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "the secondary has not ended, or has been executed already");
    if (!primary) {
        if (secondary) {
            secondary->state = GTALLY_LIST_EXECUTED;
            secondary->frame = table.frame;
            secondary->next = table.orphans;
            table.orphans = secondary;
        }
        return GTALLY_OK;
    }
    if (secondary &&
        secondary->recording.params.queue_family != primary->recording.params.queue_family)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the lists must be of one queue family");
    if (primary->recording.counting)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "an open zone's counters cannot follow a secondary; begin the primary "
                           "with GTALLY_ZONE_LIST_NESTED_COUNTERS, and pause it first");
    const gtally_status status = gtally_zone_recording_execute(
        &primary->recording, secondary ? &secondary->recording : NULL, error);
    if (status == GTALLY_OK && secondary)
        secondary->state = GTALLY_LIST_EXECUTED;
    return status;
}

gtally_status gtally_zone_list_execute(gtally_zone_list primary, gtally_zone_list secondary,
                                       gtally_error *error)
{
    gtally_error problem;
    gtally_profiler_lock();
    const gtally_status status = execute(primary, secondary, &problem);
    gtally_profiler_unlock();
    return gtally_profiler_report(__func__, status, problem.message, error);
}

/* Near the limit it takes one at a time, so that no list holds what another lacks. */
static bool take_zones(gtally_list_entry *list)
{
    int64_t left = zones_left;
    int64_t taken;
    do {
        taken = left > table.max_zones / 2 + ZONE_BATCH ? ZONE_BATCH : 1;
        if (left <= 0 || list->recording.zones.count >= table.max_zones)
            return false;
    } while (!atomic_compare_exchange_weak(&zones_left, &left, left - taken));
    list->granted_zones = (uint32_t)taken;
    return true;
}

static gtally_zone zone_handle(gtally_zone_list list, int64_t index)
{
    return (gtally_zone)(gpu_zone_bit | list | (uint64_t)index);
}

static __attribute__((noinline)) gtally_zone begin_any_zone(gtally_zone_list handle,
                                                            const char *name, uint32_t flags)
{
    static const char call[] = "gtally_gpu_zone_begin";
    gtally_status status = GTALLY_OK;
    gtally_zone_recording *recording = find_recording(call, handle, false, &status, NULL);
    if (!recording)
        return status;
    if (!name || (flags & ~(uint32_t)GTALLY_ZONE_STATIC_NAME))
        return gtally_profiler_report(call, GTALLY_ERROR_ARGUMENT,
                                      "the name is NULL, or a flag is unknown", NULL);
    gtally_list_entry *list = (gtally_list_entry *)recording;
    const int64_t index =
        list->granted_zones || take_zones(list)
            ? gtally_zone_recording_begin_zone(recording, name, flags & GTALLY_ZONE_STATIC_NAME)
            : -1;
    if (index < 0) {
        zones_dropped++;
        return 0;
    }
    list->granted_zones--;
    return zone_handle(handle, index);
}

gtally_zone gtally_gpu_zone_begin(gtally_zone_list handle, const char *name, uint32_t flags)
{
    gtally_list_entry *list = find_open(handle);
    if (!list || !list->granted_zones || !name || flags != GTALLY_ZONE_STATIC_NAME ||
        !gtally_zone_recording_can_begin_fast(&list->recording))
        return begin_any_zone(handle, name, flags);
    list->granted_zones--;
    return zone_handle(handle, gtally_zone_recording_begin_fast(&list->recording, name));
}

static __attribute__((noinline)) gtally_status end_any_zone(gtally_zone_list list, uint32_t index)
{
    static const char call[] = "gtally_gpu_zone_end";
    gtally_status status = GTALLY_OK;
    gtally_zone_recording *recording = find_recording(call, list, false, &status, NULL);
    if (!recording || gtally_zone_recording_end_zone(recording, index))
        return status;
    return gtally_profiler_report(call, GTALLY_ERROR_ARGUMENT, "the zone has already ended", NULL);
}

gtally_status gtally_gpu_zone_end(gtally_zone zone)
{
    if (zone <= 0)
        return GTALLY_OK;
    const gtally_zone_list handle = ((uint64_t)zone ^ gpu_zone_bit) & ~zone_index_mask;
    const uint32_t index = (uint32_t)(zone & zone_index_mask);
    gtally_list_entry *list = find_open(handle);
    if (!list || !gtally_zone_recording_can_end_fast(&list->recording, index))
        return end_any_zone(handle, index);
    gtally_zone_recording_end_fast(&list->recording);
    return GTALLY_OK;
}
