/* What goes into a page: tables, written as they fill, and a manifest that describes them.
 * page/data/manifest.js has the manifest's shape. */
#ifndef GTALLY_REPORT_HTML_CONTENTS_H
#define GTALLY_REPORT_HTML_CONTENTS_H

#include "report/html/columns.h"
#include "report/html/html.h"

typedef struct gtally_page_contents {
    gtally_run *run;
    const gtally_html_params *params;
    FILE *out;
    uint32_t table_count;
    json_t *manifest;
    json_t *word_numbers; /* by word */
    bool lacks_word;      /* for want of memory */
} gtally_page_contents;

static inline gtally_page_table
gtally_page_new_table(gtally_page_contents *page, const char *const *fields, uint32_t value_count)
{
    return (gtally_page_table){
        .out = page->out, .id = page->table_count++, .fields = fields, .value_count = value_count};
}

/* Tables hold numbers only: this gives a text's place among the manifest's words, or -1 when memory
 * runs out. */
double gtally_page_word(gtally_page_contents *page, const char *text);

/* Both take `value` over. A NULL one means that memory ran out. */
gtally_status gtally_page_set(gtally_page_contents *page, const char *key, json_t *value,
                              gtally_error *error);
gtally_status gtally_page_set_for_plan(gtally_page_contents *page, uint32_t plan, const char *key,
                                       json_t *value, gtally_error *error);

/* An empty list for a NULL plan; NULL when memory runs out. */
json_t *gtally_page_describe_counters(const gtally_plan *plan);

/* The sections of a page. Each adds its keys to the manifest. */
gtally_status gtally_page_add_adapters(gtally_page_contents *page, gtally_error *error);
gtally_status gtally_page_add_names(gtally_page_contents *page, gtally_error *error);
gtally_status gtally_page_add_sums(gtally_page_contents *page, gtally_error *error);
gtally_status gtally_page_add_timeline(gtally_page_contents *page, gtally_error *error);
gtally_status gtally_page_add_facts(gtally_page_contents *page, gtally_error *error);

/* Runs them all. */
gtally_status gtally_page_add_sections(gtally_page_contents *page, gtally_error *error);

/* The one section that needs no run. */
gtally_status gtally_page_add_shaders(gtally_page_contents *page, gtally_error *error);

#endif
