#include "run/aggregate/medians.h"

#include "run/aggregate/groups.h"
#include "run/read/contents.h"
#include "util/error.h"

#include <stdlib.h>

/* A row's measures are these, and then its counters. */
enum { EVENTS, TIME_SHARE, FIRST_COUNTER };

typedef struct repeated_row {
    gtally_group_id id;
    double rank;
    uint32_t arrival;
    uint32_t repeat_count;   /* of those that have it */
    gtally_value measures[]; /* repeat by repeat, until the first repeat's become the medians */
} repeated_row;

typedef struct collector {
    gtally_run *run;
    uint32_t repeat_count;
    gtally_map by_id;
    GTALLY_ARRAY(repeated_row *) rows;
} collector;

static size_t measure_count(const collector *collect, uint32_t plan)
{
    return FIRST_COUNTER + collect->run->plans.items[plan].counter_count;
}

static gtally_status collect_row(void *user_data, const gtally_row *row, gtally_error *error)
{
    collector *collect = user_data;
    const gtally_work *work = &row->work;
    const gtally_group_id id = {work->plan, work->label, work->pipeline, work->kind};
    const size_t count = measure_count(collect, id.plan);
    repeated_row *kept =
        gtally_map_obtain(&collect->by_id, gtally_group_key(id),
                          sizeof *kept + collect->repeat_count * count * sizeof(gtally_value));
    if (!kept || (!kept->repeat_count && !GTALLY_APPEND(&collect->rows, kept)))
        return GTALLY_FAIL_MEMORY(error);
    if (!kept->repeat_count)
        *kept = (repeated_row){.id = id, .arrival = (uint32_t)collect->rows.count};
    gtally_value *measures = &kept->measures[kept->repeat_count++ * count];
    measures[EVENTS] = (gtally_value){.number = (double)work->events};
    measures[TIME_SHARE] = row->time_share;
    memcpy(&measures[FIRST_COUNTER], row->values, (count - FIRST_COUNTER) * sizeof *measures);
    return GTALLY_OK;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_number(const void *a, const void *b)
{
    return compare(*(const double *)a, *(const double *)b);
}

/* It is missing if any repeat's is, and then partial if any repeat has a number. */
static gtally_value median(const collector *collect, const repeated_row *row, size_t measure,
                           double *numbers)
{
    const size_t stride = measure_count(collect, row->id.plan);
    gtally_value result = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < row->repeat_count; i++) {
        const gtally_value value = row->measures[i * stride + measure];
        if (gtally_has_number(value)) {
            numbers[count++] = value.number;
            result.quality |= value.quality;
        }
        if (!result.missing)
            result.missing = value.missing;
    }
    if (count == 0)
        return result;
    if (row->repeat_count < collect->repeat_count ||
        result.missing == GTALLY_MISSING_NOT_APPLICABLE)
        result.missing = GTALLY_MISSING_DIVERGED;
    result.quality |= result.missing ? GTALLY_PARTIAL : 0;
    qsort(numbers, count, sizeof *numbers, by_number);
    result.number = numbers[(count - 1) / 2] / 2 + numbers[count / 2] / 2;
    return result;
}

static bool reduce(collector *collect)
{
    double *numbers = calloc(collect->repeat_count + 1, sizeof *numbers);
    if (!numbers)
        return false;
    for (size_t i = 0; i < collect->rows.count; i++) {
        repeated_row *row = collect->rows.items[i];
        for (size_t measure = 0; measure < measure_count(collect, row->id.plan); measure++)
            row->measures[measure] = median(collect, row, measure, numbers);
        row->rank = -row->measures[TIME_SHARE].number;
    }
    free(numbers);
    return true;
}

/* Parents before their children, siblings as they first appeared, and unlabelled work last. */
static bool rank_as_tree(collector *collect)
{
    const gtally_run *run = collect->run;
    const uint32_t count = run->facts.label_count;
    struct {
        uint32_t descendants;
        uint32_t rank;
        uint32_t ranked_descendants;
    } *nodes = calloc(count, sizeof *nodes);
    if (!nodes)
        return false;
    for (uint32_t label = count - 1; label > 0; label--)
        nodes[run->labels.items[label].parent].descendants += nodes[label].descendants + 1;
    for (uint32_t label = 1; label < count; label++) {
        const uint32_t parent = run->labels.items[label].parent;
        nodes[label].rank = nodes[parent].rank + nodes[parent].ranked_descendants + 1;
        nodes[parent].ranked_descendants += nodes[label].descendants + 1;
    }
    nodes[0].rank = count;
    for (size_t i = 0; i < collect->rows.count; i++)
        collect->rows.items[i]->rank = nodes[collect->rows.items[i]->id.label].rank;
    free(nodes);
    return true;
}

static int by_plan_and_rank(const void *left, const void *right)
{
    const repeated_row *a = *(repeated_row *const *)left;
    const repeated_row *b = *(repeated_row *const *)right;
    if (a->id.plan != b->id.plan)
        return compare(a->id.plan, b->id.plan);
    return a->rank != b->rank ? compare(a->rank, b->rank) : compare(a->arrival, b->arrival);
}

static gtally_status visit_sorted(collector *collect, gtally_row_visitor visit, void *user_data,
                                  gtally_error *error)
{
    if (collect->rows.count)
        qsort(collect->rows.items, collect->rows.count, sizeof *collect->rows.items,
              by_plan_and_rank);
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < collect->rows.count; i++) {
        const repeated_row *kept = collect->rows.items[i];
        const gtally_row row = {{.plan = kept->id.plan,
                                 .label = kept->id.label,
                                 .pipeline = kept->id.pipeline,
                                 .kind = kept->id.kind ? kept->id.kind : "",
                                 .command = "",
                                 .events = (uint64_t)kept->measures[EVENTS].number},
                                &kept->measures[FIRST_COUNTER],
                                kept->measures[TIME_SHARE]};
        status = visit(user_data, &row, error);
    }
    return status;
}

gtally_status gtally_visit_medians(gtally_run *run, gtally_grouping by, const uint32_t *repeats,
                                   uint32_t repeat_count, gtally_row_visitor visit, void *user_data,
                                   gtally_error *error)
{
    collector collect = {.run = run, .repeat_count = repeat_count};
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < repeat_count; i++)
        status = gtally_visit_groups(run, by, repeats[i], collect_row, &collect, error);
    if (status == GTALLY_OK)
        status = reduce(&collect) && (by != GTALLY_BY_LABEL || rank_as_tree(&collect))
                     ? visit_sorted(&collect, visit, user_data, error)
                     : GTALLY_FAIL_MEMORY(error);
    gtally_map_clear(&collect.by_id);
    free(collect.rows.items);
    return status;
}
