/* The words and numbers of a comparison, as people read them. Users' text in them is not yet made
 * safe: each format does that in its own way. */
#ifndef GTALLY_COMPARE_PHRASES_H
#define GTALLY_COMPARE_PHRASES_H

#include "compare/comparison.h"

/* Longer text is cut. */
typedef struct gtally_phrase {
    char text[1024];
} gtally_phrase;

gtally_phrase gtally_phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "total", "Scene/Light", "Scene/Light: blur" or "GPU zone Scene/Light". */
gtally_phrase gtally_work_phrase(const gtally_comparison *comparison, const gtally_item *item);

/* "1.25 ms", "4096" or "3.10 GB/s". */
gtally_phrase gtally_quantity_phrase(double number, const char *unit);

/* As a share of `whole` if that is not 0, and otherwise as a quantity. */
gtally_phrase gtally_share_phrase(double number, double whole, const char *unit);

/* The mean, or "missing", or "-" where the counter does not apply. */
gtally_phrase gtally_side_phrase(const gtally_measure *measure, int side);

/* "+64 (+0.0001%)" for an exact counter, "+2.1% ±0.3%" for a noisy one. */
gtally_phrase gtally_change_phrase(const gtally_measure *measure, const gtally_estimate *change);

#endif
