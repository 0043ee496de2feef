/* Printing a list of things in the output's format, with one check for failure at the end.
 *
 *     begin, row..., end */
#ifndef GTALLY_CLI_COMMON_LISTING_H
#define GTALLY_CLI_COMMON_LISTING_H

#include "cli/common/output.h"
#include "print/printer.h"
#include "util/array.h"

typedef struct gtally_listing {
    gtally_printer_params params;
    gtally_printer *printer;
    json_t *extra; /* more members for the JSON document: set it after begin, and end releases it */
    gtally_status status;
    gtally_error error;
    int exit_status;
} gtally_listing;

/* The parameters for rows of an array of fields, under `key` in JSON. */
#define GTALLY_LIST_OF(key, array) \
    ((gtally_printer_params){ \
        .list_key = (key), .fields = (array), .field_count = GTALLY_COUNT_OF(array)})

gtally_format gtally_output_format(const gtally_output *output);

/* Opens the output if need be, and fills in `out` and `format` of `params`. A second listing on
 * one output follows the first after an empty line. */
void gtally_listing_begin(gtally_listing *listing, gtally_output *output,
                          gtally_printer_params params);
void gtally_listing_row(gtally_listing *listing, const gtally_cell *cells);

/* Returns the exit status, having said what went wrong. The output stays open. */
int gtally_listing_end(gtally_listing *listing);

/* For nested JSON. Takes over `document`, which is NULL if memory ran out. As the above otherwise.
 */
int gtally_output_document(gtally_output *output, json_t *document);

/* A list in one cell: appends `item` to `*text`, which starts NULL and which the caller frees. */
void gtally_listing_join(gtally_listing *listing, char **text, const char *item);

#endif
