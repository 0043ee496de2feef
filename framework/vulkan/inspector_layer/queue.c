#include "records/replay_guide.h"
#include "vulkan/inspector_layer/hooks.h"
#include "vulkan/inspector_layer/log.h"

static void walk(gtally_inspected_queue *queue, const gtally_inspected_commands *buffer)
{
    for (size_t i = 0; i < buffer->entries.count; i++) {
        const gtally_command_entry *entry = &buffer->entries.items[i];
        if (entry->type == GTALLY_COMMAND_OPEN_LABEL) {
            gtally_label_stack_push(&queue->base.buffer_labels, entry->data);
        } else if (entry->type == GTALLY_COMMAND_CLOSE_LABEL) {
            gtally_label_path_close(&queue->labels);
        } else if (entry->type == GTALLY_COMMAND_SECONDARY) {
            walk(queue, entry->data);
        } else {
            queue->buffer = buffer;
            queue->device->tool->visit(queue, entry);
            queue->event_count += entry->type == GTALLY_COMMAND_EVENT && !queue->is_replayers_own;
        }
    }
}

static void begin_walk(gtally_inspected_queue *queue)
{
    static gtally_replay_guide *guide;
    static bool is_guide_sought;
    gtally_error error;
    if (!is_guide_sought && gtally_replay_guide_load(&guide, &error) != GTALLY_OK)
        gtally_log_note(GTALLY_NOTE_FAILURE, "%s", error.message);
    is_guide_sought = true;
    gtally_frame_ends ends;
    queue->is_replayers_own = !gtally_replay_guide_admit(guide, &ends);
    queue->frames_ended = ends.after;
    queue->labels =
        (gtally_label_path){.outer = &queue->base.own_labels, .inner = &queue->base.buffer_labels};
}

/* Before the driver has the work, which may crash it. */
static void end_walk(const gtally_inspected_queue *queue)
{
    gtally_queue_place_record *record = gtally_log_add(GTALLY_RECORD_QUEUE_PLACE, sizeof *record);
    if (record) {
        record->place = (gtally_queue_place){gtally_process_number(), queue->device->number,
                                             queue->base.number, 0, queue->event_count};
        gtally_record_writer_flush(gtally_log_writer());
    }
}

VkResult gtally_inspect_submit(gtally_queue *base, const gtally_batches *batches, VkFence fence)
{
    gtally_inspected_queue *queue = (gtally_inspected_queue *)base;
    const gtally_tool *tool = queue->device->tool;
    for (uint32_t batch = 0; tool->take_buffer && batch < batches->count; batch++) {
        for (uint32_t i = 0; i < gtally_batch_buffer_count(batches, batch); i++)
            tool->take_buffer(gtally_inspected_commands_of(gtally_batch_buffer(batches, batch, i)));
    }
    if (!tool->visit)
        return gtally_batches_submit(batches, base->handle, fence);
    gtally_lock();
    begin_walk(queue);
    for (uint32_t batch = 0; batch < batches->count; batch++) {
        for (uint32_t i = 0; i < gtally_batch_buffer_count(batches, batch); i++)
            walk(queue, gtally_inspected_commands_of(gtally_batch_buffer(batches, batch, i)));
    }
    end_walk(queue);
    gtally_unlock();

    const VkResult result = gtally_batches_submit(batches, base->handle, fence);
    if (result == VK_SUCCESS && tool->after_submit)
        tool->after_submit(queue);
    /* In place of the present, as in the profiler layer. */
    if (queue->frames_ended)
        queue->device->base.beneath.QueueWaitIdle(base->handle);
    queue->submit++;
    return result;
}
