#include "print/shorten.h"

#include "print/text.h"
#include "util/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define DOTS "..."
enum { DOTS_WIDTH = sizeof DOTS - 1 };

typedef struct column_name {
    const char *whole;
    const char **shown;
    size_t common_bytes; /* with the most alike of the names that differ from it */
    size_t number;       /* among the different names */
    bool is_ambiguous;
} column_name;

/* What is tried in turn, on the names that the one before left ambiguous. */
typedef enum method { KEEP_ENDS, KEEP_DIFFERENCE, ADD_NUMBER, METHODS } method;

/* The start of `text`, with dots if that is not all. */
static const char *keep_start(gtally_arena *arena, const char *text, size_t width)
{
    if (gtally_text_width(text) <= width)
        return text;
    return gtally_arena_format(arena, "%.*s" DOTS,
                               (int)gtally_bytes_within(text, width - DOTS_WIDTH), text);
}

/* The start of the name up to `head_width`, which includes no more indentation than half of it. */
static const char *head_of(gtally_arena *arena, const char *text, size_t head_width)
{
    const size_t indent = strspn(text, " ");
    text += indent - MIN(indent, head_width / 2);
    return gtally_arena_slice(arena, text, gtally_bytes_within(text, head_width));
}

static const char *keep_ends(gtally_arena *arena, const char *text, size_t width)
{
    const size_t indent = strspn(text, " ");
    text += indent - MIN(indent, width / 4);
    const size_t whole_width = gtally_text_width(text);
    if (whole_width <= width)
        return text;
    const size_t tail_width = (width - DOTS_WIDTH) * 2 / 5;
    const char *tail = text + gtally_bytes_within(text, whole_width - tail_width);
    /* A wide character may straddle the cut. */
    if (gtally_text_width(tail) > tail_width)
        tail += gtally_bytes_within(tail, 2);
    return gtally_arena_format(arena, "%.*s" DOTS "%s",
                               (int)gtally_bytes_within(text, width - DOTS_WIDTH - tail_width),
                               text, tail);
}

static const char *keep_difference(gtally_arena *arena, const column_name *name, size_t width)
{
    const size_t head_width = width / 3;
    const char *from = name->whole + name->common_bytes - MIN(name->common_bytes, width / 4);
    while (gtally_utf8_continues(*from))
        from--;
    if (from <= name->whole + head_width)
        return keep_start(arena, name->whole, width);
    const char *head = head_of(arena, name->whole, head_width);
    const char *rest = keep_start(arena, from, width - head_width - DOTS_WIDTH);
    return head && rest ? gtally_arena_format(arena, "%s" DOTS "%s", head, rest) : NULL;
}

static const char *shorten(gtally_arena *arena, const column_name *name, method how, size_t width)
{
    if (how == KEEP_ENDS)
        return keep_ends(arena, name->whole, width);
    if (how == KEEP_DIFFERENCE)
        return keep_difference(arena, name, width);
    const char *number = gtally_arena_format(arena, " #%zu", name->number);
    const char *ends = number ? keep_ends(arena, name->whole, width - strlen(number)) : NULL;
    return ends ? gtally_arena_format(arena, "%s%s", ends, number) : NULL;
}

static int by_whole(const void *a, const void *b)
{
    return strcmp(((const column_name *)a)->whole, ((const column_name *)b)->whole);
}

static int by_shown(const void *a, const void *b)
{
    return strcmp(*((const column_name *)a)->shown, *((const column_name *)b)->shown);
}

/* The end of the sorted names that equal `first`. */
static size_t end_of_equals(const column_name *names, size_t first, size_t count,
                            int (*compare)(const void *, const void *))
{
    size_t end = first + 1;
    while (end < count && compare(&names[first], &names[end]) == 0)
        end++;
    return end;
}

static size_t common_bytes(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

static void compare_neighbours(column_name *names, size_t count)
{
    qsort(names, count, sizeof *names, by_whole);
    for (size_t first = 0, end, number = 1; first < count; first = end, number++) {
        end = end_of_equals(names, first, count, by_whole);
        const char *whole = names[first].whole;
        const size_t before = first ? common_bytes(whole, names[first - 1].whole) : 0;
        const size_t after = end < count ? common_bytes(whole, names[end].whole) : 0;
        for (size_t i = first; i < end; i++) {
            names[i].common_bytes = MAX(before, after);
            names[i].number = number;
        }
    }
}

static void find_ambiguous(column_name *names, size_t count)
{
    qsort(names, count, sizeof *names, by_shown);
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_equals(names, first, count, by_shown);
        bool differ = false;
        for (size_t i = first; i < end; i++)
            differ |= names[i].number != names[first].number;
        for (size_t i = first; i < end; i++)
            names[i].is_ambiguous = differ;
    }
}

bool gtally_shorten_names(const char **texts, size_t count, size_t stride, size_t width,
                          gtally_arena *arena)
{
    column_name *names = GTALLY_ARENA_NEW(arena, column_name, count);
    if (!names)
        return false;
    for (size_t i = 0; i < count; i++)
        names[i] = (column_name){texts[i * stride], &texts[i * stride], .is_ambiguous = true};
    compare_neighbours(names, count);
    for (method how = KEEP_ENDS; how < METHODS; how++) {
        for (column_name *name = names; name < names + count; name++) {
            if (name->is_ambiguous && gtally_text_width(name->whole) > width)
                *name->shown = shorten(arena, name, how, width);
        }
        if (arena->failed)
            return false;
        find_ambiguous(names, count);
    }
    return true;
}
