/* What `gputally trend` writes. The caller checks `out` for failed writes. */
#ifndef GTALLY_TREND_PRINT_H
#define GTALLY_TREND_PRINT_H

#include "print/printer.h"
#include "trend/changes.h"

typedef struct gtally_trend_params {
    gtally_grouping level; /* the default: all three */
    /* Otherwise a table and Markdown have the costliest changes, and none that is inherited. */
    bool all;
} gtally_trend_params;

gtally_status gtally_print_changes(const gtally_history_changes *changes,
                                   const gtally_trend_params *params, gtally_format format,
                                   FILE *out, gtally_error *error);

/* Short enough for a comment on a pull request, unless it has all. */
gtally_status gtally_print_changes_markdown(const gtally_history_changes *changes,
                                            const gtally_trend_params *params, FILE *out,
                                            gtally_error *error);

#endif
