#include "report/check/trackers.h"

#include "print/printer.h"
#include "print/text.h"
#include "util/error.h"
#include "util/names.h"
#include "util/utf8.h"

#include <math.h>
#include <stdlib.h>

/* Each figure becomes a chart, and a line of a comment. Bencher's limits on names are 1024 and 64
 * bytes. */
enum { MOST_ITEMS = 100, MOST_NAME_BYTES = 900, MOST_MEASURE_BYTES = 64 };

typedef struct exporter {
    const gtally_comparison *comparison;
    gtally_tracker tracker;
    gtally_name_index counters; /* those that a limit is about */
    json_t *names;              /* that are taken, as keys */
    json_t *document;
} exporter;

typedef struct ranked_item {
    const gtally_item *item;
    double time_ns;
    size_t place;
} ranked_item;

bool gtally_is_tracker_format(const char *format, gtally_tracker *tracker)
{
    static const char *const names[] = {[GTALLY_TRACKER_GITHUB] = "github-benchmark",
                                        [GTALLY_TRACKER_BENCHER] = "bencher",
                                        [GTALLY_TRACKER_BENCHER_V0] = "bencher-v0"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(names); i++) {
        if (strcmp(format, names[i]) == 0) {
            *tracker = (gtally_tracker)i;
            return true;
        }
    }
    return false;
}

static double time_of(const gtally_item *item)
{
    const gtally_measure *time = gtally_item_time(item);
    return time && !time->sides[GTALLY_NEW].missing ? time->sides[GTALLY_NEW].moments.mean : 0;
}

static int by_cost(const void *left, const void *right)
{
    const ranked_item *a = left;
    const ranked_item *b = right;
    if (!a->item->parent != !b->item->parent)
        return a->item->parent ? 1 : -1;
    if (a->time_ns != b->time_ns)
        return a->time_ns > b->time_ns ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* The action puts a name between backticks in a Markdown table, as it is. */
static gtally_phrase harmless(const char *text)
{
    gtally_phrase name = {""};
    FILE *out = fmemopen(name.text, sizeof name.text - 1, "w");
    while (out && *text && ftell(out) < MOST_NAME_BYTES) {
        if (*text == '`' || *text == '|')
            fprintf(out, "\\x%02x", *text++);
        else
            gtally_put_character(out, &text);
    }
    if (out)
        fclose(out);
    return name;
}

/* A label may be called "total". Empty when memory runs out. */
static gtally_phrase unique_name(exporter *exporting, const gtally_item *item)
{
    const gtally_phrase name = harmless(gtally_work_phrase(exporting->comparison, item).text);
    gtally_phrase unique = name;
    for (int number = 2; json_object_get(exporting->names, unique.text); number++)
        unique = gtally_phrase_of("%s (%d)", name.text, number);
    return json_object_set_new(exporting->names, unique.text, json_true()) ? (gtally_phrase){""}
                                                                           : unique;
}

static bool is_exported(const exporter *exporting, const gtally_measure *measure)
{
    const gtally_summary *summary = &measure->sides[GTALLY_NEW];
    return gtally_name_index_get(&exporting->counters, measure->counter) && !summary->missing &&
           !(summary->quality & GTALLY_UNRELIABLE) &&
           (exporting->tracker != GTALLY_TRACKER_GITHUB || gtally_unit_adds_up(measure->unit));
}

static json_t *github_entry(const char *name, const gtally_item *item,
                            const gtally_measure *measure)
{
    const gtally_moments *moments = &measure->sides[GTALLY_NEW].moments;
    const double deviation = sqrt(gtally_variance(moments));
    const gtally_phrase counter = harmless(measure->counter);
    json_t *entry =
        json_pack("{ss++ ss sf ss}", "name", name, " ", counter.text, "unit", measure->unit,
                  "value", moments->mean, "extra",
                  gtally_phrase_of("mean of %u on %s", moments->count,
                                   harmless(*item->adapter ? item->adapter : "the host").text)
                      .text);
    return deviation > 0 ? gtally_json_with(entry, "range", json_sprintf("± %.6g", deviation))
                         : entry;
}

static json_t *bencher_metrics(const gtally_moments *moments)
{
    const double deviation = sqrt(gtally_variance(moments));
    return deviation > 0
               ? json_pack("{sf sf sf}", "value", moments->mean, "lower_value",
                           moments->mean - deviation, "upper_value", moments->mean + deviation)
               : json_pack("{sf}", "value", moments->mean);
}

static bool add_for_github(exporter *exporting, const char *name, const gtally_item *item)
{
    for (uint32_t i = 0; i < item->measure_count; i++) {
        if (is_exported(exporting, &item->measures[i]) &&
            json_array_append_new(exporting->document,
                                  github_entry(name, item, &item->measures[i])))
            return false;
    }
    return true;
}

static bool add_for_bencher(exporter *exporting, const char *name, const gtally_item *item)
{
    json_t *measures = json_object();
    for (uint32_t i = 0; i < item->measure_count; i++) {
        const gtally_measure *measure = &item->measures[i];
        char key[MOST_MEASURE_BYTES + 1];
        /* Bencher knows that latency is in nanoseconds. */
        gtally_utf8_copy(key, sizeof key,
                         measure == gtally_item_time(item) ? "latency" : measure->counter);
        if (is_exported(exporting, measure))
            measures = gtally_json_with(measures, key,
                                        bencher_metrics(&measure->sides[GTALLY_NEW].moments));
    }
    if (measures && json_object_size(measures) == 0) {
        json_decref(measures);
        return true;
    }
    return !json_object_set_new(exporting->document, name,
                                exporting->tracker == GTALLY_TRACKER_BENCHER
                                    ? json_pack("[{so}]", "measures", measures)
                                    : measures);
}

static bool add_items(exporter *exporting)
{
    const gtally_comparison *comparison = exporting->comparison;
    ranked_item *ranked = calloc(comparison->items.count + 1, sizeof *ranked);
    if (!ranked)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        if (item->present[GTALLY_NEW])
            ranked[count++] = (ranked_item){item, time_of(item), i};
    }
    qsort(ranked, count, sizeof *ranked, by_cost);
    bool ok = true;
    for (size_t i = 0; ok && i < count && i < MOST_ITEMS; i++) {
        const gtally_phrase name = unique_name(exporting, ranked[i].item);
        ok = *name.text && (exporting->tracker == GTALLY_TRACKER_GITHUB
                                ? add_for_github
                                : add_for_bencher)(exporting, name.text, ranked[i].item);
    }
    free(ranked);
    return ok;
}

gtally_status gtally_print_for_tracker(const gtally_judgement *judgement, gtally_tracker tracker,
                                       FILE *out, gtally_error *error)
{
    exporter exporting = {.comparison = judgement->comparison,
                          .tracker = tracker,
                          .names = json_object(),
                          .document =
                              tracker == GTALLY_TRACKER_GITHUB ? json_array() : json_object()};
    bool ok = exporting.names && exporting.document;
    for (size_t i = 0; ok && i < judgement->findings.count; i++) {
        const gtally_measure *measure = judgement->findings.items[i].measure;
        ok = !measure || gtally_name_index_put(&exporting.counters, measure->counter, measure);
    }
    const gtally_status status = ok && add_items(&exporting)
                                     ? gtally_print_json(out, exporting.document, error)
                                     : GTALLY_FAIL_MEMORY(error);
    gtally_name_index_release(&exporting.counters);
    json_decref(exporting.names);
    json_decref(exporting.document);
    return status;
}
