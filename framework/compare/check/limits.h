/* The [limit] sections of INI files. docs/ci.md has the format. */
#ifndef GTALLY_COMPARE_CHECK_LIMITS_H
#define GTALLY_COMPARE_CHECK_LIMITS_H

#include "compare/check/amount.h"
#include "core/ini/ini_file.h"

#define GTALLY_DEFAULT_LIMITS "default"

/* In place of a counter's name: every repeatable counter of a count or of bytes. */
#define GTALLY_EXACT_COUNTS "exact"

typedef enum gtally_bound_kind {
    GTALLY_MAX_INCREASE,
    GTALLY_MAX_DECREASE,
    GTALLY_MAX_VALUE,
    GTALLY_MIN_VALUE,
    GTALLY_BOUND_KINDS
} gtally_bound_kind;

/* Its key in the file. */
const char *gtally_bound_name(gtally_bound_kind kind);

static inline bool gtally_bounds_change(gtally_bound_kind kind)
{
    return kind == GTALLY_MAX_INCREASE || kind == GTALLY_MAX_DECREASE;
}

typedef struct gtally_bound {
    const char *text; /* as written; NULL if the limit has none of this kind */
    uint32_t line;
    gtally_amount amount;
} gtally_bound;

typedef struct gtally_patterns {
    const char *whole; /* the list as written; NULL if there is none */
    const char **items;
    uint32_t count;
} gtally_patterns;

typedef struct gtally_limit {
    const char *name;
    const char *path;
    uint32_t line;
    gtally_patterns counters;
    gtally_patterns labels;
    gtally_patterns pipelines;
    gtally_patterns zones;
    gtally_patterns exceptions; /* labels and zones */
    uint32_t levels;            /* a bit for each gtally_grouping */
    bool optional;
    gtally_bound bounds[GTALLY_BOUND_KINDS];
    gtally_bound rule_out; /* the change that a noisy value must be shown to stay within */
} gtally_limit;

/* Zeroed, it is empty. Release it even after a failure. */
typedef struct gtally_limits {
    GTALLY_ARRAY(gtally_limit) list;
    GTALLY_ARRAY(gtally_ini_file) files;
} gtally_limits;

/* Adds a file's limits, which replace earlier ones of the same name. An error gives the line. */
gtally_status gtally_limits_load(gtally_limits *limits, const char *path, gtally_error *error);

/* The same for one of the files that are shipped, by its bare name. */
gtally_status gtally_limits_load_shipped(gtally_limits *limits, const char *name,
                                         gtally_error *error);

void gtally_limits_release(gtally_limits *limits);

#endif
