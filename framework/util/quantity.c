#include "util/quantity.h"

#include "util/array.h"
#include "util/names.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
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
    {"min", "ns", 60e9},      {"bytes", "bytes", 1},    {"B", "bytes", 1},
    {"kB", "bytes", 1e3},     {"MB", "bytes", 1e6},     {"GB", "bytes", 1e9},
    {"KiB", "bytes", 0x1p10}, {"MiB", "bytes", 0x1p20}, {"GiB", "bytes", 0x1p30},
    {"MHz", "MHz", 1},        {"GHz", "MHz", 1e3},
};

static known_unit find_unit(const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(units); i++) {
        if (gtally_same_name(units[i].name, name))
            return units[i];
    }
    return (known_unit){name, name, 1};
}

bool gtally_quantity_in_unit(const gtally_quantity *quantity, const char *unit, double *number)
{
    const known_unit written = find_unit(*quantity->unit ? quantity->unit : unit);
    const known_unit wanted = find_unit(unit);
    *number = quantity->number * written.size / wanted.size;
    return gtally_same_name(written.base, wanted.base);
}

const char *gtally_read_quantity(const char **text, gtally_quantity *quantity)
{
    const char *start = *text + strspn(*text, BLANKS);
    const char *end;
    quantity->number = gtally_read_number(start, &end);
    if (end == start || strspn(start, DIGITS "+-.eE") < (size_t)(end - start) ||
        !isfinite(quantity->number))
        return "it must start with a number, as in 3%, 20us or 1% + 1us";
    const char *unit = end + strspn(end, BLANKS);
    if (*unit && strchr(DIGITS ",.'_", *unit))
        return "write numbers with a decimal point and no grouping, as in 1.5 or 20000";
    size_t length = strcspn(unit, "+");
    *text = unit + length;
    while (length && strchr(BLANKS, unit[length - 1]))
        length--;
    if (length >= sizeof quantity->unit || strcspn(unit, BLANKS ",") < length)
        return "a number takes one unit; join a share and an amount with '+', as in 1% + 1us";
    snprintf(quantity->unit, sizeof quantity->unit, "%.*s", (int)length, unit);
    return NULL;
}

double gtally_read_number(const char *text, const char **end)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* built in, so it cannot fail */
    const double number = strtod_l(text, (char **)end, plain);
    freelocale(plain);
    return number;
}
