/* The system's RADV, but it crashes on a shader that holds the text "please_crash", and hangs on
 * one with "please_hang". */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

static PFN_vkGetDeviceProcAddr real_get;

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    if (memmem(info->pCode, info->codeSize, "please_crash", strlen("please_crash")))
        abort();
    while (memmem(info->pCode, info->codeSize, "please_hang", strlen("please_hang")))
        pause();
    return ((PFN_vkCreateShaderModule)real_get(device, "vkCreateShaderModule"))(device, info,
                                                                                allocator, module);
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name)
{
    return strcmp(name, "vkCreateShaderModule") == 0 ? (PFN_vkVoidFunction)create_module
                                                     : real_get(device, name);
}

__attribute__((visibility("default"))) PFN_vkVoidFunction
vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
    const PFN_vkGetInstanceProcAddr get = dlsym(dlopen(REAL_RADV, RTLD_LAZY), __func__);
    if (strcmp(name, "vkGetDeviceProcAddr") != 0)
        return get(instance, name);
    real_get = (PFN_vkGetDeviceProcAddr)get(instance, name);
    return (PFN_vkVoidFunction)get_device_function;
}
