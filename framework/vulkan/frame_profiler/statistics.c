#include "vulkan/frame_profiler/statistics.h"

#include "core/plan/pieces.h"
#include "util/hash_table.h"
#include "util/params.h"

#include <stdlib.h>
#include <sys/param.h>

/* One path in one frame. */
typedef struct path_frame {
    uint64_t frame_count; /* the frame's number + 1; 0 if unused */
    uint32_t calls;
    gtally_value values[]; /* its time, and then the plan's counters */
} path_frame;

typedef struct gtally_path_history {
    UT_hash_handle hh;
    gtally_path path;
    gtally_side side;
    uint64_t last_frame_count;
    uint32_t counter_count;
    /* While a frame is added: the raw values of its zones so far, and their weight. */
    struct gtally_path_history *next_seen;
    double weight_ns;
    double *row;
    _Alignas(path_frame) char entries[]; /* a ring, by frame */
} path_history;

gtally_status gtally_history_init(gtally_history *history, uint32_t window, const gtally_plan *plan,
                                  gtally_error *error)
{
    *history = (gtally_history){.window = window, .plan = plan};
    if (!window)
        return GTALLY_OK;
    history->sorted = calloc(window, sizeof *history->sorted);
    if (!history->sorted)
        return GTALLY_FAIL_MEMORY(error);
    return plan ? gtally_evaluator_create(plan, &history->evaluator, error) : GTALLY_OK;
}

void gtally_history_fini(gtally_history *history)
{
    path_history *path = history->paths;
    HASH_CLEAR(hh, history->paths);
    while (path) {
        path_history *next = path->hh.next;
        free(path);
        path = next;
    }
    gtally_evaluator_destroy(history->evaluator);
    free(history->sorted);
}

static size_t entry_bytes(uint32_t counter_count)
{
    return sizeof(path_frame) + (1 + (size_t)counter_count) * sizeof(gtally_value);
}

static path_frame *entry_at(const gtally_history *history, path_history *path, uint64_t frame_count)
{
    return (path_frame *)(path->entries +
                          frame_count % history->window * entry_bytes(path->counter_count));
}

static uint64_t frames_so_far(const gtally_history *history, gtally_side side)
{
    return history->frame_counts[side == GTALLY_SIDE_GPU];
}

/* Names that change with every frame would otherwise fill the table for good. */
static void forget_old_paths(gtally_history *history)
{
    path_history *old = NULL;
    for (path_history *path = history->paths; path; path = path->hh.next) {
        if (path->last_frame_count + history->window <= frames_so_far(history, path->side)) {
            path->next_seen = old;
            old = path;
        }
    }
    while (old && history->paths) {
        path_history *next = old->next_seen;
        HASH_DEL(history->paths, old);
        free(old);
        old = next;
    }
}

static path_history *find_path(const gtally_history *history, gtally_path key)
{
    path_history *path;
    HASH_FIND_BYHASHVALUE(hh, history->paths, &key, sizeof key, (unsigned)key, path);
    return path;
}

static path_history *obtain_path(gtally_history *history, gtally_path key,
                                 const gtally_frame *frame, bool counted)
{
    path_history *path = find_path(history, key);
    if (path)
        return path;
    const uint32_t counter_count = counted ? frame->info.counter_count : 0;
    const size_t ring_bytes = history->window * entry_bytes(counter_count);
    if (HASH_COUNT(history->paths) < GTALLY_MAX_PATHS)
        path = calloc(1, sizeof *path + ring_bytes + frame->column_count * sizeof *path->row);
    if (path) {
        path->path = key;
        path->side = frame->info.side;
        path->counter_count = counter_count;
        path->row = (double *)(path->entries + ring_bytes);
        HASH_ADD_BYHASHVALUE(hh, history->paths, path, sizeof key, (unsigned)key, path);
        if (GTALLY_HASH_ADDED(path))
            return path;
    }
    free(path);
    history->overflowed = true;
    return NULL;
}

static void add_time(gtally_history *history, path_history *path, gtally_value time_ns,
                     path_history **seen)
{
    const uint64_t frame_count = frames_so_far(history, path->side);
    path_frame *now = entry_at(history, path, frame_count);
    if (path->last_frame_count != frame_count) {
        path->last_frame_count = now->frame_count = frame_count;
        path->weight_ns = 0;
        path->next_seen = *seen;
        *seen = path;
        now->calls = 0;
        now->values[0] = (gtally_value){0};
    }
    now->calls++;
    now->values[0].number += time_ns.number;
    now->values[0].quality |= time_ns.quality;
    if (time_ns.missing)
        now->values[0].missing = time_ns.missing;
}

void gtally_history_add(gtally_history *history, const gtally_frame *frame)
{
    if (!history->window)
        return;
    const uint64_t frame_count = frame->info.number + 1;
    history->frame_counts[frame->info.side == GTALLY_SIDE_GPU] = frame_count;
    if (HASH_COUNT(history->paths) > GTALLY_MAX_PATHS / 2)
        forget_old_paths(history);

    path_history *seen = NULL;
    path_history *path = obtain_path(history, frame->info.side, frame, false);
    if (path)
        add_time(history, path, frame->info.total_ns, &seen);
    for (size_t i = 0; i < frame->zones.count; i++) {
        const gtally_zone_info *zone = &frame->zones.items[i];
        path = obtain_path(history, zone->path, frame, true);
        if (!path)
            continue;
        add_time(history, path, zone->time_ns, &seen);
        if (path->counter_count)
            gtally_add_piece(history->plan, 0, path->row, &path->weight_ns,
                             gtally_frame_row(frame, i), zone->time_ns.number);
    }
    for (; seen; seen = seen->next_seen) {
        gtally_value *values = entry_at(history, seen, frame_count)->values;
        if (seen->counter_count)
            gtally_evaluate(history->evaluator, seen->row, frame->quality, values + 1);
        /* Some of its zones may be among those that the frame dropped. */
        for (uint32_t i = 0; frame->info.dropped_zones && i <= seen->counter_count; i++)
            values[i].quality |= GTALLY_PARTIAL;
    }
}

/* A Shell sort, because qsort allocates. */
static void sort_numbers(double *numbers, uint32_t count)
{
    static const uint32_t gaps[] = {701, 301, 132, 57, 23, 10, 4, 1};
    for (size_t round = 0; round < GTALLY_COUNT_OF(gaps); round++) {
        const uint32_t gap = gaps[round];
        for (uint32_t i = gap; i < count; i++) {
            const double number = numbers[i];
            uint32_t place = i;
            for (; place >= gap && numbers[place - gap] > number; place -= gap)
                numbers[place] = numbers[place - gap];
            numbers[place] = number;
        }
    }
}

static void summarize(gtally_history *history, path_history *path, uint32_t value,
                      gtally_statistics *summary)
{
    const uint64_t newest = frames_so_far(history, path->side);
    double *numbers = history->sorted;
    double sum = 0;
    for (uint64_t count = newest - MIN(newest, history->window) + 1; count <= newest; count++) {
        const path_frame *frame = entry_at(history, path, count);
        if (frame->frame_count != count)
            continue;
        summary->calls += frame->calls;
        if (value > path->counter_count || frame->values[value].missing) {
            summary->missing_frames++;
            continue;
        }
        summary->quality |= frame->values[value].quality;
        summary->last = numbers[summary->frames++] = frame->values[value].number;
        sum += summary->last;
    }
    const uint32_t count = summary->frames;
    summary->calls /= MAX(count + summary->missing_frames, 1);
    if (!count)
        return;
    sort_numbers(numbers, count);
    summary->mean = sum / count;
    summary->minimum = numbers[0];
    summary->median = (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
    summary->percentile_95 = numbers[howmany(count * 95, 100) - 1];
    summary->maximum = numbers[count - 1];
}

gtally_status gtally_history_summarize(gtally_history *history, gtally_path key, uint32_t counter,
                                       gtally_statistics *statistics, gtally_error *error)
{
    const gtally_status status = GTALLY_CHECK_SIZED(statistics, error);
    if (status != GTALLY_OK)
        return status;
    if (!history->window)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "no statistics are kept; start the profiler with statistics_frames set");
    if (counter != GTALLY_ZONE_TIME &&
        (!history->plan || counter >= gtally_plan_counter_count(history->plan)))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "the profiler has no counter %u; for time, pass GTALLY_ZONE_TIME",
                           counter);
    *statistics = (gtally_statistics){.struct_size = statistics->struct_size};
    path_history *path = find_path(history, key);
    if (path)
        summarize(history, path, counter == GTALLY_ZONE_TIME ? 0 : counter + 1, statistics);
    return statistics->frames ? GTALLY_OK : GTALLY_NOT_READY;
}
