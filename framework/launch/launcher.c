#include "launch/launcher.h"

#include "launch/inputs.h"
#include "util/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHELL_SIGNAL_BASE = 128, EXEC_FAILED = 127 };

typedef GTALLY_ARRAY(int) descriptor_list;

struct gtally_launcher {
    gtally_environment environment;
    descriptor_list inherited;
    gtally_inputs inputs;
    sigset_t original_mask;
    sigset_t ignored;
    sigset_t stopping; /* the requests to stop that were not ignored, as nohup does */
    int interruption;
};

static gtally_status list_descriptors(descriptor_list *list, gtally_error *error)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read /proc/self/fd: %s; mount /proc",
                           strerror(errno));
    bool complete = true;
    for (const struct dirent *entry; complete && (entry = readdir(folder));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (entry->d_name[0] != '.' && descriptor != dirfd(folder))
            complete = GTALLY_APPEND(list, descriptor);
    }
    closedir(folder);
    return complete ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static bool is_inherited(const gtally_launcher *launcher, int descriptor)
{
    for (size_t i = 0; i < launcher->inherited.count; i++) {
        if (launcher->inherited.items[i] == descriptor)
            return true;
    }
    return false;
}

static gtally_status hide_own_descriptors(const gtally_launcher *launcher, gtally_error *error)
{
    descriptor_list now = {0};
    const gtally_status status = list_descriptors(&now, error);
    for (size_t i = 0; i < now.count; i++) {
        if (!is_inherited(launcher, now.items[i]))
            fcntl(now.items[i], F_SETFD, FD_CLOEXEC);
    }
    free(now.items);
    return status;
}

/* Otherwise the next file that we open would take a closed stream's place, and get our messages. */
static void occupy_closed_streams(const gtally_launcher *launcher)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (!is_inherited(launcher, stream))
            open("/dev/null", O_RDONLY | O_CLOEXEC);
    }
}

static void hold_signals(gtally_launcher *launcher)
{
    sigemptyset(&launcher->ignored);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&launcher->ignored, number);
    }
    static const int requests[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigemptyset(&launcher->stopping);
    for (size_t i = 0; i < GTALLY_COUNT_OF(requests); i++) {
        if (!sigismember(&launcher->ignored, requests[i]))
            sigaddset(&launcher->stopping, requests[i]);
    }
    sigset_t held = launcher->stopping;
    sigaddset(&held, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &held, &launcher->original_mask);

    /* An ignored SIGCHLD would discard the program's status. The others would end us before we
     * have tidied up, where a failed write does not. */
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void restore_disposition(const gtally_launcher *launcher, int number)
{
    signal(number, sigismember(&launcher->ignored, number) ? SIG_IGN : SIG_DFL);
}

gtally_status gtally_launcher_create(gtally_launcher **result, gtally_error *error)
{
    gtally_launcher *launcher = calloc(1, sizeof *launcher);
    if (!launcher)
        return GTALLY_FAIL_MEMORY(error);
    hold_signals(launcher);
    gtally_environment_copy(&launcher->environment, environ);
    gtally_status status = launcher->environment.out_of_memory
                               ? GTALLY_FAIL_MEMORY(error)
                               : list_descriptors(&launcher->inherited, error);
    for (size_t i = 0; status == GTALLY_OK && i < launcher->inherited.count; i++) {
        if (!gtally_inputs_add(&launcher->inputs, launcher->inherited.items[i]))
            status = GTALLY_FAIL_MEMORY(error);
    }
    if (status != GTALLY_OK) {
        gtally_launcher_destroy(launcher);
        return status;
    }
    occupy_closed_streams(launcher);
    *result = launcher;
    return GTALLY_OK;
}

void gtally_launcher_destroy(gtally_launcher *launcher)
{
    if (!launcher)
        return;
    gtally_inputs_release(&launcher->inputs);
    gtally_launcher_interruption(launcher); /* Too late to matter, so let it not end us. */
    restore_disposition(launcher, SIGCHLD);
    restore_disposition(launcher, SIGPIPE);
    restore_disposition(launcher, SIGXFSZ);
    pthread_sigmask(SIG_SETMASK, &launcher->original_mask, NULL);
    gtally_environment_release(&launcher->environment);
    free(launcher->inherited.items);
    free(launcher);
}

char *const *gtally_launcher_environment(const gtally_launcher *launcher)
{
    return launcher->environment.entries.items;
}

void gtally_launcher_keep_input(gtally_launcher *launcher)
{
    launcher->inputs.are_repeated = true;
}

gtally_status gtally_launcher_end_input(gtally_launcher *launcher, gtally_error *error)
{
    return gtally_inputs_end(&launcher->inputs, error);
}

/* Runs between fork and exec, so it makes only async-signal-safe calls. */
static _Noreturn void become_program(const gtally_launcher *launcher,
                                     const gtally_launch_setting *setting, char *const *arguments,
                                     char *const *environment, int report)
{
    for (int number = 1; number < NSIG; number++)
        restore_disposition(launcher, number);
    gtally_inputs_connect(&launcher->inputs);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(setting->streams[stream], stream);
    if (setting->passed)
        fcntl(*setting->passed, F_SETFD, 0);
    if (setting->own_group)
        setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &launcher->original_mask, NULL);
    execvpe(arguments[0], arguments, environment);
    const int cause = errno;
    while (write(report, &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    _exit(EXEC_FAILED);
}

static gtally_status explain_exec_failure(const char *program, int cause, gtally_error *error)
{
    if (cause != ENOENT)
        return GTALLY_FAIL(error, GTALLY_ERROR_PERMISSION, "cannot run '%s': %s", program,
                           strerror(cause));
    const bool is_path = strchr(program, '/') != NULL;
    const char *reason = is_path ? "there is no such file" : "there is no such program on PATH";
    if (access(program, F_OK) == 0)
        reason = is_path ? "the interpreter that it names is missing"
                         : "it is not on PATH; write ./ before a program in this folder";
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "cannot run '%s': %s", program, reason);
}

gtally_status gtally_launcher_start(gtally_launcher *launcher, char *const *arguments,
                                    const gtally_environment *environment, pid_t *program,
                                    gtally_error *error)
{
    const gtally_launch_setting ours = {.streams = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}};
    const gtally_status status = gtally_inputs_begin(&launcher->inputs, arguments, error);
    if (status != GTALLY_OK)
        return status;
    return gtally_launcher_start_in(launcher, &ours, arguments, environment, program, error);
}

gtally_status gtally_launcher_start_in(gtally_launcher *launcher,
                                       const gtally_launch_setting *setting, char *const *arguments,
                                       const gtally_environment *environment, pid_t *program,
                                       gtally_error *error)
{
    const gtally_status status = hide_own_descriptors(launcher, error);
    if (status != GTALLY_OK)
        return status;

    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot make a pipe: %s", strerror(errno));
    *program = fork();
    if (*program == 0)
        become_program(launcher, setting, arguments, environment->entries.items, report[1]);
    int cause = errno;
    close(report[1]);
    const bool started =
        *program > 0 && TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) <= 0;
    close(report[0]);
    if (started)
        return GTALLY_OK;
    if (*program < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "cannot start a process: %s",
                           strerror(cause));
    waitpid(*program, NULL, 0);
    return explain_exec_failure(arguments[0], cause, error);
}

/* A terminal's keys signal the whole process group, and many programs take a second Ctrl-C as an
 * order to abort. */
static bool reached_program_too(const siginfo_t *request, pid_t program)
{
    return request->si_code == SI_KERNEL && request->si_signo != SIGHUP &&
           getpgid(program) == getpgrp();
}

/* Whether the wait was ended by a request to stop. */
static bool await_signal(gtally_launcher *launcher, uint64_t timeout_ns, siginfo_t *request)
{
    sigset_t awaited = launcher->stopping;
    sigaddset(&awaited, SIGCHLD);
    const struct timespec timeout = {.tv_sec = (time_t)(timeout_ns / GTALLY_NS_PER_S),
                                     .tv_nsec = (long)(timeout_ns % GTALLY_NS_PER_S)};
    const int number = sigtimedwait(&awaited, request, &timeout);
    const bool must_stop = number > 0 && number != SIGCHLD;
    if (must_stop && !launcher->interruption)
        launcher->interruption = number;
    return must_stop;
}

void gtally_launcher_pause(gtally_launcher *launcher, uint64_t timeout_ns)
{
    siginfo_t request;
    await_signal(launcher, timeout_ns, &request);
}

bool gtally_launcher_wait(gtally_launcher *launcher, pid_t program, uint64_t timeout_ns,
                          gtally_program_end *end)
{
    siginfo_t request;
    if (await_signal(launcher, timeout_ns, &request) && !reached_program_too(&request, program))
        kill(program, request.si_signo);

    int state = 0;
    const pid_t ended = waitpid(program, &state, WNOHANG);
    if (ended == 0)
        return false;
    end->signal = WIFSIGNALED(state) ? WTERMSIG(state) : 0;
    end->exit_status = end->signal ? SHELL_SIGNAL_BASE + end->signal : WEXITSTATUS(state);
    if (ended < 0) /* A library took the status from us, so success cannot be claimed. */
        end->exit_status = EXIT_FAILURE;
    return true;
}

int gtally_launcher_interruption(gtally_launcher *launcher)
{
    const struct timespec now = {0};
    for (int number; (number = sigtimedwait(&launcher->stopping, NULL, &now)) > 0;) {
        if (!launcher->interruption)
            launcher->interruption = number;
    }
    return launcher->interruption;
}
