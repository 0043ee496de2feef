/* A tool is one use of the inspector layer. A process has one, so the others cost it nothing.
 *
 * A tool's hooks come before the layer's own and pass each call on to `device->next`. Every
 * callback is optional. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_TOOL_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_TOOL_H

#include "vulkan/inspector_layer/command_buffer.h"
#include "vulkan/inspector_layer/queue.h"
#include "vulkan/layer_common/layer.h"

/* A shader on its way into a pipeline or a shader object. */
typedef struct gtally_passing_shader {
    VkShaderStageFlagBits stage;
    const uint32_t *words; /* NULL if the program gave the driver no SPIR-V */
    size_t word_count;
    uint64_t hash; /* XXH3 of the words */
    uint64_t key;  /* of those, the stage and the entry point */
    const char *entry_point;
    VkPipelineLayout layout;             /* of a pipeline */
    const VkShaderCreateInfoEXT *object; /* or of a shader object */
    bool uses_heaps;                     /* of descriptors, in place of a layout */
    const VkShaderDescriptorSetAndBindingMappingInfoEXT *mappings; /* onto those; may be NULL */

    /* The tool may set these. */
    const void **chain; /* the stage's or the shader object's, with memory from `arena` */
    gtally_arena *arena;
    uint32_t *new_words; /* the layer frees them */
    size_t new_word_count;
    const char *new_entry_point;
    const void *facts; /* to find again in gtally_stage; they last as long as the device */
} gtally_passing_shader;

typedef struct gtally_tool {
    const char *name;
    const gtally_hook *const *hooks; /* tables of device functions, NULL-terminated */
    uint32_t api_version;            /* instances are raised to this */
    bool names_pipelines;            /* see naming.h */
    bool changes_shaders;            /* see precompiled.h */

    /* Before vkCreateDevice: says what to enable with gtally_device_need. */
    void (*prepare_device)(gtally_inspected_device *device);
    /* False if memory ran out, which fails vkCreateDevice. */
    bool (*start_device)(gtally_inspected_device *device);
    /* Before vkDestroyDevice. */
    void (*stop_device)(gtally_inspected_device *device);

    /* Any thread. */
    void (*take_shader)(gtally_inspected_device *device, gtally_passing_shader *shader);

    /* Around an event, while it is recorded. False leaves it out, unless it is a pass's edge. */
    bool (*before_event)(gtally_inspected_commands *buffer, gtally_command_entry *event);
    void (*after_event)(gtally_inspected_commands *buffer, const gtally_command_entry *event);

    /* Before a submit, for each of its primary buffers, with no lock held. */
    void (*take_buffer)(gtally_inspected_commands *buffer);
    /* Before a submit, for each event and note in it in order, with gtally_lock held. */
    void (*visit)(gtally_inspected_queue *queue, const gtally_command_entry *entry);
    /* After the driver has taken it, with no lock held. */
    void (*after_submit)(gtally_inspected_queue *queue);
} gtally_tool;

/* The one that the environment names, or one that does nothing. Never NULL. */
const gtally_tool *gtally_active_tool(void);

#endif
