/* What gets measured, and running it once. */
#ifndef GTALLY_ANALYSIS_WORKLOAD_H
#define GTALLY_ANALYSIS_WORKLOAD_H

#include "analysis/launcher.h"

typedef struct gtally_workload {
    char *const *arguments; /* the program and its arguments, NULL-terminated */
    /* End the program once the layer's window has closed: by SIGTERM, and by SIGKILL if it stays.
     */
    bool exit_after_window;
} gtally_workload;

/* The command line as a shell would take it, or NULL when memory runs out. The caller frees it. */
char *gtally_workload_describe(const gtally_workload *workload);

typedef struct gtally_workload_end {
    gtally_program_end program;
    bool ended_by_us;    /* after its window, so its status says nothing against it */
    uint32_t stragglers; /* descendants that were still being measured when we stopped waiting */
} gtally_workload_end;

/* `environment` has the layer write into `records_folder`. Fails only if the program cannot be
 * started, as gtally_launcher_start does. */
gtally_status gtally_workload_run(const gtally_workload *workload, gtally_launcher *launcher,
                                  const gtally_environment *environment, const char *records_folder,
                                  gtally_workload_end *end, gtally_error *error);

#endif
