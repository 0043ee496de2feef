/* A history and its changes, as a page. */
#ifndef GTALLY_TREND_PAGE_H
#define GTALLY_TREND_PAGE_H

#include "trend/changes.h"

#include <stdio.h>

/* The caller checks `out` for failed writes. */
gtally_status gtally_report_changes_html(const gtally_history_changes *changes, FILE *out,
                                         gtally_error *error);

#endif
