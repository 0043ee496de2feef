/* The simulated AMD GPU: its blocks, its clock mode and what its counters read. */
#ifndef TESTS_SIMULATED_TRAITS_AMD_GPU_H
#define TESTS_SIMULATED_TRAITS_AMD_GPU_H

#include "common/gpa/extension.h"
#include "simulated/driver/trait.h"

#include <stdio.h>

#define SIM_AMD_VARIABLE "GTALLY_SIM_AMD_BLOCKS"

/* What AMD's driver answers to a sample that begins so. */
VkResult sim_amd_check_sample(const gpa_sample_info *info);

/* A counter or trace sample begins to run. */
void sim_amd_begin_counting(void);

/* These take the workgroups and vertices that ran in the sample, and before it. */
uint64_t sim_amd_count(uint32_t adapter, const gpa_sample_info *info, gpa_perf_counter counter,
                       uint64_t work);
void sim_amd_time(const gpa_sample_info *info, uint64_t work_before, uint64_t work,
                  uint64_t stamps[2]);

/* A trace sample's .rgp file, for the caller to free. */
void *sim_amd_trace(uint32_t adapter, const gpa_sample_info *info, uint64_t work, size_t *bytes);

/* Adds those of so many waves to an .rgp file. With `is_marked` they are as RADV's: a marker comes
 * before the work, and idle time on both sides. */
void sim_amd_put_thread_traces(FILE *file, uint64_t waves, bool is_marked);

void sim_amd_describe(uint32_t adapter, VkBaseOutStructure *item);
VkResult sim_amd_set_clock_mode(VkDevice device, gpa_clock_mode_info *info);
VkResult sim_amd_get_clock_info(VkDevice device, gpa_clock_info *info);

#endif
