#include "launch/known_run.h"

#include "core/context/binding.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/scratch.h"

#include <errno.h>
#include <gputally/abi/helpers.h>
#include <gputally/context.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct printed {
    char text[800];
} printed;

static gtally_status await(const gtally_known_run *run, pid_t process, gtally_program_end *end,
                           gtally_error *error)
{
    const uint64_t deadline_ns = gtally_monotonic_ns() + run->timeout_ns;
    bool is_late = false;
    while (!gtally_launcher_wait(run->launcher, process, GTALLY_NS_PER_S / 10, end)) {
        is_late = gtally_monotonic_ns() > deadline_ns;
        if (is_late)
            kill(-process, SIGKILL);
    }
    if (gtally_launcher_interruption(run->launcher))
        return GTALLY_FAIL(error, GTALLY_ERROR_CANCELLED, "interrupted");
    if (is_late)
        return GTALLY_FAIL(error, GTALLY_ERROR_TIMEOUT, "%s hung: it had not ended after %.0f s",
                           run->scenario, (double)run->timeout_ns / GTALLY_NS_PER_S);
    return GTALLY_OK;
}

static gtally_status execute(const gtally_known_run *run, const char *const *words,
                             const gtally_environment *environment, printed *out,
                             gtally_error *error)
{
    const int output = memfd_create("output", MFD_CLOEXEC);
    if (output < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot open a file: %s", strerror(errno));
    const gtally_child_params params = {words, environment, .output = &output, .own_group = true};
    gtally_child child = {0};
    gtally_program_end end = {0};
    gtally_status status = gtally_child_start(&child, &params, error);
    if (status == GTALLY_OK)
        status = await(run, child.pid, &end, error);
    /* The checksum and the cause of a failure both come last. */
    if (status == GTALLY_OK)
        gtally_read_printed(end.exit_status ? child.printed : output, GTALLY_EXCERPT_END, out->text,
                            sizeof out->text);
    if (status == GTALLY_OK && end.exit_status)
        status = GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "%s ended with status %d: %s",
                             run->scenario, end.exit_status, out->text);
    gtally_child_stop(&child);
    close(output);
    return status;
}

/* With several passes, the measured program prints its checksum once in each. */
static bool repeats_checksum(const printed *measured, const printed *bare)
{
    const size_t length = strlen(bare->text);
    for (const char *at = measured->text; strncmp(at, bare->text, length) == 0; at += length + 1)
        if (!at[length])
            return true;
    return false;
}

static gtally_status run_both(const gtally_known_run *run, const char *command, const char *program,
                              const char *result_path, const gtally_environment *environment,
                              gtally_error *error)
{
    char adapter_word[32];
    snprintf(adapter_word, sizeof adapter_word, "adapter=%u", run->adapter_index);
    const char *const words[] = {
        command,       "stat",        "--quiet",   "--adapter", strchr(adapter_word, '=') + 1,
        "-c",          run->counters, "--by",      run->by,     "--format",
        "json",        "-o",          result_path, "--",        program,
        run->scenario, adapter_word,  NULL};
    printed bare, measured;
    gtally_status status =
        execute(run, (const char *[]){program, run->scenario, adapter_word, NULL}, environment,
                &bare, error);
    if (status != GTALLY_OK) {
        gtally_error_format(error, "unmeasured, %s", error->message);
        return status;
    }
    status = execute(run, words, environment, &measured, error);
    if (status == GTALLY_OK && !repeats_checksum(&measured, &bare))
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                           "measuring changed what %s printed, from '%.200s' to '%.600s'",
                           run->scenario, bare.text, measured.text);
    return status;
}

static gtally_status load_result(const char *path, json_t **result, gtally_error *error)
{
    json_error_t problem;
    *result = json_load_file(path, 0, &problem);
    return *result ? GTALLY_OK
                   : GTALLY_FAIL(error, GTALLY_ERROR_IO, "stat gave no result: %s", problem.text);
}

static void make_environment(const gtally_known_run *run, gtally_environment *environment)
{
    gtally_environment_copy(environment, gtally_launcher_environment(run->launcher));
    if (run->settings)
        gtally_environment_put(environment, run->settings);
    if (run->plugin_path)
        gtally_environment_set(environment, "GPUTALLY_PLUGIN_PATH", "%s", run->plugin_path);
}

gtally_status gtally_known_run_command(const gtally_known_run *run, const char **words,
                                       gtally_error *error)
{
    char *command = NULL;
    gtally_environment environment = {0};
    make_environment(run, &environment);
    gtally_status status = gtally_installed_path("bin/gputally", &command, error);
    words[0] = command;
    if (status == GTALLY_OK)
        status = execute(run, words, &environment, &(printed){""}, error);
    gtally_environment_release(&environment);
    free(command);
    return status;
}

gtally_status gtally_known_run_measure(const gtally_known_run *run, json_t **result,
                                       gtally_error *error)
{
    *result = NULL;
    char *command = NULL, *program = NULL;
    gtally_scratch scratch = {""};
    gtally_status status = gtally_installed_path("bin/gputally", &command, error);
    if (status == GTALLY_OK)
        status = gtally_installed_path("lib/gputally/known-work", &program, error);
    if (status == GTALLY_OK)
        status = gtally_scratch_create(&scratch, error);

    gtally_environment environment = {0};
    make_environment(run, &environment);
    /* So that a run that has to be killed leaves nothing. */
    gtally_environment_set(&environment, "TMPDIR", "%s", scratch.path);

    char result_path[sizeof scratch.path + 16];
    snprintf(result_path, sizeof result_path, "%s/result.json", scratch.path);
    if (status == GTALLY_OK)
        status = run_both(run, command, program, result_path, &environment, error);
    if (status == GTALLY_OK)
        status = load_result(result_path, result, error);
    gtally_environment_release(&environment);
    gtally_scratch_remove(&scratch);
    free(program);
    free(command);
    return status;
}

const json_t *gtally_known_run_row(const json_t *result, size_t index)
{
    return json_array_get(json_object_get(result, "rows"), index);
}

static const json_t *entry(const json_t *row, const char *map, const char *counter)
{
    return json_object_get(json_object_get(row, map), counter);
}

gtally_missing gtally_known_run_value(const json_t *row, const char *counter, double *value)
{
    const json_t *number = entry(row, "values", counter);
    const gtally_missing reason =
        gtally_missing_named(json_string_value(entry(row, "missing", counter)));
    if (reason == GTALLY_MISSING_SCOPE)
        number = entry(row, "partial", counter);
    *value = json_number_value(number);
    return json_is_number(number) ? GTALLY_PRESENT : reason ? reason : GTALLY_MISSING_DRIVER;
}

bool gtally_known_run_may_skip(gtally_missing reason)
{
    return reason == GTALLY_MISSING_NOT_APPLICABLE || reason == GTALLY_MISSING_UNSUPPORTED ||
           reason == GTALLY_MISSING_PERMISSION || reason == GTALLY_MISSING_CONFLICT ||
           reason == GTALLY_MISSING_NOT_SAMPLED || reason == GTALLY_MISSING_ASLEEP;
}

void gtally_known_run_explain(const json_t *result, gtally_missing reason, gtally_error *detail)
{
    gtally_error_format(detail, "missing: %s", gtally_missing_text(reason));
    size_t i;
    const json_t *note;
    json_array_foreach (entry(result, "run", "notes"), i, note)
        gtally_error_format(detail, "%s (%s)", detail->message,
                            json_string_value(json_object_get(note, "text")));
}
