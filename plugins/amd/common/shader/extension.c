#include "common/shader/extension.h"

#include "common/shader/backend.h"
#include "common/source.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The chips' table leaves out Vega's, which has 256 of 64 lanes. */
enum { VEGA_VGPRS = 512 };

static void close_backend(gtally_shader_backend *backend)
{
    amd_instruction_set_release(&backend->set);
    free(backend);
}

static gtally_status open_backend(gtally_source *source, const gtally_adapter_info *adapter,
                                  gtally_shader_backend **backend, gtally_error *error)
{
    gtally_shader_backend *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    if (!amd_instruction_set_init(&made->set)) {
        close_backend(made);
        return GTALLY_FAIL_MEMORY(error);
    }
    amd_line_probes_init(&made->probes);
    const amd_device *device = &source->device;
    made->compilers.chip = device->chip;
    made->compilers.has_radv = source->vulkan && adapter->driver_id == VK_DRIVER_ID_MESA_RADV;
    made->vgprs_per_simd = amd_this_isa.level == AMD_GFX9 ? VEGA_VGPRS
                           : device->chip                 ? device->chip->vgprs_per_simd
                                                          : 0;
    snprintf(
        made->remedy, sizeof made->remedy,
        "it takes RADV from %s. Mesa 26 also needs its drm-shim, which lacks some chips that Mesa "
        "25 has. Install such a Mesa, or unpack it in a folder and name that in " AMD_MESA_VARIABLE,
        amd_this_isa.compiler);
    made->target = (gtally_shader_target){
        .struct_size = sizeof made->target,
        .rank = 1,
        .vendor = "AMD",
        .family = amd_this_tables.name,
        .family_name = amd_this_isa.name,
        .chip = *device->compiler_target ? device->compiler_target : NULL,
        .isa_url = amd_this_isa.url,
        .isa = &made->set.isa,
        .resource_names = {"VGPRs", "SGPRs", "bytes of LDS", "whole workgroups"},
        .wave_name = "wave",
        .unit_name = "SIMD",
        .remedy = made->remedy};
    *backend = made;
    return GTALLY_OK;
}

static const gtally_shader_target *describe(const gtally_shader_backend *backend)
{
    return &backend->target;
}

static const gtally_compiler_route *route(gtally_shader_backend *backend, uint32_t index)
{
    return amd_compiler_route(&backend->compilers, index);
}

static int statistic(const gtally_shader_backend *backend, const gtally_driver_statistic *statistic,
                     gtally_shader_usage *usage)
{
    (void)backend;
    const struct {
        const char *name;
        uint32_t *member;
    } known[] = {{"VGPRs", &usage->vector_registers},
                 {"SGPRs", &usage->scalar_registers},
                 {"Spilled VGPRs", &usage->spilled_vector_registers},
                 {"Spilled SGPRs", &usage->spilled_scalar_registers},
                 {"Code size", &usage->code_bytes},
                 {"LDS size", &usage->shared_bytes},
                 {"Scratch size", &usage->scratch_bytes}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(known); i++) {
        if (strcmp(statistic->name, known[i].name) == 0)
            *known[i].member = (uint32_t)statistic->value;
    }
    /* From gfx10 on, RADV counts a wave of 64 as two. */
    const bool doubled = amd_this_isa.level > AMD_GFX9 && usage->wave_size == 64;
    if (strcmp(statistic->name, "Subgroups per SIMD") == 0 && usage->workgroup_size == GTALLY_NONE)
        usage->waves_by_shared_memory = (uint32_t)statistic->value >> doubled;
    return !strcasestr(statistic->name, "hash");
}

/* RADV's count of waves tells of LDS only where the registers would allow more. */
static void keep_only_lds_limit(const gtally_shader_backend *backend, gtally_shader_usage *usage)
{
    gtally_wave_limits limits;
    gtally_error ignored;
    if (amd_shader_occupancy(backend, usage, &limits, &ignored) != GTALLY_OK ||
        usage->waves_by_shared_memory >= MIN(limits.by_resource[GTALLY_RESOURCE_VECTOR_REGISTERS],
                                             limits.by_resource[GTALLY_RESOURCE_SCALAR_REGISTERS]))
        usage->waves_by_shared_memory = GTALLY_NONE;
}

static gtally_status decode_with_lines(const gtally_shader_backend *backend,
                                       const gtally_shader_code *code, const char *const *probed,
                                       gtally_listing_sink *sink, gtally_shader_usage *usage,
                                       gtally_error *error)
{
    keep_only_lds_limit(backend, usage);
    return amd_shader_decode(backend, code, probed, sink, usage, error);
}

static gtally_status decode(const gtally_shader_backend *backend, const gtally_shader_code *code,
                            gtally_listing_sink *sink, gtally_shader_usage *usage,
                            gtally_error *error)
{
    return decode_with_lines(backend, code, NULL, sink, usage, error);
}

static const gtally_line_probe *probe(const gtally_shader_backend *backend, uint32_t index)
{
    return index < AMD_PROBE_COUNT ? &backend->probes.probes[index] : NULL;
}

const gtally_ext_shader_lines amd_shader_lines_extension = {
    .struct_size = sizeof amd_shader_lines_extension, .probe = probe, .decode = decode_with_lines};

const gtally_ext_shader amd_shader_extension = {
    .struct_size = sizeof amd_shader_extension,
    .open = open_backend,
    .close = close_backend,
    .describe = describe,
    .route = route,
    .decode = decode,
    .statistic = statistic,
    .occupancy = amd_shader_occupancy,
};
