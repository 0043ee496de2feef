/* try-lists FILE...: makes a device with each file as RADV's list of counters to capture, and
 * prints y or n for whether RADV accepted it. RADV gives its reasons on stderr. */
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

int main(int argc, char **argv)
{
    setenv("MESA_VK_TRACE", "rgp", 1);
    setenv("RADV_THREAD_TRACE_BUFFER_SIZE", "65536", 1);
    setenv("RADV_CACHE_COUNTERS_BUFFER_SIZE", "65536", 1);
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    VkPhysicalDevice adapter;
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &adapter) != VK_SUCCESS)
        return EXIT_FAILURE;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){0}};
    const VkDeviceCreateInfo device_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                            .queueCreateInfoCount = 1,
                                            .pQueueCreateInfos = &queue};
    for (int i = 1; i < argc; i++) {
        setenv("RADV_SPM_COUNTERS_CONFIG", argv[i], 1);
        VkDevice device;
        const VkResult result = vkCreateDevice(adapter, &device_info, NULL, &device);
        putchar(result == VK_SUCCESS ? 'y' : 'n');
        if (result == VK_SUCCESS)
            vkDestroyDevice(device, NULL);
    }
    vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}
