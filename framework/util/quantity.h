/* Numbers and their units as people type them, such as "2.5", "20us", "20 µs" or "4 MiB". Options,
 * the layer's variables and limits files share this grammar, in every locale. Any thread. */
#ifndef GTALLY_UTIL_QUANTITY_H
#define GTALLY_UTIL_QUANTITY_H

#include <stdbool.h>

typedef struct gtally_quantity {
    double number;
    char unit[32]; /* as written; it may be empty */
} gtally_quantity;

/* Reads up to a '+' or the end, and moves `*text` there. Returns what is wrong, or NULL. */
const char *gtally_read_quantity(const char **text, gtally_quantity *quantity);

/* Its number in `unit`, which an empty unit stands for. False if the two measure different things.
 */
bool gtally_quantity_in_unit(const gtally_quantity *quantity, const char *unit, double *number);

/* strtod with '.' for the decimal point, whatever the host's locale. */
double gtally_read_number(const char *text, const char **end);

#endif
