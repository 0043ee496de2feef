/* One pipeline on its way through the compiler program. */
#ifndef GTALLY_SHADER_COMPILER_PIPELINE_H
#define GTALLY_SHADER_COMPILER_PIPELINE_H

#include "shader/compiler/device.h"
#include "shader/compiler/module.h"
#include "util/arena.h"

enum { MAX_STAGES = GTALLY_MAX_PARTS + 2, MAX_SETS = 32 };

typedef struct pipeline_job {
    const compiler_device *device;
    const json_t *state;
    bool checked;
    const char *representation; /* the one that is wanted, or NULL */
    gtally_arena arena;
    shader_stage stages[MAX_STAGES]; /* in the order in which they run */
    uint32_t stage_count;
    VkShaderStageFlags stage_mask;
    uint64_t compile_ns;
    uint64_t validation_ns;

    VkShaderModule modules[MAX_STAGES];
    VkDescriptorSetLayout sets[MAX_SETS];
    VkPipelineLayout layout;
    VkPipeline pipeline;
} pipeline_job;

/* The steps, in order. The first takes the stages of a "compile" request, and sees that they fit
 * together. The last adds "executables" to the reply. */
gtally_status pipeline_read_stages(pipeline_job *job, const gtally_compiler_message *request,
                                   gtally_error *error);
gtally_status pipeline_complete_stages(pipeline_job *job, gtally_error *error);
gtally_status pipeline_create_layout(pipeline_job *job, gtally_error *error);
gtally_status pipeline_create(pipeline_job *job, gtally_error *error);
gtally_status pipeline_describe(pipeline_job *job, gtally_compiler_message *reply,
                                gtally_error *error);
void pipeline_release(pipeline_job *job);

/* An array of structs made only of 32-bit words, from JSON rows of numbers. It lives in the job's
 * arena. NULL, with a count of 0, if `rows` is no array. */
void *pipeline_rows(pipeline_job *job, const json_t *rows, size_t row_bytes, uint32_t *count);
#define STATE_ROWS(job, key, type, count) \
    ((type *)pipeline_rows((job), json_object_get((job)->state, (key)), sizeof(type), (count)))

/* The CPU time that the program has used, with the driver's threads. */
uint64_t process_cpu_ns(void);

#endif
