/* Two runs side by side, as a page. Its other views show the new run. The caller checks `out` for
 * failed writes. */
#ifndef GTALLY_REPORT_HTML_COMPARISON_H
#define GTALLY_REPORT_HTML_COMPARISON_H

#include "compare/check/judgement.h"

#include <stdio.h>

gtally_status gtally_report_comparison_html(const gtally_comparison *comparison, FILE *out,
                                            gtally_error *error);

/* The same, opening on the check's verdicts. */
gtally_status gtally_report_judgement_html(const gtally_judgement *judgement, FILE *out,
                                           gtally_error *error);

#endif
