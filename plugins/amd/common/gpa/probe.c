#include "common/gpa/probe.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

/* Passes this small are not worth making a device for. */
enum { SURELY_ACCEPTED = 32 };

typedef struct gpa_probe {
    VkDevice device;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
    gpa_functions gpa;
    VkCommandPool pool;
    VkCommandBuffer commands;
} gpa_probe;

#define CALL(probe, name, ...) GTALLY_DEVICE_PROC(probe, name)(__VA_ARGS__)

static bool open_probe(gpa_probe *probe, const gtally_source *source)
{
    uint32_t family = 0;
    while (family + 1 < source->device.family_count &&
           !(source->device.families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){0}};
    const VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &source->device.gpa_features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &(const char *){GPA_EXTENSION_NAME},
    };
    const PFN_vkCreateDevice create = GTALLY_INSTANCE_PROC(source->vulkan, vkCreateDevice);
    probe->get_device_proc_addr = GTALLY_INSTANCE_PROC(source->vulkan, vkGetDeviceProcAddr);
    VkDevice made;
    if (!create || !probe->get_device_proc_addr ||
        create(source->vulkan->physical_device, &device, NULL, &made) != VK_SUCCESS)
        return false;
    probe->device = made;

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = family};
    if (!gpa_functions_load(&probe->gpa, made, probe->get_device_proc_addr) ||
        CALL(probe, vkCreateCommandPool, made, &pool, NULL, &probe->pool) != VK_SUCCESS)
        return false;
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = probe->pool,
        .commandBufferCount = 1};
    return CALL(probe, vkAllocateCommandBuffers, made, &commands, &probe->commands) == VK_SUCCESS;
}

void gpa_probe_release(gpa_route *route)
{
    gpa_probe *probe = route->probe;
    if (probe && probe->pool)
        CALL(probe, vkDestroyCommandPool, probe->device, probe->pool, NULL);
    if (probe && probe->device)
        CALL(probe, vkDestroyDevice, probe->device, NULL);
    free(probe);
    route->probe = NULL;
}

/* Only a failure of the sample itself is a refusal. */
static bool is_refused(const gpa_probe *probe, const gpa_sample_info *sample)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const gpa_session_info info = {.sType = GPA_TYPE_SESSION_INFO};
    gpa_session_handle session;
    if (probe->gpa.CreateGpaSession(probe->device, &info, NULL, &session) != VK_SUCCESS)
        return false;
    bool refused = false;
    if (CALL(probe, vkBeginCommandBuffer, probe->commands, &begin) == VK_SUCCESS &&
        probe->gpa.CmdBeginGpaSession(probe->commands, session) == VK_SUCCESS) {
        uint32_t id;
        refused = probe->gpa.CmdBeginGpaSample(probe->commands, session, sample, &id) != VK_SUCCESS;
        if (!refused)
            probe->gpa.CmdEndGpaSample(probe->commands, session, id);
        probe->gpa.CmdEndGpaSession(probe->commands, session);
        CALL(probe, vkEndCommandBuffer, probe->commands);
    }
    CALL(probe, vkResetCommandPool, probe->device, probe->pool, 0);
    probe->gpa.DestroyGpaSession(probe->device, session, NULL);
    return refused;
}

static bool can_probe(gtally_source *source)
{
    gpa_route *route = source->gpa;
    if (!source->vulkan || (source->vulkan->flags & GTALLY_VULKAN_BENEATH_LOADER))
        return false;
    if (!route->probe && !route->cannot_probe) {
        route->probe = calloc(1, sizeof *route->probe);
        route->cannot_probe = !route->probe || !open_probe(route->probe, source);
        if (route->cannot_probe)
            gpa_probe_release(route);
    }
    return route->probe;
}

bool gpa_probe_fits(gtally_source *source, const gtally_sampler_pass *pass)
{
    gpa_route *route = source->gpa;
    if (pass->raw_count <= SURELY_ACCEPTED || pass->raw_count <= route->largest_accepted)
        return true;
    if (route->smallest_refused && pass->raw_count >= route->smallest_refused)
        return false;
    gpa_perf_counter *counters =
        can_probe(source) ? calloc(pass->raw_count, sizeof *counters) : NULL;
    if (!counters)
        return true;
    const gpa_sample_info sample = gpa_cumulative_sample(source, pass, counters);
    const bool refused = is_refused(route->probe, &sample);
    free(counters);
    if (refused && !route->smallest_refused)
        gtally_host_log(
            source->host, GTALLY_LOG_WARNING,
            "the driver refuses a pass of %u raw counters, so smaller passes are planned",
            pass->raw_count);
    *(refused ? &route->smallest_refused : &route->largest_accepted) = pass->raw_count;
    return !refused;
}
