/* Puts a file's event records in order: by submit, then by queue, then by start.
 *
 * It keeps only the earliest of each block of records, and reads a block when that one's turn has
 * come. So memory grows only with how far records are from their places, and not for a few strays.
 */
#ifndef GTALLY_RUN_IMPORT_EVENT_ORDER_H
#define GTALLY_RUN_IMPORT_EVENT_ORDER_H

#include "records/reader.h"

/* Zeroed, it is empty. */
typedef struct gtally_event_order {
    GTALLY_ARRAY(struct gtally_event_block) blocks;
    size_t read_blocks;
    GTALLY_ARRAY(struct gtally_held_event *) heap;
    struct gtally_held_event *given;
    bool lacks_memory;
} gtally_event_order;

/* For each event record of the file in turn, with its offset. */
void gtally_event_order_add(gtally_event_order *order, const gtally_reported_record *record,
                            uint64_t offset);

/* After those. The record lasts until the next call. NULL at the end, if memory has run out, or if
 * the file has a problem. */
const gtally_reported_record *gtally_event_order_next(gtally_event_order *order,
                                                      gtally_record_file *file);

void gtally_event_order_release(gtally_event_order *order);

#endif
