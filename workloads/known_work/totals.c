/* One large event and little else, so that even a sampler that sees only whole submits, or the
 * whole device, has a known total. */
#include "workloads/known_work/scenario.h"

/* Long enough on a GPU for a sampler that goes by time. */
static uint32_t cost_for(const work_vk *vk)
{
    return vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? CHEAP : 20000;
}

static void one_dispatch(work_vk *vk)
{
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), 4096, cost_for(vk));
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

/* A load, the draw, a store and a copy. */
static void one_draw(work_vk *vk)
{
    const work_vk_target *target = create_target(vk, (work_vk_target_options){.size = 512});
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, paint, 2, cost_for(vk));
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    work_vk_run(vk, commands);
}

const scenario total_scenarios[] = {
    {"one-dispatch", one_dispatch, "4096 groups", NULL},
    {"one-draw", one_draw, "2 triangles that each cover 512 by 512 pixels", NULL},
    {0}};
