/* Numbers as the formats write them. The host library has this, and no other part of print/. */
#ifndef GTALLY_PRINT_NUMBERS_H
#define GTALLY_PRINT_NUMBERS_H

#include <gputally/abi/value.h>
#include <stdbool.h>
#include <stdio.h>

/* Whether a number can be written exactly as an int64_t. */
bool gtally_is_whole(double number);

/* Whole numbers exactly, and others to 15 digits. */
void gtally_put_number(FILE *out, double number);

/* For people: times in the unit that suits them, whole numbers exactly, and others rounded. */
void gtally_put_quantity(FILE *out, double number, const char *unit);

/* The same, but bytes with their unit, as 14.2 GB, and numbers from a million as 14.2 M. */
void gtally_put_scaled(FILE *out, double number, const char *unit);

bool gtally_is_bytes(const char *unit);

/* Whether a reader must be told this unit, which gtally_put_quantity does not write. */
bool gtally_unit_needs_naming(const char *unit);

typedef struct gtally_quality_words {
    char text[96];
} gtally_quality_words;

/* As in "estimated, inflated"; empty for a measured value. */
gtally_quality_words gtally_quality_in_words(gtally_quality quality);

static inline bool gtally_is_partial(gtally_value value)
{
    return value.missing && (value.quality & GTALLY_PARTIAL);
}

/* The flags that say how its number was got; none if it has no number. */
static inline gtally_quality gtally_number_quality(gtally_value value)
{
    return value.missing && !gtally_is_partial(value) ? 0 : value.quality & ~GTALLY_PARTIAL;
}

#endif
