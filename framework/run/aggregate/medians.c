#include "run/aggregate/medians.h"

#include "run/aggregate/groups.h"
#include "run/read/contents.h"
#include "util/error.h"
#include "util/median.h"

#include <math.h>
#include <stdlib.h>

/* A row's measures are these, and then its counters. */
enum { EVENTS, CALLS, TIME_SHARE, MARGIN, MEAN, P95, FIRST_COUNTER };

/* The parts of an adapter's rows, in their order. */
typedef enum row_part { RANKED, UNLABELLED, REST, COMPILING } row_part;

typedef struct repeated_row {
    gtally_group_id id;
    row_part part;
    double rank;
    uint32_t arrival;
    bool hidden;
    uint32_t hidden_rows;
    struct repeated_row *parent;
    uint32_t descendants;
    uint32_t ranked_descendants;
    uint32_t repeat_count;   /* of those that have it */
    gtally_value measures[]; /* repeat by repeat, until the first repeat's become the medians */
} repeated_row;

typedef struct collector {
    gtally_run *run;
    const gtally_query *query;
    uint32_t repeat_count;
    gtally_gatherer **gatherers; /* by repeat; kept only if there may be a rest to add up */
    double *numbers;             /* room for one of each repeat */
    gtally_map by_id;
    GTALLY_ARRAY(repeated_row *) rows;
    double *whole_ns;                   /* by plan: the sum of the outermost rows' median times */
    GTALLY_ARRAY(gtally_group_id) rest; /* of one adapter */
} collector;

static row_part part_of(gtally_grouping by, gtally_group_id id)
{
    if (id.kind == gtally_kind_compiling)
        return COMPILING;
    if (id.kind == gtally_kind_rest)
        return REST;
    return by == GTALLY_BY_LABEL && !id.label ? UNLABELLED : RANKED;
}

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
        *kept = (repeated_row){id, part_of(collect->query->by, id),
                               .arrival = (uint32_t)collect->rows.count};
    gtally_value *measures = &kept->measures[kept->repeat_count++ * count];
    measures[EVENTS] = (gtally_value){.number = (double)work->events};
    measures[CALLS] = (gtally_value){.number = (double)row->calls};
    measures[TIME_SHARE] = row->time_share;
    measures[MARGIN] = row->margin_ns;
    measures[MEAN] = row->mean_ns;
    measures[P95] = row->p95_ns;
    memcpy(&measures[FIRST_COUNTER], row->values, (count - FIRST_COUNTER) * sizeof *measures);
    return GTALLY_OK;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

/* It is missing if any repeat's is, and then partial if any repeat has a number. */
static gtally_value median(const collector *collect, const repeated_row *row, size_t measure)
{
    double *numbers = collect->numbers;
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
    result.number = gtally_median_of(numbers, count);
    return result;
}

static void reduce(const collector *collect, repeated_row *row)
{
    const size_t count = measure_count(collect, row->id.plan);
    /* A repeat that found everything in the driver's cache spent no time compiling. */
    for (; row->part == COMPILING && row->repeat_count < collect->repeat_count;
         row->repeat_count++) {
        for (size_t i = 0; i < count; i++)
            row->measures[row->repeat_count * count + i] =
                (gtally_value){0, row->measures[i].missing, row->measures[i].quality};
    }
    for (size_t i = 0; i < count; i++)
        row->measures[i] = median(collect, row, i);
    const gtally_value share = row->measures[TIME_SHARE];
    row->hidden = row->part == COMPILING && gtally_has_number(share) && share.number == 0;
}

static int by_rank(const void *left, const void *right)
{
    const repeated_row *a = *(repeated_row *const *)left;
    const repeated_row *b = *(repeated_row *const *)right;
    if (a->id.plan != b->id.plan)
        return compare(a->id.plan, b->id.plan);
    if (a->part != b->part)
        return compare(a->part, b->part);
    if (a->rank != b->rank)
        return compare(a->rank, b->rank);
    return a->id.label != b->id.label ? compare(a->id.label, b->id.label)
                                      : compare(a->arrival, b->arrival);
}

/* Among equal ranks, a label comes before those inside it, since it has the lower id. */
static void sort(collector *collect)
{
    if (collect->rows.count)
        qsort(collect->rows.items, collect->rows.count, sizeof(repeated_row *), by_rank);
}

/* The rows are sorted, with no ranks yet. */
static void link_parents(collector *collect)
{
    const gtally_label_folding *folding = collect->query->folding;
    const gtally_run_label *labels = folding ? folding->labels : collect->run->labels.items;
    for (size_t i = collect->rows.count; i-- > 0;) {
        repeated_row *row = collect->rows.items[i];
        const gtally_group_id parent = {row->id.plan, .label = labels[row->id.label].parent};
        if (parent.label)
            row->parent = gtally_map_find(&collect->by_id, gtally_group_key(parent));
        if (row->parent)
            row->parent->descendants += row->descendants + 1;
    }
}

/* NULL unless the row has both a time and a share of it. */
static const gtally_value *shared_time_of(const collector *collect, const repeated_row *row)
{
    const gtally_calculator *calculator = &collect->run->plans.items[row->id.plan];
    if (calculator->time_counter >= calculator->counter_count ||
        !gtally_has_number(row->measures[TIME_SHARE]))
        return NULL;
    return &row->measures[FIRST_COUNTER + calculator->time_counter];
}

/* The median of a row's shares need not be the share of its median time. */
static void share_by_median(const collector *collect, repeated_row *row)
{
    const gtally_value *time = shared_time_of(collect, row);
    const double whole_ns = collect->whole_ns[row->id.plan];
    if (time && whole_ns > 0 && collect->repeat_count > 1 && collect->query->shares_of_medians)
        row->measures[TIME_SHARE].number = 100 * time->number / whole_ns;
}

static void share_by_medians(collector *collect)
{
    for (size_t i = 0; i < collect->rows.count; i++) {
        const repeated_row *row = collect->rows.items[i];
        const gtally_value *time = row->parent ? NULL : shared_time_of(collect, row);
        collect->whole_ns[row->id.plan] += time ? time->number : 0;
    }
    for (size_t i = 0; i < collect->rows.count; i++)
        share_by_median(collect, collect->rows.items[i]);
}

/* Parents must come first, and still do by these ranks. Where rows are cut, the untimed ones go by
 * their events, after all that have a time. */
static void rank_by_cost(collector *collect)
{
    for (size_t i = 0; i < collect->rows.count; i++) {
        repeated_row *row = collect->rows.items[i];
        row->rank = -row->measures[TIME_SHARE].number;
        if (collect->query->top && !gtally_has_number(row->measures[TIME_SHARE]))
            row->rank = 1 / (row->measures[EVENTS].number + 1);
        if (row->parent)
            row->rank = fmax(row->rank, row->parent->rank);
    }
}

/* Parents must come first. Each is then followed by its children, which keep their order. */
static void rank_as_tree(collector *collect)
{
    double ranked = 0;
    for (size_t i = 0; i < collect->rows.count; i++) {
        repeated_row *row = collect->rows.items[i];
        repeated_row *parent = row->parent;
        row->rank = parent ? parent->rank + parent->ranked_descendants + 1 : ranked;
        if (parent)
            parent->ranked_descendants += row->descendants + 1;
        else
            ranked += row->descendants + 1;
    }
}

/* From raw sums, so that its formulas are as right as any row's. */
static gtally_status add_rest(collector *collect, uint32_t hidden_rows, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < collect->repeat_count; i++)
        status = gtally_visit_rest(collect->gatherers[i], collect->rest.items, collect->rest.count,
                                   collect_row, collect, error);
    if (status != GTALLY_OK)
        return status;
    repeated_row *rest = collect->rows.items[collect->rows.count - 1];
    rest->hidden_rows = hidden_rows;
    reduce(collect, rest);
    share_by_median(collect, rest);
    return GTALLY_OK;
}

/* The rows are sorted by cost. A hidden label is in its parent's row, or else in the rest. */
static gtally_status cut_to_top(collector *collect, uint32_t plan, gtally_error *error)
{
    uint32_t ranked = 0;
    uint32_t hidden_rows = 0;
    collect->rest.count = 0;
    for (size_t i = 0; i < collect->rows.count; i++) {
        repeated_row *row = collect->rows.items[i];
        if (row->id.plan != plan || row->part != RANKED || ranked++ < collect->query->top)
            continue;
        row->hidden = true;
        *(row->parent ? &row->parent->hidden_rows : &hidden_rows) += row->descendants + 1;
        if (!row->parent && !GTALLY_APPEND(&collect->rest, row->id))
            return GTALLY_FAIL_MEMORY(error);
    }
    return hidden_rows ? add_rest(collect, hidden_rows, error) : GTALLY_OK;
}

static gtally_status arrange(collector *collect, gtally_error *error)
{
    const gtally_query *query = collect->query;
    for (size_t i = 0; i < collect->rows.count; i++)
        reduce(collect, collect->rows.items[i]);
    sort(collect);
    link_parents(collect);
    share_by_medians(collect);
    if (query->by != GTALLY_BY_LABEL || query->top) {
        rank_by_cost(collect);
        sort(collect);
    }
    gtally_status status = GTALLY_OK;
    for (uint32_t plan = 0; status == GTALLY_OK && query->top && plan < collect->run->plans.count;
         plan++)
        status = cut_to_top(collect, plan, error);
    rank_as_tree(collect);
    sort(collect);
    return status;
}

static gtally_status visit_row(const repeated_row *kept, gtally_row_visitor visit, void *user_data,
                               gtally_error *error)
{
    const gtally_value *measures = kept->measures;
    const gtally_row row = {.work = {.plan = kept->id.plan,
                                     .label = kept->id.label,
                                     .pipeline = kept->id.pipeline,
                                     .kind = kept->id.kind ? kept->id.kind : "",
                                     .command = "",
                                     .events = (uint64_t)measures[EVENTS].number},
                            .values = &measures[FIRST_COUNTER],
                            .calls = (uint64_t)measures[CALLS].number,
                            .time_share = measures[TIME_SHARE],
                            .margin_ns = measures[MARGIN],
                            .mean_ns = measures[MEAN],
                            .p95_ns = measures[P95],
                            .hidden_rows = kept->hidden_rows};
    return visit(user_data, &row, error);
}

static gtally_status collect_repeats(collector *collect, const uint32_t *repeats,
                                     gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < collect->repeat_count; i++) {
        gtally_gatherer **gatherer = &collect->gatherers[i];
        status = gtally_gather_groups(collect->run, collect->query, repeats[i], gatherer, error);
        if (status == GTALLY_OK)
            status = gtally_visit_groups(*gatherer, collect_row, collect, error);
        if (!collect->query->top) {
            gtally_gatherer_destroy(*gatherer);
            *gatherer = NULL;
        }
    }
    return status;
}

gtally_status gtally_visit_medians(gtally_run *run, const gtally_query *query,
                                   const uint32_t *repeats, uint32_t repeat_count,
                                   gtally_row_visitor visit, void *user_data, gtally_error *error)
{
    collector collect = {run,
                         query,
                         repeat_count,
                         .gatherers = calloc(repeat_count + 1, sizeof(gtally_gatherer *)),
                         .numbers = calloc(repeat_count + 1, sizeof(double)),
                         .whole_ns = calloc(run->plans.count + 1, sizeof(double))};
    gtally_status status = collect.gatherers && collect.numbers && collect.whole_ns
                               ? collect_repeats(&collect, repeats, error)
                               : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = arrange(&collect, error);
    for (size_t i = 0; status == GTALLY_OK && i < collect.rows.count; i++) {
        if (!collect.rows.items[i]->hidden)
            status = visit_row(collect.rows.items[i], visit, user_data, error);
    }
    for (uint32_t i = 0; collect.gatherers && i < repeat_count; i++)
        gtally_gatherer_destroy(collect.gatherers[i]);
    gtally_map_clear(&collect.by_id);
    free(collect.gatherers);
    free(collect.numbers);
    free(collect.whole_ns);
    free(collect.rows.items);
    free(collect.rest.items);
    return status;
}
