/* What nearly every plugin would otherwise write for itself. It is optional, and all inline: a
 * plugin that uses it still links nothing of gputally. Any thread may call any of it. */
#ifndef GPUTALLY_ABI_HELPERS_H
#define GPUTALLY_ABI_HELPERS_H

#include <gputally/abi/plugin.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <vulkan/vulkan_core.h>

#define GTALLY_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* `error` may be NULL. The arguments may include its present message, to add context to it. */
__attribute__((format(printf, 2, 3))) static inline void
gtally_error_format(gtally_error *error, const char *format, ...)
{
    if (!error)
        return;
    gtally_error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    *error = formatted;
}

/* Sets the message and yields `status`. A macro, so that static analysis sees the status. */
#define GTALLY_FAIL(error, status, ...) (gtally_error_format((error), __VA_ARGS__), (status))
#define GTALLY_FAIL_MEMORY(error) GTALLY_FAIL((error), GTALLY_ERROR_MEMORY, "out of memory")

/* The host's `log`, with a format. The message is cut to the length of an error's. */
__attribute__((format(printf, 3, 4))) static inline void
gtally_host_log(const gtally_host *plugin_host, gtally_log_level level, const char *format, ...)
{
    gtally_error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    plugin_host->log(plugin_host, level, formatted.message);
}

#define GTALLY_NS_PER_US UINT64_C(1000)
#define GTALLY_NS_PER_MS UINT64_C(1000000)
#define GTALLY_NS_PER_S UINT64_C(1000000000)

/* Strict ISO C, such as -std=c11, has these clocks only with _POSIX_C_SOURCE >= 199309L. */
#ifdef CLOCK_MONOTONIC
static inline uint64_t gtally_clock_ns(clockid_t clock_id)
{
    struct timespec now;
    clock_gettime(clock_id, &now);
    return (uint64_t)now.tv_sec * GTALLY_NS_PER_S + (uint64_t)now.tv_nsec;
}

/* The clock that a stream's intervals, and every time in a run, are on. */
static inline uint64_t gtally_monotonic_ns(void)
{
    return gtally_clock_ns(CLOCK_MONOTONIC);
}
#endif

/* A Vulkan function with its own type, or NULL: from a gtally_vulkan_adapter, and from a struct
 * with `get_device_proc_addr` and `device`, such as a gtally_range_config. */
#define GTALLY_INSTANCE_PROC(vulkan, name) \
    ((PFN_##name)(vulkan)->get_instance_proc_addr((vulkan)->instance, #name))
#define GTALLY_DEVICE_PROC(config, name) \
    ((PFN_##name)(config)->get_device_proc_addr((config)->device, #name))

/* Any other result, even one that Vulkan counts as a success, is GTALLY_ERROR_DRIVER. */
static inline gtally_status gtally_status_from_vulkan(VkResult result)
{
    switch (result) {
    case VK_SUCCESS:
        return GTALLY_OK;
    case VK_NOT_READY:
        return GTALLY_NOT_READY;
    case VK_ERROR_DEVICE_LOST:
        return GTALLY_ERROR_DEVICE_LOST;
    case VK_ERROR_NOT_PERMITTED_EXT:
        return GTALLY_ERROR_PERMISSION;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return GTALLY_ERROR_MEMORY;
    default:
        return GTALLY_ERROR_DRIVER;
    }
}

#endif
