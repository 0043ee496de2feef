#include "report/timeline/walk.h"
#include "util/array.h"
#include "util/error.h"

/* From the top of the timeline down. */
static gtally_status (*const walkers[])(gtally_walk *, gtally_error *) = {
    gtally_walk_zones,  gtally_walk_calls,  gtally_walk_frames,
    gtally_walk_queues, gtally_walk_series,
};

uint32_t gtally_timeline_repeat(const gtally_run *run, const gtally_query *query)
{
    return query->one_repeat ? query->repeat : gtally_run_first_whole_repeat(run);
}

gtally_status gtally_walk_open_lane(gtally_walk *walk, gtally_lane *lane, gtally_error *error)
{
    const json_t *known = json_object_get(walk->groups, lane->group_name);
    lane->id = walk->lane_count++;
    lane->group = known ? (size_t)json_integer_value(known) : json_object_size(walk->groups);
    if (!known &&
        json_object_set_new_nocheck(walk->groups, lane->group_name, json_integer(lane->group)) != 0)
        return GTALLY_FAIL_MEMORY(error);
    return walk->visitor->lane(walk->visitor->user_data, lane, error);
}

gtally_status gtally_walk_open_device_lane(gtally_walk *walk, const gtally_work *work,
                                           gtally_lane *lane, gtally_error *error)
{
    const gtally_adapter_info *adapter =
        gtally_plan_adapter(gtally_run_plan(walk->run, work->plan));
    char name[sizeof adapter->name + 64];
    if (work->process || work->device)
        snprintf(name, sizeof name, "GPU: %s, process %u, device %u", adapter->name, work->process,
                 work->device);
    else
        snprintf(name, sizeof name, "GPU: %s", adapter->name);
    lane->plan = work->plan;
    lane->group_name = name;
    const gtally_status status = gtally_walk_open_lane(walk, lane, error);
    lane->group_name = NULL;
    return status;
}

gtally_status gtally_timeline_walk(gtally_run *run, uint32_t repeat,
                                   const gtally_timeline_visitor *visitor, gtally_error *error)
{
    gtally_walk walk = {.run = run, .repeat = repeat, .visitor = visitor, .groups = json_object()};
    gtally_status status = walk.groups ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; status == GTALLY_OK && i < GTALLY_COUNT_OF(walkers); i++)
        status = walkers[i](&walk, error);
    json_decref(walk.groups);
    return status;
}
