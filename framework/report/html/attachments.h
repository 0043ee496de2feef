/* Writes JSON documents into the page, compressed, for a view to unpack when it shows one.
 * page/data/packed.js reads them. */
#ifndef GTALLY_REPORT_HTML_ATTACHMENTS_H
#define GTALLY_REPORT_HTML_ATTACHMENTS_H

#include "run/store/map.h"

#include <jansson.h>
#include <stdio.h>

/* A page has one. It starts zeroed but for `out`. */
typedef struct gtally_page_attachments {
    FILE *out;
    gtally_map numbers; /* by content */
    uint32_t count;
} gtally_page_attachments;

/* Takes `document` over, and returns the number that the page finds it by. Equal documents are
 * written once. NULL if `document` is, or when memory runs out. */
json_t *gtally_page_attach(gtally_page_attachments *attachments, json_t *document);

void gtally_page_attachments_release(gtally_page_attachments *attachments);

#endif
