#include "vulkan/frame_profiler/setup.h"

#include "vulkan/queries/chain.h"

gtally_status gtally_setup_context(const gtally_attach_params *params, gtally_context **context,
                                   gtally_error *error)
{
    const gtally_context_params settings = {
        .struct_size = sizeof settings, .log = params->log, .log_user_data = params->log_user_data};
    return gtally_context_create(&settings, context, error);
}

/* Only a Vulkan 1.2 instance may have enabled hostQueryReset through that version's features. */
static uint32_t instance_version_of(const gtally_attach_params *params)
{
    if (params->instance_version)
        return params->instance_version;
    return params->device_info &&
                   gtally_chain_find(params->device_info->pNext,
                                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
               ? VK_API_VERSION_1_2
               : VK_API_VERSION_1_1;
}

gtally_status gtally_setup_adapter(gtally_context *context, const gtally_attach_params *params,
                                   gtally_adapter **adapter, gtally_error *error)
{
    const gtally_vulkan_adapter vulkan = {.struct_size = sizeof vulkan,
                                          .instance_version = instance_version_of(params),
                                          .instance = params->instance,
                                          .physical_device = params->physical_device,
                                          .get_instance_proc_addr = params->get_instance_proc_addr};
    return gtally_adapter_open_vulkan(context, &vulkan, adapter, error);
}

gtally_status gtally_setup_plan(gtally_adapter *adapter, const char *counters, gtally_plan **plan,
                                gtally_error *error)
{
    const gtally_plan_params params = {
        .struct_size = sizeof params, .flags = GTALLY_PLAN_ALLOW_INFLATED, .counters = counters};
    gtally_catalog *catalog = NULL;
    gtally_status status = gtally_catalog_create(adapter, NULL, &catalog, error);
    if (status == GTALLY_OK)
        status = gtally_plan_create(catalog, &params, plan, error);
    gtally_catalog_destroy(catalog);
    return status;
}
