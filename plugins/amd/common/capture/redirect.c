/* Rewriting formulas for blocks whose instances come already summed. An event whose nearest
 * enclosing sum(), min() or max() is a max() is taken from its block's _MAX instead, and any
 * other from the block with the caller's suffix. */
#include "common/capture/route.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

static bool has_block(gtally_source *source, const char *block, size_t length, const char *suffix)
{
    char name[64];
    const int total = snprintf(name, sizeof name, "%.*s%s", (int)length, block, suffix);
    return total < (int)sizeof name && amd_source_find_block(source, name, (size_t)total);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Copies `text` up to the bracket that closes it, or its end, and gives what follows. */
static const char *rewrite(gtally_source *source, const char *text, const char *suffix,
                           bool is_in_max, FILE *out)
{
    while (*text && *text != ')') {
        const char *word = text;
        const size_t length = strspn(word, NAME_LETTERS);
        fwrite(word, 1, length, out);
        text += length;
        const char *its_suffix = is_in_max ? CAPTURE_MAX_SUFFIX : suffix;
        if (*text == '.' && has_block(source, word, length, its_suffix))
            fputs(its_suffix, out);
        if (!*text || *text == ')')
            break;
        fputc(*text, out);
        if (*text++ == '(') {
            const bool is_max = starts_with(word, "max(");
            const bool reduces = is_max || starts_with(word, "sum(") || starts_with(word, "min(");
            text = rewrite(source, text, suffix, reduces ? is_max : is_in_max, out);
            fputc(')', out);
        }
    }
    return text + (*text == ')');
}

bool capture_redirect(gtally_source *source, gtally_counter_info *counter, const char *suffix)
{
    if (!*suffix && !strstr(counter->formula, "max("))
        return true;
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return false;
    rewrite(source, counter->formula, suffix, false, out);
    const char *kept = fclose(out) == 0 ? amd_source_format(source, "%s", text) : NULL;
    free(text);
    if (kept)
        counter->formula = kept;
    return kept;
}
