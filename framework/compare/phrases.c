#include "compare/phrases.h"

#include "print/numbers.h"

#include <math.h>
#include <stdarg.h>

/* A long path keeps its end, which tells it from its neighbours. */
enum { MAX_PATH_BYTES = 400 };

gtally_phrase gtally_phrase_of(const char *format, ...)
{
    gtally_phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

static gtally_phrase path_phrase(const char *path)
{
    const size_t length = strlen(path);
    return length <= MAX_PATH_BYTES ? gtally_phrase_of("%s", path)
                                    : gtally_phrase_of("...%s", path + length - MAX_PATH_BYTES);
}

static gtally_phrase local_phrase(const gtally_item *item)
{
    if (item->level == GTALLY_BY_TOTAL)
        return (gtally_phrase){"total"};
    if (item->in_all_labels)
        return gtally_phrase_of("%s, in all labels", path_phrase(item->name).text);
    if (gtally_is_zone_level(item->level) && *item->label)
        return gtally_phrase_of("%s zone %s", item->level == GTALLY_BY_GPU_ZONE ? "GPU" : "CPU",
                                path_phrase(item->label).text);
    if (!*item->label)
        return path_phrase(item->name);
    return item->level == GTALLY_BY_LABEL
               ? path_phrase(item->label)
               : gtally_phrase_of("%s: %s", path_phrase(item->label).text, item->name);
}

gtally_phrase gtally_work_phrase(const gtally_comparison *comparison, const gtally_item *item)
{
    return comparison->adapter_count > 1 && *item->adapter
               ? gtally_phrase_of("%s on %s", local_phrase(item).text, item->adapter)
               : local_phrase(item);
}

gtally_phrase gtally_quantity_phrase(double number, const char *unit)
{
    gtally_phrase made = {"?"};
    FILE *text = fmemopen(made.text, sizeof made.text - 1, "w");
    if (!text)
        return made;
    gtally_put_quantity(text, number, unit);
    if (gtally_unit_needs_naming(unit))
        fprintf(text, " %s", unit);
    fclose(text);
    return made;
}

/* Two significant digits at least, so that no change reads as none. */
static gtally_phrase percent_phrase(double percent)
{
    const double size = fabs(percent);
    const int decimals = size == 0 || size >= 10 ? 0 : 1 - (int)floor(log10(size));
    return gtally_phrase_of("%.*f%%", decimals, percent);
}

gtally_phrase gtally_share_phrase(double number, double whole, const char *unit)
{
    return whole == 0 ? gtally_quantity_phrase(number, unit)
                      : percent_phrase(number * 100 / fabs(whole));
}

gtally_phrase gtally_side_phrase(const gtally_measure *measure, int side)
{
    const gtally_summary *summary = &measure->sides[side];
    if (summary->missing)
        return summary->missing == GTALLY_MISSING_NOT_APPLICABLE ? (gtally_phrase){"-"}
                                                                 : (gtally_phrase){"missing"};
    const gtally_phrase mean = gtally_quantity_phrase(summary->moments.mean, measure->unit);
    return summary->quality ? gtally_phrase_of("%s (%s)", mean.text,
                                               gtally_quality_in_words(summary->quality).text)
                            : mean;
}

gtally_phrase gtally_change_phrase(const gtally_measure *measure, const gtally_estimate *change)
{
    if (!gtally_measure_has_both(measure))
        return (gtally_phrase){""};
    const double base = measure->sides[GTALLY_BASE].moments.mean;
    const char *sign = change->value > 0 ? "+" : "";
    const gtally_phrase share = gtally_share_phrase(change->value, base, measure->unit);
    if (measure->exact && base != 0 && change->value != 0)
        return gtally_phrase_of("%s%s (%s%s)", sign,
                                gtally_quantity_phrase(change->value, measure->unit).text, sign,
                                share.text);
    if (measure->exact || !change->bounded)
        return gtally_phrase_of("%s%s", sign, share.text);
    return gtally_phrase_of("%s%s ±%s", sign, share.text,
                            gtally_share_phrase(change->margin, base, measure->unit).text);
}
