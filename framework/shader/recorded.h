/* Profiles that have a driver's statistics, and none of its machine code. */
#ifndef GTALLY_SHADER_RECORDED_H
#define GTALLY_SHADER_RECORDED_H

#include <gputally/shader.h>
#include <stdbool.h>

/* A profile that starts no driver: it lists SPIR-V, with the statistics that the run has kept of
 * `recorded_on`. With NULL for that, it is for the target "vulkan". It owns its adapter. */
gtally_status gtally_shader_profile_create_recorded(gtally_context *context,
                                                    const gtally_adapter_info *recorded_on,
                                                    const gtally_shader_params *params,
                                                    gtally_shader_profile **profile,
                                                    gtally_error *error);

/* False for a GPU whose code is listed as SPIR-V, whose values say nothing of its registers. */
static inline bool gtally_lists_own_code(const gtally_shader_profile_info *info)
{
    return info->isa == info->target->isa;
}

#endif
