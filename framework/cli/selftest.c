#include "selftest/selftest.h"
#include "cli/commands.h"
#include "cli/common/adapter_facts.h"
#include "cli/common/arguments.h"
#include "cli/common/findings.h"
#include "cli/common/host.h"
#include "cli/common/messages.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/utsname.h>

enum { KEY_ADAPTER = GTALLY_FIRST_LONG_KEY, KEY_WORK };

typedef struct selftest_options {
    gtally_output output;
    const char *adapter;
    const char *work;
} selftest_options;

/* The user's GPUTALLY_..._ROUTE=value, which asks a plugin for a route that is no default. */
typedef struct route_request {
    const char *setting; /* NULL if there is none */
    char name[64];
    char cleared[65];
} route_request;

typedef struct selftest_state {
    selftest_options options;
    gtally_launcher *launcher;
    gtally_findings findings;
    bool has_begun;
} selftest_state;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    selftest_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->output;
    else if (key == KEY_ADAPTER)
        options->adapter = value;
    else if (key == KEY_WORK && gtally_selftest_has_work(value))
        options->work = value;
    else if (key == KEY_WORK)
        gtally_refuse_usage(state,
                            "--work matches no work; the report's first column has the names");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"adapter", KEY_ADAPTER, "ID", 0,
             "An index, a UUID or a PCI address. The default is the first GPU", 0},
            {"work", KEY_WORK, "PATTERN", 0,
             "Run only the work whose name matches this shell pattern", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Measure work whose answers are known, and print a report to paste into a bug.\vThe "
           "exit status is 1 if an answer is wrong. With GPUTALLY_AMD_ROUTE set, that route is "
           "checked after the default ones.",
    .children = (const struct argp_child[]){{.argp = &gtally_output_argp}, {0}},
};

static uint32_t index_of(gtally_context *context, const gtally_adapter *adapter)
{
    gtally_adapter *const *adapters = NULL;
    uint32_t count = 0, index = 0;
    gtally_adapters_list(context, &adapters, &count, NULL);
    while (index < count && adapters[index] != adapter)
        index++;
    return index;
}

static route_request find_request(const gtally_launcher *launcher)
{
    route_request request = {0};
    for (char *const *entry = gtally_launcher_environment(launcher); *entry; entry++) {
        snprintf(request.name, sizeof request.name, "%.*s", (int)strcspn(*entry, "="), *entry);
        const char *value = *entry + strlen(request.name);
        if (fnmatch("GPUTALLY_*_ROUTE", request.name, 0) == 0 && value[0] == '=' && value[1]) {
            request.setting = *entry;
            snprintf(request.cleared, sizeof request.cleared, "%s=", request.name);
            break;
        }
    }
    return request;
}

static int begin_report(selftest_state *self, gtally_adapter *adapter, uint32_t index)
{
    gtally_output *output = &self->options.output;
    struct utsname system = {0};
    uname(&system);
    /* A listing in an output that is open already starts with an empty line. */
    if (gtally_output_format(output) == GTALLY_FORMAT_TABLE) {
        const int exit_status = gtally_output_open(output);
        if (exit_status != GTALLY_EXIT_OK)
            return exit_status;
        fprintf(output->file, "gputally %s on %s %s, %s\n%s", gtally_version(), system.sysname,
                system.release, system.machine, index ? "" : "\n");
        gtally_print_adapter(output->file, adapter, index);
        fflush(output->file);
    }
    gtally_findings_begin(&self->findings, output, "work");
    if (self->findings.listing.exit_status != GTALLY_EXIT_OK)
        return self->findings.listing.exit_status;
    self->findings.listing.extra =
        json_pack("{ss ss so}", "version", gtally_version(), "kernel", system.release, "adapter",
                  gtally_adapter_document(adapter, index));
    self->has_begun = true;
    return GTALLY_EXIT_OK;
}

static int test_adapter(selftest_state *self, gtally_adapter *adapter, uint32_t index,
                        const char *route_setting)
{
    const int exit_status = self->has_begun ? GTALLY_EXIT_OK : begin_report(self, adapter, index);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    const gtally_selftest_params params = {self->launcher,     adapter,       index,
                                           self->options.work, route_setting, gtally_findings_add,
                                           &self->findings};
    gtally_error error;
    const gtally_status status = gtally_selftest(&params, &error);
    return status == GTALLY_OK
               ? GTALLY_EXIT_OK
               : gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
}

/* A plugin chooses its routes when an adapter is opened, so each setting has a context of its own.
 */
static int test_routes(selftest_state *self, const char *name, const char *setting)
{
    if (setting)
        setenv(name, strchr(setting, '=') + 1, 1);
    gtally_context *context = NULL;
    gtally_adapter *adapter = NULL;
    gtally_error error;
    gtally_status status = gtally_open_context(&context, &error);
    if (status == GTALLY_OK)
        status = gtally_find_adapter(context, self->options.adapter, &adapter, &error);
    const int exit_status =
        status == GTALLY_OK
            ? test_adapter(self, adapter, index_of(context, adapter), setting)
            : gtally_complain(
                  status, status == GTALLY_ERROR_DRIVER ? GTALLY_EXIT_MEASURING : GTALLY_EXIT_USAGE,
                  "%s", error.message);
    gtally_context_destroy(context);
    return exit_status;
}

int gtally_command_selftest(int argc, char **argv)
{
    selftest_state self = {.options.work = "*"};
    gtally_parse_arguments(&parser, argc, argv, &self.options);
    gtally_error error;
    const gtally_status status = gtally_launcher_create(&self.launcher, &error);
    if (status != GTALLY_OK)
        return gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
    const route_request request = find_request(self.launcher);
    int exit_status = test_routes(&self, request.name, request.setting ? request.cleared : NULL);
    if (exit_status == GTALLY_EXIT_OK && request.setting)
        exit_status = test_routes(&self, request.name, request.setting);
    if (self.has_begun) {
        const int verdict =
            gtally_findings_end(&self.findings, gtally_launcher_interruption(self.launcher));
        exit_status = exit_status == GTALLY_EXIT_OK ? verdict : exit_status;
    }
    gtally_launcher_destroy(self.launcher);
    return gtally_output_close(&self.options.output, exit_status);
}
