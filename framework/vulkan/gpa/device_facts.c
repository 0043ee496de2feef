/* The calls that describe a context's device. */
#include "vulkan/gpa/objects.h"

enum { UNKNOWN_GENERATION = 0 };

static const struct {
    uint32_t vendor_id;
    const char *plugin; /* NULL: any */
    uint32_t generation;
} generations[] = {
    {0x10de, NULL, 1},         {0x8086, NULL, 2},         {0x1002, "amd-gfx9", 6},
    {0x1002, "amd-gfx10", 7},  {0x1002, "amd-gfx103", 8}, {0x1002, "amd-gfx11", 9},
    {0x1002, "amd-gfx12", 13},
};

static uint32_t constant(const gpa_context *context, const char *name, uint32_t if_unknown)
{
    double value;
    return gtally_catalog_constant(context->device.catalog, name, &value, NULL) == GTALLY_OK
               ? (uint32_t)value
               : if_unknown;
}

gpa_status gpa_GetSupportedSampleTypes(gpa_handle handle, uint32_t *types)
{
    enum { DISCRETE_IN_3 = 0, DISCRETE_IN_4 = 1 };
    GPA_FIND_CONTEXT(context, handle);
    if (!types)
        return GPA_FAIL_NULL();
    *types = gpa_this_call.version == GPA_VERSION_3 ? DISCRETE_IN_3 : DISCRETE_IN_4;
    *types |= gpa_trace_types(context) << 1;
    return GPA_OK;
}

gpa_status gpa_GetDeviceAndRevisionId(gpa_handle handle, uint32_t *device_id, uint32_t *revision)
{
    GPA_FIND_CONTEXT(context, handle);
    if (!device_id || !revision)
        return GPA_FAIL_NULL();
    *device_id = gtally_adapter_describe(context->device.adapter)->device_id;
    *revision = constant(context, "revision", UINT32_MAX);
    return GPA_OK;
}

gpa_status gpa_GetDeviceName(gpa_handle handle, const char **name)
{
    GPA_FIND_CONTEXT(context, handle);
    if (!name)
        return GPA_FAIL_NULL();
    *name = gtally_adapter_describe(context->device.adapter)->name;
    return GPA_OK;
}

gpa_status gpa_GetDeviceGeneration(gpa_handle handle, uint32_t *generation)
{
    GPA_FIND_CONTEXT(context, handle);
    if (!generation)
        return GPA_FAIL_NULL();
    const uint32_t vendor_id = gtally_adapter_describe(context->device.adapter)->vendor_id;
    const char *plugin = gpa_device_amd_plugin(&context->device);
    *generation = UNKNOWN_GENERATION;
    for (size_t i = 0; i < GTALLY_COUNT_OF(generations); i++) {
        if (generations[i].vendor_id == vendor_id &&
            (!generations[i].plugin || (plugin && strcmp(plugin, generations[i].plugin) == 0)))
            *generation = generations[i].generation;
    }
    return GPA_OK;
}

gpa_status gpa_UpdateDeviceInformation(gpa_handle handle, uint32_t engines, uint32_t units,
                                       uint32_t simds, uint32_t waves)
{
    GPA_FIND_CONTEXT(context, handle);
    if (!engines || !units || !simds || !waves)
        return GPA_FAIL(GPA_INVALID_PARAMETER, "a count is 0");
    context->simds = simds;
    context->waves_per_simd = waves;
    return GPA_OK;
}

static gpa_status give_figure(uint32_t *answer, uint32_t figure)
{
    if (!answer)
        return GPA_FAIL_NULL();
    if (!figure)
        return GPA_FAIL(GPA_HARDWARE_NOT_SUPPORTED, "the figure is not known for this device");
    *answer = figure;
    return GPA_OK;
}

static uint32_t count_simds(const gpa_context *context)
{
    return context->simds ? context->simds : constant(context, "num_simds", 0);
}

gpa_status gpa_GetDeviceMaxWaveSlots(gpa_handle handle, uint32_t *slots)
{
    GPA_FIND_CONTEXT(context, handle);
    const uint32_t waves =
        context->waves_per_simd ? context->waves_per_simd : constant(context, "waves_per_simd", 0);
    return give_figure(slots, count_simds(context) * waves);
}

gpa_status gpa_GetDeviceMaxVgprs(gpa_handle handle, uint32_t *vgprs)
{
    GPA_FIND_CONTEXT(context, handle);
    return give_figure(vgprs, count_simds(context) * constant(context, "vgprs_per_simd", 0));
}

gpa_status gpa_GetDeviceMaxLdsBytes(gpa_handle handle, uint32_t *bytes)
{
    GPA_FIND_CONTEXT(context, handle);
    return give_figure(bytes, constant(context, "lds_bytes", 0));
}
