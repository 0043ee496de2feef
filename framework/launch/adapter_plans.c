#include "launch/adapter_plans.h"

#include "core/catalog/apis.h"
#include "core/plan/plan_json.h"
#include "util/error.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct planner {
    gtally_adapter_plans *plans;
    const gtally_definitions *definitions;
    const gtally_plan_params *selection;
    const char *adapter_id;
    bool isolates;
    gtally_adapter *const *adapters;
    uint32_t adapter_count;

    gtally_status failure;
    int failure_rank; /* only a higher one takes its place */
    gtally_error *error;
} planner;

static bool can_isolate(gtally_adapter *adapter, const gtally_api *api)
{
    const gtally_counter_table *table = NULL;
    if (api)
        gtally_binding_table(gtally_adapter_find_binding(adapter, api->plugin), &table, NULL);
    for (uint32_t i = 0; table && i < table->sampler_count; i++) {
        if (table->samplers[i].flags & GTALLY_SAMPLER_ISOLATES && !table->samplers[i].unavailable)
            return true;
    }
    return false;
}

static gtally_status add_plan(planner *self, gtally_adapter *adapter, const gtally_api *api,
                              gtally_error *error)
{
    gtally_adapter_plans *plans = self->plans;
    if (!GTALLY_RESERVE(&plans->list, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_catalog *catalog = NULL;
    gtally_plan *plan = NULL;
    gtally_status status =
        plans->context_of_apis
            ? gtally_catalog_create_for_api(adapter, self->definitions,
                                            (gtally_api_choice){api, .isolates = self->isolates},
                                            &catalog, error)
            : gtally_catalog_create(adapter, self->definitions, &catalog, error);
    if (status == GTALLY_OK)
        status = gtally_plan_create(catalog, self->selection, &plan, error);
    gtally_catalog_destroy(catalog);
    if (status != GTALLY_OK)
        return status;

    const uint32_t passes = gtally_plan_pass_count(plan);
    if (plans->list.count == 0 || passes < plans->fewest_passes)
        plans->fewest_passes = passes;
    if (passes > plans->most_passes)
        plans->most_passes = passes;
    plans->list.items[plans->list.count++] =
        (gtally_adapter_plan){adapter, plan, api, can_isolate(adapter, api)};
    return GTALLY_OK;
}

static void try_adapter(planner *self, gtally_adapter *adapter, const gtally_api *api)
{
    const gtally_adapter_info *info = gtally_adapter_describe(adapter);
    if ((self->adapter_id && !gtally_adapter_has_id(info, self->adapter_id)) ||
        (api && gtally_api_check_adapter(api, adapter, NULL) != GTALLY_OK))
        return;
    gtally_error error;
    const gtally_status status = add_plan(self, adapter, api, &error);
    const int rank = info->device_type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
    if (status != GTALLY_OK && rank > self->failure_rank) {
        self->failure = GTALLY_FAIL(self->error, status, "%s", error.message);
        self->failure_rank = rank;
    }
}

/* Two Vulkan drivers may serve one GPU. */
static bool is_first_of_hardware(const planner *self, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++) {
        if (gtally_same_hardware(gtally_adapter_describe(self->adapters[i]),
                                 gtally_adapter_describe(self->adapters[index])))
            return false;
    }
    return true;
}

static gtally_status plan_all(planner *self, gtally_context *context)
{
    gtally_adapter_plans *plans = self->plans;
    const bool is_for_all = plans->context_of_apis;
    if (gtally_adapters_list(context, &self->adapters, &self->adapter_count, self->error) ==
        GTALLY_OK)
        gtally_error_format(
            self->error,
            "the GPU has no Vulkan driver: install one, then check 'gputally adapters'");
    self->failure = GTALLY_ERROR_DRIVER;
    for (uint32_t i = 0; i < self->adapter_count; i++) {
        if (is_for_all || gtally_adapter_vulkan(self->adapters[i]))
            try_adapter(self, self->adapters[i], NULL);
    }
    const gtally_adapter_info nameless = {.name = "any adapter"};
    if (is_for_all && !self->adapter_count &&
        gtally_adapter_open_described(context, &nameless, &plans->stand_in, NULL) != GTALLY_OK)
        return GTALLY_FAIL_MEMORY(self->error);
    const gtally_api *api;
    for (uint32_t a = 0; is_for_all && (api = gtally_context_api(context, a)); a++) {
        for (uint32_t i = 0; i < self->adapter_count; i++) {
            if (is_first_of_hardware(self, i))
                try_adapter(self, self->adapters[i], api);
        }
        if (plans->stand_in)
            try_adapter(self, plans->stand_in, api);
    }
    return plans->list.count ? GTALLY_OK : self->failure;
}

gtally_status gtally_adapter_plans_create(gtally_context *context,
                                          const gtally_definitions *definitions,
                                          const gtally_plan_params *selection,
                                          const char *adapter_id, gtally_adapter_plans *plans,
                                          gtally_error *error)
{
    return plan_all(&(planner){plans, definitions, selection, adapter_id, .error = error}, context);
}

gtally_status gtally_adapter_plans_create_for_all(gtally_context *context,
                                                  const gtally_definitions *definitions,
                                                  const gtally_plan_params *selection,
                                                  const char *adapter_id, bool isolates,
                                                  gtally_adapter_plans *plans, gtally_error *error)
{
    plans->context_of_apis = context;
    return plan_all(&(planner){plans, definitions, selection, adapter_id, isolates, .error = error},
                    context);
}

void gtally_adapter_plans_release(gtally_adapter_plans *plans)
{
    for (size_t i = 0; i < plans->list.count; i++)
        gtally_plan_destroy(plans->list.items[i].plan);
    free(plans->list.items);
    gtally_adapter_close(plans->stand_in);
    *plans = (gtally_adapter_plans){0};
}

static uint32_t most_passes_of(const gtally_adapter_plans *plans, const gtally_api *api)
{
    uint32_t most = 0;
    for (size_t i = 0; i < plans->list.count; i++) {
        if (plans->list.items[i].api == api)
            most = MAX(most, gtally_plan_pass_count(plans->list.items[i].plan));
    }
    return most;
}

bool gtally_passes_depend_on_api(const gtally_adapter_plans *plans)
{
    bool depends = false;
    for (size_t i = 0; i < plans->list.count; i++)
        depends |= most_passes_of(plans, plans->list.items[i].api) != plans->most_passes;
    return depends;
}

static bool lacks(const gtally_plan *plan, const gtally_counter *lacking)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(plan, i)); i++) {
        if (strcmp(counter->name, lacking->name) == 0)
            return counter->unavailable == lacking->unavailable &&
                   strcmp(counter->problem ? counter->problem : "",
                          lacking->problem ? lacking->problem : "") == 0;
    }
    return false;
}

bool gtally_all_plans_lack(const gtally_adapter_plans *plans, const gtally_counter *counter)
{
    bool all = counter->unavailable;
    for (size_t i = 0; all && i < plans->list.count; i++)
        all = lacks(plans->list.items[i].plan, counter);
    return all;
}

static gtally_status write_plan(const gtally_adapter_plan *planned, const char *folder,
                                gtally_error *error)
{
    const gtally_plan *plan = planned->plan;
    char *json;
    gtally_status status = gtally_plan_to_json(plan, &json, error);
    if (status != GTALLY_OK)
        return status;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s%s.json", folder,
             gtally_adapter_key_of(gtally_plan_adapter(plan)).text, planned->api ? "." : "",
             planned->api ? planned->api->plugin : "");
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
        status = write_plan(&plans->list.items[i], folder, error);
    return status;
}
