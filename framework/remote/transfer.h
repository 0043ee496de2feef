/* Carrying a job's files to an agent on another machine, and back. Names are within the agent's
 * folder, and last as long as the job. */
#ifndef GTALLY_REMOTE_TRANSFER_H
#define GTALLY_REMOTE_TRANSFER_H

#include "remote/job.h"

/* A file that has not changed is sent once for each connection. */
gtally_status gtally_transfer_send(gtally_connection *connection, gtally_job *job, const char *path,
                                   const char **name, gtally_error *error);

/* Makes a place for what is to become `path`. */
gtally_status gtally_transfer_reserve(gtally_connection *connection, gtally_job *job,
                                      const char *path, const char **name, gtally_error *error);

/* Sets the job's `kept_path`, unless the command wrote nothing. What has `failed` replaces no file.
 */
gtally_status gtally_transfer_fetch(gtally_connection *connection, gtally_job *job,
                                    const char *name, const char *path, bool failed,
                                    gtally_error *error);

#endif
