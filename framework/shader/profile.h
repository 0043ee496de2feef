/* What the files behind <gputally/shader.h> share: a profile's plugin, and a compiler and an arena
 * for each thread, so that pipelines compile in parallel with no lock. */
#ifndef GTALLY_SHADER_PROFILE_H
#define GTALLY_SHADER_PROFILE_H

#include "shader/child/compiler.h"
#include "util/arena.h"
#include "util/array.h"

#include <gputally/abi/shader_lines.h>
#include <gputally/shader.h>

/* A plugin's shader extension, opened for one adapter. */
typedef struct gtally_backend {
    const gtally_ext_shader *calls;
    gtally_shader_backend *handle;
    const gtally_shader_target *target;
    const gtally_plugin *plugin;
} gtally_backend;

/* One thread's compiler, and what that thread has made. */
typedef struct gtally_shader_job {
    gtally_compiler compiler;
    gtally_compiler probes[GTALLY_MAX_LINE_PROBES];
    bool lacks_lines; /* its driver does */
    gtally_arena arena;
    uint64_t compile_ns;
    uint64_t validation_ns;
    uint64_t analysis_ns;
    uint64_t handling_ns;
} gtally_shader_job;

struct gtally_shader_profile {
    gtally_shader_profile_info info;
    gtally_adapter *adapter;
    bool is_recorded; /* as recorded.h says */
    gtally_backend backend;
    gtally_backend decoder;               /* the same, or `lister` for a back end with no ISA */
    gtally_adapter *generic;              /* the target that lists SPIR-V, if there is need of it */
    gtally_backend lister;                /* that one's */
    const gtally_ext_shader_lines *lines; /* NULL if none are wanted, or the plugin has none */
    gtally_shader_job *jobs;
    uint32_t job_count;
    bool has_compiler; /* a route has been chosen */
    uint32_t pipeline_count;
    GTALLY_ARRAY(const gtally_shader *) shaders;
    bool *used[GTALLY_ISA_TABLE_COUNT];
    gtally_arena arena;
};

/* A pipeline's shaders, in the job's arena. */
typedef struct gtally_shader_batch {
    gtally_shader *shaders;
    uint32_t count;
    bool has_bad_stage; /* it failed for what one stage is by itself */
} gtally_shader_batch;

/* A failure leaves the batch empty. Any thread, with a job of its own. */
gtally_status gtally_profile_pipeline(const gtally_shader_profile *profile, gtally_shader_job *job,
                                      const gtally_pipeline *pipeline, gtally_shader_batch *batch,
                                      gtally_error *error);

/* Gives every job a compiler route that is known to work. */
gtally_status gtally_choose_compiler(gtally_shader_profile *profile, gtally_error *error);

/* "vertex+geometry". */
const char *gtally_stages_name(gtally_arena *arena, uint32_t stages);

/* A shader's occupancy, or in `advice` why it is unknown. */
void gtally_assess_occupancy(const gtally_shader_profile *profile, gtally_shader *shader);

#endif
