/* What the stand-in GPU counts when it is given no file of counts. Tests work out their expected
 * values from this. */
#ifndef TESTS_STAND_IN_KNOWN_COUNTS_H
#define TESTS_STAND_IN_KNOWN_COUNTS_H

#include <stdint.h>

enum { STAND_IN_STEP_CLOCKS = 4096, STAND_IN_STEP_NS = 2000, STAND_IN_MAX_STEPS = 64 };

/* A draw takes a step for each vertex, and a dispatch one for each workgroup. */
static inline uint64_t stand_in_steps(uint64_t size)
{
    return size < STAND_IN_MAX_STEPS ? size : STAND_IN_MAX_STEPS;
}

/* What one instance counts in a step. It fits 16 bits. `block` is a VkGpaPerfBlockAMD, and
 * `instance` is numbered over the whole chip, as GPUPerfAPI does it. */
static inline uint64_t stand_in_rate(uint32_t block, uint32_t event, uint32_t instance)
{
    return 1 + 101 * block + 7 * event + instance;
}

/* The part of a draw's count that is the GS stage's. The rest is the PS stage's. */
static inline uint64_t stand_in_geometry_share(uint64_t count)
{
    return count / 3;
}

#endif
