#include "devices.h"

#include <fnmatch.h>
#include <pthread.h>
#include <sys/param.h>

#define NO_OFFSET INT64_MIN

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
static measured_device *devices;

/* Drivers that turn OpenCL into Vulkan, where the Vulkan layer measures the same work. */
static const struct {
    const char *platform;
    const char *device;
} on_vulkan[] = {{"rusticl", "zink*"}, {"clvk", "*"}, {"ANGLE*", "*Vulkan*"}};

static bool runs_on_vulkan(const gtally_adapter_info *adapter)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(on_vulkan); i++) {
        if (fnmatch(on_vulkan[i].platform, adapter->driver_name, 0) == 0 &&
            fnmatch(on_vulkan[i].device, adapter->name, 0) == 0)
            return true;
    }
    return false;
}

static bool ask(cl_device_id id, cl_device_info name, size_t size, void *value)
{
    return next.clGetDeviceInfo(id, name, size, value, NULL) == CL_SUCCESS;
}

/* PoCL aborts on some queries that it does not know, so each needs its extension. */
static void identify(cl_device_id id, gtally_adapter_info *adapter)
{
    size_t size = 0;
    next.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *extensions = calloc(size + 1, 1);
    if (!extensions)
        return;
    ask(id, CL_DEVICE_EXTENSIONS, size, extensions);
    if (strstr(extensions, "cl_khr_device_uuid"))
        ask(id, CL_DEVICE_UUID_KHR, sizeof adapter->uuid, adapter->uuid);
    cl_device_pci_bus_info_khr pci;
    cl_device_topology_amd amd;
    if (strstr(extensions, "cl_khr_pci_bus_info") &&
        ask(id, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof pci, &pci))
        snprintf(adapter->pci_address, sizeof adapter->pci_address, "%04x:%02x:%02x.%x",
                 pci.pci_domain, (uint8_t)pci.pci_bus, (uint8_t)pci.pci_device,
                 pci.pci_function & 7U);
    else if (strstr(extensions, "cl_amd_device_attribute_query") &&
             ask(id, CL_DEVICE_TOPOLOGY_AMD, sizeof amd, &amd) &&
             amd.raw.type == CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD)
        snprintf(adapter->pci_address, sizeof adapter->pci_address, "0000:%02x:%02x.%x",
                 (uint8_t)amd.pcie.bus, (uint8_t)amd.pcie.device, (uint8_t)amd.pcie.function & 7U);
    free(extensions);
}

static uint32_t type_of(cl_device_id id)
{
    cl_device_type type = 0;
    cl_bool shares_memory = CL_FALSE;
    ask(id, CL_DEVICE_TYPE, sizeof type, &type);
    ask(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shares_memory, &shares_memory);
    if (type & CL_DEVICE_TYPE_GPU)
        return shares_memory ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
                             : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    return type & CL_DEVICE_TYPE_CPU ? VK_PHYSICAL_DEVICE_TYPE_CPU : VK_PHYSICAL_DEVICE_TYPE_OTHER;
}

static gtally_adapter_info describe(cl_device_id id)
{
    gtally_adapter_info adapter = {.struct_size = sizeof adapter, .device_type = type_of(id)};
    cl_platform_id platform = NULL;
    ask(id, CL_DEVICE_VENDOR_ID, sizeof adapter.vendor_id, &adapter.vendor_id);
    ask(id, CL_DEVICE_NAME, sizeof adapter.name - 1, adapter.name);
    ask(id, CL_DRIVER_VERSION, sizeof adapter.driver_info - 1, adapter.driver_info);
    if (ask(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform))
        next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof adapter.driver_name - 1,
                               adapter.driver_name, NULL);
    identify(id, &adapter);
    return adapter;
}

static void introduce(measured_device *device, const gtally_adapter_info *adapter)
{
    const gtally_event_request *request;
    if (runs_on_vulkan(adapter)) {
        layer_note(GTALLY_LOG_WARNING,
                   "the OpenCL device '%s' runs on Vulkan, so its work is counted once, as the "
                   "Vulkan commands that it becomes",
                   adapter->name);
        return;
    }
    if (sink->open_device(layer_producer(), adapter, &device->host, &request) != GTALLY_OK) {
        device->host = NULL;
        return;
    }
    /* There the event is that of a marker behind the buffer's commands. */
    device->mistimes_command_buffers =
        strcmp(adapter->driver_name, "Portable Computing Language") == 0;
    /* The plugin has one sampler, and a pass names each raw counter once. */
    for (uint32_t i = 0; i < MIN(request->value_count, RAW_COUNT); i++) {
        device->raws[device->raw_count++] = request->passes->raws[i].event;
        device->wants_local_bytes |= device->raws[i] == RAW_LOCAL_BYTES;
    }
}

measured_device *device_open(cl_device_id id)
{
    cl_device_id parent;
    while (ask(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), (void *)&parent) && parent)
        id = parent;
    cl_uint units;
    if (!ask(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units) || !layer_producer())
        return NULL;
    const gtally_adapter_info adapter = describe(id);

    pthread_mutex_lock(&opening);
    measured_device *device = devices;
    while (device && device->id != id)
        device = device->older;
    if (!device && (device = malloc(sizeof *device))) {
        *device = (measured_device){.id = id, .offset_ns = NO_OFFSET, .older = devices};
        introduce(device, &adapter);
        devices = device;
    }
    pthread_mutex_unlock(&opening);
    if (!device)
        layer_note_no_memory();
    return device && device->host ? device : NULL;
}

/* Few drivers have clGetDeviceAndHostTimer. But each command bounds the offset: it was queued
 * during its call, and it ran between that call and our seeing it done. The offset moves only as
 * far as the bounds demand, so it settles where all agree, and follows a clock that drifts. */
int64_t device_clock_offset(measured_device *device, const command_times *times)
{
    const bool has_queued = times->queued && times->queued <= times->start;
    const int64_t least = (int64_t)(times->called_ns - (has_queued ? times->queued : times->start));
    int64_t most = (int64_t)(times->seen_ns - times->end);
    if (has_queued)
        most = MIN(most, (int64_t)(times->returned_ns - times->queued));
    const int64_t before = atomic_load_explicit(&device->offset_ns, memory_order_relaxed);
    const int64_t offset = MAX(MIN(before, most), least);
    if (offset != before)
        atomic_store_explicit(&device->offset_ns, offset, memory_order_relaxed);
    return offset;
}

void devices_after_fork(void)
{
    pthread_mutex_init(&opening, NULL);
    for (measured_device *older; devices; devices = older) {
        older = devices->older;
        free(devices);
    }
}
