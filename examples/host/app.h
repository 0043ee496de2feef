/* The start of a small Vulkan program: a device that is set up for a plan, and work to give it. */
#ifndef EXAMPLE_APP_H
#define EXAMPLE_APP_H

#include <gputally/gputally.h>

typedef struct app {
    gtally_context *context;
    gtally_adapter *adapter;
    gtally_plan *plan;
    gtally_requirements *requirements;
    const VkDeviceCreateInfo *device_info;

    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue; /* of family 0 */
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkBuffer buffer;
    VkDeviceMemory memory;
} app;

/* Pass it to each gputally call. CHECK prints it and exits if the call failed. */
extern gtally_error app_error;
void app_check(int status, const char *call);
#define CHECK(call) app_check((call), #call)

app app_create(const char *counters);
void app_destroy(app *self);

void app_begin_commands(const app *self);
void app_fill(const app *self, uint32_t megabytes); /* at most 16 */
void app_run_commands(const app *self);

#endif
