#include "session/host.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OUTPUT_FILE "own-output.txt"

static void keep_log(void *user_data, gtally_log_level level, const char *message)
{
    test_host *host = user_data;
    pthread_mutex_lock(&host->log_lock);
    const size_t length = strlen(host->log);
    snprintf(host->log + length, sizeof host->log - length, "%s: %s\n",
             level == GTALLY_LOG_ERROR ? "error" : "warning", message);
    pthread_mutex_unlock(&host->log_lock);
}

static void make_plan(test_host *host, const work_vk *vk)
{
    const gtally_context_params context = {
        .struct_size = sizeof context, .log = keep_log, .log_user_data = host};
    const gtally_vulkan_adapter vulkan = {
        .struct_size = sizeof vulkan,
        .instance_version =
            host->options.enabling == TEST_ENABLE_NOTHING ? VK_API_VERSION_1_1 : VK_API_VERSION_1_3,
        .instance = vk->instance,
        .physical_device = vk->physical,
        .get_instance_proc_addr = vkGetInstanceProcAddr,
    };
    const gtally_plan_params plan = {.struct_size = sizeof plan,
                                     .flags = host->options.plan_flags,
                                     .counters = host->options.counters,
                                     .max_raw_per_pass = host->options.max_raw_per_pass};
    TEST_OK(gtally_context_create, &context, &host->context);
    TEST_OK(gtally_adapter_open_vulkan, host->context, &vulkan, &host->adapter);
    TEST_OK(gtally_catalog_create, host->adapter, NULL, &host->catalog);
    TEST_OK(gtally_plan_create, host->catalog, &plan, &host->plan);
}

static void choose_features(test_host *host, VkDeviceCreateInfo *info)
{
    static const char *const performance[] = {VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME};
    const bool by_hand = host->options.enabling == TEST_ENABLE_QUERIES;
    host->core_features = (VkPhysicalDeviceFeatures){.pipelineStatisticsQuery = by_hand,
                                                     .occlusionQueryPrecise = by_hand};
    host->features_11 = (VkPhysicalDeviceVulkan11Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = &host->features_12,
        .multiview = VK_TRUE};
    host->features_12 = (VkPhysicalDeviceVulkan12Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &host->features_13,
        .timelineSemaphore = VK_TRUE};
    host->features_13 = (VkPhysicalDeviceVulkan13Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .dynamicRendering = VK_TRUE};
    info->pEnabledFeatures = &host->core_features;
    info->pNext = &host->features_11;
    if (!host->options.performance_query)
        return;
    host->performance_features = (VkPhysicalDevicePerformanceQueryFeaturesKHR){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR,
        .performanceCounterQueryPools = VK_TRUE};
    host->features_13.pNext = &host->performance_features;
    info->enabledExtensionCount = 1;
    info->ppEnabledExtensionNames = performance;
}

static void amend(void *user, const work_vk *vk, VkDeviceCreateInfo *info)
{
    test_host *host = user;
    make_plan(host, vk);
    if (host->options.enabling != TEST_ENABLE_NOTHING)
        choose_features(host, info);
    if (host->options.enabling == TEST_ENABLE_REQUIREMENTS) {
        const VkDeviceCreateInfo *amended;
        TEST_OK(gtally_requirements_create, host->adapter, host->plan, &host->requirements);
        TEST_OK(gtally_requirements_apply, host->requirements, info, &amended);
        *info = *amended;
    }
    host->device_info = *info;
    host->device_info.queueCreateInfoCount = 0;
    host->device_info.pQueueCreateInfos = NULL;
}

test_host *test_host_create(test_host_options options)
{
    test_host *host = calloc(1, sizeof *host);
    if (!host) /* an assertion that passes needs a suite, and zoned-work is none */
        ck_abort_msg("out of memory");
    host->options = options;
    pthread_mutex_init(&host->log_lock, NULL);
    const bool bare = options.enabling == TEST_ENABLE_NOTHING;
    host->vk = work_vk_create(&(work_vk_options){.api_version = bare ? VK_API_VERSION_1_1 : 0,
                                                 .bare = bare,
                                                 .every_family = options.every_family,
                                                 .amend = amend,
                                                 .user = host});
    host->compute = work_vk_compute_pipeline(host->vk, NULL, 0);
    return host;
}

void test_host_destroy(test_host *host)
{
    gtally_requirements_destroy(host->requirements);
    gtally_plan_destroy(host->plan);
    gtally_catalog_destroy(host->catalog);
    gtally_adapter_close(host->adapter);
    gtally_context_destroy(host->context);
    work_vk_destroy(host->vk);
    free(host);
}

uint32_t test_host_counter(const test_host *host, const char *name)
{
    uint32_t index = 0;
    while (gtally_plan_counter(host->plan, index) &&
           strcmp(gtally_plan_counter(host->plan, index)->name, name) != 0)
        index++;
    ck_assert_msg(index < gtally_plan_counter_count(host->plan), "the plan lacks %s", name);
    return index;
}

static const uint64_t released = 1;

VkSemaphore test_host_submit_held(test_host *host, VkCommandBuffer commands)
{
    VkSemaphore held = work_vk_create_timeline(host->vk);
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = 1,
        .pWaitSemaphoreValues = &released};
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .pNext = &values,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &held,
                                 .pWaitDstStageMask = &stages,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    WORK_VK_OK(vkQueueSubmit(host->vk->queue, 1, &submit, VK_NULL_HANDLE));
    return held;
}

void test_host_release(test_host *host, VkSemaphore held)
{
    const VkSemaphoreSignalInfo signal = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = held, .value = released};
    WORK_VK_OK(vkSignalSemaphore(host->vk->device, &signal));
}

void test_capture_output(void)
{
    fflush(NULL);
    const int file = open(OUTPUT_FILE, O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    ck_assert_int_ge(file, 0);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    close(file);
}

char *test_captured_output(void)
{
    fflush(NULL);
    return test_read_file(OUTPUT_FILE);
}
