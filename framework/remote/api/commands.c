/* Running an analysis's calls as commands. */
#include "remote/api/commands.h"

#include "util/params.h"
#include "util/scratch.h"

#include <gputally/abi/helpers.h>
#include <inttypes.h>
#include <stdio.h>

gtally_status gtally_analysis_check_started(const gtally_analysis *analysis, gtally_error *error)
{
    return analysis->is_started
               ? GTALLY_OK
               : GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                             "the analysis is not running: call gtally_analysis_start first");
}

gtally_status gtally_analysis_begin(gtally_analysis *analysis, const char *command, gtally_job *job,
                                    gtally_error *error)
{
    *job = (gtally_job){.progress = analysis->params.progress,
                        .output = analysis->params.output,
                        .user_data = analysis->params.user_data};
    gtally_job_add(job, command);
    gtally_job_add_option(job, "--adapter",
                          gtally_arena_format(&job->arena, "%u", analysis->adapter));
    return gtally_analysis_check_started(analysis, error);
}

void gtally_analysis_add_workload(const gtally_analysis *analysis, gtally_job *job)
{
    const gtally_analysis_params *params = &analysis->params;
    gtally_job_add_option(job, "--replayer", params->replayer);
    gtally_job_add_option(job, "--wsi", params->wsi);
    if (params->flags & GTALLY_ANALYSIS_PORTABLE)
        gtally_job_add(job, "--portable");
    if (params->replay_timeout_ns)
        gtally_job_add_option(
            job, "--replay-timeout",
            gtally_arena_format(&job->arena, "%" PRIu64 "ms",
                                params->replay_timeout_ns / GTALLY_NS_PER_MS + 1));
    gtally_job_add(job, "--");
    gtally_job_add_file(job, GTALLY_WORD_INPUT, "", params->capture);
    for (const char *const *word = params->arguments; word && *word; word++)
        gtally_job_add(job, *word);
}

gtally_status gtally_analysis_run(gtally_analysis *analysis, gtally_job *job, gtally_error *error)
{
    const gtally_status status = gtally_job_run(job, analysis->connection, error);
    if (status != GTALLY_OK || job->exit_status == 0 || job->result >= GTALLY_OK)
        return status;
    return GTALLY_FAIL(error, job->result, "%s", job->cause.message);
}

gtally_status gtally_analysis_read_json(gtally_analysis *analysis, gtally_job *job,
                                        bool of_workload, json_t **document, gtally_error *error)
{
    gtally_scratch scratch = {0};
    gtally_status status = gtally_scratch_create(&scratch, error);
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/answer.json", scratch.path);
    gtally_job_add(job, "--format=json");
    gtally_job_add_file(job, GTALLY_WORD_OUTPUT, "--output=", path);
    if (of_workload)
        gtally_analysis_add_workload(analysis, job);
    if (status == GTALLY_OK)
        status = gtally_analysis_run(analysis, job, error);
    json_error_t problem;
    *document = status == GTALLY_OK ? json_load_file(path, 0, &problem) : NULL;
    if (status == GTALLY_OK && !*document)
        status =
            GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read the agent's answer: %s", problem.text);
    gtally_scratch_remove(&scratch);
    return status;
}

const char *gtally_copy_member(gtally_arena *arena, const json_t *object, const char *key)
{
    return gtally_arena_text(arena, gtally_json_string(object, key));
}
