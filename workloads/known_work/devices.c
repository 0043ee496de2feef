/* Ways to make and use instances and devices. */
#include "workloads/known_work/scenario.h"

/* A dispatch of 2 groups; then, in another submit, a pass that draws 1 triangle and a copy. */
static void dispatch_and_draw(work_vk *vk)
{
    const work_vk_target *target = work_vk_create_target(vk, NULL);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), 2, CHEAP);
    work_vk_begin_pass(commands, target, 0);
    /* The draw takes the constants that were pushed for the dispatch. */
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      work_vk_graphics_pipeline(vk, "paint", 0, target, 0));
    vkCmdDraw(commands, 3, 1, 0, 0);
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    work_vk_run(vk, commands);
}

/* The first device dispatches 1 and 2 groups. Between those, a second dispatches 3 and is
 * destroyed, and then a third dispatches 4. */
static void devices(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "first", 0);
    run_dispatch(vk, sum, 1);
    for (uint32_t groups = 3; groups <= 4; groups++) {
        work_vk *other = work_vk_create(NULL);
        run_dispatch(other, work_vk_compute_pipeline(other, "other", 1), groups);
        print_checksum(other);
        work_vk_destroy(other);
    }
    run_dispatch(vk, sum, 2);
}

/* A dispatch of 1 group after a breach of the rules that drivers ignore: a fence with a flag that
 * does not exist. It shows whether the validation layer is listening. */
static void invalid(work_vk *vk)
{
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = 1 << 20};
    VkFence fence;
    if (vkCreateFence(vk->device, &info, NULL, &fence) == VK_SUCCESS)
        vkDestroyFence(vk->device, fence, NULL);
    run_dispatch(vk, work_vk_compute_pipeline(vk, "sum", 0), 1);
}

/* These lie in read-only memory, so a layer that turns a feature on in place crashes. The core
 * features come last, after structs that a layer must copy to reach them. */
static const VkPhysicalDeviceFeatures2 core_features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
static const VkPhysicalDeviceVulkan12Features features_1_2 = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
    .pNext = (void *)&core_features};
static const VkPhysicalDeviceMultiviewFeatures feature_chain = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES,
    .pNext = (void *)&features_1_2,
    .multiview = VK_TRUE};

const scenario device_scenarios[] = {
    {"vulkan-1.0", dispatch_and_draw, "Vulkan 1.0, with no extension or feature",
     &(const work_vk_options){.api_version = VK_API_VERSION_1_0, .bare = true}},
    {"vulkan-1.1", dispatch_and_draw, "Vulkan 1.1",
     &(const work_vk_options){.api_version = VK_API_VERSION_1_1}},
    {"const-features", dispatch_and_draw, "features in a read-only chain",
     &(const work_vk_options){.features = &feature_chain}},
    {"push-to-all", dispatch_and_draw, "push constants for stages that have no pipeline",
     &(const work_vk_options){.extra_push_stages = VK_SHADER_STAGE_ALL}},
    {"devices", devices, "three instances, each with a device", NULL},
    {"invalid", invalid, "a harmless validation error", NULL},
    {0}};
