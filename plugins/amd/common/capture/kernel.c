#include "common/capture/kernel.h"

#include <amdgpu_drm.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* A failure shows in the calls on it. */
static int open_node(const amd_device *device)
{
    char path[32];
    snprintf(path, sizeof path, "/dev/dri/renderD%u", device->render_minor);
    return device->render_minor ? open(path, O_RDWR | O_CLOEXEC) : -1;
}

static void close_node(int node)
{
    if (node >= 0)
        close(node);
}

bool capture_engines_are_contiguous(const amd_device *device)
{
    struct drm_amdgpu_info_device card = {0};
    struct drm_amdgpu_info call = {.return_pointer = (uintptr_t)&card,
                                   .return_size = sizeof card,
                                   .query = AMDGPU_INFO_DEV_INFO};
    const int node = open_node(device);
    const bool is_known = ioctl(node, DRM_IOCTL_AMDGPU_INFO, &call) == 0;
    close_node(node);
    /* The bitmap has four rows, and the fifth and later engines have its last two columns. */
    uint32_t working = 0;
    for (uint32_t engine = 0; engine < 8; engine++) {
        const uint32_t *arrays = &card.cu_bitmap[engine % 4][engine < 4 ? 0 : 2];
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
    const int node = open_node(device);
    union drm_amdgpu_ctx made = {.in.op = AMDGPU_CTX_OP_ALLOC_CTX};
    uint32_t state = AMDGPU_CTX_STABLE_PSTATE_NONE;
    if (ioctl(node, DRM_IOCTL_AMDGPU_CTX, &made) == 0) {
        union drm_amdgpu_ctx asked = {
            .in = {.op = AMDGPU_CTX_OP_GET_STABLE_PSTATE, .ctx_id = made.out.alloc.ctx_id}};
        if (ioctl(node, DRM_IOCTL_AMDGPU_CTX, &asked) == 0)
            state = asked.out.pstate.flags;
    }
    /* That frees the context too. */
    close_node(node);
    return state < GTALLY_COUNT_OF(settings) ? settings[state] : NULL;
}
