/* Debug labels in command buffers. They may span buffers, so their tree is made at collection. */
#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/recorder/samples.h"

/* Closes the innermost label if `text` is NULL. */
static void add_edge(gtally_recorder *recorder, const char *text)
{
    if (recorder->sampling == GTALLY_SAMPLE_SUBMITS)
        return;
    gtally_recorder_close_sample(recorder);
    gtally_recording *recording = recorder->recording;
    const size_t length = text ? strnlen(text, GTALLY_MAX_NAME_BYTES - 1) : 0;
    if (!gtally_recording_reserve(recording, 1, 0, length + 1))
        return;
    recording->entries.items[recording->entries.count++] =
        (gtally_entry){.type = text ? GTALLY_ENTRY_OPEN_LABEL : GTALLY_ENTRY_CLOSE_LABEL,
                       .use = (uint32_t)recording->texts.count};
    if (text) {
        *(char *)mempcpy(recording->texts.items + recording->texts.count, text, length) = '\0';
        recording->texts.count += length + 1;
    }
}

static void note_triggers(gtally_recorder *recorder, const char *text)
{
    recorder->recording->triggers |=
        gtally_window_triggers_of(&recorder->device->process->window, text);
}

static const gtally_dispatch *open_label(VkCommandBuffer commands, const char *text)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commands);
    if (buffer->recorder.recording) {
        note_triggers(&buffer->recorder, text ? text : "");
        add_edge(&buffer->recorder, text ? text : "");
    }
    return buffer->next;
}

static const gtally_dispatch *close_label(VkCommandBuffer commands)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commands);
    if (buffer->recorder.recording)
        add_edge(&buffer->recorder, NULL);
    return buffer->next;
}

static const gtally_dispatch *insert_label(VkCommandBuffer commands, const char *text)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commands);
    if (buffer->recorder.recording && text) {
        note_triggers(&buffer->recorder, text);
        buffer->recorder.recording->frame_markers += strcmp(text, GTALLY_FRAME_MARKER) == 0;
    }
    return buffer->next;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands,
                                                                  const VkDebugUtilsLabelEXT *info)
{
    open_label(commands, info->pLabelName)->CmdBeginDebugUtilsLabelEXT(commands, info);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdEndDebugUtilsLabelEXT(VkCommandBuffer commands)
{
    close_label(commands)->CmdEndDebugUtilsLabelEXT(commands);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdInsertDebugUtilsLabelEXT(VkCommandBuffer commands,
                                                                   const VkDebugUtilsLabelEXT *info)
{
    insert_label(commands, info->pLabelName)->CmdInsertDebugUtilsLabelEXT(commands, info);
}

static VKAPI_ATTR void VKAPI_CALL
hook_CmdDebugMarkerBeginEXT(VkCommandBuffer commands, const VkDebugMarkerMarkerInfoEXT *info)
{
    open_label(commands, info->pMarkerName)->CmdDebugMarkerBeginEXT(commands, info);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdDebugMarkerEndEXT(VkCommandBuffer commands)
{
    close_label(commands)->CmdDebugMarkerEndEXT(commands);
}

static VKAPI_ATTR void VKAPI_CALL
hook_CmdDebugMarkerInsertEXT(VkCommandBuffer commands, const VkDebugMarkerMarkerInfoEXT *info)
{
    insert_label(commands, info->pMarkerName)->CmdDebugMarkerInsertEXT(commands, info);
}

const gtally_hook gtally_label_hooks[] = {
    GTALLY_HOOK(CmdBeginDebugUtilsLabelEXT),
    GTALLY_HOOK(CmdEndDebugUtilsLabelEXT),
    GTALLY_HOOK(CmdInsertDebugUtilsLabelEXT),
    GTALLY_HOOK(CmdDebugMarkerBeginEXT),
    GTALLY_HOOK(CmdDebugMarkerEndEXT),
    GTALLY_HOOK(CmdDebugMarkerInsertEXT),
    {0},
};
