/* What the resources tool knows of a device.
 *
 * Commands leave notes in their buffer as they are recorded. The notes are played at each submit,
 * since only then are descriptors final, and a secondary buffer's attachments known. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_RESOURCES_TRACKING_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_RESOURCES_TRACKING_H

#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/tool.h"

enum {
    GTALLY_MAX_SETS = 32,
    GTALLY_MAX_STREAMS = 64,
    GTALLY_DESCRIPTOR_TYPES = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1
};

/* Each maps a handle to one allocation. */
typedef enum gtally_object_kind {
    GTALLY_BUFFERS,
    GTALLY_IMAGES,
    GTALLY_BUFFER_VIEWS,
    GTALLY_IMAGE_VIEWS,
    GTALLY_SWAPCHAINS,
    GTALLY_FRAMEBUFFERS,
    GTALLY_RENDER_PASSES,
    GTALLY_SET_LAYOUTS,
    GTALLY_PIPELINE_LAYOUTS,
    GTALLY_TEMPLATES,
    GTALLY_DESCRIPTOR_POOLS,
    GTALLY_SETS,
    GTALLY_MEMORIES,
    GTALLY_DESCRIPTORS, /* by a hash of their bytes */
    GTALLY_OBJECT_KINDS
} gtally_object_kind;

typedef struct gtally_tracking {
    gtally_handle_map objects[GTALLY_OBJECT_KINDS];
    gtally_arena lasting;          /* under the lock */
    gtally_handle_map occurrences; /* by fingerprint; under the lock */
    /* Under the lock too. */
    GTALLY_ARRAY(const struct gtally_tracked *) addressed; /* buffers, by their device address */
    VkDeviceSize most_addressed_bytes;
    size_t descriptor_bytes[2][GTALLY_DESCRIPTOR_TYPES]; /* in a buffer, and in a heap; or 0 */

    struct gtally_bindings *queues;
    struct gtally_dumping *dumping;
} gtally_tracking;

static inline gtally_tracking *gtally_tracking_of(const gtally_inspected_device *device)
{
    return device->tool_state;
}

#define GTALLY_FIND(device, kind, handle) \
    gtally_handle_map_find(&gtally_tracking_of(device)->objects[kind], GTALLY_KEY(handle))

/* A zeroed object in place of any that the handle had. NULL, and noted, if memory ran out. */
void *gtally_track(const gtally_inspected_device *device, gtally_object_kind kind, uint64_t handle,
                   size_t bytes);
void gtally_untrack(const gtally_inspected_device *device, gtally_object_kind kind,
                    uint64_t handle);

/* Zeroed, and lasting as long as the device. */
void *gtally_allocate_lasting(const gtally_inspected_device *device, size_t bytes);

#define GTALLY_UNTRACKING_HOOK(name, type, kind) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkDevice handle, type object, \
                                                  const VkAllocationCallbacks *allocator) \
    { \
        const gtally_inspected_device *device = gtally_inspected_device_of(handle); \
        gtally_untrack(device, kind, GTALLY_KEY(object)); \
        device->next.name(handle, object, allocator); \
    }

/* The statements have the registry's names for the parameters, and `commands`. */
#define GTALLY_NOTING_HOOK(name, ...) \
    GTALLY_COMMAND_HOOK(name) \
    { \
        gtally_inspected_commands *commands = gtally_inspected_commands_of(commandBuffer); \
        __VA_ARGS__; \
        commands->device->next.name(GTALLY_ARGUMENTS_##name); \
    }

/* A part of a resource. With `resource` 0 it is of none. */
typedef struct gtally_subresource {
    uint32_t resource;
    VkDescriptorType type; /* where it is a descriptor */
    gtally_view view;
} gtally_subresource;

/* A buffer or an image. */
typedef struct gtally_tracked {
    gtally_resource_info facts;
    uint64_t handle;
    bool is_volume;
    bool is_reference; /* a video coder's picture, with no other use */
    /* Of a buffer. */
    bool is_written; /* by a submitted command, so the host may not see what later ones will */
    VkDeviceAddress address; /* 0 until the program asks for it */
    VkDeviceMemory memory;
    VkDeviceSize memory_offset;
} gtally_tracked;

static inline bool gtally_is_reference(uint64_t image_usage)
{
    return image_usage && !(image_usage & ~(uint64_t)(VK_IMAGE_USAGE_2_VIDEO_DECODE_DPB_BIT_KHR |
                                                      VK_IMAGE_USAGE_2_VIDEO_ENCODE_DPB_BIT_KHR));
}

/* Counts such as VK_WHOLE_SIZE are worked out. */
gtally_subresource gtally_buffer_part(const gtally_inspected_device *device, VkBuffer buffer,
                                      VkDeviceSize offset, VkDeviceSize bytes);
gtally_subresource gtally_image_part(const gtally_inspected_device *device, VkImage image,
                                     VkImageSubresourceRange range);
gtally_subresource gtally_view_part(const gtally_inspected_device *device, gtally_object_kind kind,
                                    uint64_t view);

/* Of the buffer that has all those bytes. */
gtally_subresource gtally_addressed_part(const gtally_inspected_device *device,
                                         VkDeviceAddress address, VkDeviceSize bytes);
void gtally_address_forget(const gtally_inspected_device *device, const gtally_tracked *buffer);

/* False unless the host can see what a submit will find there. With the lock held. */
bool gtally_read_at(const gtally_inspected_device *device, VkDeviceAddress address, void *copy,
                    size_t bytes);

/* With the lock held. */
void gtally_log_layout(gtally_subresource part, VkImageLayout layout, bool is_by_event);

/* By its number, among the device's live ones; or NULL. With the lock held. */
gtally_tracked *gtally_tracked_numbered(uint32_t number);

typedef struct gtally_set_binding {
    uint32_t number;
    uint32_t first, count; /* its descriptors */
    uint32_t first_offset; /* among the dynamic ones */
    bool is_dynamic;
    VkDescriptorType type;
    VkDeviceSize offset, stride; /* in a descriptor buffer; the stride only of a mutable type */
} gtally_set_binding;

typedef struct gtally_set_layout {
    uint32_t dynamic_count;
    uint32_t binding_count;
    gtally_set_binding bindings[]; /* ascending */
} gtally_set_layout;

typedef struct gtally_descriptor_set {
    const gtally_set_layout *layout;
    uint64_t handle; /* 0 if it was pushed */
    struct gtally_descriptor_pool *pool;
    struct gtally_descriptor_set *prev, *next;
    uint32_t count; /* fewer than the layout's where its last binding is variable */
    gtally_subresource descriptors[];
} gtally_descriptor_set;

/* An attachment as one subpass uses it. */
typedef struct gtally_attachment {
    gtally_subresource part;
    uint32_t subpass;
    gtally_role role;
    uint32_t index;
    uint32_t loading;               /* what its load does: GTALLY_READS, GTALLY_WRITES or both */
    VkImageLayout final_layouts[2]; /* and of its stencil; undefined where they do not change */
} gtally_attachment;

typedef enum gtally_note_type {
    GTALLY_NOTE_BEGIN,
    GTALLY_NOTE_USE,    /* by the next event */
    GTALLY_NOTE_STREAM, /* a vertex, index or feedback buffer is bound */
    GTALLY_NOTE_FEEDBACK,
    GTALLY_NOTE_SET,
    GTALLY_NOTE_DESCRIPTOR_BUFFER,
    GTALLY_NOTE_HEAP,
    GTALLY_NOTE_PUSH, /* of data, at the offset `index` */
    GTALLY_NOTE_PASS,
    GTALLY_NOTE_LAYOUT
} gtally_note_type;

typedef struct gtally_note {
    gtally_note_type type;
    gtally_subresource part;
    gtally_role role;
    uint32_t index; /* of a stream or a set; whether feedback is on; how many attachments */
    gtally_bind_point point;
    gtally_descriptor_set *set;
    const uint32_t *dynamic_offsets;
    const gtally_attachment *attachments;
    VkImageLayout layout;
    bool is_unknown; /* it is at an address that is in no buffer that is known */
    /* A set in a descriptor buffer has no `set`, and its `address` is an offset in that. */
    const gtally_set_layout *set_layout;
    uint32_t buffer_index;
    VkDeviceAddress address;
    VkDeviceSize bytes;
    const void *data;
} gtally_note;

void gtally_add_note(gtally_inspected_commands *buffer, gtally_note note);

/* Adds it for each bind point that has one of the stages. */
void gtally_note_set(gtally_inspected_commands *buffer, VkShaderStageFlags stages,
                     gtally_note note);
void gtally_note_heap(gtally_inspected_commands *buffer, const VkBindHeapInfoEXT *info);
void gtally_use_layers(gtally_inspected_commands *buffer, gtally_role role, VkImage image,
                       VkImageSubresourceLayers layers);

/* NULL if it is not known. */
const gtally_set_layout *gtally_layout_of_set(const gtally_inspected_device *device,
                                              VkPipelineLayout layout, uint32_t set);

typedef struct gtally_shader_use {
    uint32_t set, binding, access;
    VkDescriptorType type; /* without any sampler */
    uint32_t count;        /* UINT32_MAX if the shader does not say */
    bool has_sampler;
    const VkDescriptorSetAndBindingMappingEXT *mapping; /* onto a heap; its pointers dangle */
} gtally_shader_use;

/* What a shader does with its descriptors. */
typedef struct gtally_shader_uses {
    bool has_inputs;
    bool has_addresses;
    bool indexes_heap; /* by itself, with no binding */
    uint32_t count;
    gtally_shader_use items[];
} gtally_shader_uses;

/* Sets `facts` to a gtally_shader_uses, unless the shader cannot be read. */
void gtally_reflect_uses(gtally_inspected_device *device, gtally_passing_shader *shader);

extern const gtally_hook gtally_object_hooks[];
extern const gtally_hook gtally_descriptor_hooks[];
extern const gtally_hook gtally_attachment_hooks[];
extern const gtally_hook gtally_operand_hooks[];
extern const gtally_hook gtally_addressed_operand_hooks[];
extern const gtally_hook gtally_address_hooks[];
extern const gtally_hook gtally_descriptor_memory_hooks[];

#define GTALLY_TRACKING_HOOKS \
    gtally_object_hooks, gtally_descriptor_hooks, gtally_attachment_hooks, gtally_operand_hooks, \
        gtally_addressed_operand_hooks, gtally_address_hooks, gtally_descriptor_memory_hooks

/* The tool's callbacks, on which the dump tool builds. An event's `data` is its occurrence. */
bool gtally_tracking_start(gtally_inspected_device *device);
void gtally_tracking_stop(gtally_inspected_device *device);
bool gtally_tracking_before_event(gtally_inspected_commands *buffer, gtally_command_entry *event);
void gtally_tracking_visit(gtally_inspected_queue *queue, const gtally_command_entry *entry);

/* One for each of the device's queues. */
struct gtally_bindings *gtally_bindings_create(const gtally_inspected_device *device);
void gtally_bindings_destroy(const gtally_inspected_device *device, struct gtally_bindings *queues);

/* Before the device's objects are freed. */
void gtally_objects_forget(const gtally_inspected_device *device);

extern const gtally_tool gtally_resources_tool;

#endif
