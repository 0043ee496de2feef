/* A graphics and a compute pipeline that do nothing, for QUIRK_QUERIES_NEED_PIPELINES. A command
 * buffer starts with no pipeline that the program may rely on, so binding them there is unseen. */
#ifndef GTALLY_VULKAN_PLACEHOLDERS_H
#define GTALLY_VULKAN_PLACEHOLDERS_H

#include <gputally/abi/range.h>

typedef struct placeholders placeholders;

VkResult placeholders_create(const gtally_range_config *config, placeholders **made);

/* Accepts NULL. */
void placeholders_destroy(placeholders *self);

/* Binds those that a queue of these abilities can. Any thread. */
void placeholders_bind(const placeholders *self, VkQueueFlags abilities, VkCommandBuffer commands);

#endif
