/* JUnit XML, with only the elements that Jenkins, GitLab and GitHub's actions all read. */
#include "compare/check/wording.h"
#include "print/text.h"
#include "report/check/print.h"

#include <inttypes.h>
#include <sys/param.h>

/* The worst come first. A service shows a page of cases, and refuses a huge file. */
enum { MOST_CASES = 5000 };

static void put_escaped(FILE *out, const char *text)
{
    gtally_put_line_start(out, &text);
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

/* Ends a case. Some readers show the attribute, and others the text. */
static void put_outcome(gtally_ruling ruling, gtally_ruling least_failure, gtally_phrase message,
                        FILE *out)
{
    if (ruling == GTALLY_PASSED) {
        fputs("/>\n", out);
        return;
    }
    const char *element = ruling >= least_failure ? "failure" : "skipped";
    fprintf(out, ">\n      <%s", element);
    put_attribute(out, "message", message);
    putc('>', out);
    put_escaped(out, message.text);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

static void put_case(const gtally_judgement *judgement, const gtally_limit_finding *finding,
                     gtally_ruling least_failure, FILE *out)
{
    fputs("    <testcase", out);
    put_attribute(out, "classname",
                  gtally_phrase_of("gputally.%s", finding->limit ? finding->limit->name : "runs"));
    put_attribute(out, "name", name_of(judgement, finding));
    put_outcome(finding->ruling, least_failure, message_of(finding), out);
}

/* One case stands for all the findings of a ruling that have none of their own. */
static void put_rest(gtally_ruling ruling, uint64_t count, gtally_ruling least_failure, FILE *out)
{
    fprintf(out, "    <testcase classname=\"gputally.rest\" name=\"other rows: %s\"",
            gtally_ruling_name(ruling));
    put_outcome(ruling, least_failure,
                gtally_phrase_of("%" PRIu64 " more rows: --format csv lists them", count), out);
}

void gtally_print_junit(const gtally_judgement *judgement, bool strict, FILE *out)
{
    const gtally_ruling least_failure = strict ? GTALLY_INCONCLUSIVE : GTALLY_FAILED;
    const size_t listed = MIN(judgement->findings.count, MOST_CASES);
    uint64_t cases[GTALLY_RULINGS] = {0};
    uint64_t rest[GTALLY_RULINGS] = {0};
    size_t case_count = 0;
    for (size_t i = 0; i < judgement->findings.count; i++) {
        const gtally_ruling ruling = judgement->findings.items[i].ruling;
        const bool has_case = i < listed || rest[ruling]++ == 0;
        cases[ruling] += has_case;
        case_count += has_case;
    }
    const uint64_t failures = cases[GTALLY_FAILED] + (strict ? cases[GTALLY_INCONCLUSIVE] : 0);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"gputally\" tests=\"%zu\" failures=\"%" PRIu64
            "\" errors=\"0\" skipped=\"%" PRIu64 "\">\n",
            case_count, failures, case_count - failures - cases[GTALLY_PASSED]);
    for (size_t i = 0; i < listed; i++)
        put_case(judgement, &judgement->findings.items[i], least_failure, out);
    for (int ruling = GTALLY_FAILED; ruling >= GTALLY_SKIPPED; ruling--) {
        if (rest[ruling])
            put_rest((gtally_ruling)ruling, rest[ruling], least_failure, out);
    }
    fputs("    <system-out>", out);
    for (size_t i = 0; i < judgement->remarks.lines.count; i++) {
        put_escaped(out, judgement->remarks.lines.items[i]);
        putc('\n', out);
    }
    fputs("</system-out>\n  </testsuite>\n</testsuites>\n", out);
}
