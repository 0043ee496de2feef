#include "launch/yield.h"

#include "util/error.h"

static bool has_window(const gtally_layer_options *layer)
{
    return layer->frames || layer->submits || layer->start || layer->stop;
}

bool gtally_chooses_part(const gtally_layer_options *layer)
{
    return has_window(layer) || layer->duration || layer->pipeline;
}

bool gtally_imported_work(const gtally_import_summary *imported)
{
    return imported->events || imported->lost_events || imported->zone_sources;
}

static const char *need_of_events(const gtally_launch_yield *yield)
{
    if (gtally_chooses_part(yield->layer))
        return "so there is no part of it to choose: without --frames, --submits, --start, --stop, "
               "--duration and --pipeline, a run has its totals";
    if (yield->totals)
        return "though it did in an earlier run: make it do the same work each time";
    return "so there is nothing to measure (if it only has a service start another program, use "
           "'gputally env')";
}

gtally_ending gtally_judge_yield(const gtally_launch_yield *yield, gtally_error *error)
{
    const gtally_ending failed = GTALLY_ENDED_MEASURING_FAILED;
    const char *name = gtally_workload_name(yield->workload);
    const gtally_layer_options *layer = yield->layer;
    if (yield->imported->failed)
        return GTALLY_FAIL(error, failed, "measuring '%s' failed", name);
    if (gtally_trigger_files_check(yield->triggers, error) != GTALLY_OK)
        return failed;
    if (yield->imported->lost_events)
        return GTALLY_FAIL(error, failed,
                           "a process of '%s' ended before the results of its last work were "
                           "written: let it wait for the GPU, and do not kill it",
                           name);
    if (yield->totals && yield->totals->shows == GTALLY_SHOWS_NO_EVENTS && !yield->has_only_totals)
        return GTALLY_FAIL(error, failed,
                           "'%s' showed events, and none in an earlier run: make it do the same "
                           "work each time, or add --warmup 1",
                           name);
    const bool may_be_idle = yield->workload->may_do_no_work && !yield->any_saw_work;
    if ((gtally_imported_work(yield->imported) && !yield->has_only_totals) || may_be_idle)
        return GTALLY_ENDED_WELL;
    if ((yield->has_only_totals || !yield->imported->processes) && *yield->findings->hidden.message)
        return GTALLY_FAIL(error, failed,
                           "the layer was in no process of '%s' that used the GPU, so none of its "
                           "work was measured",
                           name);
    if (yield->has_only_totals)
        return GTALLY_ENDED_WELL;
    if (yield->imported->processes == 0 && yield->workload->warn_of_other_api)
        return GTALLY_FAIL(error, failed, "'%s' never used Vulkan: " GTALLY_VULKAN_ONLY, name);
    if (yield->imported->processes == 0)
        return GTALLY_FAIL(error, failed, "'%s' showed no events, %s", name, need_of_events(yield));
    if (yield->imported->devices == 0 && layer->adapter)
        return GTALLY_FAIL(error, failed,
                           "'%s' made no device on the adapter %s: --adapter chooses what is "
                           "measured, not what the program uses",
                           name, layer->adapter);
    if (yield->imported->devices == 0)
        return GTALLY_FAIL(error, failed, "'%s' made no device, so there is no work to measure",
                           name);
    if (layer->pipeline)
        return GTALLY_FAIL(error, failed,
                           "'%s' used no pipeline that matches '%s'%s: run it without --pipeline "
                           "to see their names",
                           name, layer->pipeline, has_window(layer) ? " in the window" : "");
    if (has_window(layer))
        return GTALLY_FAIL(
            error, failed,
            "'%s' submitted no work in the window: check --frames, --submits, "
            "--start and --stop (ranges count from 0, and a program with no presents "
            "needs --frame-every or --frame-label to have frames)",
            name);
    return GTALLY_FAIL(error, failed, "'%s' submitted no work to the GPU", name);
}
