#include "waits.h"

#include "queues.h"

static void harvest_queue(cl_command_queue handle)
{
    measured_queue *queue = queue_find(handle);
    if (queue)
        pending_harvest(&queue->pending, HARVEST_ALL);
}

static cl_int finish(cl_command_queue handle)
{
    const cl_int result = next.clFinish(handle);
    harvest_queue(handle);
    return result;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    const cl_int result = next.clWaitForEvents(count, events);
    queues_harvest(HARVEST_AFTER_WAIT);
    return result;
}

/* C++ wrappers release a queue or a context each time that they drop a copy of it. */
static cl_int release_queue(cl_command_queue handle)
{
    measured_queue *queue = queue_find(handle);
    if (queue)
        pending_harvest(&queue->pending, HARVEST_AFTER_WAIT);
    return next.clReleaseCommandQueue(handle);
}

static cl_int release_context(cl_context context)
{
    queues_harvest(HARVEST_AFTER_WAIT);
    return next.clReleaseContext(context);
}

#define COUNT_AFTER_HARVEST(function, type, count_name) \
    static cl_int function##_hook(type object, cl_uint name, size_t size, void *value, \
                                  size_t *size_ret) \
    { \
        if (name == (count_name)) \
            queues_harvest(HARVEST_ALL); \
        return next.function(object, name, size, value, size_ret); \
    }

COUNT_AFTER_HARVEST(clGetContextInfo, cl_context, CL_CONTEXT_REFERENCE_COUNT)
COUNT_AFTER_HARVEST(clGetMemObjectInfo, cl_mem, CL_MEM_REFERENCE_COUNT)
COUNT_AFTER_HARVEST(clGetKernelInfo, cl_kernel, CL_KERNEL_REFERENCE_COUNT)

void waits_hook(cl_icd_dispatch *hooks)
{
    hooks->clFinish = finish;
    hooks->clWaitForEvents = wait_for_events;
    hooks->clReleaseCommandQueue = release_queue;
    hooks->clReleaseContext = release_context;
    hooks->clGetContextInfo = clGetContextInfo_hook;
    hooks->clGetMemObjectInfo = clGetMemObjectInfo_hook;
    hooks->clGetKernelInfo = clGetKernelInfo_hook;
}
