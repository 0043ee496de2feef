/* A program that prints what its device offers of tools and frame boundaries, and enables that. */
#include "workloads/work_vulkan.h"

#include <stdio.h>
#include <string.h>

/* Of VK_EXT_frame_boundary, which is newer than Debian 12's headers. */
enum { FEATURES_TYPE = 1000375000, MOST_EXTENSIONS = 1024, MOST_TOOLS = 8 };

typedef struct boundary_features {
    uint32_t type;
    void *next;
    VkBool32 boundary;
} boundary_features;

static const char *const wanted[] = {"VK_EXT_frame_boundary", "VK_EXT_tooling_info", NULL};

static void print_extensions(VkPhysicalDevice physical)
{
    static VkExtensionProperties all[MOST_EXTENSIONS];
    uint32_t count = MOST_EXTENSIONS;
    WORK_VK_OK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, all));
    for (const char *const *name = wanted; *name; name++) {
        int times = 0;
        for (uint32_t i = 0; i < count; i++)
            times += strcmp(all[i].extensionName, *name) == 0;
        printf("%s: %d\n", *name, times);
    }
    count--;
    printf("short list: %d\n", vkEnumerateDeviceExtensionProperties(physical, NULL, &count, all));
}

static void print_tools(const work_vk *vk, const char *function)
{
    const PFN_vkGetPhysicalDeviceToolProperties list =
        (PFN_vkGetPhysicalDeviceToolProperties)vkGetInstanceProcAddr(vk->instance, function);
    VkPhysicalDeviceToolProperties tools[MOST_TOOLS];
    for (int i = 0; i < MOST_TOOLS; i++)
        tools[i] = (VkPhysicalDeviceToolProperties){
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES};
    uint32_t count = 0;
    WORK_VK_OK(list(vk->physical, &count, NULL));
    WORK_VK_OK(list(vk->physical, &count, tools));
    for (uint32_t i = 0; i < count; i++)
        printf("%s %u: %s %#x %s\n", function, i, tools[i].name, tools[i].purposes, tools[i].layer);
}

static void amend(void *user, const work_vk *vk, VkDeviceCreateInfo *info)
{
    print_extensions(vk->physical);
    print_tools(vk, "vkGetPhysicalDeviceToolProperties");
    print_tools(vk, "vkGetPhysicalDeviceToolPropertiesEXT");
    VkPhysicalDeviceVulkan11Features later = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    boundary_features *boundary = user;
    *boundary = (boundary_features){FEATURES_TYPE, &later, VK_FALSE};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = boundary};
    vkGetPhysicalDeviceFeatures2(vk->physical, &all);
    printf("frameBoundary: %u, multiview: %u, chain kept: %d\n", boundary->boundary,
           later.multiview, all.pNext == boundary && boundary->next == &later);
    boundary->next = (void *)info->pNext;
    info->pNext = boundary;
}

int main(void)
{
    boundary_features boundary;
    work_vk *vk = work_vk_create(
        &(work_vk_options){.device_extensions = wanted, .amend = amend, .user = &boundary});
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), 1, 1);
    work_vk_run(vk, commands);
    work_vk_destroy(vk);
    return 0;
}
