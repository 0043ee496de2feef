/* Which of the options that only newer releases of gfxrecon-replay have a replayer takes. It
 * refuses one that it does not know. */
#ifndef GTALLY_LAUNCH_CAPTURE_REPLAYER_ABILITIES_H
#define GTALLY_LAUNCH_CAPTURE_REPLAYER_ABILITIES_H

#include <stdbool.h>
#include <stdint.h>

#define GTALLY_SWAPCHAIN_OPTION "--swapchain"
#define GTALLY_EVENT_PLUGIN_OPTION "--replay-event-plugin-path"

typedef struct gtally_replayer_abilities {
    bool has_swapchain_option;
    bool has_event_plugins;
} gtally_replayer_abilities;

/* Reads its --help. One that is missing, or says nothing in that time, has none of them. */
gtally_replayer_abilities gtally_ask_replayer(const char *replayer, uint64_t timeout_ns);

#endif
