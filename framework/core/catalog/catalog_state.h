/* The inside of a catalog: where counters come from, and what their names turn out to mean. */
#ifndef GTALLY_CORE_CATALOG_CATALOG_STATE_H
#define GTALLY_CORE_CATALOG_CATALOG_STATE_H

#include "core/formula/formula.h"
#include "util/array.h"
#include "util/names.h"

#include <gputally/catalog.h>

/* Where several providers define one name, the earliest kind has it. Plans store the numbers. */
typedef enum gtally_provider_kind {
    GTALLY_PROVIDER_USER,
    GTALLY_PROVIDER_PLUGIN,
    GTALLY_PROVIDER_SHIPPED,
    GTALLY_PROVIDER_UNSUPPORTED, /* portable names that no plugin of the adapter has */
    GTALLY_PROVIDER_UNSAMPLED    /* portable names that a stored plan does not hold */
} gtally_provider_kind;

/* A table of counters: a plugin's, an INI file's, or a plan's copy of either. */
typedef struct gtally_provider {
    gtally_provider_kind kind;
    const char *name; /* the plugin's name, or the file's path */
    const char *version;
    const gtally_counter_table *table;
    const uint32_t *formula_lines;        /* for a file that is at hand; otherwise NULL */
    const gtally_ext_counters *extension; /* for a plugin that is at hand; otherwise NULL */
    gtally_source *source;
    const char *advice; /* of that source, or NULL */
} gtally_provider;

/* A counter of their provider in any other group is that of the API which the group names. */
#define GTALLY_PORTABLE_GROUP "Portable"
extern const gtally_counter_table gtally_portable_names;

typedef struct gtally_sampler_entry {
    const gtally_provider *provider;
    const gtally_sampler_info *info;
} gtally_sampler_entry;

typedef struct gtally_block_entry {
    const gtally_provider *provider;
    const gtally_block_info *info;
    uint32_t sampler;         /* index into the catalog's samplers */
    uint32_t indexed_events;  /* how many of its events are in `events` so far */
    gtally_name_index events; /* of gtally_block_event */
} gtally_block_entry;

/* One event on a run of neighbouring instances. The indices are the catalog's. */
typedef struct gtally_input {
    uint32_t sampler;
    uint32_t block;
    uint32_t id;
    uint32_t first;
    uint32_t count;
    const gtally_block_event *event; /* NULL for an unlisted id */
} gtally_input;

/* What a name means: a counter, an event on all its instances, or else a constant. */
typedef struct gtally_referent {
    struct gtally_counter_entry *counter;
    gtally_input input; /* a count of 0: not an event */
    double constant;
} gtally_referent;

typedef enum gtally_resolution {
    GTALLY_UNRESOLVED,
    GTALLY_RESOLVING,
    GTALLY_RESOLVED,
    GTALLY_MISFIT,   /* its formula names what this adapter lacks, or has the wrong shape here */
    GTALLY_MALFORMED /* its formula is wrong on every adapter */
} gtally_resolution;

typedef struct gtally_counter_entry {
    gtally_counter counter; /* whole once resolved */
    const gtally_provider *provider;
    const gtally_counter_info *info; /* NULL for a raw event that was asked for by name */
    uint32_t number;                 /* from 0, in the order of making */
    uint32_t line;
    struct gtally_counter_entry *next_of_name; /* the one that it hides */
    const char *refusal; /* why a plugin's counter does not get the portable name that it has */

    gtally_resolution resolution;
    const char *unknown_name; /* the cause of a misfit, where it is a name */
    uint32_t depth;
    gtally_formula formula;
    gtally_referent *referents; /* one for each term */
    const gtally_input *inputs; /* its own and its referents', in order and with no overlap */
    uint32_t input_count;
} gtally_counter_entry;

struct gtally_catalog {
    gtally_adapter_info adapter;
    const char *api;                       /* its name; NULL for Vulkan */
    GTALLY_ARRAY(gtally_catalog *) others; /* of the adapter's other APIs */
    bool is_quiet;                         /* it is one of those */
    bool is_stored;                        /* made from a plan's copies, not from plugins */
    const gtally_definitions *definitions;
    gtally_definitions *own_definitions;
    gtally_arena arena;

    GTALLY_ARRAY(gtally_provider) providers; /* in order of precedence */
    GTALLY_ARRAY(gtally_sampler_entry) samplers;
    GTALLY_ARRAY(gtally_block_entry) blocks;
    gtally_name_index names; /* the first gtally_counter_entry of each name */
    gtally_name_index raw_names;
    uint32_t entry_count;

    GTALLY_ARRAY(const char *) listed;
    size_t tabled_count; /* the names after these are described only on demand */
    bool has_further_names;

    gtally_counter_entry *resolving[GTALLY_MAX_FORMULA_DEPTH];
    uint32_t resolving_count;
};

/* A catalog of a plan's providers, and of `definitions` unless it is NULL. Both must outlive it. */
gtally_status gtally_catalog_of_stored(const gtally_adapter_info *adapter,
                                       const gtally_provider *providers, size_t provider_count,
                                       const gtally_definitions *definitions,
                                       gtally_catalog **catalog, gtally_error *error);

/* Unresolved. With `info` it goes under its name, behind any others. NULL when memory runs out. */
gtally_counter_entry *gtally_catalog_add_entry(gtally_catalog *catalog,
                                               const gtally_provider *provider,
                                               const gtally_counter_info *info);

/* Sets `refusal` where a plugin gives a portable name another unit, or times work with something
 * that cannot, and logs it. No name then leads to that counter. False when memory runs out. */
bool gtally_catalog_guard_portable_names(gtally_catalog *catalog, const gtally_context *context);

/* Extends `listed` with the names that plugins describe on demand. False when memory runs out. */
bool gtally_catalog_list_further(gtally_catalog *catalog);

/* What `name` means in the formula of `from`, or to a user if that is NULL. GTALLY_OK,
 * GTALLY_ERROR_NOT_FOUND or GTALLY_ERROR_MEMORY. */
gtally_status gtally_catalog_look_up(gtally_catalog *catalog, const gtally_counter_entry *from,
                                     const char *name, gtally_referent *referent);

/* The event of a block that has this name or number. The statuses are those above. */
gtally_status gtally_catalog_event(gtally_catalog *catalog, uint32_t block, const char *name,
                                   gtally_input *input);

/* The resolved counter, or raw event, that a user means by `name`. The statuses are those above. */
gtally_status gtally_catalog_entry(gtally_catalog *catalog, const char *name,
                                   gtally_counter_entry **entry);

/* Both give the status, with a message that suggests the nearest name. */
gtally_status gtally_catalog_refuse_name(gtally_catalog *catalog, const char *name,
                                         gtally_error *error);
gtally_status gtally_catalog_refuse_formula(gtally_catalog *catalog,
                                            const gtally_counter_entry *entry, gtally_error *error);

/* Works out the entry's inputs and availability, once. False when memory runs out. */
bool gtally_catalog_resolve(gtally_catalog *catalog, gtally_counter_entry *entry);

/* The part of an event's instances that range `index` of a term lists; all if it lists none. */
gtally_input gtally_term_input(const gtally_term *term, const gtally_referent *referent,
                               uint32_t index);

/* By sampler, block, event and first instance; for qsort. */
int gtally_compare_inputs(const void *left, const void *right);

static inline bool gtally_same_event(const gtally_input *left, const gtally_input *right)
{
    return left->block == right->block && left->id == right->id;
}

#endif
