#include "analysis/workload.h"

#include "analysis/shell_words.h"
#include "analysis/writers.h"
#include "core/support/monotonic.h"
#include "run/writer.h"

#include <signal.h>
#include <stdlib.h>

#define WINDOW_POLL_NS (50 * GTALLY_NS_PER_MS)
/* The end of the program cuts a wait short, unless a driver's thread has taken the signal. */
#define IDLE_POLL_NS GTALLY_NS_PER_S
#define TERMINATION_GRACE_NS (5 * GTALLY_NS_PER_S)
#define STRAGGLER_GRACE_NS (2 * GTALLY_NS_PER_S)

char *gtally_workload_describe(const gtally_workload *workload)
{
    char *text = NULL;
    size_t length;
    FILE *line = open_memstream(&text, &length);
    if (!line)
        return NULL;
    for (char *const *word = workload->arguments; *word; word++) {
        if (word != workload->arguments)
            fputc(' ', line);
        gtally_print_shell_word(line, *word);
    }
    const bool failed = ferror(line);
    if (fclose(line) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}

static void supervise(const gtally_workload *workload, gtally_launcher *launcher, pid_t program,
                      const char *records_folder, gtally_workload_end *end)
{
    const uint64_t poll_ns = workload->exit_after_window ? WINDOW_POLL_NS : IDLE_POLL_NS;
    uint64_t kill_at_ns = UINT64_MAX;
    while (!gtally_launcher_wait(launcher, program, poll_ns, &end->program)) {
        if (gtally_monotonic_ns() >= kill_at_ns) {
            gtally_writers_signal(records_folder, program, SIGKILL);
        } else if (workload->exit_after_window && !end->ended_by_us &&
                   gtally_records_window_closed(records_folder)) {
            gtally_writers_signal(records_folder, program, SIGTERM);
            end->ended_by_us = true;
            kill_at_ns = gtally_monotonic_ns() + TERMINATION_GRACE_NS;
        }
    }
}

gtally_status gtally_workload_run(const gtally_workload *workload, gtally_launcher *launcher,
                                  const gtally_environment *environment, const char *records_folder,
                                  gtally_workload_end *end, gtally_error *error)
{
    *end = (gtally_workload_end){0};
    pid_t program;
    const gtally_status status =
        gtally_launcher_start(launcher, workload->arguments, environment, &program, error);
    if (status != GTALLY_OK)
        return status;
    supervise(workload, launcher, program, records_folder, end);
    end->stragglers = gtally_writers_await(records_folder, STRAGGLER_GRACE_NS);
    return GTALLY_OK;
}
