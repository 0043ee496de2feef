/* What tells a pipeline from others: its hash and its facts. Both layers find them here, so every
 * command has the same name for it. Any thread, under Vulkan's rules for the object. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_IDENTITY_H
#define GTALLY_VULKAN_LAYER_COMMON_IDENTITY_H

#include "records/pipeline_names.h"
#include "records/writer.h"
#include "vulkan/layer_common/command_buffer.h"
#include "vulkan/layer_common/stage_facts.h"

/* Of a pipeline, a shader object, or shader objects that are bound together. The device frees it
 * with the object. */
typedef struct gtally_identity {
    /* The hash is the sum of its shaders', so neither their order nor a split into libraries
     * matters. Only a shader object keeps the program's name. */
    gtally_pipeline_traits traits;
    gtally_code_facts code;
    _Atomic uint64_t binary_hash; /* once the program has fetched its binaries; see cached.h */
    /* The layer sets these. */
    uint32_t id;            /* in the records */
    atomic_bool is_chosen;  /* the user asked about its work */
    atomic_bool is_guessed; /* as gtally_is_name_guessed says */
    char label[GTALLY_SHARED_LABEL_BYTES];
    char texts[];
} gtally_identity;

/* What a pipeline or a shader object is made of. */
typedef struct gtally_pipeline_recipe {
    const VkPipelineShaderStageCreateInfo *stages;
    uint32_t stage_count;
    const VkPipelineLibraryCreateInfoKHR *libraries; /* may be NULL */
    const VkGraphicsPipelineCreateInfo *graphics;    /* NULL for other kinds */
    bool is_library;
    bool is_object;
    const void *chain;    /* of a pipeline's create info */
    uint64_t binary_hash; /* of a shader object that is made from its binary; else 0 */
    VkPipelineLayout layout;
    VkPipelineCreateFlags flags;
    const VkRayTracingPipelineCreateInfoKHR *rays; /* NULL for other kinds */
    const VkShaderCreateInfoEXT *object;           /* likewise, and if it is made from a binary */
} gtally_pipeline_recipe;

gtally_pipeline_recipe gtally_compute_recipe(const VkComputePipelineCreateInfo *info);
gtally_pipeline_recipe gtally_graphics_recipe(const VkGraphicsPipelineCreateInfo *info);
gtally_pipeline_recipe gtally_ray_recipe(const VkRayTracingPipelineCreateInfoKHR *info);

/* The recipe points into `stage`. */
typedef struct gtally_object_stage {
    VkPipelineShaderStageCreateInfo stage;
    VkShaderModuleCreateInfo code;
} gtally_object_stage;

gtally_pipeline_recipe gtally_object_recipe(const VkShaderCreateInfoEXT *info,
                                            gtally_object_stage *stage);

/* After the driver has made the object. NULL if memory ran out. */
const gtally_module_summary *gtally_identify_module(gtally_device *device, VkShaderModule handle,
                                                    const VkShaderModuleCreateInfo *info);
gtally_identity *gtally_identify(gtally_device *device, uint64_t handle,
                                 const gtally_pipeline_recipe *recipe);

/* When the program has fetched the binaries of a pipeline, or the binary of a shader object. Each
 * gives the identity, if it has one, with its `binary_hash` set. */
gtally_identity *gtally_follow_binaries(gtally_device *device, VkPipeline pipeline,
                                        const VkPipelineBinaryHandlesInfoKHR *binaries);
gtally_identity *gtally_follow_shader_binary(gtally_device *device, VkShaderEXT shader,
                                             const void *binary, size_t bytes);

/* For the program's naming of any object. Gives the identity, if it has one. */
gtally_identity *gtally_follow_name(gtally_device *device, VkObjectType type, uint64_t handle,
                                    const char *name);
VkObjectType gtally_marked_type(VkDebugReportObjectTypeEXT type);

/* Graphics shader objects that are bound together, the one that names them first. */
typedef struct gtally_shader_set {
    gtally_identity *parts[GTALLY_SHADER_SLOTS];
    uint32_t count;
} gtally_shader_set;

typedef void (*gtally_set_definer)(gtally_device *device, gtally_identity *identity,
                                   const gtally_shader_set *set);

/* What the buffer's events at a bind point would run, or NULL. `define` is called for each new set
 * of shader objects, before any thread is given it. */
gtally_identity *gtally_bound_identity(const gtally_command_buffer *buffer, gtally_bind_point point,
                                       gtally_set_definer define);

/* Records, once it has its id. `set` is NULL unless it is one. */
void gtally_identity_write(const gtally_identity *identity, const gtally_shader_set *set,
                           gtally_record_writer *writer);
void gtally_write_cached_hash(const gtally_identity *identity, gtally_record_writer *writer);
void gtally_write_pipeline_name(gtally_record_writer *writer, uint32_t id, const char *name);
void gtally_write_pipeline_fact(gtally_record_writer *writer, uint32_t id, const char *name,
                                const char *value);

#endif
