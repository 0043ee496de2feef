/* What a source can count, as tables. The host owns formulas and planning.
 *
 * A sampler is one way of reading the hardware, and serves blocks. A block has identical instances,
 * each able to count some of the block's events at once. A raw counter is a (block, instance,
 * event). A counter is a named formula over raw counters, constants and other counters. */
#ifndef GPUTALLY_ABI_COUNTERS_H
#define GPUTALLY_ABI_COUNTERS_H

#include <gputally/abi/adapters.h>
#include <gputally/abi/value.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_COUNTERS "gtally.counters/1"

/* How a sampler's results arrive. The first two use range.h, and the next two stream.h. */
typedef uint32_t gtally_delivery;
enum {
    GTALLY_DELIVERY_GPU_COPY = 0,
    GTALLY_DELIVERY_HOST_READ = 1,
    GTALLY_DELIVERY_STREAM = 2,
    GTALLY_DELIVERY_FILE = 3, /* readable only after the program has exited */
    /* A host that sees the program's commands counts from their arguments, and never calls the
     * plugin. The events' ids are those below. */
    GTALLY_DELIVERY_COMMANDS = 4
};

enum {
    GTALLY_COUNTS_GROUPS = 0,
    GTALLY_COUNTS_VERTICES = 1,
    GTALLY_COUNTS_BYTES = 2,
    GTALLY_COUNTS_RAYS = 3
};

/* The smallest piece of work that a sampler can tell apart, finest first. */
typedef uint32_t gtally_scope;
enum {
    GTALLY_SCOPE_EVENT = 0,
    GTALLY_SCOPE_RENDER_PASS = 1, /* starts and stops only outside a render pass */
    GTALLY_SCOPE_COMMAND_BUFFER = 2,
    GTALLY_SCOPE_SUBMIT = 3,
    GTALLY_SCOPE_FRAME = 4,
    GTALLY_SCOPE_DEVICE = 5 /* everything on the GPU, by time */
};

enum {
    /* It slows the work that it measures, so times taken in its pass are inflated. */
    GTALLY_SAMPLER_COSTLY = 1 << 0,
    /* It measures time, so the planner keeps it apart from costly samplers. */
    GTALLY_SAMPLER_TIMING = 1 << 1,
    /* It delivers a file, which takes commands of its own around the work. So the host also runs it
     * as a range sampler, whose values are all missing as not sampled. */
    GTALLY_SAMPLER_IN_PROGRAM = 1 << 2,
    /* Its series counts what work does, and is no telemetry. Work that is too short to be told from
     * other work in it gets none of its sums. */
    GTALLY_SAMPLER_COUNTS_WORK = 1 << 3
};

typedef struct gtally_sampler_info {
    uint32_t struct_size;
    uint32_t flags;
    const char *name; /* unique within the plugin */
    gtally_delivery delivery;
    gtally_scope finest_scope;
    uint32_t max_raw_per_pass; /* 0: no limit */
    /* Not GTALLY_PRESENT when the sampler cannot work here. Its counters stay listed, their values
     * are missing for this reason, and `problem` gives the cause and the remedy. */
    gtally_missing unavailable;
    const char *problem;
    /* Samplers that cannot share its pass, as "plugin/sampler" shell patterns, such as "*" or
     * "!(vulkan/commands)". NULL-terminated, or NULL. It is enough for one side to say so, and a
     * sampler never excludes itself. */
    const char *const *excludes;
} gtally_sampler_info;

/* How the values of several samples make one. */
typedef uint32_t gtally_combine;
enum {
    GTALLY_COMBINE_SUM = 0,
    GTALLY_COMBINE_MAX = 1,
    GTALLY_COMBINE_MEAN = 2, /* weighted by time */
    GTALLY_COMBINE_MIN = 3
};

enum {
    GTALLY_EVENT_REPEATABLE = 1 << 0 /* the same work always gives the same value */
};

typedef struct gtally_block_event {
    uint32_t struct_size;
    uint32_t id;
    const char *name;
    const char *unit;        /* NULL: "count" */
    const char *description; /* may be NULL */
    gtally_combine combine;
    uint32_t flags;
    gtally_quality quality; /* carried by every value made from it */
    uint64_t modes;         /* 0: the block's */
} gtally_block_event;

/* The planner's rules are the fields from `slots` on. */
typedef struct gtally_block_info {
    uint32_t struct_size;
    uint32_t sampler; /* index into the table's samplers */
    const char *name; /* no dots; unique within the plugin */
    const gtally_block_event *events;
    uint32_t event_count;
    /* Ids below this can be asked for by number though unlisted. They are summed counts. */
    uint32_t event_id_limit;
    uint32_t instance_count;
    gtally_quality quality; /* carried by every value made from it */
    /* How many different events the block counts in one pass, on any number of its instances. */
    uint32_t slots;
    /* Blocks of one sampler with the same non-zero `pool` count at most `pool_slots` different
     * event ids between them. */
    uint32_t pool;
    uint32_t pool_slots;
    /* In one pass a sampler runs in one of up to 64 modes of its own, such as a shader-stage
     * filter. A bit is set for each mode in which the block counts. 0: all of them. */
    uint64_t modes;
} gtally_block_info;

enum {
    GTALLY_COUNTER_DIVIDE_GIVES_ZERO = 1 << 0, /* in this formula a/0 is 0, not missing */
    /* It keeps its name even where it has no value, as another plugin's would be wrong there. */
    GTALLY_COUNTER_NEVER_YIELDS = 1 << 1
};

/* docs/counter-sets.md has the formula language and the portable names. A name in a plugin's
 * formula means that plugin's own counter, constant or event before any other's. */
typedef struct gtally_counter_info {
    uint32_t struct_size;
    uint32_t flags;
    const char *name;
    const char *group;
    const char *unit;
    const char *description;
    const char *formula;
    gtally_quality quality;
    uint8_t uuid[16]; /* the vendor's, or all zeros */
} gtally_counter_info;

typedef struct gtally_constant {
    uint32_t struct_size;
    const char *name;
    double value;
} gtally_constant;

typedef struct gtally_counter_table {
    uint32_t struct_size;
    /* Where two plugins of an adapter define one name, the higher priority has it. The generic
     * Vulkan plugin's is 0. */
    int32_t priority;
    const gtally_sampler_info *samplers;
    const gtally_block_info *blocks;
    const gtally_counter_info *counters;
    const gtally_constant *constants;
    uint32_t sampler_count;
    uint32_t block_count;
    uint32_t counter_count;
    uint32_t constant_count;
} gtally_counter_table;

/* One raw counter. A plan may have been made in another process, so a plugin whose ids are handed
 * out on demand goes by `event_name`. */
typedef struct gtally_raw {
    uint32_t block; /* index into the table's blocks */
    uint32_t instance;
    uint32_t event;         /* the id */
    const char *event_name; /* NULL for an unlisted id */
} gtally_raw;

/* What one sampler collects in one pass. Values are delivered in the order of `raws`, which has no
 * duplicates. */
typedef struct gtally_sampler_pass {
    uint32_t struct_size;
    uint32_t sampler;
    uint32_t mode; /* the lowest that suits all of `raws` */
    uint32_t raw_count;
    const gtally_raw *raws;
} gtally_sampler_pass;

/* All results stay valid and unchanged until the source is detached. */
typedef struct gtally_ext_counters {
    uint32_t struct_size;
    gtally_status (*table)(gtally_source *source, const gtally_counter_table **table,
                           gtally_error *error);
    /* Optional, for catalogs too large to list: the counter, or the event of a block, that has
     * this name in any letter case. NULL when there is none. */
    const gtally_counter_info *(*find_counter)(gtally_source *source, const char *name);
    const gtally_block_event *(*find_event)(gtally_source *source, uint32_t block,
                                            const char *name);
    /* Optional, where only a vendor's library knows: asked about passes that the tables allow.
     * GTALLY_OK if it fits, GTALLY_ERROR_LIMIT if not. Part of a pass that fits must fit too. */
    gtally_status (*fits)(gtally_source *source, const gtally_sampler_pass *pass,
                          gtally_error *error);
    /* Optional, and cheap: further names that `find_counter` knows; NULL past the last. They are
     * listed, matched by patterns and suggested, but are no part of "all". */
    const char *(*counter_name)(gtally_source *source, uint32_t index);
} gtally_ext_counters;

GTALLY_END_DECLS

#endif
