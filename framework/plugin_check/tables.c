/* What a source says of itself: its tables, counters and other lists. */
#include "core/catalog/apis.h"
#include "core/catalog/catalog_state.h"
#include "plugin_check/checker.h"
#include "util/utf8.h"

#include <gputally/abi/experiments.h>
#include <gputally/abi/power.h>
#include <gputally/abi/range.h>
#include <gputally/abi/shader.h>
#include <gputally/abi/stream.h>

static bool is_text(const char *text)
{
    return text && text[0] && gtally_is_utf8(text);
}

static gtally_status check_sampler_entry(const gtally_plugin_checker *checker, uint32_t index,
                                         gtally_error *detail)
{
    const gtally_sampler_info *sampler = &checker->table->samplers[index];
    if (sampler->unavailable)
        return is_text(sampler->problem)
                   ? GTALLY_OK
                   : GTALLY_FAULT(detail, "the sampler %s is unavailable, and does not say why",
                                  sampler->name);
    if (sampler->delivery == GTALLY_DELIVERY_COMMANDS)
        return GTALLY_OK;
    const char *id = sampler->delivery == GTALLY_DELIVERY_EVENTS   ? GTALLY_EXT_EVENTS
                     : sampler->delivery >= GTALLY_DELIVERY_STREAM ? GTALLY_EXT_STREAM
                                                                   : GTALLY_EXT_RANGE;
    if (!checker->binding->plugin->extension(id))
        return GTALLY_FAULT(detail, "the sampler %s needs the extension %s, which is absent",
                            sampler->name, id);
    return GTALLY_OK;
}

gtally_status gtally_test_tables(gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_source_info *info = checker->loaded->adapters->describe(checker->binding->source);
    if (!info || info->struct_size != sizeof *info || !is_text(info->route))
        return GTALLY_FAULT(detail, "describe must give a struct_size and a route");
    gtally_status status = gtally_binding_table(checker->binding, &checker->table, detail);
    for (uint32_t i = 0; status == GTALLY_OK && i < checker->table->sampler_count; i++)
        status = check_sampler_entry(checker, i, detail);
    const gtally_api *api = &checker->loaded->api;
    const gtally_api_choice choice = {api->events ? api : NULL, .isolates = true};
    if (status == GTALLY_OK)
        status =
            gtally_catalog_create_alone(checker->adapter, NULL, choice, &checker->catalog, detail);
    return status == GTALLY_OK ? GTALLY_FAIL(detail, GTALLY_OK, "%s", info->route) : status;
}

static gtally_status check_counter(const gtally_plugin_checker *checker,
                                   const gtally_counter_info *info, gtally_error *detail)
{
    if (!is_text(info->name) || !is_text(info->unit) || !is_text(info->description))
        return GTALLY_FAULT(detail, "the counter %s needs a unit and a description, in UTF-8",
                            info->name);
    gtally_counter_entry *entry = NULL;
    gtally_status status = gtally_catalog_entry(checker->catalog, info->name, &entry);
    if (status != GTALLY_OK)
        return GTALLY_FAULT(detail, "the counter %s cannot be found by its name", info->name);
    if (entry->resolution != GTALLY_RESOLVED)
        return GTALLY_FAULT(detail, "%s", entry->counter.problem);
    const gtally_plan_params params = {sizeof params, .counters = info->name};
    gtally_plan *plan = NULL;
    status = gtally_plan_create(checker->catalog, &params, &plan, detail);
    gtally_plan_destroy(plan);
    if (status != GTALLY_OK)
        gtally_error_format(detail, "%s cannot be planned: %s", info->name, detail->message);
    return status;
}

gtally_status gtally_test_counters(gtally_plugin_checker *checker, gtally_error *detail)
{
    for (uint32_t i = 0; i < checker->table->counter_count; i++) {
        const gtally_status status = check_counter(checker, &checker->table->counters[i], detail);
        if (status != GTALLY_OK)
            return status;
    }
    return GTALLY_FAIL(detail, GTALLY_OK, "%u compile and can be planned",
                       checker->table->counter_count);
}

static gtally_status check_shader_target(const gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_ext_shader *shaders = checker->binding->plugin->extension(GTALLY_EXT_SHADER);
    if (!shaders)
        return GTALLY_OK;
    gtally_shader_backend *backend = NULL;
    gtally_error said = {""};
    const gtally_status status = shaders->open(
        checker->binding->source, gtally_adapter_describe(checker->adapter), &backend, &said);
    if (status != GTALLY_OK)
        return status == GTALLY_ERROR_NOT_FOUND
                   ? GTALLY_OK
                   : gtally_skip_if_explained("opening its shader backend", &said, detail);
    const gtally_shader_target *target = shaders->describe(backend);
    const bool is_whole = target && target->struct_size == sizeof *target && target->vendor &&
                          target->family && (!target->isa || shaders->decode);
    shaders->close(backend);
    return is_whole ? GTALLY_OK
                    : GTALLY_FAULT(detail, "its shader target needs a struct_size, a vendor, a "
                                           "family, and with an ISA `decode`");
}

/* No power state is set: that would change the GPU for every program. */
gtally_status gtally_test_lists(gtally_plugin_checker *checker, gtally_error *detail)
{
    gtally_source *source = checker->binding->source;
    const gtally_ext_power *power = checker->binding->plugin->extension(GTALLY_EXT_POWER);
    const gtally_power_state *state = NULL;
    for (uint32_t i = 0; power && (state = power->state(source, i)); i++)
        if (i == GTALLY_LONGEST_PLUGIN_LIST || state->struct_size != sizeof *state ||
            !is_text(state->name) || !is_text(state->description))
            return GTALLY_FAULT(detail,
                                "power states need a struct_size, a name and a description, "
                                "and NULL after the last");

    const gtally_ext_experiments *experiments =
        checker->binding->plugin->extension(GTALLY_EXT_EXPERIMENTS);
    const gtally_experiment_info *experiment = NULL;
    for (uint32_t i = 0; experiments && (experiment = experiments->experiment(source, i)); i++)
        if (i == GTALLY_LONGEST_PLUGIN_LIST || experiment->struct_size != sizeof *experiment ||
            !is_text(experiment->name) || !is_text(experiment->description))
            return GTALLY_FAULT(detail, "experiments need a struct_size, a name and a description, "
                                        "and NULL after the last");
    return check_shader_target(checker, detail);
}
