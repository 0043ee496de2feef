#include "metrics/parts.h"

#include <fnmatch.h>

#define TIMES ".times."
#define DURATION "gpu__time_duration.sum"

/* Work's counts and its time are measured apart, so a share may pass its peak by a little. One that
 * passes it by more is of counts that were not the work's own, and has no value. */
#define OF_PEAK(peak) "ifnotzero(max(@ - 1.05 * " peak ", 0), 0 / 0, min(100 * @ / " peak ", 100))"

/* What may follow a counter's roll-up, such as .sum. '@' stands for the name up to there. */
static const struct {
    const char *suffix;
    const char *formula;
} counter_forms[] = {
    {".per_second", "@ / " PM_BLOCK "." DURATION " * 1e9"},
    {".peak_sustained_active.per_second",
     "@.peak_sustained_active / " PM_BLOCK "." DURATION " * 1e9"},
    {".peak_sustained_elapsed.per_second",
     "@.peak_sustained_elapsed / " PM_BLOCK "." DURATION " * 1e9"},
    {".per_cycle_active", "@ * @.peak_sustained / @.peak_sustained_active"},
    {".per_cycle_elapsed", "@ * @.peak_sustained / @.peak_sustained_elapsed"},
    {".pct_of_peak_sustained_active", OF_PEAK("@.peak_sustained_active")},
    {".pct_of_peak_sustained_elapsed", OF_PEAK("@.peak_sustained_elapsed")},
};

/* What ratios are ratios to, and their tops where those can grow while the bottom does not. '*'
 * stands for the same text in all three. The first that matches holds. */
static const struct {
    const char *ratio;
    const char *bottom;
    const char *top;
} ratio_forms[] = {
    {"l1tex__t_sector*_hit_rate", "l1tex__t_sectors*", NULL},
    {"l1tex__average_t_sector*", "l1tex__t_sectors", NULL},
    {"lts__average_t_sector_hit_rate*_realtime", "lts__t_sectors*", NULL},
    {"lts__average_t_sector*", "lts__t_sectors", NULL},
    {"lts__t_sector*_hit_rate", "lts__t_sectors*", NULL},
    {"gcc__average_cache_request*_hit_rate", "gcc__cache_requests*", NULL},
    {"*_request_hit_rate", "*_requests", NULL},
    {"sm__average_threads_launched_per_warp*", "sm__warps_launched*", "sm__threads_launched*"},
    {"sm__*_per_inst_executed_realtime", "sm__inst_executed_realtime", NULL},
    {"smsp__*_per_inst_executed", "smsp__inst_executed", NULL},
    {"smsp__*_per_issue_active", "smsp__issue_active", NULL},
    {"smsp__*_per_warp_active", "smsp__warps_active", NULL},
    {"smsp__average_inst_executed*_per_warp", "smsp__warps_launched", "smsp__inst_executed*"},
    {"tpc__average_warp_latency*", "sm__warps_launched*", "sm__warps_active*"},
    {"tpc__average_cta_latency*", "sm__ctas_launched", "sm__ctas_active"},
};

/* Sums that grow with time whatever runs. The front end is busy in the isolating mode's pauses. */
static const char *const elapsed_parts[] = {
    "*.peak_sustained_elapsed", "*__cycles_elapsed.*",
    "*__cycles_in_*",           "gpu__time_*",
    "*gr__cycles_active.*",     "*fe__cycles_active.*",
    "gpu__cycles_active.*",     "sys__cycles_active.*",
};

/* Metrics that were seen to be wrong when sampled. */
static const struct {
    const char *chip;
    const char *base;
} unreliable_metrics[] = {
    /* Half of what sm__warps_active and their own _realtime forms count. */
    {"GH100", "sm__warps_active_shader_[cp]s"},
    /* Nothing in a dispatch, and something in a draw. */
    {"GH100", "*tpc__warps_active_shader_cs_realtime"},
    /* -5% for scattered loads on GH100, and the other chips have the same metric. */
    {"*", "*lts__average_t_sector_hit_rate*_realtime"},
};

/* Copies `form` with `value` in place of each `mark`. */
static void expand(const char *form, char mark, const char *value, char *text, size_t size)
{
    size_t length = 0;
    for (; *form && length < size; form++)
        length += (size_t)(*form == mark ? snprintf(text + length, size - length, "%s", value)
                                         : snprintf(text + length, size - length, "%c", *form));
}

static gtally_quality write_counter(const found_metric *metric, char *formula)
{
    const char *after_rollup = strchrnul(metric->suffix + 1, '.');
    char part[2 * NAME_BYTES];
    snprintf(part, sizeof part, PM_BLOCK ".%.*s", (int)(after_rollup - metric->name), metric->name);
    for (size_t i = 0; i < GTALLY_COUNT_OF(counter_forms); i++)
        if (strcmp(after_rollup, counter_forms[i].suffix) == 0)
            expand(counter_forms[i].formula, '@', part, formula, FORMULA_BYTES);
    /* The busiest instance of one sample need not be that of the next. */
    return fnmatch(".m[ai][xn]*", metric->suffix, 0) == 0 ? GTALLY_ESTIMATED : 0;
}

static void write_weighted(const found_metric *metric, const char *weight, char *formula)
{
    snprintf(formula, FORMULA_BYTES, PM_BLOCK ".%s" TIMES "%s / " PM_BLOCK ".%s", metric->name,
             weight, weight);
}

/* If `name` fits `form`, gives the text that its '*' stands for. */
static bool capture(const char *form, const char *name, char text[NAME_BYTES])
{
    if (fnmatch(form, name, 0) != 0)
        return false;
    write_name(text, "%.*s", (int)(strlen(name) + 1 - strlen(form)), name + strcspn(form, "*"));
    return true;
}

static bool find_expanded(const chip_metrics *metrics, const char *form, const char *captured,
                          found_metric *found)
{
    char name[NAME_BYTES];
    expand(form, '*', captured, name, sizeof name);
    return chip_metrics_find(metrics, name, found);
}

static gtally_quality write_ratio(const chip_metrics *metrics, const found_metric *metric,
                                  char *formula)
{
    const char *group_end = strrchr(metric->base->name, '.');
    const char *bare = group_end ? group_end + 1 : metric->base->name;
    for (size_t i = 0; i < GTALLY_COUNT_OF(ratio_forms); i++) {
        char captured[NAME_BYTES];
        found_metric bottom;
        found_metric top;
        if (!capture(ratio_forms[i].ratio, bare, captured) ||
            !find_expanded(metrics, ratio_forms[i].bottom, captured, &bottom))
            continue;
        if (!ratio_forms[i].top) {
            write_weighted(metric, bottom.name, formula);
            return 0;
        }
        if (strcmp(metric->suffix, ".ratio") == 0 &&
            find_expanded(metrics, ratio_forms[i].top, captured, &top)) {
            snprintf(formula, FORMULA_BYTES, PM_BLOCK ".%s / " PM_BLOCK ".%s", top.name,
                     bottom.name);
            return 0;
        }
    }
    write_weighted(metric, "sm__cycles_active.sum", formula);
    return GTALLY_ESTIMATED;
}

static gtally_quality write_by_type(const chip_metrics *metrics, const found_metric *metric,
                                    char formula[FORMULA_BYTES])
{
    snprintf(formula, FORMULA_BYTES, PM_BLOCK ".%s", metric->name);
    if (strcmp(metric->suffix, ".max_rate") == 0)
        return 0;
    if (metric->base->type == CUPTI_METRIC_TYPE_COUNTER)
        return write_counter(metric, formula);
    if (metric->base->type == CUPTI_METRIC_TYPE_RATIO)
        return write_ratio(metrics, metric, formula);
    /* A throughput is the greatest of several shares, which CUPTI does not name. */
    write_weighted(metric, strstr(metric->suffix, "_active") ? "sm__cycles_active.sum" : DURATION,
                   formula);
    return GTALLY_ESTIMATED;
}

gtally_quality write_formula(const chip_metrics *metrics, const found_metric *metric,
                             char formula[FORMULA_BYTES])
{
    gtally_quality quality = write_by_type(metrics, metric, formula);
    /* A kernel's value is then CUPTI's own, and is made of no samples. */
    if (metrics->replays)
        return 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(unreliable_metrics); i++)
        if (fnmatch(unreliable_metrics[i].chip, metrics->chip, 0) == 0 &&
            fnmatch(unreliable_metrics[i].base, metric->base->name, 0) == 0)
            quality |= GTALLY_UNRELIABLE;
    return quality;
}

void split_part(const char *name, part_factors *factors)
{
    const char *times = strcasestr(name, TIMES);
    write_name(factors->metric, "%.*s", (int)(times ? (size_t)(times - name) : strlen(name)), name);
    write_name(factors->weight, "%s", times ? times + strlen(TIMES) : "");
}

void classify_part(const part_factors *factors, gtally_block_event *event)
{
    static const char *const levels[] = {"*.peak_sustained", "*.max_rate", "*.ratio", "*.pct*",
                                         "*.per_*"};
    event->combine = GTALLY_COMBINE_SUM;
    for (size_t i = 0; !factors->weight[0] && i < GTALLY_COUNT_OF(levels); i++)
        if (fnmatch(levels[i], factors->metric, 0) == 0)
            event->combine = GTALLY_COMBINE_MEAN;
    for (size_t i = 0; !factors->weight[0] && i < GTALLY_COUNT_OF(elapsed_parts); i++)
        if (fnmatch(elapsed_parts[i], factors->metric, 0) == 0)
            event->flags = GTALLY_EVENT_ELAPSED;
}
