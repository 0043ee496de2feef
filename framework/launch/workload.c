#include "launch/workload.h"

#include "launch/writers.h"
#include "records/reader.h"
#include "util/error.h"
#include "util/shell_words.h"

#include <gputally/abi/helpers.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The end of the program cuts a wait short, unless a driver's thread has taken the signal. */
#define POLL_NS (50 * GTALLY_NS_PER_MS)
#define TERMINATION_GRACE_NS (5 * GTALLY_NS_PER_S)
#define STRAGGLER_GRACE_NS (2 * GTALLY_NS_PER_S)

gtally_status gtally_workload_prepare(gtally_workload *workload, gtally_error *error)
{
    return workload->capture ? gtally_replay_open(workload->capture, &workload->replay_options,
                                                  &workload->replay, error)
                             : GTALLY_OK;
}

void gtally_workload_release(gtally_workload *workload)
{
    gtally_replay_close(workload->replay);
    workload->replay = NULL;
}

const char *gtally_workload_name(const gtally_workload *workload)
{
    return workload->capture ? workload->capture : workload->arguments[0];
}

char *gtally_workload_describe(const gtally_workload *workload)
{
    if (workload->capture)
        return strdup(basename(workload->capture));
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
    uint64_t kill_at_ns = UINT64_MAX;
    while (!gtally_launcher_wait(launcher, program, POLL_NS, &end->program)) {
        if (gtally_monotonic_ns() >= kill_at_ns ||
            (workload->replay && !gtally_replay_watch(workload->replay, program, POLL_NS))) {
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
    const uint64_t start_ns = gtally_monotonic_ns();
    pid_t program;
    const gtally_status status =
        workload->replay
            ? gtally_replay_start(workload->replay, launcher, environment, &program, error)
            : gtally_launcher_start(launcher, workload->arguments, environment, &program, error);
    if (status != GTALLY_OK)
        return status;
    supervise(workload, launcher, program, records_folder, end);
    end->wall_ns = gtally_monotonic_ns() - start_ns;
    if (workload->replay)
        gtally_replay_finish(workload->replay, &end->program);
    end->stragglers = gtally_writers_await(records_folder, STRAGGLER_GRACE_NS);
    return GTALLY_OK;
}

gtally_ending gtally_ending_of_call(gtally_outcome *outcome, gtally_status status)
{
    outcome->status = status;
    return status == GTALLY_OK ? GTALLY_ENDED_WELL : GTALLY_ENDED_MEASURING_FAILED;
}

gtally_status gtally_outcome_status(const gtally_outcome *outcome)
{
    static const gtally_status statuses[] = {
        [GTALLY_ENDED_WELL] = GTALLY_OK,
        [GTALLY_ENDED_PROGRAM_NOT_FOUND] = GTALLY_ERROR_NOT_FOUND,
        [GTALLY_ENDED_PROGRAM_NOT_RUNNABLE] = GTALLY_ERROR_PERMISSION,
        [GTALLY_ENDED_PROGRAM_FAILED] = GTALLY_ERROR_DRIVER,
        [GTALLY_ENDED_INTERRUPTED] = GTALLY_ERROR_CANCELLED,
        [GTALLY_ENDED_MEASURING_FAILED] = GTALLY_ERROR_DRIVER,
    };
    const bool is_ours = outcome->ending == GTALLY_ENDED_MEASURING_FAILED && outcome->status;
    return is_ours ? outcome->status : statuses[outcome->ending];
}

gtally_ending gtally_ending_of_start(gtally_status status)
{
    switch (status) {
    case GTALLY_OK:
        return GTALLY_ENDED_WELL;
    case GTALLY_ERROR_NOT_FOUND:
        return GTALLY_ENDED_PROGRAM_NOT_FOUND;
    case GTALLY_ERROR_PERMISSION:
        return GTALLY_ENDED_PROGRAM_NOT_RUNNABLE;
    default:
        return GTALLY_ENDED_MEASURING_FAILED;
    }
}

gtally_ending gtally_check_interruption(gtally_launcher *launcher, gtally_outcome *outcome)
{
    outcome->signal = gtally_launcher_interruption(launcher);
    return outcome->signal ? GTALLY_FAIL(&outcome->reason, GTALLY_ENDED_INTERRUPTED,
                                         "interrupted by SIG%s", sigabbrev_np(outcome->signal))
                           : GTALLY_ENDED_WELL;
}

gtally_ending gtally_workload_judge(const gtally_workload *workload, gtally_launcher *launcher,
                                    const gtally_workload_end *run, gtally_outcome *outcome)
{
    const char *name = gtally_workload_name(workload);
    const gtally_program_end *end = &run->program;
    gtally_error *error = &outcome->reason;
    const gtally_ending interruption = gtally_check_interruption(launcher, outcome);
    if (end->exit_status == 0 || run->ended_by_us ||
        (end->signal && end->signal == outcome->signal))
        return interruption;
    /* The replayer is a part of measuring, so its status is not the user's program's. */
    if (workload->replay) {
        gtally_replay_explain(workload->replay, end, error);
        return GTALLY_ENDED_MEASURING_FAILED;
    }
    outcome->exit_status = end->exit_status;
    if (end->signal)
        return GTALLY_FAIL(error, GTALLY_ENDED_PROGRAM_FAILED, "'%s' was killed by signal %d (%s)",
                           name, end->signal, strsignal(end->signal));
    return GTALLY_FAIL(error, GTALLY_ENDED_PROGRAM_FAILED, "'%s' exited with status %d", name,
                       end->exit_status);
}
