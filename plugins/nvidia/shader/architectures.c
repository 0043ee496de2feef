#include "shader/architectures.h"

#include <gputally/abi/helpers.h>
#include <sys/param.h>

/* The same in every architecture. A warp takes all its registers from one partition. */
enum {
    PARTITIONS = 4,
    REGISTERS_PER_PARTITION = 16384,
    REGISTER_GRANULE = 8,
    MOST_REGISTERS = 256,
    MOST_THREADS = 1024
};

static const architecture architectures[] = {
    {75, "sm_75", "Turing", 32, 16, 64, 256, 0, 0},
    {80, "sm_80", "Ampere", 64, 32, 164, 128, 1024, 0},
    {86, "sm_86", "Ampere", 48, 16, 100, 128, 1024, 0},
    {87, "sm_87", "Ampere", 48, 16, 164, 128, 1024, 0},
    {89, "sm_89", "Ada", 48, 24, 100, 128, 1024, 0},
    {90, "sm_90", "Hopper", 64, 32, 228, 128, 1024, 48},
    {100, "sm_100", "Blackwell", 64, 32, 228, 128, 1024, 0},
    {103, "sm_103", "Blackwell", 64, 32, 228, 128, 1024, 0},
    {110, "sm_110", "Blackwell", 48, 24, 228, 128, 1024, 0},
    {120, "sm_120", "Blackwell", 48, 24, 100, 128, 1024, 0},
    {121, "sm_121", "Blackwell", 48, 24, 100, 128, 1024, 0},
};

uint32_t compute_capability_of(uint32_t device_id)
{
    static const struct {
        uint16_t first, last, compute_capability;
    } ranges[] = {{0x1e00, 0x1fff, 75},  {0x2080, 0x20ff, 80},  {0x2180, 0x21ff, 75},
                  {0x2200, 0x227f, 86},  {0x2300, 0x23ff, 90},  {0x2400, 0x25ff, 86},
                  {0x2680, 0x28ff, 89},  {0x2900, 0x29ff, 100}, {0x2b80, 0x2dff, 120},
                  {0x2e00, 0x2e7f, 121}, {0x2f00, 0x2fff, 120}, {0x3180, 0x327f, 103}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(ranges); i++)
        if (device_id >= ranges[i].first && device_id <= ranges[i].last)
            return ranges[i].compute_capability;
    return 0;
}

architecture architecture_of(uint32_t compute_capability, bool is_present)
{
    architecture sm = {.family = "nvidia", .name = "NVIDIA"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(architectures); i++)
        if (architectures[i].compute_capability == compute_capability)
            sm = architectures[i];
    if (is_present && sm.vulkan_shared_kib) {
        sm.shared_kib = sm.vulkan_shared_kib;
        sm.reserved_shared_bytes = 0;
    }
    return sm;
}

static uint32_t warps_by_registers(uint32_t registers)
{
    if (registers > MOST_REGISTERS)
        return 0;
    return PARTITIONS *
           (REGISTERS_PER_PARTITION / (WARP_SIZE * roundup(MAX(registers, 1), REGISTER_GRANULE)));
}

static uint32_t workgroups_by_shared(const architecture *sm, uint32_t shared_bytes)
{
    const uint64_t each = MAX((uint64_t)shared_bytes + sm->reserved_shared_bytes, 1);
    return (uint32_t)((sm->shared_kib << 10) / roundup(each, sm->shared_granule_bytes));
}

gtally_status architecture_occupancy(const architecture *sm, const gtally_shader_usage *usage,
                                     gtally_wave_limits *limits, gtally_error *error)
{
    limits->most = sm->warps;
    uint32_t *by_resource = limits->by_resource;
    for (gtally_shader_resource resource = 0; resource < GTALLY_RESOURCE_COUNT; resource++)
        by_resource[resource] = sm->warps;
    uint32_t *by_registers = &by_resource[GTALLY_RESOURCE_VECTOR_REGISTERS];
    *by_registers = MIN(warps_by_registers(usage->vector_registers), sm->warps);
    if (usage->workgroup_size == GTALLY_NONE)
        return GTALLY_OK;
    if (!usage->workgroup_size || usage->workgroup_size > MOST_THREADS)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "its workgroups have 1 to %d threads",
                           MOST_THREADS);

    /* Only whole workgroups are resident. */
    const uint32_t each = howmany(usage->workgroup_size, WARP_SIZE);
    by_resource[GTALLY_RESOURCE_WORKGROUPS] = MIN(sm->warps / each, sm->workgroups) * each;
    if (*by_registers < sm->warps)
        *by_registers -= *by_registers % each;
    if (usage->shared_bytes != GTALLY_NONE)
        by_resource[GTALLY_RESOURCE_SHARED_BYTES] =
            MIN(workgroups_by_shared(sm, usage->shared_bytes) * each, sm->warps);
    return GTALLY_OK;
}
