#include "run/rows.h"

#include "records/settings.h"
#include "run/aggregate/medians.h"
#include "run/aggregate/stretches.h"
#include "run/read/contents.h"
#include "util/error.h"
#include "util/names.h"

#include <stdlib.h>

const char gtally_kind_compiling[] = "compiling";
const char gtally_kind_rest[] = "rest";

static const struct {
    const char *name;
    gtally_sampling coarsest; /* that can give it */
    bool is_level;            /* its rows are matched between repeats, and between runs */
} groupings[] = {
    [GTALLY_BY_DEFAULT] = {"default", GTALLY_SAMPLE_SUBMITS, false},
    [GTALLY_BY_TOTAL] = {"total", GTALLY_SAMPLE_SUBMITS, true},
    [GTALLY_BY_FRAME] = {"frame", GTALLY_SAMPLE_SUBMITS, false},
    [GTALLY_BY_LABEL] = {"label", GTALLY_SAMPLE_LABELS, true},
    [GTALLY_BY_PIPELINE] = {"pipeline", GTALLY_SAMPLE_PASSES, true},
    [GTALLY_BY_SUBMIT] = {"submit", GTALLY_SAMPLE_SUBMITS, false},
    [GTALLY_BY_EVENT] = {"event", GTALLY_SAMPLE_PASSES, false},
    [GTALLY_BY_GPU_ZONE] = {"gpu_zone", GTALLY_SAMPLE_SUBMITS, true},
    [GTALLY_BY_CPU_ZONE] = {"cpu_zone", GTALLY_SAMPLE_SUBMITS, true},
    [GTALLY_BY_ZONE] = {"zone", GTALLY_SAMPLE_SUBMITS, true},
};

gtally_status gtally_parse_grouping(const char *text, gtally_grouping *by, gtally_error *error)
{
    for (size_t i = GTALLY_BY_TOTAL; i <= GTALLY_BY_EVENT; i++) {
        if (strcmp(text, groupings[i].name) == 0) {
            *by = (gtally_grouping)i;
            return GTALLY_OK;
        }
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "'%s' is not a grouping: use total, frame, label, pipeline, submit or event",
                       text);
}

gtally_grouping gtally_level_named(const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(groupings); i++) {
        if (groupings[i].is_level && gtally_same_name(name, groupings[i].name))
            return (gtally_grouping)i;
    }
    return GTALLY_BY_DEFAULT;
}

const char *gtally_grouping_name(gtally_grouping by)
{
    return groupings[by].name;
}

gtally_status gtally_resolve_grouping(gtally_sampling sampling, gtally_grouping *by,
                                      gtally_error *error)
{
    static const gtally_grouping defaults[] = {[GTALLY_SAMPLE_AUTO] = GTALLY_BY_PIPELINE,
                                               [GTALLY_SAMPLE_EVENTS] = GTALLY_BY_PIPELINE,
                                               [GTALLY_SAMPLE_PASSES] = GTALLY_BY_PIPELINE,
                                               [GTALLY_SAMPLE_LABELS] = GTALLY_BY_LABEL,
                                               [GTALLY_SAMPLE_SUBMITS] = GTALLY_BY_SUBMIT};
    if (*by == GTALLY_BY_DEFAULT)
        *by = defaults[sampling];
    if (sampling <= groupings[*by].coarsest)
        return GTALLY_OK;
    return GTALLY_FAIL(
        error, GTALLY_ERROR_INPUT,
        "work that is sampled by %s cannot be told apart by %s: measure with "
        "--sample %s, or use --by %s",
        gtally_sampling_name(sampling), groupings[*by].name,
        gtally_sampling_name(*by == GTALLY_BY_LABEL ? GTALLY_SAMPLE_LABELS : GTALLY_SAMPLE_EVENTS),
        groupings[defaults[sampling]].name);
}

/* Returns how many. */
static uint32_t choose_repeats(const gtally_run *run, uint32_t *repeats)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < run->facts.repeat_count; i++) {
        if (gtally_run_repeat_counts(run, i))
            repeats[count++] = i;
    }
    return count;
}

gtally_status gtally_run_note_one_repeat(gtally_run *run, uint32_t repeat, gtally_error *error)
{
    const uint32_t all = run->facts.repeat_count;
    return all == 1 ? GTALLY_OK
                    : gtally_run_add_note(run, error, GTALLY_NOTE_WARNING,
                                          "these rows are from repeat %u alone; the run has %u",
                                          repeat + 1, all);
}

static gtally_status note_repeats(gtally_run *run, uint32_t first, uint32_t used, bool has_medians,
                                  gtally_error *error)
{
    const uint32_t all = run->facts.repeat_count;
    if (all == 1)
        return GTALLY_OK;
    if (!has_medians)
        return gtally_run_note_one_repeat(run, first, error);
    if (used == all)
        return gtally_run_add_note(run, error, GTALLY_NOTE_WARNING,
                                   "each value is the median of %u repeats", all);
    return gtally_run_add_note(run, error, GTALLY_NOTE_WARNING,
                               "each value is the median of %u of the run's %u repeats; the others "
                               "are incomplete",
                               used, all);
}

gtally_status gtally_run_rows(gtally_run *run, const gtally_query *query, gtally_row_visitor visit,
                              void *user_data, gtally_error *error)
{
    gtally_grouping by = query->by;
    gtally_status status = gtally_resolve_grouping(run->facts.sampling, &by, error);
    if (status != GTALLY_OK)
        return status;
    uint32_t *repeats = calloc(run->facts.repeat_count, sizeof *repeats);
    if (!repeats)
        return GTALLY_FAIL_MEMORY(error);
    repeats[0] = query->repeat;
    const uint32_t count = query->one_repeat ? 1 : choose_repeats(run, repeats);
    gtally_query resolved = *query;
    resolved.by = by;
    if (groupings[by].is_level)
        status = gtally_visit_medians(run, &resolved, repeats, count, visit, user_data, error);
    else
        status = gtally_visit_stretches(run, by, repeats[0], visit, user_data, error);
    if (status == GTALLY_OK && !query->one_repeat)
        status = note_repeats(run, repeats[0], count, groupings[by].is_level, error);
    free(repeats);
    return status;
}
