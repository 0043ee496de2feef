/* The raw values behind the test vectors in tests/amd/vectors, whose README has the rule. */
#ifndef TESTS_SIMULATED_TRAITS_AMD_VECTOR_VALUES_H
#define TESTS_SIMULATED_TRAITS_AMD_VECTOR_VALUES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { SIM_AMD_TIME_BLOCK = 255 };

static inline uint64_t sim_amd_mix(uint64_t x)
{
    x += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static inline uint64_t sim_amd_vector_value(const char *mode, uint64_t seed, uint64_t block_id,
                                            uint64_t stage, uint64_t instance, uint64_t event)
{
    const uint64_t key = seed << 48 | block_id << 40 | stage << 32 | event;
    const uint64_t own = sim_amd_mix(key | instance << 16);
    const uint64_t shared = sim_amd_mix(key | UINT64_C(0xffff) << 16);
    if (strcmp(mode, "flat") == 0)
        return own % (1U << 20);
    const bool is_hole =
        strcmp(mode, "holes") == 0 && ((shared >> 32) % 3 == 0 || (own >> 40) % 4 == 0);
    return is_hole || strcmp(mode, "zero") == 0 ? 0 : own % (UINT64_C(1) << (4 + shared % 28));
}

#endif
