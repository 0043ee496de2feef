/* What `gputally check` writes. The caller checks `out` for failed writes. */
#ifndef GTALLY_REPORT_CHECK_PRINT_H
#define GTALLY_REPORT_CHECK_PRINT_H

#include "compare/check/judgement.h"
#include "print/printer.h"

/* Unless `all` is set, a table has only what failed and the first of what is undecided. */
gtally_status gtally_print_judgement(const gtally_judgement *judgement, gtally_format format,
                                     bool all, FILE *out, gtally_error *error);

/* A test case for each finding. An inconclusive one is skipped or, if `strict`, a failure. */
void gtally_print_junit(const gtally_judgement *judgement, bool strict, FILE *out);

/* For a pull request, in GitHub's and GitLab's dialect, and short enough for a comment. */
void gtally_print_markdown(const gtally_judgement *judgement, FILE *out);

#endif
