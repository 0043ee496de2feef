/* With no arguments, a program to capture: three submits, of 1, 2 and 3 workgroups, and a poll of a
 * semaphore. With a replayer's, it does the same in the way that gfxrecon-replay of SDK 1.4.357
 * would: it needs no window system only if told so, adds work of its own, and does not wait for the
 * poll. */
#include "workloads/work_vulkan.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OWN_GROUPS = 100, POLLED_VALUE = 7, SUBMIT_BEGINS = 1, SUBMIT_ENDS = 2 };

typedef void callback(void *user_data);

typedef struct event_plugin {
    uint32_t abi_version, struct_size;
    void (*destroy)(struct event_plugin *self);
    int (*on_event)(struct event_plugin *self, const uint32_t *event);
} event_plugin;

static callback *begin_injection, *end_injection;
static event_plugin *plugin;
static work_vk *vk;

__attribute__((visibility("default"))) void SetInjectedCommandCallbacks(callback *begin,
                                                                        callback *end, void *data);

void SetInjectedCommandCallbacks(callback *begin, callback *end, void *data)
{
    (void)data;
    begin_injection = begin;
    end_injection = end;
}

static void call(callback *function)
{
    if (function)
        function(NULL);
}

static void tell_plugin(uint32_t type)
{
    const uint32_t event[12] = {1, sizeof event, type};
    if (plugin)
        plugin->on_event(plugin, event);
}

static const char *option(char **words, const char *name)
{
    while (*words && strcmp(*words, name) != 0)
        words++;
    return *words && words[1] ? words[1] : "";
}

static void load_plugin(const char *path)
{
    void *library = *path ? dlopen(path, RTLD_NOW) : NULL;
    event_plugin *(*create)(const void *) =
        library ? (__typeof__(create))dlsym(library, "gfxrCreateReplayPluginV1") : NULL;
    plugin = create ? create((const uint32_t[4]){1, 16}) : NULL;
}

static void dispatch(VkCommandBuffer commands, VkPipeline pipeline, uint32_t groups)
{
    work_vk_dispatch(vk, commands, pipeline, groups, 1);
    work_vk_barrier(commands);
}

/* It marks all that it does to replace addresses, but for some of the submits. */
static void add_own_work(VkCommandBuffer commands)
{
    call(begin_injection);
    VkPipeline pipeline = work_vk_compute_pipeline(vk, "replayer", 1);
    VkCommandBuffer own = work_vk_begin(vk, NULL, 0);
    dispatch(commands, pipeline, OWN_GROUPS);
    dispatch(own, pipeline, OWN_GROUPS);
    work_vk_run(vk, own);
    call(end_injection);
}

/* It marks nothing of this. */
static void upload(void)
{
    VkCommandBuffer own = work_vk_begin(vk, NULL, 0);
    vkCmdFillBuffer(own, vk->sums->handle, 0, VK_WHOLE_SIZE, 0);
    work_vk_run(vk, own);
}

static void *signal_semaphore(void *semaphore)
{
    const VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, semaphore,
                                        POLLED_VALUE};
    WORK_VK_OK(vkSignalSemaphore(vk->device, &info));
    return NULL;
}

static void *signal_late(void *semaphore)
{
    usleep(50000);
    return signal_semaphore(semaphore);
}

static uint64_t poll_once(bool is_late)
{
    VkSemaphore semaphore = work_vk_create_timeline(vk);
    pthread_t thread;
    const bool has_thread = is_late && pthread_create(&thread, NULL, signal_late, semaphore) == 0;
    if (!has_thread)
        signal_semaphore(semaphore);
    uint64_t value = 0;
    WORK_VK_OK(vkGetSemaphoreCounterValue(vk->device, semaphore, &value));
    if (has_thread)
        pthread_join(thread, NULL);
    return value;
}

int main(int argc, char **argv)
{
    const bool replays = argc > 1;
    if (replays && strcmp(argv[1], "--help") == 0)
        return printf("[--swapchain <mode>] %s\n",
                      getenv("NO_EVENT_PLUGINS") ? "" : "[--replay-event-plugin-path <path>]") < 0;
    if (replays && strcmp(option(argv, "--swapchain"), "offscreen") != 0)
        abort();
    load_plugin(option(argv, "--replay-event-plugin-path"));

    vk = work_vk_create(NULL);
    VkPipeline program = work_vk_compute_pipeline(vk, "program", 0);
    for (uint32_t groups = 1; groups <= 3; groups++) {
        VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
        if (replays)
            add_own_work(commands);
        if (plugin)
            upload();
        dispatch(commands, program, groups);
        tell_plugin(SUBMIT_BEGINS);
        work_vk_run(vk, commands);
        tell_plugin(SUBMIT_ENDS);
    }
    fprintf(stderr, "the poll gave %d\n", (int)poll_once(replays));
    work_vk_destroy(vk);
    return 0;
}
