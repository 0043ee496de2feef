#include "common/direct/clocks.h"

#include "common/gpa/clocks.h"
#include "common/performance_level.h"

#include <amdgpu_drm.h>
#include <errno.h>

static const uint32_t pstates[] = {
    [GPA_CLOCK_DEFAULT] = AMDGPU_CTX_STABLE_PSTATE_NONE,
    [GPA_CLOCK_PROFILING] = AMDGPU_CTX_STABLE_PSTATE_STANDARD,
    [GPA_CLOCK_MIN_MEMORY] = AMDGPU_CTX_STABLE_PSTATE_MIN_MCLK,
    [GPA_CLOCK_MIN_ENGINE] = AMDGPU_CTX_STABLE_PSTATE_MIN_SCLK,
    [GPA_CLOCK_PEAK] = AMDGPU_CTX_STABLE_PSTATE_PEAK,
};

static gtally_status set_pstate(const direct_clocks *clocks, gtally_error *cause)
{
    const gtally_source *source = clocks->source;
    if (source->vulkan->flags & (GTALLY_VULKAN_CLOCKS_UNCHANGED | GTALLY_VULKAN_HOST_SETS_CLOCKS))
        return GTALLY_FAIL(cause, GTALLY_ERROR_UNSUPPORTED, "the program must set a clock mode");
    if (!clocks->wanted)
        return GTALLY_FAIL(cause, GTALLY_ERROR_UNSUPPORTED, "unset " GPA_ENV_CLOCKS);
    const gtally_status status = amd_level_check(source->adapter->pci_address, cause);
    if (status != GTALLY_OK)
        return status;
    const int failure = amd_context_set_pstate(clocks->context, clocks->wanted);
    if (!failure)
        return GTALLY_OK;
    return GTALLY_FAIL(cause, GTALLY_ERROR_BUSY, "the kernel cannot set the clocks (%s); %s",
                       strerror(failure),
                       failure == EBUSY ? "close the other profiler that holds them"
                                        : "that takes amdgpu 3.49 or later");
}

gtally_status direct_clocks_hold(direct_clocks *clocks, const gtally_source *source,
                                 gtally_error *error)
{
    /* RADV's queries ask for the peak, and fail beside any other state. */
    uint32_t mode = GPA_CLOCK_PEAK;
    gtally_status status = gpa_clocks_read_mode(source, &mode, error);
    if (status != GTALLY_OK)
        return status;
    clocks->source = source;
    clocks->wanted = pstates[mode];
    if (!amd_context_open(&source->device, &clocks->context))
        return GTALLY_FAIL(error, GTALLY_ERROR_PERMISSION,
                           "cannot open /dev/dri/renderD%u to hold the clocks; allow that in the "
                           "program's sandbox",
                           source->device.render_minor);
    gtally_error cause;
    status = amd_context_pstate(clocks->context) ? GTALLY_OK : set_pstate(clocks, &cause);
    if (status != GTALLY_OK && amd_this_generation.counts_only_when_profiling) {
        direct_clocks_release(clocks);
        return GTALLY_FAIL(error, status, "this GPU counts only at profiling clocks: %.900s",
                           cause.message);
    }
    if (status != GTALLY_OK && clocks->wanted)
        gtally_host_log(source->host, GTALLY_LOG_WARNING, "the clocks are not held steady: %s",
                        cause.message);
    if (status != GTALLY_OK)
        clocks->wanted = AMDGPU_CTX_STABLE_PSTATE_NONE;
    return GTALLY_OK;
}

void direct_clocks_release(direct_clocks *clocks)
{
    amd_context_close(clocks->context);
}

uint32_t direct_clocks_check(direct_clocks *clocks)
{
    const bool is_needed = amd_this_generation.counts_only_when_profiling;
    if ((!is_needed && !clocks->wanted) || amd_context_pstate(clocks->context))
        return clocks->stops;
    gtally_error cause;
    if (set_pstate(clocks, &cause) != GTALLY_OK && is_needed && !clocks->stops)
        gtally_host_log(clocks->source->host, GTALLY_LOG_WARNING,
                        "the process that held the clocks has let go, and %s", cause.message);
    return atomic_fetch_add(&clocks->stops, is_needed) + is_needed;
}
