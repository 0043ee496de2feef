/* Descriptors that a program keeps in memory of its own: in descriptor buffers and heaps. Their
 * bytes mean something only to the driver, so they are known by having been seen as the driver
 * wrote them. With the lock held. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_RESOURCES_DESCRIPTOR_MEMORY_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_RESOURCES_DESCRIPTOR_MEMORY_H

#include "vulkan/inspector_layer/resources/tracking.h"

enum { GTALLY_MAX_PUSH_BYTES = 4096 };

/* What a command buffer has given the shaders that use a heap. */
typedef struct gtally_heap_state {
    VkDeviceAddress address;
    VkDeviceSize bytes;
    uint8_t pushed[GTALLY_MAX_PUSH_BYTES];
} gtally_heap_state;

typedef enum gtally_lookup {
    GTALLY_FOUND, /* which may be no resource */
    GTALLY_NOT_FOUND,
    GTALLY_PAST_THE_END
} gtally_lookup;

/* One element of a binding, in a set that starts at an address in a descriptor buffer. */
gtally_lookup gtally_find_in_buffer(const gtally_inspected_device *device, VkDeviceAddress set,
                                    const gtally_set_binding *binding, uint32_t element,
                                    gtally_subresource *part);

/* One element of what a shader uses, by its mapping. */
gtally_lookup gtally_find_in_heap(const gtally_inspected_device *device,
                                  const gtally_heap_state *heap, const gtally_shader_use *use,
                                  uint32_t element, gtally_subresource *part);

#endif
