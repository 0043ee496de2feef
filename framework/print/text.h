/* Text and numbers as the formats write them. */
#ifndef GTALLY_PRINT_TEXT_H
#define GTALLY_PRINT_TEXT_H

#include "print/numbers.h"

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

#endif
