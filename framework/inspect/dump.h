/* Dumping a resource at an event. One run finds the event and the resource, and a second copies. */
#ifndef GTALLY_INSPECT_DUMP_H
#define GTALLY_INSPECT_DUMP_H

#include "inspect/event_log.h"
#include "inspect/formats.h"

enum { GTALLY_EVERY = -1 };

/* With neither `slot` nor `resource`, it is the first thing that the event writes. */
typedef struct gtally_dump_choice {
    uint64_t event;
    bool is_before;
    const gtally_resource_use *slot; /* as gtally_parse_slot fills it in */
    const char *resource;            /* a name or a number */
    int64_t mip, layer;              /* of the image, not the view; or GTALLY_EVERY */
    VkImageAspectFlags aspect;       /* 0: every */
    bool only_first;                 /* of the surfaces that those leave */
} gtally_dump_choice;

/* A surface, or a buffer's range with no aspect and no format. */
typedef struct gtally_dumped_part {
    gtally_surface surface;
    VkImageAspectFlags aspect;
    uint32_t mip, layer;
    uint64_t source_offset; /* in a buffer */
    const void *data;
} gtally_dumped_part;

/* Zeroed, it is empty. */
typedef struct gtally_dumped {
    const gtally_resource_info *resource;
    GTALLY_ARRAY(gtally_dumped_part) parts; /* by aspect, then mip, then layer */

    gtally_event_log log;
    gtally_request *request;
    void *mapping;
} gtally_dumped;

/* Release it even after a failure. */
gtally_status gtally_dump_take(gtally_inspection *inspection, const gtally_dump_choice *choice,
                               gtally_dumped *dumped);
void gtally_dumped_release(gtally_dumped *dumped);

/* The resource and the part of it that a choice names at an event of the log. */
gtally_status gtally_dump_find(const gtally_event_log *log, const gtally_logged_event *event,
                               const gtally_dump_choice *choice, gtally_resource_use *found,
                               gtally_error *error);

#endif
