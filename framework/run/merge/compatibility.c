#include "run/merge/compatibility.h"

#include "records/settings.h"
#include "run/alike_plans.h"
#include "run/frame_range.h"
#include "util/error.h"
#include "util/names.h"

#include <inttypes.h>

int64_t gtally_matching_plan(const gtally_run *first, const gtally_run *run, uint32_t plan)
{
    const gtally_plan *wanted = gtally_run_plan(run, plan);
    const uint8_t *uuid = gtally_plan_adapter(wanted)->uuid;
    int64_t found = -1;
    const gtally_plan *offered;
    for (uint32_t i = 0; (offered = gtally_run_plan(first, i)); i++) {
        if (!gtally_plans_are_alike(offered, wanted))
            continue;
        const gtally_adapter_info *adapter = gtally_plan_adapter(offered);
        if (memcmp(adapter->uuid, uuid, sizeof adapter->uuid) == 0)
            return i;
        if (found < 0 || i == plan)
            found = i;
    }
    return found;
}

#define REFUSE(error, ...) GTALLY_FAIL((error), GTALLY_ERROR_INPUT, __VA_ARGS__)

static gtally_status check_plans(const gtally_run *first, const gtally_run *run,
                                 gtally_error *error)
{
    const gtally_plan *plan;
    for (uint32_t i = 0; (plan = gtally_run_plan(run, i)); i++) {
        if (gtally_matching_plan(first, run, i) >= 0)
            continue;
        bool has_model = false;
        for (uint32_t each = 0; each < first->facts.plan_count; each++)
            has_model |= gtally_same_model_and_driver(gtally_run_plan(first, each), plan);
        const gtally_adapter_info *adapter = gtally_plan_adapter(plan);
        return has_model ? REFUSE(error,
                                  "%s has other counters or passes than %s: record them with the "
                                  "same options",
                                  run->name, first->name)
                         : REFUSE(error,
                                  "%s ran on %s with %s, and %s did not: record them on one model "
                                  "of GPU, with one driver",
                                  run->name, adapter->name, adapter->driver_info, first->name);
    }
    return GTALLY_OK;
}

static gtally_status check_sound(const gtally_run *run, gtally_error *error)
{
    for (size_t i = 0; i < run->notes.count; i++) {
        if (run->notes.items[i].severity != GTALLY_NOTE_WARNING)
            return REFUSE(error, "%s is incomplete (%s): record it again", run->name,
                          run->notes.items[i].text);
    }
    bool whole = run->facts.complete || run->facts.shard_count > 1;
    for (uint32_t i = 0; run->launches.count && i < run->facts.repeat_count; i++)
        whole &= run->repeats[i].whole;
    return whole ? GTALLY_OK : REFUSE(error, "%s is incomplete: record it again", run->name);
}

/* A shard past the last pass has nothing to run. */
static gtally_status check_idle(const gtally_run *first, const gtally_run *run, gtally_error *error)
{
    for (size_t i = 0; i < first->plans.count; i++) {
        if (run->facts.shard <= first->plans.items[i].pass_count)
            return REFUSE(error,
                          "%s has no pass, but the counters of %s need one from it: record them "
                          "with the same options",
                          run->name, first->name);
    }
    return GTALLY_OK;
}

/* A shard has them only if it has the first pass. */
static gtally_status check_zones(const gtally_run *first, const gtally_run *run,
                                 gtally_error *error)
{
    if (run->facts.shard_count > 1)
        return GTALLY_OK;
    if (!first->plans.count != !run->plans.count)
        return REFUSE(error, "%s has only zones, and %s has events: record them in the same way",
                      (run->plans.count ? first : run)->name,
                      (run->plans.count ? run : first)->name);
    for (size_t i = 0; first->zone_plans.count && i < run->zone_plans.count; i++) {
        bool is_known = false;
        for (size_t each = 0; each < first->zone_plans.count; each++)
            is_known |= gtally_plans_are_alike(first->zone_plans.items[each].calculator.plan,
                                               run->zone_plans.items[i].calculator.plan);
        if (!is_known)
            return REFUSE(error,
                          "the zones of %s have another GPU, driver or choice of counters than "
                          "those of %s: record them alike",
                          run->name, first->name);
    }
    return GTALLY_OK;
}

static gtally_status check_chosen_pipelines(const gtally_run *first, const gtally_run *run,
                                            gtally_error *error)
{
    if (gtally_choose_same_pipelines(&first->facts, &run->facts))
        return GTALLY_OK;
    return REFUSE(error, "%s has other pipelines than %s: give both the same --pipeline", run->name,
                  first->name);
}

gtally_status gtally_check_same_frames(const gtally_run *first, const gtally_run *run,
                                       gtally_error *error)
{
    gtally_frame_range a;
    gtally_frame_range b;
    gtally_status status = gtally_run_frames(first, 0, &a, error);
    if (status == GTALLY_OK)
        status = gtally_run_frames(run, 0, &b, error);
    /* A trigger may open one window at different frames. */
    const bool may_shift = first->facts.window && run->facts.window;
    if (status != GTALLY_OK ||
        (gtally_frame_count(a) == gtally_frame_count(b) && (may_shift || a.first == b.first)))
        return status;
    return REFUSE(error,
                  "%s has %" PRIu64 " frames from frame %" PRIu64 ", and %s has %" PRIu64
                  " from %" PRIu64 ": record them over the same frames, or add --allow-diverged",
                  run->name, gtally_frame_count(b), b.first, first->name, gtally_frame_count(a),
                  a.first);
}

gtally_status gtally_check_compatibility(const gtally_run *first, const gtally_run *run,
                                         gtally_error *error)
{
    const gtally_run_facts *a = &first->facts;
    const gtally_run_facts *b = &run->facts;
    if (!gtally_same_text(a->short_command, b->short_command))
        return REFUSE(error, "%s is of another workload than %s: it ran `%.300s`, not `%.300s`",
                      b->name, a->name, b->command, a->command);
    gtally_status status = check_sound(run, error);
    if (status == GTALLY_OK)
        status = check_zones(first, run, error);
    if (status != GTALLY_OK)
        return status;
    if (run->launches.count == 0)
        return check_idle(first, run, error);
    if (a->sampling != b->sampling || a->rotating != b->rotating)
        return REFUSE(error, "%s was sampled by %s%s, and %s by %s%s: record them alike", b->name,
                      gtally_sampling_name(b->sampling), b->rotating ? " with rotation" : "",
                      a->name, gtally_sampling_name(a->sampling),
                      a->rotating ? " with rotation" : "");
    if (!gtally_same_text(a->power_state, b->power_state))
        return REFUSE(error, "%s ran in another power state than %s: give both the same --power",
                      b->name, a->name);
    if (!gtally_may_have_same_window(a, b))
        return REFUSE(error, "%s has the window `%.200s`, and %s `%.200s`: record them alike",
                      b->name, b->window, a->name, a->window);
    if (a->shard_count > 1 && a->repeat_count != b->repeat_count)
        return REFUSE(error, "%s has %u repeats and %s has %u: give every shard the same --repeat",
                      b->name, b->repeat_count, a->name, a->repeat_count);
    status = check_chosen_pipelines(first, run, error);
    return status == GTALLY_OK ? check_plans(first, run, error) : status;
}
