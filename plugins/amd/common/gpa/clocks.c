#include "common/gpa/clocks.h"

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

/* As it is under `gputally stat --power`, or another profiler. */
static bool is_in_profiling_state(const gtally_source *source)
{
    static const char prefix[] = "profile_";
    char path[96];
    char level[sizeof prefix] = "";
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/power_dpm_force_performance_level",
             source->adapter->pci_address);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool found = fgets(level, sizeof level, file) && strcmp(level, prefix) == 0;
    fclose(file);
    return found;
}

static VkResult set_mode(const gpa_functions *gpa, VkDevice device, uint32_t mode)
{
    gpa_clock_mode_info info = {.sType = GPA_TYPE_CLOCK_MODE_INFO, .clockMode = mode};
    return gpa->SetGpaDeviceClockMode(device, &info);
}

static gtally_status try_mode(const gtally_source *source, const gpa_functions *gpa,
                              VkDevice device, uint32_t mode, gtally_error *cause)
{
    if (source->vulkan->flags & GTALLY_VULKAN_CLOCKS_UNCHANGED)
        return GTALLY_FAIL(cause, GTALLY_ERROR_UNSUPPORTED, "the program must set a clock mode");
    if (mode == GPA_CLOCK_DEFAULT)
        return GTALLY_FAIL(cause, GTALLY_ERROR_UNSUPPORTED, "unset " GPA_ENV_CLOCKS);
    if (!source->device.gpa_features.clockModes)
        return GTALLY_FAIL(cause, GTALLY_ERROR_UNSUPPORTED,
                           "the driver has no clock modes; use --power stable");
    const VkResult result = set_mode(gpa, device, mode);
    if (result == VK_SUCCESS)
        return GTALLY_OK;
    /* The call can fail after it has changed the mode. */
    set_mode(gpa, device, GPA_CLOCK_DEFAULT);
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

static gtally_status hold_first(const gtally_source *source, const gpa_functions *gpa,
                                VkDevice device, bool for_counters, bool *is_held,
                                gtally_error *error)
{
    const char *wanted = source->vulkan->flags & GTALLY_VULKAN_CLOCKS_UNCHANGED
                             ? "unchanged"
                             : secure_getenv(GPA_ENV_CLOCKS);
    const bool is_chosen = wanted && *wanted;
    size_t i = 0;
    while (is_chosen && i < GTALLY_COUNT_OF(modes) && strcasecmp(modes[i].name, wanted) != 0)
        i++;
    if (i == GTALLY_COUNT_OF(modes))
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           GPA_ENV_CLOCKS " is \"%.40s\"; it must be profiling, peak, min-memory, "
                                          "min-engine or unchanged",
                           wanted);
    const bool can_count = is_in_profiling_state(source);
    if (can_count && !is_chosen)
        return GTALLY_OK;

    gtally_error cause;
    const gtally_status status = try_mode(source, gpa, device, modes[i].mode, &cause);
    *is_held = status == GTALLY_OK;
    if (*is_held)
        return GTALLY_OK;
    if (for_counters && amd_this_generation.counts_only_when_profiling && !can_count)
        return GTALLY_FAIL(error, status, "this GPU counts only at profiling clocks: %.900s",
                           cause.message);
    if (modes[i].mode != GPA_CLOCK_DEFAULT)
        gtally_host_log(source->host, GTALLY_LOG_WARNING, "the clocks are not held steady: %s",
                        cause.message);
    return GTALLY_OK;
}

gtally_status gpa_clocks_hold(gtally_source *source, const gpa_functions *gpa, VkDevice device,
                              bool for_counters, bool *is_held, gtally_error *error)
{
    gpa_route *route = source->gpa;
    *is_held = false;
    if (source->vulkan->flags & GTALLY_VULKAN_HOST_SETS_CLOCKS)
        return GTALLY_OK;
    pthread_mutex_lock(&route->clock_lock);
    *is_held = route->clock_holders > 0;
    const gtally_status status =
        *is_held ? GTALLY_OK : hold_first(source, gpa, device, for_counters, is_held, error);
    route->clock_holders += *is_held;
    pthread_mutex_unlock(&route->clock_lock);
    return status;
}

void gpa_clocks_release(gtally_source *source, const gpa_functions *gpa, VkDevice device)
{
    gpa_route *route = source->gpa;
    pthread_mutex_lock(&route->clock_lock);
    if (--route->clock_holders == 0)
        set_mode(gpa, device, GPA_CLOCK_DEFAULT);
    pthread_mutex_unlock(&route->clock_lock);
}
