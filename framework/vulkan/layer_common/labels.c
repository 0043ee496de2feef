/* Debug labels on queues and in command buffers, of VK_EXT_debug_utils and VK_EXT_debug_marker. */
#include "records/pipeline_names.h"
#include "vulkan/layer_common/layer.h"

static void choose_by_label(gtally_command_buffer *buffer, const char *pattern,
                            gtally_label_action action, const char *text)
{
    if (action == GTALLY_LABEL_OPEN)
        gtally_label_stack_push(&buffer->labels, text);
    else
        gtally_label_stack_pop(&buffer->labels);
    static const gtally_label_stack none;
    const gtally_label_path path = {.outer = &none, .inner = &buffer->labels};
    if (gtally_label_name_matches(pattern, gtally_label_path_innermost(&path)) ==
        buffer->is_label_chosen)
        return;
    buffer->is_label_chosen = !buffer->is_label_chosen;
    for (gtally_bind_point point = 0; point < GTALLY_BIND_NONE; point++)
        gtally_this_layer.bind_pipeline(buffer, point, NULL);
}

static const gtally_dispatch *label_commands(VkCommandBuffer handle, gtally_label_action action,
                                             const char *text)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    gtally_this_layer.label_commands(buffer, action, text ? text : "");
    const char *pattern = buffer->device->label_pattern;
    if (pattern && action != GTALLY_LABEL_INSERT)
        choose_by_label(buffer, pattern, action, text ? text : "");
    return &buffer->device->beneath;
}

#define LABEL_HOOK(name, action, text) \
    GTALLY_COMMAND_HOOK(name) \
    { \
        label_commands(commandBuffer, action, text)->name(GTALLY_ARGUMENTS_##name); \
    }
LABEL_HOOK(CmdBeginDebugUtilsLabelEXT, GTALLY_LABEL_OPEN, pLabelInfo->pLabelName)
LABEL_HOOK(CmdEndDebugUtilsLabelEXT, GTALLY_LABEL_CLOSE, NULL)
LABEL_HOOK(CmdInsertDebugUtilsLabelEXT, GTALLY_LABEL_INSERT, pLabelInfo->pLabelName)
LABEL_HOOK(CmdDebugMarkerBeginEXT, GTALLY_LABEL_OPEN, pMarkerInfo->pMarkerName)
LABEL_HOOK(CmdDebugMarkerEndEXT, GTALLY_LABEL_CLOSE, NULL)
LABEL_HOOK(CmdDebugMarkerInsertEXT, GTALLY_LABEL_INSERT, pMarkerInfo->pMarkerName)

static const gtally_dispatch *label_queue(VkQueue handle, gtally_label_action action,
                                          const VkDebugUtilsLabelEXT *info)
{
    gtally_queue *queue = gtally_queue_of(handle);
    const char *text = info && info->pLabelName ? info->pLabelName : "";
    gtally_queue_lock(queue);
    if (queue && action == GTALLY_LABEL_OPEN)
        gtally_label_stack_push(&queue->own_labels, text);
    if (queue && action == GTALLY_LABEL_CLOSE)
        gtally_label_stack_pop(&queue->own_labels);
    if (queue && gtally_this_layer.label_queue)
        gtally_this_layer.label_queue(queue, action, text);
    gtally_queue_unlock(queue);
    return &gtally_device_of(handle)->beneath;
}

static VKAPI_ATTR void VKAPI_CALL
hook_QueueBeginDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *info)
{
    label_queue(queue, GTALLY_LABEL_OPEN, info)->QueueBeginDebugUtilsLabelEXT(queue, info);
}

static VKAPI_ATTR void VKAPI_CALL hook_QueueEndDebugUtilsLabelEXT(VkQueue queue)
{
    label_queue(queue, GTALLY_LABEL_CLOSE, NULL)->QueueEndDebugUtilsLabelEXT(queue);
}

static VKAPI_ATTR void VKAPI_CALL
hook_QueueInsertDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *info)
{
    label_queue(queue, GTALLY_LABEL_INSERT, info)->QueueInsertDebugUtilsLabelEXT(queue, info);
}

const gtally_hook gtally_label_hooks[] = {
    GTALLY_HOOK(CmdBeginDebugUtilsLabelEXT),    GTALLY_HOOK(CmdEndDebugUtilsLabelEXT),
    GTALLY_HOOK(CmdInsertDebugUtilsLabelEXT),   GTALLY_HOOK(CmdDebugMarkerBeginEXT),
    GTALLY_HOOK(CmdDebugMarkerEndEXT),          GTALLY_HOOK(CmdDebugMarkerInsertEXT),
    GTALLY_HOOK(QueueBeginDebugUtilsLabelEXT),  GTALLY_HOOK(QueueEndDebugUtilsLabelEXT),
    GTALLY_HOOK(QueueInsertDebugUtilsLabelEXT), {0},
};
