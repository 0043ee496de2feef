/* Text and numbers as the formats write them. */
#ifndef GTALLY_PRINT_TEXT_H
#define GTALLY_PRINT_TEXT_H

#include <gputally/abi/value.h>
#include <stdbool.h>
#include <stdio.h>

/* Writes the character at `*text` and moves past it. One that could steer a terminal or reorder
 * its line, or that starts a CI service's command, is written as an escape, such as \x1b. */
void gtally_put_character(FILE *out, const char **text);

/* Call it first for text that may begin a line. If a CI service would obey that line, it writes the
 * start with an escape and moves past it. */
void gtally_put_line_start(FILE *out, const char **text);

/* Whether the text starts like GitHub's ##[, Azure's ##vso[ or TeamCity's ##teamcity[, which are
 * obeyed anywhere in a line. It reads at most `most` bytes, and none past a NUL. */
bool gtally_starts_ci_command(const char *text, size_t most);

/* The columns that UTF-8 text takes in a terminal. */
size_t gtally_text_width(const char *text);

/* The length of the longest start of such text that takes no more than `width`. */
size_t gtally_bytes_within(const char *text, size_t width);

/* Writes any text as harmless lines, broken at spaces to fit `width`. The first goes on from
 * `column`, and the others are indented. */
void gtally_put_paragraph(FILE *out, const char *text, size_t column, size_t indent, size_t width);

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
