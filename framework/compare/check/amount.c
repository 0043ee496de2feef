#include "compare/check/amount.h"

#include "util/array.h"
#include "util/error.h"
#include "util/names.h"
#include "util/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"

typedef struct known_unit {
    const char *name;
    const char *base;
    double size;
} known_unit;

static const known_unit units[] = {
    {"ns", "ns", 1},          {"us", "ns", 1e3},        {"\u00b5s", "ns", 1e3},
    {"\u03bcs", "ns", 1e3},   {"ms", "ns", 1e6},        {"s", "ns", 1e9},
    {"bytes", "bytes", 1},    {"B", "bytes", 1},        {"kB", "bytes", 1e3},
    {"MB", "bytes", 1e6},     {"GB", "bytes", 1e9},     {"KiB", "bytes", 0x1p10},
    {"MiB", "bytes", 0x1p20}, {"GiB", "bytes", 0x1p30}, {"MHz", "MHz", 1},
    {"GHz", "MHz", 1e3},
};

static known_unit find_unit(const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(units); i++) {
        if (gtally_same_name(units[i].name, name))
            return units[i];
    }
    return (known_unit){name, name, 1};
}

bool gtally_amount_in_unit(const gtally_amount *amount, const char *unit, double *number)
{
    const known_unit written = find_unit(*amount->unit ? amount->unit : unit);
    const known_unit wanted = find_unit(unit);
    *number = amount->number * written.size / wanted.size;
    return gtally_same_name(written.base, wanted.base);
}

/* Reads a number and its unit, up to a '+' or the end. Returns what is wrong, or NULL. */
static const char *read_term(const char **text, gtally_amount *term)
{
    const char *start = *text + strspn(*text, BLANKS);
    const char *end;
    term->number = gtally_read_number(start, &end);
    if (end == start || strspn(start, DIGITS "+-.eE") < (size_t)(end - start) ||
        !isfinite(term->number))
        return "it must start with a number, as in 3%, 20us or 1% + 1us";
    const char *unit = end + strspn(end, BLANKS);
    if (*unit && strchr(DIGITS ",.'_", *unit))
        return "write numbers with a decimal point and no grouping, as in 1.5 or 20000";
    size_t length = strcspn(unit, "+");
    *text = unit + length;
    while (length && strchr(BLANKS, unit[length - 1]))
        length--;
    if (length >= sizeof term->unit || strcspn(unit, BLANKS ",") < length)
        return "a number takes one unit; join a share and an amount with '+', as in 1% + 1us";
    snprintf(term->unit, sizeof term->unit, "%.*s", (int)length, unit);
    return NULL;
}

static const char *read_terms(const char *text, bool of_change, gtally_amount *amount)
{
    bool seen[2] = {false, false};
    do {
        gtally_amount term = {.percent = amount->percent};
        const char *problem = read_term(&text, &term);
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
            *amount = term;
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
