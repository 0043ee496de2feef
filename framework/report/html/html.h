/* A run as one HTML file that needs nothing else. docs/reports.md describes it. */
#ifndef GTALLY_REPORT_HTML_HTML_H
#define GTALLY_REPORT_HTML_HTML_H

#include "run/rows.h"

#include <jansson.h>
#include <stdio.h>

struct gtally_page_contents;
struct gtally_survey;

typedef struct gtally_html_params {
    const char *name;   /* what the page calls the run: its file's name */
    gtally_query query; /* only its choice of repeat counts */
    /* Unless it is NULL, it returns an object of documents, or NULL when memory runs out. Each
     * feeds the view that knows its key, such as "comparison". It may write tables for them. */
    json_t *(*describe)(struct gtally_page_contents *page, const void *subject);
    const void *subject;
    const struct gtally_survey *survey; /* NULL: the shaders that the run keeps */
} gtally_html_params;

/* With a NULL `run` the page has only the documents' views. Memory grows with the number of names,
 * never with the number of events. The caller checks `out` for failed writes. */
gtally_status gtally_report_html(gtally_run *run, const gtally_html_params *params, FILE *out,
                                 gtally_error *error);

#endif
