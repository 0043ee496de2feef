/* A seeded engine that records, keeps, discards and submits its command buffers in any order. Each
 * dispatch that runs must be in exactly one zone of one frame. */
#include "frame/gpu_fixture.h"

#include <stdlib.h>

enum { PRIMARIES = 4, SECONDARIES = 3, STEPS = 250, FRAMES_BEHIND = 3 };

typedef struct buffer {
    VkCommandBuffer commands;
    gtally_zone_list list; /* 0 while it cannot run */
    uint32_t groups;       /* in its zones, its secondary's too */
    const struct buffer *executes;
} buffer;

static buffer primaries[PRIMARIES];
static buffer secondaries[SECONDARIES];
static unsigned seed;
static double groups_run;
static double groups_seen;
static uint64_t frames_seen;

static uint32_t choose(uint32_t count)
{
    return (uint32_t)rand_r(&seed) % count;
}

static void begin(buffer *chosen, uint32_t flags)
{
    static const VkCommandBufferInheritanceInfo inherited = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const bool is_secondary = flags & GTALLY_ZONE_LIST_SECONDARY;
    const VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = is_secondary ? VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT : 0,
        .pInheritanceInfo = &inherited};
    commands = chosen->commands;
    WORK_VK_OK(vkBeginCommandBuffer(commands, &info));
    list = begin_zone_list(commands, flags | GTALLY_ZONE_LIST_NESTED_COUNTERS);
    *chosen = (buffer){commands, list, 1 + choose(5), NULL};
    dispatch_in_zone("work", chosen->groups);
}

static void invalidate_users(const buffer *secondary)
{
    for (buffer *primary = primaries; primary < primaries + PRIMARIES; primary++)
        primary->list = primary->executes == secondary ? 0 : primary->list;
}

static void submit(const buffer *primary, bool announces)
{
    if (announces)
        TEST_OK(gtally_zone_list_submit, primary->list);
    run_again(primary->commands);
    groups_run += primary->groups;
}

static void record_primary(buffer *primary, const buffer *secondary)
{
    const bool is_reusable = choose(2);
    begin(primary, is_reusable ? GTALLY_ZONE_LIST_REUSABLE : 0);
    if (secondary->list) {
        vkCmdExecuteCommands(commands, 1, &secondary->commands);
        TEST_OK(gtally_zone_list_execute, list, secondary->list);
        primary->groups += secondary->groups;
        primary->executes = secondary;
    }
    close_list();
    if (!is_reusable)
        submit(primary, choose(2));
}

static void discard(buffer *chosen)
{
    if (chosen->list)
        TEST_OK(gtally_zone_list_discard, chosen->list);
    chosen->list = 0;
    invalidate_users(chosen);
}

static void read_frames(void)
{
    for (const gtally_frame *frame; (frame = next_frame());) {
        ck_assert_uint_eq(gtally_frame_describe(frame)->number, frames_seen++);
        const gtally_zone_info *zone;
        for (uint32_t i = 0; (zone = gtally_frame_zone(frame, i)); i++) {
            const gtally_value value = zone->values[test_host_counter(host, "compute.invocations")];
            ck_assert(!value.missing && !zone->time_ns.missing);
            groups_seen += value.number / GROUP;
        }
    }
}

static void take_step(void)
{
    buffer *primary = &primaries[choose(PRIMARIES)];
    buffer *secondary = &secondaries[choose(SECONDARIES)];
    const uint32_t action = choose(12);
    if (action < 3) {
        record_primary(primary, secondary);
    } else if (action < 7 && primary->list) {
        submit(primary, choose(2));
    } else if (action == 7) {
        invalidate_users(secondary);
        begin(secondary, GTALLY_ZONE_LIST_SECONDARY | GTALLY_ZONE_LIST_REUSABLE);
        close_list();
    } else if (action == 8) {
        discard(choose(2) ? primary : secondary);
    } else {
        turn_frame();
    }
    read_frames();
}

START_TEST(gives_each_run_once)
{
    seed = _i;
    use_driver(0, _i % 2 ? TEST_ENABLE_QUERIES : TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, true, (gtally_profiler_params){.max_frames_behind = FRAMES_BEHIND});
    for (int i = 0; i < PRIMARIES; i++)
        work_vk_end(primaries[i].commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0));
    for (int i = 0; i < SECONDARIES; i++)
        work_vk_end(secondaries[i].commands =
                        work_vk_begin_secondary(host->vk, VK_NULL_HANDLE, 0, NULL, 0));
    for (int step = 0; step < STEPS; step++)
        take_step();
    for (int i = 0; i <= FRAMES_BEHIND + 1; i++)
        turn_frame();
    read_frames();
    ck_assert_double_gt(groups_run, STEPS / 2.0);
    ck_assert_double_eq(groups_seen, groups_run);
}
END_TEST

void add_any_order_tests(Suite *suite)
{
    tcase_add_loop_test(add_gpu_case(suite, "any-order"), gives_each_run_once, 0, 4);
}
