/* What to measure on an adapter: the plan that the command made, or one made from the settings. */
#ifndef GTALLY_IN_PROGRAM_PLANNING_H
#define GTALLY_IN_PROGRAM_PLANNING_H

#include "in_program/process.h"

/* With `setup_lock` held. The caller closes the adapter and destroys the plan. Both are NULL after
 * a failure, and for an adapter that the user did not choose. */
gtally_status gtally_process_plan(gtally_process *process, const gtally_vulkan_adapter *vulkan,
                                  gtally_adapter **adapter, gtally_plan **plan,
                                  gtally_error *error);

/* The same for an adapter as the plugin of another API describes it. */
gtally_status gtally_process_plan_events(gtally_process *process, const char *plugin,
                                         const gtally_adapter_info *described,
                                         gtally_adapter **adapter, gtally_plan **plan,
                                         gtally_error *error);

#endif
