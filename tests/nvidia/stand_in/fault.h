#ifndef TESTS_NVIDIA_STAND_IN_FAULT_H
#define TESTS_NVIDIA_STAND_IN_FAULT_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool has_fault(const char *name)
{
    const char *fault = getenv("STAND_IN_FAULT");
    return fault && strcmp(fault, name) == 0;
}

#endif
