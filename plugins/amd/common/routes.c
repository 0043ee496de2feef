#include "common/routes.h"

#include "common/blocks.h"
#include "common/counters.h"
#include "common/direct/route.h"

#include <gputally/abi/helpers.h>
#include <stdarg.h>
#include <stdlib.h>

enum { PRIORITY = 10 };

/* The best first, but for the direct route, which takes back what it shares with the queries. */
static const amd_route *const routes[] = {&amd_gpa_route, &amd_query_route, &amd_direct_route,
                                          &amd_capture_route};

/* Those that run only when they are asked for. */
static const struct {
    const amd_route *route;
    const char *word;
} requests[] = {{&amd_capture_route, "capture"}, {&amd_direct_route, "direct"}};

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

/* NULL if the route needs no asking. */
static const char *request_word(const amd_route *route)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(requests); i++) {
        if (requests[i].route == route)
            return requests[i].word;
    }
    return NULL;
}

bool amd_route_is_requested(const amd_route *route)
{
    const char *given = secure_getenv(AMD_ENV_ROUTE), *word = request_word(route);
    return given && word && strcmp(given, word) == 0;
}

static bool is_taken(const gtally_source *source, const amd_route *route)
{
    return route->is_usable(source) && (!request_word(route) || amd_route_is_requested(route));
}

static void check_request(const gtally_source *source)
{
    const char *given = secure_getenv(AMD_ENV_ROUTE);
    if (!given || !*given)
        return;
    gtally_error obstacle;
    direct_route_obstacle(source, &obstacle);
    if (amd_route_is_requested(&amd_direct_route) && obstacle.message[0] &&
        !amd_gpa_route.is_usable(source))
        gtally_host_log(source->host, GTALLY_LOG_WARNING, "the direct route is not used: %s",
                        obstacle.message);
    char words[64] = "";
    for (size_t i = 0; i < GTALLY_COUNT_OF(requests); i++) {
        if (strcmp(given, requests[i].word) == 0)
            return;
        APPEND(words, " or ", "'%s'", requests[i].word);
    }
    gtally_host_log(source->host, GTALLY_LOG_WARNING,
                    AMD_ENV_ROUTE " is '%.40s', which is no route; set it to %s, or unset it",
                    given, words);
}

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
    if (amd_direct_route.is_usable(source))
        APPEND(source->advice, "; ", AMD_DIRECT_ADVICE);
    if (can_capture && !is_taken(source, &amd_capture_route))
        APPEND(source->advice, "; ",
               "%s" AMD_ENV_ROUTE "=capture adds many of AMD's counters for each submit or frame",
               amd_capture_route.is_usable(source) ? "" : "on RADV of Mesa 26.2.6 or later, ");
    APPEND(source->advice, "; ",
           "a driver with " GPA_EXTENSION_NAME " (%s) adds every counter for each event",
           can_capture ? "AMDVLK, discontinued" : "AMDVLK up to 2023.Q3.3");
}

void amd_routes_describe(gtally_source *source)
{
    check_request(source);
    for (size_t i = 0; i < GTALLY_COUNT_OF(routes); i++) {
        if (is_taken(source, routes[i]))
            APPEND(source->route, " and ", "%s", routes[i]->name);
    }
    if (!source->route[0])
        APPEND(source->route, "", "no hardware counters on this driver");
    if (amd_gpa_route.is_usable(source)) {
        APPEND(source->problem, "", "this GPU or its driver lacks the block that counts it");
    } else if (is_taken(source, &amd_direct_route)) {
        APPEND(source->problem, "", "the direct route has no samples of this kind");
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
    if (!is_taken(source, &amd_direct_route))
        amd_counters_remove(source, "gpu.busy");
    return !source->vulkan || (amd_counters_define(source, &vulkan_times[0]) &&
                               amd_counters_define(source, &vulkan_times[1]));
}

bool amd_routes_build_table(gtally_source *source)
{
    source->table = (gtally_counter_table){.struct_size = sizeof source->table,
                                           .priority = PRIORITY,
                                           .samplers = source->samplers,
                                           .blocks = source->blocks,
                                           .constants = source->constants};
    amd_source_add_refusal(source, "none", source->problem);
    if (!amd_blocks_add(source) || !amd_counters_add(source))
        return false;
    for (size_t i = 0; i < GTALLY_COUNT_OF(routes); i++) {
        if (routes[i]->is_usable(source) && !routes[i]->serve(source))
            return false;
    }
    return share_portable_names(source) && amd_counters_drop_absent_instances(source);
}
