/* One GPA session, and which of its samples each slot of a pool has. One thread at a time, but a
 * recording and its copies may be on different threads. */
#ifndef GTALLY_AMD_GPA_RECORDING_H
#define GTALLY_AMD_GPA_RECORDING_H

#include "common/gpa/extension.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct gpa_device {
    VkDevice handle;
    gpa_functions gpa;
} gpa_device;

typedef struct gpa_slot {
    uint32_t sample_id;
    bool has_sample;
} gpa_slot;

typedef enum gpa_state { GPA_FRESH, GPA_BEGUN, GPA_ENDED } gpa_state;

typedef struct gpa_recording {
    const gpa_device *device;
    gpa_session session;
    gpa_state state;
    /* A copy needs its source to stay as it is, so it holds a reference. */
    atomic_uint references;
    struct gpa_recording *source;
    uint32_t slot_count;
    gpa_slot slots[];
} gpa_recording;

VkResult gpa_recording_create(const gpa_device *device, uint32_t slot_count,
                              gpa_recording **recording);
void gpa_recording_release(gpa_recording *recording);

/* Starts over, in a new recording if the old one cannot be reset. If that fails, no slot gets a
 * sample. */
void gpa_recording_begin(gpa_recording **recording, VkCommandBuffer commands);
void gpa_recording_end(gpa_recording *recording, VkCommandBuffer commands);

VkResult gpa_recording_begin_sample(gpa_recording *recording, VkCommandBuffer commands,
                                    uint32_t slot, const gpa_sample_info *sample);
void gpa_recording_end_sample(gpa_recording *recording, VkCommandBuffer commands, uint32_t slot);

/* Records a copy of the results that a secondary command buffer has just left in `source`. */
VkResult gpa_recording_copy(gpa_recording *source, VkCommandBuffer commands, gpa_recording **copy);

/* VK_SUCCESS once the results can be read. The driver gives stale ones without a word before. */
VkResult gpa_recording_status(const gpa_recording *recording);

#endif
