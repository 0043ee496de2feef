/* The order of the checks, and what they are run on. */
#include "plugin_check/checker.h"

#include "core/context/context_state.h"
#include "plugin_check/plugin_check.h"
#include "plugin_check/supervisor.h"
#include "util/process.h"

#include <gputally/run.h>
#include <unistd.h>

/* The start of what has been printed since the last call. Stdout and stderr are one file. */
static bool take_printed(char *text, size_t room)
{
    fflush(NULL);
    const bool has_printed = gtally_read_printed(STDOUT_FILENO, GTALLY_EXCERPT_START, text, room);
    gtally_clear_printed(STDOUT_FILENO);
    return has_printed;
}

/* True if it passed. */
static bool run(gtally_plugin_checker *checker, const char *name, gtally_plugin_test *check)
{
    gtally_check_message message;
    gtally_error *detail = &message.finding.detail;
    gtally_tell_begun(&message, checker->subject, name,
                      checker->sampler ? checker->sampler->name : NULL);
    gtally_status status = check(checker, detail);
    char printed[200];
    if (take_printed(printed, sizeof printed) && status >= GTALLY_OK)
        status = GTALLY_FAULT(detail, "it printed '%s'; use the host's log", printed);
    gtally_tell_ended(&message, status);
    checker->has_failed |= status < GTALLY_OK;
    return status == GTALLY_OK;
}

static gtally_status load(gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_context_params params = {sizeof params, .plugin_path = checker->folder};
    const gtally_status status = gtally_context_create(&params, &checker->context, detail);
    if (status != GTALLY_OK)
        return status;
    const gtally_plugin_listing *first = gtally_context_plugin(checker->context, 0);
    if (!first || strcmp(first->path, checker->path) != 0)
        return GTALLY_FAULT(detail, "it was not found in %s; set TMPDIR to a path with no ':'",
                            checker->folder);
    if (first->problem)
        return GTALLY_FAULT(detail, "it %s", first->problem);
    checker->loaded = &checker->context->registry.plugins.items[0];
    return GTALLY_FAIL(detail, GTALLY_OK, "%s %s", first->name, first->version);
}

static gtally_status unload(gtally_plugin_checker *checker, gtally_error *detail)
{
    (void)detail;
    gtally_context_destroy(checker->context);
    return GTALLY_OK;
}

static gtally_status list_adapters(gtally_plugin_checker *checker, gtally_error *detail)
{
    gtally_adapter *const *adapters = NULL;
    uint32_t count = 0;
    const gtally_status status = gtally_adapters_list(checker->context, &adapters, &count, detail);
    char printed[2];
    take_printed(printed, sizeof printed); /* drivers print as they start */
    uint32_t served = 0;
    for (uint32_t i = 0; status == GTALLY_OK && i < count; i++)
        served += gtally_adapter_find_binding(adapters[i], checker->loaded->listing.name) != NULL;
    if (status != GTALLY_OK)
        return GTALLY_CHECK_SKIPPED;
    return GTALLY_FAIL(detail, served ? GTALLY_OK : GTALLY_CHECK_SKIPPED,
                       "it serves %u of the %u here%s", served, count,
                       served ? "" : ", so its sampling is not checked");
}

static void pass_on(void *user_data, gtally_check_message *message)
{
    gtally_plugin_checker *checker = user_data;
    checker->has_failed |=
        message->kind == GTALLY_CHECK_ENDED && message->finding.outcome == GTALLY_FAILED;
    gtally_tell_parent(message);
}

static void check_range(gtally_plugin_checker *checker, uint32_t index)
{
    gtally_check_message first;
    gtally_tell_begun(&first, checker->subject, "needs", checker->sampler->name);
    char adapter[16], sampler[16];
    snprintf(adapter, sizeof adapter, "%u", checker->adapter_index);
    snprintf(sampler, sizeof sampler, "%u", index);
    const char *words[] = {NULL,
                           checker->folder,
                           checker->loaded->listing.name,
                           adapter,
                           checker->subject,
                           sampler,
                           checker->sampler->name,
                           NULL};
    const gtally_supervisor supervisor = {checker->launcher, checker->timeout_ns, pass_on, checker,
                                          first.finding};
    const gtally_status status = gtally_supervise(&supervisor, "lib/gputally/gputally-range-check",
                                                  words, NULL, &first.finding.detail);
    if (status != GTALLY_OK)
        gtally_tell_ended(&first, status);
}

static bool measures_vulkan(const gtally_plugin_checker *checker)
{
    return gtally_adapter_vulkan(checker->adapter) && !checker->loaded->api.events;
}

/* One that has failed is not run in a program, where it could hang the GPU. */
static void check_sampler(gtally_plugin_checker *checker, uint32_t index)
{
    const gtally_sampler_info *sampler = &checker->table->samplers[index];
    if (sampler->unavailable || sampler->delivery >= GTALLY_DELIVERY_COMMANDS ||
        gtally_binding_is_abandoned(checker->binding))
        return;
    const bool had_failed = checker->has_failed;
    const bool has_vulkan = measures_vulkan(checker);
    gtally_trial_passes passes;
    if (gtally_trial_passes_make(&passes, checker->catalog, checker->binding, index)) {
        checker->has_failed = false;
        checker->sampler = sampler;
        checker->passes = &passes;
        if (sampler->delivery == GTALLY_DELIVERY_STREAM)
            run(checker, "streaming", gtally_test_stream);
        if (sampler->delivery < GTALLY_DELIVERY_STREAM && has_vulkan)
            check_range(checker, index);
        if (has_vulkan && !checker->has_failed)
            run(checker, "measuring", gtally_test_measuring);
        checker->has_failed |= had_failed;
        checker->sampler = NULL;
        checker->passes = NULL;
    }
    gtally_trial_passes_release(&passes);
}

static void check_source(gtally_plugin_checker *checker, bool is_present)
{
    checker->binding = gtally_adapter_find_binding(checker->adapter, checker->loaded->listing.name);
    checker->catalog = NULL;
    checker->has_failed = false;
    if (checker->binding && run(checker, "tables", gtally_test_tables)) {
        run(checker, "counters", gtally_test_counters);
        run(checker, "lists", gtally_test_lists);
        if (checker->loaded->api.events)
            run(checker, "event tables", gtally_test_event_tables);
        const bool has_portable_names = gtally_has_portable_names(checker);
        if (has_portable_names)
            run(checker, "portable names", gtally_test_portable_names);
        for (uint32_t i = 0; is_present && i < checker->table->sampler_count; i++)
            check_sampler(checker, i);
        if (has_portable_names && measures_vulkan(checker) && !checker->has_failed)
            run(checker, "portable values", gtally_test_portable_values);
    }
    gtally_catalog_destroy(checker->catalog);
}

static void check_targets(gtally_plugin_checker *checker)
{
    const gtally_loaded_plugin *loaded = checker->loaded;
    const gtally_target_info *target = NULL;
    for (uint32_t i = 0; (target = loaded->adapters->target(loaded->instance, i)); i++) {
        checker->subject = target->name;
        if (gtally_adapter_open_target(checker->context, target->name, &checker->adapter, NULL) ==
            GTALLY_OK)
            check_source(checker, false);
        gtally_adapter_close(checker->adapter);
    }
}

static void check_adapters(gtally_plugin_checker *checker)
{
    gtally_adapter *const *adapters = NULL;
    uint32_t count = 0;
    gtally_adapters_list(checker->context, &adapters, &count, NULL);
    for (checker->adapter_index = 0; checker->adapter_index < count; checker->adapter_index++) {
        checker->adapter = adapters[checker->adapter_index];
        checker->subject = gtally_adapter_describe(checker->adapter)->name;
        check_source(checker, true);
    }
}

static void check_events(gtally_plugin_checker *checker)
{
    if (run(checker, "variables", gtally_test_variables) &&
        run(checker, "recording", gtally_test_recording)) {
        run(checker, "times", gtally_test_event_times);
        run(checker, "values", gtally_test_event_values);
        run(checker, "pipelines", gtally_test_event_pipelines);
    }
    gtally_run_close(checker->run);
}

static gtally_status refuse_program(gtally_plugin_checker *checker, gtally_error *detail)
{
    return GTALLY_FAULT(detail, "it lacks " GTALLY_EXT_EVENTS ", so it reports nothing of '%s'",
                        *checker->program);
}

static void check_plugin(gtally_plugin_checker *checker)
{
    checker->subject = "plugin";
    if (run(checker, "loading", load)) {
        run(checker, "exports", gtally_test_exports);
        run(checker, "libraries", gtally_test_libraries);
        run(checker, "extensions", gtally_test_extensions);
        run(checker, "instances", gtally_test_instances);
        const bool lists_end = run(checker, "strangers", gtally_test_foreign_adapters);
        if (checker->loaded->adapters->target && run(checker, "targets", gtally_test_targets))
            check_targets(checker);
        checker->subject = "plugin";
        if (lists_end && run(checker, "adapters", list_adapters))
            check_adapters(checker);
        checker->subject = "plugin";
        if (checker->loaded->api.events)
            check_events(checker);
        else if (*checker->program)
            run(checker, "recording", refuse_program);
        run(checker, "unloading", unload);
    }
}

void gtally_plugin_check_child(gtally_launcher *launcher, const char *path, char *const *program,
                               const char *folder, uint32_t timeout_s)
{
    gtally_become_checking_child();
    check_plugin(&(gtally_plugin_checker){.launcher = launcher,
                                          .timeout_ns = timeout_s * GTALLY_NS_PER_S,
                                          .folder = folder,
                                          .path = path,
                                          .program = program});
    gtally_tell_all_ended();
}
