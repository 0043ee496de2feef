/* Two runs, matched piece by piece, with each counter summarised over their repeats. `diff`,
 * `check` and the side-by-side page all start here. docs/ci.md has the rules for matching. */
#ifndef GTALLY_COMPARE_COMPARISON_H
#define GTALLY_COMPARE_COMPARISON_H

#include "compare/alignment.h"
#include "compare/level_cache.h"
#include "compare/statistics.h"
#include "run/summary/stutter.h"
#include "run/zones.h"
#include "util/arena.h"
#include "util/array.h"

/* The number of events is compared too, as an exact count of this name. */
#define GTALLY_EVENTS_COUNTER "events"

/* And so is that of a zone's calls. */
#define GTALLY_CALLS_COUNTER "calls"

/* One counter of one piece of work, over one run's repeats. */
typedef struct gtally_summary {
    gtally_moments moments; /* means nothing if `missing` is set */
    gtally_missing missing;
    gtally_quality quality;
} gtally_summary;

typedef struct gtally_measure {
    const char *counter;
    const char *unit;
    bool repeatable;
    bool is_stutter; /* no counter, but such a figure of the whole run */
    bool is_zone_time;
    bool recorded[GTALLY_SIDES]; /* the run has the counter, whether or not it has a value */
    bool exact; /* repeatable, not estimated, and the same in all repeats of each run */
    gtally_summary sides[GTALLY_SIDES];
} gtally_measure;

/* An adapter's total; a label with all that is inside it; or the work directly under a label that
 * has one pipeline or, lacking one, is of one kind. Zones have trees of their own, whose totals are
 * the sums of the outermost zones, and have the zones' level. */
typedef struct gtally_item {
    gtally_grouping level;
    const struct gtally_item *parent; /* NULL for a total */
    /* The one that is all of its work in both runs, so that the two have equal counters; or NULL.
     */
    const struct gtally_item *only_child;
    const char *adapter; /* "" for zones that are on no known adapter */
    uint32_t depth;      /* 0 for a total */
    const char *label;   /* the path, of a zone too; "" outside all labels */
    /* The adapter's, the label's own, or the pipeline's; for work with none, "(copy)" and so on. */
    const char *name;
    const char *former_name; /* in the base run, if it was another; otherwise NULL */
    /* A pipeline's in each run, by which limits find it too; otherwise NULL. */
    const char *stored_names[GTALLY_SIDES];
    bool present[GTALLY_SIDES];
    bool shader_changed;
    bool has_same_code; /* neither holds if that is not known */
    bool adapters_differ;
    bool on_cpu;
    bool in_all_labels;      /* a pipeline, wherever it ran */
    bool has_unmatched_part; /* under some label, such a one is in only one of the runs */
    gtally_measure *measures;
    uint32_t measure_count;
} gtally_item;

/* Starts zeroed. Its text may point into the runs, which must outlive it. */
typedef struct gtally_comparison {
    gtally_run *runs[GTALLY_SIDES];
    uint32_t repeats[GTALLY_SIDES]; /* that were used */
    uint32_t adapter_count;
    bool has_events;                   /* in either run; otherwise there are only zones */
    GTALLY_ARRAY(gtally_item *) items; /* as a tree: each is followed by all that is inside it */
    /* Other sums of the same work, whose parents are totals: the unlabelled work, where the tree
     * has its pipelines in its place; and each pipeline that no one item of the tree stands for. */
    GTALLY_ARRAY(gtally_item *) other_sums;
    gtally_run_alignment alignment;
    bool has_diverged;                   /* the passes of one of the runs did different work */
    bool of_shaders;                     /* their figures, and no program's work */
    GTALLY_ARRAY(const char *) cautions; /* how the runs differ besides their work */
    gtally_arena arena;
} gtally_comparison;

/* Zeroed: all frames, and the runs' counters alone. */
typedef struct gtally_comparison_params {
    const gtally_frame_range *frames;
    const gtally_stutter_figure *figures; /* become measures of the first total */
    size_t figure_count;
    bool of_two_commands;       /* so it is no surprise that they differ */
    gtally_level_cache *caches; /* one for each side, or NULL */
} gtally_comparison_params;

/* Scans each run once. Release the comparison even if this fails. */
gtally_status gtally_compare_runs(gtally_run *const runs[GTALLY_SIDES],
                                  const gtally_comparison_params *params,
                                  gtally_comparison *comparison, gtally_error *error);
void gtally_comparison_release(gtally_comparison *comparison);

/* "base" or "new". */
const char *gtally_side_name(int side);

const gtally_item *gtally_total_of(const gtally_item *item);

/* Its measure of gpu.time or of a CPU zone's time; or NULL. */
const gtally_measure *gtally_item_time(const gtally_item *item);

/* The item's measure at `place`, in the base's total; 0 if that has none. */
double gtally_base_total(const gtally_item *item, uint32_t place);

/* Takes in a repeat's value. */
void gtally_summary_observe(gtally_summary *summary, gtally_value value);

/* The mean over the repeats. */
gtally_value gtally_summary_value(const gtally_summary *summary);

/* Whether more of this unit means more work: "count" or "bytes". */
bool gtally_unit_counts_work(const char *unit);

/* Whether no work has 0 of it: those, and "ns". */
bool gtally_unit_adds_up(const char *unit);

/* Whether the work can move the counter in either run; and whether both have a value. */
bool gtally_measure_applies(const gtally_measure *measure);
bool gtally_measure_has_both(const gtally_measure *measure);

/* Why a noisy counter's change says nothing about the work, as a phrase; NULL if it does. */
const char *gtally_why_incomparable(const gtally_item *item, const gtally_measure *measure);

#endif
