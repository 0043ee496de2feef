/* --by, --top, --no-fold and --details: which rows `stat` and `report` print. */
#ifndef GTALLY_CLI_COMMON_ROW_OPTIONS_H
#define GTALLY_CLI_COMMON_ROW_OPTIONS_H

#include "cli/common/output.h"
#include "report/report.h"

/* Its input is a gtally_report_params. */
extern const struct argp gtally_row_options_argp;

/* For the --by of a command that matches runs: the total, label or pipeline, or it is refused. */
gtally_grouping gtally_require_level(const struct argp_state *state, const char *text);

/* Once the grouping is resolved: fails for an option that means nothing with it or the format. */
gtally_status gtally_row_options_check(const gtally_report_params *rows,
                                       const gtally_output *output, gtally_error *error);

#endif
