/* An amount as a limit states it: "3%", "20 us", "4096", "1% + 1us" or "1% or 0.1% of total". */
#ifndef GTALLY_COMPARE_CHECK_AMOUNT_H
#define GTALLY_COMPARE_CHECK_AMOUNT_H

#include "util/quantity.h"

#include <gputally/abi/status.h>

typedef struct gtally_amount {
    double percent;           /* of the base's value */
    gtally_quantity absolute; /* on top of that; with no unit, in the counter's own */
    double percent_of_total;  /* of the base's total: the amount is at least this */
} gtally_amount;

/* Only the amount of a change has a relative part, and no sign; elsewhere '%' is a unit like any
 * other. An error quotes `text` and gives the right form. */
gtally_status gtally_parse_amount(const char *text, bool of_change, gtally_amount *amount,
                                  gtally_error *error);

#endif
