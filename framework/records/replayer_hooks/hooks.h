/* A module that lives in GFXReconstruct's replayer, and hears from it which calls are its own. The
 * replayer tells only one listener, so both layers ask this one. */
#ifndef GTALLY_RECORDS_REPLAYER_HOOKS_HOOKS_H
#define GTALLY_RECORDS_REPLAYER_HOOKS_HOOKS_H

#include <stdbool.h>

#define GTALLY_REPLAYER_HOOKS_PATH "lib/gputally/replayer-hooks.so"
#define GTALLY_REPLAYER_HOOKS_SYMBOL "gtally_replayer_hooks_entry"

/* Each is about the call that this thread is in. An old replayer says nothing: both are false. */
typedef struct gtally_replayer_hooks {
    bool (*is_own_command)(void);
    bool (*is_own_submit)(void);
} gtally_replayer_hooks;

#endif
