/* An open run: its facts, and the names that its samples refer to. scan.h streams the samples, and
 * rows.h adds them up. gputally/run.h opens and closes it.
 *
 * A run is for one thread at a time. All text is valid UTF-8, but may hold control characters.
 * Results live as long as the run, and are NULL past the last. */
#ifndef GTALLY_RUN_RUN_H
#define GTALLY_RUN_RUN_H

#include "records/format.h"

#include <gputally/run.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { GTALLY_MAX_REPEATS = 100000 };

#define GTALLY_EDITED_NOTE \
    "the run was edited after it was recorded, so its values may not be those that were measured"

/* As gtally_run_reselect, for one plan, which stays as it was after a failure. The zones' plans are
 * numbered after the adapters'. */
gtally_status gtally_run_reselect_plan(gtally_run *run, uint32_t index,
                                       const gtally_definitions *definitions,
                                       const gtally_plan_params *params, gtally_error *error);

typedef struct gtally_run_facts {
    const char *name; /* the file's, for messages */
    const char
        *command; /* as it may be shown: whole if the run keeps what is private, else short */
    const char *short_command;  /* "game ... #3fa2", by which runs are compared */
    const char *stored_command; /* whole in a run of the first release too */
    bool keeps_private;
    const char *version;          /* of the gputally that wrote it */
    const char *date;             /* ISO 8601, in UTC */
    const char *power_state;      /* that the GPU was held in, or NULL */
    const char *chosen_pipelines; /* the pattern of --pipeline, or NULL */
    const char *window; /* the options that chose it, or "all"; NULL if the run does not say */
    bool is_isolated;
    bool is_edited; /* through SQLite, since gputally wrote it */
    gtally_sampling sampling;
    bool rotating;
    bool complete; /* nothing was lost, failed or interrupted */
    uint64_t lost_events;
    uint32_t repeat_count; /* at least 1 */
    uint32_t plan_count;   /* one for each adapter, unless it was given different counters */
    uint32_t label_count;  /* both with the entry 0 */
    uint32_t pipeline_count;
    uint32_t process_count;
    uint32_t most_devices; /* in one process */
    uint32_t most_queues;  /* of one device */
    uint32_t shard;        /* from 1; both are 0 unless the run has only a share of the passes */
    uint32_t shard_count;
    bool is_of_shaders; /* their figures, and no program's work */
    bool has_zones;
    bool has_dropped_zones; /* past a limit of the profiler */
    /* The note on where its passes first did different work. NULL until a scan has found that. */
    const char *first_divergence;
} gtally_run_facts;

static inline bool gtally_choose_same_pipelines(const gtally_run_facts *a,
                                                const gtally_run_facts *b)
{
    return strcmp(a->chosen_pipelines ? a->chosen_pipelines : "",
                  b->chosen_pipelines ? b->chosen_pipelines : "") == 0;
}

const gtally_run_facts *gtally_run_describe(const gtally_run *run);
const gtally_plan *gtally_run_plan(const gtally_run *run, uint32_t index);

/* The plans of the zones on the GPU. Those that are alike, as merging takes it, are one. */
const gtally_plan *gtally_run_zone_plan(const gtally_run *run, uint32_t index);
#define GTALLY_NO_ZONE_PLAN UINT32_MAX

/* Whether a repeat has every pass that the run has, with nothing lost or interrupted. */
bool gtally_run_repeat_is_whole(const gtally_run *run, uint32_t repeat);

/* Whether a repeat counts towards medians and comparisons: it is whole, or none is. */
bool gtally_run_repeat_counts(const gtally_run *run, uint32_t repeat);

/* The first that counts. */
uint32_t gtally_run_first_whole_repeat(const gtally_run *run);

/* Label 0 is the root, and stands for "no label". A parent comes before its children. */
typedef struct gtally_run_label {
    const char *name;
    uint32_t parent;
    uint32_t depth; /* 1 at the top level */
} gtally_run_label;

const gtally_run_label *gtally_run_label_at(const gtally_run *run, uint32_t label);

/* The names from the top down, joined by '/'; "" for label 0. Valid until the next such call. */
const char *gtally_run_label_path(gtally_run *run, uint32_t label);

/* Pipeline 0 stands for "none", and its name is "". */
typedef struct gtally_run_pipeline {
    const char *name; /* no other of the run's has it; docs/names.md says how it is made */
    const char *hash; /* 16 hex digits */
    uint32_t stages;  /* VkShaderStageFlags */
    bool named;       /* by the program */
    /* The program's name, or else its kind and hash. It does not depend on what else ran. */
    const char *stored_name;
    /* The hash that it has where its program makes it from a cache, with no SPIR-V; or `hash`. */
    const char *cached_hash;
} gtally_run_pipeline;

const gtally_run_pipeline *gtally_run_pipeline_at(const gtally_run *run, uint32_t pipeline);

typedef struct gtally_run_note {
    const char *text;
    uint32_t severity; /* GTALLY_NOTE_... */
} gtally_run_note;

/* The stored notes, then what scans and queries have found since: ask after them. No two are
 * equal. */
const gtally_run_note *gtally_run_note_at(const gtally_run *run, uint32_t index);

/* For a caller that prints no rows: finds where the passes did different work, and adds notes. It
 * costs nothing for a run of one pass. */
gtally_status gtally_run_compare_passes(gtally_run *run, gtally_error *error);

/* Reads every sample, to find damage that opening does not. */
gtally_status gtally_run_verify(gtally_run *run, gtally_error *error);

#endif
