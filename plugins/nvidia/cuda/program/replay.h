/* Hardware counters for one kernel at a time. CUPTI's range profiler runs the kernel alone, once
 * for each pass that the metrics need, and restores the memory in between.
 *
 * All but `replayer_create` need the tracer's lock. */
#ifndef NVIDIA_CUDA_PROGRAM_REPLAY_H
#define NVIDIA_CUDA_PROGRAM_REPLAY_H

#include "vendor/library.h"

#include <gputally/abi/counters.h>

typedef struct kernel_replayer kernel_replayer;

typedef struct replay_result {
    /* The length is that of one run. The place is where the last one may have been, at the latest.
     */
    uint64_t start_ns, end_ns;
    double raw[]; /* one for each raw counter of the pass */
} replay_result;

/* For one GPU. Both arguments must outlive it, and it is never freed. It touches nothing until the
 * first kernel. */
kernel_replayer *replayer_create(const gtally_adapter_info *adapter,
                                 const gtally_sampler_pass *pass);

/* Before a kernel's launch. False if it cannot be counted; the first failure makes a note. */
bool replayer_begin(kernel_replayer *replayer, CUcontext context);

/* After that launch. The caller frees the result. NULL if there is none. */
replay_result *replayer_end(kernel_replayer *replayer);

/* Why a kernel has no result. */
gtally_missing replayer_lack(const kernel_replayer *replayer);

/* Call it before a context is destroyed. */
void replayer_leave(kernel_replayer *replayer, CUcontext context);

#endif
