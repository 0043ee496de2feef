#include "compare/check/amount.h"

#include "util/error.h"
#include "util/names.h"

#include <stdlib.h>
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

/* Takes a last term such as "or 0.1% of total" off the text. */
static const char *cut_share_of_total(char *text, gtally_amount *amount)
{
    static const char *const form = "end it as in '1% + 1us or 0.1% of total'";
    char *alternative = strcasestr(text, " or ");
    char *tail = strcasestr(text, "of ");
    if (!tail)
        return alternative ? form : NULL;
    const char *whole = tail + strlen("of") + strspn(tail + strlen("of"), " \t");
    const char *share = alternative ? alternative + strlen(" or ") : text;
    if (share > tail ||
        (!gtally_same_name(whole, "total") && !gtally_same_name(whole, "the total")))
        return form;
    *tail = '\0';
    gtally_quantity term;
    if (gtally_read_quantity(&share, &term) || *share || strcmp(term.unit, "%") != 0 ||
        term.number < 0)
        return form;
    amount->percent_of_total = term.number;
    if (alternative)
        *alternative = '\0';
    else
        memcpy(text, "0", sizeof "0");
    return NULL;
}

gtally_status gtally_parse_amount(const char *text, bool of_change, gtally_amount *amount,
                                  gtally_error *error)
{
    *amount = (gtally_amount){0};
    char *terms = strdup(text);
    if (!terms)
        return GTALLY_FAIL_MEMORY(error);
    const char *problem = of_change ? cut_share_of_total(terms, amount) : NULL;
    if (!problem)
        problem = read_terms(terms, of_change, amount);
    free(terms);
    return problem
               ? GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "'%.80s' is no amount: %s", text, problem)
               : GTALLY_OK;
}
