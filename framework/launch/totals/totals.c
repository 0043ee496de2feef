#include "launch/totals/totals.h"

#include "core/context/binding.h"
#include "core/plan/plan_json.h"
#include "launch/totals/totals_plan.h"
#include "util/error.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

#define SENSORS_SET "totals"

/* Seldom, as they also run once beside a program that turns out to have events. */
#define SENSORS_INTERVAL_NS (100 * GTALLY_NS_PER_MS)

static bool has_sampler(const gtally_plan *plan, bool (*is_wanted)(const gtally_pass_sampler *))
{
    const gtally_pass *pass;
    for (uint32_t i = 0; (pass = gtally_plan_pass(plan, i)); i++) {
        for (uint32_t j = 0; j < pass->sampler_count; j++) {
            if (is_wanted(&pass->samplers[j]))
                return true;
        }
    }
    return false;
}

static bool gives_series(const gtally_pass_sampler *sampler)
{
    return sampler->delivery == GTALLY_DELIVERY_STREAM || sampler->delivery == GTALLY_DELIVERY_FILE;
}

/* Two drivers may serve one GPU. */
static bool is_first_for_gpu(const gtally_adapter_plans *plans, size_t index)
{
    const gtally_adapter_plan *all = plans->list.items;
    if (all[index].api)
        return false;
    const char *address = gtally_plan_adapter(all[index].plan)->pci_address;
    for (size_t i = 0; *address && i < index; i++) {
        if (!all[i].api && strcmp(gtally_plan_adapter(all[i].plan)->pci_address, address) == 0)
            return false;
    }
    return true;
}

/* An adapter that has none of the set gets no plan. */
static gtally_status plan_sensors(gtally_totals *totals, gtally_adapter *adapter,
                                  gtally_error *error)
{
    const gtally_plan_params selection = {.struct_size = sizeof selection, .sets = SENSORS_SET};
    gtally_catalog *catalog = NULL;
    gtally_adapter_plan planned = {.adapter = adapter};
    if (gtally_catalog_create(adapter, NULL, &catalog, NULL) == GTALLY_OK)
        gtally_plan_create(catalog, &selection, &planned.plan, NULL);
    gtally_catalog_destroy(catalog);
    if (!planned.plan || GTALLY_APPEND(&totals->sensors.list, planned))
        return GTALLY_OK;
    gtally_plan_destroy(planned.plan);
    return GTALLY_FAIL_MEMORY(error);
}

static gtally_status add_plan(gtally_totals *totals, const gtally_plan *source,
                              uint32_t most_passes, gtally_error *error)
{
    if (!GTALLY_RESERVE(&totals->plans, 1))
        return GTALLY_FAIL_MEMORY(error);
    const gtally_status status = gtally_totals_plan_create(
        source, most_passes, &totals->plans.items[totals->plans.count], error);
    totals->plans.count += status == GTALLY_OK;
    return status;
}

gtally_status gtally_totals_prepare(gtally_totals *totals, const gtally_adapter_plans *asked,
                                    bool rotates, gtally_error *error)
{
    if (totals->plans.count)
        return GTALLY_OK;
    bool has_series = false;
    for (size_t i = 0; i < asked->list.count; i++)
        has_series |= has_sampler(asked->list.items[i].plan, gives_series);
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && !has_series && i < asked->list.count; i++) {
        if (is_first_for_gpu(asked, i))
            status = plan_sensors(totals, asked->list.items[i].adapter, error);
    }
    const gtally_adapter_plans *sources = has_series ? asked : &totals->sensors;
    const uint32_t most_passes = rotates || !has_series ? 1 : UINT32_MAX;
    for (size_t i = 0; status == GTALLY_OK && i < sources->list.count; i++) {
        const gtally_plan *source = sources->list.items[i].plan;
        if (is_first_for_gpu(sources, i) && has_sampler(source, gtally_samples_any_program))
            status = add_plan(totals, source, most_passes, error);
    }
    return status == GTALLY_OK && !totals->plans.count ? add_plan(totals, NULL, 1, error) : status;
}

void gtally_totals_release(gtally_totals *totals)
{
    for (size_t i = 0; i < totals->plans.count; i++)
        gtally_plan_destroy(totals->plans.items[i]);
    free(totals->plans.items);
    gtally_adapter_plans_release(&totals->sensors);
    *totals = (gtally_totals){0};
}

gtally_status gtally_totals_start(const gtally_totals *totals, gtally_totals_launch *launch,
                                  const gtally_stream_request *request, gtally_error *error)
{
    if (totals->shows == GTALLY_SHOWS_EVENTS || request->pass)
        return GTALLY_OK;
    const gtally_stream_request own = {.plans = &totals->sensors,
                                       .interval_ns = request->interval_ns ? request->interval_ns
                                                                           : SENSORS_INTERVAL_NS,
                                       .scratch_folder = request->scratch_folder};
    gtally_environment unused = {0};
    gtally_environment_copy(&unused, (char *[]){NULL});
    const gtally_status status =
        gtally_device_streams_start(&launch->sensors, &own, &unused, error);
    gtally_environment_release(&unused);
    return status;
}

void gtally_totals_stop(gtally_totals_launch *launch)
{
    gtally_device_streams_stop(&launch->sensors);
}

static bool is_source_of(const gtally_spool *spool, const gtally_plan *plan,
                         const gtally_pass_sampler *sampler)
{
    return !gtally_plan_api(spool->plan) && strcmp(spool->sampler.plugin, sampler->plugin) == 0 &&
           strcmp(spool->sampler.sampler, sampler->sampler) == 0 &&
           spool->sampler.column_count == sampler->column_count &&
           strcmp(gtally_adapter_key_of(gtally_plan_adapter(spool->plan)).text,
                  gtally_adapter_key_of(gtally_plan_adapter(plan)).text) == 0;
}

static bool borrow_spools(gtally_totals_launch *launch, const gtally_device_streams *streams,
                          const gtally_plan *plan, uint32_t pass_number)
{
    const gtally_pass *pass = gtally_plan_pass(plan, pass_number);
    for (uint32_t i = 0; pass && i < pass->sampler_count; i++) {
        for (size_t j = 0; j < streams->spools.count; j++) {
            gtally_spool spool = streams->spools.items[j];
            if (!is_source_of(&spool, plan, &pass->samplers[i]))
                continue;
            spool.plan = plan;
            spool.sampler = pass->samplers[i];
            spool.sampler_index = i;
            spool.pause_ns = 0;
            if (!GTALLY_APPEND(&launch->spools, spool))
                return false;
        }
    }
    return true;
}

gtally_status gtally_totals_record(const gtally_totals *totals, gtally_totals_launch *launch,
                                   const gtally_device_streams *asked,
                                   gtally_totals_records records, const char *folder,
                                   gtally_error *error)
{
    const gtally_device_streams *streams = totals->sensors.list.count ? &launch->sensors : asked;
    for (size_t i = 0; i < totals->plans.count; i++) {
        if (!borrow_spools(launch, streams, totals->plans.items[i], records.header.pass))
            return GTALLY_FAIL_MEMORY(error);
    }
    records.plans = totals->plans.items;
    records.plan_count = totals->plans.count;
    return gtally_totals_records_write(&records, folder, error);
}

void gtally_totals_release_launch(gtally_totals_launch *launch)
{
    gtally_device_streams_release(&launch->sensors);
    free(launch->spools.items);
}
