#include "common/kernel.h"

#include <amdgpu_drm.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int open_node(const amd_device *device)
{
    char path[32];
    snprintf(path, sizeof path, "/dev/dri/renderD%u", device->render_minor);
    return device->render_minor ? open(path, O_RDWR | O_CLOEXEC) : -1;
}

bool amd_kernel_describe(const amd_device *device, struct drm_amdgpu_info_device *info)
{
    *info = (struct drm_amdgpu_info_device){0};
    struct drm_amdgpu_info call = {.return_pointer = (uintptr_t)info,
                                   .return_size = sizeof *info,
                                   .query = AMDGPU_INFO_DEV_INFO};
    const int node = open_node(device);
    if (node < 0)
        return false;
    const bool is_known = ioctl(node, DRM_IOCTL_AMDGPU_INFO, &call) == 0;
    close(node);
    return is_known;
}

/* The bitmap has four rows, and the fifth and later engines have its last two columns. */
const uint32_t *amd_kernel_live_units(const struct drm_amdgpu_info_device *info, uint32_t engine)
{
    return &info->cu_bitmap[engine % 4][engine < 4 ? 0 : 2];
}

static int use_context(amd_context context, uint32_t operation, uint32_t flags,
                       union drm_amdgpu_ctx *call)
{
    *call = (union drm_amdgpu_ctx){.in = {.op = operation, .flags = flags, .ctx_id = context.id}};
    return TEMP_FAILURE_RETRY(ioctl(context.node, DRM_IOCTL_AMDGPU_CTX, call)) == 0 ? 0 : errno;
}

bool amd_context_open(const amd_device *device, amd_context *context)
{
    union drm_amdgpu_ctx call;
    *context = (amd_context){.node = open_node(device)};
    if (context->node < 0)
        return false;
    if (use_context(*context, AMDGPU_CTX_OP_ALLOC_CTX, 0, &call) != 0) {
        close(context->node);
        return false;
    }
    context->id = call.out.alloc.ctx_id;
    return true;
}

/* A child of the program may still have the node open. */
void amd_context_close(amd_context context)
{
    union drm_amdgpu_ctx call;
    use_context(context, AMDGPU_CTX_OP_FREE_CTX, 0, &call);
    close(context.node);
}

uint32_t amd_context_pstate(amd_context context)
{
    union drm_amdgpu_ctx call;
    return use_context(context, AMDGPU_CTX_OP_GET_STABLE_PSTATE, 0, &call) == 0
               ? call.out.pstate.flags
               : AMDGPU_CTX_STABLE_PSTATE_NONE;
}

int amd_context_set_pstate(amd_context context, uint32_t pstate)
{
    union drm_amdgpu_ctx call;
    return use_context(context, AMDGPU_CTX_OP_SET_STABLE_PSTATE, pstate, &call);
}
