#include "cli/common/findings.h"

#include "cli/common/messages.h"

void gtally_findings_begin(gtally_findings *findings, gtally_output *output, const char *subject)
{
    *findings = (gtally_findings){.fields = {{.name = subject, .flags = GTALLY_FIELD_KEY},
                                             {.name = "check", .flags = GTALLY_FIELD_KEY},
                                             {.name = "result"},
                                             {.name = "detail", .flags = GTALLY_FIELD_WRAP}}};
    gtally_listing_begin(&findings->listing, output, GTALLY_LIST_OF("checks", findings->fields));
}

void gtally_findings_add(void *findings, const gtally_finding *finding)
{
    static const char *const results[] = {
        [GTALLY_PASSED] = "passed", [GTALLY_FAILED] = "failed", [GTALLY_SKIPPED] = "skipped"};
    gtally_findings *self = findings;
    self->counts[finding->outcome]++;
    gtally_listing_row(&self->listing, (gtally_cell[]){{.text = finding->subject},
                                                       {.text = finding->check},
                                                       {.text = results[finding->outcome]},
                                                       {.text = finding->detail.message}});
}

int gtally_findings_end(gtally_findings *findings, int interruption)
{
    const int exit_status = gtally_listing_end(&findings->listing);
    const uint32_t *counts = findings->counts;
    gtally_say("%u passed, %u failed, %u skipped%s", counts[GTALLY_PASSED], counts[GTALLY_FAILED],
               counts[GTALLY_SKIPPED], interruption ? "; interrupted before the rest" : "");
    if (interruption)
        return GTALLY_EXIT_SIGNAL_BASE + interruption;
    return counts[GTALLY_FAILED] || !counts[GTALLY_PASSED] ? GTALLY_EXIT_REGRESSION : exit_status;
}
