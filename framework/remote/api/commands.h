/* Each long call of an analysis is a gputally command that its agent runs.
 *
 *     begin, add the command's own options, (read_json | add_workload, run), release the job */
#ifndef GTALLY_REMOTE_API_COMMANDS_H
#define GTALLY_REMOTE_API_COMMANDS_H

#include "remote/api/state.h"
#include "remote/job.h"
#include "util/json.h"

gtally_status gtally_analysis_check_started(const gtally_analysis *analysis, gtally_error *error);

/* Gives `job` the command and its --adapter. Fails unless the analysis is started; release the job
 * even then. */
gtally_status gtally_analysis_begin(gtally_analysis *analysis, const char *command, gtally_job *job,
                                    gtally_error *error);

/* No option can follow it. */
void gtally_analysis_add_workload(const gtally_analysis *analysis, gtally_job *job);

/* A command that fails gives its own status and message. */
gtally_status gtally_analysis_run(gtally_analysis *analysis, gtally_job *job, gtally_error *error);

/* The same, for the document that the command writes with --format json. */
gtally_status gtally_analysis_read_json(gtally_analysis *analysis, gtally_job *job,
                                        bool of_workload, json_t **document, gtally_error *error);

/* A copy of an object's text, or NULL if that member is none. */
const char *gtally_copy_member(gtally_arena *arena, const json_t *object, const char *key);

#endif
