/* A sample's `series_quality`: four bits of gtally_quality for each sampler of its pass, since one
 * series may be an estimate beside a time, or another series, that is exact. */
#ifndef GTALLY_RUN_SERIES_QUALITY_H
#define GTALLY_RUN_SERIES_QUALITY_H

#include <gputally/abi/value.h>

/* Samplers past the last place share it. */
static inline unsigned gtally_quality_shift(uint32_t sampler)
{
    return 4 * (sampler < 15 ? sampler : 15);
}

static inline uint64_t gtally_pack_quality(uint32_t sampler, gtally_quality quality)
{
    return (uint64_t)(quality & 0xfU) << gtally_quality_shift(sampler);
}

static inline gtally_quality gtally_unpack_quality(uint32_t sampler, uint64_t packed)
{
    return packed >> gtally_quality_shift(sampler) & 0xfU;
}

#endif
