/* A group's row: its values, its share of the time, and how certain that is. */
#include "run/aggregate/gatherer.h"
#include "util/error.h"

/* The counter gpu.time where there is one, so that shares agree with the column beside them. */
static gtally_value time_of(const gtally_calculator *calculator, const gtally_work_group *group,
                            const gtally_value *values)
{
    if (calculator->time_counter < calculator->counter_count)
        return values[calculator->time_counter];
    const double time_ns = group->timing.time_ns;
    return (gtally_value){.number = time_ns,
                          .missing = time_ns > 0 ? GTALLY_PRESENT : GTALLY_MISSING_NOT_SAMPLED};
}

static gtally_value share_of(gtally_value time, gtally_value whole_time)
{
    if (!gtally_has_number(whole_time) || whole_time.number <= 0)
        return (gtally_value){.missing = whole_time.missing ? whole_time.missing
                                                            : GTALLY_MISSING_UNDEFINED};
    time.number = time.number * 100 / whole_time.number;
    return time;
}

/* The mean and the percentile cover what the time does, and share its marks. */
static void describe_events(const gtally_gatherer *gather, const gtally_work_group *group,
                            gtally_value time, gtally_row *row)
{
    const gtally_event_times *times =
        gtally_map_find(&gather->spreads, gtally_group_key(group->id));
    if (!times || !gtally_has_number(time)) {
        row->mean_ns = row->p95_ns =
            (gtally_value){.missing = time.missing ? time.missing : GTALLY_MISSING_NOT_APPLICABLE};
        return;
    }
    row->mean_ns = row->p95_ns = time;
    row->mean_ns.number /= time.missing ? group->timing.timed_events : (double)group->calls;
    row->p95_ns.number = (double)gtally_histogram_percentile(&times->histogram, 95);
    row->p95_ns.quality |= times->any_divided ? GTALLY_ESTIMATED : 0;
}

gtally_status gtally_visit_group(gtally_gatherer *gather, const gtally_work_group *group,
                                 gtally_row_visitor visit, void *user_data, gtally_error *error)
{
    gtally_calculator *calculator = gtally_group_calculator(gather, group);
    const gtally_group_id id = group->id;
    const gtally_work_group *whole =
        gtally_map_find(&gather->wholes, gtally_group_key((gtally_group_id){.plan = id.plan}));
    gtally_value whole_time = {.missing = GTALLY_MISSING_NOT_SAMPLED};
    if (whole)
        whole_time = time_of(calculator, whole, gtally_sums_evaluate(calculator, whole->sums));

    /* What dividing gives to one event it takes from another, so the total is as measured. */
    const double divided_ns = gather->by == GTALLY_BY_TOTAL ? 0 : group->timing.divided_margin_ns;
    const bool is_estimate =
        divided_ns > 0 && divided_ns >= GTALLY_NEGLIGIBLE_MARGIN * group->timing.time_ns;
    gtally_sum *sums = gtally_scratch_sums(gather, calculator, group->sums);
    if (!sums)
        return GTALLY_FAIL_MEMORY(error);
    if (is_estimate)
        gtally_sums_set_time_estimated(calculator, sums, true);

    gtally_row row = {.work = {.plan = id.plan,
                               .label = id.label,
                               .pipeline = id.pipeline,
                               .kind = id.kind,
                               .events = group->events},
                      .calls = group->calls};
    row.values = gtally_blur_evaluate(&gather->blur, &row.work, sums);
    gtally_value time = time_of(calculator, group, row.values);
    time.quality |= is_estimate ? GTALLY_ESTIMATED : 0;
    row.time_share = share_of(time, whole_time);
    row.margin_ns = (gtally_value){divided_ns + group->timing.scaled_margin_ns, time.missing,
                                   time.quality & GTALLY_PARTIAL};
    describe_events(gather, group, time, &row);
    return visit(user_data, &row, error);
}
