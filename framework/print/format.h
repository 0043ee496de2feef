/* What each output format gives the printer. */
#ifndef GTALLY_PRINT_FORMAT_H
#define GTALLY_PRINT_FORMAT_H

#include "print/printer.h"

#include <locale.h>

struct gtally_printer {
    gtally_printer_params params; /* with `fields` replaced by those that the format shows */
    uint32_t *given_places;       /* for each of those, its place among the caller's */
    gtally_cell *cells;
    bool has_counters;
    uint64_t row_count; /* before the one being printed */
    locale_t locale;
    void *state; /* the format's own */
};

/* Each runs in the locale C.UTF-8, and returns false when memory runs out. The printer notices
 * failed writes. `release` may be NULL. */
typedef struct gtally_format_hooks {
    const char *name;
    bool (*begin)(gtally_printer *printer);
    bool (*row)(gtally_printer *printer, const gtally_cell *cells);
    bool (*end)(gtally_printer *printer, json_t *extra);
    void (*release)(gtally_printer *printer);
} gtally_format_hooks;

extern const gtally_format_hooks gtally_table_format;
extern const gtally_format_hooks gtally_csv_format;
extern const gtally_format_hooks gtally_json_format;

#endif
