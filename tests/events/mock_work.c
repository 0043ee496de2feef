/* A program of the made-up API of mock.c. Each argument is a step, VERB:TEXT:NUMBER:NUMBER.
 *
 *     kernel:NAME/QUALIFIER...:NS:COUNT   labelled: the same, each in a label of its own
 *     graph:NAME:NODES   copy:FAULT:BYTES   push:TEXT   pop   mark:TEXT   frame   open
 *     warn:TEXT   fail:TEXT   stick: later work never finishes   shuffle: it is reported in any
 * order
 *
 * The rest are the program's own:
 *
 *     use:PLUGIN   sleep::MS   touch:FILE   absent:FILE   peak   threads::COUNT for the next step
 *     vulkan: one fill   fork: the child takes the steps up to `join`   _exit   exec:PROGRAM   kill
 *     terminate: raises SIGTERM   handle: takes that signal if nobody has, as SDL does
 *     chain: takes it as a library that is loaded later, and passes it on to any earlier handler
 *     reraise: takes it, to put the default back and raise it again, as LLVM does
 *     later: the rest are taken in an exit handler that was added first of all */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum { MOST_THREADS = 16 };

typedef struct step {
    const char *verb, *text;
    uint64_t first, second;
} step;

static void (*take_step)(const char *verb, const char *text, uint64_t first, uint64_t second);
static char **later_words;

static void use(const char *plugin)
{
    char list[4096], ending[64], *rest = list;
    snprintf(list, sizeof list, "%s", getenv("MOCK_LAYERS") ? getenv("MOCK_LAYERS") : "");
    snprintf(ending, sizeof ending, "/%s.so", plugin);
    for (const char *path; (path = strsep(&rest, ":"));) {
        void *library = strstr(path, ending) ? dlopen(path, RTLD_NOW) : NULL;
        if (library)
            *(void **)&take_step = dlsym(library, "mock_step");
    }
}

static void fill_with_vulkan(void)
{
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkCommandPool pool;
    VkCommandBuffer commands;
    if (vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO},
                         NULL, &instance) ||
        vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical) < 0)
        exit(1);
    const VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueCount = 1, .pQueuePriorities = &(float){1}};
    vkCreateDevice(physical,
                   &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues},
                   NULL, &device);
    vkGetDeviceQueue(device, 0, 0, &queue);
    vkCreateBuffer(device,
                   &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 4096,
                                         .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT},
                   NULL, &buffer);
    vkAllocateMemory(
        device,
        &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = 1 << 16},
        NULL, &memory);
    vkBindBufferMemory(device, buffer, memory, 0);
    vkCreateCommandPool(
        device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
        NULL, &pool);
    vkAllocateCommandBuffers(
        device,
        &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = pool, .commandBufferCount = 1},
        &commands);
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){
                                       .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    vkCmdFillBuffer(commands, buffer, 0, VK_WHOLE_SIZE, 1);
    vkEndCommandBuffer(commands);
    vkQueueSubmit(queue, 1,
                  &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                  .pCommandBuffers = &commands},
                  VK_NULL_HANDLE);
    vkQueueWaitIdle(queue);
}

static step parse(char *word)
{
    const char *parts[4];
    for (size_t i = 0; i < 4; i++)
        parts[i] = word ? strsep(&word, ":") : "";
    return (step){parts[0], parts[1], strtoull(parts[2], NULL, 10), strtoull(parts[3], NULL, 10)};
}

static void *hand_over(void *address)
{
    const step *each = address;
    if (take_step)
        take_step(each->verb, each->text, each->first, each->second);
    return NULL;
}

static void take_on_threads(step each, uint64_t count)
{
    pthread_t threads[MOST_THREADS];
    for (uint64_t i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, hand_over, &each);
    for (uint64_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void print_peak(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
}

static struct sigaction earlier;

static void pass_on(int number)
{
    if (earlier.sa_handler != SIG_DFL)
        earlier.sa_handler(number);
}

static void take_unhandled_termination(void)
{
    sigaction(SIGTERM, NULL, &earlier);
    if (earlier.sa_handler == SIG_DFL)
        signal(SIGTERM, pass_on);
}

static void raise_again(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void chain_termination(void)
{
    __typeof__(&sigaction) unhooked;
    *(void **)&unhooked = dlsym(RTLD_DEFAULT, "sigaction");
    unhooked(SIGTERM, &(struct sigaction){.sa_handler = pass_on}, &earlier);
}

/* Gives the last word that this process is to pass over. */
static char **take_fork(char **words)
{
    if (fork() == 0)
        return words;
    wait(NULL);
    while (strcmp(*words, "join") != 0)
        words++;
    return words;
}

static void take_steps(char **words)
{
    for (; words && *words; words++) {
        step each = parse(*words);
        if (strcmp(each.verb, "use") == 0)
            use(each.text);
        else if (strcmp(each.verb, "sleep") == 0)
            usleep((useconds_t)(1000 * each.first));
        else if (strcmp(each.verb, "touch") == 0)
            fclose(fopen(each.text, "we"));
        else if (strcmp(each.verb, "absent") == 0 && access(each.text, F_OK) == 0)
            exit(3);
        else if (strcmp(each.verb, "peak") == 0)
            print_peak();
        else if (strcmp(each.verb, "threads") == 0)
            take_on_threads(parse(*++words), each.first);
        else if (strcmp(each.verb, "vulkan") == 0)
            fill_with_vulkan();
        else if (strcmp(each.verb, "fork") == 0)
            words = take_fork(words);
        else if (strcmp(each.verb, "join") == 0 || strcmp(each.verb, "_exit") == 0)
            _exit(0);
        else if (strcmp(each.verb, "exec") == 0)
            execlp(each.text, each.text, NULL);
        else if (strcmp(each.verb, "kill") == 0)
            raise(SIGKILL);
        else if (strcmp(each.verb, "terminate") == 0)
            raise(SIGTERM);
        else if (strcmp(each.verb, "handle") == 0)
            take_unhandled_termination();
        else if (strcmp(each.verb, "reraise") == 0)
            signal(SIGTERM, raise_again);
        else if (strcmp(each.verb, "chain") == 0)
            chain_termination();
        else if (strcmp(each.verb, "later") == 0)
            break;
        else
            hand_over(&each);
    }
    later_words = words && *words ? words + 1 : NULL;
}

static void take_later_steps(void)
{
    take_steps(later_words);
}

int main(int argc, char **argv)
{
    (void)argc;
    atexit(take_later_steps);
    use("mock");
    take_steps(argv + 1);
    return 0;
}
