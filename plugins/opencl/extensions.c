#include "extensions.h"

#include "commands.h"

#include <fnmatch.h>

/* Each platform has its own function of a name, so each gets a hook of its own. */
enum { MOST_PLATFORMS = 4 };

#define UNPACK(...) __VA_ARGS__
#define HOOK(slot, type, name, parameters, arguments) \
    static type name##_##slot parameters \
    { \
        return name##_by(name##_targets[slot], UNPACK arguments); \
    }

/* Declares the hooks, and starts the definition of what they call. There, `target` is the driver's
 * function. */
#define HOOKS(type, name, parameters, arguments) \
    typedef type (*name##_function)(UNPACK parameters); \
    static _Atomic(void *) name##_targets[MOST_PLATFORMS]; \
    static type name##_by(name##_function target, UNPACK parameters); \
    HOOK(0, type, name, parameters, arguments) \
    HOOK(1, type, name, parameters, arguments) \
    HOOK(2, type, name, parameters, arguments) \
    HOOK(3, type, name, parameters, arguments) \
    static type name##_by(name##_function target, UNPACK parameters)

HOOKS(cl_command_queue, create_queue,
      (cl_context context, cl_device_id device, const cl_queue_properties *properties,
       cl_int *result),
      (context, device, properties, result))
{
    return queue_create(target, context, device, properties, result);
}

HOOKS(cl_int, usm_copy,
      (cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
       WAITS_AND_EVENT),
      (queue, blocking, to, from, size, wait_count, waits, event))
{
    RETURN_TRANSFER(clEnqueueMemcpyINTEL, queue, event, blocking, size,
                    target(queue, blocking, to, from, size, wait_count, waits, call.event));
}

HOOKS(cl_int, usm_fill,
      (cl_command_queue queue, void *to, const void *pattern, size_t pattern_size, size_t size,
       WAITS_AND_EVENT),
      (queue, to, pattern, pattern_size, size, wait_count, waits, event))
{
    RETURN_TRANSFER(clEnqueueMemFillINTEL, queue, event, false, size,
                    target(queue, to, pattern, pattern_size, size, wait_count, waits, call.event));
}

HOOKS(cl_int, usm_set,
      (cl_command_queue queue, void *to, cl_int value, size_t size, WAITS_AND_EVENT),
      (queue, to, value, size, wait_count, waits, event))
{
    RETURN_TRANSFER(clEnqueueMemsetINTEL, queue, event, false, size,
                    target(queue, to, value, size, wait_count, waits, call.event));
}

HOOKS(cl_int, usm_migrate,
      (cl_command_queue queue, const void *memory, size_t size, cl_mem_migration_flags flags,
       WAITS_AND_EVENT),
      (queue, memory, size, flags, wait_count, waits, event))
{
    RETURN_UNCOUNTED(clEnqueueMigrateMemINTEL, queue, event, false,
                     target(queue, memory, size, flags, wait_count, waits, call.event));
}

/* A command buffer is timed as a whole. The call need not name its queue, so we learn that from
 * the event. */
HOOKS(cl_int, command_buffer,
      (cl_uint queue_count, cl_command_queue *queues, void *buffer, WAITS_AND_EVENT),
      (queue_count, queues, buffer, wait_count, waits, event))
{
    cl_event own = NULL;
    cl_event *made = event ? event : &own;
    const uint64_t called_ns = gtally_monotonic_ns();
    const cl_int result = target(queue_count, queues, buffer, wait_count, waits, made);
    if (result != CL_SUCCESS || !*made)
        return result;
    cl_command_queue queue = NULL;
    next.clGetEventInfo(*made, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), (void *)&queue,
                        NULL);
    enqueue call = enqueue_begin(COMMAND_clEnqueueCommandBufferKHR, queue, NULL, made);
    if (enqueue_succeeded(&call, result)) {
        call.command->times.called_ns = call.command->report.submit.time_ns = called_ns;
        if (call.command->device->mistimes_command_buffers)
            call.command->untimed = GTALLY_MISSING_UNSUPPORTED;
        for (int i = 0; i < RAW_COUNT; i++)
            call.command->raws[i] = gtally_raw_missing(GTALLY_MISSING_SCOPE);
    }
    enqueue_end(&call);
    if (own)
        next.clReleaseEvent(own);
    return result;
}

#define ROW(function, name) \
    { \
#function, name##_targets, \
        { \
            name##_0, name##_1, name##_2, name##_3 \
        } \
    }

static const struct {
    const char *name;
    _Atomic(void *) *targets;
    void *hooks[MOST_PLATFORMS];
} functions[] = {
    ROW(clCreateCommandQueueWithPropertiesKHR, create_queue),
    ROW(clEnqueueMemcpyINTEL, usm_copy),
    ROW(clEnqueueMemFillINTEL, usm_fill),
    ROW(clEnqueueMemsetINTEL, usm_set),
    ROW(clEnqueueMigrateMemINTEL, usm_migrate),
    ROW(clEnqueueCommandBufferKHR, command_buffer),
};

static bool may_do_work(const char *name)
{
    return fnmatch("clEnqueue!(Acquire*|Release*|*Semaphores*|MemAdvise*|*Free*)", name,
                   FNM_EXTMATCH) == 0;
}

static void *hook_for(const char *name, void *target)
{
    for (size_t i = 0; target && i < GTALLY_COUNT_OF(functions); i++) {
        for (int slot = 0; slot < MOST_PLATFORMS && strcmp(name, functions[i].name) == 0; slot++) {
            void *taken = NULL;
            if (atomic_compare_exchange_strong(&functions[i].targets[slot], &taken, target) ||
                taken == target)
                return functions[i].hooks[slot];
        }
    }
    if (target && may_do_work(name))
        layer_note(GTALLY_LOG_WARNING,
                   "the program fetched %s, which is not followed: any work that it does through "
                   "that function is missing",
                   name);
    return target;
}

static void *get_function(const char *name)
{
    return hook_for(name, next.clGetExtensionFunctionAddress(name));
}

static void *get_platform_function(cl_platform_id platform, const char *name)
{
    return hook_for(name, next.clGetExtensionFunctionAddressForPlatform(platform, name));
}

void extensions_hook(cl_icd_dispatch *hooks)
{
    hooks->clGetExtensionFunctionAddress = get_function;
    hooks->clGetExtensionFunctionAddressForPlatform = get_platform_function;
}
