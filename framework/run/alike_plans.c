#include "run/alike_plans.h"

#include "util/names.h"

bool gtally_same_model_and_driver(const gtally_plan *left, const gtally_plan *right)
{
    const gtally_adapter_info *a = gtally_plan_adapter(left);
    const gtally_adapter_info *b = gtally_plan_adapter(right);
    return a->vendor_id == b->vendor_id && a->device_id == b->device_id &&
           a->driver_version == b->driver_version && gtally_same_text(a->name, b->name) &&
           gtally_same_text(a->driver_info, b->driver_info);
}

static bool same_counters(const gtally_plan *left, const gtally_plan *right)
{
    bool same = gtally_plan_column_count(left) == gtally_plan_column_count(right) &&
                gtally_plan_counter_count(left) == gtally_plan_counter_count(right) &&
                gtally_plan_pass_count(left) == gtally_plan_pass_count(right);
    for (uint32_t i = 0; same && i < gtally_plan_column_count(left); i++) {
        const gtally_column *a = gtally_plan_column(left, i);
        const gtally_column *b = gtally_plan_column(right, i);
        same = a->pass == b->pass && a->instance == b->instance && a->quality == b->quality &&
               gtally_same_text(a->block, b->block) &&
               gtally_same_text(a->event_name, b->event_name) &&
               (a->event_name || a->event == b->event);
    }
    for (uint32_t i = 0; same && i < gtally_plan_counter_count(left); i++) {
        const gtally_counter *a = gtally_plan_counter(left, i);
        const gtally_counter *b = gtally_plan_counter(right, i);
        same = gtally_same_text(a->name, b->name) && gtally_same_text(a->formula, b->formula);
    }
    return same;
}

bool gtally_plans_are_alike(const gtally_plan *left, const gtally_plan *right)
{
    return gtally_same_model_and_driver(left, right) && same_counters(left, right);
}
