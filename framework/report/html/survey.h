/* The page of `gputally shader`. */
#ifndef GTALLY_REPORT_HTML_SURVEY_H
#define GTALLY_REPORT_HTML_SURVEY_H

#include "report/shaders/survey.h"

/* `run` is the one that the shaders are from, or NULL. The caller checks `out` for failed writes.
 */
gtally_status gtally_report_survey_html(const gtally_survey *survey, gtally_run *run,
                                        const char *name, FILE *out, gtally_error *error);

#endif
