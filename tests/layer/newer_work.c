/* A program that uses commands newer than Debian 12's Vulkan headers:
 *
 *     newer-work all        each of newer_commands.def, on the simulated driver
 *     newer-work tiles      a dispatch for each tile, between two others, on the same
 *     newer-work take|use   gets a command that no registry has, or also records it, on the same
 *     newer-work leave      three submits, of which it waits for none before it exits, on the same
 *     newer-work addresses  2,048 groups by address, between two single ones, on a real driver */
#include "workloads/vulkan/internals.h"

#include <stdio.h>
#include <string.h>

/* Of VK_KHR_device_address_commands. */
enum { FEATURES_TYPE = 1000318006, DISPATCH_INFO_TYPE = 1000318011 };

typedef struct address_features {
    uint32_t type;
    void *next;
    VkBool32 commands;
} address_features;

typedef struct dispatch_info {
    uint32_t type;
    const void *next;
    VkDeviceAddress address;
    VkDeviceSize bytes;
    VkFlags flags;
} dispatch_info;

/* Its first argument is a struct of zeros, or else a count of 0, and so are the rest; a count
 * of bytes is in a third. No command
 * has more, and the caller removes them. */
static void record(const work_vk *vk, VkCommandBuffer commands, const char *name)
{
    static const uint64_t zeros[32];
    typedef void command(VkCommandBuffer, const void *, long, const void *, long, long, long, long);
    const bool is_third = strstr(name, "ByteCount");
    ((command *)vkGetDeviceProcAddr(vk->device, name))(
        commands, is_third || strstr(name, "Properties") ? NULL : zeros, 0, is_third ? zeros : NULL,
        0, 0, 0, 0);
}

static void take_unknown(const work_vk *vk, VkCommandBuffer commands, bool is_used)
{
    typedef VkResult command(VkCommandBuffer, uint32_t, float, uint64_t, uint32_t, uint32_t,
                             uint32_t, uint32_t, double, uint64_t);
    command *unknown = (command *)vkGetDeviceProcAddr(vk->device, "vkCmdOfTomorrowEXT");
    if (is_used)
        printf("result %d\n", unknown(commands, 1, 2.5F, 3, 4, 5, 6, 7, 8.5, UINT64_C(9) << 40));
    else
        printf("taken %d\n", unknown && !vkGetDeviceProcAddr(vk->device, "vkCmdOfNoDayEXT"));
}

static void dispatch_by_address(work_vk *vk, VkCommandBuffer commands, uint32_t groups)
{
    const VkDispatchIndirectCommand arguments = {groups, 1, 1};
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = sizeof arguments,
                                     .usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                              VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBufferDeviceAddressInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
    WORK_VK_OK(vkCreateBuffer(vk->device, &info, NULL, &buffer.buffer));
    work_vk_own(vk, VK_OBJECT_TYPE_BUFFER, buffer.buffer);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk->device, buffer.buffer, &needs);
    /* Lavapipe gives all memory an address. */
    VkDeviceMemory memory = work_vk_allocate_memory(vk, &needs, 0, 0);
    void *bytes;
    WORK_VK_OK(vkBindBufferMemory(vk->device, buffer.buffer, memory, 0));
    WORK_VK_OK(vkMapMemory(vk->device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    memcpy(bytes, &arguments, sizeof arguments);
    ((void (*)(VkCommandBuffer, const dispatch_info *))vkGetDeviceProcAddr(
        vk->device, "vkCmdDispatchIndirect2KHR"))(
        commands, &(dispatch_info){DISPATCH_INFO_TYPE, NULL,
                                   vkGetBufferDeviceAddress(vk->device, &buffer), info.size, 0});
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    const bool is_real = strcmp(mode, "addresses") == 0;
    const VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &(address_features){FEATURES_TYPE, NULL, VK_TRUE},
        .bufferDeviceAddress = VK_TRUE};
    work_vk *vk = work_vk_create(&(work_vk_options){
        .device_extensions = (const char *const[]){"VK_KHR_device_address_commands", NULL},
        .features = is_real ? &features : NULL});
    VkPipeline pipeline = work_vk_compute_pipeline(vk, "sum", 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, pipeline, 1, 1);
    if (is_real) {
        dispatch_by_address(vk, commands, 2048);
    } else if (strcmp(mode, "take") == 0 || strcmp(mode, "use") == 0) {
        take_unknown(vk, commands, strcmp(mode, "use") == 0);
    } else if (strcmp(mode, "leave") == 0) {
        for (uint32_t groups = 1; groups <= 3; groups++) {
            commands = work_vk_begin(vk, NULL, 0);
            work_vk_dispatch(vk, commands, pipeline, groups, 1);
            work_vk_end(commands);
            work_vk_submit(vk->queue, 1, &commands);
        }
        return 0;
    } else if (strcmp(mode, "tiles") == 0) {
        record(vk, commands, "vkCmdBeginPerTileExecutionQCOM");
        record(vk, commands, "vkCmdDispatchTileQCOM");
        record(vk, commands, "vkCmdEndPerTileExecutionQCOM");
    } else {
#define SCOPE(name) record(vk, commands, "vkCmd" #name);
#define WORK(name, kind) SCOPE(name)
#include "simulated/traits/newer_commands.def"
    }
    work_vk_dispatch(vk, commands, pipeline, 1, 1);
    work_vk_run(vk, commands);
    printf("%llx\n", (unsigned long long)work_vk_checksum(vk));
    work_vk_destroy(vk);
    return 0;
}
