#include "selftest/selftest.h"
#include "cli/commands.h"
#include "cli/common/adapter_facts.h"
#include "cli/common/arguments.h"
#include "cli/common/findings.h"
#include "cli/common/host.h"
#include "cli/common/messages.h"

#include <sys/utsname.h>

enum { KEY_ADAPTER = GTALLY_FIRST_LONG_KEY };

typedef struct selftest_options {
    gtally_output output;
    const char *adapter;
} selftest_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    selftest_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->output;
    else if (key == KEY_ADAPTER)
        options->adapter = value;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"adapter", KEY_ADAPTER, "ID", 0,
             "An index, a UUID or a PCI address. The default is the first GPU", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Measure work whose answers are known, and print a report to paste into a bug.\vThe "
           "exit status is 1 if an answer is wrong.",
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

static int test_adapter(gtally_launcher *launcher, gtally_adapter *adapter, uint32_t index,
                        gtally_output *output)
{
    struct utsname system = {0};
    uname(&system);
    int exit_status = gtally_output_open(output);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    if (gtally_output_format(output) == GTALLY_FORMAT_TABLE) {
        fprintf(output->file, "gputally %s on %s %s, %s\n%s", gtally_version(), system.sysname,
                system.release, system.machine, index ? "" : "\n");
        gtally_print_adapter(output->file, adapter, index);
        fflush(output->file);
    }
    gtally_findings findings;
    gtally_findings_begin(&findings, output, "work");
    findings.listing.extra =
        json_pack("{ss ss so}", "version", gtally_version(), "kernel", system.release, "adapter",
                  gtally_adapter_document(adapter, index));
    gtally_error error;
    const gtally_status status =
        gtally_selftest(launcher, adapter, index, gtally_findings_add, &findings, &error);
    exit_status = gtally_findings_end(&findings, gtally_launcher_interruption(launcher));
    return status == GTALLY_OK
               ? exit_status
               : gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
}

int gtally_command_selftest(int argc, char **argv)
{
    selftest_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);
    gtally_launcher *launcher = NULL;
    gtally_context *context = NULL;
    gtally_adapter *adapter = NULL;
    gtally_error error;
    gtally_status status = gtally_launcher_create(&launcher, &error);
    if (status == GTALLY_OK)
        status = gtally_open_context(&context, &error);
    if (status == GTALLY_OK)
        status = gtally_find_adapter(context, options.adapter, &adapter, &error);
    const int exit_status =
        status == GTALLY_OK
            ? test_adapter(launcher, adapter, index_of(context, adapter), &options.output)
            : gtally_complain(
                  status, status == GTALLY_ERROR_DRIVER ? GTALLY_EXIT_MEASURING : GTALLY_EXIT_USAGE,
                  "%s", error.message);
    gtally_context_destroy(context);
    gtally_launcher_destroy(launcher);
    return gtally_output_close(&options.output, exit_status);
}
