#include "common/gpa/clocks.h"

#include "common/performance_level.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <strings.h>

static const struct {
    const char *name;
    uint32_t mode;
} modes[] = {
    {"profiling", GPA_CLOCK_PROFILING},   {"peak", GPA_CLOCK_PEAK},
    {"min-memory", GPA_CLOCK_MIN_MEMORY}, {"min-engine", GPA_CLOCK_MIN_ENGINE},
    {"unchanged", GPA_CLOCK_DEFAULT},
};

static bool is_in_profiling_state(const gtally_source *source)
{
    return amd_level_is_profiling(amd_level_read(source->adapter->pci_address));
}

static VkResult set_mode(const gpa_dispatch *device, uint32_t mode)
{
    gpa_clock_mode_info info = {.sType = GPA_TYPE_CLOCK_MODE_INFO, .clockMode = mode};
    return device->gpa.SetGpaDeviceClockMode(device->handle, &info);
}

static gtally_status try_mode(const gtally_source *source, const gpa_dispatch *device,
                              uint32_t mode, gtally_error *cause)
{
    if (source->vulkan->flags & GTALLY_VULKAN_CLOCKS_UNCHANGED)
        return GTALLY_FAIL(cause, GTALLY_ERROR_UNSUPPORTED, "the program must set a clock mode");
    if (mode == GPA_CLOCK_DEFAULT)
        return GTALLY_FAIL(cause, GTALLY_ERROR_UNSUPPORTED, "unset " GPA_ENV_CLOCKS);
    if (!source->device.gpa_features.clockModes)
        return GTALLY_FAIL(cause, GTALLY_ERROR_UNSUPPORTED,
                           "the driver has no clock modes; use --power stable");
    const gtally_status status = amd_level_check(source->adapter->pci_address, cause);
    if (status != GTALLY_OK)
        return status;
    const VkResult result = set_mode(device, mode);
    if (result == VK_SUCCESS)
        return GTALLY_OK;
    /* The call can fail after it has changed the mode. */
    set_mode(device, GPA_CLOCK_DEFAULT);
    if (result == VK_ERROR_NOT_PERMITTED_KHR)
        return GTALLY_FAIL(
            cause, GTALLY_ERROR_PERMISSION,
            "this user may not set the clocks; get write permission on the card's "
            "power_dpm_force_performance_level, or a kernel with amdgpu 3.49 or later");
    return GTALLY_FAIL(
        cause, GTALLY_ERROR_BUSY,
        "the driver cannot set the clocks (VkResult %d); close any other profiler that "
        "holds them. Before amdgpu 3.49, setting them needs root's permission",
        result);
}

gtally_status gpa_clocks_read_mode(const gtally_source *source, uint32_t *mode, gtally_error *error)
{
    const char *wanted = source->vulkan->flags & GTALLY_VULKAN_CLOCKS_UNCHANGED
                             ? "unchanged"
                             : secure_getenv(GPA_ENV_CLOCKS);
    if (!wanted || !*wanted)
        return GTALLY_OK;
    for (size_t i = 0; i < GTALLY_COUNT_OF(modes); i++) {
        if (strcasecmp(modes[i].name, wanted) == 0) {
            *mode = modes[i].mode;
            return GTALLY_OK;
        }
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       GPA_ENV_CLOCKS " is \"%.40s\"; it must be profiling, peak, min-memory, "
                                      "min-engine or unchanged",
                       wanted);
}

static gtally_status hold_first(const gtally_source *source, const gpa_dispatch *device,
                                bool for_counters, gpa_clock_state *state, gtally_error *error)
{
    uint32_t chosen = UINT32_MAX;
    if (gpa_clocks_read_mode(source, &chosen, error) != GTALLY_OK)
        return GTALLY_ERROR_UNSUPPORTED;
    const bool is_chosen = chosen != UINT32_MAX;
    const uint32_t mode = is_chosen ? chosen : GPA_CLOCK_PROFILING;
    const bool can_count = is_in_profiling_state(source);
    *state = can_count ? GPA_CLOCKS_BORROWED : GPA_CLOCKS_FREE;
    if (can_count && !is_chosen)
        return GTALLY_OK;

    gtally_error cause;
    const gtally_status status = try_mode(source, device, mode, &cause);
    if (status == GTALLY_OK) {
        *state = GPA_CLOCKS_OWNED;
        return GTALLY_OK;
    }
    if (for_counters && amd_this_generation.counts_only_when_profiling && !can_count)
        return GTALLY_FAIL(error, status, "this GPU counts only at profiling clocks: %.900s",
                           cause.message);
    if (mode != GPA_CLOCK_DEFAULT)
        gtally_host_log(source->host, GTALLY_LOG_WARNING, "the clocks are not held steady: %s",
                        cause.message);
    return GTALLY_OK;
}

gtally_status gpa_clocks_hold(gtally_source *source, const gpa_dispatch *device, bool for_counters,
                              bool *is_held, gtally_error *error)
{
    gpa_clocks *clocks = &source->gpa->clocks;
    *is_held = false;
    if (source->vulkan->flags & GTALLY_VULKAN_HOST_SETS_CLOCKS)
        return GTALLY_OK;
    pthread_mutex_lock(&clocks->lock);
    const gtally_status status =
        clocks->holders ? GTALLY_OK
                        : hold_first(source, device, for_counters, &clocks->state, error);
    *is_held = status == GTALLY_OK && clocks->state != GPA_CLOCKS_FREE;
    clocks->holders += *is_held;
    pthread_mutex_unlock(&clocks->lock);
    return status;
}

void gpa_clocks_release(gtally_source *source, const gpa_dispatch *device)
{
    gpa_clocks *clocks = &source->gpa->clocks;
    pthread_mutex_lock(&clocks->lock);
    if (--clocks->holders == 0 && clocks->state == GPA_CLOCKS_OWNED)
        set_mode(device, GPA_CLOCK_DEFAULT);
    pthread_mutex_unlock(&clocks->lock);
}

static void take_over(gtally_source *source, const gpa_dispatch *device)
{
    gpa_clocks *clocks = &source->gpa->clocks;
    gtally_error error;
    if (hold_first(source, device, true, &clocks->state, &error) != GTALLY_OK)
        gtally_host_log(source->host, GTALLY_LOG_WARNING,
                        "the process that held the clocks has let go, and %s", error.message);
}

uint32_t gpa_clocks_check(gtally_source *source, const gpa_dispatch *device)
{
    gpa_clocks *clocks = &source->gpa->clocks;
    pthread_mutex_lock(&clocks->lock);
    const bool has_ended =
        clocks->holders && clocks->state == GPA_CLOCKS_BORROWED && !is_in_profiling_state(source);
    if (has_ended)
        take_over(source, device);
    if (amd_this_generation.counts_only_when_profiling)
        clocks->stops += has_ended || (clocks->holders && clocks->state == GPA_CLOCKS_FREE);
    const uint32_t stops = clocks->stops;
    pthread_mutex_unlock(&clocks->lock);
    return stops;
}
