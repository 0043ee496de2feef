/* Two runs side by side, as a page. */
#ifndef GTALLY_REPORT_HTML_COMPARISON_H
#define GTALLY_REPORT_HTML_COMPARISON_H

#include "compare/comparison.h"

#include <stdio.h>

/* The page's other views show the new run. The caller checks `out` for failed writes. */
gtally_status gtally_report_comparison_html(const gtally_comparison *comparison, FILE *out,
                                            gtally_error *error);

#endif
