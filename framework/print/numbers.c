#include "print/numbers.h"

#include "util/array.h"

#include <gputally/context.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

bool gtally_is_whole(double number)
{
    return fabs(number) < 0x1p63 && number == trunc(number);
}

void gtally_put_number(FILE *out, double number)
{
    if (gtally_is_whole(number))
        fprintf(out, "%" PRId64, (int64_t)number);
    else
        fprintf(out, "%.15g", number);
}

static void put_rounded(FILE *out, double number)
{
    const double size = fabs(number);
    if (size < 1 || size >= 1e15)
        fprintf(out, "%.3g", number);
    else
        fprintf(out, "%.*f", size < 100 ? 2 : 1, number);
}

static void put_time(FILE *out, double time_ns)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"s", 1e9}, {"ms", 1e6}, {"us", 1e3}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(units); i++) {
        if (fabs(time_ns) >= units[i].ns) {
            put_rounded(out, time_ns / units[i].ns);
            fprintf(out, " %s", units[i].name);
            return;
        }
    }
    fprintf(out, "%.4g ns", time_ns);
}

/* A unit such as "low|high" names the values from 0. */
static bool put_word(FILE *out, double number, const char *words)
{
    for (int value = 0; *words; value++) {
        const int length = (int)strspn(words, "abcdefghijklmnopqrstuvwxyz0123456789 _-");
        if (words[length] && words[length] != '|')
            return false;
        if (value == number)
            return fprintf(out, "%.*s", length, words) > 0;
        words += length + (words[length] == '|');
    }
    return false;
}

static bool shows_unit(const char *unit)
{
    return unit && (strchr(unit, '|') || strcmp(unit, "ns") == 0 || strcmp(unit, "%") == 0);
}

bool gtally_unit_needs_naming(const char *unit)
{
    return unit && *unit && strcmp(unit, "count") != 0 && !shows_unit(unit);
}

void gtally_put_quantity(FILE *out, double number, const char *unit)
{
    const bool has_words = unit && strchr(unit, '|');
    if (has_words && put_word(out, number, unit))
        return;
    if (has_words || !shows_unit(unit))
        (gtally_is_whole(number) ? gtally_put_number : put_rounded)(out, number);
    else if (*unit == '%')
        fprintf(out, "%.1f%%", number);
    else
        put_time(out, number);
}

bool gtally_is_bytes(const char *unit)
{
    return unit && strcmp(unit, "bytes") == 0;
}

void gtally_put_scaled(FILE *out, double number, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    const bool is_bytes = gtally_is_bytes(unit);
    if (!is_bytes && (shows_unit(unit) || fabs(number) < 1e6)) {
        gtally_put_quantity(out, shows_unit(unit) || fabs(number) < 1e3 ? number : round(number),
                            unit);
        return;
    }
    size_t prefix = 0;
    for (; fabs(number) >= 999.5 && prefix + 1 < GTALLY_COUNT_OF(prefixes); prefix++)
        number /= 1000;
    const int decimals = prefix ? (fabs(number) < 9.995) + (fabs(number) < 99.95) : 0;
    if (decimals)
        fprintf(out, "%.*f", decimals, number);
    else
        fprintf(out, "%.3g", number);
    fprintf(out, " %s%s", prefixes[prefix], is_bytes ? "B" : "");
}

gtally_quality_words gtally_quality_in_words(gtally_quality quality)
{
    gtally_quality_words words = {""};
    size_t length = 0;
    for (gtally_quality flag = 1; flag <= GTALLY_PARTIAL; flag <<= 1) {
        if (quality & flag)
            length += (size_t)snprintf(words.text + length, sizeof words.text - length, "%s%s",
                                       length ? ", " : "", gtally_quality_name(flag));
    }
    return words;
}
