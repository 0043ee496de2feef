#include "event_sink/termination.h"

#include "event_sink/rounds.h"
#include "in_program/imports.h"

#include <signal.h>
#include <unistd.h>

static gtally_process *_Atomic guarded;
static _Atomic pid_t owner; /* children inherit the handler */

static sighandler_t current_handler(void)
{
    struct sigaction action = {0};
    sigaction(SIGTERM, NULL, &action);
    return action.sa_handler;
}

static void terminate(int number)
{
    /* A later handler may pass the signal on to the one that it replaced, but not to a default. */
    if (current_handler() != terminate)
        return;
    if (getpid() == owner) {
        gtally_process *process = guarded;
        const gtally_process_part *layer = process->parts[GTALLY_LAYER_PART];
        gtally_rounds_catch_up(process);
        if (layer)
            layer->drain(process);
    }
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}

static struct sigaction our_action(void)
{
    struct sigaction action = {.sa_handler = terminate, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigfillset(&action.sa_mask);
    return action;
}

/* Ours stands for the default both ways. SDL takes the signal only if nobody has, and LLVM's
 * handler puts the default back and raises the signal again. */
static int hook_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    const struct sigaction ours = our_action();
    const bool is_default =
        number == SIGTERM && action && action->sa_handler == SIG_DFL && getpid() == owner;
    const int result = sigaction(number, is_default ? &ours : action, old);
    if (result == 0 && old && old->sa_handler == terminate)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    return result;
}

static sighandler_t hook_signal(int number, sighandler_t handler)
{
    struct sigaction old;
    if (number == SIGTERM && handler == SIG_DFL)
        return hook_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &old) == 0
                   ? old.sa_handler
                   : SIG_ERR;
    old.sa_handler = signal(number, handler);
    return old.sa_handler == terminate ? SIG_DFL : old.sa_handler;
}

void gtally_termination_guard(gtally_process *process)
{
    static const gtally_import_hook hooks[] = {
        {"sigaction", (gtally_any_function)hook_sigaction},
        {"signal", (gtally_any_function)hook_signal},
        {0},
    };
    /* For the first process of a container, the default is to ignore it. */
    if (getpid() == 1)
        return;
    guarded = process;
    owner = getpid();
    gtally_imports_hook("*", hooks);
    const struct sigaction ours = our_action();
    struct sigaction replaced;
    if (current_handler() == SIG_DFL && sigaction(SIGTERM, &ours, &replaced) == 0 &&
        replaced.sa_handler != SIG_DFL)
        sigaction(SIGTERM, &replaced, NULL); /* another thread has just set it */
}
