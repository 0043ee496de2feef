/* The helper program in which plugin-check tries one range sampler, since the command itself
 * records no Vulkan commands:
 *
 *     gputally-range-check FOLDER PLUGIN ADAPTER SUBJECT SAMPLER_INDEX SAMPLER
 *
 * It tells its parent of each check, and ends at the first that fails. */
#include "core/context/registry.h"
#include "plugin_check/leaks.h"
#include "plugin_check/ranges/interception.h"
#include "plugin_check/ranges/trial.h"
#include "plugin_check/ranges/validation.h"
#include "plugin_check/verdicts.h"
#include "util/paths.h"

#include <stdlib.h>

enum { FOLDER = 1, PLUGIN, ADAPTER, SUBJECT, SAMPLER_INDEX, SAMPLER, WORD_COUNT };

typedef struct range_checker {
    gtally_trial_device_params params;
    gtally_trial_device device; /* with all the needs */
    gtally_trial_passes passes;
    gtally_trial_values first; /* of the whole pass */
} range_checker;

/* ---- Comparing ---- */

static gtally_status compare(const range_checker *checker, const gtally_sampler_pass *pass,
                             gtally_trial_values values, const char *how, gtally_error *detail)
{
    for (uint32_t i = 0; i < pass->raw_count; i++) {
        const uint32_t place = gtally_trial_place_of(&checker->passes, &pass->raws[i]);
        const gtally_trial_raw *raw = &checker->passes.raws[place];
        for (uint32_t work = 0; raw->is_repeatable && work < GTALLY_TRIAL_WORKS; work++) {
            const double first = checker->first[work][place], now = values[work][i];
            if (!gtally_raw_reason(first) && !gtally_raw_reason(now) && first != now)
                return GTALLY_FAULT(detail, "the repeatable %s of %s was %.17g, and is %.17g %s",
                                    raw->name, gtally_trial_work_name(work), first, now, how);
        }
    }
    return GTALLY_OK;
}

typedef struct trial_step {
    unsigned flags;
    const char *how;
} trial_step;

/* Runs up to the step with no `how`, in one pool. `totals`, unless NULL, gets the last one's. */
static gtally_status try_steps(range_checker *checker, gtally_trial_device *device,
                               const gtally_sampler_pass *pass, const trial_step *steps,
                               double *totals, gtally_error *detail)
{
    gtally_range_trial trial;
    gtally_trial_values values;
    gtally_status status = gtally_trial_open(&trial, device, &checker->passes, pass, detail);
    for (; status == GTALLY_OK && steps->how; steps++) {
        status = gtally_trial_run(&trial, steps->flags, values, detail);
        if (status == GTALLY_OK)
            status = compare(checker, pass, values, steps->how, detail);
        for (uint32_t i = 0; totals && i < pass->raw_count; i++) {
            totals[i] = 0;
            for (uint32_t work = 0; work < GTALLY_TRIAL_WORKS; work++)
                totals[i] += gtally_raw_reason(values[work][i]) ? 0 : values[work][i];
        }
    }
    if (status == GTALLY_OK && trial.copied_too_early)
        gtally_error_format(detail,
                            "values can be missing, as this driver's queries ignore the barrier "
                            "before cmd_copy; copy the slots that were written with "
                            "VK_QUERY_RESULT_WAIT_BIT");
    return status == GTALLY_OK ? gtally_trial_close(&trial, detail) : status;
}

/* ---- The checks ---- */

static gtally_status check_needs(range_checker *checker, gtally_error *detail)
{
    gtally_trial_device *device = &checker->device;
    gtally_validation_start();
    gtally_trial_device_open(device, &checker->params);
    gtally_trial_run_unmeasured(device);
    if (gtally_validation_error())
        gtally_validation_stop("the validation layer finds errors on this driver with no sampler; "
                               "install a newer one");
    const gtally_status status = gtally_check_needs(device, detail);
    if (status != GTALLY_OK)
        return status;
    gtally_trial_device_close(device);

    checker->params.needs = GTALLY_ALL_NEEDS;
    gtally_trial_device_open(device, &checker->params);
    if (gtally_validation_is_outdated()) {
        gtally_trial_device_close(device);
        gtally_validation_stop("the validation layer is older than an extension that the sampler "
                               "needs; install a newer one");
        gtally_trial_device_open(device, &checker->params);
    }
    if (gtally_validation_error())
        return GTALLY_FAULT(detail,
                            "they make an invalid device; list each extension's own needs too: %s",
                            gtally_validation_error());
    return GTALLY_OK;
}

static gtally_status check_slots(range_checker *checker, gtally_error *detail)
{
    gtally_trial_device *device = &checker->device;
    gtally_catalog *catalog = NULL;
    gtally_status status = gtally_catalog_create(device->adapter, NULL, &catalog, detail);
    if (status == GTALLY_OK && !gtally_trial_passes_make(&checker->passes, catalog, device->binding,
                                                         device->params.sampler))
        status = GTALLY_FAIL(detail, GTALLY_CHECK_SKIPPED, "no pass of it can be planned");
    gtally_catalog_destroy(catalog);

    const gtally_sampler_pass *whole = &checker->passes.whole;
    gtally_range_trial trial;
    if (status == GTALLY_OK)
        status = gtally_trial_open(&trial, device, &checker->passes, whole, detail);
    if (status == GTALLY_OK)
        status = gtally_trial_run(&trial, 0, checker->first, detail);
    if (status == GTALLY_OK)
        status = gtally_trial_close(&trial, detail);
    const bool crosses = device->info->flags & (GTALLY_RANGE_CROSSES_PASSES | GTALLY_RANGE_CHAINED);
    const trial_step steps[] = {
        {GTALLY_TRIAL_BACKWARDS, "in another slot"},
        {GTALLY_TRIAL_AGAIN, "when its command buffer runs again"},
        {GTALLY_TRIAL_BY_HOST, "through host_reset and read"},
        {GTALLY_TRIAL_BY_HOST | GTALLY_TRIAL_BACKWARDS, "in another slot, through read"},
        {GTALLY_TRIAL_CROSSING, crosses ? "when it begins before its render pass" : NULL},
        {0}};
    return status == GTALLY_OK ? try_steps(checker, device, whole, steps, NULL, detail) : status;
}

static gtally_status check_orders(range_checker *checker, gtally_error *detail)
{
    static const trial_step in_reverse[] = {
        {0, "with the pass's `raws` in reverse; write values in their order"}, {0}};
    static const trial_step in_order[] = {{0, "in a sampler that is opened again"}, {0}};
    static const trial_step alone[] = {
        {0, "in a pass without the others; write one value for each of the pass's `raws`"}, {0}};
    const gtally_trial_passes *passes = &checker->passes;
    gtally_trial_totals totals;
    gtally_status status = GTALLY_OK;
    for (int run = 0; run < GTALLY_ORDER_RUNS && status == GTALLY_OK; run++)
        status = try_steps(checker, &checker->device, run % 2 ? &passes->reversed : &passes->whole,
                           run % 2 ? in_reverse : in_order, totals[run], detail);
    if (status == GTALLY_OK)
        status = gtally_check_order(passes, totals, detail);
    /* A part may have nothing to measure here, as that of mesh shaders has not. */
    for (uint32_t i = 0; i < passes->part_count && status == GTALLY_OK; i++)
        if (try_steps(checker, &checker->device, &passes->parts[i], alone, NULL, detail) <
            GTALLY_OK)
            status = GTALLY_ERROR_INPUT;
    return status == GTALLY_OK
               ? GTALLY_FAIL(detail, GTALLY_OK, "%u of its raw counters", passes->whole.raw_count)
               : status;
}

static gtally_status check_waiting(range_checker *checker, gtally_error *detail)
{
    static const trial_step steps[] = {
        {GTALLY_TRIAL_GAPS, "beside unused slots"},
        {GTALLY_TRIAL_GAPS | GTALLY_TRIAL_BY_HOST, "beside unused slots, through read"},
        {GTALLY_TRIAL_COPY_AT_ONCE, "when it is copied before its submit has finished"},
        {0}};
    return try_steps(checker, &checker->device, &checker->passes.whole, steps, NULL, detail);
}

/* The second device lacks what is optional. A sampler may refuse it, as one that takes a lock does.
 */
static gtally_status check_devices(range_checker *checker, gtally_error *detail)
{
    const gtally_sampler_pass *whole = &checker->passes.whole;
    gtally_trial_device_params params = checker->params;
    params.needs = GTALLY_REQUIRED_NEEDS;
    gtally_trial_device second;
    gtally_trial_device_open(&second, &params);
    if (!second.info)
        return GTALLY_FAULT(detail, "it cannot attach twice; keep no state in globals");
    gtally_range_trial older, newer;
    gtally_trial_values values;
    gtally_status status =
        gtally_trial_open(&older, &checker->device, &checker->passes, whole, detail);
    if (status != GTALLY_OK)
        return status;
    status = gtally_trial_open(&newer, &second, &checker->passes, whole, detail);
    const bool is_open = status == GTALLY_OK;
    if (status == GTALLY_OK)
        status = gtally_trial_churn_pools(&older, 1, detail);
    for (int i = 0; i < 2 && status == GTALLY_OK; i++) {
        status = gtally_trial_run(i ? &older : &newer, GTALLY_TRIAL_BY_HOST, values, detail);
        if (status == GTALLY_OK)
            status = compare(checker, whole, values, "with two devices open", detail);
    }
    if (status < GTALLY_OK || (is_open && gtally_trial_close(&newer, detail) != GTALLY_OK) ||
        gtally_trial_close(&older, detail) != GTALLY_OK)
        return GTALLY_ERROR_INPUT;
    gtally_intercept_leaks();
    if (!gtally_intercepted_mistake())
        gtally_trial_device_close(&second);
    return gtally_trial_verdict(status, detail);
}

static gtally_status check_leaks(range_checker *checker, gtally_error *detail)
{
    enum { POOLS = 32, LEAST_POOL_BYTES = 16 };
    gtally_range_trial trial;
    gtally_leak_watch leaks = {0};
    gtally_intercept_leaks();
    gtally_status status = gtally_trial_open(&trial, &checker->device, &checker->passes,
                                             &checker->passes.whole, detail);
    for (int round = 0; round < GTALLY_LEAK_ROUNDS && status == GTALLY_OK; round++) {
        status = gtally_trial_churn_pools(&trial, POOLS, detail);
        gtally_leak_watch_note(&leaks);
    }
    if (status == GTALLY_OK)
        status = gtally_trial_close(&trial, detail);
    return status == GTALLY_OK ? gtally_leak_watch_check(&leaks, (size_t)POOLS * LEAST_POOL_BYTES,
                                                         "destroy_pool", detail)
                               : status;
}

/* Errors have failed the other checks as they came. What is left shows as the device ends. */
static gtally_status check_validation(range_checker *checker, gtally_error *detail)
{
    gtally_trial_device_close(&checker->device);
    if (gtally_validation_absence())
        return GTALLY_FAIL(detail, GTALLY_CHECK_SKIPPED, "%s", gtally_validation_absence());
    return gtally_trial_verdict(GTALLY_OK, detail);
}

static const struct {
    const char *name;
    gtally_status (*run)(range_checker *checker, gtally_error *detail);
    bool may_be_skipped; /* and the others still run */
} checks[] = {
    {"needs", check_needs, false},          {"slots", check_slots, false},
    {"orders", check_orders, true},         {"waiting", check_waiting, true},
    {"leaks", check_leaks, true},           {"devices", check_devices, true},
    {"validation", check_validation, true},
};

/* This program is in lib/gputally, one level deeper than the command. */
static gtally_status load_plugins(const char *first_folder, gtally_context **context)
{
    static const gtally_plugin *const none[] = {NULL};
    char *installed = NULL;
    gtally_installed_path("gputally/plugins", &installed, NULL);
    const gtally_context_params params = {sizeof params, .plugin_path = first_folder};
    const gtally_status status = gtally_context_create_with(
        &params, &(gtally_built_in_plugins){installed, none}, context, NULL);
    free(installed);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != WORD_COUNT) {
        fputs("gputally-range-check: this is a part of 'gputally plugin-check'; run that\n",
              stderr);
        return 2;
    }
    gtally_become_checking_child();
    static range_checker checker;
    checker.params.adapter_index = (uint32_t)strtoul(argv[ADAPTER], NULL, 10);
    checker.params.plugin = argv[PLUGIN];
    checker.params.sampler = (uint32_t)strtoul(argv[SAMPLER_INDEX], NULL, 10);
    if (load_plugins(argv[FOLDER], &checker.params.context) != GTALLY_OK)
        return EXIT_FAILURE;
    for (size_t i = 0; i < GTALLY_COUNT_OF(checks); i++) {
        gtally_check_message message;
        gtally_tell_begun(&message, argv[SUBJECT], checks[i].name, argv[SAMPLER]);
        const gtally_status status = checks[i].run(&checker, &message.finding.detail);
        gtally_tell_ended(&message, status);
        if (status < GTALLY_OK || (status != GTALLY_OK && !checks[i].may_be_skipped))
            break;
    }
    gtally_tell_all_ended();
}
