/* Where buffers' bytes are, so that actions can write results into them. */
#include "simulated/driver/trait.h"

typedef struct binding {
    VkDeviceMemory memory;
    VkDeviceSize offset;
} binding;

static struct {
    SIM_NEXT(BindBufferMemory);
    SIM_NEXT(BindBufferMemory2);
    SIM_NEXT(DestroyBuffer);
} next;

static sim_table bindings;

void *sim_buffer_bytes(const sim_device *device, VkBuffer buffer)
{
    /* Mapping on lavapipe only tells where the memory already is, so it can be done at any time. */
    const binding *bound = sim_table_find(&bindings, buffer);
    const PFN_vkMapMemory map = SIM_LAVAPIPE(device, MapMemory);
    void *bytes = NULL;
    map(device->handle, bound->memory, bound->offset, VK_WHOLE_SIZE, 0, &bytes);
    return bytes;
}

static void remember(VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
    *(binding *)sim_table_add(&bindings, buffer, sizeof(binding)) = (binding){memory, offset};
}

static VkResult bind_one(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                         VkDeviceSize offset)
{
    remember(buffer, memory, offset);
    return next.BindBufferMemory(device, buffer, memory, offset);
}

static VkResult bind_many(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        remember(infos[i].buffer, infos[i].memory, infos[i].memoryOffset);
    return next.BindBufferMemory2(device, count, infos);
}

static void destroy_buffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks *allocator)
{
    sim_table_remove(&bindings, buffer);
    next.DestroyBuffer(device, buffer, allocator);
}

static const sim_hook hooks[] = {
    SIM_HOOK(BindBufferMemory, bind_one),
    SIM_HOOK(BindBufferMemory2, bind_many),
    SIM_HOOK(DestroyBuffer, destroy_buffer),
    {0},
};

const sim_trait sim_memory_trait = {.hooks = hooks};
