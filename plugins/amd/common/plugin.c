/* The extensions for adapters and counters. */
#include "common/plugin.h"

#include "common/routes.h"
#include "common/sampling.h"
#include "common/shader/extension.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

typedef struct listed_target {
    gtally_target_info info;
    char description[80];
} listed_target;

struct gtally_plugin_instance {
    const gtally_host *host;
    listed_target targets[]; /* the generation, then its chips; filled in when asked for */
};

gtally_status amd_plugin_create(const gtally_host *host, gtally_plugin_instance **instance,
                                gtally_error *error)
{
    *instance =
        calloc(1, sizeof **instance + (amd_this_tables.chip_count + 1) * sizeof(listed_target));
    if (!*instance)
        return GTALLY_FAIL_MEMORY(error);
    (*instance)->host = host;
    return GTALLY_OK;
}

void amd_plugin_destroy(gtally_plugin_instance *instance)
{
    free(instance);
}

static const gtally_target_info *target(gtally_plugin_instance *instance, uint32_t index)
{
    if (index > amd_this_tables.chip_count)
        return NULL;
    listed_target *listed = &instance->targets[index];
    const amd_chip_row *chip = &amd_this_tables.chips[index ? index - 1 : 0];
    snprintf(listed->description, sizeof listed->description, index ? "%s, %s" : "%s, as %s",
             amd_this_generation.description, index ? chip->compiler_target : chip->name);
    listed->info = (gtally_target_info){
        sizeof listed->info, index ? chip->name : amd_this_tables.name, listed->description};
    return &listed->info;
}

static gtally_status make_source(const gtally_plugin_instance *instance, const amd_device *device,
                                 const gtally_adapter_info *adapter,
                                 const gtally_vulkan_adapter *vulkan, gtally_source **source,
                                 gtally_error *error)
{
    *source = amd_source_create(instance->host, device, adapter, vulkan);
    if (!*source)
        return GTALLY_FAIL_MEMORY(error);
    amd_routes_describe(*source);
    return GTALLY_OK;
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    amd_device device;
    const gtally_status status = amd_device_from_adapter(adapter, vulkan, &device, error);
    return status == GTALLY_OK ? make_source(instance, &device, adapter, vulkan, source, error)
                               : status;
}

static gtally_status attach_target(gtally_plugin_instance *instance, const char *name,
                                   gtally_adapter_info *adapter, gtally_source **source,
                                   gtally_error *error)
{
    amd_device device;
    const gtally_status status = amd_device_from_target(name, adapter, &device);
    return status == GTALLY_OK ? make_source(instance, &device, NULL, NULL, source, error) : status;
}

static const gtally_source_info *describe(gtally_source *source)
{
    return &source->info;
}

static gtally_status table(gtally_source *source, const gtally_counter_table **result,
                           gtally_error *error)
{
    if (!source->table.struct_size)
        source->table_is_whole = amd_routes_build_table(source);
    *result = &source->table;
    return source->table_is_whole ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status fits(gtally_source *source, const gtally_sampler_pass *pass,
                          gtally_error *error)
{
    (void)error;
    const amd_sampler_kind *kind = source->sampler_kinds[pass->sampler];
    return !kind->fits || kind->fits(source, pass) ? GTALLY_OK : GTALLY_ERROR_LIMIT;
}

const void *amd_plugin_extension(const char *id)
{
    static const gtally_ext_adapters adapters = {
        .struct_size = sizeof adapters,
        .attach = attach,
        .detach = amd_source_destroy,
        .describe = describe,
        .target = target,
        .attach_target = attach_target,
    };
    static const gtally_ext_counters counters = {
        .struct_size = sizeof counters, .table = table, .fits = fits};
    static const struct {
        const char *id;
        const void *functions;
    } extensions[] = {
        {GTALLY_EXT_ADAPTERS, &adapters},
        {GTALLY_EXT_COUNTERS, &counters},
        {GTALLY_EXT_RANGE, &amd_range_extension},
        {GTALLY_EXT_STREAM, &amd_stream_extension},
        {GTALLY_EXT_STREAM_FRAME, &amd_stream_frame_extension},
        {GTALLY_EXT_TRACE, &amd_trace_extension},
        {GTALLY_EXT_SHADER, &amd_shader_extension},
        {GTALLY_EXT_SHADER_LINES, &amd_shader_lines_extension},
    };
    for (size_t i = 0; i < GTALLY_COUNT_OF(extensions); i++) {
        if (strcmp(id, extensions[i].id) == 0)
            return extensions[i].functions;
    }
    return NULL;
}
