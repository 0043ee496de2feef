/* Makes RADV run packets of ours within a primary command buffer.
 *
 * For a layout that is preprocessed explicitly, vkCmdExecuteGeneratedCommandsEXT jumps into the
 * caller's preprocess buffer. Vulkan calls that buffer opaque, and we fill it ourselves. So all of
 * this rests on how RADV lays the buffer out, which is why only known releases may have it.
 *
 * It never changes once open. Any thread. */
#ifndef GTALLY_AMD_DIRECT_RUNNER_H
#define GTALLY_AMD_DIRECT_RUNNER_H

#include "common/direct/extension.h"
#include "common/direct/pm4.h"

#include <gputally/abi/adapters.h>
#include <gputally/abi/range.h>

#define DIRECT_DEVICE_FUNCTIONS(X) \
    X(CreateShaderModule) \
    X(DestroyShaderModule) \
    X(CreatePipelineLayout) \
    X(DestroyPipelineLayout) \
    X(CreateComputePipelines) \
    X(DestroyPipeline) \
    X(CreateBuffer) \
    X(DestroyBuffer) \
    X(GetBufferMemoryRequirements) \
    X(GetBufferDeviceAddressKHR) X(AllocateMemory) X(FreeMemory) X(BindBufferMemory) X(MapMemory)

/* Memory that the host has mapped, and that the GPU can both run and write. Zeros when empty. */
typedef struct direct_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint64_t address;
    uint8_t *bytes;
} direct_buffer;

typedef struct direct_runner {
    VkDevice device;
#define DECLARE(name) PFN_vk##name name;
    DIRECT_DEVICE_FUNCTIONS(DECLARE)
#undef DECLARE
#define DECLARE(result, name, ...) result(VKAPI_PTR *name)(__VA_ARGS__);
    DGC_FUNCTIONS(DECLARE)
#undef DECLARE
    VkPhysicalDeviceMemoryProperties memory;
    VkPipelineLayout pipeline_layout;
    VkPipeline pipeline; /* the call must name one, which is never bound */
    dgc_layout layout;
    direct_buffer scratch;
} direct_runner;

/* `runner` is zeroed, and needs closing after a failure too. */
gtally_status direct_runner_open(direct_runner *runner, const gtally_vulkan_adapter *vulkan,
                                 const gtally_range_config *config, gtally_error *error);
void direct_runner_close(direct_runner *runner);

/* Its bytes are zeros. It is empty after a failure. */
VkResult direct_buffer_create(const direct_runner *runner, size_t bytes, direct_buffer *buffer);
void direct_buffer_destroy(const direct_runner *runner, direct_buffer *buffer);

/* A routine is the way in and out that RADV expects, and then our packets. It starts at a multiple
 * of PM4_ALIGNMENT_BYTES, and so has such a size. */
size_t direct_routine_bytes(uint32_t packet_words);

/* Write the packets to the stream that the first gives, and then pass it to the second. */
pm4_stream direct_routine_open(uint8_t *bytes, bool is_compute);
void direct_routine_close(uint8_t *bytes, uint64_t address, pm4_stream *stream);

/* RADV runs a routine only while a compute shader is bound, and crashes otherwise. This sees to
 * that, and leaves the program's own bound if it has one. It is a dispatch of one workgroup. */
void direct_runner_cmd_prepare(const direct_runner *runner, VkCommandBuffer commands);

/* Inside or outside a render pass. It changes none of the program's state. */
void direct_runner_cmd_run(const direct_runner *runner, VkCommandBuffer commands, uint64_t routine);

#endif
