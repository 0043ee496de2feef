/* One gputally command, run by an agent, with its files carried there and back. Both the analysis
 * API and --remote work this way. The callbacks run on the thread that runs the job. */
#ifndef GTALLY_REMOTE_JOB_H
#define GTALLY_REMOTE_JOB_H

#include "remote/connection.h"
#include "util/arena.h"
#include "util/array.h"

#include <limits.h>

typedef enum gtally_word_role {
    GTALLY_WORD_TEXT,
    GTALLY_WORD_INPUT, /* a file of ours that the command reads */
    GTALLY_WORD_OUTPUT /* the one that it writes */
} gtally_word_role;

typedef struct gtally_job_word {
    gtally_word_role role;
    const char *prefix; /* such as "--output=", in the same word */
    const char *text;
} gtally_job_word;

/* Zeroed, it has no words. A failed allocation is remembered until it is run. */
typedef struct gtally_job {
    GTALLY_ARRAY(gtally_job_word) words;
    gtally_arena arena;

    const char *fallback_suffix; /* of a file that it may write in place of its output; or NULL */

    /* Both may be NULL. `progress` gets gputally's own lines, and `output` its streams. */
    gtally_progress_callback progress;
    gtally_output_callback output;
    void *user_data;

    /* Set by running it. */
    int exit_status;
    gtally_status result;     /* why that is not 0; GTALLY_OK if the output is whole all the same */
    gtally_error cause;       /* the message of `result` */
    char kept_path[PATH_MAX]; /* where an output was fetched to, or "" */
} gtally_job;

/* These copy their text. Adding NULL does nothing, and nor does an option with a NULL value. */
void gtally_job_add(gtally_job *job, const char *word);
void gtally_job_add_option(gtally_job *job, const char *name, const char *value);
void gtally_job_add_file(gtally_job *job, gtally_word_role role, const char *prefix,
                         const char *path);

/* GTALLY_OK if the command ran to its end, whatever its exit status. A command that fails never
 * replaces a file here. Even when cancelled, what the command wrote is fetched. */
gtally_status gtally_job_run(gtally_job *job, gtally_connection *connection, gtally_error *error);

void gtally_job_release(gtally_job *job);

#endif
