#include "core/plan/planned.h"

#include "util/error.h"
#include "util/names.h"

#include <fnmatch.h>
#include <stdlib.h>

static gtally_status refuse_absent(const gtally_pass_sampler *planned, gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       "the plugin '%s' has no sampler '%s' on this adapter; make the plan for the "
                       "adapter that runs it",
                       planned->plugin, planned->sampler);
}

gtally_status gtally_planned_find(gtally_adapter *adapter, const gtally_pass_sampler *planned,
                                  gtally_planned_sampler *found, gtally_error *error)
{
    *found =
        (gtally_planned_sampler){.binding = gtally_adapter_find_binding(adapter, planned->plugin)};
    if (!found->binding)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "the plugin '%s' does not serve this adapter; `gputally adapters` says why",
            planned->plugin);
    const gtally_status status = gtally_binding_table(found->binding, &found->table, error);
    if (status != GTALLY_OK)
        return status;
    for (; found->index < found->table->sampler_count; found->index++)
        if (strcmp(found->table->samplers[found->index].name, planned->sampler) == 0)
            return GTALLY_OK;
    return refuse_absent(planned, error);
}

gtally_status gtally_planned_find_range(gtally_adapter *adapter, const gtally_pass_sampler *planned,
                                        gtally_planned_sampler *found, gtally_error *error)
{
    const gtally_status status = gtally_planned_find(adapter, planned, found, error);
    if (status != GTALLY_OK)
        return status;
    found->range = found->binding->plugin->extension(GTALLY_EXT_RANGE);
    if (found->range)
        found->info = found->range->describe(found->binding->source, found->index);
    return found->info ? GTALLY_OK : refuse_absent(planned, error);
}

gtally_status gtally_planned_check(const gtally_planned_sampler *found, gtally_missing *reason,
                                   gtally_error *error)
{
    const gtally_sampler_info *listed = &found->table->samplers[found->index];
    if (!listed->unavailable)
        return GTALLY_OK;
    *reason = listed->unavailable;
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "%s",
                       listed->problem ? listed->problem : "it is unavailable");
}

gtally_status gtally_planned_raws(const gtally_plan *plan, const gtally_pass_sampler *planned,
                                  const gtally_counter_table *table, gtally_raw **raws,
                                  gtally_error *error)
{
    gtally_raw *made = calloc(planned->column_count, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < planned->column_count; i++) {
        const gtally_column *column = gtally_plan_column(plan, planned->first_column + i);
        uint32_t block = 0;
        while (block < table->block_count && strcmp(table->blocks[block].name, column->block) != 0)
            block++;
        if (block == table->block_count ||
            column->instance >= table->blocks[block].instance_count) {
            free(made);
            return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                               "this adapter has no instance %u of the block %s; make the plan for "
                               "the adapter that runs it",
                               column->instance, column->block);
        }
        made[i] = (gtally_raw){block, column->instance, column->event, column->event_name};
    }
    *raws = made;
    return GTALLY_OK;
}

bool gtally_sampler_excludes(const gtally_sampler_info *info, const char *plugin,
                             const char *sampler)
{
    char name[2 * GTALLY_LONGEST_NAME + 2];
    snprintf(name, sizeof name, "%s/%s", plugin, sampler);
    for (const char *const *pattern = info->excludes; pattern && *pattern; pattern++)
        if (fnmatch(*pattern, name, FNM_EXTMATCH) == 0)
            return true;
    return false;
}
