#include "launch/capture/replayer_abilities.h"

#include "util/process.h"

#include <gputally/abi/helpers.h>
#include <string.h>

gtally_replayer_abilities gtally_ask_replayer(const char *replayer, uint64_t timeout_ns)
{
    const gtally_child_params params = {.words = (const char *const[]){replayer, "--help", NULL}};
    gtally_child child;
    if (gtally_child_start(&child, &params, NULL) != GTALLY_OK)
        return (gtally_replayer_abilities){0};
    gtally_child_wait(&child, gtally_monotonic_ns() + timeout_ns);
    char usage[1 << 14]; /* it starts with a list of all its options */
    gtally_read_printed(child.printed, GTALLY_EXCERPT_START, usage, sizeof usage);
    gtally_child_stop(&child);
    return (gtally_replayer_abilities){
        .has_swapchain_option = strstr(usage, GTALLY_SWAPCHAIN_OPTION " "),
        .has_event_plugins = strstr(usage, GTALLY_EVENT_PLUGIN_OPTION " "),
    };
}
