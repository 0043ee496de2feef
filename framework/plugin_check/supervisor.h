/* Running a child process that makes checks. If it crashes, exits or hangs, the check that was
 * running fails. */
#ifndef GTALLY_PLUGIN_CHECK_SUPERVISOR_H
#define GTALLY_PLUGIN_CHECK_SUPERVISOR_H

#include "launch/launcher.h"
#include "plugin_check/verdicts.h"

typedef struct gtally_supervisor {
    gtally_launcher *launcher;
    uint64_t patience_ns; /* for each check */
    /* Told of each check as it begins and as it ends. */
    void (*hear)(void *user_data, gtally_check_message *message);
    void *user_data;
    gtally_finding first; /* the check that the child's start counts towards */
} gtally_supervisor;

/* Those words, and then `rest` with its NULL. The caller frees the array; NULL if memory ran out.
 */
const char **gtally_join_words(const char *const *first, size_t count, char *const *rest);

/* `program` is under the prefix, and takes the place of the first of `words`. It ends early once
 * the launcher has been interrupted. */
gtally_status gtally_supervise(const gtally_supervisor *supervisor, const char *program,
                               const char **words, const gtally_environment *environment,
                               gtally_error *error);

#endif
