/* A run's rows and facts, as `stat` and `report` print them. docs/commands.md describes them. */
#ifndef GTALLY_REPORT_REPORT_H
#define GTALLY_REPORT_REPORT_H

#include "print/printer.h"
#include "run/rows.h"

#define GTALLY_TOP_ALL UINT32_MAX

/* Zeroed, it gives the defaults. */
typedef struct gtally_report_params {
    gtally_query query;  /* with a `top` of 0, a table has its default and the others are whole */
    bool unfolded;       /* a table's labels; those of the other formats always are */
    bool with_details;   /* by pipeline, in a table or JSON */
    bool time_is_enough; /* a table that has gpu.time leaves out the counts of direct commands */
} gtally_report_params;

gtally_status gtally_report_print(gtally_run *run, const gtally_report_params *params,
                                  gtally_format format, FILE *out, gtally_error *error);

#endif
