/* Prints rows as a table, CSV or JSON, in bounded memory and in no locale. Any text is safe to hand
 * over: it is repaired to UTF-8, and stays text in a terminal, a spreadsheet or a CI's log.
 *
 *     open, row..., finish, destroy */
#ifndef GTALLY_PRINT_PRINTER_H
#define GTALLY_PRINT_PRINTER_H

#include <gputally/abi/status.h>

#include "util/json.h"
#include <gputally/abi/value.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum gtally_format {
    GTALLY_FORMAT_TABLE = 0,
    GTALLY_FORMAT_CSV,
    GTALLY_FORMAT_JSON
} gtally_format;

/* An error quotes `text` and lists the formats. */
gtally_status gtally_parse_format(const char *text, gtally_format *format, gtally_error *error);

typedef enum gtally_field_type {
    GTALLY_FIELD_TEXT = 0,
    GTALLY_FIELD_INTEGER,
    GTALLY_FIELD_BOOLEAN,
    GTALLY_FIELD_NUMBER, /* a value with a key of its own; null in JSON when it is missing */
    /* A counter's value. In JSON it goes into the row's "values", with "missing", "partial" and
     * "quality" beside that; CSV gains a last column of notes, and a table a legend. */
    GTALLY_FIELD_COUNTER,
    GTALLY_FIELD_JSON /* a nested value, for that format alone */
} gtally_field_type;

enum {
    GTALLY_FIELD_NOT_IN_TABLE = 1 << 0,
    GTALLY_FIELD_ONLY_IN_TABLE = 1 << 1,
    GTALLY_FIELD_KEY = 1 << 2,     /* repeated in each part of a table that is too wide for one */
    GTALLY_FIELD_WRAP = 1 << 3,    /* prose, which a terminal's table folds to fit */
    GTALLY_FIELD_RIGHT = 1 << 4,   /* text that a table aligns as it does numbers */
    GTALLY_FIELD_SHORTEN = 1 << 5, /* the one field of names that a table cuts to fit */
    GTALLY_FIELD_SCALE = 1 << 6,   /* a table rounds its bytes and large numbers, as to 14.2 GB */
    GTALLY_FIELD_HIDE_IF_EMPTY = 1 << 7 /* from a table, which then says why */
};

typedef struct gtally_field {
    const char *name; /* the JSON key, and the heading */
    gtally_field_type type;
    uint32_t flags;
    const char *unit; /* of a number or counter; may be NULL */
} gtally_field;

/* Set the member that suits the field's type. */
typedef struct gtally_cell {
    const char *text; /* NULL is the same as `absent` */
    int64_t integer;  /* also a boolean */
    gtally_value value;
    json_t *json;     /* stays the caller's */
    const char *unit; /* of this value, where its field has none */
    uint32_t indent;  /* its depth, where a table shows a tree */
    bool absent;      /* null in JSON, where a counter is left out; blank elsewhere */
} gtally_cell;

/* All that it points to must outlive the printer. */
typedef struct gtally_printer_params {
    FILE *out;
    gtally_format format;
    const char *list_key; /* the JSON document is {list_key: [rows]}; NULL means "rows" */
    const gtally_field *fields;
    uint32_t field_count;
    /* There is one row. A table lists its fields downwards, and with a NULL `list_key` the JSON
     * document is the row itself. */
    bool single;
    /* Unless 0, a table with many counters lists them downwards, for this many of its first rows.
     * The hint is a line to follow if there are more. */
    uint32_t turned_rows;
    const char *unturned_hint;
} gtally_printer_params;

typedef struct gtally_printer gtally_printer;

gtally_status gtally_printer_open(const gtally_printer_params *params, gtally_printer **printer,
                                  gtally_error *error);

/* One cell for each field. */
gtally_status gtally_printer_row(gtally_printer *printer, const gtally_cell *cells,
                                 gtally_error *error);

/* Ends the output and flushes it, reporting any failed write. The members of `extra`, which may be
 * NULL and stays the caller's, join the JSON document. */
gtally_status gtally_printer_finish(gtally_printer *printer, json_t *extra, gtally_error *error);
void gtally_printer_destroy(gtally_printer *printer);

/* For documents that are not rows: the whole of one, written and flushed. */
gtally_status gtally_print_json(FILE *out, const json_t *document, gtally_error *error);

/* Writes a value in printable ASCII, with escapes for all that a terminal or a CI service would
 * obey. `flags` are jansson's. False when memory runs out. */
bool gtally_put_json(FILE *out, const json_t *value, size_t flags);

/* Takes over both, and gives back the array; NULL if either is NULL or memory runs out. */
json_t *gtally_json_append(json_t *array, json_t *item);

/* The same for an object's member. */
json_t *gtally_json_with(json_t *object, const char *key, json_t *value);

/* JSON's null for text that is NULL or empty. */
json_t *gtally_json_optional(const char *text);

/* Writes any bytes as one line's worth of harmless text, with no newline. */
void gtally_print_text(FILE *out, const char *text);

/* The names of its flags, as JSON rows have them. NULL if memory ran out. */
json_t *gtally_quality_json(gtally_quality quality);

#endif
