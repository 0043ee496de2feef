#include "print/markdown.h"

#include "print/text.h"

#include <string.h>

static void put_fence(FILE *out, const char *text)
{
    size_t longest = 0;
    while ((text = strchr(text, '`'))) {
        const size_t length = strspn(text, "`");
        longest = length > longest ? length : longest;
        text += length;
    }
    for (size_t i = 0; i <= longest; i++)
        putc('`', out);
}

static void put_code(FILE *out, const char *text, bool is_in_table)
{
    const char *padding = !is_in_table || strchr(text, '`') ? " " : "";
    put_fence(out, text);
    fputs(padding, out);
    for (const char *rest = text; *rest;) {
        if (is_in_table && *rest == '|')
            putc('\\', out);
        gtally_put_character(out, &rest);
    }
    fputs(padding, out);
    put_fence(out, text);
}

size_t gtally_put_markdown_cell(FILE *out, const char *text)
{
    fputs(" | ", out);
    if (*text)
        put_code(out, text, true);
    return strlen(text);
}

size_t gtally_put_markdown_item(FILE *out, const char *text)
{
    fputs("- ", out);
    put_code(out, text, false);
    putc('\n', out);
    return strlen(text);
}
