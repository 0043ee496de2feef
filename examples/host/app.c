#include "app.h"

#include <stdio.h>
#include <stdlib.h>

gtally_error app_error;

/* Both gtally_status and VkResult are negative for a failure. */
void app_check(int status, const char *call)
{
    if (status >= 0)
        return;
    fprintf(stderr, "%s gave %d. %s\n", call, status, app_error.message);
    exit(EXIT_FAILURE);
}

static void print_log(void *user_data, gtally_log_level level, const char *message)
{
    (void)user_data, (void)level;
    fprintf(stderr, "gputally: %s\n", message);
}

static void plan_counters(app *self, const char *counters)
{
    const gtally_context_params context = {.struct_size = sizeof context, .log = print_log};
    CHECK(gtally_context_create(&context, &self->context, &app_error));

    const gtally_vulkan_adapter vulkan = {.struct_size = sizeof vulkan,
                                          .instance_version = VK_API_VERSION_1_1,
                                          .instance = self->instance,
                                          .physical_device = self->physical,
                                          .get_instance_proc_addr = vkGetInstanceProcAddr};
    CHECK(gtally_adapter_open_vulkan(self->context, &vulkan, &self->adapter, &app_error));

    gtally_catalog *catalog;
    const gtally_plan_params plan = {.struct_size = sizeof plan, .counters = counters};
    CHECK(gtally_catalog_create(self->adapter, NULL, &catalog, &app_error));
    CHECK(gtally_plan_create(catalog, &plan, &self->plan, &app_error));
    gtally_catalog_destroy(catalog);
}

static void create_device(app *self)
{
    static const float priority = 1;
    static const VkDeviceQueueCreateInfo queue = {.sType =
                                                      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                  .queueCount = 1,
                                                  .pQueuePriorities = &priority};
    static const VkDeviceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                              .queueCreateInfoCount = 1,
                                              .pQueueCreateInfos = &queue};

    /* Adds the extensions and features that the plan needs to those that the program wants. */
    CHECK(gtally_requirements_create(self->adapter, self->plan, &self->requirements, &app_error));
    CHECK(gtally_requirements_apply(self->requirements, &wanted, &self->device_info, &app_error));
    CHECK(vkCreateDevice(self->physical, self->device_info, NULL, &self->device));
    vkGetDeviceQueue(self->device, 0, 0, &self->queue);
}

static void create_resources(app *self)
{
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    CHECK(vkCreateCommandPool(self->device, &pool, NULL, &self->pool));
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = self->pool,
        .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(self->device, &commands, &self->commands));

    const VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                       .size = 16 << 20,
                                       .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(self->device, &buffer, NULL, &self->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(self->device, self->buffer, &needs);
    const VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                         .allocationSize = needs.size,
                                         .memoryTypeIndex = __builtin_ctz(needs.memoryTypeBits)};
    CHECK(vkAllocateMemory(self->device, &memory, NULL, &self->memory));
    CHECK(vkBindBufferMemory(self->device, self->buffer, self->memory, 0));
}

app app_create(const char *counters)
{
    app self = {0};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&instance, NULL, &self.instance));
    CHECK(vkEnumeratePhysicalDevices(self.instance, &(uint32_t){1}, &self.physical));

    plan_counters(&self, counters);
    create_device(&self);
    create_resources(&self);
    return self;
}

void app_destroy(app *self)
{
    vkDestroyBuffer(self->device, self->buffer, NULL);
    vkFreeMemory(self->device, self->memory, NULL);
    vkDestroyCommandPool(self->device, self->pool, NULL);
    vkDestroyDevice(self->device, NULL);
    gtally_requirements_destroy(self->requirements);
    gtally_plan_destroy(self->plan);
    gtally_adapter_close(self->adapter);
    gtally_context_destroy(self->context);
    vkDestroyInstance(self->instance, NULL);
}

void app_begin_commands(const app *self)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkResetCommandPool(self->device, self->pool, 0));
    CHECK(vkBeginCommandBuffer(self->commands, &begin));
}

void app_fill(const app *self, uint32_t megabytes)
{
    vkCmdFillBuffer(self->commands, self->buffer, 0, (VkDeviceSize)megabytes << 20, 0);
}

void app_run_commands(const app *self)
{
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &self->commands};
    CHECK(vkEndCommandBuffer(self->commands));
    CHECK(vkQueueSubmit(self->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(self->queue));
}
