#include "records/timing.h"

#include <string.h>
#include <vulkan/vulkan_core.h>

/* docs/benchmarks.md has the measurements. */
enum { GPU_TIMESTAMP_NS = 4000, CPU_TIMESTAMP_NS = 40000 };

int gtally_shared_time_column(const gtally_plan *plan, uint32_t pass)
{
    const gtally_pass *columns = gtally_plan_pass(plan, pass);
    int found = GTALLY_NO_SHARED_TIME;
    for (uint32_t i = 0; columns && i < columns->sampler_count; i++) {
        const gtally_pass_sampler *sampler = &columns->samplers[i];
        if (sampler->delivery == GTALLY_DELIVERY_COMMANDS)
            continue;
        const char *event = gtally_plan_column(plan, sampler->first_column)->event_name;
        if (!(sampler->flags & GTALLY_SAMPLER_TIMING) || sampler->column_count != 1 || !event ||
            strcmp(event, "elapsed") != 0)
            return GTALLY_NO_SHARED_TIME;
        found = (int)(sampler->first_column - columns->first_column);
    }
    return found;
}

bool gtally_times_only_whole_passes(const gtally_plan *plan)
{
    const gtally_pass *pass;
    for (uint32_t i = 0; (pass = gtally_plan_pass(plan, i)); i++) {
        for (uint32_t j = 0; j < pass->sampler_count; j++) {
            if ((pass->samplers[j].flags & GTALLY_SAMPLER_TIMING) &&
                pass->samplers[j].finest_scope == GTALLY_SCOPE_RENDER_PASS)
                return true;
        }
    }
    return false;
}

double gtally_timestamp_cost_ns(const gtally_plan *plan)
{
    return gtally_runs_on_cpu(plan) ? CPU_TIMESTAMP_NS : GPU_TIMESTAMP_NS;
}

bool gtally_runs_on_cpu(const gtally_plan *plan)
{
    return gtally_plan_adapter(plan)->device_type == VK_PHYSICAL_DEVICE_TYPE_CPU;
}
