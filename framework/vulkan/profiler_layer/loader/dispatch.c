#include "vulkan/profiler_layer/loader/dispatch.h"

void gtally_dispatch_load(gtally_dispatch *dispatch, VkDevice device,
                          PFN_vkGetDeviceProcAddr get_device_proc_addr,
                          const gtally_vulkan_adapter *vulkan)
{
#define DEVICE_FUNCTION(name) \
    dispatch->name = (PFN_vk##name)get_device_proc_addr(device, "vk" #name);
#include "vulkan/profiler_layer/loader/device_functions.def"
#undef DEVICE_FUNCTION
    for (int i = GTALLY_SEVERAL_COMMANDS + 1; i < GTALLY_COMMAND_LIMIT; i++)
        dispatch->work[i] = get_device_proc_addr(device, gtally_commands[i].name);

        /* These belong to an instance extension, and older loaders give them only by the instance.
         */
#define FROM_INSTANCE(name) \
    if (!dispatch->name) \
    dispatch->name = (PFN_vk##name)vulkan->get_instance_proc_addr(vulkan->instance, "vk" #name)
    FROM_INSTANCE(CmdBeginDebugUtilsLabelEXT);
    FROM_INSTANCE(CmdEndDebugUtilsLabelEXT);
    FROM_INSTANCE(CmdInsertDebugUtilsLabelEXT);
    FROM_INSTANCE(QueueBeginDebugUtilsLabelEXT);
    FROM_INSTANCE(QueueEndDebugUtilsLabelEXT);
    FROM_INSTANCE(QueueInsertDebugUtilsLabelEXT);
    FROM_INSTANCE(SetDebugUtilsObjectNameEXT);
#undef FROM_INSTANCE
}
