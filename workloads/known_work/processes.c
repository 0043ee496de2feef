/* How processes end, and make others. */
#include "workloads/known_work/scenario.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Dispatches of 1, 2 and 3 groups, and then `pause` ms of nothing. */
static void work_and_linger(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    for (uint32_t groups = 1; groups <= 3; groups++)
        run_dispatch(vk, sum, groups);
    print_checksum(vk);
    sleep_ms(number_word("pause", 0));
}

static void exit_undestroyed(work_vk *vk)
{
    work_and_linger(vk);
    exit((int)number_word("status", 0));
}

static void exit_at_once(work_vk *vk)
{
    work_and_linger(vk);
    _exit((int)number_word("status", 0));
}

static void killed(work_vk *vk)
{
    work_and_linger(vk);
    raise(SIGKILL);
}

/* Runs `body` in a child, between the parent's dispatches of 10 and 20 groups. */
static void work_around_child(work_vk *vk, void (*body)(void))
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "parent", 0);
    run_dispatch(vk, sum, 10);
    const pid_t child = fork();
    if (child == 0) {
        body();
        _exit(EXIT_FAILURE);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        work_vk_require(VK_ERROR_UNKNOWN, "the child process");
    run_dispatch(vk, sum, 20);
}

static void become_dispatches(void)
{
    execl("/proc/self/exe", "known-work", "dispatches", NULL);
}

/* Exit handlers run here, with the parent's state and none of its threads. */
static void exit_normally(void)
{
    exit(EXIT_SUCCESS);
}

static void use_own_device(void)
{
    work_vk *vk = work_vk_create(NULL);
    run_dispatch(vk, work_vk_compute_pipeline(vk, "child", 1), 3);
    print_checksum(vk);
    work_vk_destroy(vk);
    _exit(EXIT_SUCCESS);
}

/* The child runs the scenario "dispatches". */
static void fork_exec(work_vk *vk)
{
    work_around_child(vk, become_dispatches);
}

/* The child exits or, with "device", makes a device of its own for a dispatch of 3 groups. */
static void fork_only(work_vk *vk)
{
    work_around_child(vk, has_word("device") ? use_own_device : exit_normally);
}

const scenario process_scenarios[] = {
    {"exit", exit_undestroyed, "[pause=0] [status=0] exit with nothing destroyed", NULL},
    {"_exit", exit_at_once, "[pause=0] [status=0] _exit, so no handler runs", NULL},
    {"sigkill", killed, "[pause=0] death by SIGKILL", NULL},
    {"fork-exec", fork_exec, "a child that runs another Vulkan program", NULL},
    {"fork", fork_only, "[device] a child that does not exec", NULL},
    {0}};
