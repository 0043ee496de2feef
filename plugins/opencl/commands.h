/* Making a command of a call that gives a device work. On any thread, a hook goes:
 *
 *     enqueue_begin, (the driver's call) enqueue_succeeded, (counts) enqueue_end */
#ifndef GTALLY_OPENCL_COMMANDS_H
#define GTALLY_OPENCL_COMMANDS_H

#include "queues.h"

/* Each function is a command of the run, with its kind. */
#define COMMANDS(ROW) \
    ROW(clEnqueueNDRangeKernel, "kernel") \
    ROW(clEnqueueTask, "kernel") \
    ROW(clEnqueueNativeKernel, "kernel") \
    ROW(clEnqueueReadBuffer, "copy") \
    ROW(clEnqueueWriteBuffer, "copy") \
    ROW(clEnqueueCopyBuffer, "copy") \
    ROW(clEnqueueReadBufferRect, "copy") \
    ROW(clEnqueueWriteBufferRect, "copy") \
    ROW(clEnqueueCopyBufferRect, "copy") \
    ROW(clEnqueueReadImage, "copy") \
    ROW(clEnqueueWriteImage, "copy") \
    ROW(clEnqueueCopyImage, "copy") \
    ROW(clEnqueueCopyImageToBuffer, "copy") \
    ROW(clEnqueueCopyBufferToImage, "copy") \
    ROW(clEnqueueSVMMemcpy, "copy") \
    ROW(clEnqueueMemcpyINTEL, "copy") \
    ROW(clEnqueueFillBuffer, "fill") \
    ROW(clEnqueueFillImage, "fill") \
    ROW(clEnqueueSVMMemFill, "fill") \
    ROW(clEnqueueMemFillINTEL, "fill") \
    ROW(clEnqueueMemsetINTEL, "fill") \
    ROW(clEnqueueMapBuffer, "map") \
    ROW(clEnqueueMapImage, "map") \
    ROW(clEnqueueUnmapMemObject, "map") \
    ROW(clEnqueueSVMMap, "map") \
    ROW(clEnqueueSVMUnmap, "map") \
    ROW(clEnqueueMigrateMemObjects, "migrate") \
    ROW(clEnqueueSVMMigrateMem, "migrate") \
    ROW(clEnqueueMigrateMemINTEL, "migrate") \
    ROW(clEnqueueCommandBufferKHR, "graph")

#define COMMAND_ID(function, kind) COMMAND_##function,
typedef enum command_id { COMMANDS(COMMAND_ID) COMMAND_COUNT } command_id;
#undef COMMAND_ID

/* The last parameters of every such call. */
#define WAITS_AND_EVENT cl_uint wait_count, const cl_event *waits, cl_event *event

#define UNKNOWN_BYTES SIZE_MAX

typedef struct enqueue {
    cl_event *event; /* for the driver: the program's, or else one of ours if it is measured */
    cl_int result;
    bool blocks; /* the hook sets it if the call has waited for the command */
    measured_queue *queue;
    pending_command *command; /* NULL if it is not measured */
} enqueue;

/* `kernel` may be NULL. */
enqueue enqueue_begin(command_id command, cl_command_queue queue, cl_kernel kernel,
                      cl_event *event);

/* Whether there is anything to count. Only then are the arguments known to be valid. */
bool enqueue_succeeded(enqueue *call, cl_int result);
void enqueue_count_bytes(enqueue *call, size_t bytes);

/* Gives the driver's result. */
cl_int enqueue_end(enqueue *call);

/* All of the above, for a call that writes so many bytes, or for one that has none to count. `made`
 * is the call of the driver, in which `call.event` is the event. */
#define RETURN_TRANSFER(function, queue, event, blocking, bytes, made) \
    enqueue call = enqueue_begin(COMMAND_##function, queue, NULL, event); \
    call.blocks = blocking; \
    if (enqueue_succeeded(&call, made)) \
        enqueue_count_bytes(&call, bytes); \
    return enqueue_end(&call)
#define RETURN_UNCOUNTED(function, queue, event, blocking, made) \
    enqueue call = enqueue_begin(COMMAND_##function, queue, NULL, event); \
    call.blocks = blocking; \
    enqueue_succeeded(&call, made); \
    return enqueue_end(&call)

void commands_after_fork(void);

#endif
