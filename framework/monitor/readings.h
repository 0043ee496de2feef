/* Printing the watches' periods as rows: one for each adapter, or for each process on it, each
 * time. */
#ifndef GTALLY_MONITOR_READINGS_H
#define GTALLY_MONITOR_READINGS_H

#include "monitor/watch.h"
#include "print/printer.h"
#include "util/array.h"

/* Set the first six members, which must outlive it, and zero the rest. */
typedef struct gtally_readings {
    const gtally_watch *watches;
    size_t watch_count;
    FILE *out;
    gtally_format format;
    bool json_lines; /* each row is a JSON document of its own */
    bool by_process;

    GTALLY_ARRAY(gtally_field) fields;
    gtally_cell *cells;
    gtally_printer *printer;
} gtally_readings;

/* Prints and flushes the period that ended `elapsed_ns` after the start. CSV and JSON go on as one
 * document; a table is whole each time. */
gtally_status gtally_readings_print(gtally_readings *readings, uint64_t elapsed_ns,
                                    gtally_error *error);

/* Ends the document, and releases what printing took. */
gtally_status gtally_readings_finish(gtally_readings *readings, gtally_error *error);

#endif
