/* What is checked of a plugin before it is trusted. Each message gives the cause and the remedy,
 * and reads on from the plugin's name. */
#ifndef GTALLY_CORE_CONTEXT_CHECKS_H
#define GTALLY_CORE_CONTEXT_CHECKS_H

#include <gputally/abi/counters.h>

#define GTALLY_MAX_INSTANCES 4096

gtally_status gtally_check_plugin_file(const char *path, gtally_error *error);
gtally_status gtally_check_plugin_entry(const gtally_plugin *plugin, gtally_error *error);
gtally_status gtally_check_plugin_extensions(const gtally_plugin *plugin, gtally_error *error);

gtally_status gtally_check_table(const gtally_counter_table *table, gtally_error *error);

/* What is wrong with one entry, or NULL. For entries that a plugin hands out on demand. */
const char *gtally_counter_fault(const gtally_counter_info *counter);
const char *gtally_event_fault(const gtally_block_event *event);

#endif
