/* A GPA session with what the driver does not keep: whether it can be reset, which sample each slot
 * of a pool has, and which copies still read it. One thread at a time, but a session and its copies
 * may be on different threads. */
#ifndef GTALLY_AMD_GPA_SESSION_H
#define GTALLY_AMD_GPA_SESSION_H

#include "common/gpa/budget.h"
#include "common/gpa/extension.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct gpa_dispatch {
    VkDevice handle;
    gpa_functions gpa;
    gpa_budget *session_megabytes;
} gpa_dispatch;

typedef struct gpa_slot {
    uint32_t sample_id;
    bool has_sample;
    bool is_over_budget; /* why it has none */
} gpa_slot;

typedef enum gpa_state { GPA_FRESH, GPA_BEGUN, GPA_ENDED } gpa_state;

typedef struct gpa_tracked_session {
    const gpa_dispatch *device;
    gpa_session_handle session;
    gpa_state state;
    /* A copy needs its source to stay as it is, so it holds a reference. */
    atomic_uint references;
    struct gpa_tracked_session *source;
    uint32_t slot_count;
    gpa_slot slots[];
} gpa_tracked_session;

/* This and gpa_session_copy give VK_ERROR_TOO_MANY_OBJECTS when the budget is used up. */
VkResult gpa_session_create(const gpa_dispatch *device, uint32_t slot_count,
                            gpa_tracked_session **tracked);
void gpa_session_release(gpa_tracked_session *tracked);

/* Starts over, in a new session if the old one cannot be reset. If that fails, no slot gets a
 * sample. */
void gpa_session_begin(gpa_tracked_session **tracked, VkCommandBuffer commands);
void gpa_session_end(gpa_tracked_session *tracked, VkCommandBuffer commands);

VkResult gpa_session_begin_sample(gpa_tracked_session *tracked, VkCommandBuffer commands,
                                  uint32_t slot, const gpa_sample_info *sample);
void gpa_session_end_sample(gpa_tracked_session *tracked, VkCommandBuffer commands, uint32_t slot);

/* Records a copy of the results that a secondary command buffer has just left in `source`. */
VkResult gpa_session_copy(gpa_tracked_session *source, VkCommandBuffer commands,
                          gpa_tracked_session **copy);

/* VK_SUCCESS once the results can be read. The driver gives stale ones without a word before. */
VkResult gpa_session_status(const gpa_tracked_session *tracked);

#endif
