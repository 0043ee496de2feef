#include "stand_in/kernel.h"

#include "stand_in/chip.h"
#include "stand_in/log.h"
#include "stand_in/memory.h"
#include "stand_in/packets.h"
#include "stand_in/sync_objects.h"
#include "stand_in/work.h"

#include <amdgpu_drm.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int (*next_ioctl)(int descriptor, unsigned long request, ...);
static uint32_t own_pstate, pstate_owner, context_count;

static void find_next_ioctl(void)
{
    *(void **)&next_ioctl = dlsym(RTLD_NEXT, "ioctl");
}

int kernel_pass_on(int descriptor, unsigned long request, void *argument)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_next_ioctl);
    return next_ioctl(descriptor, request, argument);
}

static uint32_t others_pstate(void)
{
    const char *state = getenv("GTALLY_STAND_IN_PSTATE");
    return state ? (uint32_t)strtoul(state, NULL, 10) : AMDGPU_CTX_STABLE_PSTATE_NONE;
}

bool kernel_holds_clocks(void)
{
    return own_pstate || others_pstate();
}

/* The first context to set a pstate owns it until that context is freed. */
static int use_context(int descriptor, unsigned long request, union drm_amdgpu_ctx *call)
{
    const struct drm_amdgpu_ctx_in in = call->in;
    switch (in.op) {
    case AMDGPU_CTX_OP_ALLOC_CTX:
        call->out.alloc.ctx_id = ++context_count;
        return 0;
    case AMDGPU_CTX_OP_FREE_CTX:
        if (pstate_owner == in.ctx_id)
            pstate_owner = own_pstate = 0;
        return 0;
    case AMDGPU_CTX_OP_GET_STABLE_PSTATE:
        call->out.pstate.flags = own_pstate ? own_pstate : others_pstate();
        return 0;
    case AMDGPU_CTX_OP_SET_STABLE_PSTATE:
        if (others_pstate() || (pstate_owner && pstate_owner != in.ctx_id)) {
            errno = EBUSY;
            return -1;
        }
        log_step("pstate %u", in.flags);
        pstate_owner = in.ctx_id;
        own_pstate = in.flags;
        return 0;
    default:
        return kernel_pass_on(descriptor, request, call);
    }
}

static int give_info(int descriptor, unsigned long request, struct drm_amdgpu_info *call)
{
    void *answer = user_pointer(call->return_pointer);
    if (call->query == AMDGPU_INFO_DEV_INFO) {
        chip_give_info(descriptor, answer, call->return_size);
        return 0;
    }
    if (call->query == AMDGPU_INFO_TIMESTAMP) {
        *(uint64_t *)answer = work_wall_ticks();
        return 0;
    }
    return kernel_pass_on(descriptor, request, call);
}

static void signal_chunk(const struct drm_amdgpu_cs_chunk *chunk)
{
    const size_t bytes = chunk->length_dw * sizeof(uint32_t);
    if (chunk->chunk_id == AMDGPU_CHUNK_ID_SYNCOBJ_OUT) {
        const struct drm_amdgpu_cs_chunk_sem *items = user_pointer(chunk->chunk_data);
        for (size_t i = 0; i < bytes / sizeof *items; i++)
            sync_objects_signal(items[i].handle, 0);
    } else if (chunk->chunk_id == AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL) {
        const struct drm_amdgpu_cs_chunk_syncobj *items = user_pointer(chunk->chunk_data);
        for (size_t i = 0; i < bytes / sizeof *items; i++)
            sync_objects_signal(items[i].handle, items[i].point);
    }
}

/* The work is done when the call returns. So all that a later submission may wait for is done too:
 * the kernel takes no wait for what has not been submitted, and Mesa holds those back. */
static int submit(int descriptor, unsigned long request, union drm_amdgpu_cs *call)
{
    const uint64_t *chunks = user_pointer(call->in.chunks);
    log_step("submit");
    work_begin_submission();
    for (uint32_t i = 0; i < call->in.num_chunks; i++) {
        const struct drm_amdgpu_cs_chunk *chunk = user_pointer(chunks[i]);
        if (chunk->chunk_id != AMDGPU_CHUNK_ID_IB)
            continue;
        const struct drm_amdgpu_cs_chunk_ib *buffer = user_pointer(chunk->chunk_data);
        if (buffer->ip_type == AMDGPU_HW_IP_GFX || buffer->ip_type == AMDGPU_HW_IP_COMPUTE)
            packets_run(buffer->ip_type == AMDGPU_HW_IP_COMPUTE, buffer->ring, buffer->va_start,
                        buffer->ib_bytes / sizeof(uint32_t));
    }
    work_end_submission();
    for (uint32_t i = 0; i < call->in.num_chunks; i++)
        signal_chunk(user_pointer(chunks[i]));
    return kernel_pass_on(descriptor, request, call);
}

/* By number, as the sizes in a request differ between releases of the headers. */
static int answer(int descriptor, unsigned long request, void *argument)
{
    switch (_IOC_NR(request)) {
    case _IOC_NR(DRM_IOCTL_AMDGPU_CTX):
        return use_context(descriptor, request, argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_INFO):
        return give_info(descriptor, request, argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_CS):
        return submit(descriptor, request, argument);
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_CREATE): {
        /* The kernel rounds to pages, and the shim does not. */
        struct drm_amdgpu_gem_create_in *call = argument;
        call->bo_size = roundup(call->bo_size, (uint64_t)getpagesize());
        break;
    }
    case _IOC_NR(DRM_IOCTL_PRIME_HANDLE_TO_FD):
        /* A headless swapchain exports its images, and nobody imports them. */
        ((struct drm_prime_handle *)argument)->fd = memfd_create("image", MFD_CLOEXEC);
        return 0;
    case _IOC_NR(DRM_IOCTL_AMDGPU_GEM_VA):
        memory_change_mapping(descriptor, argument);
        break;
    default:
        break;
    }
    return kernel_pass_on(descriptor, request, argument);
}

__attribute__((visibility("default"))) int ioctl(int descriptor, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
        return kernel_pass_on(descriptor, request, argument);
    int result;
    if (sync_objects_answer(request, argument, &result))
        return result;
    pthread_mutex_lock(&lock);
    result = answer(descriptor, request, argument);
    pthread_mutex_unlock(&lock);
    return result;
}
