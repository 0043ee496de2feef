/* Looking inside an analysis's events: their resources, those resources' bytes, and the shader code
 * that they run. docs/inspection.md is the guide.
 *
 * Each call that takes an analysis is a long call, and fails as gtally_analysis_collect does; an
 * event, binding or resource that does not exist is GTALLY_ERROR_INPUT. A result holds all that it
 * needs, so it may outlive its analysis, and any threads may read it. */
#ifndef GPUTALLY_INSPECTION_H
#define GPUTALLY_INSPECTION_H

#include <gputally/analysis.h>
#include <gputally/resources.h>

GTALLY_BEGIN_DECLS

/* Zeroed but for its size, or NULL, it is all events. */
typedef struct gtally_event_params {
    uint32_t struct_size;
    uint64_t first_event;
    uint64_t event_count; /* 0: to the end */
} gtally_event_params;

typedef struct gtally_resource_list gtally_resource_list;

/* What is bound and unused is listed too, with no access. */
GTALLY_EXPORT gtally_status gtally_analysis_resources(gtally_analysis *analysis,
                                                      const gtally_event_params *params,
                                                      gtally_resource_list **list,
                                                      gtally_error *error);
GTALLY_EXPORT void gtally_resource_list_destroy(gtally_resource_list *list);

/* In the order of their numbers; NULL past the last. */
GTALLY_EXPORT const gtally_event_resources *
gtally_resource_list_event(const gtally_resource_list *list, uint64_t index);

enum {
    GTALLY_DUMP_BEFORE = 1 << 0,
    GTALLY_DUMP_ONE_MIP = 1 << 1,
    GTALLY_DUMP_ONE_LAYER = 1 << 2,
    GTALLY_DUMP_PNG = 1 << 3 /* of the first part, if its format allows; otherwise its raw bytes */
};

/* With neither `binding` nor `resource`, it is the first thing that the event writes. */
typedef struct gtally_dump_params {
    uint32_t struct_size;
    uint32_t flags;
    uint64_t event;
    const char *binding;  /* a use's `slot`, for that view */
    const char *resource; /* a name or a number, for all of it */
    const char *aspect;   /* "depth", "stencil", "plane0", ...; NULL: all */
    uint32_t mip, layer;  /* of the image, where the flags say so */
} gtally_dump_params;

/* A buffer's range, or one aspect of one mip of one layer. */
typedef struct gtally_dump_part {
    uint32_t struct_size;
    uint32_t is_png; /* otherwise it is tightly packed, row by row and slice by slice */
    const void *data;
    uint64_t bytes;
    uint64_t offset; /* in a buffer; the rest is of images */
    uint32_t format; /* VkFormat, of this aspect alone */
    uint32_t aspect, mip, layer;
    uint32_t width, height, depth;
} gtally_dump_part;

typedef struct gtally_dump gtally_dump;

GTALLY_EXPORT gtally_status gtally_analysis_dump(gtally_analysis *analysis,
                                                 const gtally_dump_params *params,
                                                 gtally_dump **dump, gtally_error *error);
GTALLY_EXPORT void gtally_dump_destroy(gtally_dump *dump);
GTALLY_EXPORT const gtally_resource_info *gtally_dump_resource(const gtally_dump *dump);

/* By aspect, then mip, then layer; NULL past the last. */
GTALLY_EXPORT const gtally_dump_part *gtally_dump_part_at(const gtally_dump *dump, uint32_t index);

/* `block` and `offset` are those of the static listing (shader.h) for the target "vulkan". */
typedef struct gtally_live_instruction {
    uint32_t struct_size;
    uint32_t block;
    uint32_t offset;
    uint32_t line;    /* 0 if unknown */
    const char *file; /* or NULL */
    const char *text;
    uint64_t executions; /* summed over invocations: counted, not sampled */
} gtally_live_instruction;

typedef struct gtally_live_shader {
    uint32_t struct_size;
    uint32_t instruction_count;
    const gtally_live_instruction *instructions;
    uint64_t hash; /* as gtally_shader's */
    const char *stage;
    const char *entry;
    uint64_t executed_instructions;
} gtally_live_shader;

typedef struct gtally_live_profile gtally_live_profile;

/* Events that run no shader give an empty profile. The progress callback hears of shaders that
 * could not be counted. */
GTALLY_EXPORT gtally_status gtally_analysis_profile_shaders(gtally_analysis *analysis,
                                                            const gtally_event_params *params,
                                                            gtally_live_profile **profile,
                                                            gtally_error *error);
GTALLY_EXPORT void gtally_live_profile_destroy(gtally_live_profile *profile);

/* Those that ran, the busiest first; NULL past the last. */
GTALLY_EXPORT const gtally_live_shader *
gtally_live_profile_shader(const gtally_live_profile *profile, uint32_t index);

GTALLY_END_DECLS

#endif
