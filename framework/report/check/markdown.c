#include "print/markdown.h"
#include "compare/check/wording.h"
#include "report/check/print.h"

/* A comment on GitHub holds 65,536 characters. Escapes make text at most four times as long. */
enum { MAX_ROWS = 50, MAX_ROW_BYTES = 8000, MAX_REMARK_BYTES = 6000 };

static size_t put_row(const gtally_judgement *judgement, const gtally_limit_finding *finding,
                      FILE *out)
{
    gtally_phrase cells[7] = {[4] = gtally_estimate_phrase(finding),
                              gtally_limit_phrase(finding),
                              gtally_reason_phrase(finding)};
    if (finding->item) {
        cells[0] = gtally_work_phrase(judgement->comparison, finding->item);
        cells[1] = gtally_phrase_of("%s", finding->measure->counter);
        cells[2] = gtally_side_phrase(finding->measure, GTALLY_BASE);
        cells[3] = gtally_side_phrase(finding->measure, GTALLY_NEW);
    }
    fprintf(out, finding->ruling == GTALLY_FAILED ? "| **%s**" : "| %s",
            gtally_ruling_name(finding->ruling));
    size_t bytes = 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(cells); i++)
        bytes += gtally_put_markdown_cell(out, cells[i].text);
    fputs(" |\n", out);
    return bytes;
}

static void put_findings(const gtally_judgement *judgement, FILE *out)
{
    const size_t count = judgement->findings.count - judgement->counts[GTALLY_PASSED];
    if (count)
        fputs("\n| Verdict | Work | Counter | Base | New | Change | Limit | Note |\n"
              "|---|---|---|--:|--:|--:|---|---|\n",
              out);
    size_t shown = 0;
    for (size_t i = 0, bytes = 0;
         i < judgement->findings.count && shown < MAX_ROWS && bytes < MAX_ROW_BYTES; i++) {
        if (judgement->findings.items[i].ruling == GTALLY_PASSED)
            continue;
        bytes += put_row(judgement, &judgement->findings.items[i], out);
        shown++;
    }
    if (shown < count)
        fprintf(out, "\n%zu more did not pass; `gputally check --all` lists them.\n",
                count - shown);
}

void gtally_print_markdown(const gtally_judgement *judgement, FILE *out)
{
    fprintf(out, "### GPU %s\n", gtally_judgement_phrase(judgement).text);
    put_findings(judgement, out);
    putc('\n', out);
    const gtally_remarks *remarks = &judgement->remarks;
    size_t shown = 0;
    for (size_t bytes = 0; shown < remarks->lines.count && bytes < MAX_REMARK_BYTES; shown++) {
        const gtally_phrase line = gtally_phrase_of("%s", remarks->lines.items[shown]);
        bytes += gtally_put_markdown_item(out, line.text);
    }
    if (shown < remarks->lines.count)
        fprintf(out, "- %zu more remarks\n", remarks->lines.count - shown);
}
