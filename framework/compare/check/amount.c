#include "compare/check/amount.h"

#include "util/error.h"

#include <string.h>

static const char *read_terms(const char *text, bool of_change, gtally_amount *amount)
{
    bool seen[2] = {false, false};
    do {
        gtally_quantity term;
        const char *problem = gtally_read_quantity(&text, &term);
        if (problem)
            return problem;
        const bool relative = of_change && strcmp(term.unit, "%") == 0;
        if (of_change && term.number < 0)
            return "a change has no sign: max_increase limits a rise, and max_decrease a fall";
        if (seen[relative])
            return of_change ? "it can add only one share and one amount" : "it must be one number";
        seen[relative] = true;
        if (relative)
            amount->percent = term.number;
        else
            amount->absolute = term;
    } while (*text++);
    return NULL;
}

gtally_status gtally_parse_amount(const char *text, bool of_change, gtally_amount *amount,
                                  gtally_error *error)
{
    *amount = (gtally_amount){0};
    const char *problem = read_terms(text, of_change, amount);
    return problem
               ? GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "'%.80s' is no amount: %s", text, problem)
               : GTALLY_OK;
}
