/* The subcommands, a file each. main.c lists them.
 *
 * Each gets its own arguments, with "gputally NAME" as argv[0], and returns one of the exit
 * statuses of cli/common/messages.h. */
#ifndef GTALLY_CLI_COMMANDS_H
#define GTALLY_CLI_COMMANDS_H

int gtally_command_adapters(int argc, char **argv);
int gtally_command_agent(int argc, char **argv);
int gtally_command_blocks(int argc, char **argv);
int gtally_command_capture(int argc, char **argv);
int gtally_command_check(int argc, char **argv);
int gtally_command_compare(int argc, char **argv);
int gtally_command_counters(int argc, char **argv);
int gtally_command_derive(int argc, char **argv);
int gtally_command_diff(int argc, char **argv);
int gtally_command_dump(int argc, char **argv);
int gtally_command_env(int argc, char **argv);
int gtally_command_experiment(int argc, char **argv);
int gtally_command_import(int argc, char **argv);
int gtally_command_merge(int argc, char **argv);
int gtally_command_monitor(int argc, char **argv);
int gtally_command_plan(int argc, char **argv);
int gtally_command_plugin_check(int argc, char **argv);
int gtally_command_plugins(int argc, char **argv);
int gtally_command_power(int argc, char **argv);
int gtally_command_record_run(int argc, char **argv);
int gtally_command_report(int argc, char **argv);
int gtally_command_resources(int argc, char **argv);
int gtally_command_selftest(int argc, char **argv);
int gtally_command_shader(int argc, char **argv);
int gtally_command_series(int argc, char **argv);
int gtally_command_stat(int argc, char **argv);
int gtally_command_trend(int argc, char **argv);

#endif
