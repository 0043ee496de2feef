/* What gets measured, a program or a capture; running it once; and how that run ended. Every
 * command that runs a workload judges its end here, so they all give the same exit statuses. */
#ifndef GTALLY_LAUNCH_WORKLOAD_H
#define GTALLY_LAUNCH_WORKLOAD_H

#include "launch/capture/replay.h"
#include "launch/launcher.h"
#include "launch/watch/watch.h"

/* Ends the message of a command that is for Vulkan alone, about a program that never used it. */
#define GTALLY_VULKAN_ONLY \
    "this command is for Vulkan programs only, and 'gputally stat' measures any"

/* It has either `arguments` or `capture`. */
typedef struct gtally_workload {
    char *const *arguments; /* the program and its arguments, NULL-terminated */
    const char *capture;
    const char *name; /* for messages; NULL: the program's or the capture's */
    gtally_replay_options replay_options;
    bool is_optional;        /* it may have neither, and is then never run */
    bool may_do_no_work;     /* giving us nothing to measure is then no failure */
    bool must_show_events;   /* its totals alone will not do */
    bool waits_for_children; /* for all that outlive it, however long they take */
    bool is_our_shell;       /* so a signal that stops us is for its descendants too */
    bool exit_after_window;  /* once the layer's window has closed: SIGTERM, and then SIGKILL */
    /* For a command that is for Vulkan alone: told once if the program seems to use another API. */
    void (*warn_of_other_api)(const char *line);
    gtally_replay *replay; /* set by gtally_workload_prepare */
} gtally_workload;

/* Call it once before running. GTALLY_ERROR_INPUT for a capture that cannot be replayed whole.
 * After it the workload must not move, and needs releasing. */
gtally_status gtally_workload_prepare(gtally_workload *workload, gtally_error *error);
void gtally_workload_release(gtally_workload *workload);

/* The program or the capture, for messages. It has no folder, since a run may keep them. */
const char *gtally_workload_name(const gtally_workload *workload);

/* The command line as a shell would take it, or the capture's name without its folder. NULL when
 * memory runs out. The caller frees it. */
char *gtally_workload_describe(const gtally_workload *workload);

typedef struct gtally_workload_end {
    gtally_program_end program;
    pid_t pid;
    uint64_t start_ns;
    uint64_t wall_ns;
    bool ended_by_us;    /* after its window, so its status says nothing against it */
    uint32_t stragglers; /* descendants that were still being measured when we stopped waiting */
    gtally_process_watch_findings findings;
} gtally_workload_end;

/* `environment` has the layer write into `records_folder`. Fails only if the program cannot be
 * started, as gtally_launcher_start does. */
gtally_status gtally_workload_run(const gtally_workload *workload, gtally_launcher *launcher,
                                  const gtally_environment *environment, const char *records_folder,
                                  gtally_workload_end *end, gtally_error *error);

typedef enum gtally_ending {
    GTALLY_ENDED_WELL = 0,
    GTALLY_ENDED_PROGRAM_NOT_FOUND,
    GTALLY_ENDED_PROGRAM_NOT_RUNNABLE,
    GTALLY_ENDED_PROGRAM_FAILED,
    GTALLY_ENDED_INTERRUPTED,
    GTALLY_ENDED_MEASURING_FAILED /* also when the program gave us nothing to measure */
} gtally_ending;

typedef struct gtally_outcome {
    gtally_ending ending;
    int exit_status;      /* of a program that failed */
    int signal;           /* that interrupted us */
    bool saw_work;        /* otherwise the run is not worth keeping */
    gtally_status status; /* of the call of ours that made measuring fail, if one did */
    gtally_error reason;
} gtally_outcome;

/* Keeps the status of a call of ours, and gives the ending that follows from it. */
gtally_ending gtally_ending_of_call(gtally_outcome *outcome, gtally_status status);

/* The outcome for the analysis API, in which GTALLY_ERROR_DRIVER is the workload's own fault. */
gtally_status gtally_outcome_status(const gtally_outcome *outcome);

/* For what gtally_workload_run returned. */
gtally_ending gtally_ending_of_start(gtally_status status);

/* Each fills in the outcome's reason and its status or signal, unless all is well. */
gtally_ending gtally_check_interruption(gtally_launcher *launcher, gtally_outcome *outcome);
gtally_ending gtally_workload_judge(const gtally_workload *workload, gtally_launcher *launcher,
                                    const gtally_workload_end *end, gtally_outcome *outcome);

#endif
