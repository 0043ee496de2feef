/* Each adapter's tables of totals, labels and pipelines: the rows that `report --by` prints. */
#include "report/html/contents.h"
#include "util/error.h"

#include <stdlib.h>

static const char *const fields[] = {"label", "pipeline", "kind", "events", NULL};

static const struct {
    const char *key;
    gtally_grouping by;
} groupings[] = {
    {"total", GTALLY_BY_TOTAL},
    {"labels", GTALLY_BY_LABEL},
    {"pipelines", GTALLY_BY_PIPELINE},
};

typedef struct sum_tables {
    gtally_page_contents *page;
    gtally_page_table *by_plan;
    GTALLY_ARRAY(gtally_value) values; /* a row's counters, then its share of the time */
} sum_tables;

static gtally_status add_row(void *user_data, const gtally_row *row, gtally_error *error)
{
    sum_tables *tables = user_data;
    const gtally_work *work = &row->work;
    gtally_page_table *table = &tables->by_plan[work->plan];
    const double kind = gtally_page_word(tables->page, work->kind ? work->kind : "");
    if (kind < 0 || !GTALLY_RESERVE(&tables->values, table->value_count))
        return GTALLY_FAIL_MEMORY(error);
    gtally_value *values = tables->values.items;
    memcpy(values, row->values, (table->value_count - 1) * sizeof *values);
    values[table->value_count - 1] = row->time_share;
    const double cells[] = {work->label, work->pipeline, kind, (double)work->events};
    return gtally_page_table_add(table, cells, values) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status add_grouping(sum_tables *tables, const char *key, gtally_grouping by,
                                  gtally_error *error)
{
    gtally_page_contents *page = tables->page;
    const gtally_run_facts *facts = gtally_run_describe(page->run);
    for (uint32_t i = 0; i < facts->plan_count; i++)
        tables->by_plan[i] = gtally_page_new_table(
            page, fields, gtally_plan_counter_count(gtally_run_plan(page->run, i)) + 1);
    gtally_query query = page->params->query;
    query.by = by;
    gtally_status status = GTALLY_OK;
    /* A run that was sampled too coarsely for this grouping has empty tables. */
    if (gtally_resolve_grouping(facts->sampling, &by, NULL) == GTALLY_OK)
        status = gtally_run_rows(page->run, &query, add_row, tables, error);
    for (uint32_t i = 0; i < facts->plan_count; i++) {
        json_t *table = gtally_page_table_finish(&tables->by_plan[i]);
        if (status == GTALLY_OK)
            status = gtally_page_set_for_plan(page, i, key, table, error);
        else
            json_decref(table);
    }
    return status;
}

gtally_status gtally_page_add_sums(gtally_page_contents *page, gtally_error *error)
{
    sum_tables tables = {.page = page};
    tables.by_plan = calloc(gtally_run_describe(page->run)->plan_count + 1, sizeof *tables.by_plan);
    gtally_status status = tables.by_plan ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; status == GTALLY_OK && i < GTALLY_COUNT_OF(groupings); i++)
        status = add_grouping(&tables, groupings[i].key, groupings[i].by, error);
    free(tables.by_plan);
    free(tables.values.items);
    return status;
}
