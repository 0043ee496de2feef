/* What the command asks of this run. Any thread. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_REQUEST_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_REQUEST_H

#include "records/inspection.h"
#include "vulkan/inspector_layer/queue.h"

/* With no file it is all events, and no dump. */
const gtally_request *gtally_request_get(void);

typedef enum gtally_timing {
    GTALLY_UNNUMBERED, /* the queue is not in the request */
    GTALLY_BEFORE_RANGE,
    GTALLY_IN_RANGE,
    GTALLY_AFTER_RANGE
} gtally_timing;

/* Of the event that is being visited, or else of the queue's next. */
gtally_timing gtally_request_timing(const gtally_inspected_queue *queue);

/* Tells the command that it has its answers, and may end the program. */
void gtally_request_finish(void);

#endif
