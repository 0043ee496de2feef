#include "launch/adapter_plans.h"

#include "core/context/binding.h"
#include "core/plan/plan_json.h"
#include "util/error.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static gtally_status add_plan(gtally_adapter_plans *plans, gtally_adapter *adapter,
                              const gtally_definitions *definitions,
                              const gtally_plan_params *selection, gtally_error *error)
{
    if (!GTALLY_RESERVE(&plans->list, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_catalog *catalog = NULL;
    gtally_plan *plan = NULL;
    gtally_status status = gtally_catalog_create(adapter, definitions, &catalog, error);
    if (status == GTALLY_OK)
        status = gtally_plan_create(catalog, selection, &plan, error);
    gtally_catalog_destroy(catalog);
    if (status != GTALLY_OK)
        return status;

    const uint32_t passes = gtally_plan_pass_count(plan);
    if (plans->list.count == 0 || passes < plans->fewest_passes)
        plans->fewest_passes = passes;
    if (passes > plans->most_passes)
        plans->most_passes = passes;
    plans->list.items[plans->list.count++] = (gtally_adapter_plan){adapter, plan};
    return GTALLY_OK;
}

gtally_status gtally_adapter_plans_create(gtally_context *context,
                                          const gtally_definitions *definitions,
                                          const gtally_plan_params *selection,
                                          const char *adapter_id, gtally_adapter_plans *plans,
                                          gtally_error *error)
{
    gtally_adapter *const *adapters;
    uint32_t count;
    if (gtally_adapters_list(context, &adapters, &count, error) != GTALLY_OK)
        return GTALLY_ERROR_DRIVER;

    gtally_status failure =
        GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                    "the GPU has no Vulkan driver: install one, then check 'gputally adapters'");
    bool failure_is_of_gpu = false;
    for (uint32_t i = 0; i < count; i++) {
        const gtally_adapter_info *info = gtally_adapter_describe(adapters[i]);
        if (!gtally_adapter_vulkan(adapters[i]) ||
            (adapter_id && !gtally_adapter_has_id(info, adapter_id)))
            continue;
        const gtally_status status =
            add_plan(plans, adapters[i], definitions, selection, failure_is_of_gpu ? NULL : error);
        if (status != GTALLY_OK && !failure_is_of_gpu) {
            failure = status;
            failure_is_of_gpu = info->device_type != VK_PHYSICAL_DEVICE_TYPE_CPU;
        }
    }
    return plans->list.count ? GTALLY_OK : failure;
}

void gtally_adapter_plans_release(gtally_adapter_plans *plans)
{
    for (size_t i = 0; i < plans->list.count; i++)
        gtally_plan_destroy(plans->list.items[i].plan);
    free(plans->list.items);
    *plans = (gtally_adapter_plans){0};
}

static gtally_status write_plan(const gtally_plan *plan, const char *folder, gtally_error *error)
{
    char *json;
    gtally_status status = gtally_plan_to_json(plan, &json, error);
    if (status != GTALLY_OK)
        return status;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.json", folder,
             gtally_adapter_key_of(gtally_plan_adapter(plan)).text);
    FILE *file = fopen(path, "we");
    const bool written = file && fputs(json, file) != EOF;
    if (!file || fclose(file) != 0 || !written)
        status = GTALLY_FAIL(error, GTALLY_ERROR_IO,
                             "cannot write %s: %s; set TMPDIR to a folder with room", path,
                             strerror(errno));
    free(json);
    return status;
}

gtally_status gtally_adapter_plans_write(const gtally_adapter_plans *plans, const char *folder,
                                         gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < plans->list.count; i++)
        status = write_plan(plans->list.items[i].plan, folder, error);
    return status;
}
