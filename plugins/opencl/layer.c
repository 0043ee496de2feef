/* The layer's entry from the ICD loader, and its life in a process. */
#include "layer.h"

#include "commands.h"
#include "counters.h"
#include "devices.h"
#include "enqueues.h"
#include "extensions.h"
#include "kernels.h"
#include "queues.h"
#include "waits.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

cl_icd_dispatch next;
const gtally_event_sink *sink;

static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t connecting = PTHREAD_MUTEX_INITIALIZER;
static gtally_event_producer *producer;
static atomic_bool has_connected;

void layer_lock(void)
{
    pthread_mutex_lock(&tables);
}

void layer_unlock(void)
{
    pthread_mutex_unlock(&tables);
}

static bool collect(void *user_data, gtally_collect_flags flags)
{
    (void)user_data;
    return queues_harvest(flags & GTALLY_COLLECT_LAST ? HARVEST_LAST : HARVEST_ALL);
}

/* Only now, so that a program that just lists the devices leaves no records. */
gtally_event_producer *layer_producer(void)
{
    if (has_connected)
        return producer;
    pthread_mutex_lock(&connecting);
    const gtally_event_producer_info info = {sizeof info, PLUGIN_NAME, collect, NULL};
    if (!has_connected && sink->connect(&info, &producer) != GTALLY_OK)
        producer = NULL;
    has_connected = true;
    pthread_mutex_unlock(&connecting);
    return producer;
}

void layer_note(gtally_log_level level, const char *format, ...)
{
    gtally_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    if (layer_producer())
        sink->note(producer, level, text.message);
}

void layer_note_no_memory(void)
{
    static atomic_flag is_said = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_said))
        layer_note(GTALLY_LOG_ERROR, "memory ran out, so some OpenCL commands were not measured");
}

cl_int layer_answer(const void *answer, size_t answer_size, size_t size, void *value,
                    size_t *size_ret)
{
    if (value && size < answer_size)
        return CL_INVALID_VALUE;
    if (value && answer_size)
        memcpy(value, answer, answer_size);
    if (size_ret)
        *size_ret = answer_size;
    return CL_SUCCESS;
}

static void begin_child(void)
{
    pthread_mutex_init(&connecting, NULL);
    has_connected = false;
    commands_after_fork();
    devices_after_fork();
    kernels_after_fork();
    queues_after_fork();
    layer_unlock();
}

/* The host's thread calls through the loader, which the program may close. */
static void pin_library_of(const void *address)
{
    Dl_info library;
    if (dladdr(address, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* ocl-icd cuts the list at its first colon in the environment itself, and the program's children
 * would then run without us. */
static void stay_listed(void)
{
    Dl_info self;
    const char *list = secure_getenv(LAYERS_VARIABLE);
    char *mended;
    if (list && dladdr(&next, &self) && !strstr(list, basename(self.dli_fname)) &&
        asprintf(&mended, "%s:%s", list, self.dli_fname) >= 0) {
        setenv(LAYERS_VARIABLE, mended, 1);
        free(mended);
    }
}

/* The command watches for a driver at work in a process that lacks this mapping. Our own file is
 * no such sign, since the Vulkan layer loads every plugin. */
static void show_presence(void)
{
    const int file = memfd_create("gputally-" PLUGIN_NAME, MFD_CLOEXEC);
    if (file < 0)
        return;
    (void)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, file, 0);
    close(file);
}

GTALLY_EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                    void *param_value, size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "gputally";
    if (param_name == CL_LAYER_NAME)
        return layer_answer(name, sizeof name, param_value_size, param_value, param_value_size_ret);
    return param_name == CL_LAYER_API_VERSION
               ? layer_answer(&version, sizeof version, param_value_size, param_value,
                              param_value_size_ret)
               : CL_INVALID_VALUE;
}

GTALLY_EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret)
{
    /* The loader fills in the entries that stay NULL. */
    static cl_icd_dispatch hooks;
    const size_t size = MIN(num_entries * sizeof(void *), sizeof hooks);
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    /* A second loader in the process gets the first one's hooks. They serve it as well, since any
     * loader finds the driver from the object that it is given. */
    if (!sink) {
        if (getauxval(AT_SECURE) || !(sink = gtally_event_sink_find()))
            return CL_INVALID_OPERATION;
        memcpy(&next, target_dispatch, size);
        pin_library_of(next.clGetPlatformIDs);
        enqueues_hook(&hooks);
        extensions_hook(&hooks);
        kernels_hook(&hooks);
        queues_hook(&hooks);
        waits_hook(&hooks);
        pthread_atfork(layer_lock, layer_unlock, begin_child);
        show_presence();
    }
    stay_listed();
    *num_entries_ret = (cl_uint)(size / sizeof(void *));
    *layer_dispatch_ret = &hooks;
    return CL_SUCCESS;
}

/* Khronos's newer loaders call only this one. */
GTALLY_EXPORT cl_int clInitLayerWithProperties(cl_uint num_entries,
                                               const cl_icd_dispatch *target_dispatch,
                                               cl_uint *num_entries_ret,
                                               const cl_icd_dispatch **layer_dispatch_ret,
                                               const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}
