#include "enqueues.h"

#include "commands.h"

#include <sys/param.h>

static bool ask_kernel(const enqueue *call, cl_kernel kernel, cl_kernel_work_group_info name,
                       size_t size, void *value)
{
    return next.clGetKernelWorkGroupInfo(kernel, call->queue->device_id, name, size, value, NULL) ==
           CL_SUCCESS;
}

/* With no local size and none in the kernel's source, the driver chooses one and does not tell.
 * Such groups are in no argument, as those of Vulkan's indirect work are not. */
static void count_kernel(enqueue *call, cl_kernel kernel, cl_uint dimensions, const size_t *global,
                         const size_t *local)
{
    pending_command *command = call->command;
    size_t required[3] = {0};
    if (!local) {
        ask_kernel(call, kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required);
        local = required;
    }
    double items = 1;
    double groups = 1;
    uint32_t sizes[3] = {1, 1, 1};
    bool has_groups = true;
    for (cl_uint i = 0; i < MIN(dimensions, 3); i++) {
        const size_t extent = global ? global[i] : 0;
        const size_t count = local[i] ? howmany(extent, local[i]) : 0;
        has_groups &= local[i] != 0;
        items *= (double)extent;
        groups *= (double)count;
        sizes[i] = (uint32_t)MIN(count, UINT32_MAX);
    }
    command->raws[RAW_ITEMS] = items;
    if (has_groups) {
        command->raws[RAW_GROUPS] = groups;
        memcpy(command->report.size, sizes, sizeof sizes);
    }
    cl_ulong bytes;
    command->raws[RAW_LOCAL_BYTES] =
        command->device->wants_local_bytes &&
                ask_kernel(call, kernel, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes)
            ? (double)bytes
            : gtally_raw_missing(GTALLY_MISSING_DRIVER);
}

static cl_int nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              WAITS_AND_EVENT)
{
    enqueue call = enqueue_begin(COMMAND_clEnqueueNDRangeKernel, queue, kernel, event);
    if (enqueue_succeeded(&call,
                          next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                      local, wait_count, waits, call.event)))
        count_kernel(&call, kernel, dimensions, global, local);
    return enqueue_end(&call);
}

static cl_int task(cl_command_queue queue, cl_kernel kernel, WAITS_AND_EVENT)
{
    const size_t one = 1;
    enqueue call = enqueue_begin(COMMAND_clEnqueueTask, queue, kernel, event);
    if (enqueue_succeeded(&call, next.clEnqueueTask(queue, kernel, wait_count, waits, call.event)))
        count_kernel(&call, kernel, 1, &one, &one);
    return enqueue_end(&call);
}

static size_t volume(const size_t *region)
{
    return region[0] * region[1] * region[2];
}

static size_t image_bytes(cl_mem image, const size_t *region)
{
    size_t element;
    return next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof element, &element, NULL) ==
                   CL_SUCCESS
               ? element * volume(region)
               : UNKNOWN_BYTES;
}

static void *end_map(enqueue *call, void *mapped, cl_bool blocking, cl_int *result)
{
    call->blocks = blocking;
    enqueue_succeeded(call, call->result);
    if (result)
        *result = call->result;
    enqueue_end(call);
    return mapped;
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, WAITS_AND_EVENT, cl_int *result)
{
    enqueue call = enqueue_begin(COMMAND_clEnqueueMapBuffer, queue, NULL, event);
    void *mapped = next.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, wait_count,
                                           waits, call.event, &call.result);
    return end_map(&call, mapped, blocking, result);
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                       WAITS_AND_EVENT, cl_int *result)
{
    enqueue call = enqueue_begin(COMMAND_clEnqueueMapImage, queue, NULL, event);
    void *mapped = next.clEnqueueMapImage(queue, image, blocking, flags, origin, region, row, slice,
                                          wait_count, waits, call.event, &call.result);
    return end_map(&call, mapped, blocking, result);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *to, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueReadBuffer, queue, event, blocking, size,
                    next.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, wait_count,
                                             waits, call.event));
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *from, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueWriteBuffer, queue, event, blocking, size,
                    next.clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, from,
                                              wait_count, waits, call.event));
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueCopyBuffer, queue, event, false, size,
                    next.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size,
                                             wait_count, waits, call.event));
}

static cl_int read_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t row, size_t slice, size_t host_row,
                               size_t host_slice, void *to, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueReadBufferRect, queue, event, blocking, volume(region),
                    next.clEnqueueReadBufferRect(queue, buffer, blocking, origin, host_origin,
                                                 region, row, slice, host_row, host_slice, to,
                                                 wait_count, waits, call.event));
}

static cl_int write_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row, size_t slice, size_t host_row,
                                size_t host_slice, const void *from, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueWriteBufferRect, queue, event, blocking, volume(region),
                    next.clEnqueueWriteBufferRect(queue, buffer, blocking, origin, host_origin,
                                                  region, row, slice, host_row, host_slice, from,
                                                  wait_count, waits, call.event));
}

static cl_int copy_buffer_rect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *region, size_t from_row, size_t from_slice,
                               size_t to_row, size_t to_slice, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueCopyBufferRect, queue, event, false, volume(region),
                    next.clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region,
                                                 from_row, from_slice, to_row, to_slice, wait_count,
                                                 waits, call.event));
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                         const size_t *origin, const size_t *region, size_t row, size_t slice,
                         void *to, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueReadImage, queue, event, blocking, image_bytes(image, region),
                    next.clEnqueueReadImage(queue, image, blocking, origin, region, row, slice, to,
                                            wait_count, waits, call.event));
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row, size_t slice,
                          const void *from, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueWriteImage, queue, event, blocking, image_bytes(image, region),
                    next.clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice,
                                             from, wait_count, waits, call.event));
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueCopyImage, queue, event, false, image_bytes(to, region),
                    next.clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region,
                                            wait_count, waits, call.event));
}

static cl_int copy_image_to_buffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                   const size_t *origin, const size_t *region, size_t offset,
                                   WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueCopyImageToBuffer, queue, event, false, image_bytes(from, region),
                    next.clEnqueueCopyImageToBuffer(queue, from, to, origin, region, offset,
                                                    wait_count, waits, call.event));
}

static cl_int copy_buffer_to_image(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                                   const size_t *origin, const size_t *region, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueCopyBufferToImage, queue, event, false, image_bytes(to, region),
                    next.clEnqueueCopyBufferToImage(queue, from, to, offset, origin, region,
                                                    wait_count, waits, call.event));
}

static cl_int svm_memcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                         size_t size, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(
        clEnqueueSVMMemcpy, queue, event, blocking, size,
        next.clEnqueueSVMMemcpy(queue, blocking, to, from, size, wait_count, waits, call.event));
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueFillBuffer, queue, event, false, size,
                    next.clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size,
                                             wait_count, waits, call.event));
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, const void *color,
                         const size_t origin[3], const size_t region[3], WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueFillImage, queue, event, false, image_bytes(image, region),
                    next.clEnqueueFillImage(queue, image, color, origin, region, wait_count, waits,
                                            call.event));
}

static cl_int svm_mem_fill(cl_command_queue queue, void *to, const void *pattern,
                           size_t pattern_size, size_t size, WAITS_AND_EVENT)
{
    RETURN_TRANSFER(clEnqueueSVMMemFill, queue, event, false, size,
                    next.clEnqueueSVMMemFill(queue, to, pattern, pattern_size, size, wait_count,
                                             waits, call.event));
}

static cl_int native_kernel(cl_command_queue queue, void (*function)(void *), void *arguments,
                            size_t size, cl_uint count, const cl_mem *objects, const void **places,
                            WAITS_AND_EVENT)
{
    RETURN_UNCOUNTED(clEnqueueNativeKernel, queue, event, false,
                     next.clEnqueueNativeKernel(queue, function, arguments, size, count, objects,
                                                places, wait_count, waits, call.event));
}

static cl_int unmap_mem_object(cl_command_queue queue, cl_mem object, void *mapped, WAITS_AND_EVENT)
{
    RETURN_UNCOUNTED(
        clEnqueueUnmapMemObject, queue, event, false,
        next.clEnqueueUnmapMemObject(queue, object, mapped, wait_count, waits, call.event));
}

static cl_int svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *memory,
                      size_t size, WAITS_AND_EVENT)
{
    RETURN_UNCOUNTED(
        clEnqueueSVMMap, queue, event, blocking,
        next.clEnqueueSVMMap(queue, blocking, flags, memory, size, wait_count, waits, call.event));
}

static cl_int svm_unmap(cl_command_queue queue, void *memory, WAITS_AND_EVENT)
{
    RETURN_UNCOUNTED(clEnqueueSVMUnmap, queue, event, false,
                     next.clEnqueueSVMUnmap(queue, memory, wait_count, waits, call.event));
}

static cl_int migrate_mem_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                  cl_mem_migration_flags flags, WAITS_AND_EVENT)
{
    RETURN_UNCOUNTED(clEnqueueMigrateMemObjects, queue, event, false,
                     next.clEnqueueMigrateMemObjects(queue, count, objects, flags, wait_count,
                                                     waits, call.event));
}

static cl_int svm_migrate_mem(cl_command_queue queue, cl_uint count, const void **pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, WAITS_AND_EVENT)
{
    RETURN_UNCOUNTED(clEnqueueSVMMigrateMem, queue, event, false,
                     next.clEnqueueSVMMigrateMem(queue, count, pointers, sizes, flags, wait_count,
                                                 waits, call.event));
}

void enqueues_hook(cl_icd_dispatch *hooks)
{
    hooks->clEnqueueNDRangeKernel = nd_range_kernel;
    hooks->clEnqueueTask = task;
    hooks->clEnqueueMapBuffer = map_buffer;
    hooks->clEnqueueMapImage = map_image;
    hooks->clEnqueueReadBuffer = read_buffer;
    hooks->clEnqueueWriteBuffer = write_buffer;
    hooks->clEnqueueCopyBuffer = copy_buffer;
    hooks->clEnqueueReadBufferRect = read_buffer_rect;
    hooks->clEnqueueWriteBufferRect = write_buffer_rect;
    hooks->clEnqueueCopyBufferRect = copy_buffer_rect;
    hooks->clEnqueueReadImage = read_image;
    hooks->clEnqueueWriteImage = write_image;
    hooks->clEnqueueCopyImage = copy_image;
    hooks->clEnqueueCopyImageToBuffer = copy_image_to_buffer;
    hooks->clEnqueueCopyBufferToImage = copy_buffer_to_image;
    hooks->clEnqueueSVMMemcpy = svm_memcpy;
    hooks->clEnqueueFillBuffer = fill_buffer;
    hooks->clEnqueueFillImage = fill_image;
    hooks->clEnqueueSVMMemFill = svm_mem_fill;
    hooks->clEnqueueNativeKernel = native_kernel;
    hooks->clEnqueueUnmapMemObject = unmap_mem_object;
    hooks->clEnqueueSVMMap = svm_map;
    hooks->clEnqueueSVMUnmap = svm_unmap;
    hooks->clEnqueueMigrateMemObjects = migrate_mem_objects;
    hooks->clEnqueueSVMMigrateMem = svm_migrate_mem;
}
