#include "vulkan/inspector_layer/naming.h"

#include "vulkan/inspector_layer/log.h"

#include <inttypes.h>
#include <stdio.h>

static void define(gtally_device *device, gtally_identity *identity, const gtally_shader_set *set)
{
    static uint32_t pipeline_count;
    (void)device;
    gtally_lock();
    identity->id = ++pipeline_count;
    if (gtally_log_writer())
        gtally_identity_write(identity, set, gtally_log_writer());
    gtally_unlock();
}

void gtally_log_pipeline(gtally_inspected_device *device, uint64_t handle,
                         gtally_pipeline_recipe recipe)
{
    if (!device->tool->names_pipelines || !handle)
        return;
    gtally_identity *identity = gtally_identify(&device->base, handle, &recipe);
    if (gtally_log_memory(identity))
        define(&device->base, identity, NULL);
}

gtally_identity *gtally_inspected_identity(const gtally_inspected_commands *buffer,
                                           gtally_bind_point point)
{
    return point == GTALLY_BIND_NONE ? NULL : gtally_bound_identity(&buffer->base, point, define);
}

void gtally_log_pipeline_use(const gtally_inspected_queue *queue, const gtally_command_entry *event,
                             bool counts)
{
    gtally_identity *identity = event->identity;
    gtally_record_writer *writer = gtally_log_writer();
    if (!identity || !writer || queue->is_replayers_own)
        return;
    if (gtally_share_label(identity->label, gtally_label_path_innermost(&queue->labels)))
        gtally_write_pipeline_fact(writer, identity->id,
                                   gtally_pipeline_fact_names[GTALLY_FACT_LABEL], identity->label);
    if (!counts || !event->stages || atomic_exchange(&identity->is_chosen, true))
        return;
    for (uint32_t i = 0; i < event->stages->count; i++) {
        char key[24];
        snprintf(key, sizeof key, "%" PRIx64, event->stages->items[i].key);
        gtally_write_pipeline_fact(writer, identity->id, GTALLY_SHADER_FACT, key);
    }
}

static void set_name(gtally_device *device, VkObjectType type, uint64_t handle, const char *name)
{
    const gtally_identity *identity = gtally_follow_name(device, type, handle, name);
    if (!identity)
        return;
    gtally_lock();
    if (gtally_log_writer())
        gtally_write_pipeline_name(gtally_log_writer(), identity->id, name);
    gtally_unlock();
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    gtally_device *device = gtally_device_of(handle);
    set_name(device, info->objectType, info->objectHandle, info->pObjectName);
    return device->beneath.SetDebugUtilsObjectNameEXT(handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_DebugMarkerSetObjectNameEXT(VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
    gtally_device *device = gtally_device_of(handle);
    set_name(device, gtally_marked_type(info->objectType), info->object, info->pObjectName);
    return device->beneath.DebugMarkerSetObjectNameEXT(handle, info);
}

const gtally_hook gtally_naming_hooks[] = {
    GTALLY_HOOK(SetDebugUtilsObjectNameEXT), GTALLY_HOOK(DebugMarkerSetObjectNameEXT), {0}};
