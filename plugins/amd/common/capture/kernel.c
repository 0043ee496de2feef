#include "common/capture/kernel.h"

#include "common/kernel.h"

#include <amdgpu_drm.h>
#include <gputally/abi/helpers.h>

bool capture_engines_are_contiguous(const amd_device *device)
{
    struct drm_amdgpu_info_device card;
    const bool is_known = amd_kernel_describe(device, &card);
    uint32_t working = 0;
    for (uint32_t engine = 0; engine < 8; engine++) {
        const uint32_t *arrays = amd_kernel_live_units(&card, engine);
        working |= (uint32_t)(arrays[0] || arrays[1]) << engine;
    }
    return is_known && (working & (working + 1)) == 0;
}

const char *capture_held_clocks_setting(const amd_device *device)
{
    static const char *const settings[] = {
        [AMDGPU_CTX_STABLE_PSTATE_STANDARD] = "RADV_PROFILE_PSTATE=standard",
        [AMDGPU_CTX_STABLE_PSTATE_MIN_SCLK] = "RADV_PROFILE_PSTATE=min_sclk",
        [AMDGPU_CTX_STABLE_PSTATE_MIN_MCLK] = "RADV_PROFILE_PSTATE=min_mclk",
        [AMDGPU_CTX_STABLE_PSTATE_PEAK] = "RADV_PROFILE_PSTATE=peak"};
    amd_context context;
    if (!amd_context_open(device, &context))
        return NULL;
    const uint32_t state = amd_context_pstate(context);
    amd_context_close(context);
    return state < GTALLY_COUNT_OF(settings) ? settings[state] : NULL;
}
