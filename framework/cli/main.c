#include "cli/commands.h"
#include "cli/common/messages.h"
#include "util/array.h"
#include "util/names.h"

#include <stdio.h>
#include <string.h>

typedef struct subcommand {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} subcommand;

static int help(int argc, char **argv);

static const subcommand commands[] = {
    {"stat", gtally_command_stat, "Measure a program and print its counters"},
    {"record", gtally_command_record_run, "Measure a program and keep the run"},
    {"report", gtally_command_report, "Print a run"},
    {"series", gtally_command_series, "Print a run's time series"},
    {"diff", gtally_command_diff, "Show what changed between two runs"},
    {"check", gtally_command_check, "Fail if a run is worse than its base"},
    {"trend", gtally_command_trend, "Find where figures stepped or crept in a history of runs"},
    {"compare", gtally_command_compare, "Run two builds in turn, and fail if the new one is worse"},
    {"merge", gtally_command_merge, "Join shards, or make one run's repeats of several runs"},
    {"capture", gtally_command_capture, "Capture a program's Vulkan calls, to measure them later"},
    {"resources", gtally_command_resources,
     "List the buffers and images that each Vulkan event uses"},
    {"dump", gtally_command_dump, "Write a Vulkan buffer or image as it is at an event"},
    {"blocks", gtally_command_blocks, "Count how often each block of each Vulkan shader runs"},
    {"shader", gtally_command_shader, "Show what shaders cost on a GPU, present or not"},
    {"experiment", gtally_command_experiment, "Find what bounds each part of a Vulkan workload"},
    {"env", gtally_command_env, "Print the variables that measure a launcher or a service"},
    {"import", gtally_command_import, "Make a run file of what those variables recorded"},
    {"monitor", gtally_command_monitor, "Watch the GPUs live, or serve their metrics"},
    {"power", gtally_command_power, "List the power states that hold clocks steady"},
    {"adapters", gtally_command_adapters, "List the GPUs, and how each is read"},
    {"plugins", gtally_command_plugins, "List the plugins and their targets"},
    {"counters", gtally_command_counters, "List counters, raw events or sets"},
    {"plan", gtally_command_plan, "Show the passes that some counters need"},
    {"derive", gtally_command_derive, "Work out counters from raw values"},
    {"selftest", gtally_command_selftest, "Check known Vulkan answers on this machine's GPU"},
    {"plugin-check", gtally_command_plugin_check, "Check that a plugin keeps the ABI's rules"},
    {"agent", gtally_command_agent, "Serve --remote; ssh starts it"},
    {"help", help, "Describe a command"},
};

static void print_usage(FILE *file)
{
    fputs("Usage: gputally COMMAND [OPTION...]\n"
          "Read the GPU's performance counters for any program.\n\n",
          file);
    for (size_t i = 0; i < GTALLY_COUNT_OF(commands); i++)
        fprintf(file, "  %-14s%s\n", commands[i].name, commands[i].summary);
    fputs("\nStart with:  gputally stat -- PROGRAM [ARGUMENT...]\n"
          "'gputally COMMAND --help' lists a command's options; --version prints the version.\n",
          file);
}

static int refuse_command(const char *name)
{
    gtally_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < GTALLY_COUNT_OF(commands); i++)
        gtally_suggestion_offer(&suggestion, commands[i].name);
    return gtally_refuse("'%s' is no command%s; 'gputally --help' lists them", name,
                         suggestion.text);
}

static int dispatch(int argc, char **argv)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            static char title[64];
            snprintf(title, sizeof title, "gputally %s", commands[i].name);
            argv[0] = title;
            return commands[i].run(argc, argv);
        }
    }
    return refuse_command(argv[0]);
}

static int help(int argc, char **argv)
{
    if (argc < 2 || argv[1][0] == '-') {
        print_usage(stdout);
        return GTALLY_EXIT_OK;
    }
    return dispatch(2, (char *[]){argv[1], "--help", NULL});
}

int main(int argc, char **argv)
{
    gtally_messages_open();
    if (argc < 2) {
        print_usage(stderr);
        return GTALLY_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return help(argc - 1, argv + 1);
    if (strcmp(argv[1], "--version") == 0) {
        puts("gputally " GTALLY_VERSION_TEXT);
        return GTALLY_EXIT_OK;
    }
    return dispatch(argc - 1, argv + 1);
}
