/* What samples may cost the program. The driver limits neither, and a submit that outlasts the
 * kernel's timeout resets the GPU. Any thread. */
#ifndef GTALLY_AMD_GPA_BUDGET_H
#define GTALLY_AMD_GPA_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define GPA_ENV_SUBMIT_MS "GPUTALLY_AMD_SUBMIT_MS"
#define GPA_ENV_SESSION_MEGABYTES "GPUTALLY_AMD_SESSION_MEGABYTES"

enum {
    /* The largest round number at which no generation needs more passes than GPUPerfAPI. */
    GPA_MOST_PASS_COUNTERS = 256,

    /* Linux 7.2 allows a job 2 s, and the costs below are estimates. */
    GPA_DEFAULT_SUBMIT_MS = 500,
    /* A counter is read before and after the work, each time by two 32-bit copies that wait for
     * their write to system memory. */
    GPA_COUNTER_US = 4,
    GPA_DRAIN_US = 50,

    /* The driver takes 4 MiB of video memory for a session's event, and 4 MiB for its results. */
    GPA_SESSION_MEGABYTES = 8,
    GPA_DEFAULT_SESSION_MEGABYTES = 1024,
    GPA_ALL_TRACES_MEGABYTES = 2048
};

typedef struct gpa_budget {
    uint64_t limit;
    atomic_uint_fast64_t used;
} gpa_budget;

/* The first taker may have more than the limit, so that no setting rules out every sample. */
static inline bool gpa_budget_take(gpa_budget *budget, uint64_t amount)
{
    const uint64_t before = atomic_fetch_add(&budget->used, amount);
    if (!amount || !before || before + amount <= budget->limit)
        return true;
    budget->used -= amount;
    return false;
}

#endif
