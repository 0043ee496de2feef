/* What the files of test_vulkan share. */
#ifndef WORKLOADS_VULKAN_INTERNALS_H
#define WORKLOADS_VULKAN_INTERNALS_H

#include "workloads/test_vulkan.h"

#include <pthread.h>
#include <stddef.h>

/* With no type, the handle is heap memory. */
typedef struct owned_object {
    struct owned_object *next;
    VkObjectType type;
    void *handle;
} owned_object;

typedef struct listed_buffer {
    struct listed_buffer *next;
    test_vk_buffer buffer;
} listed_buffer;

struct test_vk_internals {
    pthread_mutex_t lock; /* guards both lists, which have the newest first */
    owned_object *objects;
    listed_buffer *buffers;
    bool debug_utils;
};

/* Zeroed, or the program ends. */
void *test_vk_allocate(size_t bytes);

/* Memory with the `required` properties, and with the `preferred` ones if there is such. */
VkDeviceMemory test_vk_allocate_memory(test_vk *vk, const VkMemoryRequirements *needs,
                                       VkMemoryPropertyFlags required,
                                       VkMemoryPropertyFlags preferred);

test_vk_buffer *test_vk_create_buffer_in(test_vk *vk, VkDeviceSize bytes,
                                         VkMemoryPropertyFlags preferred);
void test_vk_create_bindings(test_vk *vk);
void test_vk_destroy_objects(test_vk *vk);

#endif
