#include "print/page.h"

#include "print/shorten.h"
#include "print/text.h"
#include "util/array.h"

#include <libsmartcols.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>

enum { DEFAULT_WIDTH = 100, GAP = 2, HEADING_LINES = 2, NAME_WIDTH_AMONG_COUNTERS = 40 };

typedef struct page_column {
    char *heading[HEADING_LINES]; /* the upper line is NULL unless the heading is folded */
    size_t data_width;
    bool shown;
} page_column;

/* 0 when the output is no terminal. */
static size_t terminal_width(FILE *out)
{
    struct winsize size;
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

size_t gtally_page_width(FILE *out)
{
    const size_t terminal = terminal_width(out);
    return terminal ? terminal : DEFAULT_WIDTH;
}

static size_t column_width(const page_column *column)
{
    size_t width = column->data_width;
    for (int line = 0; line < HEADING_LINES; line++) {
        if (column->heading[line])
            width = MAX(width, gtally_text_width(column->heading[line]));
    }
    return width + GAP;
}

static bool measure(const gtally_table_page *page, page_column *columns)
{
    for (uint32_t i = 0; i < page->field_count; i++) {
        if (page->headings && !(columns[i].heading[1] = strdup(page->headings[i])))
            return false;
        for (size_t row = 0; row < page->row_count; row++) {
            const size_t width = gtally_text_width(page->texts[row * page->field_count + i]);
            columns[i].data_width = MAX(columns[i].data_width, width);
        }
    }
    return true;
}

/* "fragment.invocations" becomes "fragment." above "invocs". */
static bool fold_heading(page_column *column)
{
    static const char *const short_forms[][2] = {{"invocations", "invocs"},
                                                 {"primitives", "prims"}};
    char *whole = column->heading[1];
    const size_t cut = strcspn(whole, ". ") + 1;
    if (cut >= strlen(whole) || gtally_text_width(whole) <= column->data_width)
        return true;
    const char *rest = whole + cut;
    for (size_t i = 0; i < GTALLY_COUNT_OF(short_forms); i++) {
        if (strcmp(rest, short_forms[i][0]) == 0)
            rest = short_forms[i][1];
    }
    column->heading[0] = whole;
    column->heading[1] = strdup(rest);
    whole[whole[cut - 1] == ' ' ? cut - 1 : cut] = '\0';
    return column->heading[1] != NULL;
}

static bool add_columns(struct libscols_table *table, const gtally_table_page *page,
                        const page_column *columns)
{
    const size_t terminal = terminal_width(page->out);
    scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
    for (uint32_t i = 0; i < page->field_count; i++) {
        const gtally_field *field = &page->fields[i];
        if (!columns[i].shown)
            continue;
        const bool is_word =
            field->type == GTALLY_FIELD_TEXT || field->type == GTALLY_FIELD_BOOLEAN;
        int flags = is_word && !(field->flags & GTALLY_FIELD_RIGHT) ? 0 : SCOLS_FL_RIGHT;
        if (terminal && (field->flags & GTALLY_FIELD_WRAP)) {
            flags |= SCOLS_FL_WRAP;
            scols_table_set_termforce(table, SCOLS_TERMFORCE_ALWAYS);
            scols_table_set_termwidth(table, terminal);
        }
        if (!scols_table_new_column(table, "", 0, flags))
            return false;
    }
    return true;
}

/* The heading's lines come first, as ordinary lines: libsmartcols has room for only one. */
static const char *text_at(const gtally_table_page *page, const page_column *columns, size_t line,
                           uint32_t field)
{
    return line < HEADING_LINES ? columns[field].heading[line]
                                : page->texts[(line - HEADING_LINES) * page->field_count + field];
}

static bool add_line(struct libscols_table *table, const gtally_table_page *page,
                     const page_column *columns, size_t index)
{
    struct libscols_line *line = NULL;
    size_t place = 0;
    for (uint32_t i = 0; i < page->field_count; i++) {
        const char *text = columns[i].shown ? text_at(page, columns, index, i) : NULL;
        if (text && !line && !(line = scols_table_new_line(table, NULL)))
            return false;
        if (text && scols_line_set_data(line, place, text))
            return false;
        place += columns[i].shown;
    }
    return true;
}

static bool print_part(const gtally_table_page *page, const page_column *columns)
{
    struct libscols_table *table = scols_new_table();
    bool ok = table && scols_table_set_stream(table, page->out) == 0 &&
              scols_table_enable_noheadings(table, 1) == 0 &&
              scols_table_enable_noencoding(table, 1) == 0 &&
              scols_table_set_column_separator(table, "  ") == 0 &&
              add_columns(table, page, columns);
    for (size_t line = 0; ok && line < HEADING_LINES + page->row_count; line++)
        ok = add_line(table, page, columns, line);
    ok = ok && scols_print_table(table) == 0;
    scols_unref_table(table);
    return ok;
}

/* Shows the keys and as many counters from `next` as fit, but at least one. The first part has
 * every other field too. Returns the first counter left over. */
static uint32_t choose_part(const gtally_table_page *page, page_column *columns, uint32_t next,
                            size_t room)
{
    size_t used = 0;
    for (uint32_t i = 0; i < page->field_count; i++) {
        const gtally_field *field = &page->fields[i];
        columns[i].shown =
            field->type != GTALLY_FIELD_COUNTER && (next == 0 || (field->flags & GTALLY_FIELD_KEY));
        used += columns[i].shown ? column_width(&columns[i]) : 0;
    }
    /* Long names must not leave each counter a part of its own. */
    room = MAX(room + GAP, next ? used + room / 3 : 0);
    for (bool any = false; next < page->field_count; next++) {
        if (page->fields[next].type != GTALLY_FIELD_COUNTER)
            continue;
        used += column_width(&columns[next]);
        if (any && used > room)
            break;
        columns[next].shown = any = true;
    }
    return next;
}

/* Names leave room for every field but the counters after the first. Where several of those follow,
 * they leave more, since each further part repeats them. */
static bool fit_names(const gtally_table_page *page, page_column *columns, size_t room,
                      gtally_arena *arena)
{
    uint32_t names = page->field_count;
    uint32_t counters = 0;
    size_t first_part = 0;
    size_t all = 0;
    for (uint32_t i = 0; i < page->field_count; i++) {
        const bool is_further = page->fields[i].type == GTALLY_FIELD_COUNTER && counters++ > 0;
        if (page->fields[i].flags & GTALLY_FIELD_SHORTEN) {
            names = i;
            continue;
        }
        all += column_width(&columns[i]);
        first_part += is_further ? 0 : column_width(&columns[i]);
    }
    size_t width = room - MIN(first_part, room);
    if (counters > 2)
        width = MIN(width, MAX(room - MIN(all, room), NAME_WIDTH_AMONG_COUNTERS));
    width = MAX(width, GTALLY_NARROWEST_NAME);
    if (names == page->field_count || columns[names].data_width <= width)
        return true;
    columns[names].data_width = width;
    return gtally_shorten_names(page->texts + names, page->row_count, page->field_count, width,
                                arena);
}

static bool print_parts(const gtally_table_page *page, page_column *columns, gtally_arena *arena)
{
    const size_t room = gtally_page_width(page->out);
    if (!fit_names(page, columns, room, arena))
        return false;
    if (page->headings && choose_part(page, columns, 0, room) < page->field_count) {
        for (uint32_t i = 0; i < page->field_count; i++) {
            if (!fold_heading(&columns[i]))
                return false;
        }
    }
    for (uint32_t next = 0; next < page->field_count;) {
        if (next > 0)
            putc('\n', page->out);
        next = choose_part(page, columns, next, room);
        if (!print_part(page, columns))
            return false;
    }
    return true;
}

bool gtally_page_print(const gtally_table_page *page)
{
    page_column *columns = calloc(page->field_count + 1, sizeof *columns);
    gtally_arena arena = {0};
    const bool ok = columns && measure(page, columns) && print_parts(page, columns, &arena);
    gtally_arena_release(&arena);
    for (uint32_t i = 0; columns && i < page->field_count; i++) {
        for (int line = 0; line < HEADING_LINES; line++)
            free(columns[i].heading[line]);
    }
    free(columns);
    return ok;
}
