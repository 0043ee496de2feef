/* The regression check of `gputally check`: two runs, held against limits. docs/ci.md has the
 * rules.
 *
 *     create, (runs, finding..., remark...)..., destroy
 *
 * It needs no context, plugin or GPU. Text has the runs' names in it, control characters too. */
#ifndef GPUTALLY_CHECK_H
#define GPUTALLY_CHECK_H

#include <gputally/run.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_check gtally_check;

enum {
    /* The new run is meant to do far less work, or other work. */
    GTALLY_CHECK_ALLOW_LESS_WORK = 1 << 0
};

/* Both lists end with NULL, and may be NULL. All is read during the call. */
typedef struct gtally_check_params {
    uint32_t struct_size;
    uint32_t flags;
    const char *const *limits; /* shipped ones, such as "counts" or "none". With none: "default" */
    const char *const *files;  /* INI files, whose limits are added and whose formulas are used */
    const char *frames;        /* "5", "5-9" or "5-"; NULL: all */
} gtally_check_params;

/* After a failure `*check` is NULL, which may be destroyed. */
GTALLY_EXPORT gtally_status gtally_check_create(const gtally_check_params *params,
                                                gtally_check **check, gtally_error *error);
GTALLY_EXPORT void gtally_check_destroy(gtally_check *check);

/* From the best to the worst. */
typedef uint32_t gtally_verdict;
enum {
    GTALLY_VERDICT_SKIPPED = 0, /* only of a finding: an optional limit had nothing to compare */
    GTALLY_VERDICT_PASSED = 1,
    GTALLY_VERDICT_INCONCLUSIVE = 2,
    GTALLY_VERDICT_FAILED = 3
};

/* A static word, such as "passed". */
GTALLY_EXPORT const char *gtally_verdict_name(gtally_verdict verdict);

/* A regression is a verdict, and no error. After an error the verdict is GTALLY_VERDICT_FAILED, and
 * there are no findings. The runs gain the counters that the files define and their limits name. */
GTALLY_EXPORT gtally_status gtally_check_runs(gtally_check *check, gtally_run *base,
                                              gtally_run *changed, gtally_verdict *verdict,
                                              gtally_error *error);

/* One bound on one counter of one piece of work; or a fault of a limit or of the runs, whose other
 * texts are then "". They are those of the command's JSON. */
typedef struct gtally_check_finding {
    uint32_t struct_size;
    gtally_verdict verdict;
    const char *text;  /* all of it in one line, for people */
    const char *limit; /* its name */
    const char *bound; /* "max_increase", "max_decrease", "max" or "min" */
    const char *level; /* "total", "label", "pipeline", "gpu_zone" or "cpu_zone" */
    const char *adapter;
    const char *label; /* the path of a label or a zone */
    const char *pipeline;
    const char *counter;
    const char *unit;
    /* All four are in that unit, and are missing where there is none. */
    gtally_value base; /* means over the repeats */
    gtally_value changed;
    gtally_value threshold; /* the change or the value that is allowed */
    gtally_value margin;    /* of the change or the value, for its noise */
    uint32_t runs_needed;   /* a side, to decide an inconclusive one; 0 if that is unknown */
} gtally_check_finding;

/* For both, the runs must still be open. They give NULL past the last, and a result is valid until
 * the next call on the check. The worst findings come first. Remarks are lines for people: work
 * that came or went, the noise, and cautions. */
GTALLY_EXPORT const gtally_check_finding *gtally_check_finding_at(gtally_check *check,
                                                                  uint32_t index);
GTALLY_EXPORT const char *gtally_check_remark(const gtally_check *check, uint32_t index);

GTALLY_END_DECLS

#endif
