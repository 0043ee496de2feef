/* A host program in the test's own process: a device, a plan for it, and work to measure. A failure
 * here fails the test. */
#ifndef TESTS_SESSION_HOST_H
#define TESTS_SESSION_HOST_H

#include "support/shell.h"
#include "workloads/work_vulkan.h"

#include <gputally/gputally.h>
#include <pthread.h>

typedef enum test_enabling {
    TEST_ENABLE_REQUIREMENTS, /* all that gtally_requirements_apply turns on */
    TEST_ENABLE_QUERIES,      /* statistics and precise occlusion, but no hostQueryReset */
    TEST_ENABLE_NOTHING       /* Vulkan 1.0, with no feature and no extension */
} test_enabling;

typedef struct test_host_options {
    const char *counters;
    test_enabling enabling;
    uint32_t plan_flags;
    uint32_t max_raw_per_pass;
    bool every_family;
    /* Under TEST_ENABLE_QUERIES: also VK_KHR_performance_query, with one pool a command buffer. */
    bool performance_query;
} test_host_options;

typedef struct test_host {
    test_host_options options;
    work_vk *vk;
    VkPipeline compute;
    gtally_context *context;
    gtally_adapter *adapter;
    gtally_catalog *catalog;
    gtally_plan *plan;
    gtally_requirements *requirements;
    VkDeviceCreateInfo device_info; /* but for its queues */

    VkPhysicalDeviceFeatures core_features;
    VkPhysicalDeviceVulkan11Features features_11;
    VkPhysicalDeviceVulkan12Features features_12;
    VkPhysicalDeviceVulkan13Features features_13;
    VkPhysicalDevicePerformanceQueryFeaturesKHR performance_features;

    pthread_mutex_t log_lock;
    char log[1 << 14]; /* the library's warnings and errors, a line each */
} test_host;

/* Choose the driver and its layers first. */
test_host *test_host_create(test_host_options options);
void test_host_destroy(test_host *host);

/* The place of a counter in the plan's values. */
uint32_t test_host_counter(const test_host *host, const char *name);

/* Work that the GPU starts only after test_host_release: a submit that waits for the host. */
VkSemaphore test_host_submit_held(test_host *host, VkCommandBuffer commands);
void test_host_release(test_host *host, VkSemaphore held);

/* Sends this process's stdout and stderr to a file, and then gives all that went there. */
void test_capture_output(void);
char *test_captured_output(void);

/* Calls with a last argument of `&error`, and fails with its message unless it gives GTALLY_OK. */
#define TEST_OK(function, ...) \
    do { \
        gtally_error error_ = {""}; \
        const gtally_status status_ = function(__VA_ARGS__, &error_); \
        if (status_ != GTALLY_OK) \
            ck_abort_msg(#function " gave %d: %s", status_, error_.message); \
    } while (0)

/* The call must give `expected`, with `text` in its message. */
#define TEST_FAILS(expected, text, function, ...) \
    do { \
        gtally_error error_ = {""}; \
        ck_assert_int_eq(function(__VA_ARGS__, &error_), (expected)); \
        test_assert_contains(error_.message, (text)); \
    } while (0)

#endif
