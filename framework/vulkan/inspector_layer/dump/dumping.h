/* The dump tool: copies one resource out at one event, which an earlier run has located.
 *
 * The copy is recorded beside the event's command, so it runs each time that does; the bytes are
 * kept from the one submit that matters. Vulkan allows no copy inside a render pass, so the pass is
 * ended and begun again. Where that cannot be done on the spot, the copy waits for the end of the
 * subpass or secondary buffer, and conditional rendering leaves out the draws between. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_DUMP_DUMPING_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_DUMP_DUMPING_H

#include "vulkan/inspector_layer/own_memory.h"
#include "vulkan/inspector_layer/resources/tracking.h"

typedef struct gtally_dumping {
    gtally_handle_map resumers; /* by VkRenderPass */

    /* Under the lock. */
    gtally_mapped_buffer bytes;
    gtally_mapped_buffer predicate; /* not 0: the draws after the event are left out */
    VkImage resolved;
    VkDeviceMemory resolved_memory;
    gtally_error problem; /* why the copy, as recorded, is of no use; or empty */
    uint64_t latest_run;  /* the submit that last ran the command, from 1 */
    bool is_submitted;
    bool is_awaited;
} gtally_dumping;

static inline gtally_dumping *gtally_dumping_of(const gtally_inspected_device *device)
{
    return gtally_tracking_of(device)->dumping;
}

/* Says why there can be no dump, should this be the recording that matters. */
void gtally_dump_fail(const gtally_inspected_device *device, const char *problem);

/* Records the copy. Outside any render pass. */
void gtally_dump_copy(const gtally_inspected_commands *buffer);
void gtally_dump_copy_release(const gtally_inspected_device *device);

/* Takes the dump at this place in the recording, inside a pass or not. */
void gtally_dump_here(gtally_inspected_commands *buffer);

/* Before each event. */
void gtally_dump_approach(gtally_inspected_commands *buffer, const gtally_command_entry *event);

/* Puts a function of the tool's between the rest of the layer and the driver. */
#define GTALLY_UNDERLAY(device, name) \
    do { \
        if ((device)->base.beneath.name && (device)->next.name == (device)->base.beneath.name) \
            (device)->next.name = under_##name; \
        if ((device)->base.beneath.name) \
            (device)->base.beneath.name = under_##name; \
    } while (0)

/* Makes resources copyable, and passes keep what they draw. */
void gtally_underlay_creation(gtally_inspected_device *device);
void gtally_underlay_passes(gtally_inspected_device *device);

static inline VkAttachmentStoreOp gtally_storing(VkAttachmentStoreOp operation)
{
    return operation == VK_ATTACHMENT_STORE_OP_DONT_CARE ? VK_ATTACHMENT_STORE_OP_STORE : operation;
}

/* A pass like the program's that carries on where that left off. */
typedef struct gtally_resumer {
    VkRenderPass handle;
    uint32_t subpass_count;
    bool is_multiview;
} gtally_resumer;

extern const gtally_hook gtally_dump_pass_hooks[];
extern const gtally_tool gtally_dump_tool;

#endif
