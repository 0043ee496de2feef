#ifndef TESTS_NVIDIA_STAND_IN_H
#define TESTS_NVIDIA_STAND_IN_H

#include "vendor/declarations.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* So that the compiler holds each definition to the signature that the plugin calls. */
#define PROTOTYPE(result, name, ...) result name(__VA_ARGS__);
CUDA_FUNCTIONS(PROTOTYPE)
CUPTI_FUNCTIONS(PROTOTYPE)
RANGE_FUNCTIONS(PROTOTYPE)
TRACING_FUNCTIONS(PROTOTYPE)
NVML_FUNCTIONS(PROTOTYPE)

/* Whether the range profiler is replaying kernels, and the time of the last that it ran. */
extern bool stand_in_is_replaying;
extern uint64_t stand_in_replayed_ns;

static inline bool has_fault(const char *name)
{
    const char *fault = getenv("STAND_IN_FAULT");
    return fault && strcmp(fault, name) == 0;
}

#endif
