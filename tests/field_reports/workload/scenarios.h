/* The programs of the field reports. Each dispatch's size tells the tests which one it was. */
#ifndef TESTS_FIELD_REPORTS_WORKLOAD_SCENARIOS_H
#define TESTS_FIELD_REPORTS_WORKLOAD_SCENARIOS_H

#include "workloads/test_vulkan.h"

/* An ended command buffer for the first queue: `count` dispatches of 1, 2, 3... workgroups. With no
 * pipeline it makes one. */
VkCommandBuffer record_dispatches(test_vk *vk, VkPipeline pipeline, VkCommandBufferUsageFlags usage,
                                  uint32_t count);

/* Each makes a device, works, and gives the device back. */

/* submits.c */
test_vk *ten_dispatches(void);
test_vk *exit_abruptly(void);
test_vk *on_second_adapter(void);
test_vk *in_german(void);
test_vk *resubmit(void);
test_vk *free_secondary_first(void);
test_vk *hold_back(void);

/* frames.c */
test_vk *twelve_frames(void);
test_vk *frames_for_three_seconds(void);

/* queues.c */
test_vk *on_two_queues_at_once(void);
test_vk *on_flagged_queue(void);
test_vk *on_flagged_twin(void);
test_vk *on_every_family(void);

/* rendering.c */
test_vk *multiview_with_gap(void);
test_vk *inside_own_query(void);
test_vk *suspend_and_resume(void);
test_vk *repeat_secondary_in_pass(void);
test_vk *awkward_labels(void);

/* Submits a buffer that cannot start before release_gate. */
void submit_behind_gate(VkQueue queue, VkCommandBuffer commands, VkSemaphore gate);
void release_gate(const test_vk *vk, VkSemaphore gate);

#endif
