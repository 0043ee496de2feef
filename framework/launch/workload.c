#include "launch/workload.h"

#include "launch/writers.h"
#include "records/reader.h"
#include "util/error.h"
#include "util/shell_words.h"

#include <gputally/abi/helpers.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define POLL_NS (50 * GTALLY_NS_PER_MS)
#define TERMINATION_GRACE_NS (5 * GTALLY_NS_PER_S)
#define VULKAN_GRACE_NS GTALLY_NS_PER_S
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
    if (workload->name)
        return workload->name;
    return basename(workload->capture ? workload->capture : workload->arguments[0]);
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

typedef struct supervision {
    const gtally_workload *workload;
    gtally_launcher *launcher;
    const char *records_folder;
    gtally_process_watch *watch;
    pid_t program;
    gtally_workload_end *end;
} supervision;

static bool is_past_window(const supervision *self)
{
    return self->workload->exit_after_window && gtally_records_window_closed(self->records_folder);
}

/* The program first, since a wrapper that outlived its child would go on to its next command. */
static void signal_program(const supervision *self, int signal_number)
{
    kill(self->program, signal_number);
    gtally_process_watch_signal(self->watch, self->program, signal_number);
}

/* It goes on, since it may yet use both. Gives the time at which to ask again. */
static uint64_t warn_of_other_api(const supervision *self, uint64_t due_ns)
{
    const char *api = gtally_process_watch_other_api(self->watch);
    if (!self->workload->warn_of_other_api || !api)
        return 0;
    if (!due_ns)
        return gtally_monotonic_ns() + VULKAN_GRACE_NS;
    gtally_error line;
    gtally_error_format(&line, "'%s' has loaded %s and not Vulkan so far: " GTALLY_VULKAN_ONLY,
                        gtally_workload_name(self->workload), api);
    self->workload->warn_of_other_api(line.message);
    return UINT64_MAX;
}

static void await_program(const supervision *self)
{
    gtally_replay *replay = self->workload->replay;
    gtally_workload_end *end = self->end;
    uint64_t kill_at_ns = UINT64_MAX;
    uint64_t warn_at_ns = 0;
    uint64_t waited_ns = 0;
    for (uint64_t pause_ns = 0;
         !gtally_launcher_wait(self->launcher, self->program, pause_ns, &end->program);
         pause_ns = gtally_process_watch_look(self->watch, self->program)) {
        if ((waited_ns += pause_ns) < POLL_NS)
            continue;
        if (gtally_monotonic_ns() >= warn_at_ns)
            warn_at_ns = warn_of_other_api(self, warn_at_ns);
        if (gtally_monotonic_ns() >= kill_at_ns ||
            (replay && !gtally_replay_watch(replay, self->program, waited_ns))) {
            signal_program(self, SIGKILL);
        } else if (!end->ended_by_us && is_past_window(self)) {
            signal_program(self, SIGTERM);
            end->ended_by_us = true;
            kill_at_ns = gtally_monotonic_ns() + TERMINATION_GRACE_NS;
        }
        waited_ns = 0;
    }
}

/* One that has not used the GPU yet still may, unless the run is being cut short. */
static void await_descendants(const supervision *self)
{
    const uint64_t grace_end_ns = gtally_monotonic_ns() + STRAGGLER_GRACE_NS;
    for (;;) {
        const uint64_t pause_ns = gtally_process_watch_look(self->watch, 0);
        const bool is_cut_short = self->end->ended_by_us || self->end->program.exit_status ||
                                  gtally_launcher_interruption(self->launcher) ||
                                  is_past_window(self);
        const bool awaits_any = !is_cut_short && gtally_process_watch_has_processes(self->watch);
        const bool is_in_time = gtally_monotonic_ns() < grace_end_ns;
        if (!awaits_any || !(is_in_time || self->workload->waits_for_children)) {
            self->end->stragglers = gtally_writers_count_unfinished(self->records_folder);
            if (!self->end->stragglers || !is_in_time)
                return;
        }
        gtally_launcher_pause(self->launcher, pause_ns);
    }
}

gtally_status gtally_workload_run(const gtally_workload *workload, gtally_launcher *launcher,
                                  const gtally_environment *environment, const char *records_folder,
                                  gtally_workload_end *end, gtally_error *error)
{
    *end = (gtally_workload_end){0};
    supervision self = {workload, launcher, records_folder, .end = end};
    gtally_status status =
        gtally_process_watch_begin(environment, records_folder, &self.watch, error);
    if (status != GTALLY_OK)
        return status;
    const uint64_t start_ns = end->start_ns = gtally_monotonic_ns();
    status = workload->replay ? gtally_replay_start(workload->replay, launcher, environment,
                                                    &self.program, error)
                              : gtally_launcher_start(launcher, workload->arguments, environment,
                                                      &self.program, error);
    if (status == GTALLY_OK) {
        end->pid = self.program;
        await_program(&self);
        end->wall_ns = gtally_monotonic_ns() - start_ns;
        if (workload->replay)
            gtally_replay_finish(workload->replay, &end->program);
        await_descendants(&self);
        if ((!end->ended_by_us && is_past_window(&self)) ||
            (workload->is_our_shell && gtally_launcher_interruption(launcher)))
            gtally_process_watch_signal(self.watch, 0, SIGTERM);
        if (workload->waits_for_children)
            end->wall_ns = gtally_monotonic_ns() - start_ns;
    }
    gtally_process_watch_end(self.watch, &end->findings);
    if (end->ended_by_us || end->program.exit_status)
        end->findings.remaining.message[0] = '\0';
    gtally_launcher_end_input(launcher, &end->findings.failure);
    return status;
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

static gtally_ending judge_descendants(const char *name, const gtally_workload_end *run,
                                       gtally_error *error)
{
    if (*run->findings.failure.message)
        return GTALLY_FAIL(error, GTALLY_ENDED_MEASURING_FAILED, "%s",
                           run->findings.failure.message);
    if (run->stragglers)
        return GTALLY_FAIL(
            error, GTALLY_ENDED_MEASURING_FAILED,
            "'%s' ended while %u of its descendants went on using the GPU, and their "
            "later work is not measured: add --wait-for-children",
            name, run->stragglers);
    return GTALLY_ENDED_WELL;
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
        return interruption ? interruption : judge_descendants(name, run, error);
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
