#include "monitor/openmetrics.h"

#include "print/printer.h"
#include "print/text.h"
#include "util/array.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define PREFIX "gputally_"
#define ADAPTER_FAMILY PREFIX "adapter_info"
#define MISSING_FAMILY PREFIX "missing"
#define QUALITY_FAMILY PREFIX "quality"

/* The format asks for base units. A value in any other unit is given as it is. */
static const struct base_unit {
    const char *ours;
    const char *name;
    double times;
    double over;
} base_units[] = {
    {"%", "ratio", 1, 100},
    {"ns", "seconds", 1, 1e9},
    {"us", "seconds", 1, 1e6},
    {"ms", "seconds", 1, 1e3},
    {"s", "seconds", 1, 1},
    {"Hz", "hertz", 1, 1},
    {"MHz", "hertz", 1e6, 1},
    {"W", "watts", 1, 1},
    {"J", "joules", 1, 1},
    {"V", "volts", 1, 1},
    {"°C", "celsius", 1, 1},
    {"rpm", "rpm", 1, 1},
    {"bytes", "bytes", 1, 1},
    {"MB/s", "bytes_per_second", 1e6, 1},
    {"GB/s", "bytes_per_second", 1e9, 1},
};

/* Endings that mean something to Prometheus, and the names that we use ourselves. */
static const char *const taken_endings[] = {"_total",   "_count", "_sum",         "_bucket",
                                            "_created", "_info",  MISSING_FAMILY, QUALITY_FAMILY};

typedef struct sample {
    char *family;
    const struct base_unit *unit; /* NULL: none */
    const gtally_watch *watch;
    const gtally_process_row *process; /* NULL: the whole adapter */
    const gtally_counter *counter;
    gtally_value value;
} sample;

typedef GTALLY_ARRAY(sample) sample_list;

static bool ends_with(const char *text, const char *ending)
{
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

static const struct base_unit *find_unit(const char *ours)
{
    for (size_t i = 0; ours && i < GTALLY_COUNT_OF(base_units); i++)
        if (strcmp(ours, base_units[i].ours) == 0)
            return &base_units[i];
    return NULL;
}

/* Counters whose names come out the same share a family, and differ in their `counter` label. */
static char *name_family(const char *counter, const struct base_unit *unit)
{
    char ending[32];
    char *name = malloc(sizeof PREFIX + strlen(counter) + sizeof ending);
    if (!name)
        return NULL;
    char *end = stpcpy(name, PREFIX);
    for (const unsigned char *it = (const unsigned char *)counter; *it; it++)
        if (isascii(*it) && isalnum(*it))
            *end++ = (char)tolower(*it);
        else if (end[-1] != '_')
            *end++ = '_';
    end -= end[-1] == '_';
    *end = '\0';

    bool needs_ending = end - name < (ptrdiff_t)strlen(PREFIX);
    for (size_t i = 0; i < GTALLY_COUNT_OF(taken_endings); i++)
        needs_ending |= ends_with(name, taken_endings[i]);
    snprintf(ending, sizeof ending, "_%s", unit ? unit->name : "value");
    if (unit ? !ends_with(name, ending) : needs_ending)
        memcpy(end, ending, strlen(ending) + 1);
    return name;
}

static int compare_samples(const void *left_item, const void *right_item)
{
    const sample *left = left_item;
    const sample *right = right_item;
    const int order = strcmp(left->family, right->family);
    if (order || left->watch != right->watch)
        return order ? order : left->watch < right->watch ? -1 : 1;
    const int64_t left_id = left->process ? (int64_t)left->process->id : -1;
    const int64_t right_id = right->process ? (int64_t)right->process->id : -1;
    if (left_id != right_id)
        return left_id < right_id ? -1 : 1;
    return strcmp(left->counter->name, right->counter->name);
}

static bool add_sample(sample_list *samples, sample next)
{
    next.unit = find_unit(next.counter->unit);
    if (next.unit)
        next.value.number = next.value.number * next.unit->times / next.unit->over;
    if (!next.value.missing && !isfinite(next.value.number))
        next.value.missing = GTALLY_MISSING_UNDEFINED;
    next.family = name_family(next.counter->name, next.unit);
    if (next.family && GTALLY_APPEND(samples, next))
        return true;
    free(next.family);
    return false;
}

static bool gather(sample_list *samples, const gtally_watch *watch)
{
    bool ok = true;
    sample next = {.watch = watch};
    for (uint32_t i = 0; ok && (next.counter = gtally_plan_counter(watch->plan, i)); i++) {
        next.value = watch->values[i];
        ok = add_sample(samples, next);
    }
    for (size_t row = 0; row < watch->processes.rows.count; row++) {
        next.process = &watch->processes.rows.items[row];
        for (size_t i = 0; ok && i < GTALLY_PROCESS_COUNTERS; i++) {
            next.counter = &gtally_process_counters[i];
            next.value = next.process->values[i];
            ok = add_sample(samples, next);
        }
    }
    return ok;
}

/* Control characters become visible escapes, as they do in a terminal. The two formats disagree on
 * how a help text escapes a quote, so there it becomes an apostrophe. */
static bool put_text(FILE *out, const char *text, bool is_help)
{
    char *harmless = NULL;
    size_t length;
    FILE *buffer = open_memstream(&harmless, &length);
    if (!buffer)
        return false;
    gtally_print_text(buffer, text);
    const bool ok = fclose(buffer) == 0;
    for (const char *it = harmless; ok && *it; it++) {
        if (*it == '\\' || (*it == '"' && !is_help))
            putc('\\', out);
        putc(*it == '"' && is_help ? '\'' : *it, out);
    }
    free(harmless);
    return ok;
}

static bool put_label(FILE *out, const char *name, const char *text)
{
    fprintf(out, ",%s=\"", name);
    const bool ok = put_text(out, text, false);
    putc('"', out);
    return ok;
}

static bool put_heading(FILE *out, const char *family, const struct base_unit *unit,
                        const char *help)
{
    fprintf(out, "# TYPE %s gauge\n", family);
    if (unit)
        fprintf(out, "# UNIT %s %s\n", family, unit->name);
    fprintf(out, "# HELP %s ", family);
    const bool ok = put_text(out, help, true);
    putc('\n', out);
    return ok;
}

/* `label` is NULL, or the name of one more, with `word` for its value. */
static bool put_sample(FILE *out, const char *family, const sample *from, const char *label,
                       const char *word, double number)
{
    fprintf(out, "%s{adapter=\"%s\"", family, from->watch->id);
    if (from->process)
        fprintf(out, ",pid=\"%u\"", from->process->id);
    const bool ok = (!from->process || put_label(out, "command", from->process->command)) &&
                    put_label(out, "counter", from->counter->name) &&
                    (!label || put_label(out, label, word));
    fputs("} ", out);
    gtally_put_number(out, number);
    putc('\n', out);
    return ok;
}

static bool put_adapters(FILE *out, const gtally_watch *watches, size_t count)
{
    bool ok = put_heading(out, ADAPTER_FAMILY, NULL, "The adapters that are watched.");
    for (const gtally_watch *watch = watches; ok && watch < watches + count; watch++) {
        fprintf(out, ADAPTER_FAMILY "{adapter=\"%s\"", watch->id);
        ok = put_label(out, "name", watch->adapter->name) &&
             put_label(out, "driver", watch->adapter->driver_name);
        fputs("} 1\n", out);
    }
    return ok;
}

static bool put_values(FILE *out, const sample *first, const sample *end)
{
    bool ok = true;
    for (const sample *it = first; ok && it < end; it++) {
        const char *description = it->counter->description;
        if (it == first || strcmp(it->family, it[-1].family) != 0)
            ok = put_heading(out, it->family, it->unit,
                             description && *description ? description : it->counter->name);
        if (ok && !it->value.missing)
            ok = put_sample(out, it->family, it, NULL, NULL, it->value.number);
    }
    return ok;
}

static bool put_caveats(FILE *out, const sample *first, const sample *end)
{
    bool ok = put_heading(out, MISSING_FAMILY, NULL, "Counters that have no value now, and why.");
    for (const sample *it = first; ok && it < end; it++)
        if (it->value.missing)
            ok = put_sample(out, MISSING_FAMILY, it, "reason",
                            gtally_missing_name(it->value.missing), 1);
    ok = ok && put_heading(out, QUALITY_FAMILY, NULL, "Values that are not plainly measured.");
    for (const sample *it = first; it < end; it++)
        for (gtally_quality rest = gtally_number_quality(it->value); ok && rest; rest &= rest - 1)
            ok = put_sample(out, QUALITY_FAMILY, it, "quality", gtally_quality_name(rest & -rest),
                            1);
    return ok;
}

char *gtally_openmetrics_text(const gtally_watch *watches, size_t watch_count)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    sample_list samples = {0};
    bool ok = put_adapters(out, watches, watch_count);
    for (size_t i = 0; ok && i < watch_count; i++)
        ok = gather(&samples, &watches[i]);
    if (ok && samples.count) {
        const sample *end = samples.items + samples.count;
        qsort(samples.items, samples.count, sizeof(sample), compare_samples);
        ok = put_values(out, samples.items, end) && put_caveats(out, samples.items, end);
    }
    fputs("# EOF\n", out);
    for (size_t i = 0; i < samples.count; i++)
        free(samples.items[i].family);
    free(samples.items);
    if (fclose(out) == 0 && ok)
        return text;
    free(text);
    return NULL;
}
