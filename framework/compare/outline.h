/* One run as a tree of totals, labels, pipelines and zones, each summarised over the repeats. */
#ifndef GTALLY_COMPARE_OUTLINE_H
#define GTALLY_COMPARE_OUTLINE_H

#include "compare/comparison.h"
#include "run/store/map.h"

typedef struct gtally_outline_node {
    gtally_grouping level;
    const gtally_plan *plan;               /* NULL for zones that are on no known adapter */
    uint32_t label;                        /* or a zone's path */
    const char *adapter;                   /* its name, or "" */
    const gtally_counter *const *counters; /* of the summaries; first, that of events or calls */
    uint32_t counter_count;
    const char *name;                    /* the adapter's, label's, pipeline's, kind's or zone's */
    const gtally_run_pipeline *pipeline; /* NULL for all but a pipeline */
    struct gtally_outline_node *first_child; /* they are in order of first use */
    struct gtally_outline_node *last_child;
    struct gtally_outline_node *next;
    struct gtally_outline_node *partner;    /* in the other run, once they are matched */
    struct gtally_outline_node *next_alike; /* for matching */
    /* These two are outside the tree, and only where pipelines are told apart. A total has its work
     * under no label; and the parent of its pipelines, each over all labels, of which a pipeline
     * under one label has its own. */
    struct gtally_outline_node *unlabelled;
    struct gtally_outline_node *in_all_labels;
    uint32_t label_count;    /* of such a pipeline: those that it is directly under */
    bool has_unmatched_part; /* under one of them, it has no partner */
    gtally_summary summaries[];
} gtally_outline_node;

/* Starts zeroed, but for what the caller chooses. */
typedef struct gtally_outline {
    const gtally_frame_choice *choice; /* NULL: all frames */
    gtally_level_cache *cache;         /* may be NULL */

    gtally_run *run;
    gtally_sampling sampling;
    uint32_t repeats;
    uint32_t zone_repeats;     /* those of them in which the profiler ran */
    gtally_outline_node *root; /* its children are the totals of adapters, and then of zones */
    gtally_map nodes;
    gtally_arena arena;
    gtally_label_folding folding; /* zeroed unless the run has many labels */
} gtally_outline;

/* Goes no finer than `sampling`. Labels that differ only by numbers are one, if there are very
 * many. Release the outline even if this fails. */
gtally_status gtally_outline_run(gtally_run *run, gtally_sampling sampling, gtally_outline *outline,
                                 gtally_error *error);
void gtally_outline_release(gtally_outline *outline);

/* For the parts of the outline. */
static inline void gtally_outline_adopt(gtally_outline_node *parent, gtally_outline_node *node)
{
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = node;
    parent->last_child = node;
}

#endif
