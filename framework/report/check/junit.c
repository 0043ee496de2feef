/* JUnit XML, with only the elements that Jenkins, GitLab and GitHub's actions all read. */
#include "print/text.h"
#include "report/check/print.h"
#include "report/check/wording.h"

#include <inttypes.h>

static void put_escaped(FILE *out, const char *text)
{
    while (*text) {
        /* XML allows U+FFFE and U+FFFF in no form at all. */
        if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0) {
            fputs("\ufffd", out);
            text += 3;
        } else if (strchr("<>&\"'", *text)) {
            fprintf(out, "&#%d;", *text++);
        } else {
            gtally_put_character(out, &text);
        }
    }
}

static void put_attribute(FILE *out, const char *name, gtally_phrase value)
{
    fprintf(out, " %s=\"", name);
    put_escaped(out, value.text);
    putc('"', out);
}

static gtally_phrase name_of(const gtally_judgement *judgement, const gtally_limit_finding *finding)
{
    if (!finding->item)
        return gtally_phrase_of("%s", finding->reason);
    return gtally_phrase_of("%s %s of %s", gtally_bound_name(finding->bound),
                            finding->measure->counter,
                            gtally_work_phrase(judgement->comparison, finding->item).text);
}

static gtally_phrase message_of(const gtally_limit_finding *finding)
{
    const gtally_phrase reason = gtally_reason_phrase(finding);
    const gtally_phrase limit = gtally_limit_phrase(finding);
    const char *ruling = gtally_ruling_name(finding->ruling);
    if (finding->reason)
        return gtally_phrase_of("%s: %s%s%s", ruling, reason.text, *limit.text ? "; " : "",
                                limit.text);
    return gtally_phrase_of(
        "%s: %s to %s, %s; %s%s%s", ruling, gtally_side_phrase(finding->measure, GTALLY_BASE).text,
        gtally_side_phrase(finding->measure, GTALLY_NEW).text, gtally_estimate_phrase(finding).text,
        limit.text, *reason.text ? "; " : "", reason.text);
}

static void put_case(const gtally_judgement *judgement, const gtally_limit_finding *finding,
                     gtally_ruling least_failure, FILE *out)
{
    fputs("    <testcase", out);
    put_attribute(out, "classname",
                  gtally_phrase_of("gputally.%s", finding->limit ? finding->limit->name : "runs"));
    put_attribute(out, "name", name_of(judgement, finding));
    if (finding->ruling == GTALLY_PASSED) {
        fputs("/>\n", out);
        return;
    }
    /* Some readers show the attribute, and others the text. */
    const char *element = finding->ruling >= least_failure ? "failure" : "skipped";
    const gtally_phrase message = message_of(finding);
    fprintf(out, ">\n      <%s", element);
    put_attribute(out, "message", message);
    putc('>', out);
    put_escaped(out, message.text);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

void gtally_print_junit(const gtally_judgement *judgement, bool strict, FILE *out)
{
    const uint64_t *counts = judgement->counts;
    const uint64_t failures = counts[GTALLY_FAILED] + (strict ? counts[GTALLY_INCONCLUSIVE] : 0);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"gputally\" tests=\"%zu\" failures=\"%" PRIu64
            "\" errors=\"0\" skipped=\"%" PRIu64 "\">\n",
            judgement->findings.count, failures,
            judgement->findings.count - failures - counts[GTALLY_PASSED]);
    for (size_t i = 0; i < judgement->findings.count; i++)
        put_case(judgement, &judgement->findings.items[i],
                 strict ? GTALLY_INCONCLUSIVE : GTALLY_FAILED, out);
    fputs("    <system-out>", out);
    for (size_t i = 0; i < judgement->remarks.lines.count; i++) {
        put_escaped(out, judgement->remarks.lines.items[i]);
        putc('\n', out);
    }
    fputs("</system-out>\n  </testsuite>\n</testsuites>\n", out);
}
