/* Registers, shared memory and occupancy, from the driver's statistics. The driver shows no machine
 * code, so the host lists the SPIR-V. */
#include "shader/architectures.h"
#include "source.h"

#include <math.h>
#include <stdlib.h>

struct gtally_shader_backend {
    gtally_shader_target target;
    architecture sm;
};

static gtally_status open_backend(gtally_source *source, const gtally_adapter_info *adapter,
                                  gtally_shader_backend **backend, gtally_error *error)
{
    gtally_shader_backend *made = malloc(sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    /* A run's GPU, which need not be in this machine, has no address. */
    const uint32_t told =
        source->target || *adapter->pci_address ? source_compute_capability(source) : 0;
    made->sm =
        architecture_of(told ? told : compute_capability_of(adapter->device_id), !source->target);
    made->target =
        (gtally_shader_target){.struct_size = sizeof made->target,
                               .rank = 1,
                               .vendor = "NVIDIA",
                               .family = made->sm.family,
                               .family_name = made->sm.name,
                               .chip = source->target ? source->target->target.name : NULL,
                               .isa_url = "https://docs.nvidia.com/cuda/cuda-binary-utilities/",
                               .resource_names = {"registers", "uniform registers",
                                                  "bytes of shared memory", "workgroups"},
                               .wave_name = "warp",
                               .unit_name = "SM"};
    *backend = made;
    return GTALLY_OK;
}

static void close_backend(gtally_shader_backend *backend)
{
    free(backend);
}

static const gtally_shader_target *describe(const gtally_shader_backend *backend)
{
    return &backend->target;
}

static int take_statistic(const gtally_shader_backend *backend,
                          const gtally_driver_statistic *statistic, gtally_shader_usage *usage)
{
    (void)backend;
    /* The driver adds 2^36 to the bytes that each thread has. */
    if (strcmp(statistic->name, "Local Memory Size") == 0) {
        const double bytes = fmod(statistic->value, 0x1p32) * WARP_SIZE;
        if (bytes >= 0 && bytes < GTALLY_NONE)
            usage->scratch_bytes = (uint32_t)bytes;
    }
    if (!(statistic->value >= 0 && statistic->value < GTALLY_NONE))
        return false;
    const struct {
        const char *name;
        uint32_t *amount;
    } amounts[] = {{"Register Count", &usage->vector_registers},
                   {"Shared Memory Size", &usage->shared_bytes},
                   {"Binary Size", &usage->code_bytes}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(amounts); i++)
        if (strcmp(statistic->name, amounts[i].name) == 0)
            *amounts[i].amount = (uint32_t)statistic->value;
    return true;
}

static gtally_status occupancy(const gtally_shader_backend *backend,
                               const gtally_shader_usage *usage, gtally_wave_limits *limits,
                               gtally_error *error)
{
    if (!backend->sm.warps)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "the size of this GPU's SMs is unknown: it needs a chip from Turing to Blackwell, "
            "and for the newest of those NVML");
    return architecture_occupancy(&backend->sm, usage, limits, error);
}

const gtally_ext_shader shader_extension = {
    .struct_size = sizeof shader_extension,
    .open = open_backend,
    .close = close_backend,
    .describe = describe,
    .statistic = take_statistic,
    .occupancy = occupancy,
};
