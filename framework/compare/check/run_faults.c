#include "compare/check/run_faults.h"

#include "run/summary/summary.h"
#include "util/names.h"

/* A program that works until a clock stops it shows a slowdown as fewer events. */
static const double least_timed_events = 0.99;

#define FAULT(judgement, ruling, ...) \
    gtally_add_fault((judgement), NULL, (ruling), gtally_phrase_of(__VA_ARGS__))

static double mean_of(const gtally_measure *measure, int side)
{
    return measure->sides[side].missing ? 0 : measure->sides[side].moments.mean;
}

static bool is_known(const gtally_measure *measure)
{
    const gtally_missing missing = measure->sides[GTALLY_NEW].missing;
    return mean_of(measure, GTALLY_BASE) > 0 &&
           (!missing || missing == GTALLY_MISSING_NOT_APPLICABLE);
}

static bool halved(const gtally_measure *measure)
{
    return mean_of(measure, GTALLY_NEW) < mean_of(measure, GTALLY_BASE) / 2;
}

/* One figure alone may halve for a good reason: draws are batched, workgroups grow, or a shader
 * gets faster. So a count of work must have halved, and the events or the time with it; or, with no
 * time, every count. Returns the count, or NULL. */
static const gtally_measure *lost_work(const gtally_item *total)
{
    const gtally_measure *events = &total->measures[0];
    const gtally_measure *time = gtally_item_time(total);
    if (time && !is_known(time))
        time = NULL;
    const gtally_measure *lost = NULL;
    bool has_counts = false;
    bool all_halved = true;
    for (uint32_t i = 1; i < total->measure_count; i++) {
        const gtally_measure *measure = &total->measures[i];
        if (!is_known(measure) || !measure->repeatable || !gtally_unit_counts_work(measure->unit))
            continue;
        has_counts = true;
        lost = lost || !halved(measure) ? lost : measure;
        all_halved &= halved(measure) || strcmp(measure->unit, "bytes") == 0;
    }
    if (!has_counts)
        return halved(events) && (!time || halved(time)) ? events : NULL;
    return halved(events) || (time ? halved(time) : all_halved) ? lost : NULL;
}

static void judge_total(gtally_judgement *judgement, const gtally_item *total)
{
    const gtally_comparison *comparison = judgement->comparison;
    const gtally_measure *lost = lost_work(total);
    const gtally_measure *events = &total->measures[0];
    if (lost)
        FAULT(judgement, GTALLY_FAILED,
              "the new run lost most of its work %s %s: %s went from %s to %s; if that is meant, "
              "add --allow-less-work",
              total->level == GTALLY_BY_TOTAL ? "on" : "in", total->name, lost->counter,
              gtally_side_phrase(lost, GTALLY_BASE).text,
              gtally_quantity_phrase(mean_of(lost, GTALLY_NEW), lost->unit).text);
    else if (!comparison->alignment.has_frames && !events->exact &&
             mean_of(events, GTALLY_NEW) < least_timed_events * mean_of(events, GTALLY_BASE))
        FAULT(judgement, GTALLY_INCONCLUSIVE,
              "the work varies from run to run and the new run did less, as a slower program does "
              "in a fixed time: record with --submits or --frame-every, or add --allow-less-work");
}

/* Events show the work itself. Zones come and go with a build's options. */
static bool tells_of_work(const gtally_comparison *comparison, const gtally_item *item)
{
    return !comparison->has_events || !gtally_is_zone_level(item->level);
}

static bool matches_nothing(const gtally_comparison *comparison)
{
    bool has_parts = false;
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        if (!tells_of_work(comparison, item))
            continue;
        has_parts |= item->parent != NULL;
        if (item->parent && item->present[GTALLY_BASE] && item->present[GTALLY_NEW])
            return false;
    }
    for (size_t i = 0; i < comparison->other_sums.count; i++) {
        if (comparison->other_sums.items[i]->has_unmatched_part)
            return false;
    }
    return has_parts;
}

/* `exact` takes in the number of events or calls, which says little of the work in them. */
static bool shows_work(const gtally_limit_finding *finding)
{
    const char *count = finding->item ? finding->item->measures[0].counter : NULL;
    return finding->ruling != GTALLY_SKIPPED &&
           (!count || strcmp(finding->measure->counter, count) != 0 ||
            strcasestr(finding->limit->counters.whole, count));
}

/* How well the findings saw an item's work. A label's counts may leave out a part of it, but its
 * time or its instructions cover all. */
enum { SEEN_COUNTS = 1, SEEN_COST = 2 };

static int sight_of(const gtally_map *sights, const gtally_item *item)
{
    int sight = 0;
    for (const gtally_item *above = item; above; above = above->parent) {
        const int *own = gtally_map_find(sights, (gtally_key){.numbers = {(uintptr_t)above}});
        sight |= !own ? 0 : above == item ? *own : *own & SEEN_COST;
    }
    return sight;
}

static bool counts_instructions(const gtally_judgement *judgement, const gtally_measure *measure)
{
    const gtally_set_info *set = judgement->params.instructions;
    for (uint32_t i = 0; set && i < set->counter_count; i++) {
        if (gtally_name_matches(set->counters[i] + (*set->counters[i] == '?'), measure->counter))
            return true;
    }
    return false;
}

static void note_sight(gtally_judgement *judgement, gtally_map *sights,
                       const gtally_limit_finding *finding)
{
    int *sight = gtally_map_obtain(sights, (gtally_key){.numbers = {(uintptr_t)finding->item}},
                                   sizeof *sight);
    const gtally_measure *measure = finding->measure;
    if (!sight)
        judgement->remarks.arena.failed = true;
    else if (!measure->repeatable || counts_instructions(judgement, measure))
        *sight |= SEEN_COST;
    else
        *sight |= SEEN_COUNTS;
}

static void find_unseen_work(gtally_judgement *judgement)
{
    const gtally_limit_finding *findings = judgement->findings.items;
    gtally_map sights = {0};
    bool any_compared = false;
    bool any_seen = false;
    for (size_t i = 0; i < judgement->findings.count; i++) {
        any_compared |= findings[i].ruling != GTALLY_SKIPPED;
        any_seen |= shows_work(&findings[i]);
        if (findings[i].item && shows_work(&findings[i]))
            note_sight(judgement, &sights, &findings[i]);
    }
    const gtally_item *unseen = NULL;
    bool has_unpriced_shader = false;
    for (size_t i = 0; !judgement->comparison->of_shaders && i < judgement->findings.count; i++) {
        const gtally_item *item = findings[i].item;
        if (!item || !item->stored_names[GTALLY_NEW] || findings[i].ruling == GTALLY_SKIPPED)
            continue;
        const int sight = sight_of(&sights, item);
        unseen = unseen || sight ? unseen : item;
        has_unpriced_shader |= item->shader_changed && !(sight & SEEN_COST);
    }
    gtally_map_clear(&sights);
    if (has_unpriced_shader)
        gtally_remarks_add(&judgement->remarks,
                           "caution: a shader changed, and these counts do not show a longer loop "
                           "in it: gpu.time does, and for Vulkan so does -s cost");
    if (!any_compared)
        FAULT(judgement, GTALLY_FAILED, "no limit found anything to compare in these runs");
    else if (!any_seen && !judgement->comparison->has_events)
        FAULT(judgement, GTALLY_INCONCLUSIVE,
              "only the zones' calls were compared: give the profiler a plan with counts, or limit "
              "zone.time too");
    else if (unseen || !any_seen)
        FAULT(judgement, GTALLY_INCONCLUSIVE,
              "only the number of events was compared for %s: record with -s cost, or limit "
              "gpu.time too",
              unseen ? gtally_work_phrase(judgement->comparison, unseen).text : "these runs");
}

static bool judges_zones(const gtally_judgement *judgement)
{
    for (size_t i = 0; i < judgement->findings.count; i++) {
        const gtally_item *item = judgement->findings.items[i].item;
        if (item && gtally_is_zone_level(item->level))
            return true;
    }
    return false;
}

bool gtally_only_one_has_events(const gtally_comparison *comparison)
{
    return gtally_run_has_only_totals(comparison->runs[GTALLY_BASE]) !=
           gtally_run_has_only_totals(comparison->runs[GTALLY_NEW]);
}

void gtally_find_run_faults(gtally_judgement *judgement)
{
    const gtally_comparison *comparison = judgement->comparison;
    const gtally_run_alignment *alignment = &comparison->alignment;
    if (gtally_only_one_has_events(comparison)) {
        FAULT(judgement, GTALLY_FAILED, "%s",
              gtally_run_has_only_totals(comparison->runs[GTALLY_NEW])
                  ? "the new run showed no events, and the base did: it lost its GPU work, or does "
                    "it where that is not seen"
                  : "the base showed no events, and the new run did: record the base again");
        return;
    }
    if (alignment->overlap != GTALLY_OVERLAP_NONE)
        find_unseen_work(judgement);
    for (int side = 0; side < GTALLY_SIDES; side++) {
        const gtally_run_facts *facts = gtally_run_describe(comparison->runs[side]);
        if (!facts->complete)
            FAULT(judgement, GTALLY_FAILED, "%s is incomplete, so it can pass no check",
                  facts->name);
    }
    if (judges_zones(judgement) &&
        (gtally_run_describe(comparison->runs[GTALLY_BASE])->has_dropped_zones ||
         gtally_run_describe(comparison->runs[GTALLY_NEW])->has_dropped_zones))
        FAULT(judgement, GTALLY_INCONCLUSIVE,
              "the profiler dropped zones, so their sums lack some work: raise its max_cpu_zones "
              "or max_gpu_zones");
    if (comparison->has_diverged)
        FAULT(judgement, GTALLY_INCONCLUSIVE,
              "the program did different work in each pass, so some of it was not counted: choose "
              "counters that fit one pass, such as -s light or -s cost");
    if (alignment->overlap >= GTALLY_OVERLAP_PART)
        FAULT(judgement, alignment->stopped_early ? GTALLY_FAILED : GTALLY_INCONCLUSIVE, "%s",
              alignment->mismatch.message);
    if (alignment->overlap == GTALLY_OVERLAP_NONE || judgement->params.allows_less_work)
        return;
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        if (!item->parent && tells_of_work(comparison, item))
            judge_total(judgement, item);
    }
    if (matches_nothing(comparison))
        FAULT(judgement, GTALLY_INCONCLUSIVE,
              "no %s of the new run is in the base: if both are of the same program, "
              "add --allow-less-work",
              comparison->has_events ? "label or pipeline" : "zone");
}
