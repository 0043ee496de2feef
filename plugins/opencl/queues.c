#include "queues.h"

static measured_queue *by_handle;
static _Atomic(measured_queue *) newest;

measured_queue *queue_find(cl_command_queue handle)
{
    measured_queue *queue;
    layer_lock();
    HASH_FIND_PTR(by_handle, &handle, queue);
    layer_unlock();
    return queue;
}

static measured_queue *find_or_add(cl_command_queue handle)
{
    measured_queue *queue;
    layer_lock();
    HASH_FIND_PTR(by_handle, &handle, queue);
    if (!queue && (queue = calloc(1, sizeof *queue))) {
        queue->handle = handle;
        pending_init(&queue->pending);
        HASH_ADD_PTR(by_handle, handle, queue);
        queue->older = newest;
        newest = queue;
    }
    layer_unlock();
    if (!queue)
        layer_note_no_memory();
    return queue;
}

static measured_queue *open_queue(cl_command_queue handle)
{
    cl_device_id device_id;
    cl_command_queue_properties properties;
    if (!handle ||
        next.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                   (void *)&device_id, NULL) != CL_SUCCESS ||
        next.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                   NULL) != CL_SUCCESS)
        return NULL;
    measured_queue *queue = find_or_add(handle);
    if (!queue)
        return NULL;
    queue->device_id = device_id;
    queue->device = device_open(device_id);
    queue->id = queue->device ? sink->add_queue(queue->device->host) : 0;
    queue->pending.is_out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->is_open = true;
    return queue;
}

/* One that a vendor's own function made is met here first. */
measured_queue *queue_to_measure(cl_command_queue handle)
{
    measured_queue *queue = queue_find(handle);
    if (!queue || !queue->is_open)
        queue = open_queue(handle);
    return queue && queue->id ? queue : NULL;
}

/* Takes `asked`. */
static cl_command_queue remember(cl_command_queue handle, bool hides_profiling,
                                 cl_queue_properties *asked, size_t asked_size)
{
    measured_queue *queue = open_queue(handle);
    if (!queue) {
        free(asked);
        return handle;
    }
    free(queue->asked);
    queue->hides_profiling = hides_profiling;
    queue->asked = asked;
    queue->asked_size = asked_size;
    return handle;
}

/* If ours fails, the program gets whatever its own call gives. */
static cl_command_queue create_command_queue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties, cl_int *result)
{
    cl_command_queue handle = NULL;
    if (!(properties & CL_QUEUE_PROFILING_ENABLE) && device && device_open(device))
        handle = next.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                           result);
    return handle ? remember(handle, true, NULL, 0)
                  : remember(next.clCreateCommandQueue(context, device, properties, result), false,
                             NULL, 0);
}

cl_command_queue queue_create(queue_creator create, cl_context context, cl_device_id device,
                              const cl_queue_properties *properties, cl_int *result)
{
    size_t length = 0;
    size_t flags_at = 0;
    for (; properties && properties[length]; length += 2) {
        if (properties[length] == CL_QUEUE_PROPERTIES)
            flags_at = length + 1;
    }
    const cl_queue_properties flags = flags_at ? properties[flags_at] : 0;
    const bool adds_profiling = !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) &&
                                device && device_open(device);
    cl_queue_properties *list = adds_profiling ? calloc(length + 3, sizeof *list) : NULL;
    if (list) {
        const size_t size = properties ? (length + 1) * sizeof *list : 0;
        if (properties)
            memcpy(list, properties, size);
        if (!flags_at)
            list[length] = CL_QUEUE_PROPERTIES;
        list[flags_at ? flags_at : length + 1] = flags | CL_QUEUE_PROFILING_ENABLE;
        cl_command_queue handle = create(context, device, list, result);
        if (properties)
            memcpy(list, properties, size);
        if (handle)
            return remember(handle, true, list, size);
        free(list);
    }
    return remember(create(context, device, properties, result), false, NULL, 0);
}

static cl_command_queue create_with_properties(cl_context context, cl_device_id device,
                                               const cl_queue_properties *properties,
                                               cl_int *result)
{
    return queue_create(next.clCreateCommandQueueWithProperties, context, device, properties,
                        result);
}

static cl_int get_queue_info(cl_command_queue handle, cl_command_queue_info name, size_t size,
                             void *value, size_t *size_ret)
{
    measured_queue *queue = queue_find(handle);
    if (queue && name == CL_QUEUE_REFERENCE_COUNT)
        pending_harvest(&queue->pending, HARVEST_ALL);
    const bool hides = queue && queue->hides_profiling;
    if (hides && name == CL_QUEUE_PROPERTIES_ARRAY) {
        size_t ours;
        const cl_int result = next.clGetCommandQueueInfo(handle, name, 0, NULL, &ours);
        return result == CL_SUCCESS
                   ? layer_answer(queue->asked, queue->asked_size, size, value, size_ret)
                   : result;
    }
    const cl_int result = next.clGetCommandQueueInfo(handle, name, size, value, size_ret);
    if (hides && name == CL_QUEUE_PROPERTIES && value && result == CL_SUCCESS)
        *(cl_command_queue_properties *)value &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    return result;
}

/* OpenCL 1.0 lets a queue's properties change. */
static cl_int set_queue_property(cl_command_queue handle, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties *old)
{
    measured_queue *queue = queue_to_measure(handle);
    if (!queue)
        return next.clSetCommandQueueProperty(handle, properties, enable, old);
    const cl_bitfield profiling = CL_QUEUE_PROFILING_ENABLE;
    const cl_int result = next.clSetCommandQueueProperty(
        handle, enable ? properties : properties & ~profiling, enable, old);
    if (result != CL_SUCCESS)
        return result;
    if (old && queue->hides_profiling)
        *old &= ~profiling;
    if (properties & profiling)
        queue->hides_profiling = !enable;
    if (enable && (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        queue->pending.is_out_of_order = true;
    return result;
}

static measured_queue *queue_of_event(cl_event event)
{
    cl_command_queue handle = NULL;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), (void *)&handle,
                        NULL);
    return handle ? queue_find(handle) : NULL;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                                 size_t *size_ret)
{
    const measured_queue *queue = queue_of_event(event);
    return queue && queue->hides_profiling
               ? CL_PROFILING_INFO_NOT_AVAILABLE
               : next.clGetEventProfilingInfo(event, name, size, value, size_ret);
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *size_ret)
{
    measured_queue *queue = name == CL_EVENT_REFERENCE_COUNT ? queue_of_event(event) : NULL;
    return queue ? pending_count_references(&queue->pending, event, size, value, size_ret)
                 : next.clGetEventInfo(event, name, size, value, size_ret);
}

bool queues_harvest(harvest_kind kind)
{
    bool is_empty = true;
    for (measured_queue *queue = newest; queue; queue = queue->older)
        is_empty &= pending_harvest(&queue->pending, kind);
    return is_empty;
}

void queues_hook(cl_icd_dispatch *hooks)
{
    hooks->clCreateCommandQueue = create_command_queue;
    hooks->clCreateCommandQueueWithProperties = create_with_properties;
    hooks->clGetCommandQueueInfo = get_queue_info;
    hooks->clSetCommandQueueProperty = set_queue_property;
    hooks->clGetEventProfilingInfo = get_profiling_info;
    hooks->clGetEventInfo = get_event_info;
}

void queues_after_fork(void)
{
    for (measured_queue *queue = newest; queue; queue = queue->older) {
        queue->is_open = false;
        pending_init(&queue->pending);
    }
}
