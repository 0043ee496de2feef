#include "metrics/catalog.h"

#include "metrics/pass_metrics.h"
#include "metrics/portable.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* A counter or an event, with all the text that it points to. */
typedef struct made_name {
    UT_hash_handle hh;
    gtally_counter_info counter;
    gtally_block_event event;
    char key[NAME_BYTES]; /* in lower case */
    char name[NAME_BYTES];
    char group[NAME_BYTES];
    char unit[NAME_BYTES];
    char *description;
    char *formula;
    enum { UNTRIED, FITS, DOES_NOT_FIT } fit; /* of an event, in a pass of its own */
} made_name;

/* CUPTI asks for the image only for a chip that is newer than it, and reading one may disturb
 * another profiler. */
static gtally_status open_unknown_chip(metric_catalog *catalog, gtally_error *error)
{
    chip_metrics_close(&catalog->metrics);
    catalog->availability = cupti_read_availability(&catalog->api, &catalog->device);
    return chip_metrics_open(&catalog->metrics, &catalog->api, catalog->device.chip,
                             catalog->availability, catalog->replays, error);
}

static gtally_status open_once(metric_catalog *catalog, gtally_error *error)
{
    if (catalog->stays_closed)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "hardware counters are read by 'gputally stat' and 'gputally record'");
    gtally_status status = cupti_load(&catalog->api, error);
    if (status == GTALLY_OK)
        status = cupti_check_driver(&catalog->api, error);
    catalog->device.chip = catalog->target;
    if (status == GTALLY_OK && !catalog->target)
        status = cupti_find_device(&catalog->api, catalog->adapter, catalog->replays,
                                   &catalog->device, error);
    if (status != GTALLY_OK)
        return status;
    status = chip_metrics_open(&catalog->metrics, &catalog->api, catalog->device.chip, NULL,
                               catalog->replays, error);
    return status == GTALLY_OK || catalog->target ? status : open_unknown_chip(catalog, error);
}

gtally_status catalog_open(metric_catalog *catalog, gtally_error *error)
{
    if (!catalog->has_tried)
        catalog->status = open_once(catalog, &catalog->problem);
    catalog->has_tried = true;
    if (catalog->status != GTALLY_OK)
        *error = catalog->problem;
    return catalog->status;
}

/* NULL if they cannot be had. */
static const chip_metrics *metrics_of(metric_catalog *catalog)
{
    gtally_error ignored;
    return catalog_open(catalog, &ignored) == GTALLY_OK ? &catalog->metrics : NULL;
}

static void free_name(made_name *made)
{
    free(made->description);
    free(made->formula);
    free(made);
}

static void free_names(made_name *table)
{
    made_name *made = table;
    HASH_CLEAR(hh, table);
    for (made_name *next; made; made = next) {
        next = made->hh.next;
        free_name(made);
    }
}

void catalog_release(metric_catalog *catalog)
{
    free_names(catalog->counters);
    free_names(catalog->events);
    for (size_t i = 0; catalog->listed_names && i < catalog->metrics.base_count; i++)
        free(catalog->listed_names[i]);
    free(catalog->listed_names);
    chip_metrics_close(&catalog->metrics);
    free(catalog->availability);
}

typedef bool (*name_maker)(metric_catalog *catalog, const char *name, made_name *made);

static made_name *find_or_make(metric_catalog *catalog, made_name **table, const char *name,
                               name_maker make)
{
    char key[NAME_BYTES];
    if (!write_name(key, "%s", name))
        return NULL;
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    made_name *made;
    HASH_FIND_STR(*table, key, made);
    if (made || !(made = calloc(1, sizeof *made)))
        return made;
    memcpy(made->key, key, sizeof key);
    if (make(catalog, name, made))
        HASH_ADD_STR(*table, key, made);
    if (made->hh.tbl)
        return made;
    free_name(made);
    return NULL;
}

static bool looks_like_metric(const char *name)
{
    return strstr(name, "__") &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.")];
}

/* NVIDIA's own words, except where reports know the unit by another. */
static const char *unit_of(const char *dimension)
{
    static const char *const words[][2] = {
        {"byte", "bytes"}, {"percent", "%"}, {"nanosecond", "ns"}, {"", "ratio"}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(words); i++)
        if (strcmp(dimension, words[i][0]) == 0)
            return words[i][1];
    return dimension;
}

static void describe(const chip_metrics *metrics, const found_metric *found, made_name *made)
{
    write_name(made->name, "%s", found->name);
    write_name(made->group, "%s", found->hardware_unit);
    write_name(made->unit, "%s", unit_of(found->dimension));
    /* Some metrics of a group have no description, while the same one outside it has. */
    const char *description = found->description;
    const char *group_end = strrchr(found->base->name, '.');
    found_metric ungrouped;
    if (!*description && group_end && chip_metrics_find(metrics, group_end + 1, &ungrouped))
        description = ungrouped.description;
    made->description = strdup(description);
}

static const portable_name *portable_with_formula(const char *name)
{
    for (size_t i = 0; i < PORTABLE_COUNT; i++)
        if (strcasecmp(name, portable_names[i].listed.formula) == 0)
            return &portable_names[i];
    return NULL;
}

static bool make_event(metric_catalog *catalog, const char *name, made_name *made);

static bool can_sample_part(metric_catalog *catalog, const char *name)
{
    made_name *made = find_or_make(catalog, &catalog->events, name, make_event);
    if (made && made->fit == UNTRIED) {
        const gtally_raw raw = {.event_name = made->name};
        gtally_error ignored;
        made->fit = catalog_fits(catalog, &(gtally_sampler_pass){.raws = &raw, .raw_count = 1},
                                 &ignored) == GTALLY_ERROR_LIMIT
                        ? DOES_NOT_FIT
                        : FITS;
    }
    return !made || made->fit == FITS;
}

static bool can_sample_parts(metric_catalog *catalog, const char *formula)
{
    bool can = true;
    for (size_t length; can && (formula = strstr(formula, PM_BLOCK ".")); formula += length) {
        char part[NAME_BYTES];
        formula += strlen(PM_BLOCK ".");
        length = strcspn(formula, " ,)");
        can = write_name(part, "%.*s", (int)length, formula) && can_sample_part(catalog, part);
    }
    return can;
}

static bool make_counter(metric_catalog *catalog, const char *name, made_name *made)
{
    const chip_metrics *metrics = metrics_of(catalog);
    const portable_name *portable = portable_with_formula(name);
    char formula[FORMULA_BYTES];
    gtally_counter_info *counter = &made->counter;
    found_metric found;
    if (portable) {
        *counter = portable->listed;
        counter->name = portable->listed.formula;
        counter->quality = write_portable_formula(catalog->host, metrics, portable, formula);
    } else if (!metrics) {
        write_name(made->name, "%s", name);
        *counter = (gtally_counter_info){sizeof *counter, 0, made->name, "", "", .description = ""};
        snprintf(formula, sizeof formula, PM_BLOCK ".%s", name);
    } else if (chip_metrics_find(metrics, name, &found)) {
        describe(metrics, &found, made);
        *counter = (gtally_counter_info){sizeof *counter,
                                         0,
                                         made->name,
                                         made->group,
                                         made->unit,
                                         made->description,
                                         .quality = write_formula(metrics, &found, formula)};
        if (!catalog->replays && !can_sample_parts(catalog, formula))
            snprintf(formula, sizeof formula, REPLAY_BLOCK ".%s", made->name);
    } else {
        return false;
    }
    counter->formula = made->formula = strdup(formula);
    return counter->formula && counter->description;
}

const gtally_counter_info *catalog_find_counter(metric_catalog *catalog, const char *name)
{
    if (!looks_like_metric(name) && !portable_with_formula(name))
        return NULL;
    const made_name *made = find_or_make(catalog, &catalog->counters, name, make_counter);
    return made ? &made->counter : NULL;
}

static bool is_candidate(const char *name)
{
    for (size_t i = 0; i < PORTABLE_COUNT; i++)
        if (strcmp(name, portable_names[i].units[0].candidates[0]) == 0)
            return true;
    return false;
}

static bool make_event(metric_catalog *catalog, const char *name, made_name *made)
{
    const chip_metrics *metrics = metrics_of(catalog);
    part_factors factors;
    split_part(name, &factors);
    write_name(made->name, "%s", name);
    found_metric found;
    if (metrics && factors.weight[0] && !chip_metrics_find(metrics, factors.weight, &found))
        return false;
    if (metrics && chip_metrics_find(metrics, factors.metric, &found)) {
        write_name(factors.metric, "%s", found.name);
        if (!factors.weight[0])
            describe(metrics, &found, made);
    } else if (metrics && !is_candidate(name)) {
        return false;
    }
    made->event =
        (gtally_block_event){sizeof made->event, catalog->event_count++, made->name,
                             made->unit[0] ? made->unit : NULL, .description = made->description};
    classify_part(&factors, &made->event);
    return true;
}

const gtally_block_event *catalog_find_event(metric_catalog *catalog, const char *name)
{
    if (!looks_like_metric(name))
        return NULL;
    const made_name *made = find_or_make(catalog, &catalog->events, name, make_event);
    /* One part has one id, however it was spelt. */
    if (made && strcasecmp(made->name, name) != 0)
        made = find_or_make(catalog, &catalog->events, made->name, make_event);
    return made ? &made->event : NULL;
}

/* Each base, under its usual suffix. */
const char *catalog_counter_name(metric_catalog *catalog, uint32_t index)
{
    const chip_metrics *metrics = metrics_of(catalog);
    if (!metrics || index >= metrics->base_count)
        return NULL;
    if (!catalog->listed_names &&
        !(catalog->listed_names = calloc(metrics->base_count + 1, sizeof(char *))))
        return NULL;
    char **name = &catalog->listed_names[index];
    const base_metric *base = &metrics->bases[index];
    if (!*name && asprintf(name, "%s%s", base->name, usual_suffix(base)) < 0)
        *name = NULL;
    return *name;
}

gtally_status catalog_fits(metric_catalog *catalog, const gtally_sampler_pass *pass,
                           gtally_error *error)
{
    const chip_metrics *metrics = metrics_of(catalog);
    if (!metrics)
        return GTALLY_OK;
    pass_metrics *list = malloc(sizeof *list);
    gtally_status status =
        list ? pass_metrics_list(list, metrics, pass, error) : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = chip_metrics_fit(metrics, list->names, list->count, error);
    free(list);
    return status;
}
