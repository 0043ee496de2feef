/* Printing the findings of `selftest` and `plugin-check`.
 *
 *     begin, add..., end */
#ifndef GTALLY_CLI_COMMON_FINDINGS_H
#define GTALLY_CLI_COMMON_FINDINGS_H

#include "cli/common/listing.h"
#include "util/finding.h"

typedef struct gtally_findings {
    gtally_listing listing;
    gtally_field fields[4];
    uint32_t counts[GTALLY_SKIPPED + 1];
} gtally_findings;

/* `subject` names the first column. */
void gtally_findings_begin(gtally_findings *findings, gtally_output *output, const char *subject);

/* A gtally_finding_callback. */
void gtally_findings_add(void *findings, const gtally_finding *finding);

/* Says how many passed, and returns the exit status. `interruption` is a signal, or 0. */
int gtally_findings_end(gtally_findings *findings, int interruption);

#endif
