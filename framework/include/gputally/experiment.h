/* Experiments in an analysis: change one thing, run again, and see what bounds each part. */
#ifndef GPUTALLY_EXPERIMENT_H
#define GPUTALLY_EXPERIMENT_H

#include <gputally/analysis.h>

GTALLY_BEGIN_DECLS

/* It holds all that it needs, so it may outlive its analysis. Any threads may read it. */
typedef struct gtally_experiments gtally_experiments;

enum {
    /* Run nothing: only list the experiments of the started adapter. */
    GTALLY_EXPERIMENTS_LIST = 1 << 0
};

/* Text is as for the options of `gputally experiment`; NULL leaves one out. */
typedef struct gtally_experiment_params {
    uint32_t struct_size;
    uint32_t flags;
    const char *experiments; /* names, separated by commas */
    const char *skip;        /* "label:PATTERN", "pipeline:PATTERN" or "event:5-9" */
    const char *shader;      /* a file on this machine */
    const char *shader_in;   /* as `skip` */
    const char *frames;
    uint32_t repeats; /* 0: five */
} gtally_experiment_params;

/* A long call, which fails as gtally_analysis_collect does. An experiment that fails is no failure
 * of the call: it has a problem. */
GTALLY_EXPORT gtally_status gtally_analysis_experiment(gtally_analysis *analysis,
                                                       const gtally_experiment_params *params,
                                                       gtally_experiments **experiments,
                                                       gtally_error *error);
GTALLY_EXPORT void gtally_experiments_destroy(gtally_experiments *experiments);

typedef struct gtally_experiment {
    uint32_t struct_size;
    const char *name;
    const char *origin; /* "built in", or a plugin's name */
    const char *description;
    const char *problem; /* why it failed or does not apply; otherwise NULL */
} gtally_experiment;

/* One experiment's result for one piece of work. Times are in nanoseconds a frame. */
typedef struct gtally_experiment_result {
    uint32_t struct_size;
    uint32_t depth;         /* 0 for the total */
    const char *label;      /* the path; "" outside all labels */
    const char *pipeline;   /* NULL for a label or the total */
    const char *experiment; /* NULL if none applies to this work */
    gtally_value time;      /* with nothing changed */
    gtally_value saved;     /* not applicable to a ratio */
    gtally_value margin;    /* of `saved`; all margins hold together with 99% confidence */
    gtally_value value;     /* of a ratio */
    const char *unit;       /* of `value`; may be NULL */
} gtally_experiment_result;

typedef struct gtally_experiment_answer {
    uint32_t struct_size;
    const char *label;
    const char *pipeline;
    const char *cause; /* "fragment work", ...; NULL if none was shown */
    gtally_value gain; /* at most, in nanoseconds a frame */
    const char *text;  /* "Blur is bound by fragment work; at most 3.10 ms to gain, of 4.00 ms." */
} gtally_experiment_answer;

/* They live as long as `experiments`, and are NULL past the last. Answers come largest gain first.
 */
GTALLY_EXPORT const gtally_experiment *gtally_experiments_at(const gtally_experiments *experiments,
                                                             uint32_t index);
GTALLY_EXPORT const gtally_experiment_result *
gtally_experiments_result(const gtally_experiments *experiments, uint32_t index);
GTALLY_EXPORT const gtally_experiment_answer *
gtally_experiments_answer(const gtally_experiments *experiments, uint32_t index);
GTALLY_EXPORT const char *gtally_experiments_note(const gtally_experiments *experiments,
                                                  uint32_t index);

GTALLY_END_DECLS

#endif
