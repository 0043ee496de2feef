#include "print/text.h"

#include "print/printer.h"

#include <string.h>
#include <utf8proc.h>

/* Moves past it. As in gtally_utf8_repair, a byte that starts none is U+FFFD. */
static int32_t next_character(const char **text)
{
    int32_t character = 0;
    const utf8proc_ssize_t bytes =
        utf8proc_iterate((const uint8_t *)*text, (utf8proc_ssize_t)strnlen(*text, 4), &character);
    *text += bytes > 0 ? bytes : 1;
    return bytes > 0 ? character : 0xfffd;
}

static bool steers_terminal(int32_t character)
{
    const utf8proc_property_t *property = utf8proc_get_property(character);
    switch (property->bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDI:
        return true;
    default:
        return property->category == UTF8PROC_CATEGORY_CC ||
               property->category == UTF8PROC_CATEGORY_ZL ||
               property->category == UTF8PROC_CATEGORY_ZP;
    }
}

bool gtally_starts_ci_command(const char *text, size_t most)
{
    if (most < strlen("##[") || text[0] != '#' || text[1] != '#')
        return false;
    size_t end = 2;
    while (end < most && text[end] >= 'a' && text[end] <= 'z')
        end++;
    return end < most && text[end] == '[';
}

static void put_escape(FILE *out, int32_t character)
{
    fprintf(out, character < 0x80 ? "\\x%02x" : "\\u%04x", (unsigned)character);
}

/* GitHub's commands, and Buildkite's headings. */
static bool opens_ci_line(const char *text)
{
    if (text[0] == ':')
        return text[1] == ':';
    return text[0] && strchr("-+~^", text[0]) && text[1] == text[0] && text[2] == text[0] &&
           (text[3] == ' ' || !text[3]);
}

void gtally_put_line_start(FILE *out, const char **text)
{
    /* GitHub passes over blanks of any kind. */
    const char *start = *text;
    for (const char *next = start;
         *next && utf8proc_category(next_character(&next)) == UTF8PROC_CATEGORY_ZS;)
        start = next;
    if (!opens_ci_line(start))
        return;
    fwrite(*text, 1, (size_t)(start - *text), out);
    put_escape(out, *start);
    *text = start + 1;
}

void gtally_put_character(FILE *out, const char **text)
{
    if (gtally_starts_ci_command(*text, SIZE_MAX)) {
        put_escape(out, *(*text)++);
        return;
    }
    if (**text >= ' ' && **text <= '~') {
        putc_unlocked(*(*text)++, out);
        return;
    }
    const int32_t character = next_character(text);
    uint8_t bytes[4];
    if (steers_terminal(character))
        put_escape(out, character);
    else
        fwrite(bytes, 1, (size_t)utf8proc_encode_char(character, bytes), out);
}

void gtally_print_text(FILE *out, const char *text)
{
    flockfile(out);
    gtally_put_line_start(out, &text);
    while (*text)
        gtally_put_character(out, &text);
    funlockfile(out);
}

size_t gtally_text_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += (size_t)utf8proc_charwidth(next_character(&text));
    return width;
}

size_t gtally_bytes_within(const char *text, size_t width)
{
    const char *end = text;
    for (size_t used = 0; *end;) {
        const char *next = end;
        used += (size_t)utf8proc_charwidth(next_character(&next));
        if (used > width)
            break;
        end = next;
    }
    return (size_t)(end - text);
}

void gtally_put_paragraph(FILE *out, const char *text, size_t column, size_t indent, size_t width)
{
    for (const char *word = text; *word;) {
        const char *end = strchrnul(word, ' ');
        /* No character takes more columns than bytes. */
        const size_t length = (size_t)(end - word);
        if (word == text) {
            gtally_put_line_start(out, &word);
        } else if (column + 1 + length > width) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
            gtally_put_line_start(out, &word);
        } else {
            putc(' ', out);
            column++;
        }
        while (word < end)
            gtally_put_character(out, &word);
        column += length;
        word += *word == ' ';
    }
    putc('\n', out);
}
