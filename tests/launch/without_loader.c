/* without-loader DRIVER.so: opens a driver as the Vulkan loader would, and keeps its queue busy for
 * long enough to be seen from outside. With a second word it first uses Vulkan as others do. */
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vk_icd.h>

#define FUNCTION(name) ((PFN_##name)find(instance, #name))

static void require(VkResult result)
{
    if (result < VK_SUCCESS)
        _exit(EXIT_FAILURE);
}

static void submit_through(PFN_vkGetInstanceProcAddr find, int count)
{
    VkInstance instance = NULL;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    const VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    require(FUNCTION(vkCreateInstance)(&instance_info, NULL, &instance));
    require(FUNCTION(vkEnumeratePhysicalDevices)(instance, &(uint32_t){1}, &physical));
    const VkDeviceQueueCreateInfo queue_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                .queueCount = 1,
                                                .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                            .queueCreateInfoCount = 1,
                                            .pQueueCreateInfos = &queue_info};
    require(FUNCTION(vkCreateDevice)(physical, &device_info, NULL, &device));
    FUNCTION(vkGetDeviceQueue)(device, 0, 0, &queue);

    const VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    require(FUNCTION(vkCreateCommandPool)(device, &pool_info, NULL, &pool));
    const VkCommandBufferAllocateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1};
    require(FUNCTION(vkAllocateCommandBuffers)(device, &buffer_info, &commands));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    require(FUNCTION(vkBeginCommandBuffer)(commands, &begin));
    require(FUNCTION(vkEndCommandBuffer)(commands));
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    for (int i = 0; i < count; i++) {
        require(FUNCTION(vkQueueSubmit)(queue, 1, &submit, VK_NULL_HANDLE));
        require(FUNCTION(vkQueueWaitIdle)(queue));
    }
}

static void *find_in(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_NOW);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        _exit(EXIT_FAILURE);
    return function;
}

int main(int argc, char **argv)
{
    if (argc > 2)
        submit_through(find_in("libvulkan.so.1", "vkGetInstanceProcAddr"), 1);
    const PFN_vk_icdNegotiateLoaderICDInterfaceVersion negotiate =
        find_in(argv[1], "vk_icdNegotiateLoaderICDInterfaceVersion");
    require(negotiate(&(uint32_t){5}));
    submit_through(find_in(argv[1], "vk_icdGetInstanceProcAddr"), 500);
    usleep(600000);
    _exit(EXIT_SUCCESS);
}
