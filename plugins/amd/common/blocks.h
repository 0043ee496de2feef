/* The generation's blocks and events, with the rules for a pass as data for the host's planner. */
#ifndef GTALLY_AMD_BLOCKS_H
#define GTALLY_AMD_BLOCKS_H

#include "common/source.h"

/* The block of timing samples, which is not hardware. Its events are a duration, a start and an end
 * for each of its modes. */
#define AMD_TIME_BLOCK "GPUTime"
enum { AMD_MODE_BOTTOM_TO_BOTTOM = 0, AMD_MODE_TOP_TO_BOTTOM = 1 };
enum { AMD_TIME_DURATION, AMD_TIME_START, AMD_TIME_END, AMD_TIME_EVENTS_PER_MODE };

/* Adds them all in GPUPerfAPI's order, for AMD_NO_SAMPLER. False if memory ran out. */
bool amd_blocks_add(gtally_source *source);

/* The sqShaderMask for a mode of the hardware's blocks. */
uint32_t amd_mode_stage_mask(uint32_t mode);

/* From event_descriptions.tsv; NULL for an event that it lacks. */
const char *amd_event_description(const char *block, const char *name);

#endif
