#include "cuda/program/devices.h"

#include "cuda/counters.h"
#include "cuda/program/tracer.h"

#include <ctype.h>
#include <stdatomic.h>

enum { MOST_DEVICES = 256 };

typedef struct live_context {
    struct live_context *next;
    CUcontext handle;
    cuda_device *device;
} live_context;

/* It comes after the tracer's lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(cuda_device *) devices[MOST_DEVICES];
static live_context *contexts;

static void describe(cuda_device *device)
{
    const cuda_api *cuda = &tracer.cuda;
    gtally_adapter_info *adapter = &device->adapter;
    *adapter = (gtally_adapter_info){.struct_size = sizeof *adapter,
                                     .vendor_id = NVIDIA_VENDOR_ID,
                                     .device_type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    CUdevice handle = 0;
    CUuuid uuid = {0};
    int major = 0;
    int minor = 0;
    cuda->cuDeviceGet(&handle, device->ordinal);
    cuda->cuDeviceGetName(adapter->name, sizeof adapter->name, handle);
    cuda->cuDeviceGetUuid_v2(&uuid, handle);
    memcpy(adapter->uuid, uuid.bytes, sizeof adapter->uuid);
    cuda->cuDeviceGetPCIBusId(adapter->pci_address, sizeof adapter->pci_address, handle);
    for (char *digit = adapter->pci_address; *digit; digit++)
        *digit = (char)tolower((unsigned char)*digit);
    cuda->cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle);
    cuda->cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, handle);
    device->sm = architecture_of((uint32_t)(major * 10 + minor), false);
}

static cuda_device *open_device(uint32_t ordinal)
{
    cuda_device *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    device->ordinal = (uint16_t)ordinal;
    describe(device);
    if (tracer.sink->open_device(tracer_producer(), &device->adapter, &device->measured,
                                 &device->request) != GTALLY_OK) {
        device->measured = NULL;
        return device;
    }
    if (device->request->flags & GTALLY_EVENTS_WHOLE_SUBMITS)
        tracer_trace_whole_graphs();
    for (uint32_t i = 0; i < device->request->pass_count; i++)
        if (device->request->passes[i].sampler == KERNEL_REPLAY_SAMPLER)
            device->replayer = replayer_create(&device->adapter, &device->request->passes[i]);
    return device;
}

cuda_device *device_numbered(uint32_t ordinal)
{
    if (ordinal >= MOST_DEVICES)
        return NULL;
    if (!devices[ordinal]) {
        pthread_mutex_lock(&lock);
        if (!devices[ordinal])
            devices[ordinal] = open_device(ordinal);
        pthread_mutex_unlock(&lock);
    }
    cuda_device *device = devices[ordinal];
    return device && device->measured ? device : NULL;
}

static cuda_device *look_up(CUcontext context)
{
    uint32_t ordinal;
    return context && tracer.cupti.cuptiGetDeviceId(context, &ordinal) == CUPTI_SUCCESS
               ? device_numbered(ordinal)
               : NULL;
}

cuda_device *device_of_context(CUcontext context, uint32_t context_id)
{
    static _Thread_local struct {
        uint32_t context_id;
        cuda_device *device;
    } last;
    if (!last.device || last.context_id != context_id) {
        last.context_id = context_id;
        last.device = look_up(context);
    }
    return last.device;
}

void contexts_add(CUcontext context)
{
    cuda_device *device = look_up(context);
    live_context *added = malloc(sizeof *added);
    if (!added)
        return;
    pthread_mutex_lock(&lock);
    *added = (live_context){contexts, context, device};
    contexts = added;
    pthread_mutex_unlock(&lock);
}

cuda_device *contexts_remove(CUcontext context)
{
    pthread_mutex_lock(&lock);
    live_context **link = &contexts;
    while (*link && (*link)->handle != context)
        link = &(*link)->next;
    live_context *removed = *link;
    if (removed)
        *link = removed->next;
    pthread_mutex_unlock(&lock);
    cuda_device *device = removed ? removed->device : NULL;
    free(removed);
    return device;
}

void contexts_release(bool waits_for_work)
{
    pthread_mutex_lock(&lock);
    live_context *each = contexts;
    contexts = NULL;
    pthread_mutex_unlock(&lock);
    for (live_context *next; each; each = next) {
        if (waits_for_work && tracer.cuda.cuCtxPushCurrent_v2(each->handle) == CUDA_SUCCESS) {
            tracer.cuda.cuCtxSynchronize();
            tracer.cuda.cuCtxPopCurrent_v2(&(CUcontext){NULL});
        }
        if (each->device && each->device->replayer)
            replayer_leave(each->device->replayer, each->handle);
        next = each->next;
        free(each);
    }
}
