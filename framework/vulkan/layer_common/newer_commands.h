/* Commands that are newer than our tables. One that is recorded or queued may do work, which would
 * be in no event, so the layer must learn of its use. Any thread. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_NEWER_COMMANDS_H
#define GTALLY_VULKAN_LAYER_COMMON_NEWER_COMMANDS_H

#include <vulkan/vulkan_core.h>

enum { GTALLY_MOST_NEWER_COMMANDS = 64 };

/* For a function that the layer beneath has. NULL unless it is such a command. The hook passes any
 * arguments on, and calls the layer's `note_newer_command` at its first use in the process. */
PFN_vkVoidFunction gtally_newer_command_hook(const char *name);

#endif
