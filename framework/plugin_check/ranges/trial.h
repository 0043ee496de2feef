/* Taking samples of known work with one range sampler, in each way that a host may. Every call can
 * end in a fault, after which the process should end: nothing is then cleaned up. */
#ifndef GTALLY_PLUGIN_CHECK_RANGES_TRIAL_H
#define GTALLY_PLUGIN_CHECK_RANGES_TRIAL_H

#include "plugin_check/passes.h"
#include "plugin_check/ranges/device.h"

/* Draws and dispatches, each of another size. */
enum { GTALLY_TRIAL_WORKS = 6, GTALLY_TRIAL_SLOTS = 2 * GTALLY_TRIAL_WORKS + 2 };

/* The values of a work that was not sampled are missing as such. */
typedef double gtally_trial_values[GTALLY_TRIAL_WORKS][GTALLY_MOST_TRIAL_RAWS];

typedef struct gtally_trial_sample {
    uint32_t work;
    uint32_t slot;
} gtally_trial_sample;

typedef struct gtally_range_trial {
    gtally_trial_device *device;
    const gtally_trial_passes *passes;
    const gtally_sampler_pass *pass;
    gtally_range_sampler *sampler;
    gtally_queue_support support;
    gtally_pool *pool;
    work_vk_buffer *results;
    bool copied_too_early; /* with GTALLY_TRIAL_COPY_AT_ONCE, a value was missing */

    /* The last recording. */
    VkCommandBuffer commands;
    uint32_t slot_count;
    uint32_t sample_count;
    gtally_trial_sample samples[GTALLY_TRIAL_WORKS];
} gtally_range_trial;

/* How a run goes. A sampler that allows only one way to reset, or to deliver, gets that. */
enum {
    GTALLY_TRIAL_BACKWARDS = 1 << 0, /* the works take each other's slots */
    GTALLY_TRIAL_BY_HOST = 1 << 1,   /* host_reset and read */
    GTALLY_TRIAL_AGAIN = 1 << 2,     /* the last recording, submitted once more */
    GTALLY_TRIAL_GAPS = 1 << 3,      /* every other slot is unused */
    GTALLY_TRIAL_CROSSING = 1 << 4,  /* the first draw's sample begins before its render pass */
    /* The copy is in the samples' submit, as a host's is, and does not wait for that to finish. A
     * value may then be missing, as some drivers' queries do not heed the barrier. */
    GTALLY_TRIAL_COPY_AT_ONCE = 1 << 5
};

/* Opens the sampler and makes a pool. Skipped if it measures neither draws nor dispatches. */
gtally_status gtally_trial_open(gtally_range_trial *trial, gtally_trial_device *device,
                                const gtally_trial_passes *passes, const gtally_sampler_pass *pass,
                                gtally_error *detail);
gtally_status gtally_trial_close(gtally_range_trial *trial, gtally_error *detail);

/* The values are in the order of the pass. */
gtally_status gtally_trial_run(gtally_range_trial *trial, unsigned flags,
                               gtally_trial_values values, gtally_error *detail);

/* Makes and destroys pools beside the trial's own. */
gtally_status gtally_trial_churn_pools(gtally_range_trial *trial, uint32_t count,
                                       gtally_error *detail);

/* The same work with no sampler. */
void gtally_trial_run_unmeasured(gtally_trial_device *device);

/* Such as "a draw of 3 triangles". */
const char *gtally_trial_work_name(uint32_t work);

/* A fault if the sampler's Vulkan calls have had one; otherwise `status`. */
gtally_status gtally_trial_verdict(gtally_status status, gtally_error *detail);

#endif
