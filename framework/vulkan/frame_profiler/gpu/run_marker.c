#include "vulkan/frame_profiler/gpu/run_marker.h"

#include "util/error.h"

#include <stdlib.h>
#include <utlist.h>

enum { FINISHED, UNSEEN, WORD_COUNT };

/* What the host leaves in FINISHED. It is not 0, so that the next run shows in UNSEEN. */
enum { SEEN = 1 };

gtally_status gtally_run_markers_open(gtally_run_markers *markers, gtally_query_cache *caches,
                                      gtally_error *error)
{
    const gtally_host_device *device = caches->device;
    const VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    VkEvent event = VK_NULL_HANDLE;
    const gtally_status status = gtally_check_vulkan(
        device->CreateEvent(device->handle, &info, NULL, &event), "make an event", error);
    if (status == GTALLY_OK)
        *markers = (gtally_run_markers){.caches = caches,
                                        .copy_buffer = (PFN_vkCmdCopyBuffer)device->get_proc_addr(
                                            device->handle, "vkCmdCopyBuffer"),
                                        .never_set = event,
                                        .last_stamp = SEEN};
    return status;
}

void gtally_run_markers_close(gtally_run_markers *markers)
{
    if (!markers->caches)
        return;
    const gtally_host_device *device = markers->caches->device;
    for (uint32_t family = 0; family < device->family_count; family++) {
        for (gtally_run_marker *marker; (marker = markers->free_lists[family]);) {
            markers->free_lists[family] = marker->next_free;
            gtally_readback_release(&markers->caches[family].readback, &marker->words);
            free(marker);
        }
    }
    device->DestroyEvent(device->handle, markers->never_set, NULL);
    markers->caches = NULL;
}

static uint32_t load(const gtally_run_marker *marker, int word)
{
    return __atomic_load_n((uint32_t *)marker->words.bytes + word, __ATOMIC_SEQ_CST);
}

static void mark_seen(const gtally_run_marker *marker)
{
    uint32_t *words = (uint32_t *)marker->words.bytes;
    __atomic_store_n(&words[FINISHED], SEEN, __ATOMIC_RELEASE);
    __atomic_store_n(&words[UNSEEN], 0, __ATOMIC_SEQ_CST);
}

static gtally_status add_free_marker(gtally_run_markers *markers, uint32_t family,
                                     gtally_error *error)
{
    gtally_run_marker *marker = calloc(1, sizeof *marker);
    if (!marker)
        return GTALLY_FAIL_MEMORY(error);
    const VkResult result = gtally_readback_take(&markers->caches[family].readback,
                                                 WORD_COUNT * sizeof(uint32_t), &marker->words);
    if (result == VK_SUCCESS)
        markers->free_lists[family] = marker;
    else
        free(marker);
    return gtally_check_vulkan(result, "make a buffer for results", error);
}

gtally_status gtally_run_markers_take(gtally_run_markers *markers, uint32_t family,
                                      gtally_run_marker **marker, gtally_error *error)
{
    const gtally_status status =
        markers->free_lists[family] ? GTALLY_OK : add_free_marker(markers, family, error);
    gtally_run_marker *taken = markers->free_lists[family];
    if (!taken)
        return status;
    markers->free_lists[family] = taken->next_free;
    markers->last_stamp = markers->last_stamp == UINT32_MAX ? SEEN + 1 : markers->last_stamp + 1;
    taken->stamp = markers->last_stamp;
    mark_seen(taken);
    *marker = taken;
    return GTALLY_OK;
}

void gtally_run_markers_give(gtally_run_markers *markers, uint32_t family,
                             gtally_run_marker *marker)
{
    LL_PREPEND2(markers->free_lists[family], marker, next_free);
}

gtally_missing gtally_run_markers_failure(const gtally_run_markers *markers)
{
    const gtally_host_device *device = markers->caches->device;
    const VkResult result = device->GetEventStatus(device->handle, markers->never_set);
    return result >= 0 ? GTALLY_PRESENT
                       : gtally_missing_from_status(gtally_status_from_vulkan(result));
}

static void cmd_barrier(const gtally_run_markers *markers, VkCommandBuffer commands,
                        VkPipelineStageFlags earlier_stages, bool for_host)
{
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT |
                         (for_host ? VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT : 0)};
    markers->caches->device->CmdPipelineBarrier(commands, earlier_stages,
                                                VK_PIPELINE_STAGE_TRANSFER_BIT |
                                                    (for_host ? VK_PIPELINE_STAGE_HOST_BIT : 0),
                                                0, 1, &barrier, 0, NULL, 0, NULL);
}

void gtally_run_marker_cmd_before(const gtally_run_markers *markers,
                                  const gtally_run_marker *marker, VkCommandBuffer commands)
{
    const VkBufferCopy shift = {.srcOffset = marker->words.offset,
                                .dstOffset = marker->words.offset + UNSEEN * sizeof(uint32_t),
                                .size = sizeof(uint32_t)};
    cmd_barrier(markers, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, false);
    markers->copy_buffer(commands, marker->words.buffer, marker->words.buffer, 1, &shift);
}

void gtally_run_marker_cmd_after(const gtally_run_markers *markers, const gtally_run_marker *marker,
                                 VkCommandBuffer commands)
{
    cmd_barrier(markers, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, true);
    markers->caches->device->CmdUpdateBuffer(commands, marker->words.buffer, marker->words.offset,
                                             sizeof marker->stamp, &marker->stamp);
    cmd_barrier(markers, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, true);
}

gtally_run_news gtally_run_marker_take_news(const gtally_run_marker *marker)
{
    const uint32_t finished = load(marker, FINISHED);
    if (finished == SEEN)
        return GTALLY_NOT_RUN;
    const uint32_t unseen = load(marker, UNSEEN);
    mark_seen(marker);
    if (finished != marker->stamp)
        return GTALLY_OTHER_RAN;
    return unseen == marker->stamp ? GTALLY_RAN_AGAIN : GTALLY_RAN;
}

bool gtally_run_marker_is_overtaken(const gtally_run_marker *marker)
{
    return load(marker, UNSEEN) != 0;
}
