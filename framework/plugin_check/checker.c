/* The order of the checks, and what they are run on. */
#include "plugin_check/checker.h"

#include "core/context/context_state.h"
#include "plugin_check/plugin_check.h"
#include "util/io.h"
#include "util/process.h"

#include <gputally/abi/helpers.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static void tell(gtally_check_message *message)
{
    gtally_io_transfer(GTALLY_CHILD_SOCKET, GTALLY_IO_WRITE,
                       &(struct iovec){message, sizeof *message}, 1, GTALLY_NO_DEADLINE);
}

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
    gtally_check_message message = {.kind = GTALLY_CHECK_BEGUN};
    gtally_finding *finding = &message.finding;
    snprintf(finding->subject, sizeof finding->subject, "%s", checker->subject);
    snprintf(finding->check, sizeof finding->check, "%s%s%s", name,
             checker->sampler ? " with " : "", checker->sampler ? checker->sampler->sampler : "");
    tell(&message);
    gtally_status status = check(checker, &finding->detail);
    char printed[200];
    if (take_printed(printed, sizeof printed) && status >= GTALLY_OK)
        status = GTALLY_FAULT(&finding->detail, "it printed '%s'; use the host's log", printed);
    message.kind = GTALLY_CHECK_ENDED;
    finding->outcome = status == GTALLY_OK              ? GTALLY_PASSED
                       : status == GTALLY_CHECK_SKIPPED ? GTALLY_SKIPPED
                                                        : GTALLY_FAILED;
    tell(&message);
    return status == GTALLY_OK;
}

gtally_status gtally_skip_if_explained(const char *call, const gtally_error *said,
                                       gtally_error *detail)
{
    return said->message[0]
               ? GTALLY_FAIL(detail, GTALLY_CHECK_SKIPPED, "%s: %s", call, said->message)
               : GTALLY_FAULT(detail, "%s failed, and gave no reason", call);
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

/* The share of the plan's first pass that is the plugin's sampler of that name. */
static const gtally_pass_sampler *find_share(const gtally_plugin_checker *checker,
                                             const gtally_plan *plan, const char *sampler)
{
    const gtally_pass *pass = gtally_plan_pass(plan, 0);
    for (uint32_t i = 0; i < pass->sampler_count; i++)
        if (strcmp(pass->samplers[i].plugin, checker->loaded->listing.name) == 0 &&
            strcmp(pass->samplers[i].sampler, sampler) == 0)
            return &pass->samplers[i];
    return NULL;
}

static bool check_through(gtally_plugin_checker *checker, const gtally_sampler_info *sampler,
                          const char *counter)
{
    const gtally_plan_params params = {sizeof params, .counters = counter};
    gtally_plan *plan = NULL;
    if (gtally_plan_create(checker->catalog, &params, &plan, NULL) != GTALLY_OK)
        return false;
    checker->plan = plan;
    checker->sampler = find_share(checker, plan, sampler->name);
    const bool is_used = checker->sampler != NULL;
    if (is_used && sampler->delivery == GTALLY_DELIVERY_STREAM)
        run(checker, "streaming", gtally_test_stream);
    if (is_used && sampler->delivery != GTALLY_DELIVERY_COMMANDS &&
        gtally_adapter_vulkan(checker->adapter))
        run(checker, "measuring", gtally_test_measuring);
    checker->sampler = NULL;
    gtally_plan_destroy(plan);
    return is_used;
}

/* Through its first raw event or, where none is listed, the first counter that needs it. */
static void check_sampler(gtally_plugin_checker *checker, uint32_t index)
{
    const gtally_counter_table *table = checker->table;
    const gtally_sampler_info *sampler = &table->samplers[index];
    bool is_done = sampler->unavailable;
    for (uint32_t i = 0; i < table->block_count && !is_done; i++) {
        const gtally_block_info *block = &table->blocks[i];
        if (block->sampler == index && block->event_count) {
            char name[600];
            snprintf(name, sizeof name, "%s.%s", block->name, block->events[0].name);
            is_done = check_through(checker, sampler, name);
        }
    }
    for (uint32_t i = 0; i < table->counter_count && !is_done; i++)
        is_done = check_through(checker, sampler, table->counters[i].name);
}

static void check_source(gtally_plugin_checker *checker, bool is_present)
{
    checker->binding = gtally_adapter_find_binding(checker->adapter, checker->loaded->listing.name);
    checker->catalog = NULL;
    if (checker->binding && run(checker, "tables", gtally_test_tables)) {
        run(checker, "counters", gtally_test_counters);
        run(checker, "lists", gtally_test_lists);
        for (uint32_t i = 0; is_present && i < checker->table->sampler_count; i++)
            check_sampler(checker, i);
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
        run(checker, "unloading", unload);
    }
}

void gtally_plugin_check_child(gtally_launcher *launcher, const char *path, const char *folder,
                               uint32_t timeout_s)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    check_plugin(&(gtally_plugin_checker){.launcher = launcher,
                                          .timeout_ns = timeout_s * GTALLY_NS_PER_S,
                                          .folder = folder,
                                          .path = path});
    tell(&(gtally_check_message){.kind = GTALLY_ALL_CHECKS_ENDED});
    _exit(EXIT_SUCCESS);
}
