/* Follows the Vulkan calls of the sampler under check, for the mistakes that give wrong numbers or
 * hang a GPU. It needs no validation layer, and keeps a call that would hang from the driver. Its
 * state is the process's, for one thread. */
#ifndef GTALLY_PLUGIN_CHECK_RANGES_INTERCEPTION_H
#define GTALLY_PLUGIN_CHECK_RANGES_INTERCEPTION_H

#include <gputally/abi/range.h>
#include <stdbool.h>

/* What the host is doing, which it keeps up to date. */
typedef struct gtally_host_state {
    VkDevice device;
    const VkDeviceCreateInfo *enabled;
    uint32_t query_type; /* that the sampler declares */
    bool may_wait;       /* in `open` and `close` */
    bool is_recording;   /* the command buffer with the samples */
    bool is_in_render_pass;
} gtally_host_state;

extern gtally_host_state gtally_intercepted;

/* For a gtally_range_config. */
PFN_vkVoidFunction VKAPI_CALL gtally_intercepting_proc_addr(VkDevice device, const char *name);

/* The host begins a command buffer with samples, and is about to submit it. */
void gtally_intercept_recording(void);
void gtally_intercept_submit(void);

/* Once every sampler is closed: what they have not destroyed is a mistake. */
void gtally_intercept_leaks(void);

/* The first mistake, or NULL. */
const char *gtally_intercepted_mistake(void);

#endif
