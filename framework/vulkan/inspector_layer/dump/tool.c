#include "vulkan/inspector_layer/dump/dumping.h"
#include "vulkan/inspector_layer/folder.h"
#include "vulkan/inspector_layer/request.h"
#include "vulkan/layer_common/offers.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void prepare_device(gtally_inspected_device *device)
{
    static const gtally_need predicates = {
        .extension = VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME,
        .feature_name = "conditionalRendering",
        .feature = {
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT,
            sizeof(VkPhysicalDeviceConditionalRenderingFeaturesEXT),
            offsetof(VkPhysicalDeviceConditionalRenderingFeaturesEXT, conditionalRendering)}};
    if (gtally_driver_has_extension(device->base.vulkan.physical_device, predicates.extension))
        gtally_device_need(device, &predicates);
}

static bool start_device(gtally_inspected_device *device)
{
    gtally_dumping *dumping = calloc(1, sizeof *dumping);
    if (!dumping || !gtally_tracking_start(device)) {
        free(dumping);
        return false;
    }
    gtally_tracking_of(device)->dumping = dumping;
    gtally_underlay_creation(device);
    gtally_underlay_passes(device);
    return true;
}

static void stop_device(gtally_inspected_device *device)
{
    gtally_dumping *dumping = gtally_dumping_of(device);
    gtally_dump_copy_release(device);
    gtally_mapped_buffer_destroy(&device->base.allocator, &dumping->predicate);
    gtally_handle_map_clear(&dumping->resumers, free);
    free(dumping);
    gtally_tracking_stop(device);
}

void gtally_dump_fail(const gtally_inspected_device *device, const char *problem)
{
    gtally_error *kept = &gtally_dumping_of(device)->problem;
    gtally_lock();
    if (!*kept->message)
        snprintf(kept->message, sizeof kept->message, "%s", problem);
    gtally_unlock();
}

static bool is_site(const gtally_inspected_device *device, const gtally_command_entry *event)
{
    const gtally_request *request = gtally_request_get();
    return event->fingerprint == request->site.fingerprint &&
           (uintptr_t)event->data == request->site.occurrence &&
           request->queues[0].process == gtally_process_number() &&
           request->queues[0].device == device->number;
}

static bool before_event(gtally_inspected_commands *buffer, gtally_command_entry *event)
{
    gtally_tracking_before_event(buffer, event);
    if (gtally_request_get()->is_before && is_site(buffer->device, event))
        gtally_dump_here(buffer);
    gtally_dump_approach(buffer, event);
    return true;
}

static void after_event(gtally_inspected_commands *buffer, const gtally_command_entry *event)
{
    if (!gtally_request_get()->is_before && is_site(buffer->device, event))
        gtally_dump_here(buffer);
}

static void fail_for_repeat(const gtally_inspected_device *device)
{
    gtally_dump_fail(device,
                     "its command runs more than once in one submit, and these runs cannot be told "
                     "apart; dump at an event outside that command buffer");
}

static void run_site(gtally_inspected_queue *queue, bool is_wanted)
{
    const gtally_inspected_device *device = queue->device;
    gtally_dumping *dumping = gtally_dumping_of(device);
    const bool is_repeat = dumping->latest_run == queue->submit + 1;
    dumping->latest_run = queue->submit + 1;
    if (dumping->is_awaited) {
        /* This run would overwrite the bytes. */
        gtally_unlock();
        gtally_await_done();
        gtally_lock();
    } else if (is_repeat && (dumping->is_submitted || (is_wanted && dumping->predicate.handle))) {
        fail_for_repeat(device);
    }
    if (is_wanted && dumping->predicate.handle) {
        /* An earlier run may be in flight, and must draw all. */
        if (queue->buffer->base.usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)
            device->base.beneath.QueueWaitIdle(queue->base.handle);
        *(uint32_t *)dumping->predicate.data = 1;
    }
    dumping->is_submitted |= is_wanted;
}

static void visit(gtally_inspected_queue *queue, const gtally_command_entry *entry)
{
    gtally_tracking_visit(queue, entry);
    if (entry->type == GTALLY_COMMAND_EVENT && is_site(queue->device, entry))
        run_site(queue,
                 !queue->is_replayers_own && gtally_request_timing(queue) == GTALLY_IN_RANGE);
}

static void save(gtally_inspected_device *device)
{
    const gtally_dumping *dumping = gtally_dumping_of(device);
    const size_t bytes = gtally_request_get()->dump_bytes;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" GTALLY_DUMP_FILE, gtally_folder_path());
    FILE *file = fopen(path, "wbe");
    const bool is_written = file && fwrite(dumping->bytes.data, 1, bytes, file) == bytes;
    if ((file && fclose(file) != 0) || !is_written)
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "cannot write %s: %s; set TMPDIR to a folder with room", path,
                        strerror(errno));
    if (dumping->predicate.handle)
        *(uint32_t *)dumping->predicate.data = 0;
    gtally_request_finish();
}

static void after_submit(gtally_inspected_queue *queue)
{
    gtally_dumping *dumping = gtally_dumping_of(queue->device);
    if (gtally_request_timing(queue) != GTALLY_AFTER_RANGE || dumping->is_awaited)
        return;
    dumping->is_awaited = true;
    if (dumping->is_submitted && *dumping->problem.message)
        gtally_log_note(GTALLY_NOTE_FAILURE, "%s", dumping->problem.message);
    if (dumping->is_submitted && !*dumping->problem.message && dumping->bytes.handle)
        gtally_when_done(queue, save);
    else
        gtally_request_finish();
}

const gtally_tool gtally_dump_tool = {
    .name = "dump",
    .hooks = (const gtally_hook *const[]){GTALLY_TRACKING_HOOKS, gtally_dump_pass_hooks, NULL},
    .api_version = VK_API_VERSION_1_1,
    .prepare_device = prepare_device,
    .start_device = start_device,
    .stop_device = stop_device,
    .take_shader = gtally_reflect_uses,
    .before_event = before_event,
    .after_event = after_event,
    .visit = visit,
    .after_submit = after_submit,
};
