/* Work with known answers for the hardware's own counters, each in one submit. A CPU gets 8 groups
 * of it, as it has no such counters. */
#include "workloads/known_work/scenario.h"

#include <string.h>

static uint32_t on_gpu(const work_vk *vk, uint32_t groups)
{
    return vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 8 : groups;
}

static void run_dispatches(work_vk *vk, VkCommandBuffer commands, uint32_t count, uint32_t groups)
{
    for (uint32_t i = 0; i < count; i++) {
        vkCmdDispatch(commands, groups, 1, 1);
        work_vk_barrier(commands);
    }
    work_vk_run(vk, commands);
}

/* Eight dispatches that each copy 256 MiB, which no L2 cache holds. */
static void known_copy(work_vk *vk)
{
    const uint32_t groups = on_gpu(vk, 32768);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_bind_copy(vk, commands, groups, 4);
    run_dispatches(vk, commands, 8, groups);
}

static void known_instructions(work_vk *vk)
{
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_bind_arithmetic(vk, commands, WORK_VK_ONE_WAVE, 256);
    run_dispatches(vk, commands, 1, on_gpu(vk, 16384));
}

/* A clear, and the dispatch. */
static void known_texture_reads(work_vk *vk)
{
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_bind_sampling(vk, commands, 256);
    run_dispatches(vk, commands, 1, on_gpu(vk, 8192));
}

/* Only AMD's drivers tell. */
static uint32_t count_compute_units(const work_vk *vk)
{
    enum { MOST_EXTENSIONS = 1024 };
    static VkExtensionProperties extensions[MOST_EXTENSIONS];
    uint32_t count = MOST_EXTENSIONS;
    vkEnumerateDeviceExtensionProperties(vk->physical, NULL, &count, extensions);
    VkPhysicalDeviceShaderCoreProperties2AMD cores = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD,
        .activeComputeUnitCount =
            vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 32 : 4};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &cores};
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(extensions[i].extensionName, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME) ==
            0)
            vkGetPhysicalDeviceProperties2(vk->physical, &properties);
    }
    return cores.activeComputeUnitCount;
}

/* Eight dispatches of 32000 groups, which take 200 million clocks in all, where a compute unit does
 * 64 operations in a clock. That is long for a sampler's buffer, and far from the kernel's timeout.
 */
static void saturated_alu(work_vk *vk)
{
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_bind_arithmetic(vk, commands, WORK_VK_GROUP_SIZE, 6 * count_compute_units(vk));
    run_dispatches(vk, commands, 8, on_gpu(vk, 32000));
}

const scenario hardware_scenarios[] = {
    {"known-copy", known_copy, "2 GiB read and written", &work_vk_kernel_options},
    {"known-instructions", known_instructions, "16384 waves of 32768 multiply-adds",
     &work_vk_kernel_options},
    {"known-texture-reads", known_texture_reads, "2^27 bilinear samples", &work_vk_kernel_options},
    {"saturated-alu", saturated_alu, "nothing but multiply-adds, for about 100 ms",
     &work_vk_kernel_options},
    {0}};
