#include "vulkan/queries/sampler_set.h"

#include "core/plan/planned.h"
#include "util/error.h"
#include "vulkan/queries/needs.h"

#include <stdlib.h>

static gtally_status check_needs(const gtally_sampler_set_params *params,
                                 const gtally_range_info *info, uint64_t *met, gtally_error *error)
{
    for (uint32_t i = 0; i < info->need_count; i++) {
        const gtally_need *need = &info->needs[i];
        if ((need->flags & GTALLY_NEED_UNSHARED) && params->program &&
            gtally_device_has_extension(params->program, need->extension))
            return GTALLY_FAIL(error, GTALLY_ERROR_BUSY,
                               "the program uses %s itself; turn its own profiling off",
                               need->extension);

        const bool has_extension =
            !need->extension || gtally_device_has_extension(params->enabled, need->extension);
        if (has_extension && gtally_device_has_feature(params->enabled, need))
            *met |= UINT64_C(1) << i;
        else if (!(need->flags & GTALLY_NEED_OPTIONAL))
            return GTALLY_FAIL(
                error, GTALLY_ERROR_UNSUPPORTED,
                "the device was made without %s; enable it, as gtally_requirements_apply() does",
                has_extension ? need->feature_name : need->extension);
    }
    return GTALLY_OK;
}

static uint32_t count_families(const gtally_vulkan_adapter *vulkan)
{
    uint32_t count = 0;
    const PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families =
        GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceQueueFamilyProperties);
    get_families(vulkan->physical_device, &count, NULL);
    return count;
}

const char *gtally_support_fault(const gtally_ext_range *range, gtally_delivery delivery,
                                 const gtally_queue_support *support)
{
    if (!support->measured_work)
        return NULL;
    if (support->slot_bytes % sizeof(uint64_t) != 0)
        return "its slot_bytes is no multiple of 8";
    if (!range->cmd_copy && delivery == GTALLY_DELIVERY_GPU_COPY &&
        !(support->flags & GTALLY_QUEUE_HOST_READ))
        return "it has no cmd_copy, and does not ask for its results to be read by the host";
    return NULL;
}

static gtally_status refuse_fault(const char *fault, gtally_error *error)
{
    return fault ? GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "%s; tell its author", fault)
                 : GTALLY_OK;
}

/* Closes it if they are wrong. */
static gtally_status check_supports(const gtally_sampler_set_params *params,
                                    const gtally_open_sampler *sampler, gtally_error *error)
{
    const char *fault = NULL;
    for (uint32_t i = count_families(gtally_adapter_vulkan(params->adapter)); !fault && i-- > 0;) {
        gtally_queue_support support = {.struct_size = sizeof support};
        sampler->range->queue_support(sampler->open, i, &support);
        fault = gtally_support_fault(sampler->range, sampler->planned->delivery, &support);
    }
    if (fault)
        sampler->range->close(sampler->open);
    return refuse_fault(fault, error);
}

static gtally_status open_sampler(const gtally_sampler_set_params *params,
                                  gtally_open_sampler *sampler, gtally_error *error)
{
    const gtally_pass_sampler *planned = sampler->planned;
    gtally_planned_sampler found;
    gtally_status status = gtally_planned_find_range(params->adapter, planned, &found, error);
    if (status == GTALLY_OK)
        status = gtally_planned_check(&found, &sampler->closed_reason, error);
    if (status == GTALLY_OK)
        status = refuse_fault(gtally_range_fault(found.info), error);
    if (status != GTALLY_OK)
        return status;
    sampler->range = found.range;
    sampler->begin = found.binding->plugin->extension(GTALLY_EXT_RANGE_BEGIN);
    sampler->info = found.info;

    uint64_t met_needs = 0;
    gtally_raw *raws = NULL;
    status = check_needs(params, found.info, &met_needs, error);
    if (status == GTALLY_OK)
        status = gtally_planned_raws(params->plan, planned, found.table, &raws, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_sampler_pass pass = {sizeof pass, found.index, planned->mode,
                                      planned->column_count, raws};
    const gtally_range_config config = {sizeof config, params->device, params->get_device_proc_addr,
                                        met_needs, &pass};
    status = found.range->open(found.binding->source, &config, &sampler->open, error);
    free(raws);
    return status == GTALLY_OK ? check_supports(params, sampler, error) : status;
}

static void open_or_warn(const gtally_sampler_set_params *params, gtally_open_sampler *sampler)
{
    if (!gtally_uses_range(sampler->planned->delivery, sampler->planned->flags)) {
        sampler->closed_reason = sampler->planned->delivery == GTALLY_DELIVERY_COMMANDS
                                     ? GTALLY_MISSING_UNSUPPORTED
                                     : GTALLY_MISSING_NOT_SAMPLED;
        return;
    }
    gtally_error error = {"the plugin gave no reason"};
    const gtally_status status = open_sampler(params, sampler, &error);
    if (status == GTALLY_OK)
        return;
    sampler->open = NULL;
    if (!sampler->closed_reason)
        sampler->closed_reason = gtally_missing_from_status(status);
    gtally_log(gtally_adapter_context(params->adapter), GTALLY_LOG_WARNING,
               "no values from %s/%s: %s", sampler->planned->plugin, sampler->planned->sampler,
               error.message);
}

static void describe_family(const gtally_sampler_set *set, gtally_family_samplers *family)
{
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        const gtally_open_sampler *sampler = &set->samplers[i];
        gtally_queue_support *support = &family->support[i];
        if (!sampler->open)
            continue;
        support->struct_size = sizeof *support;
        sampler->range->queue_support(sampler->open, family->index, support);
        if (!support->measured_work) {
            support->slot_bytes = 0;
            continue;
        }
        const gtally_sampler_mask bit = 1U << i;
        const uint32_t flags = sampler->info->flags;
        family->usable |= bit;
        family->chained |= flags & GTALLY_RANGE_CHAINED ? bit : 0;
        family->crossing |= flags & (GTALLY_RANGE_CHAINED | GTALLY_RANGE_CROSSES_PASSES) ? bit : 0;
        family->reset_apart |= flags & GTALLY_RANGE_RESET_APART ? bit : 0;
        family->primary_only |= flags & GTALLY_RANGE_PRIMARY_ONLY ? bit : 0;
        family->host_reset |= support->flags & GTALLY_QUEUE_HOST_RESET ? bit : 0;
        family->host_optional |= support->flags & GTALLY_QUEUE_HOST_OPTIONAL ? bit : 0;
        family->loses_constants |= support->flags & GTALLY_QUEUE_LOSES_CONSTANTS ? bit : 0;
        family->mesh_apart |= support->flags & GTALLY_QUEUE_MESH_APART ? bit : 0;
        family->needs_emits |= support->flags & GTALLY_QUEUE_NEEDS_EMITS ? bit : 0;
        family->awaited |= support->flags & GTALLY_QUEUE_AWAIT_END ? bit : 0;
        if ((support->flags & GTALLY_QUEUE_HOST_READ) ||
            sampler->planned->delivery == GTALLY_DELIVERY_HOST_READ)
            family->host_read |= bit;
        if (support->clock_bits && family->clock_sampler < 0)
            family->clock_sampler = (int)i;
    }
}

static bool has_several_performance_pools(const VkDeviceCreateInfo *enabled)
{
    const VkPhysicalDevicePerformanceQueryFeaturesKHR *features = gtally_chain_find(
        enabled->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR);
    return features && features->performanceCounterMultipleQueryPools;
}

gtally_status gtally_sampler_set_open(const gtally_sampler_set_params *params,
                                      gtally_sampler_set **set, gtally_error *error)
{
    const gtally_vulkan_adapter *vulkan = gtally_adapter_vulkan(params->adapter);
    if (!vulkan)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "a target cannot be sampled; open the adapter with gtally_adapter_open_vulkan()");
    const gtally_pass *pass = gtally_plan_pass(params->plan, params->pass);
    if (pass && pass->sampler_count > GTALLY_MAX_PASS_SAMPLERS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "a pass has %u samplers, and the limit is %d",
                           pass->sampler_count, GTALLY_MAX_PASS_SAMPLERS);

    const uint32_t family_count = count_families(vulkan);
    gtally_sampler_set *made = calloc(1, sizeof *made + family_count * sizeof *made->families);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->pass = params->pass;
    made->family_count = family_count;
    made->families = (gtally_family_samplers *)(made + 1);
    if (pass) {
        made->first_column = pass->first_column;
        made->column_count = pass->column_count;
        made->sampler_count = pass->sampler_count;
        for (uint32_t i = 0; i < pass->sampler_count; i++) {
            made->samplers[i].planned = &pass->samplers[i];
            open_or_warn(params, &made->samplers[i]);
        }
    }
    if (!has_several_performance_pools(params->enabled))
        made->single_pool =
            gtally_sampler_set_using_query(made, VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR);
    for (uint32_t i = 0; i < family_count; i++) {
        made->families[i] = (gtally_family_samplers){.index = i, .clock_sampler = -1};
        describe_family(made, &made->families[i]);
    }
    *set = made;
    return GTALLY_OK;
}

void gtally_sampler_set_close(gtally_sampler_set *set)
{
    for (uint32_t i = 0; set && i < set->sampler_count; i++) {
        if (set->samplers[i].open)
            set->samplers[i].range->close(set->samplers[i].open);
    }
    free(set);
}

gtally_sampler_mask gtally_sampler_set_measuring(const gtally_sampler_set *set, uint32_t family,
                                                 gtally_work work)
{
    gtally_sampler_mask mask = 0;
    for (uint32_t i = 0; i < set->sampler_count; i++)
        mask |= gtally_sampler_set_absence(set, family, i, work) ? 0 : 1U << i;
    return mask;
}

gtally_sampler_mask gtally_sampler_set_using_query(const gtally_sampler_set *set, VkQueryType type)
{
    gtally_sampler_mask mask = 0;
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        if (set->samplers[i].open && set->samplers[i].info->query_type == (uint32_t)type)
            mask |= 1U << i;
    }
    return mask;
}

gtally_missing gtally_sampler_set_absence(const gtally_sampler_set *set, uint32_t family,
                                          uint32_t sampler, gtally_work work)
{
    if (!set->samplers[sampler].open)
        return set->samplers[sampler].closed_reason;
    const gtally_queue_support *support = &set->families[family].support[sampler];
    if (support->measured_work & work)
        return GTALLY_PRESENT;
    return work & ~support->irrelevant_work ? GTALLY_MISSING_UNSUPPORTED
                                            : GTALLY_MISSING_NOT_APPLICABLE;
}

static double *columns_of(const gtally_sampler_set *set, uint32_t sampler, double *values)
{
    return values + (set->samplers[sampler].planned->first_column - set->first_column);
}

void gtally_sampler_set_decode(const gtally_sampler_set *set, uint32_t sampler,
                               const gtally_sample_bytes *bytes, double *values, gtally_span *span)
{
    /* A plugin that writes too few values must leave no number behind, and one that writes too many
     * must not reach another sampler's. */
    enum { ROOM = 256 };
    double room[ROOM];
    const gtally_open_sampler *its = &set->samplers[sampler];
    const uint32_t count = its->planned->column_count;
    double *columns = columns_of(set, sampler, values);
    double *place = count < ROOM ? room : columns;
    for (uint32_t i = 0; i < count; i++)
        place[i] = gtally_raw_missing(GTALLY_MISSING_DRIVER);
    *span = (gtally_span){0};
    its->range->decode(its->open, bytes, place, span);
    for (uint32_t i = 0; i < count; i++)
        columns[i] = place[i];
}

void gtally_sampler_set_fill_missing(const gtally_sampler_set *set, uint32_t sampler,
                                     gtally_missing reason, double *values)
{
    double *columns = columns_of(set, sampler, values);
    for (uint32_t i = 0; i < set->samplers[sampler].planned->column_count; i++)
        columns[i] = gtally_raw_missing(reason);
}

void gtally_sampler_set_cmd_prepare(const gtally_sampler_set *set, uint32_t family,
                                    VkCommandBuffer commands)
{
    GTALLY_EACH_SAMPLER (i, set->families[family].usable) {
        const gtally_open_sampler *sampler = &set->samplers[i];
        if (sampler->range->cmd_prepare)
            sampler->range->cmd_prepare(sampler->open, family, commands);
    }
}

void gtally_sampler_set_before_submit(const gtally_sampler_set *set, VkQueue queue)
{
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        const gtally_open_sampler *sampler = &set->samplers[i];
        if (sampler->open && sampler->range->before_submit)
            sampler->range->before_submit(sampler->open, queue);
    }
}

void gtally_sampler_set_after_submit(const gtally_sampler_set *set, VkQueue queue)
{
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        const gtally_open_sampler *sampler = &set->samplers[i];
        if (sampler->open && sampler->range->after_submit)
            sampler->range->after_submit(sampler->open, queue);
    }
}

bool gtally_sampler_set_calibrate(const gtally_sampler_set *set, uint64_t *device_ticks,
                                  uint64_t *host_ns)
{
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        const gtally_open_sampler *sampler = &set->samplers[i];
        if (sampler->open && sampler->range->calibrate &&
            sampler->range->calibrate(sampler->open, device_ticks, host_ns) == GTALLY_OK)
            return true;
    }
    return false;
}
