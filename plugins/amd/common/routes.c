#include "common/routes.h"

#include "common/blocks.h"
#include "common/counters.h"

#include <gputally/abi/helpers.h>
#include <stdarg.h>

enum { PRIORITY = 10 };

/* The best first. */
static const amd_route *const routes[] = {&amd_gpa_route, &amd_query_route, &amd_capture_route};

/* Adds to the text in a buffer, after `separator` unless that is empty. */
static __attribute__((format(printf, 4, 5))) void
append(char *text, size_t bytes, const char *separator, const char *format, ...)
{
    if (text[0])
        strncat(text, separator, bytes - strlen(text) - 1);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), bytes - strlen(text), format, arguments);
    va_end(arguments);
}

#define APPEND(array, ...) append(array, sizeof(array), __VA_ARGS__)

static void advise(gtally_source *source)
{
    const bool can_capture = amd_this_tables.capture_count;
    if (!source->vulkan)
        APPEND(source->advice, "; ", "counters need a Vulkan driver that can open this GPU");
    if (amd_this_generation.radv_query_since && !source->device.has_performance_query)
        APPEND(
            source->advice, "; ",
            "RADV of Mesa %s or later adds instruction, memory and cache counters for each event",
            amd_this_generation.radv_query_since);
    if (can_capture && !amd_capture_route.is_usable(source))
        APPEND(source->advice, "; ",
               "RADV of Mesa 26.2 or later adds most of AMD's counters for each submit or frame");
    APPEND(source->advice, "; ",
           "a driver with " GPA_EXTENSION_NAME " (%s) adds every counter for each event",
           can_capture ? "AMDVLK, discontinued" : "AMDVLK up to 2023.Q3.3");
}

void amd_routes_describe(gtally_source *source)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(routes); i++) {
        if (routes[i]->is_usable(source))
            APPEND(source->route, " and ", "%s", routes[i]->name);
    }
    if (!source->route[0])
        APPEND(source->route, "", "no hardware counters on this driver");
    if (amd_gpa_route.is_usable(source)) {
        APPEND(source->problem, "", "this GPU or its driver lacks the block that counts it");
    } else {
        advise(source);
        APPEND(source->problem, "", "this driver cannot count it: %s", source->advice);
    }
    source->info = (gtally_source_info){sizeof source->info, source->route,
                                        source->advice[0] ? source->advice : NULL};
}

/* The generic Vulkan plugin has a better time where there is a driver, and telemetry a busy share
 * where we have no way to count one around a piece of work. */
static bool share_portable_names(gtally_source *source)
{
    static const amd_counter_row target_time = {"gpu.time", "portable", "ns", NULL, "GPUTime"};
    static const amd_counter_row vulkan_times[] = {
        {.name = "GPUTime", .formula = "gpu.time"},
        {.name = "ExecutionDuration", .formula = "gpu.time_top_to_bottom"},
    };
    if (!source->adapter)
        return amd_counters_define(source, &target_time);
    if (amd_gpa_route.is_usable(source))
        return true;
    amd_counters_remove(source, "gpu.busy");
    return !source->vulkan || (amd_counters_define(source, &vulkan_times[0]) &&
                               amd_counters_define(source, &vulkan_times[1]));
}

bool amd_routes_build_table(gtally_source *source)
{
    static const amd_sampler_kind no_kind = {0};
    source->table = (gtally_counter_table){.struct_size = sizeof source->table,
                                           .priority = PRIORITY,
                                           .samplers = source->samplers,
                                           .blocks = source->blocks,
                                           .constants = source->constants};
    const gtally_sampler_info none = {.name = "none",
                                      .delivery = GTALLY_DELIVERY_HOST_READ,
                                      .unavailable = GTALLY_MISSING_UNSUPPORTED,
                                      .problem = source->problem};
    amd_source_add_sampler(source, none, &no_kind);
    if (!amd_blocks_add(source) || !amd_counters_add(source))
        return false;
    for (size_t i = 0; i < GTALLY_COUNT_OF(routes); i++) {
        if (routes[i]->is_usable(source) && !routes[i]->serve(source))
            return false;
    }
    return share_portable_names(source) && amd_counters_drop_absent_instances(source);
}
