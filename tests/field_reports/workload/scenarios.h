/* The programs of the field reports. Each dispatch's size tells the tests which one it was. */
#ifndef TESTS_FIELD_REPORTS_WORKLOAD_SCENARIOS_H
#define TESTS_FIELD_REPORTS_WORKLOAD_SCENARIOS_H

#include "workloads/work_vulkan.h"

/* An ended command buffer for the first queue: `count` dispatches of 1, 2, 3... workgroups. With no
 * pipeline it makes one. */
VkCommandBuffer record_dispatches(work_vk *vk, VkPipeline pipeline, VkCommandBufferUsageFlags usage,
                                  uint32_t count);

/* Each makes a device, works, and gives the device back. */

/* submits.c */
work_vk *ten_dispatches(void);
work_vk *exit_abruptly(void);
work_vk *on_second_adapter(void);
work_vk *in_german(void);
work_vk *resubmit(void);
work_vk *free_secondary_first(void);
work_vk *hold_back(void);

/* frames.c */
work_vk *twelve_frames(void);
work_vk *frames_for_three_seconds(void);

/* queues.c */
work_vk *on_two_queues_at_once(void);
work_vk *on_flagged_queue(void);
work_vk *on_flagged_twin(void);
work_vk *on_every_family(void);

/* rendering.c */
work_vk *multiview_with_gap(void);
work_vk *inside_own_query(void);
work_vk *suspend_and_resume(void);
work_vk *repeat_secondary_in_pass(void);
work_vk *awkward_labels(void);

/* Submits a buffer that cannot start before release_gate. */
void submit_behind_gate(VkQueue queue, VkCommandBuffer commands, VkSemaphore gate);
void release_gate(const work_vk *vk, VkSemaphore gate);

#endif
