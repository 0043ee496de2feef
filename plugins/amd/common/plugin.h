/* The functions behind each generation's entry point. */
#ifndef GTALLY_AMD_PLUGIN_H
#define GTALLY_AMD_PLUGIN_H

#include <gputally/abi/plugin.h>

gtally_status amd_plugin_create(const gtally_host *host, gtally_plugin_instance **instance,
                                gtally_error *error);
void amd_plugin_destroy(gtally_plugin_instance *instance);
const void *amd_plugin_extension(const char *id);

#endif
