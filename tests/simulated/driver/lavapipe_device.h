/* Making the real device beneath a simulated one. */
#ifndef TESTS_SIMULATED_DRIVER_LAVAPIPE_DEVICE_H
#define TESTS_SIMULATED_DRIVER_LAVAPIPE_DEVICE_H

#include <vulkan/vulkan_core.h>

/* Asks for one queue, and for none of the features that are only simulated. The loader drops the
 * extensions that lavapipe lacks. The chain of `info` is changed during the call, and put back. */
VkResult sim_create_lavapipe_device(VkPhysicalDevice adapter, VkDeviceCreateInfo info,
                                    const VkAllocationCallbacks *allocator, VkDevice *handle);

#endif
