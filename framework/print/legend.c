#include "print/legend.h"

#include "print/text.h"
#include "util/array.h"

#include <gputally/context.h>

static const struct {
    gtally_quality flag;
    char mark;
    const char *meaning;
} marks[] = {
    {GTALLY_ESTIMATED, '~', "estimated"},
    {GTALLY_INFLATED, '^', "inflated: timed beside a costly sampler"},
    {GTALLY_UNRELIABLE, '!', "unreliable on this hardware or driver"},
    {GTALLY_UNCONFIRMED, '?', "unconfirmed: nobody has checked this route on hardware"},
    {GTALLY_PARTIAL, '*', "partial: covers only the part that was measured"},
};

static uint32_t footnote_for(gtally_legend *legend, gtally_missing reason)
{
    uint32_t index = 0;
    while (index < legend->reason_count && legend->reasons[index] != reason)
        index++;
    if (index == legend->reason_count && index < GTALLY_COUNT_OF(legend->reasons))
        legend->reasons[legend->reason_count++] = (uint8_t)reason;
    return index + 1;
}

void gtally_legend_put_value(gtally_legend *legend, FILE *out, gtally_value value, const char *unit,
                             void (*put_number)(FILE *out, double number, const char *unit))
{
    if (!value.missing || gtally_is_partial(value)) {
        for (size_t i = 0; i < GTALLY_COUNT_OF(marks); i++) {
            if (value.quality & marks[i].flag)
                putc(marks[i].mark, out);
        }
        legend->flags |= value.quality;
        put_number(out, value.number, unit);
    }
    if (value.missing == GTALLY_MISSING_NOT_APPLICABLE) {
        legend->not_applicable = true;
        putc('-', out);
    } else if (value.missing) {
        fprintf(out, "[%u]", footnote_for(legend, value.missing));
    }
}

void gtally_legend_print(const gtally_legend *legend, FILE *out)
{
    if (legend->flags || legend->not_applicable || legend->reason_count)
        putc('\n', out);
    for (size_t i = 0; i < GTALLY_COUNT_OF(marks); i++) {
        if (legend->flags & marks[i].flag)
            fprintf(out, " %c  %s\n", marks[i].mark, marks[i].meaning);
    }
    if (legend->not_applicable)
        fputs(" -  does not apply to this work\n", out);
    for (uint32_t i = 0; i < legend->reason_count; i++)
        fprintf(out, "[%u] missing: %s\n", i + 1, gtally_missing_text(legend->reasons[i]));
}
