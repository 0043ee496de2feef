/* Checks a VkDeviceCreateInfo for the extensions and features that a sampler needs. Vulkan cannot
 * say afterwards what a device was made with. requirements.c adds those that are lacking. */
#ifndef GTALLY_VULKAN_QUERIES_NEEDS_H
#define GTALLY_VULKAN_QUERIES_NEEDS_H

#include "core/context/binding.h"
#include "vulkan/queries/chain.h"

#include <gputally/abi/range.h>
#include <gputally/requirements.h>
#include <stdbool.h>

/* Whether a sampler with this delivery and these flags records commands. */
bool gtally_uses_range(gtally_delivery delivery, uint32_t flags);

/* What is wrong with a sampler's description, for its author; or NULL. One with a fault must be
 * neither opened nor have its needs applied. */
const char *gtally_range_fault(const gtally_range_info *info);

/* Requirements that come from no sampler. The needs outlive them. NULL if memory ran out. */
gtally_requirements *gtally_requirements_of(const gtally_need *const *needs, size_t count);

bool gtally_device_has_extension(const VkDeviceCreateInfo *info, const char *extension);
bool gtally_device_has_feature(const VkDeviceCreateInfo *info, const gtally_need *need);

#endif
