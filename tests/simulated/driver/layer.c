/* The loader's way in: instances, devices, and the stacking of the traits' hooks. */
#include "simulated/driver/lavapipe_device.h"
#include "simulated/driver/trait.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

static const sim_trait *const all_traits[] = {
#define SIM_TRAIT(name) &sim_##name##_trait,
#include "simulated/traits/list.h"
    NULL};

static const sim_trait *traits_on[sizeof all_traits / sizeof *all_traits];
static sim_table instances;
static sim_table devices;

static void choose_traits(void)
{
    size_t count = 0;
    for (const sim_trait *const *trait = all_traits; *trait; trait++)
        if (!(*trait)->variable || getenv((*trait)->variable))
            traits_on[count++] = *trait;
}

const sim_trait *const *sim_traits(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_traits);
    return traits_on;
}

static const void *dispatch_key(const void *handle)
{
    return *(const void *const *)handle;
}

sim_instance *sim_instance_of(const void *handle)
{
    return sim_table_find(&instances, dispatch_key(handle));
}

sim_device *sim_device_of(const void *handle)
{
    return sim_table_find(&devices, dispatch_key(handle));
}

static bool stands_for(const sim_hook *hook, const char *name)
{
    const size_t length = strlen(hook->name);
    return strncmp(hook->name, name, length) == 0 &&
           (!name[length] || !strcmp(name + length, "KHR") || !strcmp(name + length, "EXT"));
}

/* Gives the topmost hook for `name`, or else `function`. With `link`, it also points each hook at
 * what lies beneath it. */
static PFN_vkVoidFunction stack_hooks(const char *name, PFN_vkVoidFunction function,
                                      uint64_t extensions, bool link)
{
    const sim_trait *const *traits = sim_traits();
    for (size_t i = 0; traits[i]; i++) {
        for (const sim_hook *hook = traits[i]->hooks; hook && hook->name; hook++) {
            const bool available = hook->next ? function != NULL : extensions >> i & 1;
            if (!available || !stands_for(hook, name))
                continue;
            if (link && hook->next && *hook->next != function)
                *hook->next = function;
            function = hook->function;
        }
    }
    return function;
}

static bool takes_adapter(const char *name)
{
    return strstr(name, "PhysicalDevice") || strstr(name, "vkEnumerateDevice");
}

/* Once an instance is made, the loader answers the last layer with the first layer's functions, so
 * hooks on adapters must be linked before that. */
static void link_adapter_hooks(const sim_instance *instance)
{
    for (const sim_trait *const *trait = sim_traits(); *trait; trait++)
        for (const sim_hook *hook = (*trait)->hooks; hook && hook->name; hook++)
            if (takes_adapter(hook->name))
                stack_hooks(hook->name, instance->get_proc_addr(instance->handle, hook->name), 0,
                            true);
}

/* The loader's two kinds of struct start alike. */
static void *find_link(const void *chain, VkStructureType type)
{
    VkLayerInstanceCreateInfo *item = sim_find_struct(chain, type);
    while (item->function != VK_LAYER_LINK_INFO)
        item = sim_find_struct(item->pNext, type);
    return item;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    sim_instance instance = {.get_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr};
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    if (link->u.pLayerInfo)
        sim_violation("the simulated driver must be the last layer");

    const VkResult result = SIM_LAVAPIPE(&instance, CreateInstance)(info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    instance.handle = *handle;
    instance.destroy = SIM_LAVAPIPE(&instance, DestroyInstance);
    link_adapter_hooks(&instance);
    instance.adapter_count = SIM_MAX_ADAPTERS;
    const PFN_vkEnumeratePhysicalDevices list = SIM_LAVAPIPE(&instance, EnumeratePhysicalDevices);
    list(*handle, &instance.adapter_count, instance.adapters);
    *(sim_instance *)sim_table_add(&instances, dispatch_key(*handle), sizeof instance) = instance;
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    const PFN_vkDestroyInstance destroy = sim_instance_of(handle)->destroy;
    sim_table_remove(&instances, dispatch_key(handle));
    destroy(handle, allocator);
}

static uint64_t enabled_extensions(const VkDeviceCreateInfo *info)
{
    const sim_trait *const *traits = sim_traits();
    uint64_t enabled = 0;
    for (size_t i = 0; traits[i]; i++)
        for (uint32_t j = 0; traits[i]->extension && j < info->enabledExtensionCount; j++)
            if (strcmp(traits[i]->extension, info->ppEnabledExtensionNames[j]) == 0)
                enabled |= UINT64_C(1) << i;
    return enabled;
}

static VkResult create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const PFN_vkGetDeviceProcAddr get_proc_addr = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result = sim_create_lavapipe_device(adapter, *info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    sim_device *device = sim_table_add(&devices, dispatch_key(*handle), sizeof *device);
    device->handle = *handle;
    device->get_proc_addr = get_proc_addr;
    device->adapter = sim_adapter_number(adapter);
    device->extensions = enabled_extensions(info);
    for (const sim_trait *const *trait = sim_traits(); *trait; trait++)
        if ((*trait)->device_created)
            (*trait)->device_created(device, info);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    sim_device *device = sim_device_of(handle);
    const PFN_vkDestroyDevice destroy = SIM_LAVAPIPE(device, DestroyDevice);
    for (const sim_trait *const *trait = sim_traits(); *trait; trait++)
        if ((*trait)->device_destroyed)
            (*trait)->device_destroyed(device);
    sim_table_remove(&devices, dispatch_key(handle));
    destroy(handle, allocator);
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_proc_addr;
    if (strcmp(name, "vkDestroyDevice") == 0)
        return (PFN_vkVoidFunction)destroy_device;
    const sim_device *device = sim_device_of(handle);
    return stack_hooks(name, device->get_proc_addr(handle, name), device->extensions, true);
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name)
{
    static const sim_hook own[] = {
        SIM_ADD(GetInstanceProcAddr, get_instance_proc_addr),
        SIM_ADD(GetDeviceProcAddr, get_device_proc_addr),
        SIM_ADD(CreateInstance, create_instance),
        SIM_ADD(DestroyInstance, destroy_instance),
        SIM_ADD(CreateDevice, create_device),
        {0},
    };
    for (const sim_hook *hook = own; hook->name; hook++)
        if (strcmp(hook->name, name) == 0)
            return hook->function;
    const sim_instance *instance = handle ? sim_instance_of(handle) : NULL;
    return instance ? stack_hooks(name, instance->get_proc_addr(handle, name), UINT64_MAX, false)
                    : NULL;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
