#include "vulkan/frame_profiler/gpu/zone_calls.h"

#include "util/params.h"
#include "vulkan/frame_profiler/gpu/fast_path.h"
#include "vulkan/frame_profiler/gpu/lists.h"
#include "vulkan/frame_profiler/guard.h"

#include <sys/param.h>

/* What a list is that has no entry. */
static const gtally_zone_list switched_off = 1;

static const uint64_t zone_index_mask = (UINT64_C(1) << GTALLY_ZONE_INDEX_BITS) - 1;

enum {
    MAX_RESERVED_ZONES = 1 << 20,
    KNOWN_FLAGS = GTALLY_ZONE_LIST_SECONDARY | GTALLY_ZONE_LIST_IN_RENDER_PASS |
                  GTALLY_ZONE_LIST_NESTED_COUNTERS | GTALLY_ZONE_LIST_REUSABLE
};

/* Lists take the frame's zones a batch at a time, so that their threads seldom meet here. A batch
 * is as large as the list so far. */
enum { SMALLEST_BATCH = 32, BATCHES_IN_A_FRAME = 32 };
static _Alignas(64) _Atomic int64_t zones_left;
static _Atomic uint64_t zones_dropped;
static _Atomic uint64_t frame;
static uint32_t max_zones;

static __thread gtally_zone_list last_begun GTALLY_FAST_TLS_;

static const char unknown_list[] = "the list has ended, or is not one of this profiler's";
static const char gone_list[] =
    "the list is gone: it was discarded, its command buffer has begun another, or it was idle for "
    "long; begin one that is kept with GTALLY_ZONE_LIST_REUSABLE";

void gtally_gpu_zones_set_limit(uint32_t limit)
{
    max_zones = limit;
    gtally_gpu_zones_end_frame();
}

uint64_t gtally_gpu_zones_end_frame(void)
{
    frame++;
    zones_left = max_zones;
    return atomic_exchange(&zones_dropped, 0);
}

/* Past half the limit it takes one at a time, so that no list holds what another lacks. */
static bool take_zones(gtally_list_entry *list)
{
    const int64_t batch = MAX(
        (int64_t)MIN(list->recording.zones.count, max_zones / BATCHES_IN_A_FRAME), SMALLEST_BATCH);
    if (!GTALLY_RESERVE(&list->recording.zones, batch))
        return false;
    list->granted_in = frame;
    int64_t left = zones_left;
    int64_t taken;
    do {
        taken = MAX(MIN(batch, left - max_zones / 2), 1);
        if (left <= 0 || list->recording.zones.count >= max_zones)
            return false;
    } while (!atomic_compare_exchange_weak(&zones_left, &left, left - taken));
    list->granted_zones = (uint32_t)taken;
    return true;
}

/* With the lock. */
static void return_unused_zones(gtally_list_entry *list)
{
    if (list->granted_in == frame)
        zones_left += list->granted_zones;
    list->granted_zones = 0;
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

/* A driver may have only so many query pools, so idle lists give theirs up before this fails. */
static gtally_status open_recording(gtally_list_entry *list, gtally_error *error)
{
    const gtally_status status = gtally_zone_recording_open(&list->recording, error);
    if (status == GTALLY_OK)
        return status;
    gtally_zone_recording_release(&list->recording);
    gtally_profiler_lock();
    const bool made_room = gtally_lists_evict(true);
    gtally_profiler_unlock();
    return made_room ? gtally_zone_recording_open(&list->recording, error) : status;
}

static gtally_status begin_list(const gtally_zone_list_params *params, gtally_zone_list *handle,
                                gtally_error *error)
{
    if (!handle)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "`list` is NULL");
    *handle = last_begun = switched_off;
    gtally_status status = check_params(params, error);
    if (status != GTALLY_OK)
        return status;

    gtally_list_entry *list;
    gtally_profiler_lock();
    status = gtally_lists_begin(params, &list, error);
    gtally_profiler_unlock();
    if (!list)
        return status;

    status = open_recording(list, error);
    if (status == GTALLY_OK) {
        *handle = last_begun = list->handle;
        gtally_list_slots[list->index].open_handle = list->handle;
        return GTALLY_OK;
    }
    gtally_profiler_lock();
    gtally_lists_discard(list);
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
    gtally_list_entry *list = gtally_list_table_find_open(handle);
    if (!list)
        return handle == switched_off
                   ? GTALLY_OK
                   : gtally_profiler_report(__func__, GTALLY_ERROR_ARGUMENT, unknown_list, error);
    /* Other primaries may use the same secondaries' pools. */
    const bool shares_pools = list->recording.executions.count;
    if (!shares_pools)
        gtally_zone_recording_close(&list->recording);
    gtally_profiler_lock();
    if (shares_pools)
        gtally_zone_recording_close(&list->recording);
    gtally_list_slots[list->index].open_handle = 0;
    return_unused_zones(list);
    gtally_lists_end(list);
    gtally_profiler_unlock();
    return GTALLY_OK;
}

/* With the lock. */
static gtally_list_entry *find_kept(gtally_zone_list handle)
{
    gtally_list_entry *list = gtally_list_table_find(handle);
    return list && !list->life.is_replaced ? list : NULL;
}

gtally_status gtally_zone_list_discard(gtally_zone_list handle, gtally_error *error)
{
    if (handle == switched_off)
        return GTALLY_OK;
    gtally_profiler_lock();
    gtally_list_entry *list = gtally_list_table_find(handle);
    if (list) {
        return_unused_zones(list);
        gtally_lists_discard(list);
    }
    gtally_profiler_unlock();
    return gtally_profiler_report(__func__, list ? GTALLY_OK : GTALLY_ERROR_ARGUMENT, gone_list,
                                  error);
}

/* With the lock. */
static gtally_status announce(gtally_zone_list handle, gtally_error *error)
{
    gtally_list_entry *list = find_kept(handle);
    if (!list)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "%s", gone_list);
    if (gtally_zone_recording_is_secondary(&list->recording))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "a secondary is not submitted; call gtally_zone_list_execute");
    if (!list->life.is_ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the list has not ended; end it first");
    return gtally_lists_announce(list) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_zone_list_submit(gtally_zone_list list, gtally_error *error)
{
    if (list == switched_off)
        return GTALLY_OK;
    gtally_error problem;
    gtally_profiler_lock();
    const gtally_status status = announce(list, &problem);
    gtally_profiler_unlock();
    return gtally_profiler_report(__func__, status, problem.message, error);
}

/* Gives NULL, and the status for the caller to return, unless the list is open and as expected. */
static gtally_zone_recording *find_recording(const char *call, gtally_zone_list handle, bool paused,
                                             gtally_status *status, gtally_error *error)
{
    gtally_list_entry *list = gtally_list_table_find_open(handle);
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
    if (!recording)
        return status;
    const bool shares_pools = recording->executions_delivered < recording->executions.count;
    if (shares_pools)
        gtally_profiler_lock();
    gtally_zone_recording_resume(recording, in_render_pass, view_mask);
    if (shares_pools)
        gtally_profiler_unlock();
    return GTALLY_OK;
}

static gtally_status check_pair(const gtally_zone_recording *primary,
                                const gtally_list_entry *secondary, gtally_error *error)
{
    if ((primary && gtally_zone_recording_is_secondary(primary)) ||
        (secondary && !gtally_zone_recording_is_secondary(&secondary->recording)))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "give a primary list first, and then a secondary");
    if (secondary && !secondary->life.is_ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the secondary has not ended");
    if (primary && secondary &&
        (secondary->recording.device != primary->device ||
         secondary->recording.params.queue_family != primary->params.queue_family))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "the lists must be of one device and one queue family");
    return GTALLY_OK;
}

/* With the lock. */
static gtally_status execute(gtally_zone_list outer, gtally_zone_list inner, gtally_error *error)
{
    gtally_list_entry *primary = gtally_list_table_find_open(outer);
    gtally_list_entry *secondary = find_kept(inner);
    if (!primary && outer != switched_off)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "%s", unknown_list);
    gtally_status status = check_pair(primary ? &primary->recording : NULL, secondary, error);
    if (status == GTALLY_OK && primary)
        status = gtally_lists_execute(primary, secondary, error);
    if (status != GTALLY_OK)
        return status;
    if (!secondary && inner > switched_off)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "%s", gone_list);
    if (primary && primary->recording.counting)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "an open zone's counters cannot follow a secondary; begin the primary "
                           "with GTALLY_ZONE_LIST_NESTED_COUNTERS, and pause it first");
    return GTALLY_OK;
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

static __attribute__((noinline)) gtally_zone begin_any_zone(gtally_zone_list handle,
                                                            const char *name, uint32_t flags)
{
    static const char call[] = "gtally_gpu_zone_begin";
    gtally_status status = GTALLY_OK;
    gtally_zone_recording *recording = find_recording(call, handle, false, &status, NULL);
    if (!recording || recording->muted)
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
    return recording->first_handle + index;
}

gtally_zone gtally_gpu_zone_begin(gtally_zone_list handle, const char *name, uint32_t flags)
{
    gtally_list_entry *list = gtally_list_table_find_open(handle);
    if (!list || !list->granted_zones || !name || flags != GTALLY_ZONE_STATIC_NAME ||
        !gtally_zone_recording_can_begin_fast(&list->recording))
        return begin_any_zone(handle, name, flags);
    list->granted_zones--;
    return gtally_zone_recording_begin_fast(&list->recording, name);
}

static gtally_zone_list list_of(gtally_zone zone)
{
    return ((uint64_t)zone ^ GTALLY_GPU_ZONE_BIT) & ~zone_index_mask;
}

static uint32_t index_of(gtally_zone zone)
{
    return (uint32_t)((uint64_t)zone & zone_index_mask);
}

static gtally_status end_on(const char *call, gtally_zone_list handle, gtally_zone zone)
{
    if (!((uint64_t)zone & GTALLY_GPU_ZONE_BIT))
        return gtally_profiler_report(call, GTALLY_ERROR_ARGUMENT, "that is no GPU zone", NULL);
    gtally_status status = GTALLY_OK;
    gtally_zone_recording *recording = find_recording(call, handle, false, &status, NULL);
    if (!recording)
        return status;
    if (handle != list_of(zone))
        return gtally_zone_recording_end_foreign(recording, zone)
                   ? GTALLY_OK
                   : gtally_profiler_report(call, GTALLY_ERROR_MEMORY, "out of memory", NULL);
    if (gtally_zone_recording_end_zone(recording, index_of(zone)))
        return GTALLY_OK;
    return gtally_profiler_report(call, GTALLY_ERROR_ARGUMENT, "the zone has already ended", NULL);
}

/* Whether its list has ended with it open, and `other` can end it. */
static bool can_end_on(gtally_zone_list other, gtally_zone zone)
{
    const gtally_list_entry *list = gtally_list_table_find_open(other);
    gtally_profiler_lock();
    const gtally_list_entry *own = gtally_list_table_find(list_of(zone));
    const bool can = list && own && own->life.is_ended &&
                     own->recording.device == list->recording.device &&
                     own->recording.params.queue_family == list->recording.params.queue_family &&
                     gtally_zone_recording_is_open(&own->recording, index_of(zone));
    gtally_profiler_unlock();
    return can;
}

static __attribute__((noinline)) gtally_status end_any_zone(gtally_zone zone)
{
    static const char call[] = "gtally_gpu_zone_end";
    if (zone <= 0)
        return GTALLY_OK;
    if (gtally_list_table_find_open(list_of(zone)) || !((uint64_t)zone & GTALLY_GPU_ZONE_BIT))
        return end_on(call, list_of(zone), zone);
    if (can_end_on(last_begun, zone))
        return end_on(call, last_begun, zone);
    return gtally_profiler_report(call, GTALLY_ERROR_ARGUMENT,
                                  "the zone's list has ended; end the zone before that, or on "
                                  "another list with gtally_gpu_zone_end_on",
                                  NULL);
}

/* No list has the handle that a zone of 0 or less leads to. */
gtally_status gtally_gpu_zone_end(gtally_zone zone)
{
    gtally_list_entry *list = gtally_list_table_find_open(list_of(zone));
    if (!list || !gtally_zone_recording_can_end_fast(&list->recording, index_of(zone)))
        return end_any_zone(zone);
    gtally_zone_recording_end_fast(&list->recording);
    return GTALLY_OK;
}

gtally_status gtally_gpu_zone_end_on(gtally_zone_list list, gtally_zone zone)
{
    return zone <= 0 ? GTALLY_OK : end_on(__func__, list, zone);
}
