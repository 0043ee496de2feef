#include "inspect/layer/request.h"

#include "inspect/layer/log.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const gtally_request *request = &(const gtally_request){.last_event = UINT64_MAX};

__attribute__((constructor)) static void map_request(void)
{
    const char *folder = gtally_log_folder();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" GTALLY_REQUEST_FILE, folder ? folder : "");
    const int file = folder ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    struct stat facts;
    if (file < 0)
        return;
    if (fstat(file, &facts) == 0 && (size_t)facts.st_size >= sizeof *request) {
        const void *mapped = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (mapped != MAP_FAILED)
            request = mapped;
    }
    close(file);
}

const gtally_request *gtally_request_get(void)
{
    return request;
}

gtally_timing gtally_request_timing(const gtally_queue *queue)
{
    for (uint32_t i = 0; i < request->queue_count; i++) {
        const gtally_queue_place *place = &request->queues[i];
        if (place->process != gtally_process_number() || place->device != queue->device->number ||
            place->queue != queue->number)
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
