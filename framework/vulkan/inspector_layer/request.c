#include "vulkan/inspector_layer/request.h"

#include "vulkan/inspector_layer/folder.h"
#include "vulkan/inspector_layer/log.h"

static const gtally_request *request = &(const gtally_request){.last_event = UINT64_MAX};

__attribute__((constructor)) static void map_request(void)
{
    const gtally_request *mapped = gtally_folder_map(GTALLY_REQUEST_FILE, sizeof *mapped);
    if (mapped)
        request = mapped;
}

const gtally_request *gtally_request_get(void)
{
    return request;
}

gtally_timing gtally_request_timing(const gtally_inspected_queue *queue)
{
    for (uint32_t i = 0; i < request->queue_count; i++) {
        const gtally_queue_place *place = &request->queues[i];
        if (place->process != gtally_process_number() || place->device != queue->device->number ||
            place->queue != queue->base.number)
            continue;
        const uint64_t number = place->first_event + queue->event_count;
        return number < request->first_event   ? GTALLY_BEFORE_RANGE
               : number <= request->last_event ? GTALLY_IN_RANGE
                                               : GTALLY_AFTER_RANGE;
    }
    return GTALLY_UNNUMBERED;
}

void gtally_request_finish(void)
{
    gtally_lock();
    if (gtally_log_writer())
        gtally_record_writer_set_window_closed(gtally_log_writer(), true);
    gtally_unlock();
}
