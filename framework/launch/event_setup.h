/* The environment variables by which APIs other than Vulkan load the plugins that bring their
 * events. */
#ifndef GTALLY_LAUNCH_EVENT_SETUP_H
#define GTALLY_LAUNCH_EVENT_SETUP_H

#include "launch/adapter_plans.h"
#include "util/environment.h"

/* After gtally_layer_enable. A variable that `environment` lacks is taken from `inherited`, unless
 * that is NULL. `warn` hears of each value of the user's that keeps a plugin out. */
typedef struct gtally_event_setup {
    const gtally_adapter_plans *plans;
    char *(*inherited)(const char *name);
    void (*warn)(void *user_data, const char *text);
    void *user_data;
} gtally_event_setup;

gtally_status gtally_events_enable(const gtally_event_setup *setup, gtally_environment *environment,
                                   gtally_error *error);

#endif
