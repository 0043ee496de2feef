/* The files in the inspector layer's folder during an experiment. Both ends are of one build. */
#ifndef GTALLY_RECORDS_EXPERIMENT_H
#define GTALLY_RECORDS_EXPERIMENT_H

#include <stdint.h>

#define GTALLY_EXPERIMENT_TOOL "experiment"
#define GTALLY_SURVEY_TOOL "survey"

#define GTALLY_TRIAL_PARAMS_FILE "parameters" /* for both tools */
#define GTALLY_CHANGED_FILE "changed"         /* exists once the experiment has changed anything */
#define GTALLY_SURVEY_FILE "survey"           /* draw records, of all processes */

/* One experiment's parameters, from the command to the layer. Then come the sorted fingerprints of
 * the events to skip, and the replacement's words. */
typedef struct gtally_trial_params {
    uint32_t changes; /* GTALLY_CHANGE_... */
    uint32_t stage;   /* of the replacement */
    uint64_t replaced_hash;
    uint64_t fingerprint_count;
    uint64_t word_count;
    char entry_point[256];
} gtally_trial_params;

static inline int gtally_compare_fingerprints(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* One execution of a pass's start, or of an event that runs shaders. The profiler layer adds
 * neither, but it does add submits, so the time says which of its submits this belongs to. */
typedef struct gtally_draw_record {
    uint32_t process;
    uint32_t device;
    uint32_t queue;
    uint32_t starts_pass;
    uint64_t time_ns;
    uint64_t order; /* within the queue */
    uint64_t fingerprint;
    uint64_t pixels;           /* of the pass */
    uint64_t shader_hashes[2]; /* of its first shaders at the parameters' stage; 0 for none */
} gtally_draw_record;

#endif
