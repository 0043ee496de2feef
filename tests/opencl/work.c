/* cl-work SCENE [COUNT]: OpenCL work whose answers are known. What it prints is what a layer could
 * change, so it must be the same with and without ours. */
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>
#include <CL/cl_icd.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MUST(call) must((call), #call)

enum { ITEMS = 4096, BYTES = ITEMS * sizeof(cl_uint), GROUP = 64, THREADS = 4 };

static const char *source =
    "kernel void add(global uint *a) { a[get_global_id(0)] += STEP; }\n"
    "kernel void spin(global uint *a) {\n"
    "    uint x = a[0];\n"
    "    for (int i = 0; i < 3000000; i++) x = x * 1664525 + (x >> 7);\n"
    "    a[1] = x;\n"
    "}\n"
    "kernel void share(global uint *a, local uint *given) {\n"
    "    given[get_local_id(0)] = a[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    a[get_global_id(0)] = given[0];\n"
    "}\n"
    "__attribute__((reqd_work_group_size(8, 2, 1))) kernel void fixed(global uint *a) {}\n";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_mem buffer;
static cl_kernel add;
static long count = 1;

static void must(cl_int result, const char *call)
{
    if (result == CL_SUCCESS)
        return;
    fprintf(stderr, "cl-work: %s gave %d\n", call, result);
    exit(1);
}

static unsigned long long now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (unsigned long long)now.tv_sec * 1000000000 + (unsigned long long)now.tv_nsec;
}

static cl_program build(const char *options)
{
    cl_program made = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    MUST(clBuildProgram(made, 1, &device, options, NULL, NULL));
    return made;
}

static cl_kernel kernel_of(cl_program from, const char *name)
{
    cl_kernel kernel = clCreateKernel(from, name, NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer));
    return kernel;
}

static cl_command_queue make_queue(cl_command_queue_properties properties)
{
    cl_int result;
    cl_command_queue made = clCreateCommandQueue(context, device, properties, &result);
    MUST(result);
    return made;
}

static void open_device(void)
{
    static cl_uint zeros[ITEMS];
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = make_queue(0);
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, zeros, NULL);
    program = build("-DSTEP=1");
    add = kernel_of(program, "add");
}

static void open_first(void)
{
    MUST(clGetPlatformIDs(1, &platform, NULL));
    MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    open_device();
}

static void launch(cl_command_queue on, cl_kernel kernel, size_t items, const cl_event *after,
                   cl_event *event)
{
    const size_t group = items < GROUP ? items : GROUP;
    MUST(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, &group, after != NULL, after, event));
}

static void print_first(void)
{
    cl_uint first;
    MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL));
    printf("first %u\n", first);
}

static void kernels(void)
{
    open_first();
    for (int i = 0; i < 3; i++)
        launch(queue, add, ITEMS, NULL, NULL);
    launch(queue, kernel_of(build("-D STEP=2"), "add"), GROUP, NULL, NULL);
    cl_kernel share = kernel_of(program, "share");
    for (size_t bytes = 1024; bytes >= 256; bytes /= 4) {
        MUST(clSetKernelArg(share, 1, bytes, NULL));
        launch(queue, share, 2 * (size_t)GROUP, NULL, NULL);
    }
    MUST(clEnqueueNDRangeKernel(queue, kernel_of(program, "fixed"), 2, NULL, (size_t[]){32, 6},
                                (size_t[]){8, 2}, 0, NULL, NULL));
    MUST(clEnqueueNDRangeKernel(queue, kernel_of(program, "spin"), 1, NULL, (size_t[]){3}, NULL, 0,
                                NULL, NULL));
    print_first();
}

static void transfers(void)
{
    static char host[BYTES];
    static const size_t origin[3];
    open_first();
    cl_mem other = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 32, .image_height = 32};
    cl_mem image =
        clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, NULL, NULL);
    MUST(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 1000, host, 0, NULL, NULL));
    MUST(clEnqueueFillBuffer(queue, other, host, 4, 0, 2000, 0, NULL, NULL));
    MUST(clEnqueueCopyBuffer(queue, buffer, other, 0, 0, 3000, 0, NULL, NULL));
    MUST(clEnqueueCopyBufferRect(queue, buffer, other, origin, origin, (size_t[]){10, 5, 2}, 0, 0,
                                 0, 0, 0, NULL, NULL));
    MUST(clEnqueueFillImage(queue, image, host, origin, (size_t[]){32, 32, 1}, 0, NULL, NULL));
    MUST(clEnqueueCopyImageToBuffer(queue, image, other, origin, (size_t[]){8, 4, 1}, 0, 0, NULL,
                                    NULL));
    MUST(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    void *mapped =
        clEnqueueMapBuffer(queue, other, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL);
    MUST(clEnqueueUnmapMemObject(queue, other, mapped, 0, NULL, NULL));
    MUST(clEnqueueReadImage(queue, image, CL_TRUE, origin, (size_t[]){2, 3, 1}, 0, 0, host, 0, NULL,
                            NULL));
}

/* Prints the driver's own duration, and the host's clock around it. */
static void times(void)
{
    open_first();
    cl_command_queue profiled = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_kernel spin = kernel_of(program, "spin");
    cl_event event;
    cl_ulong start, end;
    const unsigned long long before_ns = now_ns();
    launch(profiled, spin, 1, NULL, &event);
    MUST(clWaitForEvents(1, &event));
    const unsigned long long after_ns = now_ns();
    MUST(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    MUST(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    printf("{\"before\": %llu, \"after\": %llu, \"duration\": %llu}\n", before_ns, after_ns,
           (unsigned long long)(end - start));
}

static void print_queue(cl_command_queue shown)
{
    cl_command_queue_properties flags = 0;
    cl_queue_properties list[8] = {0};
    size_t size = 0;
    cl_event event;
    cl_ulong time;
    MUST(clGetCommandQueueInfo(shown, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    const cl_int listed =
        clGetCommandQueueInfo(shown, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
    launch(shown, add, GROUP, NULL, &event);
    MUST(clFinish(shown));
    MUST(clReleaseCommandQueue(shown));
    printf("flags %d, list %d of %zu: %d %d, profiling %d\n", (int)flags, listed, size,
           (int)list[0], (int)list[1],
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    MUST(clReleaseEvent(event));
}

static void print_references(cl_event event)
{
    cl_uint counts[3];
    MUST(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof *counts, &counts[0], NULL));
    MUST(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof *counts, &counts[1], NULL));
    MUST(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof *counts, &counts[2], NULL));
    printf("references %u %u %u\n", counts[0], counts[1], counts[2]);
}

static void sees(void)
{
    open_first();
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event event;
    launch(queue, add, GROUP, &gate, &event);
    launch(queue, add, GROUP, NULL, NULL);
    print_references(event);
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clFinish(queue));
    usleep(200000); /* PoCL lets go of a command a little after it has ended */
    print_references(event);

    print_queue(make_queue(0));
    print_queue(make_queue(CL_QUEUE_PROFILING_ENABLE));
    print_queue(clCreateCommandQueueWithProperties(context, device, NULL, NULL));
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                        0};
    print_queue(clCreateCommandQueueWithProperties(context, device, list, NULL));

    const size_t items = GROUP;
    cl_int result = 0;
    clCreateCommandQueue(context, device, 1U << 20, &result);
    printf("errors %d", result);
    clCreateCommandQueue(context, NULL, 0, &result);
    printf(" %d", result);
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, BYTES, 1, 0, NULL, NULL, &result);
    printf(" %d", result);
    printf(" %d", clEnqueueNDRangeKernel(queue, add, 9, NULL, &items, NULL, 0, NULL, NULL));
    printf(" %d", clEnqueueNDRangeKernel(NULL, add, 1, NULL, &items, NULL, 0, NULL, NULL));
    printf(" %d\n", clEnqueueCopyBufferRect(queue, buffer, buffer, NULL, NULL, NULL, 0, 0, 0, 0, 0,
                                            NULL, NULL));
    print_first();
}

/* The first command ends last. */
static void out_of_order(void)
{
    open_first();
    cl_command_queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event last;
    launch(loose, add, GROUP, &gate, NULL);
    for (int i = 0; i < 8; i++) {
        buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
        launch(loose, kernel_of(program, "spin"), 1, NULL, &last);
    }
    MUST(clWaitForEvents(1, &last));
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clFinish(loose));
}

static void *launch_many(void *shared)
{
    cl_command_queue own = make_queue(0);
    cl_kernel kernel = kernel_of(program, "add");
    for (int i = 0; i < 250; i++) {
        launch(shared, kernel, GROUP, NULL, NULL);
        launch(own, kernel, GROUP, NULL, NULL);
        if (i % 50 == 49)
            MUST(clFinish(i % 100 == 49 ? own : shared));
    }
    return NULL;
}

static void threads(void)
{
    pthread_t all[THREADS];
    open_first();
    for (int i = 0; i < THREADS; i++)
        pthread_create(&all[i], NULL, launch_many, queue);
    for (int i = 0; i < THREADS; i++)
        pthread_join(all[i], NULL);
    MUST(clFinish(queue));
}

static void devices(void)
{
    cl_platform_id platforms[4];
    cl_uint platform_count;
    MUST(clGetPlatformIDs(4, platforms, &platform_count));
    for (cl_uint i = 0; i < platform_count && i < 4; i++) {
        cl_device_id found[4];
        cl_uint found_count = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 4, found, &found_count);
        for (cl_uint j = 0; j < found_count && j < 4; j++) {
            device = found[j];
            open_device();
            launch(queue, add, GROUP, NULL, NULL);
            print_first();
        }
    }
}

static void command_buffer(void)
{
    open_first();
#define FETCH(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))
    cl_command_buffer_khr commands = FETCH(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
    MUST(FETCH(clCommandNDRangeKernelKHR)(commands, NULL, NULL, add, 1, NULL, (size_t[]){GROUP},
                                          NULL, 0, NULL, NULL, NULL));
    MUST(FETCH(clFinalizeCommandBufferKHR)(commands));
    MUST(FETCH(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    MUST(clFinish(queue));
    print_first();
}

/* A child that only exits, and one that is measured itself, while a command is pending. */
static void forks(void)
{
    open_first();
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(queue, add, GROUP, &gate, NULL);
    if (fork() == 0)
        _exit(0);
    wait(NULL);
    if (fork() == 0) {
        execl("/proc/self/exe", "cl-work", "launches", "2", NULL);
        _exit(1);
    }
    wait(NULL);
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clFinish(queue));
}

static void cancelled(void)
{
    open_first();
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event event;
    launch(queue, add, GROUP, NULL, NULL);
    MUST(clFinish(queue));
    launch(queue, add, GROUP, &gate, &event);
    MUST(clSetUserEventStatus(gate, -1));
    printf("wait %d\n", clWaitForEvents(1, &event));
}

static void no_finish(void)
{
    open_first();
    cl_kernel spin = kernel_of(program, "spin");
    launch(queue, spin, 1, NULL, NULL);
    MUST(clFinish(queue)); /* PoCL itself crashes if it is compiling at the exit */
    launch(queue, spin, 1, NULL, NULL);
    MUST(clFlush(queue));
}

static void stuck(void)
{
    open_first();
    launch(queue, add, GROUP, NULL, NULL);
    MUST(clFinish(queue));
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(queue, add, GROUP, &gate, NULL);
}

static void killed(void)
{
    stuck();
    raise(SIGKILL);
}

/* COUNT tiny kernels. It says their rate, and its peak of memory, on stderr. */
static void launches(void)
{
    open_first();
    launch(queue, add, GROUP, NULL, NULL);
    MUST(clFinish(queue));
    const unsigned long long start_ns = now_ns();
    for (long i = 1; i < count; i++) {
        launch(queue, add, GROUP, NULL, NULL);
        if (i % 1000 == 0)
            MUST(clFinish(queue));
    }
    MUST(clFinish(queue));
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    fprintf(stderr, "%.0f launches/s, %ld KiB\n",
            1e9 * (double)count / (double)(now_ns() - start_ns), usage.ru_maxrss);
}

/* As PyOpenCL builds with an empty cache. COUNT work-items, in groups of the driver's choice. */
static void generated(void)
{
    static char text[1024];
    snprintf(text, sizeof text, "%s\n\n__constant int pyopencl_defeat_cache_%d = 0;",
             "kernel void add(global uint *a) { a[get_global_id(0)] += STEP; }", (int)getpid());
    open_first();
    source = text;
    cl_kernel kernel =
        kernel_of(build("-DSTEP=1 -DTYPE=float -DFAST -DKEY=\"secret\" -DF(x)=secret "
                        "-DG=x*secret -DAT=/secret -DTOKEN=secret0123456789abcdef"),
                  "add");
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){(size_t)count}, NULL, 0, NULL,
                                NULL));
    MUST(clFinish(queue));
}

/* Long enough for the command's watch to see it. */
static void stays(void)
{
    launches();
    usleep(500000);
}

/* As with a loader that knows no layers. */
static void unlayered(void)
{
    unsetenv("OPENCL_LAYERS");
    stays();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenes[] = {{"kernels", kernels},
                  {"transfers", transfers},
                  {"times", times},
                  {"sees", sees},
                  {"out-of-order", out_of_order},
                  {"threads", threads},
                  {"devices", devices},
                  {"command-buffer", command_buffer},
                  {"forks", forks},
                  {"cancelled", cancelled},
                  {"no-finish", no_finish},
                  {"stuck", stuck},
                  {"killed", killed},
                  {"launches", launches},
                  {"stays", stays},
                  {"generated", generated},
                  {"unlayered", unlayered}};
    if (argc > 2)
        count = strtol(argv[2], NULL, 10);
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].run();
            return 0;
        }
    }
    fputs("usage: cl-work SCENE [COUNT]\n", stderr);
    return 2;
}
