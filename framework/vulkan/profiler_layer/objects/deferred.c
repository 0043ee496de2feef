/* Ray-tracing pipelines, which have no handles until a deferred operation is complete. */
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/pipelines.h"

#include <stdlib.h>

static void define(gtally_measured_device *device, const gtally_ray_creation *creation)
{
    for (uint32_t i = 0; creation && i < creation->count; i++)
        gtally_define_pipeline(device, GTALLY_KEY(creation->handles[i]),
                               gtally_ray_recipe(&creation->infos[i]));
}

void gtally_define_ray_pipelines(gtally_measured_device *device, VkDeferredOperationKHR operation,
                                 gtally_ray_creation creation)
{
    if (!operation || !device->process) {
        define(device, &creation);
        return;
    }
    gtally_ray_creation *kept = malloc(sizeof *kept);
    if (kept)
        *kept = creation;
    if (!gtally_device_keep(&device->base.deferred_creations, GTALLY_KEY(operation), kept))
        gtally_device_note_memory(device);
}

/* No thread may tell the program before they are defined: it would free what they are read from. */
static void complete(gtally_measured_device *device, VkDeferredOperationKHR operation)
{
    pthread_mutex_lock(&device->deferred_lock);
    gtally_ray_creation *creation =
        gtally_handle_map_take(&device->base.deferred_creations, GTALLY_KEY(operation));
    define(device, creation);
    pthread_mutex_unlock(&device->deferred_lock);
    free(creation);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_DeferredOperationJoinKHR(VkDevice handle, VkDeferredOperationKHR operation)
{
    gtally_measured_device *device = gtally_measured_device_of(handle);
    const VkResult result = device->base.beneath.DeferredOperationJoinKHR(handle, operation);
    if (result == VK_SUCCESS)
        complete(device, operation);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_GetDeferredOperationResultKHR(VkDevice handle, VkDeferredOperationKHR operation)
{
    gtally_measured_device *device = gtally_measured_device_of(handle);
    const VkResult result = device->base.beneath.GetDeferredOperationResultKHR(handle, operation);
    if (result != VK_NOT_READY)
        complete(device, operation);
    return result;
}

/* The program may have waited for its threads in another way, and freed its arguments since. */
static VKAPI_ATTR void VKAPI_CALL hook_DestroyDeferredOperationKHR(
    VkDevice handle, VkDeferredOperationKHR operation, const VkAllocationCallbacks *allocator)
{
    gtally_device *device = gtally_device_of(handle);
    free(gtally_handle_map_take(&device->deferred_creations, GTALLY_KEY(operation)));
    device->beneath.DestroyDeferredOperationKHR(handle, operation, allocator);
}

const gtally_hook gtally_deferred_hooks[] = {GTALLY_HOOK(DeferredOperationJoinKHR),
                                             GTALLY_HOOK(GetDeferredOperationResultKHR),
                                             GTALLY_HOOK(DestroyDeferredOperationKHR),
                                             {0}};
