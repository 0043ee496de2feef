/* A dispatch in a zone, beside one between two timestamps that the program resets, writes and
 * reads. */
#include "benchmarks/profiler/measurements.h"
#include "workloads/work_vulkan.h"

#include <stdio.h>

enum { ZONES = 1000, ROUNDS = 91 };

typedef enum way { UNTIMED, BY_HAND, BY_ZONES, WAY_COUNT } way;
typedef enum phase { RECORDING, RUNNING, READING, ALL_ON_CPU, PHASE_COUNT } phase;

typedef struct program {
    gtally_context *context;
    gtally_adapter *adapter;
    gtally_requirements *requirements;
    VkDeviceCreateInfo device_info;
    work_vk *vk;
    VkPipeline pipeline;
    VkQueryPool queries;
    VkCommandBuffer commands[WAY_COUNT];
    /* Both bypass the loader, as the profiler's do. */
    PFN_vkCmdWriteTimestamp write_timestamp;
    PFN_vkCmdDispatch dispatch;
} program;

static void enable_needs(void *user, const work_vk *vk, VkDeviceCreateInfo *info)
{
    program *self = user;
    const gtally_vulkan_adapter vulkan = {.struct_size = sizeof vulkan,
                                          .instance_version = VK_API_VERSION_1_3,
                                          .instance = vk->instance,
                                          .physical_device = vk->physical,
                                          .get_instance_proc_addr = vkGetInstanceProcAddr};
    const gtally_plan_params time = {.struct_size = sizeof time, .counters = "gpu.time"};
    gtally_catalog *catalog;
    gtally_plan *plan;
    const VkDeviceCreateInfo *amended;
    require(gtally_context_create(NULL, &self->context, &last_error));
    require(gtally_adapter_open_vulkan(self->context, &vulkan, &self->adapter, &last_error));
    require(gtally_catalog_create(self->adapter, NULL, &catalog, &last_error));
    require(gtally_plan_create(catalog, &time, &plan, &last_error));
    require(gtally_requirements_create(self->adapter, plan, &self->requirements, &last_error));
    info->pNext = NULL;
    info->pEnabledFeatures = NULL;
    require(gtally_requirements_apply(self->requirements, info, &amended, &last_error));
    self->device_info = *info = *amended;
    gtally_plan_destroy(plan);
    gtally_catalog_destroy(catalog);
}

static void record_untimed(const program *self, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < ZONES; i++)
        self->dispatch(commands, 1, 1, 1);
}

static void record_by_hand(const program *self, VkCommandBuffer commands)
{
    const VkPipelineStageFlagBits stage = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    vkResetQueryPool(self->vk->device, self->queries, 0, 2 * ZONES);
    for (uint32_t i = 0; i < ZONES; i++) {
        self->write_timestamp(commands, stage, self->queries, 2 * i);
        self->dispatch(commands, 1, 1, 1);
        self->write_timestamp(commands, stage, self->queries, 2 * i + 1);
    }
}

static void record_zones(const program *self, VkCommandBuffer commands)
{
    const gtally_zone_list_params params = {.struct_size = sizeof params, .commands = commands};
    gtally_zone_list list;
    require(gtally_profiler_begin_frame(&last_error));
    require(gtally_zone_list_begin(&params, &list, &last_error));
    for (uint32_t i = 0; i < ZONES; i++) {
        GTALLY_GPU_ZONE(list, "zone");
        self->dispatch(commands, 1, 1, 1);
    }
    require(gtally_zone_list_end(list, &last_error));
    require(gtally_profiler_end_frame(&last_error));
}

static void take_turn(const program *self, way turn, double ns[PHASE_COUNT])
{
    static void (*const record[WAY_COUNT])(const program *, VkCommandBuffer) = {
        record_untimed, record_by_hand, record_zones};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands = self->commands[turn];
    WORK_VK_OK(vkBeginCommandBuffer(commands, &begin));
    work_vk_bind_compute(self->vk, commands, self->pipeline, 0);
    const uint64_t start_ns = gtally_monotonic_ns();
    record[turn](self, commands);
    const uint64_t recorded_ns = gtally_monotonic_ns();
    work_vk_run(self->vk, commands);
    const uint64_t run_ns = gtally_monotonic_ns();
    static uint64_t ticks[2 * ZONES];
    if (turn == BY_HAND)
        WORK_VK_OK(vkGetQueryPoolResults(self->vk->device, self->queries, 0, 2 * ZONES,
                                         sizeof ticks, ticks, sizeof *ticks,
                                         VK_QUERY_RESULT_64_BIT));
    if (turn == BY_ZONES)
        require_zones(GTALLY_SIDE_GPU, ZONES);
    ns[READING] = (double)(gtally_monotonic_ns() - run_ns) / ZONES;
    ns[RECORDING] = (double)(recorded_ns - start_ns) / ZONES;
    ns[RUNNING] = (double)(run_ns - recorded_ns) / ZONES;
    ns[ALL_ON_CPU] = ns[RECORDING] + ns[READING];
}

static void print_phase(const char *name, double times_ns[WAY_COUNT][ROUNDS], size_t rounds)
{
    const double untimed_ns = median(times_ns[UNTIMED], rounds);
    const double hand_ns = median(times_ns[BY_HAND], rounds) - untimed_ns;
    const double zone_ns = median(times_ns[BY_ZONES], rounds) - untimed_ns;
    printf("  %-9s dispatch %6.0f  two timestamps add %6.0f  a zone adds %6.0f  ratio %.2f\n", name,
           untimed_ns, hand_ns, zone_ns, zone_ns / hand_ns);
}

void measure_gpu_zones(void)
{
    static program self;
    self.vk = work_vk_create(&(work_vk_options){.amend = enable_needs, .user = &self});
    VkDevice device = self.vk->device;
    self.pipeline = work_vk_compute_pipeline(self.vk, NULL, 0);
    self.queries = work_vk_create_queries(self.vk, VK_QUERY_TYPE_TIMESTAMP, 2 * ZONES, 0);
    self.write_timestamp =
        (PFN_vkCmdWriteTimestamp)vkGetDeviceProcAddr(device, "vkCmdWriteTimestamp");
    self.dispatch = (PFN_vkCmdDispatch)vkGetDeviceProcAddr(device, "vkCmdDispatch");
    for (way i = 0; i < WAY_COUNT; i++)
        work_vk_end(self.commands[i] = work_vk_begin(self.vk, VK_NULL_HANDLE, 0));
    const gtally_profiler_params params = {.struct_size = sizeof params,
                                           .adapter = self.adapter,
                                           .device = device,
                                           .device_info = &self.device_info};
    require(gtally_profiler_start(&params, &last_error));

    static double times_ns[PHASE_COUNT][WAY_COUNT][ROUNDS];
    const size_t rounds =
        self.vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? ROUNDS / 10 : ROUNDS;
    for (size_t round = 0; round < rounds; round++) {
        for (way turn = 0; turn < WAY_COUNT; turn++) {
            double ns[PHASE_COUNT];
            take_turn(&self, turn, ns);
            for (phase i = 0; i < PHASE_COUNT; i++)
                times_ns[i][turn][round] = ns[i];
        }
    }
    printf("GPU zones on %s, ns each\n", self.vk->properties.deviceName);
    print_phase("recording", times_ns[RECORDING], rounds);
    print_phase("running", times_ns[RUNNING], rounds);
    print_phase("reading", times_ns[READING], rounds);
    print_phase("all CPU", times_ns[ALL_ON_CPU], rounds);
    require(gtally_profiler_stop(&last_error));
    gtally_requirements_destroy(self.requirements);
    gtally_adapter_close(self.adapter);
    gtally_context_destroy(self.context);
    work_vk_destroy(self.vk);
}
