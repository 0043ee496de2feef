/* Any text within Markdown, in GitHub's and GitLab's dialect. It goes only into code spans: nowhere
 * else can it be kept from mentioning a person, linking an issue or becoming an emoji. */
#ifndef GTALLY_PRINT_MARKDOWN_H
#define GTALLY_PRINT_MARKDOWN_H

#include <stdio.h>

/* The next cell of a table's row, after its " | ". Both return the length of the text. */
size_t gtally_put_markdown_cell(FILE *out, const char *text);

/* A line of a list. */
size_t gtally_put_markdown_item(FILE *out, const char *text);

#endif
