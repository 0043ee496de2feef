/* take-steps STEP...: a program that does as its words say. One that starts with '-' is ignored.
 *
 *     GROUPS      a dispatch of so many groups, and a wait for it
 *     list        makes an instance, and lists its devices
 *     device      makes a device
 *     stay        sleeps for long enough to be seen from outside
 *     clear-env   drops the layer's variables
 *     close-all   closes every descriptor past the standard streams
 *     hold=FILE   writes "mine" there, and keeps it open under every free number
 *     touch=FILE
 *     fork        a child that stays, and ends
 *     abandon     leaves by a bare system call, with a dispatch done and another pending
 *     or a way to end, as end_by has them */
#include "workloads/work_vulkan.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static work_vk *vk;
static VkPipeline pipeline;

static void make_device(void)
{
    if (!vk)
        vk = work_vk_create(NULL);
}

static void dispatch(uint32_t groups)
{
    make_device();
    if (!pipeline)
        pipeline = work_vk_compute_pipeline(vk, "sum", 0);
    VkCommandBuffer commands = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    work_vk_dispatch(vk, commands, pipeline, groups, 2);
    work_vk_end(commands);
    work_vk_submit(vk->queue, 1, &commands);
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
}

static void list_devices(void)
{
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;
    uint32_t count = 0;
    WORK_VK_OK(vkCreateInstance(&info, NULL, &instance));
    WORK_VK_OK(vkEnumeratePhysicalDevices(instance, &count, NULL));
}

static void stay(void)
{
    usleep(600000);
}

static void clear_environment(void)
{
    unsetenv("GPUTALLY_ENABLE");
    unsetenv("VK_LOADER_LAYERS_ENABLE");
}

static void close_all(void)
{
    closefrom(STDERR_FILENO + 1);
}

static void fork_and_stay(void)
{
    if (fork() == 0) {
        stay();
        _exit(EXIT_SUCCESS);
    }
    wait(NULL);
}

static void hold(const char *path)
{
    const int file = open(path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    dprintf(file, "mine");
    for (int copy = file; copy >= 0 && copy < 900;)
        copy = dup(file);
}

static void touch(const char *path)
{
    close(open(path, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR));
}

static void end_at_once(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_SUCCESS);
}

#define SAYS "sh", "-c", "echo \"$0 ${WORD-none}\"", "said"

/* Those that run a shell have it say what it was given. */
static void end_by(const char *way)
{
    char *const words[] = {SAYS, NULL};
    char *const variables[] = {"WORD=given", NULL};
    if (strcmp(way, "_exit") == 0)
        _exit(EXIT_SUCCESS);
    if (strcmp(way, "quick_exit") == 0)
        quick_exit(EXIT_SUCCESS);
    if (strcmp(way, "handler") == 0 && signal(SIGUSR1, end_at_once) != SIG_ERR)
        raise(SIGUSR1);
    if (strcmp(way, "daemon") == 0 && daemon(0, 0) == 0)
        _exit(EXIT_SUCCESS);
    if (strcmp(way, "execvp") == 0)
        execvp("sh", words);
    if (strcmp(way, "execve") == 0)
        execve("/bin/sh", words, variables);
    if (strcmp(way, "execlp") == 0)
        execlp("sh", SAYS, NULL);
    if (strcmp(way, "execle") == 0)
        execle("/bin/sh", SAYS, NULL, variables);
    if (strcmp(way, "failed-exec") == 0 && execl("/nonexistent", "nothing", NULL) != 0)
        return;
    fprintf(stderr, "take-steps: what is '%s'?\n", way);
    exit(EXIT_FAILURE);
}

/* The work waits for a value that nothing signals. */
static void end_with_work_pending(void)
{
    dispatch(1);
    VkCommandBuffer commands = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    work_vk_dispatch(vk, commands, pipeline, 1, 2);
    work_vk_end(commands);
    VkSemaphore never = work_vk_create_timeline(vk);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .pNext =
                                     &(VkTimelineSemaphoreSubmitInfo){
                                         .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                         .waitSemaphoreValueCount = 1,
                                         .pWaitSemaphoreValues = &(uint64_t){1}},
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &never,
                                 .pWaitDstStageMask =
                                     &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    WORK_VK_OK(vkQueueSubmit(vk->queue, 1, &submit, VK_NULL_HANDLE));
    syscall(SYS_exit_group, EXIT_SUCCESS);
}

static void take(const char *step)
{
    static const struct {
        const char *name;
        void (*take)(void);
    } steps[] = {{"list", list_devices},
                 {"device", make_device},
                 {"stay", stay},
                 {"clear-env", clear_environment},
                 {"close-all", close_all},
                 {"fork", fork_and_stay},
                 {"abandon", end_with_work_pending}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        if (strcmp(step, steps[i].name) == 0) {
            steps[i].take();
            return;
        }
    }
    if (isdigit((unsigned char)*step))
        dispatch((uint32_t)strtoul(step, NULL, 10));
    else if (strncmp(step, "hold=", strlen("hold=")) == 0)
        hold(step + strlen("hold="));
    else if (strncmp(step, "touch=", strlen("touch=")) == 0)
        touch(step + strlen("touch="));
    else if (*step != '-')
        end_by(step);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        take(argv[i]);
    if (vk)
        work_vk_destroy(vk);
    return EXIT_SUCCESS;
}
