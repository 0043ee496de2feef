/* The Khronos validation layer, for the instances that this process makes from here on. */
#ifndef GTALLY_PLUGIN_CHECK_RANGES_VALIDATION_H
#define GTALLY_PLUGIN_CHECK_RANGES_VALIDATION_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

/* Turns it on if it is installed. */
void gtally_validation_start(void);

/* Turns it off, and forgets its errors. */
void gtally_validation_stop(const char *reason);

/* Why it is not in use, or NULL. */
const char *gtally_validation_absence(void);

/* For each instance, which must have VK_EXT_debug_utils. */
void gtally_validation_listen(VkInstance instance);

/* Whether it has said that a device has an extension that is newer than itself. */
bool gtally_validation_is_outdated(void);

/* The first error, or NULL. */
const char *gtally_validation_error(void);
void gtally_validation_forget(void);

#endif
