/* The chips that can be named as targets. A GPU that is present need not be among them. */
#ifndef NVIDIA_CHIPS_H
#define NVIDIA_CHIPS_H

#include <gputally/abi/adapters.h>

typedef struct known_chip {
    gtally_target_info target;
    uint32_t compute_capability; /* major * 10 + minor */
} known_chip;

/* Both give NULL if there is none. */
const known_chip *chip_at(uint32_t index);
const known_chip *chip_named(const char *name);

#endif
