/* AMD's loader opens the library in the program's own folder, where a copy has no installation
 * around it. So the library holds the plugins that it needs. */
#ifndef GTALLY_VULKAN_GPA_PLUGINS_H
#define GTALLY_VULKAN_GPA_PLUGINS_H

#include <gputally/context.h>

/* With those plugins, and those of the installation that the library's file is in, if any. */
gtally_status gpa_create_host(const gtally_context_params *params, gtally_context **host,
                              gtally_error *error);

#endif
