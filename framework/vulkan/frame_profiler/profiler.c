/* The public calls of profiler.h: the profiler's life, its frames, and who gets them. */
#include "core/context/binding.h"
#include "util/params.h"
#include "vulkan/frame_profiler/cpu/cpu_frames.h"
#include "vulkan/frame_profiler/cpu/threads.h"
#include "vulkan/frame_profiler/gpu/gpu_side.h"
#include "vulkan/frame_profiler/gpu/lists.h"
#include "vulkan/frame_profiler/guard.h"
#include "vulkan/frame_profiler/setup.h"
#include "vulkan/frame_profiler/statistics.h"
#include "vulkan/frame_profiler/zone_files.h"

#include <stdlib.h>

enum {
    DEFAULT_MAX_ZONES = 4096,
    MOST_ZONES = 1 << 20,
    DEFAULT_FRAMES_BEHIND = 16,
    MOST_FRAMES = 4096,
    BOTH_SIDES = GTALLY_SIDE_CPU | GTALLY_SIDE_GPU
};

typedef struct profiler {
    gtally_profiler_params params; /* its flags, context and plan */
    gtally_plan *own_plan;
    gtally_side wanted_sides;
    bool in_frame;
    uint64_t frame_count;
    uint64_t frame_begin_ns;
    gtally_cpu_frames cpu;
    enum { NONE_YET, NOT_BUILT, BUILT } cpu_state;
    gtally_frame cpu_tree;
    gtally_gpu_side gpu;
    gtally_history history;
    gtally_zone_files zone_files;
    bool warned_of_drops[2]; /* on the CPU and the GPU */
    bool warned_of_paths;
    bool warned_of_unread;
} profiler;

static profiler *running;

/* One that gtally_profiler_attach made. It goes with the log. */
static gtally_context *own_context;

/* The body of a public call. `step` runs under the lock, and describes a failure in `problem`. */
#define RETURN_LOCKED(step) \
    gtally_error problem; \
    gtally_profiler_lock(); \
    const gtally_status status = \
        running ? (step) \
                : GTALLY_FAIL(&problem, GTALLY_ERROR_STATE, \
                              "the profiler is not running; call gtally_profiler_start or " \
                              "gtally_profiler_attach first"); \
    gtally_profiler_unlock(); \
    return gtally_profiler_report(__func__, status, problem.message, error)

static void set_sides(gtally_side wanted)
{
    const gtally_side sides =
        wanted & (gtally_devices_any(&running->gpu.devices) ? BOTH_SIDES : GTALLY_SIDE_CPU);
    running->wanted_sides = wanted;
    __atomic_store_n(&gtally_profiler_sides, sides, __ATOMIC_RELAXED);
    if (!(sides & GTALLY_SIDE_CPU))
        gtally_threads_interrupt();
}

static void warn_of_drops(const gtally_frame_info *info)
{
    if (info->dropped_zones)
        gtally_profiler_warn_once(
            &running->warned_of_drops[info->side == GTALLY_SIDE_GPU],
            info->side == GTALLY_SIDE_CPU
                ? "CPU zones were dropped; raise max_cpu_zones, and nest at most 64 deep"
                : "GPU zones were dropped; raise max_gpu_zones, and nest at most 64 deep");
}

/* NULL when memory runs out. Only building finds the zones that were too deep. */
static const gtally_frame *build_cpu_frame(void)
{
    if (running->cpu_state == NOT_BUILT &&
        gtally_cpu_frames_build(&running->cpu, &running->cpu_tree)) {
        running->cpu_state = BUILT;
        warn_of_drops(&running->cpu_tree.info);
    }
    return running->cpu_state == BUILT ? &running->cpu_tree : NULL;
}

static void publish(const gtally_frame *frame)
{
    gtally_history_add(&running->history, frame);
    gtally_zone_files_add(&running->zone_files, frame);
    if (running->history.overflowed)
        gtally_profiler_warn_once(
            &running->warned_of_paths,
            "some zones have no statistics: a window holds 4096 paths; use fewer names");
}

static void publish_cpu_frame(void)
{
    running->cpu_state = NOT_BUILT;
    warn_of_drops(&running->cpu.last);
    if (!running->history.window && !gtally_zone_files_are_open(&running->zone_files))
        return;
    const gtally_frame *frame = build_cpu_frame();
    if (frame)
        publish(frame);
    else
        gtally_profiler_warn("a frame's zones were lost: out of memory");
}

static void publish_gpu_frames(bool is_last_call)
{
    for (const gtally_frame *frame;
         (frame = gtally_gpu_side_advance(&running->gpu, is_last_call));) {
        warn_of_drops(&frame->info);
        publish(frame);
    }
}

static gtally_status check_params(const gtally_profiler_params *params, gtally_error *error)
{
    if ((params->flags & ~(uint32_t)GTALLY_PROFILER_DEBUG_LABELS) ||
        (params->switched_off & ~(uint32_t)BOTH_SIDES))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "a flag or a side is unknown");
    if (!params->adapter != !params->device || (params->plan && !params->device))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "GPU zones and their plan need both an adapter and a device");
    if (params->max_cpu_zones > MOST_ZONES || params->max_gpu_zones > MOST_ZONES)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "a frame can have at most %d zones",
                           MOST_ZONES);
    if (params->max_frames_behind > MOST_FRAMES || params->statistics_frames > MOST_FRAMES)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "max_frames_behind and statistics_frames are at most %d", MOST_FRAMES);
    return GTALLY_OK;
}

static void destroy_profiler(void)
{
    set_sides(0);
    gtally_threads_close();
    gtally_gpu_side_close(&running->gpu);
    gtally_history_fini(&running->history);
    gtally_zone_files_close(&running->zone_files);
    gtally_frame_fini(&running->cpu_tree);
    gtally_plan_destroy(running->own_plan);
    free(running);
    running = NULL;
}

/* With no plan of the program's, that of the clock tells a run which GPU it was made on. */
static gtally_status add_device(gtally_adapter *adapter, VkDevice handle,
                                const VkDeviceCreateInfo *enabled, gtally_gpu_device **device,
                                gtally_error *error)
{
    const bool is_first = !running->gpu.has_had_device;
    const gtally_gpu_device_params params = {.adapter = adapter,
                                             .handle = handle,
                                             .enabled = enabled,
                                             .plan = running->params.plan,
                                             .debug_labels = running->params.flags &
                                                             GTALLY_PROFILER_DEBUG_LABELS};
    const gtally_status status = gtally_gpu_side_attach(&running->gpu, &params, device, error);
    if (status == GTALLY_OK && is_first)
        gtally_zone_files_set_plan(&running->zone_files,
                                   params.plan ? params.plan : (*device)->own_plan);
    return status;
}

/* `device` is set if `params` has one. */
static gtally_status create_profiler(gtally_profiler_params params, gtally_gpu_device **device,
                                     gtally_error *error)
{
    gtally_status status = check_params(&params, error);
    if (status != GTALLY_OK)
        return status;
    params.max_cpu_zones = params.max_cpu_zones ? params.max_cpu_zones : DEFAULT_MAX_ZONES;
    params.max_gpu_zones = params.max_gpu_zones ? params.max_gpu_zones : DEFAULT_MAX_ZONES;
    if (!params.max_frames_behind)
        params.max_frames_behind = DEFAULT_FRAMES_BEHIND;
    running = calloc(1, sizeof *running);
    if (!running)
        return GTALLY_FAIL_MEMORY(error);
    running->params = params;
    running->frame_begin_ns = gtally_monotonic_ns();
    gtally_cpu_frames_open(&running->cpu, params.max_cpu_zones);

    status = gtally_gpu_side_open(&running->gpu, &params, error);
    if (status == GTALLY_OK)
        status =
            gtally_history_init(&running->history, params.statistics_frames, params.plan, error);
    if (status == GTALLY_OK)
        status = gtally_zone_files_open(&running->zone_files, params.run_path, error);
    if (status == GTALLY_OK && params.device)
        status = add_device(params.adapter, params.device, params.device_info, device, error);
    if (status == GTALLY_OK)
        set_sides(BOTH_SIDES & ~params.switched_off);
    else
        destroy_profiler();
    return status;
}

static const gtally_profiler_params default_params = {.struct_size = sizeof default_params};

static gtally_status start(const gtally_profiler_params *given, gtally_error *error)
{
    if (running)
        return GTALLY_FAIL(error, GTALLY_ERROR_BUSY,
                           "the profiler is running already, and a process has only one; give it "
                           "another device with gtally_profiler_attach");
    const gtally_profiler_params *params = given ? given : &default_params;
    const gtally_status status = GTALLY_CHECK_SIZED(params, error);
    if (status != GTALLY_OK)
        return status;
    gtally_profiler_params settings = *params;
    if (!settings.context && settings.adapter)
        settings.context = gtally_adapter_context(settings.adapter);
    gtally_profiler_log_to(settings.context);
    gtally_gpu_device *device;
    return create_profiler(settings, &device, error);
}

/* The log serves until the call that fails to start the profiler, or stops it, has reported. */
static gtally_status report_last(const char *call, gtally_status status, const char *problem,
                                 gtally_error *error)
{
    gtally_profiler_report(call, status, problem, error);
    gtally_profiler_lock();
    if (!running) {
        gtally_profiler_log_to(NULL);
        gtally_context_destroy(own_context);
        own_context = NULL;
    }
    gtally_profiler_unlock();
    return status;
}

gtally_status gtally_profiler_start(const gtally_profiler_params *params, gtally_error *error)
{
    gtally_error problem;
    gtally_profiler_lock();
    const gtally_status status = start(params, &problem);
    gtally_profiler_unlock();
    return report_last(__func__, status, problem.message, error);
}

static gtally_status start_on(gtally_adapter *adapter, const gtally_attach_params *params,
                              gtally_profiler_params settings, gtally_gpu_device **device,
                              gtally_error *error)
{
    gtally_plan *plan = NULL;
    gtally_status status =
        params->counters ? gtally_setup_plan(adapter, params->counters, &plan, error) : GTALLY_OK;
    settings.adapter = adapter;
    settings.device = params->device;
    settings.device_info = params->device_info;
    settings.plan = plan ? plan : settings.plan;
    if (status == GTALLY_OK)
        status = create_profiler(settings, device, error);
    if (status == GTALLY_OK)
        running->own_plan = plan;
    else
        gtally_plan_destroy(plan);
    return status;
}

static gtally_status join(gtally_adapter *adapter, const gtally_attach_params *params,
                          gtally_gpu_device **device, gtally_error *error)
{
    const gtally_status status =
        add_device(adapter, params->device, params->device_info, device, error);
    set_sides(running->wanted_sides);
    if (status == GTALLY_OK && params->counters && !running->params.plan)
        gtally_profiler_warn("GPU zones will have no counters: the profiler was started with none; "
                             "name them in the call that starts it");
    return status;
}

/* Gives `settings` one if it has none, and logs to it. */
static gtally_status choose_context(const gtally_attach_params *params,
                                    gtally_profiler_params *settings, gtally_error *error)
{
    const gtally_status status = settings->context || own_context
                                     ? GTALLY_OK
                                     : gtally_setup_context(params, &own_context, error);
    settings->context = settings->context ? settings->context : own_context;
    gtally_profiler_log_to(settings->context);
    return status;
}

static gtally_status attach(const gtally_attach_params *params, gtally_error *error)
{
    gtally_status status = GTALLY_CHECK_SIZED(params, error);
    if (status == GTALLY_OK && params->profiler)
        status = GTALLY_CHECK_SIZED(params->profiler, error);
    if (status != GTALLY_OK)
        return status;
    gtally_profiler_params settings = params->profiler ? *params->profiler : default_params;
    settings.context = running ? running->params.context : settings.context;
    status = choose_context(params, &settings, error);
    if (status != GTALLY_OK)
        return status;
    if (!params->instance || !params->physical_device || !params->device ||
        !params->get_instance_proc_addr)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "it needs an instance, a physical device, a device and "
                           "get_instance_proc_addr");

    gtally_adapter *adapter = NULL;
    gtally_gpu_device *device = NULL;
    status = gtally_setup_adapter(settings.context, params, &adapter, error);
    if (status == GTALLY_OK)
        status = running ? join(adapter, params, &device, error)
                         : start_on(adapter, params, settings, &device, error);
    if (status == GTALLY_OK && device)
        device->own_adapter = adapter;
    else
        gtally_adapter_close(adapter);
    return status;
}

gtally_status gtally_profiler_attach(const gtally_attach_params *params, gtally_error *error)
{
    gtally_error problem;
    gtally_profiler_lock();
    const gtally_status status = attach(params, &problem);
    gtally_profiler_unlock();
    return report_last(__func__, status, problem.message, error);
}

static gtally_status detach(VkDevice handle, gtally_error *error)
{
    gtally_gpu_device *device = gtally_devices_find(&running->gpu.devices, handle);
    if (!device)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "the device is not attached");
    gtally_gpu_side_detach(&running->gpu, device);
    set_sides(running->wanted_sides);
    return GTALLY_OK;
}

gtally_status gtally_profiler_detach(VkDevice device, gtally_error *error)
{
    RETURN_LOCKED(detach(device, &problem));
}

/* One that was not begun runs from the end of the last. */
static void finish_frame(void)
{
    running->in_frame = false;
    gtally_cpu_frames_end_frame(&running->cpu, running->frame_count++, running->frame_begin_ns);
    running->frame_begin_ns = running->cpu.last.end_ns;
    publish_cpu_frame();
    gtally_gpu_side_end_frame(&running->gpu, &running->cpu.last);
    publish_gpu_frames(false);
}

/* What came after the last frame is one more, so a program with no frames still gets its zones. */
static gtally_status stop(gtally_error *error)
{
    if (!running)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the profiler is not running");
    for (gtally_gpu_device *device; (device = gtally_devices_any(&running->gpu.devices));)
        gtally_gpu_side_detach(&running->gpu, device);
    finish_frame();
    publish_gpu_frames(true);
    const gtally_status status = gtally_zone_files_save_run(&running->zone_files, error);
    destroy_profiler();
    return status;
}

gtally_status gtally_profiler_stop(gtally_error *error)
{
    gtally_error problem;
    gtally_profiler_lock();
    const gtally_status status = stop(&problem);
    gtally_profiler_unlock();
    return report_last(__func__, status, problem.message, error);
}

static gtally_status switch_sides(gtally_side sides, bool on, gtally_error *error)
{
    if (sides & ~(uint32_t)BOTH_SIDES)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the sides 0x%x are unknown", sides);
    /* A kept command buffer's runs count by the switch at the time when they are noticed. */
    gtally_gpu_side_poll(&running->gpu);
    set_sides(on ? running->wanted_sides | sides : running->wanted_sides & ~sides);
    return GTALLY_OK;
}

gtally_status gtally_profiler_switch(gtally_side sides, int on, gtally_error *error)
{
    RETURN_LOCKED(switch_sides(sides, on, &problem));
}

gtally_side gtally_profiler_switched_on(void)
{
    return __atomic_load_n(&gtally_profiler_sides, __ATOMIC_RELAXED);
}

/* Programs wait for an earlier frame about here, and may then submit its buffers again. */
static gtally_status begin_frame(gtally_error *error)
{
    if (running->in_frame)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the last frame has not ended");
    running->in_frame = true;
    running->frame_begin_ns = gtally_monotonic_ns();
    gtally_lists_poll();
    if (running->frame_count == 0)
        gtally_lists_await_none();
    return GTALLY_OK;
}

gtally_status gtally_profiler_begin_frame(gtally_error *error)
{
    RETURN_LOCKED(begin_frame(&problem));
}

static gtally_status end_frame(gtally_error *error)
{
    if (!running->in_frame)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "no frame has begun");
    finish_frame();
    return GTALLY_OK;
}

gtally_status gtally_profiler_end_frame(gtally_error *error)
{
    RETURN_LOCKED(end_frame(&problem));
}

gtally_status gtally_profiler_mark_frame(gtally_error *error)
{
    RETURN_LOCKED((finish_frame(), GTALLY_OK));
}

/* `built` is NULL if memory has run out. */
static gtally_status copy_out(const gtally_frame *built, gtally_frame **frame, gtally_error *error)
{
    gtally_frame *copy = *frame ? *frame : calloc(1, sizeof *copy);
    if (built && copy && gtally_frame_copy(copy, built)) {
        *frame = copy;
        return GTALLY_OK;
    }
    if (!*frame)
        gtally_frame_destroy(copy);
    return GTALLY_FAIL_MEMORY(error);
}

static gtally_status prepare_to_read(gtally_side side, gtally_frame *const *frame,
                                     gtally_error *error)
{
    if (!frame || (side != GTALLY_SIDE_CPU && side != GTALLY_SIDE_GPU))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "it needs one side, and a place for the frame");
    if (side == GTALLY_SIDE_CPU)
        return GTALLY_OK;
    if (!running->gpu.has_had_device)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the profiler was started with no device");
    gtally_gpu_side_poll(&running->gpu);
    publish_gpu_frames(false);
    return GTALLY_OK;
}

static gtally_status read_frame(gtally_side side, gtally_frame **frame, gtally_error *error)
{
    const gtally_status status = prepare_to_read(side, frame, error);
    if (status != GTALLY_OK)
        return status;
    if (side == GTALLY_SIDE_CPU)
        return running->cpu_state == NONE_YET ? GTALLY_NOT_READY
                                              : copy_out(build_cpu_frame(), frame, error);
    const gtally_frame *newest = gtally_finished_frames_newest(&running->gpu.finished);
    return newest ? copy_out(newest, frame, error) : GTALLY_NOT_READY;
}

gtally_status gtally_profiler_read_frame(gtally_side side, gtally_frame **frame,
                                         gtally_error *error)
{
    RETURN_LOCKED(read_frame(side, frame, &problem));
}

static gtally_status next_gpu_frame(gtally_frame **frame, gtally_error *error)
{
    gtally_status status = prepare_to_read(GTALLY_SIDE_GPU, frame, error);
    if (status != GTALLY_OK)
        return status;
    gtally_finished_frames *finished = &running->gpu.finished;
    if (finished->has_expired)
        gtally_profiler_warn_once(&running->warned_of_unread,
                                  "some GPU frames were not read within 64 frames, and are gone; "
                                  "call gtally_profiler_next_gpu_frame in each frame until it "
                                  "gives GTALLY_NOT_READY");
    const gtally_frame *unread = gtally_finished_frames_oldest_unread(finished);
    status = unread ? copy_out(unread, frame, error) : GTALLY_NOT_READY;
    if (status == GTALLY_OK)
        gtally_finished_frames_advance(finished);
    return status;
}

gtally_status gtally_profiler_next_gpu_frame(gtally_frame **frame, gtally_error *error)
{
    RETURN_LOCKED(next_gpu_frame(frame, &problem));
}

gtally_status gtally_profiler_statistics(gtally_path path, uint32_t counter,
                                         gtally_statistics *statistics, gtally_error *error)
{
    RETURN_LOCKED(gtally_history_summarize(&running->history, path, counter, statistics, &problem));
}
