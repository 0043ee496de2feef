/* A CUDA program for the stand-in driver. Each argument names a step. */
#include "nvidia/stand_in/stand_in.h"
#include "nvidia/stand_in/work.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of scale<float>(float*) and scale<double>(double*), and of a kernel with C linkage. */
static const stand_in_work floats = {"_Z5scaleIfEvPT_",  100, 128, 32, 19 << 10,
                                     .duration_ns = 3000};
static const stand_in_work doubles = {"_Z5scaleIdEvPT_", 10, 96, 168, .duration_ns = 7000};
static const stand_in_work plain = {"add", 1, 32, 16, .duration_ns = 1000};

static void launch(stand_in_work work, int count)
{
    while (count--)
        stand_in_call("cuLaunchKernel", &work, 1);
}

static void kernels(void)
{
    stand_in_call("cuMemcpyHtoD_v2", &(stand_in_work){.bytes = 5ULL << 30, .duration_ns = 500}, 1);
    stand_in_call("cuMemsetD8Async",
                  &(stand_in_work){.bytes = 64, .is_fill = true, .duration_ns = 200}, 1);
    stand_in_call("cuLaunchHostFunc", NULL, 0);
    launch(floats, 4);
    launch(doubles, 1);
}

static void add(void)
{
    launch(plain, 1);
}

static void many(void)
{
    launch(plain, 20000);
}

static void overlap(void)
{
    stand_in_work early = doubles;
    early.overlap_ns = 2000;
    launch(floats, 1);
    launch(early, 1);
}

static void graph(void)
{
    stand_in_work nodes[] = {floats, plain, plain};
    nodes[1].stream = 1;
    stand_in_call("cuStreamBeginCapture_v2", NULL, 0);
    for (size_t i = 0; i < 3; i++)
        stand_in_call("cuLaunchKernel", nodes, 0);
    stand_in_call("cuStreamEndCapture", NULL, 0);
    for (int i = 0; i < 2; i++)
        stand_in_call("cuGraphLaunch_ptsz", nodes, 3);
}

static void from_gpu(void)
{
    stand_in_call("the GPU", &plain, 1);
}

static void endless(void)
{
    launch((stand_in_work){"spin", 1, 32, 16, .duration_ns = 0}, 1);
}

static void reset(void)
{
    stand_in_destroy_context();
    stand_in_start();
}

/* The child takes the steps that follow, and the parent then takes them too. */
static void fork_first(void)
{
    if (fork() != 0)
        wait(NULL);
}

static void fork_idle_child(void)
{
    if (fork() == 0)
        exit(0);
    wait(NULL);
}

static void leave(void)
{
    _exit(0);
}

static void die(void)
{
    raise(SIGKILL);
}

/* As a pool ends its workers. */
static void terminate(void)
{
    raise(SIGTERM);
    pause();
}

static int own_records;

static void lend(uint8_t **buffer, size_t *bytes, size_t *most_records)
{
    static _Alignas(8) uint8_t own[1 << 16];
    *buffer = own;
    *bytes = sizeof own;
}

static void count_records(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                          size_t used_bytes)
{
    uint8_t *own;
    lend(&own, &bytes, NULL);
    if (buffer != own)
        abort();
    for (CUpti_Activity *record = NULL; !cuptiActivityGetNextRecord(buffer, used_bytes, &record);)
        own_records++;
}

/* As PyTorch's, which is linked to CUPTI. */
static void linked_profiler(void)
{
    cuptiActivityRegisterCallbacks(lend, count_records);
    cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
}

static void print_records(void)
{
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    printf("own records: %d\n", own_records);
}

static void ignore(void *data, unsigned domain, uint32_t id, const void *details)
{
}

/* As JAX's, which looks each function up. */
static void loaded_profiler(void)
{
    __typeof__(cuptiSubscribe) *subscribe = dlsym(RTLD_DEFAULT, "cuptiSubscribe");
    printf("subscribed: %u\n", subscribe(&(CUpti_SubscriberHandle){NULL}, ignore, NULL));
}

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {
    {"start", stand_in_start},
    {"kernels", kernels},
    {"add", add},
    {"many", many},
    {"overlap", overlap},
    {"graph", graph},
    {"from-gpu", from_gpu},
    {"endless", endless},
    {"reset", reset},
    {"fork", fork_first},
    {"idle-child", fork_idle_child},
    {"_exit", leave},
    {"kill", die},
    {"terminate", terminate},
    {"linked-profiler", linked_profiler},
    {"print-records", print_records},
    {"loaded-profiler", loaded_profiler},
};

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        size_t step = 0;
        while (strcmp(steps[step].name, argv[i]) != 0)
            if (++step == sizeof steps / sizeof *steps)
                return 2;
        steps[step].take();
    }
    return 0;
}
