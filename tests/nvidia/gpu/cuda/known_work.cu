// CUDA work with known answers, and the ways in which programs misbehave. The argument names one.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cupti_activity.h>
#include <nvtx3/nvToolsExt.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#define CHECK(call) \
    if (const int result = (call)) { \
        fprintf(stderr, "%s gave %d\n", #call, result); \
        exit(1); \
    }

__global__ void copy(const float4 *from, float4 *to)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    to[i] = from[i];
}

__global__ void chain(unsigned *next, unsigned mask)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    next[i] = (i * 1664525U + 1013904223U) & mask;
}

__global__ void chase(unsigned *next)
{
    unsigned at = blockIdx.x * 7919U;
    for (int i = 0; i < 20000; i++)
        at = next[at];
    if (at == ~0U)
        next[0] = at;
}

template <int Kib> __global__ void share(float *data)
{
    __shared__ float tile[Kib * 256];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[blockIdx.x * blockDim.x + threadIdx.x] = tile[(threadIdx.x + 1) % blockDim.x];
}

__global__ void add_one(float *data) { data[threadIdx.x] += 1; }

static constexpr size_t gibibyte = size_t{1} << 30;
static float *first, *second;

static void allocate()
{
    CHECK(cudaMalloc(&first, gibibyte));
    CHECK(cudaMalloc(&second, gibibyte));
    CHECK(cudaMemset(first, 0, gibibyte));
}

static void print_sum()
{
    float sum;
    CHECK(cudaMemcpy(&sum, first, sizeof sum, cudaMemcpyDeviceToHost));
    printf("%.0f\n", sum);
    fflush(stdout);
}

static void add(long count, cudaStream_t stream = nullptr)
{
    while (count--)
        add_one<<<1, 32, 0, stream>>>(first);
}

static void kernels()
{
    allocate();
    nvtxRangePushA("copying");
    copy<<<gibibyte / 16 / 256, 256>>>((float4 *)first, (float4 *)second);
    nvtxRangePop();
    chain<<<gibibyte / 4 / 256, 256>>>((unsigned *)second, gibibyte / 4 - 1);
    chase<<<132, 1>>>((unsigned *)second);
    share<19><<<1000, 128>>>(first);
    share<40><<<1000, 128>>>(first);
    add(3);
    print_sum();
}

static cudaGraphExec_t make_graph(cudaStream_t stream, long kernels)
{
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    add(kernels, stream);
    usleep(600000); // so that the tool collects during the capture
    CHECK(cudaMemsetAsync(second, 0, 4096, stream));
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&instance, graph));
    return instance;
}

static void graphs()
{
    allocate();
    add(1);
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    const cudaGraphExec_t graph = make_graph(stream, 5);
    for (int i = 0; i < 4; i++)
        CHECK(cudaGraphLaunch(graph, stream));
    print_sum();
}

// A tenth are launched one by one, and the rest in graphs of a thousand.
static void many(long count)
{
    allocate();
    add(count / 10);
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    const cudaGraphExec_t graph = make_graph(stream, 1000);
    for (long left = count - count / 10; left > 0; left -= 1000)
        CHECK(cudaGraphLaunch(graph, stream));
    CHECK(cudaDeviceSynchronize());
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss / 1024);
}

static void threads()
{
    allocate();
    std::thread all[4];
    for (int i = 0; i < 4; i++)
        all[i] = std::thread([i] {
            nvtxRangePushA(i % 2 ? "odd" : "even");
            add(1000 * (i + 1));
            nvtxRangePop();
        });
    for (std::thread &each : all)
        each.join();
    print_sum();
}

static void forks()
{
    nvtxRangePushA("before");
    for (int i = 0; i < 2; i++) {
        if (fork() == 0) {
            if (i == 0)
                allocate(), add(7), print_sum();
            _exit(0);
        }
        wait(nullptr);
        if (i == 0)
            allocate(), add(10);
    }
    print_sum();
}

static void reset()
{
    for (int i = 0; i < 2; i++) {
        allocate(), add(5), print_sum();
        CHECK(cudaDeviceReset());
    }
}

static int own_kernels;

static void start_own_profiler()
{
    CHECK(cuptiActivityRegisterCallbacks(
        [](uint8_t **buffer, size_t *bytes, size_t *most) {
            *buffer = (uint8_t *)malloc(*bytes = 1 << 20), *most = 0;
        },
        [](CUcontext, uint32_t, uint8_t *buffer, size_t, size_t used) {
            for (CUpti_Activity *each = nullptr; !cuptiActivityGetNextRecord(buffer, used, &each);)
                own_kernels++;
            free(buffer);
        }));
    CHECK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
}

static void own_profiler(bool is_early)
{
    if (is_early)
        start_own_profiler();
    allocate(), add(5);
    if (!is_early)
        start_own_profiler();
    add(20), print_sum();
    CHECK(cuptiActivityFlushAll(1));
    printf("own profiler: %d\n", own_kernels);
}

int main(int argc, char **argv)
{
    static long count;
    const struct {
        const char *name;
        void (*run)();
    } scenarios[] = {
        {"kernels", kernels},
        {"graphs", graphs},
        {"threads", threads},
        {"forks", forks},
        {"reset", reset},
        {"many", [] { many(count); }},
        {"no-wait", [] { allocate(), chase<<<132, 1>>>((unsigned *)first), add(3); }},
        {"killed", [] { allocate(), add(100), raise(SIGKILL); }},
        {"killed-idle", [] { allocate(), add(100), print_sum(), sleep(1), raise(SIGKILL); }},
        {"early-profiler", [] { own_profiler(true); }},
        {"late-profiler", [] { own_profiler(false); }},
    };
    count = argc > 2 ? atol(argv[2]) : 0;
    for (const auto &each : scenarios)
        if (argc > 1 && strcmp(argv[1], each.name) == 0)
            return each.run(), 0;
    return 2;
}
