#include "vulkan/inspector_layer/request.h"
#include "vulkan/inspector_layer/resources/tracking.h"

#include <stdlib.h>

void *gtally_track(const gtally_inspected_device *device, gtally_object_kind kind, uint64_t handle,
                   size_t bytes)
{
    gtally_untrack(device, kind, handle);
    void *object = calloc(1, bytes);
    if (gtally_log_memory(
            object &&
            gtally_handle_map_put(&gtally_tracking_of(device)->objects[kind], handle, object)))
        return object;
    free(object);
    return NULL;
}

void gtally_untrack(const gtally_inspected_device *device, gtally_object_kind kind, uint64_t handle)
{
    free(gtally_handle_map_take(&gtally_tracking_of(device)->objects[kind], handle));
}

void *gtally_allocate_lasting(const gtally_inspected_device *device, size_t bytes)
{
    gtally_lock();
    void *memory = gtally_arena_allocate(&gtally_tracking_of(device)->lasting, 1, bytes);
    gtally_unlock();
    gtally_log_memory(memory);
    return memory;
}

void gtally_add_note(gtally_inspected_commands *buffer, gtally_note note)
{
    gtally_note *kept = gtally_commands_allocate(buffer, sizeof note);
    if (kept) {
        *kept = note;
        gtally_commands_add(buffer,
                            (gtally_command_entry){.type = GTALLY_COMMAND_NOTE, .data = kept});
    }
}

bool gtally_tracking_start(gtally_inspected_device *device)
{
    gtally_tracking *tracking = device->tool_state = calloc(1, sizeof *tracking);
    if (tracking && (tracking->queues = gtally_bindings_create(device)))
        return true;
    free(tracking);
    return false;
}

void gtally_tracking_stop(gtally_inspected_device *device)
{
    gtally_tracking *tracking = gtally_tracking_of(device);
    gtally_objects_forget(device);
    for (int kind = 0; kind < GTALLY_OBJECT_KINDS; kind++)
        gtally_handle_map_clear(&tracking->objects[kind], free);
    gtally_handle_map_clear(&tracking->occurrences, NULL);
    free(tracking->addressed.items);
    gtally_bindings_destroy(device, tracking->queues);
    gtally_arena_release(&tracking->lasting);
    free(tracking);
}

bool gtally_tracking_before_event(gtally_inspected_commands *buffer, gtally_command_entry *event)
{
    gtally_handle_map *counts = &gtally_tracking_of(buffer->device)->occurrences;
    const uint64_t key = event->fingerprint | 1;
    if (gtally_request_get()->follows_layouts) {
        gtally_lock();
        event->data = gtally_handle_map_find(counts, key);
        gtally_log_memory(gtally_handle_map_put(counts, key, (void *)((uintptr_t)event->data + 1)));
        gtally_unlock();
    }
    return true;
}

static void after_submit(gtally_inspected_queue *queue)
{
    if (gtally_request_timing(queue) == GTALLY_AFTER_RANGE)
        gtally_request_finish();
}

const gtally_tool gtally_resources_tool = {
    .name = "resources",
    .hooks = (const gtally_hook *const[]){GTALLY_TRACKING_HOOKS, NULL},
    .api_version = VK_API_VERSION_1_1,
    .start_device = gtally_tracking_start,
    .stop_device = gtally_tracking_stop,
    .take_shader = gtally_reflect_uses,
    .before_event = gtally_tracking_before_event,
    .visit = gtally_tracking_visit,
    .after_submit = after_submit,
};
