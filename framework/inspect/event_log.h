/* The events of a run under the resources tool, and the resources that they use. */
#ifndef GTALLY_INSPECT_EVENT_LOG_H
#define GTALLY_INSPECT_EVENT_LOG_H

#include "inspect/inspection.h"
#include "util/arena.h"

typedef struct gtally_logged_resource {
    gtally_resource_info facts;
    uint32_t device;
    uint64_t made, destroyed; /* how many records of its process came before each */
} gtally_logged_resource;

typedef struct gtally_logged_event {
    gtally_event_resources facts;
    const gtally_queue_place *queue; /* the inspection's, until its next run */
    gtally_site site;
    uint64_t moment; /* how many records of its process came before it */
} gtally_logged_event;

typedef struct gtally_logged_layout {
    gtally_layout_record change;
    uint64_t moment; /* that of the event which made it, if one did */
} gtally_logged_layout;

typedef struct gtally_logged_process {
    GTALLY_ARRAY(gtally_logged_resource *) resources; /* by number */
    GTALLY_ARRAY(gtally_logged_layout) layouts;
} gtally_logged_process;

/* Zeroed, it is empty. */
typedef struct gtally_event_log {
    gtally_arena arena;
    GTALLY_ARRAY(gtally_logged_event) events; /* by number */
    GTALLY_ARRAY(gtally_logged_process) processes;
} gtally_event_log;

/* Of the inspection's latest run. Release it even after a failure. */
gtally_status gtally_event_log_read(gtally_inspection *inspection, gtally_event_range range,
                                    gtally_event_log *log);
void gtally_event_log_release(gtally_event_log *log);

/* How `dump --binding` names a use: "0.2", "0.2.7", "color0", "index". */
typedef struct gtally_slot_name {
    char text[48];
} gtally_slot_name;

gtally_slot_name gtally_slot_name_of(const gtally_resource_use *use);

/* Sets the role, set, binding and index; a descriptor has the first role. "color" is "color0". */
gtally_status gtally_parse_slot(const char *text, gtally_resource_use *slot, gtally_error *error);

bool gtally_is_descriptor(gtally_role role);

#endif
