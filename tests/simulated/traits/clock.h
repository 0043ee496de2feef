/* The simulated GPU's clock, for other traits. */
#ifndef TESTS_SIMULATED_TRAITS_CLOCK_H
#define TESTS_SIMULATED_TRAITS_CLOCK_H

#include <stdint.h>

/* What it reads at a time of CLOCK_MONOTONIC, or when its script has moved it by `script_ticks`. */
uint64_t sim_ticks_at(uint64_t host_ns, uint64_t script_ticks);

#endif
