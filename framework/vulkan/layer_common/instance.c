#include "vulkan/layer_common/executables.h"
#include "vulkan/layer_common/layer.h"
#include "vulkan/layer_common/offers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Gives the way to the layer beneath, and moves the loader's link on for that layer. */
static PFN_vkGetInstanceProcAddr take_link(const VkInstanceCreateInfo *info)
{
    VkLayerInstanceCreateInfo *link = (VkLayerInstanceCreateInfo *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (VkLayerInstanceCreateInfo *)link->pNext;
    const VkLayerInstanceLink *next = link->u.pLayerInfo;
    link->u.pLayerInfo = next->pNext;
    return next->pfnNextGetInstanceProcAddr;
}

static VkResult create_beneath(gtally_instance *instance, VkInstanceCreateInfo info,
                               const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    gtally_arena arena = {0};
    gtally_this_layer.amend_instance(&info, &arena);
    const VkApplicationInfo *program = info.pApplicationInfo;
    *instance = (gtally_instance){
        .next_proc_addr = take_link(&info),
        .api_version = gtally_api_version_of(&info),
        .is_ours = program && program->pEngineName && strcmp(program->pEngineName, "gputally") == 0,
    };
    const char *engine = program ? program->pEngineName : NULL;
    if (program && (!engine || !*engine))
        engine = program->pApplicationName;
    snprintf(instance->engine, sizeof instance->engine, "%s", engine ? engine : "");
    const PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->next_proc_addr(NULL, "vkCreateInstance");
    const VkResult result =
        arena.failed ? VK_ERROR_OUT_OF_HOST_MEMORY : create(&info, allocator, handle);
    gtally_arena_release(&arena);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkInstance *handle)
{
    gtally_instance *instance = malloc(sizeof *instance);
    VkResult result =
        instance ? create_beneath(instance, *info, allocator, handle) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS) {
        instance->handle = *handle;
        instance->next_destroy =
            (PFN_vkDestroyInstance)instance->next_proc_addr(*handle, "vkDestroyInstance");
        gtally_offers_prepare(instance);
        if (gtally_handle_map_put(&gtally_all_handles.instances, gtally_dispatch_key(*handle),
                                  instance)) {
            gtally_this_layer.start_instance(instance);
            return VK_SUCCESS;
        }
        instance->next_destroy(*handle, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    free(instance);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                       const VkAllocationCallbacks *allocator)
{
    gtally_instance *instance =
        handle ? gtally_handle_map_take(&gtally_all_handles.instances, gtally_dispatch_key(handle))
               : NULL;
    if (instance)
        instance->next_destroy(handle, allocator);
    free(instance);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical_device,
                                                        const VkDeviceCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkDevice *handle)
{
    gtally_arena arena = {0};
    VkDeviceCreateInfo copy = *info;
    gtally_requirements *requirements = NULL;
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (gtally_offers_withdraw(physical_device, &copy, &arena)) {
        info = gtally_executables_enable(physical_device, &copy, &requirements);
        result = gtally_device_track(physical_device,
                                     &(gtally_device_creation){info, info, allocator, handle});
    }
    gtally_requirements_destroy(requirements);
    gtally_arena_release(&arena);
    return result;
}

const gtally_hook gtally_instance_hooks[] = {
    GTALLY_HOOK(CreateInstance), GTALLY_HOOK(DestroyInstance), GTALLY_HOOK(CreateDevice), {0}};
