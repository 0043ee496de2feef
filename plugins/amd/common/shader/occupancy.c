/* How many waves fit on a SIMD, by the rules that LLVM uses. */
#include "common/shader/backend.h"

#include <gputally/abi/helpers.h>
#include <sys/param.h>

enum {
    SIMDS = 4, /* that share LDS, and hold a workgroup */
    MAX_VGPRS = 256,
    MAX_LDS_BYTES = 64 << 10,
    MAX_THREADS = 1024,
    VEGA_SGPRS = 800, /* later chips have enough for every wave */
    VEGA_SGPR_GRANULE = 16
};

static uint32_t how_many_fit(uint32_t room, uint32_t each, uint32_t granule)
{
    return room / roundup((uint64_t)MAX(each, 1), granule);
}

static void limit_by_workgroup(const gtally_shader_usage *usage, uint32_t *by_resource)
{
    const amd_isa *isa = &amd_this_isa;
    const uint32_t waves = howmany(usage->workgroup_size, usage->wave_size);
    uint32_t workgroups = SIMDS * amd_this_generation.waves_per_simd / waves;
    if (waves > 1)
        workgroups = MIN(workgroups, isa->workgroup_barriers);
    by_resource[GTALLY_RESOURCE_WORKGROUPS] = howmany(workgroups * waves, SIMDS);
    if (!usage->shared_bytes || usage->shared_bytes == GTALLY_NONE)
        return;
    workgroups = usage->shared_bytes > MAX_LDS_BYTES
                     ? 0
                     : how_many_fit(isa->lds_bytes, usage->shared_bytes, isa->lds_granule);
    by_resource[GTALLY_RESOURCE_SHARED_BYTES] = howmany(workgroups * waves, SIMDS);
}

gtally_status amd_shader_occupancy(const gtally_shader_backend *backend,
                                   const gtally_shader_usage *usage, gtally_wave_limits *limits,
                                   gtally_error *error)
{
    const bool vega = amd_this_isa.level == AMD_GFX9;
    const bool grouped = usage->workgroup_size != GTALLY_NONE;
    if (!backend->vgprs_per_simd)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "this chip's number of registers is unknown");
    if (usage->wave_size != 64 && (vega || usage->wave_size != 32))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "its waves have %s threads",
                           vega ? "64" : "32 or 64");
    if (grouped && (!usage->workgroup_size || usage->workgroup_size > MAX_THREADS))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "its workgroups have 1 to %d threads",
                           MAX_THREADS);

    uint32_t *by_resource = limits->by_resource;
    limits->most = amd_this_generation.waves_per_simd;
    for (gtally_shader_resource resource = 0; resource < GTALLY_RESOURCE_COUNT; resource++)
        by_resource[resource] = limits->most;
    const uint32_t vgprs = backend->vgprs_per_simd * 32 / usage->wave_size;
    const uint32_t granule = vgprs / amd_this_isa.vgpr_blocks;
    by_resource[GTALLY_RESOURCE_VECTOR_REGISTERS] =
        usage->vector_registers > roundup(MAX_VGPRS, granule)
            ? 0
            : how_many_fit(vgprs, usage->vector_registers, granule);
    if (vega && usage->scalar_registers != GTALLY_NONE)
        by_resource[GTALLY_RESOURCE_SCALAR_REGISTERS] =
            how_many_fit(VEGA_SGPRS, usage->scalar_registers, VEGA_SGPR_GRANULE);
    if (grouped)
        limit_by_workgroup(usage, by_resource);
    else
        by_resource[GTALLY_RESOURCE_SHARED_BYTES] = usage->waves_by_shared_memory;
    for (gtally_shader_resource resource = 0; resource < GTALLY_RESOURCE_COUNT; resource++)
        by_resource[resource] = MIN(by_resource[resource], limits->most);
    return GTALLY_OK;
}
