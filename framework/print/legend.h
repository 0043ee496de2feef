/* The marks that a table puts on values, and the lines that explain those it used. */
#ifndef GTALLY_PRINT_LEGEND_H
#define GTALLY_PRINT_LEGEND_H

#include <gputally/abi/value.h>
#include <stdbool.h>
#include <stdio.h>

/* Zeroed, it is empty. */
typedef struct gtally_legend {
    gtally_quality flags;
    bool not_applicable;
    uint8_t reasons[32]; /* in the order of their footnotes */
    uint32_t reason_count;
} gtally_legend;

/* `put_number` is one of text.h's. */
void gtally_legend_put_value(gtally_legend *legend, FILE *out, gtally_value value, const char *unit,
                             void (*put_number)(FILE *out, double number, const char *unit));
void gtally_legend_print(const gtally_legend *legend, FILE *out);

#endif
