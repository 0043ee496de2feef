#include "common/gpa/recording.h"

#include <stdlib.h>
#include <string.h>

static VkResult create(const gpa_device *device, uint32_t slot_count, gpa_session copy_of,
                       gpa_recording **recording)
{
    gpa_recording *made = calloc(1, sizeof *made + slot_count * sizeof *made->slots);
    if (!made)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const gpa_session_info info = {.sType = GPA_TYPE_SESSION_INFO, .secondaryCopySource = copy_of};
    const VkResult result =
        device->gpa.CreateGpaSession(device->handle, &info, NULL, &made->session);
    if (result != VK_SUCCESS) {
        free(made);
        return result;
    }
    made->device = device;
    made->slot_count = slot_count;
    atomic_init(&made->references, 1);
    *recording = made;
    return VK_SUCCESS;
}

VkResult gpa_recording_create(const gpa_device *device, uint32_t slot_count,
                              gpa_recording **recording)
{
    return create(device, slot_count, VK_NULL_HANDLE, recording);
}

void gpa_recording_release(gpa_recording *recording)
{
    if (!recording || --recording->references > 0)
        return;
    const gpa_device *device = recording->device;
    device->gpa.DestroyGpaSession(device->handle, recording->session, NULL);
    gpa_recording_release(recording->source);
    free(recording);
}

/* A session that was begun and abandoned cannot be reset, and nor may one that a copy reads. */
static bool make_fresh(gpa_recording **recording)
{
    gpa_recording *old = *recording;
    const gpa_device *device = old->device;
    if (old->state == GPA_FRESH)
        return true;
    if (old->state == GPA_ENDED && old->references == 1 &&
        device->gpa.ResetGpaSession(device->handle, old->session) == VK_SUCCESS) {
        old->state = GPA_FRESH;
        return true;
    }
    if (gpa_recording_create(device, old->slot_count, recording) != VK_SUCCESS) {
        old->state = GPA_ENDED;
        return false;
    }
    gpa_recording_release(old);
    return true;
}

void gpa_recording_begin(gpa_recording **recording, VkCommandBuffer commands)
{
    const bool is_fresh = make_fresh(recording);
    gpa_recording *self = *recording;
    memset(self->slots, 0, self->slot_count * sizeof *self->slots);
    if (is_fresh && self->device->gpa.CmdBeginGpaSession(commands, self->session) == VK_SUCCESS)
        self->state = GPA_BEGUN;
}

void gpa_recording_end(gpa_recording *recording, VkCommandBuffer commands)
{
    if (recording->state == GPA_BEGUN &&
        recording->device->gpa.CmdEndGpaSession(commands, recording->session) == VK_SUCCESS)
        recording->state = GPA_ENDED;
}

VkResult gpa_recording_begin_sample(gpa_recording *recording, VkCommandBuffer commands,
                                    uint32_t slot, const gpa_sample_info *sample)
{
    if (recording->state != GPA_BEGUN)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkResult result = recording->device->gpa.CmdBeginGpaSample(
        commands, recording->session, sample, &recording->slots[slot].sample_id);
    recording->slots[slot].has_sample = result == VK_SUCCESS;
    return result;
}

void gpa_recording_end_sample(gpa_recording *recording, VkCommandBuffer commands, uint32_t slot)
{
    if (recording->slots[slot].has_sample)
        recording->device->gpa.CmdEndGpaSample(commands, recording->session,
                                               recording->slots[slot].sample_id);
}

VkResult gpa_recording_copy(gpa_recording *source, VkCommandBuffer commands, gpa_recording **copy)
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

VkResult gpa_recording_status(const gpa_recording *recording)
{
    const gpa_device *device = recording->device;
    return recording->state == GPA_ENDED
               ? device->gpa.GetGpaSessionStatus(device->handle, recording->session)
               : VK_ERROR_INITIALIZATION_FAILED;
}
