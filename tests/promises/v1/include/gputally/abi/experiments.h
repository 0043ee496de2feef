/* Experiments: what `gputally experiment` can change in a workload, or work out from its counters.
 */
#ifndef GPUTALLY_ABI_EXPERIMENTS_H
#define GPUTALLY_ABI_EXPERIMENTS_H

#include <gputally/abi/adapters.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_EXPERIMENTS "gtally.experiments/1"

/* What the host can change on any driver. */
enum {
    GTALLY_CHANGE_VIEWPORT = 1 << 0,       /* every viewport is 1 by 1 */
    GTALLY_CHANGE_CONSTANT_COLOR = 1 << 1, /* fragment shaders only write constants */
    GTALLY_CHANGE_EARLY_DEPTH = 1 << 2,    /* depth and stencil are tested before shading */
    GTALLY_CHANGE_SMALLEST_MIP = 1 << 3,   /* samplers read only the last level */
    GTALLY_CHANGE_SKIP = 1 << 4,           /* the user's chosen events are left out */
    GTALLY_CHANGE_REPLACE_SHADER = 1 << 5  /* the user's shader takes another's place */
};

/* As a denominator: the render areas of the passes that the work draws in. */
#define GTALLY_PASS_PIXELS "pass.pixels"

/* With a `numerator` it is a ratio of counters. Otherwise the workload is timed with a change. */
typedef struct gtally_experiment_info {
    uint32_t struct_size;
    const char *name; /* lower-case letters, digits and '-'; the first to have a name keeps it */
    const char *description;

    uint32_t changes; /* GTALLY_CHANGE_... */
    /* "NAME=value" strings for the workload, NULL-terminated; or NULL. They may set a driver's
     * option, or name a Vulkan layer that makes any other change. */
    const char *const *environment;
    /* Completes "Blur is bound by ..." if it saves much; NULL if a saving names no cause. */
    const char *cause;
    /* Of causes that save about as much, the deepest is given. Pixels are 1, their shading 2, and
     * a part of that shading 3. */
    uint32_t depth;

    const char *numerator; /* both are counters that add up */
    const char *denominator;
    const char *unit; /* "%" makes it a percentage */
    double least;     /* outside these, `advice` follows the answer */
    double most;
    const char *advice; /* a sentence with no full stop; may be NULL */
} gtally_experiment_info;

typedef struct gtally_ext_experiments {
    uint32_t struct_size;
    /* NULL past the last one. Valid until the source is detached. */
    const gtally_experiment_info *(*experiment)(gtally_source *source, uint32_t index);
} gtally_ext_experiments;

GTALLY_END_DECLS

#endif
