/* The instance, the device and its queues. */
#include "workloads/vulkan/internals.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_EXTENSIONS = 32, MAX_ADAPTERS = 16, MAX_FAMILIES = 8 };

typedef struct default_features {
    VkPhysicalDeviceFeatures core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
} default_features;

static atomic_int live_devices;

#ifdef __SANITIZE_ADDRESS__
/* A program that ends with its device alive, as some do on purpose, is not checked for leaks. */
__attribute__((weak, visibility("default"))) int
has_live_device(void) __asm__("__lsan_is_turned_off");

int has_live_device(void)
{
    return live_devices;
}
#endif

void work_vk_require(VkResult result, const char *call)
{
    if (result == VK_SUCCESS)
        return;
    fprintf(stderr, "VkResult %d from %s\n", result, call);
    exit(EXIT_FAILURE);
}

static void require_that(bool holds, const char *what)
{
    work_vk_require(holds ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED, what);
}

static uint32_t count_names(const char *const *names)
{
    uint32_t count = 0;
    while (names && names[count])
        count++;
    return count;
}

static void create_instance(work_vk *vk, const work_vk_options *options)
{
    const char *extensions[MAX_EXTENSIONS];
    uint32_t count = count_names(options->instance_extensions);
    require_that(count < MAX_EXTENSIONS, "listing the instance extensions");
    for (uint32_t i = 0; i < count; i++)
        extensions[i] = options->instance_extensions[i];
    vk->internals->debug_utils = !options->bare;
    if (vk->internals->debug_utils)
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;

    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "known-work",
                                           .pEngineName = options->engine,
                                           .apiVersion = options->api_version};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application,
                                       .enabledExtensionCount = count,
                                       .ppEnabledExtensionNames = count ? extensions : NULL};
    WORK_VK_OK(vkCreateInstance(&info, NULL, &vk->instance));

    VkPhysicalDevice adapters[MAX_ADAPTERS];
    uint32_t adapter_count = MAX_ADAPTERS;
    WORK_VK_OK(vkEnumeratePhysicalDevices(vk->instance, &adapter_count, adapters));
    require_that(options->adapter < adapter_count, "choosing a physical device");
    vk->physical = adapters[options->adapter];
    vkGetPhysicalDeviceProperties(vk->physical, &vk->properties);
}

/* Fills `vk->queues`, but for the handles, and returns how many `infos` it wrote. */
static uint32_t choose_queues(work_vk *vk, const work_vk_options *options,
                              VkDeviceQueueCreateInfo *infos)
{
    static const float priorities[WORK_VK_MAX_QUEUES] = {0};
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t family_count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(vk->physical, &family_count, families);
    require_that(families[0].queueFlags & VK_QUEUE_GRAPHICS_BIT, "finding a graphics queue");
    require_that(options->queue_count <= WORK_VK_MAX_QUEUES - MAX_FAMILIES, "counting queues");
    if (!options->every_family)
        family_count = 1;

    for (uint32_t family = 0; family < family_count; family++) {
        uint32_t count = family == 0 && options->queue_count ? options->queue_count : 1;
        if (count > families[family].queueCount)
            count = families[family].queueCount;
        infos[family] =
            (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family,
                                      .queueCount = count,
                                      .pQueuePriorities = priorities};
        for (uint32_t i = 0; i < count; i++)
            vk->queues[vk->queue_count++] =
                (work_vk_queue){.family = family, .flags = families[family].queueFlags};
    }
    return family_count;
}

static void choose_features(const work_vk_options *options, default_features *features,
                            VkDeviceCreateInfo *info)
{
    *features = (default_features){
        .core = {.multiDrawIndirect = !options->bare,
                 .pipelineStatisticsQuery = options->query_features,
                 .occlusionQueryPrecise = options->query_features},
        .v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                .pNext = &features->v12,
                .multiview = VK_TRUE},
        .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                .pNext = &features->v13,
                .timelineSemaphore = VK_TRUE},
        .v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                .synchronization2 = VK_TRUE,
                .dynamicRendering = VK_TRUE},
    };
    info->pNext = options->features;
    if (options->features)
        return;
    if (!options->bare || options->query_features)
        info->pEnabledFeatures = &features->core;
    if (!options->bare && options->api_version >= VK_API_VERSION_1_3)
        info->pNext = &features->v11;
}

static void create_device(work_vk *vk, const work_vk_options *options)
{
    VkDeviceQueueCreateInfo queues[MAX_FAMILIES];
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = choose_queues(vk, options, queues),
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = count_names(options->device_extensions),
                               .ppEnabledExtensionNames = options->device_extensions};
    default_features features;
    choose_features(options, &features, &info);
    if (options->amend)
        options->amend(options->user, vk, &info);
    WORK_VK_OK(vkCreateDevice(vk->physical, &info, NULL, &vk->device));

    for (uint32_t i = 0, index = 0; i < vk->queue_count; i++) {
        index = i && vk->queues[i - 1].family == vk->queues[i].family ? index + 1 : 0;
        vkGetDeviceQueue(vk->device, vk->queues[i].family, index, &vk->queues[i].handle);
    }
    vk->queue = vk->queues[0].handle;
    vk->family = vk->queues[0].family;
}

work_vk *work_vk_create(const work_vk_options *options)
{
    work_vk_options chosen = options ? *options : (work_vk_options){0};
    if (!chosen.api_version)
        chosen.api_version = VK_API_VERSION_1_3;

    work_vk *vk = work_vk_allocate(sizeof *vk);
    vk->internals = work_vk_allocate(sizeof *vk->internals);
    pthread_mutex_init(&vk->internals->lock, NULL);
    create_instance(vk, &chosen);
    create_device(vk, &chosen);
    vk->pool = work_vk_create_pool(vk, vk->family);
    vk->extra_push_stages = chosen.extra_push_stages;
    work_vk_create_bindings(vk);
    live_devices++;
    return vk;
}

void work_vk_destroy(work_vk *vk)
{
    /* A lost device must still be destroyed. */
    (void)vkDeviceWaitIdle(vk->device);
    work_vk_destroy_objects(vk);
    vkDestroyDevice(vk->device, NULL);
    vkDestroyInstance(vk->instance, NULL);
    pthread_mutex_destroy(&vk->internals->lock);
    free(vk->internals);
    free(vk);
    live_devices--;
}
