#include "vulkan/frame_profiler/gpu/lists.h"

#include "util/error.h"
#include "vulkan/frame_profiler/gpu/run_watcher.h"
#include "vulkan/frame_profiler/guard.h"

#include <sys/param.h>
#include <utlist.h>

/* Of each kind, this many are kept though they ran once and have long been idle. A program whose
 * command buffers never have the same handle twice would otherwise fill the table. */
enum { KEPT_IDLE = 256, BUCKET_BITS = 10 };

/* After this many recordings that each ran once, a command buffer is taken to go on so. */
enum { SINGLE_RUNS_OF_A_HABIT = 8 };

typedef struct habit {
    uint32_t single_runs;
    uint32_t blocks;
} habit;

enum { PRIMARIES, SECONDARIES, KIND_COUNT };

static struct lists {
    const gtally_devices *devices;
    gtally_run_watcher watcher;
    gtally_list_entry *ended[KIND_COUNT];         /* the longest idle first */
    gtally_list_entry *buckets[1 << BUCKET_BITS]; /* those not replaced, by command buffer */
    bool warned_of_unexecuted;
} lists;

void gtally_lists_open(const gtally_devices *devices, gtally_gpu_frames *frames)
{
    lists = (struct lists){
        .devices = devices,
        .watcher = {.frames = frames, .decoder.column_count = frames->builder.column_count}};
}

void gtally_lists_close(void)
{
    gtally_list_table_clear();
    gtally_decoder_fini(&lists.watcher.decoder);
    lists = (struct lists){0};
}

static uint64_t present_frame(void)
{
    return gtally_gpu_frames_present(lists.watcher.frames);
}

static bool is_secondary(const gtally_list_entry *list)
{
    return gtally_zone_recording_is_secondary(&list->recording);
}

static bool is_reusable(const gtally_list_entry *list)
{
    return list->recording.params.flags & GTALLY_ZONE_LIST_REUSABLE;
}

static gtally_list_entry **bucket_of(VkCommandBuffer commands)
{
    return &lists.buckets[(uint64_t)(uintptr_t)commands * UINT64_C(0x9e3779b97f4a7c15) >>
                          (64 - BUCKET_BITS)];
}

static void link_as_newest(gtally_list_entry *list)
{
    list->life.last_frame = present_frame();
    DL_APPEND2(lists.ended[is_secondary(list)], list, life.prev, life.next);
}

static void unlink_ended(gtally_list_entry *list)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a head with others after it has a next
    DL_DELETE2(lists.ended[is_secondary(list)], list, life.prev, life.next);
}

static void mark_used(gtally_list_entry *list)
{
    unlink_ended(list);
    link_as_newest(list);
}

static void free_if_unneeded(gtally_list_entry *list);

static void free_list(gtally_list_entry *list)
{
    gtally_zone_recording *recording = &list->recording;
    const size_t execution_count = recording->executions.count;
    if (list->life.is_ended)
        unlink_ended(list);
    if (recording->marker)
        gtally_run_markers_give(&recording->device->markers, recording->params.queue_family,
                                recording->marker);
    gtally_zone_recording_release(recording);
    for (size_t i = 0; i < execution_count; i++) {
        gtally_list_entry *secondary =
            (gtally_list_entry *)recording->executions.items[i].secondary;
        secondary->life.holders--;
        free_if_unneeded(secondary);
    }
    gtally_list_table_give(list);
}

static void free_if_unneeded(gtally_list_entry *list)
{
    if (list->life.is_replaced && !list->life.awaited && !list->life.holders)
        free_list(list);
}

/* Of an ended list. */
static void replace(gtally_list_entry *list)
{
    if (!list->life.is_replaced)
        LL_DELETE2(*bucket_of(list->recording.params.commands), list, life.next_in_bucket);
    list->life.is_replaced = true;
    free_if_unneeded(list);
}

static void poll(gtally_list_entry *list, uint64_t now_ns)
{
    if (gtally_run_watcher_poll(&lists.watcher, list, now_ns))
        mark_used(list);
}

static void warn_if_unexecuted(const gtally_list_entry *list)
{
    if (is_secondary(list) && !list->life.has_run && !list->life.is_replaced &&
        list->recording.zones.count)
        gtally_profiler_warn_once(&lists.warned_of_unexecuted,
                                  "a secondary's zones are in no frame; call "
                                  "gtally_zone_list_execute with each vkCmdExecuteCommands, or "
                                  "discard the list");
}

/* One that ended in this frame and has not run may be of the same recording as the new list. */
static habit replace_lists_of(VkCommandBuffer commands)
{
    habit found = {0};
    for (gtally_list_entry *list = *bucket_of(commands), *next; list; list = next) {
        next = list->life.next_in_bucket;
        if (list->recording.params.commands != commands)
            continue;
        poll(list, gtally_monotonic_ns());
        if (list->life.has_run || list->life.last_frame < present_frame()) {
            warn_if_unexecuted(list);
            if (!is_secondary(list) && list->life.has_run && !list->life.has_run_again)
                found = (habit){MIN(list->single_runs + 1, SINGLE_RUNS_OF_A_HABIT),
                                list->recording.queries[GTALLY_CLOCK_QUERIES].opened_blocks};
            replace(list);
        }
    }
    return found;
}

/* Whether all is over that is known of. */
static bool is_idle(const gtally_list_entry *list)
{
    const bool is_silent = list->recording.muted && !list->recording.executions.count;
    return (list->life.has_run || is_silent) && !list->life.awaited && !list->life.given_up &&
           !list->life.holders && !is_reusable(list);
}

static bool is_stale(const gtally_list_entry *list)
{
    return is_idle(list) && !list->life.has_run_again &&
           gtally_gpu_frames_is_overdue(lists.watcher.frames, list->life.last_frame);
}

/* Gives whether there were more than `kept`. */
static bool evict_where(bool (*may_go)(const gtally_list_entry *), uint32_t kept)
{
    bool evicted = false;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        uint32_t count = 0;
        for (const gtally_list_entry *list = lists.ended[kind]; list; list = list->life.next)
            count += may_go(list);
        evicted |= count > kept;
        for (gtally_list_entry *list = lists.ended[kind], *next; list && count > kept;
             list = next) {
            next = list->life.next;
            if (may_go(list)) {
                count--;
                replace(list);
            }
        }
    }
    return evicted;
}

static bool is_idle_after_one_run(const gtally_list_entry *list)
{
    return is_idle(list) && !list->life.has_run_again;
}

bool gtally_lists_evict(bool all)
{
    if (!all)
        return evict_where(is_stale, KEPT_IDLE);
    gtally_lists_poll();
    return evict_where(is_idle_after_one_run, 0);
}

static gtally_status take_entry(gtally_gpu_device *device, const gtally_zone_list_params *params,
                                habit before, gtally_list_entry **taken, gtally_error *error)
{
    if (gtally_list_table_is_full())
        gtally_lists_evict(true);
    if (gtally_list_table_is_full())
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "%d lists are recording, waiting to run or kept to run again; end each "
                           "frame, and discard the lists of command buffers that will not run",
                           GTALLY_MAX_LISTS);
    gtally_list_entry *list = gtally_list_table_take();
    if (!list)
        return GTALLY_FAIL_MEMORY(error);
    gtally_zone_recording *recording = &list->recording;
    recording->params = *params;
    recording->device = device;
    recording->muted = !gtally_side_is_on(GTALLY_SIDE_GPU);
    list->single_runs = is_secondary(list) || is_reusable(list) ? 0 : before.single_runs;
    recording->likely_blocks = list->single_runs == SINGLE_RUNS_OF_A_HABIT ? before.blocks : 0;
    recording->marker = NULL;
    const gtally_status status =
        is_secondary(list) ? GTALLY_OK
                           : gtally_run_markers_take(&device->markers, params->queue_family,
                                                     &recording->marker, error);
    if (status == GTALLY_OK)
        *taken = list;
    else
        free_list(list);
    return status;
}

gtally_status gtally_lists_begin(const gtally_zone_list_params *params, gtally_list_entry **list,
                                 gtally_error *error)
{
    *list = NULL;
    const bool muted = !gtally_side_is_on(GTALLY_SIDE_GPU);
    gtally_gpu_device *device =
        lists.devices ? gtally_devices_owner_of(lists.devices, params->commands) : NULL;
    if (!device)
        return muted ? GTALLY_OK
                     : GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                                   "the command buffer is of a device that the profiler does not "
                                   "have; add it with gtally_profiler_attach");
    const gtally_status status =
        gtally_host_device_check_family(&device->host, params->queue_family, error);
    if (status != GTALLY_OK)
        return status;
    const habit before = replace_lists_of(params->commands);
    /* A muted primary may execute secondaries that were recorded with zones. */
    if (muted && (params->flags & GTALLY_ZONE_LIST_SECONDARY))
        return GTALLY_OK;
    return take_entry(device, params, before, list, error);
}

void gtally_lists_end(gtally_list_entry *list)
{
    list->life.is_ended = true;
    list->life.next_run_frame = present_frame();
    list->life.next_run_ns = list->life.polled_ns = gtally_monotonic_ns();
    link_as_newest(list);
    LL_PREPEND2(*bucket_of(list->recording.params.commands), list, life.next_in_bucket);
    /* If memory has run out, the run is still found, as one that was not announced. */
    if (!is_secondary(list) && !is_reusable(list) && !list->recording.muted)
        gtally_run_watcher_await(&lists.watcher, list);
}

void gtally_lists_discard(gtally_list_entry *list)
{
    if (!list->life.is_ended) {
        free_list(list);
        return;
    }
    poll(list, gtally_monotonic_ns());
    gtally_run_watcher_cancel(&lists.watcher, list);
    replace(list);
}

bool gtally_lists_announce(gtally_list_entry *primary)
{
    poll(primary, gtally_monotonic_ns());
    /* The run that its ending promised is this one. */
    if (!primary->life.is_announced && !primary->life.has_run)
        gtally_run_watcher_cancel(&lists.watcher, primary);
    primary->life.is_announced = true;
    primary->life.given_up = 0;
    mark_used(primary);
    return primary->recording.muted || !gtally_side_is_on(GTALLY_SIDE_GPU) ||
           gtally_run_watcher_await(&lists.watcher, primary);
}

gtally_status gtally_lists_execute(gtally_list_entry *primary, gtally_list_entry *secondary,
                                   gtally_error *error)
{
    const gtally_status status = gtally_zone_recording_execute(
        &primary->recording, secondary ? &secondary->recording : NULL, error);
    if (status != GTALLY_OK || !secondary)
        return status;
    /* Its last primary could not reset the queries that only the host can. */
    const bool is_free_to_reset = secondary->life.has_run && !secondary->life.holders;
    for (gtally_query_kind kind = 0; is_free_to_reset && kind < GTALLY_QUERY_KINDS; kind++)
        gtally_cmd_queries_host_reset(&secondary->recording.queries[kind]);
    secondary->life.has_run_again = secondary->life.has_run;
    secondary->life.has_run = true;
    secondary->life.holders++;
    mark_used(secondary);
    return GTALLY_OK;
}

void gtally_lists_poll(void)
{
    if (!lists.ended[PRIMARIES])
        return;
    const uint64_t now_ns = gtally_monotonic_ns();
    const gtally_list_entry *last = lists.ended[PRIMARIES]->life.prev;
    for (gtally_list_entry *list = lists.ended[PRIMARIES], *next; list; list = next) {
        next = list == last ? NULL : list->life.next;
        poll(list, now_ns);
        gtally_run_watcher_give_up(&lists.watcher, list, false);
        free_if_unneeded(list);
    }
}

void gtally_lists_await_none(void)
{
    for (gtally_list_entry *list = lists.ended[PRIMARIES]; list; list = list->life.next) {
        if (!list->life.awaited || list->life.is_announced || list->life.is_replaced)
            continue;
        gtally_run_watcher_cancel(&lists.watcher, list);
        gtally_gpu_frames_expect_unannounced(lists.watcher.frames);
    }
}

static void drop_kind(const gtally_gpu_device *device, bool secondaries)
{
    gtally_list_entry *list;
    for (uint32_t i = 0; (list = gtally_list_table_at(i)); i++) {
        if (!list->handle || list->recording.device != device || is_secondary(list) != secondaries)
            continue;
        if (list->life.is_ended)
            warn_if_unexecuted(list);
        gtally_run_watcher_give_up(&lists.watcher, list, true);
        gtally_lists_discard(list);
    }
}

void gtally_lists_drop_device(gtally_gpu_device *device)
{
    gtally_lists_poll();
    drop_kind(device, false);
    drop_kind(device, true);
}
