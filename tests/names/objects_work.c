/* A program that draws with shader objects: `objects-work A.spv B.spv FRAGMENT.spv` makes one draw
 * with the first vertex shader, and two with the second. Its primitives are discarded, which needs
 * the least state. */
#include "shader_file.h"

#include "vulkan/registry/generated/declarations.h"

/* Of VK_EXT_shader_object, which is newer than Debian 12's headers. */
enum { FEATURES_TYPE = 1000482000, CREATE_INFO_TYPE = 1000482002 };

typedef struct object_features {
    uint32_t type;
    const void *next;
    VkBool32 objects;
} object_features;

#define CALL(vk, name, ...) ((PFN_##name)vkGetDeviceProcAddr((vk)->device, #name))(__VA_ARGS__)

static VkShaderEXT load(const work_vk *vk, VkShaderStageFlagBits stage, const char *path)
{
    const VkShaderModuleCreateInfo file = read_shader_file(path);
    const VkShaderCreateInfoEXT info = {
        .sType = (VkStructureType)CREATE_INFO_TYPE,
        .stage = stage,
        .nextStage = stage == VK_SHADER_STAGE_VERTEX_BIT ? VK_SHADER_STAGE_FRAGMENT_BIT : 0,
        .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
        .codeSize = file.codeSize,
        .pCode = file.pCode,
        .pName = "main"};
    VkShaderEXT shader;
    WORK_VK_OK(CALL(vk, vkCreateShadersEXT, vk->device, 1, &info, NULL, &shader));
    CALL(vk, vkSetDebugUtilsObjectNameEXT, vk->device,
         &(VkDebugUtilsObjectNameInfoEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          VK_OBJECT_TYPE_SHADER_EXT, (uint64_t)shader, path});
    return shader;
}

static void set_state(const work_vk *vk, VkCommandBuffer commands)
{
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){.width = 1, .height = 1, .maxDepth = 1});
    vkCmdSetScissorWithCount(commands, 1, &(VkRect2D){.extent = {1, 1}});
    vkCmdSetRasterizerDiscardEnable(commands, VK_TRUE);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetPrimitiveRestartEnable(commands, VK_FALSE);
    CALL(vk, vkCmdSetVertexInputEXT, commands, 0, NULL, 0, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const VkPhysicalDeviceVulkan13Features core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .dynamicRendering = VK_TRUE};
    work_vk *vk = work_vk_create(
        &(work_vk_options){.device_extensions = (const char *const[]){"VK_EXT_shader_object", NULL},
                           .features = &(object_features){FEATURES_TYPE, &core, VK_TRUE}});
    const VkShaderStageFlagBits stages[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_VERTEX_BIT,
                                            VK_SHADER_STAGE_FRAGMENT_BIT};
    VkShaderEXT shaders[3];
    for (int i = 0; i < 3; i++)
        shaders[i] = load(vk, stages[i], argv[i + 1]);
    const work_vk_target *target =
        work_vk_create_target(vk, &(work_vk_target_options){.size = 4, .dynamic = true});
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    set_state(vk, commands);
    CALL(vk, vkCmdBindShadersEXT, commands, 2, &stages[1], &shaders[1]);
    vkCmdDraw(commands, 3, 1, 0, 0);
    for (int i = 0; i < 2; i++) {
        CALL(vk, vkCmdBindShadersEXT, commands, 1, &stages[i], &shaders[i]);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    work_vk_end_pass(commands, target);
    work_vk_run(vk, commands);
    for (int i = 0; i < 3; i++)
        CALL(vk, vkDestroyShaderEXT, vk->device, shaders[i], NULL);
    work_vk_destroy(vk);
    return 0;
}
