#include "vulkan/frame_profiler/cpu/thread_log.h"

#include "vulkan/frame_profiler/cpu/cycle_clock.h"
#include "vulkan/frame_profiler/guard.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

gtally_thread_log *gtally_thread_log_create(uint32_t max_zones, bool has_counter)
{
    gtally_thread_log *log = malloc(sizeof *log);
    if (!log)
        return NULL;
    *log = (gtally_thread_log){.lock = PTHREAD_MUTEX_INITIALIZER,
                               .cursor = &gtally_own_cursor,
                               .max_zones = max_zones,
                               .thread = (uint32_t)gettid(),
                               .to_ticks = gtally_read_ticks(has_counter)};
    pthread_getname_np(pthread_self(), log->thread_name, sizeof log->thread_name);
    return log;
}

static uint32_t free_blocks(gtally_zone_block *blocks)
{
    uint32_t count = 0;
    for (; blocks; count++) {
        gtally_zone_block *block = blocks;
        blocks = block->next;
        free(block->names);
        free(block);
    }
    return count;
}

void gtally_thread_log_destroy(gtally_thread_log *log)
{
    free_blocks(log->blocks);
    free_blocks(log->new_blocks);
    free_blocks(log->free_list);
    free(log);
}

void gtally_thread_log_trim(gtally_thread_log *log)
{
    pthread_mutex_lock(&log->lock);
    log->block_count -= free_blocks(log->free_list);
    log->free_list = NULL;
    pthread_mutex_unlock(&log->lock);
}

static uint64_t count_begun(const gtally_thread_log *log)
{
    const gtally_zone_slot *next = __atomic_load_n(&log->cursor->next, __ATOMIC_ACQUIRE);
    return log->current ? log->current->zones_before + (uint64_t)(next - log->current->slots) : 0;
}

/* Enough for two frames, and for blocks that a zone from long ago holds on to. */
static uint32_t most_blocks(const gtally_thread_log *log)
{
    return 2 * (log->max_zones / GTALLY_ZONE_BLOCK_SLOTS + 2) + GTALLY_MAX_ZONE_DEPTH;
}

static bool take_block(gtally_thread_log *log, uint64_t begun)
{
    gtally_zone_block *block = log->free_list;
    if (block) {
        log->free_list = block->next;
    } else {
        block = log->block_count < most_blocks(log) ? calloc(1, sizeof *block) : NULL;
        if (!block)
            return false;
        log->block_count++;
    }
    block->next = log->new_blocks;
    block->zones_before = begun;
    block->end = block->first_open = 0;
    log->current = log->new_blocks = block;
    __atomic_store_n(&log->cursor->next, block->slots, __ATOMIC_RELAXED);
    return true;
}

static bool make_room(gtally_thread_log *log, bool wants_names, bool has_counter)
{
    const uint64_t begun = count_begun(log);
    const uint64_t in_frame = begun - log->zones_before_frame;
    if (in_frame >= log->max_zones)
        return false;
    const bool is_full =
        !log->current || begun - log->current->zones_before == GTALLY_ZONE_BLOCK_SLOTS;
    if (is_full && !take_block(log, begun))
        return false;
    gtally_zone_block *block = log->current;
    if (wants_names && !block->names)
        block->names = malloc(GTALLY_ZONE_BLOCK_SLOTS * sizeof *block->names);
    /* The macros read only the cycle counter, so without one they always call the library. */
    const uint64_t last = begun - block->zones_before + log->max_zones - in_frame;
    if (has_counter)
        __atomic_store_n(&log->cursor->limit, block->slots + MIN(last, GTALLY_ZONE_BLOCK_SLOTS),
                         __ATOMIC_RELAXED);
    return !wants_names || block->names;
}

bool gtally_thread_log_make_room(gtally_thread_log *log, bool wants_names, bool has_counter)
{
    pthread_mutex_lock(&log->lock);
    const bool is_on = gtally_side_is_on(GTALLY_SIDE_CPU);
    const bool has_room = is_on && make_room(log, wants_names, has_counter);
    log->dropped += is_on && !has_room;
    pthread_mutex_unlock(&log->lock);
    return has_room;
}

void gtally_thread_log_count_drop(gtally_thread_log *log)
{
    pthread_mutex_lock(&log->lock);
    log->dropped++;
    pthread_mutex_unlock(&log->lock);
}

static void close_cursor(gtally_thread_log *log)
{
    __atomic_store_n(&log->cursor->limit, NULL, __ATOMIC_RELAXED);
}

void gtally_thread_log_detach(gtally_thread_log *log)
{
    pthread_mutex_lock(&log->lock);
    close_cursor(log);
    log->last_cursor = *log->cursor;
    log->cursor = &log->last_cursor;
    pthread_mutex_unlock(&log->lock);
}

void gtally_thread_log_interrupt(gtally_thread_log *log)
{
    pthread_mutex_lock(&log->lock);
    close_cursor(log);
    pthread_mutex_unlock(&log->lock);
}

/* Reading another core's slots is dear, so it stops when `*unfound` open ones have turned up. */
static void find_open_slots(gtally_zone_block *block, uint64_t begun, uint64_t *unfound)
{
    block->first_open = block->end =
        (uint32_t)MIN(begun - block->zones_before, GTALLY_ZONE_BLOCK_SLOTS);
    for (uint32_t i = block->first; *unfound && i < block->end; i++) {
        if (gtally_slot_end(&block->slots[i]) == UINT64_MAX) {
            block->first_open = MIN(block->first_open, i);
            --*unfound;
        }
    }
}

static void append_new_blocks(gtally_thread_log *log)
{
    gtally_zone_block **tail = &log->blocks;
    while (*tail)
        tail = &(*tail)->next;
    while (log->new_blocks) {
        gtally_zone_block *block = log->new_blocks;
        log->new_blocks = block->next;
        block->next = *tail;
        *tail = block;
    }
}

/* Starts each block's new frame at its first open slot, and takes back the spent blocks. */
static void leave_frame(gtally_thread_log *log)
{
    for (gtally_zone_block **link = &log->blocks; *link;) {
        gtally_zone_block *block = *link;
        block->first = block->first_open;
        block->first_new = block->end;
        if (block->first < GTALLY_ZONE_BLOCK_SLOTS || block == log->current) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        block->next = log->free_list;
        log->free_list = block;
    }
}

/* Returns how many zones have begun by the frame's end. */
static uint64_t mark_frame_end(gtally_thread_log *log, bool has_counter)
{
    /* In this order, so that no open zone is left out. */
    const uint64_t ended = __atomic_load_n(&log->cursor->ended, __ATOMIC_ACQUIRE);
    const uint64_t begun = count_begun(log);
    uint64_t unfound = begun - ended;
    for (gtally_zone_block *block = log->blocks; block; block = block->next)
        find_open_slots(block, begun, &unfound);
    log->to_ticks = gtally_read_ticks(has_counter);
    return begun;
}

uint64_t gtally_thread_log_end_frame(gtally_thread_log *log, uint32_t max_zones, bool has_counter)
{
    pthread_mutex_lock(&log->lock);
    close_cursor(log);
    append_new_blocks(log);
    leave_frame(log);
    log->from_ticks = log->to_ticks;
    /* A zone that was beginning as the cursor closed can still arrive, and its parent then end. It
     * would be an orphan in the next frame, so it is taken into this one. */
    uint64_t begun;
    do
        begun = mark_frame_end(log, has_counter);
    while (begun != count_begun(log));
    log->drained = log->cursor == &log->last_cursor;
    log->zones_before_frame = begun;
    log->max_zones = max_zones;
    const uint64_t dropped = log->dropped;
    log->dropped = 0;
    pthread_mutex_unlock(&log->lock);
    return dropped;
}
