/* The order of the checks, and what they are run on. */
#include "plugin_check/checker.h"

#include "core/context/context_state.h"

#include <stdio.h>
#include <unistd.h>

static void tell(const gtally_plugin_checker *exam, const gtally_check_message *message)
{
    (void)!write(exam->channel, message, sizeof *message);
}

/* The start of what has been printed since the last call. */
static bool take_printed(char *text, size_t room)
{
    fflush(NULL);
    const ssize_t count = pread(STDOUT_FILENO, text, room - 1, 0);
    if (count <= 0)
        return false;
    text[count] = '\0';
    text[strcspn(text, "\n")] = '\0';
    (void)!ftruncate(STDOUT_FILENO, 0);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    return true;
}

/* True if it passed. */
static bool run(gtally_plugin_checker *exam, const char *name, gtally_plugin_test *check)
{
    gtally_check_message message = {.kind = GTALLY_CHECK_BEGUN};
    gtally_finding *finding = &message.finding;
    snprintf(finding->subject, sizeof finding->subject, "%s", exam->subject);
    snprintf(finding->check, sizeof finding->check, "%s%s%s", name, exam->sampler ? " with " : "",
             exam->sampler ? exam->sampler->sampler : "");
    tell(exam, &message);
    gtally_status status = check(exam, &finding->detail);
    char printed[200];
    if (take_printed(printed, sizeof printed) && status >= GTALLY_OK)
        status = GTALLY_FAULT(&finding->detail, "it printed '%s'; use the host's log", printed);
    message.kind = GTALLY_CHECK_ENDED;
    finding->outcome = status == GTALLY_OK              ? GTALLY_PASSED
                       : status == GTALLY_CHECK_SKIPPED ? GTALLY_SKIPPED
                                                        : GTALLY_FAILED;
    tell(exam, &message);
    return status == GTALLY_OK;
}

gtally_status gtally_excuse_failure(const char *call, const gtally_error *said,
                                    gtally_error *detail)
{
    return said->message[0]
               ? GTALLY_FAIL(detail, GTALLY_CHECK_SKIPPED, "%s: %s", call, said->message)
               : GTALLY_FAULT(detail, "%s failed, and gave no reason", call);
}

static gtally_status load(gtally_plugin_checker *exam, gtally_error *detail)
{
    const gtally_context_params params = {sizeof params, .plugin_path = exam->folder};
    const gtally_status status = gtally_context_create(&params, &exam->context, detail);
    if (status != GTALLY_OK)
        return status;
    const gtally_plugin_listing *first = gtally_context_plugin(exam->context, 0);
    if (!first || strcmp(first->path, exam->path) != 0)
        return GTALLY_FAULT(detail, "it was not found in %s; set TMPDIR to a path with no ':'",
                            exam->folder);
    if (first->problem)
        return GTALLY_FAULT(detail, "it %s", first->problem);
    exam->loaded = &exam->context->registry.plugins.items[0];
    return GTALLY_FAIL(detail, GTALLY_OK, "%s %s", first->name, first->version);
}

static gtally_status unload(gtally_plugin_checker *exam, gtally_error *detail)
{
    (void)detail;
    gtally_context_destroy(exam->context);
    return GTALLY_OK;
}

static gtally_status list_adapters(gtally_plugin_checker *exam, gtally_error *detail)
{
    gtally_adapter *const *adapters = NULL;
    uint32_t count = 0;
    const gtally_status status = gtally_adapters_list(exam->context, &adapters, &count, detail);
    char printed[2];
    take_printed(printed, sizeof printed); /* drivers print as they start */
    uint32_t served = 0;
    for (uint32_t i = 0; status == GTALLY_OK && i < count; i++)
        served += gtally_adapter_find_binding(adapters[i], exam->loaded->listing.name) != NULL;
    if (status != GTALLY_OK)
        return GTALLY_CHECK_SKIPPED;
    return GTALLY_FAIL(detail, served ? GTALLY_OK : GTALLY_CHECK_SKIPPED,
                       "it serves %u of the %u here%s", served, count,
                       served ? "" : ", so its sampling is not checked");
}

/* The share of the plan's first pass that is the plugin's sampler of that name. */
static const gtally_pass_sampler *find_share(const gtally_plugin_checker *exam,
                                             const gtally_plan *plan, const char *sampler)
{
    const gtally_pass *pass = gtally_plan_pass(plan, 0);
    for (uint32_t i = 0; i < pass->sampler_count; i++)
        if (strcmp(pass->samplers[i].plugin, exam->loaded->listing.name) == 0 &&
            strcmp(pass->samplers[i].sampler, sampler) == 0)
            return &pass->samplers[i];
    return NULL;
}

static bool examine_through(gtally_plugin_checker *exam, const gtally_sampler_info *sampler,
                            const char *counter)
{
    const gtally_plan_params params = {sizeof params, .counters = counter};
    gtally_plan *plan = NULL;
    if (gtally_plan_create(exam->catalog, &params, &plan, NULL) != GTALLY_OK)
        return false;
    exam->plan = plan;
    exam->sampler = find_share(exam, plan, sampler->name);
    const bool is_used = exam->sampler != NULL;
    if (is_used && sampler->delivery == GTALLY_DELIVERY_STREAM)
        run(exam, "streaming", gtally_examine_stream);
    if (is_used && gtally_adapter_vulkan(exam->adapter))
        run(exam, "measuring", gtally_examine_measuring);
    exam->sampler = NULL;
    gtally_plan_destroy(plan);
    return is_used;
}

/* Through its first raw event or, where none is listed, the first counter that needs it. */
static void examine_sampler(gtally_plugin_checker *exam, uint32_t index)
{
    const gtally_counter_table *table = exam->table;
    const gtally_sampler_info *sampler = &table->samplers[index];
    bool is_done = sampler->unavailable;
    for (uint32_t i = 0; i < table->block_count && !is_done; i++) {
        const gtally_block_info *block = &table->blocks[i];
        if (block->sampler == index && block->event_count) {
            char name[600];
            snprintf(name, sizeof name, "%s.%s", block->name, block->events[0].name);
            is_done = examine_through(exam, sampler, name);
        }
    }
    for (uint32_t i = 0; i < table->counter_count && !is_done; i++)
        is_done = examine_through(exam, sampler, table->counters[i].name);
}

static void examine_source(gtally_plugin_checker *exam, bool is_present)
{
    exam->binding = gtally_adapter_find_binding(exam->adapter, exam->loaded->listing.name);
    exam->catalog = NULL;
    if (exam->binding && run(exam, "tables", gtally_examine_tables)) {
        run(exam, "counters", gtally_examine_counters);
        run(exam, "lists", gtally_examine_lists);
        for (uint32_t i = 0; is_present && i < exam->table->sampler_count; i++)
            examine_sampler(exam, i);
    }
    gtally_catalog_destroy(exam->catalog);
}

static void examine_targets(gtally_plugin_checker *exam)
{
    const gtally_loaded_plugin *loaded = exam->loaded;
    const gtally_target_info *target = NULL;
    for (uint32_t i = 0; (target = loaded->adapters->target(loaded->instance, i)); i++) {
        exam->subject = target->name;
        if (gtally_adapter_open_target(exam->context, target->name, &exam->adapter, NULL) ==
            GTALLY_OK)
            examine_source(exam, false);
        gtally_adapter_close(exam->adapter);
    }
}

static void examine_adapters(gtally_plugin_checker *exam)
{
    gtally_adapter *const *adapters = NULL;
    uint32_t count = 0;
    gtally_adapters_list(exam->context, &adapters, &count, NULL);
    for (exam->adapter_index = 0; exam->adapter_index < count; exam->adapter_index++) {
        exam->adapter = adapters[exam->adapter_index];
        exam->subject = gtally_adapter_describe(exam->adapter)->name;
        examine_source(exam, true);
    }
}

void gtally_examine(gtally_plugin_checker *exam)
{
    exam->subject = "plugin";
    if (run(exam, "loading", load)) {
        run(exam, "exports", gtally_examine_exports);
        run(exam, "libraries", gtally_examine_libraries);
        run(exam, "extensions", gtally_examine_extensions);
        run(exam, "instances", gtally_examine_instances);
        const bool lists_end = run(exam, "strangers", gtally_examine_strangers);
        if (exam->loaded->adapters->target && run(exam, "targets", gtally_examine_targets))
            examine_targets(exam);
        exam->subject = "plugin";
        if (lists_end && run(exam, "adapters", list_adapters))
            examine_adapters(exam);
        exam->subject = "plugin";
        run(exam, "unloading", unload);
    }
    tell(exam, &(gtally_check_message){.kind = GTALLY_ALL_CHECKS_ENDED});
}
