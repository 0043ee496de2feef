/* Reading the INI files that users write, so that no slip in one is silently misread.
 *
 * A file is a list of sections, "[KIND NAME]". One file may hold every kind that the product has.
 * A reader describes the kinds that it wants, and the others are passed over. Kinds, keys and names
 * ignore letter case. docs/counter-sets.md has the syntax. Any thread may read a file. */
#ifndef GTALLY_CORE_INI_INI_FILE_H
#define GTALLY_CORE_INI_INI_FILE_H

#include "util/arena.h"
#include "util/array.h"
#include "util/error.h"

#define GTALLY_INI_MAX_VALUE_BYTES 65536

/* Where a comment may start in a value that is not in quotes. */
typedef enum gtally_ini_style {
    GTALLY_INI_CODE,   /* names, numbers and formulas: at any ';' or '#' */
    GTALLY_INI_PROSE,  /* text for people: at a ';' after a space */
    GTALLY_INI_LITERAL /* text that is matched: as prose, and " # " is refused as ambiguous */
} gtally_ini_style;

typedef struct gtally_ini_key {
    const char *name; /* a user may write '-' or ' ' for '_' */
    gtally_ini_style style;
    bool is_required;
} gtally_ini_key;

typedef struct gtally_ini_kind {
    const char *name; /* one of `product_kinds` in ini_file.c */
    const gtally_ini_key *keys;
    size_t key_count;
} gtally_ini_kind;

typedef struct gtally_ini_value {
    const char *text; /* UTF-8, its lines joined by spaces; NULL if absent or empty */
    uint32_t line;    /* of the key; 0 if absent */
    uint32_t piece_count;
    const struct gtally_ini_piece *pieces;
} gtally_ini_value;

typedef struct gtally_ini_section {
    const gtally_ini_kind *kind;
    const char *name; /* not empty, and unique within its kind */
    uint32_t line;
    gtally_ini_value *values; /* one for each key of the kind, in their order */
} gtally_ini_section;

typedef struct gtally_ini_file {
    const char *path;
    GTALLY_ARRAY(gtally_ini_section) sections;
    gtally_arena arena; /* holds every string; the caller may allocate from it too */
} gtally_ini_file;

/* `kinds` must outlive the file. After a failure there is nothing to release. */
gtally_status gtally_ini_read(const char *path, const gtally_ini_kind *kinds, size_t kind_count,
                              gtally_ini_file *file, gtally_error *error);
void gtally_ini_release(gtally_ini_file *file);

/* The line that holds `place`, which points into the value's text. */
uint32_t gtally_ini_line_at(const gtally_ini_value *value, const char *place);

/* Reads yes/no, true/false, on/off or 1/0. An absent value leaves `flag` alone. */
gtally_status gtally_ini_flag(const gtally_ini_file *file, const gtally_ini_value *value,
                              bool *flag, gtally_error *error);

/* Fails with "PATH:LINE: " and the message. */
#define GTALLY_INI_FAIL(error, file, line, ...) \
    (gtally_error_format((error), __VA_ARGS__), \
     gtally_error_locate((error), (file)->path, (line)), GTALLY_ERROR_INPUT)

#endif
