#include "common/gpa/session.h"

#include <stdlib.h>
#include <string.h>

static VkResult create(const gpa_dispatch *device, uint32_t slot_count, gpa_session_handle copy_of,
                       gpa_tracked_session **tracked)
{
    if (!gpa_budget_take(device->session_megabytes, GPA_SESSION_MEGABYTES))
        return VK_ERROR_TOO_MANY_OBJECTS;
    gpa_tracked_session *made = calloc(1, sizeof *made + slot_count * sizeof *made->slots);
    const gpa_session_info info = {.sType = GPA_TYPE_SESSION_INFO, .secondaryCopySource = copy_of};
    const VkResult result =
        made ? device->gpa.CreateGpaSession(device->handle, &info, NULL, &made->session)
             : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        device->session_megabytes->used -= GPA_SESSION_MEGABYTES;
        free(made);
        return result;
    }
    made->device = device;
    made->slot_count = slot_count;
    atomic_init(&made->references, 1);
    *tracked = made;
    return VK_SUCCESS;
}

VkResult gpa_session_create(const gpa_dispatch *device, uint32_t slot_count,
                            gpa_tracked_session **tracked)
{
    return create(device, slot_count, VK_NULL_HANDLE, tracked);
}

void gpa_session_release(gpa_tracked_session *tracked)
{
    if (!tracked || --tracked->references > 0)
        return;
    const gpa_dispatch *device = tracked->device;
    device->gpa.DestroyGpaSession(device->handle, tracked->session, NULL);
    device->session_megabytes->used -= GPA_SESSION_MEGABYTES;
    gpa_session_release(tracked->source);
    free(tracked);
}

/* A session that was begun and abandoned cannot be reset, and nor may one that a copy reads. */
static bool reset_or_replace(gpa_tracked_session **tracked)
{
    gpa_tracked_session *old = *tracked;
    const gpa_dispatch *device = old->device;
    if (old->state == GPA_FRESH)
        return true;
    if (old->state == GPA_ENDED && old->references == 1 &&
        device->gpa.ResetGpaSession(device->handle, old->session) == VK_SUCCESS) {
        old->state = GPA_FRESH;
        return true;
    }
    /* The old one is about to go, or counts until its copies do. */
    device->session_megabytes->used -= GPA_SESSION_MEGABYTES;
    const VkResult result = gpa_session_create(device, old->slot_count, tracked);
    device->session_megabytes->used += GPA_SESSION_MEGABYTES;
    if (result != VK_SUCCESS) {
        old->state = GPA_ENDED;
        return false;
    }
    gpa_session_release(old);
    return true;
}

void gpa_session_begin(gpa_tracked_session **tracked, VkCommandBuffer commands)
{
    const bool is_fresh = reset_or_replace(tracked);
    gpa_tracked_session *self = *tracked;
    memset(self->slots, 0, self->slot_count * sizeof *self->slots);
    if (is_fresh && self->device->gpa.CmdBeginGpaSession(commands, self->session) == VK_SUCCESS)
        self->state = GPA_BEGUN;
}

void gpa_session_end(gpa_tracked_session *tracked, VkCommandBuffer commands)
{
    if (tracked->state == GPA_BEGUN &&
        tracked->device->gpa.CmdEndGpaSession(commands, tracked->session) == VK_SUCCESS)
        tracked->state = GPA_ENDED;
}

VkResult gpa_session_begin_sample(gpa_tracked_session *tracked, VkCommandBuffer commands,
                                  uint32_t slot, const gpa_sample_info *sample)
{
    if (tracked->state != GPA_BEGUN)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkResult result = tracked->device->gpa.CmdBeginGpaSample(
        commands, tracked->session, sample, &tracked->slots[slot].sample_id);
    tracked->slots[slot].has_sample = result == VK_SUCCESS;
    return result;
}

void gpa_session_end_sample(gpa_tracked_session *tracked, VkCommandBuffer commands, uint32_t slot)
{
    if (tracked->slots[slot].has_sample)
        tracked->device->gpa.CmdEndGpaSample(commands, tracked->session,
                                             tracked->slots[slot].sample_id);
}

VkResult gpa_session_copy(gpa_tracked_session *source, VkCommandBuffer commands,
                          gpa_tracked_session **copy)
{
    if (source->state != GPA_ENDED)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkResult result = create(source->device, source->slot_count, source->session, copy);
    if (result != VK_SUCCESS)
        return result;
    source->references++;
    (*copy)->source = source;
    (*copy)->state = GPA_ENDED;
    memcpy((*copy)->slots, source->slots, source->slot_count * sizeof *source->slots);
    source->device->gpa.CmdCopyGpaSessionResults(commands, (*copy)->session);
    return VK_SUCCESS;
}

VkResult gpa_session_status(const gpa_tracked_session *tracked)
{
    const gpa_dispatch *device = tracked->device;
    return tracked->state == GPA_ENDED
               ? device->gpa.GetGpaSessionStatus(device->handle, tracked->session)
               : VK_ERROR_INITIALIZATION_FAILED;
}
