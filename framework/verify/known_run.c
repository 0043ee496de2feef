#include "verify/known_run.h"

#include "analysis/scratch.h"
#include "core/support/array.h"
#include "core/support/error.h"
#include "core/support/monotonic.h"
#include "core/support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <gputally/context.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct printed {
    char text[800];
} printed;

/* The end, where the checksum and the cause of a failure are. */
static printed read_tail(int file)
{
    printed tail = {""};
    const off_t room = sizeof tail.text - 1, size = lseek(file, 0, SEEK_END);
    const ssize_t count = pread(file, tail.text, room, size > room ? size - room : 0);
    for (ssize_t i = 0; i < count; i++)
        if (tail.text[i] == '\n')
            tail.text[i] = i + 1 < count ? ' ' : '\0';
    return tail;
}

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
    const gtally_launch_setting setting = {.streams = {open("/dev/null", O_RDONLY | O_CLOEXEC),
                                                       memfd_create("out", MFD_CLOEXEC),
                                                       memfd_create("err", MFD_CLOEXEC)},
                                           .own_group = true};
    const int *streams = setting.streams;
    pid_t process = 0;
    gtally_program_end end = {0};
    gtally_status status =
        streams[0] < 0 || streams[1] < 0 || streams[2] < 0
            ? GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot open a file: %s", strerror(errno))
            : gtally_launcher_start_in(run->launcher, &setting, (char *const *)words, environment,
                                       &process, error);
    if (status == GTALLY_OK)
        status = await(run, process, &end, error);
    if (status == GTALLY_OK && end.exit_status != 0)
        status = GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "%s ended with status %d: %s",
                             run->scenario, end.exit_status, read_tail(streams[2]).text);
    if (status == GTALLY_OK)
        *out = read_tail(streams[1]);
    for (size_t i = 0; i < GTALLY_COUNT_OF(setting.streams); i++)
        if (streams[i] >= 0)
            close(streams[i]);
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
                              const char *rows_path, const gtally_environment *environment,
                              gtally_error *error)
{
    char adapter_word[32];
    snprintf(adapter_word, sizeof adapter_word, "adapter=%u", run->adapter_index);
    const char *const words[] = {
        command,       "stat",        "--quiet", "--adapter", strchr(adapter_word, '=') + 1,
        "-c",          run->counters, "--by",    run->by,     "--format",
        "json",        "-o",          rows_path, "--",        program,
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

static gtally_status load_rows(const char *path, json_t **rows, gtally_error *error)
{
    json_error_t problem;
    json_t *document = json_load_file(path, 0, &problem);
    *rows = json_incref(json_object_get(document, "rows"));
    json_decref(document);
    return *rows ? GTALLY_OK
                 : GTALLY_FAIL(error, GTALLY_ERROR_IO, "stat gave no rows: %s", problem.text);
}

gtally_status gtally_known_run_measure(const gtally_known_run *run, json_t **rows,
                                       gtally_error *error)
{
    *rows = NULL;
    char *command = NULL, *program = NULL;
    gtally_scratch scratch = {""};
    gtally_status status = gtally_installed_path("bin/gputally", &command, error);
    if (status == GTALLY_OK)
        status = gtally_installed_path("lib/gputally/known-work", &program, error);
    if (status == GTALLY_OK)
        status = gtally_scratch_create(&scratch, error);

    gtally_environment environment = {0};
    gtally_environment_copy(&environment, gtally_launcher_environment(run->launcher));
    /* So that a run that has to be killed leaves nothing. */
    gtally_environment_set(&environment, "TMPDIR", "%s", scratch.path);
    if (run->plugin_path)
        gtally_environment_set(&environment, "GPUTALLY_PLUGIN_PATH", "%s", run->plugin_path);
    if (status == GTALLY_OK && environment.out_of_memory)
        status = GTALLY_FAIL_MEMORY(error);

    char rows_path[sizeof scratch.path + 16];
    snprintf(rows_path, sizeof rows_path, "%s/rows.json", scratch.path);
    if (status == GTALLY_OK)
        status = run_both(run, command, program, rows_path, &environment, error);
    if (status == GTALLY_OK)
        status = load_rows(rows_path, rows, error);
    gtally_environment_release(&environment);
    gtally_scratch_remove(&scratch);
    free(program);
    free(command);
    return status;
}

const char *gtally_known_run_absence(const json_t *row, const char *counter, bool *is_fault)
{
    static const gtally_missing excuses[] = {
        GTALLY_MISSING_NOT_APPLICABLE, GTALLY_MISSING_UNSUPPORTED, GTALLY_MISSING_PERMISSION,
        GTALLY_MISSING_CONFLICT,       GTALLY_MISSING_NOT_SAMPLED, GTALLY_MISSING_ASLEEP};
    *is_fault = false;
    if (json_is_number(json_object_get(json_object_get(row, "values"), counter)))
        return NULL;
    const char *reason =
        json_string_value(json_object_get(json_object_get(row, "missing"), counter));
    for (size_t i = 0; reason && i < GTALLY_COUNT_OF(excuses); i++)
        if (strcmp(reason, gtally_missing_name(excuses[i])) == 0)
            return gtally_missing_text(excuses[i]);
    *is_fault = true;
    return reason ? reason : "no row";
}
