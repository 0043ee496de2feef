/* What the commands that are for Vulkan alone share. */
#ifndef GTALLY_CLI_COMMON_VULKAN_ONLY_H
#define GTALLY_CLI_COMMON_VULKAN_ONLY_H

/* For their help. */
#define GTALLY_VULKAN_ONLY_DOC "It is for Vulkan programs only. "

/* Warns if this machine has no Vulkan driver. That is no failure, as a program may bring its own.
 * It loads the drivers, so the launcher must exist by then. */
void gtally_warn_without_vulkan(void);

#endif
