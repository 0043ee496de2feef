/* VK_EXT_debug_utils: labels and object names. */
#include "workloads/vulkan/internals.h"

#define CALL_IF_ENABLED(vk, function, ...) \
    do { \
        if ((vk)->internals->debug_utils) \
            ((PFN_##function)vkGetInstanceProcAddr((vk)->instance, #function))(__VA_ARGS__); \
    } while (0)

#define LABEL(text) \
    (&(VkDebugUtilsLabelEXT){.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, \
                             .pLabelName = (text)})

void work_vk_begin_label(const work_vk *vk, VkCommandBuffer commands, const char *text)
{
    CALL_IF_ENABLED(vk, vkCmdBeginDebugUtilsLabelEXT, commands, LABEL(text));
}

void work_vk_end_label(const work_vk *vk, VkCommandBuffer commands)
{
    CALL_IF_ENABLED(vk, vkCmdEndDebugUtilsLabelEXT, commands);
}

void work_vk_insert_label(const work_vk *vk, VkCommandBuffer commands, const char *text)
{
    CALL_IF_ENABLED(vk, vkCmdInsertDebugUtilsLabelEXT, commands, LABEL(text));
}

void work_vk_begin_queue_label(const work_vk *vk, VkQueue queue, const char *text)
{
    CALL_IF_ENABLED(vk, vkQueueBeginDebugUtilsLabelEXT, queue, LABEL(text));
}

void work_vk_end_queue_label(const work_vk *vk, VkQueue queue)
{
    CALL_IF_ENABLED(vk, vkQueueEndDebugUtilsLabelEXT, queue);
}

void work_vk_insert_queue_label(const work_vk *vk, VkQueue queue, const char *text)
{
    CALL_IF_ENABLED(vk, vkQueueInsertDebugUtilsLabelEXT, queue, LABEL(text));
}

void work_vk_name_pipeline(const work_vk *vk, VkPipeline pipeline, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = VK_OBJECT_TYPE_PIPELINE,
        .objectHandle = (uint64_t)pipeline,
        .pObjectName = name};
    CALL_IF_ENABLED(vk, vkSetDebugUtilsObjectNameEXT, vk->device, &info);
}
