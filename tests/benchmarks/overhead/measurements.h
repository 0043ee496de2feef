/* The subcommands of bench-overhead. Each takes the words after its name and returns an exit
 * status. */
#ifndef TESTS_BENCHMARKS_OVERHEAD_MEASUREMENTS_H
#define TESTS_BENCHMARKS_OVERHEAD_MEASUREMENTS_H

int measure_gpu_time(char **words);
int measure_recording(char **words);
int measure_frame(char **words);
int make_events(char **words);
int watch_command(char **words);

#endif
