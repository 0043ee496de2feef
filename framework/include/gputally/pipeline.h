/* Pipelines to be profiled, described by hand or loaded from shader files. */
#ifndef GPUTALLY_PIPELINE_H
#define GPUTALLY_PIPELINE_H

#include <gputally/abi/status.h>

GTALLY_BEGIN_DECLS

#define GTALLY_MAX_SHADER_BYTES (32U << 20)

typedef struct gtally_specialization {
    uint32_t id;
    uint32_t bytes; /* at most 8 */
    uint64_t bits;
} gtally_specialization;

typedef struct gtally_pipeline_stage {
    uint32_t stage;         /* one VkShaderStageFlagBits */
    uint32_t subgroup_size; /* 0: the compiler's choice */
    const char *entry;      /* NULL: "main" */
    const uint32_t *spirv;
    uint64_t spirv_bytes;
    const gtally_specialization *constants;
    uint32_t constant_count;
} gtally_pipeline_stage;

enum {
    /* Leave out SPIRV-Tools' validation, and the check that the stages' interfaces match. */
    GTALLY_PIPELINE_UNCHECKED = 1 << 0
};

/* One compute stage, or stages of one graphics or ray-tracing pipeline. A missing vertex or
 * fragment stage is made up, so that the compiler keeps the others' inputs and outputs. */
typedef struct gtally_pipeline {
    uint32_t struct_size;
    uint32_t flags;
    const char *name;
    const gtally_pipeline_stage *stages;
    uint32_t stage_count;
    /* Layouts and fixed-function state, as JSON: see docs/shader-runs.md. What it leaves out, or
     * all if it is NULL, comes from reflection. */
    const char *state;
    const char *front_end; /* what made the SPIR-V; NULL: the tool that its header names */
    const char *problem;   /* not NULL if it could not be loaded; that is then its result */
} gtally_pipeline;

typedef struct gtally_pipeline_files_params {
    uint32_t struct_size;
    uint32_t flags;             /* GTALLY_PIPELINE_..., for every pipeline */
    const char *entry;          /* NULL: "main" if source text has that, and else all */
    const char *stage;          /* "vertex", "frag", ...; NULL: as a source's name or text says */
    const char *const *defines; /* "NAME" or "NAME=VALUE"; NULL-terminated, or NULL */
    const char *const *include_folders;
    uint32_t subgroup_size;
    uint32_t jobs;       /* 0: one for each core */
    uint32_t timeout_ms; /* for each file; 0: a minute */
} gtally_pipeline_files_params;

typedef struct gtally_pipeline_list gtally_pipeline_list;

/* Reads SPIR-V and Fossilize databases, and has the installed compilers translate GLSL, HLSL, Slang
 * and SPIR-V text. A path may be a folder or a glob. Graphics stages make a pipeline if they have
 * one name in one folder, or are joined as "a.vert+b.frag": docs/shaders.md has the rules. A bad
 * file is no failure: it gives a pipeline with a problem. */
GTALLY_EXPORT gtally_status gtally_pipeline_list_load(const char *const *paths, uint32_t count,
                                                      const gtally_pipeline_files_params *params,
                                                      gtally_pipeline_list **list,
                                                      gtally_error *error);
GTALLY_EXPORT void gtally_pipeline_list_destroy(gtally_pipeline_list *list);

/* They live as long as the list. */
GTALLY_EXPORT const gtally_pipeline *gtally_pipeline_list_items(const gtally_pipeline_list *list,
                                                                uint32_t *count);

/* What users should be told, such as that two stages of one name were kept apart. NULL past the
 * last. It lives as long as the list. */
GTALLY_EXPORT const char *gtally_pipeline_list_note(const gtally_pipeline_list *list,
                                                    uint32_t index);

GTALLY_END_DECLS

#endif
