/* direct-work SCENARIO: commands that concern only the direct route, for RADV. */
#include "workloads/work_vulkan.h"

#include <stdlib.h>
#include <string.h>

/* A dispatch of 2 groups that is skipped, and one of 3 that is not. */
static void conditional(work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline)
{
    const PFN_vkCmdBeginConditionalRenderingEXT begin =
        (PFN_vkCmdBeginConditionalRenderingEXT)vkGetDeviceProcAddr(
            vk->device, "vkCmdBeginConditionalRenderingEXT");
    const PFN_vkCmdEndConditionalRenderingEXT end =
        (PFN_vkCmdEndConditionalRenderingEXT)vkGetDeviceProcAddr(vk->device,
                                                                 "vkCmdEndConditionalRenderingEXT");
    VkConditionalRenderingBeginInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
        .buffer = work_vk_create_buffer(vk, sizeof(uint64_t))->handle};
    for (uint32_t groups = 2; groups <= 3; groups++) {
        begin(commands, &info);
        work_vk_dispatch(vk, commands, pipeline, groups, 1);
        end(commands);
        info.flags = VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT;
    }
}

/* A dispatch of 2 groups, after which no compute shader is bound. */
static void unbound(work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline)
{
    typedef void(VKAPI_PTR * binder)(VkCommandBuffer, uint32_t, const VkShaderStageFlagBits *,
                                     const void *);
    const binder bind = (binder)vkGetDeviceProcAddr(vk->device, "vkCmdBindShadersEXT");
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    work_vk_dispatch(vk, commands, pipeline, 2, 1);
    bind(commands, 1, &stage, NULL);
}

/* A dispatch of 2 groups, on a device that has performance queries of its own. */
static void profiling(work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline)
{
    work_vk_dispatch(vk, commands, pipeline, 2, 1);
}

int main(int count, char **words)
{
    static const struct {
        const char *name, *extensions[2];
        void (*record)(work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline);
    } scenarios[] = {
        {"conditional", {VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME}, conditional},
        {"unbound", {"VK_EXT_shader_object"}, unbound},
        {"profiling", {VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME}, profiling},
    };
    for (size_t i = 0; count == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(words[1], scenarios[i].name) != 0)
            continue;
        work_vk *vk =
            work_vk_create(&(work_vk_options){.device_extensions = scenarios[i].extensions});
        VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
        scenarios[i].record(vk, commands, work_vk_compute_pipeline(vk, "sum", 0));
        work_vk_run(vk, commands);
        work_vk_destroy(vk);
        return EXIT_SUCCESS;
    }
    return EXIT_FAILURE;
}
