#include "cli/common/remote.h"

#include "cli/common/files.h"
#include "cli/common/messages.h"
#include "remote/job.h"
#include "util/destination.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

static GTALLY_ARRAY(const char *) inputs;
static const char *output;
static const char *fallback_suffix;

static int alarm_descriptor;
static volatile sig_atomic_t interruption;

void gtally_remote_reads(const char *path)
{
    if (!GTALLY_APPEND(&inputs, path))
        exit(gtally_complain(GTALLY_ERROR_MEMORY, GTALLY_EXIT_USAGE, "out of memory"));
}

void gtally_remote_writes(const char *path)
{
    output = path;
}

void gtally_remote_may_write_instead(const char *suffix)
{
    fallback_suffix = suffix;
}

static bool is_within(const char *part, const char *word)
{
    return part && word && (uintptr_t)part - (uintptr_t)word <= strlen(word);
}

static void add_word(gtally_job *job, const char *word)
{
    const char *path = is_within(output, word) ? output : NULL;
    for (size_t i = 0; !path && i < inputs.count; i++)
        path = is_within(inputs.items[i], word) ? inputs.items[i] : NULL;
    if (path)
        gtally_job_add_file(job, path == output ? GTALLY_WORD_OUTPUT : GTALLY_WORD_INPUT,
                            gtally_arena_slice(&job->arena, word, (size_t)(path - word)), path);
    else
        gtally_job_add(job, word);
}

static void say(void *user_data, const char *text)
{
    (void)user_data;
    gtally_say("%s", text);
}

static void print(void *user_data, int stream, const void *bytes, size_t count)
{
    const gtally_destination *results = user_data;
    FILE *file = stream == STDOUT_FILENO && results->descriptor != stream ? stdout : stderr;
    fwrite(bytes, 1, count, file);
    fflush(file);
}

static void interrupt(int number)
{
    const int saved = errno; // NOLINT(bugprone-signal-handler): errno is safe there
    interruption = number;
    const uint64_t one = 1;
    (void)!write(alarm_descriptor, &one, sizeof one);
    errno = saved;
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < GTALLY_COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(numbers[i],
                      &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
    }
}

static int run(const char *host, gtally_job *job)
{
    alarm_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    catch_signals();
    gtally_connection *connection = NULL;
    gtally_error error;
    gtally_status status = gtally_connection_open(&(gtally_connect_params){.host = host},
                                                  alarm_descriptor, &connection, &error);
    if (status == GTALLY_OK)
        status = gtally_job_run(job, connection, &error);
    gtally_connection_close(connection);

    if (status == GTALLY_ERROR_CANCELLED)
        return GTALLY_EXIT_SIGNAL_BASE + interruption;
    if (status != GTALLY_OK)
        return gtally_complain(
            status, status == GTALLY_ERROR_INPUT ? GTALLY_EXIT_USAGE : GTALLY_EXIT_MEASURING, "%s",
            error.message);
    if (ferror(stdout) && job->exit_status == GTALLY_EXIT_OK)
        return gtally_complain(GTALLY_ERROR_IO, GTALLY_EXIT_USAGE, "cannot write to stdout");
    return job->exit_status;
}

int gtally_remote_run(const char *host, int argc, char **argv)
{
    int exit_status = gtally_check_writable(output);
    for (size_t i = 0; exit_status == GTALLY_EXIT_OK && i < inputs.count; i++)
        exit_status = gtally_check_distinct(output, inputs.items[i]);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;

    /* If the results go to stdout, the program's own output would spoil them there. */
    gtally_destination results = {.descriptor = -1};
    if (output)
        gtally_find_destination(output, &results, NULL);
    gtally_job job = {.fallback_suffix = fallback_suffix,
                      .progress = say,
                      .output = print,
                      .user_data = &results};
    gtally_job_add(&job, strchr(argv[0], ' ') + 1);
    for (char **word = argv + 1; word < argv + argc && *word; word++) {
        if (!is_within(host, *word) && word[1] != host)
            add_word(&job, *word);
    }
    exit_status = run(host, &job);
    gtally_job_release(&job);
    return exit_status;
}
