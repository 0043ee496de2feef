/* One pipeline on its way through the compiler program. */
#ifndef GTALLY_SHADER_COMPILER_PIPELINE_H
#define GTALLY_SHADER_COMPILER_PIPELINE_H

#include "shader/compiler/device.h"
#include "shader/compiler/module.h"
#include "util/arena.h"

enum { MAX_MADE_UP = 3, MAX_STAGES = GTALLY_MAX_STAGES + MAX_MADE_UP, MAX_SETS = 32 };

typedef struct pipeline_job {
    const compiler_device *device;
    const json_t *state;
    bool checked;
    const char *representation; /* the one that is wanted, or NULL */
    gtally_arena arena;
    shader_stage *stages; /* in the order in which they run, with room for MAX_MADE_UP more */
    uint32_t stage_count;
    VkShaderStageFlags stage_mask; /* without those that are made up */
    bool has_bad_stage;            /* one that would fail in any pipeline */
    uint64_t compile_ns;
    uint64_t validation_ns;

    VkShaderModule modules[MAX_STAGES];
    VkDescriptorSetLayout sets[MAX_SETS];
    GTALLY_ARRAY(VkSampler) samplers;
    VkPipelineLayout layout;
    VkPipeline libraries[MAX_STAGES];
    uint32_t library_count;
    VkPipeline pipeline;
} pipeline_job;

/* The steps, in order. The first takes the stages of a "compile" request, and sees that they fit
 * together. The last adds "executables" to the reply. */
gtally_status pipeline_read_stages(pipeline_job *job, const gtally_compiler_message *request,
                                   gtally_error *error);
gtally_status pipeline_check_matrices(const pipeline_job *job, gtally_error *error);
gtally_status pipeline_complete_stages(pipeline_job *job, gtally_error *error);
gtally_status pipeline_create_layout(pipeline_job *job, gtally_error *error);
gtally_status pipeline_create(pipeline_job *job, gtally_error *error);
gtally_status pipeline_describe(pipeline_job *job, gtally_compiler_message *reply,
                                gtally_error *error);
void pipeline_release(pipeline_job *job);

/* The parts of pipeline_create_layout. */
gtally_status pipeline_create_recorded_layout(pipeline_job *job, const json_t *layout,
                                              gtally_error *error);
gtally_status pipeline_finish_layout(pipeline_job *job, const VkPipelineLayoutCreateInfo *info,
                                     gtally_error *error);
uint32_t pipeline_most_sets(const pipeline_job *job);

/* What every kind of pipeline is made with. */
typedef struct pipeline_request {
    const VkPipelineShaderStageCreateInfo *stages; /* one for each of the job's */
    const void *chain;
    VkPipelineCreateFlags flags;
} pipeline_request;

/* The parts of pipeline_create. */
VkResult pipeline_create_graphics(pipeline_job *job, const pipeline_request *request);
VkResult pipeline_create_rays(pipeline_job *job, const pipeline_request *request);

/* With a heap of descriptors it has no layout, and its flags go in front of its chain. */
bool pipeline_has_heap(const pipeline_job *job);
const void *pipeline_with_flags(pipeline_job *job, VkPipelineCreateFlags flags, const void *chain);

static inline VkPipelineLibraryCreateInfoKHR pipeline_libraries(const pipeline_job *job)
{
    return (VkPipelineLibraryCreateInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                            NULL, job->library_count, job->libraries};
}

uint32_t pipeline_state_word(const pipeline_job *job, const char *key, uint32_t otherwise);

/* An array of structs made only of 32-bit words, from JSON rows of numbers. It lives in the job's
 * arena. NULL, with a count of 0, if `rows` is no array. */
void *pipeline_rows(pipeline_job *job, const json_t *rows, size_t row_bytes, uint32_t *count);
#define STATE_ROWS(job, key, type, count) \
    ((type *)pipeline_rows((job), json_object_get((job)->state, (key)), sizeof(type), (count)))

/* The CPU time that the program has used, with the driver's threads. */
uint64_t process_cpu_ns(void);

#endif
