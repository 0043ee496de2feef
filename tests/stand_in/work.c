#include "stand_in/work.h"

#include "stand_in/counts.h"
#include "stand_in/known_counts.h"

#include <errno.h>
#include <time.h>

enum { NS_PER_S = 1000000000, NS_PER_MS = 1000000 };

static uint64_t gpu_ns;

gpu_work work_describe(bool is_draw, uint64_t size)
{
    gpu_work work = {is_draw, size, stand_in_steps(size) * STAND_IN_STEP_CLOCKS, 0};
    if (counts_are_given())
        counts_find_section(&work);
    return work;
}

uint64_t work_count(const gpu_work *work, const chip_block *block, const block_instance *instance,
                    uint32_t event, uint32_t stages)
{
    if (counts_are_given())
        return counts_find(work, block, instance, event, stages);
    const uint64_t whole =
        stand_in_steps(work->size) * stand_in_rate(block->row->number, event, instance->number);
    if (!work->is_draw)
        return stages & STAGE_CS ? whole : 0;
    const uint64_t geometry = stand_in_geometry_share(whole);
    return (stages & STAGE_GS ? geometry : 0) + (stages & STAGE_PS ? whole - geometry : 0);
}

static uint64_t wall_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

static uint64_t to_ticks(uint64_t ns)
{
    return ns / NS_PER_MS * chip.tick_khz + ns % NS_PER_MS * chip.tick_khz / NS_PER_MS;
}

void work_begin_submission(void)
{
    gpu_ns = wall_ns();
}

void work_spend(const gpu_work *work)
{
    gpu_ns += work->clocks * STAND_IN_STEP_NS / STAND_IN_STEP_CLOCKS;
}

void work_end_submission(void)
{
    const struct timespec end = {(time_t)(gpu_ns / NS_PER_S), (long)(gpu_ns % NS_PER_S)};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR)
        continue;
}

uint64_t work_ticks(void)
{
    return to_ticks(gpu_ns);
}

uint64_t work_wall_ticks(void)
{
    return to_ticks(wall_ns());
}
