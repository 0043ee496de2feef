/* The public calls of profiler.h: the profiler's life, its frames, and who gets them. */
#include "core/context/binding.h"
#include "util/params.h"
#include "vulkan/frame_profiler/cpu/cpu_frames.h"
#include "vulkan/frame_profiler/cpu/threads.h"
#include "vulkan/frame_profiler/gpu/gpu_frames.h"
#include "vulkan/frame_profiler/guard.h"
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

typedef struct last_frame {
    enum { NONE_YET, NOT_BUILT, BUILT } state;
    gtally_frame tree;
    bool warned_of_drops;
} last_frame;

typedef struct profiler {
    gtally_side sides; /* that it has */
    bool in_frame;
    uint64_t frame_count;
    uint64_t frame_begin_ns;
    gtally_cpu_frames cpu;
    gtally_gpu_frames gpu;
    last_frame last_cpu;
    last_frame last_gpu;
    gtally_history history;
    gtally_zone_files zone_files;
    bool warned_of_paths;
} profiler;

static profiler *running;

/* The body of a public call. `step` runs under the lock, and describes a failure in `problem`. */
#define RETURN_LOCKED(step) \
    gtally_error problem; \
    gtally_profiler_lock(); \
    const gtally_status status = \
        running ? (step) \
                : GTALLY_FAIL(&problem, GTALLY_ERROR_STATE, \
                              "the profiler is not running; call gtally_profiler_start first"); \
    gtally_profiler_unlock(); \
    return gtally_profiler_report(__func__, status, problem.message, error)

static void set_sides(gtally_side sides)
{
    __atomic_store_n(&gtally_profiler_sides, sides, __ATOMIC_RELAXED);
    if (!(sides & GTALLY_SIDE_CPU))
        gtally_threads_interrupt();
}

static last_frame *last_of(gtally_side side)
{
    return side == GTALLY_SIDE_CPU ? &running->last_cpu : &running->last_gpu;
}

static void warn_once(bool *warned, const char *message)
{
    if (!*warned)
        gtally_profiler_warn(message);
    *warned = true;
}

static void warn_of_drops(const gtally_frame_info *info)
{
    if (info->dropped_zones)
        warn_once(&last_of(info->side)->warned_of_drops,
                  info->side == GTALLY_SIDE_CPU
                      ? "CPU zones were dropped; raise max_cpu_zones, and nest at most 64 deep"
                      : "GPU zones were dropped; raise max_gpu_zones, and nest at most 64 deep");
}

/* NULL when memory runs out. Only building finds the CPU zones that were too deep. */
static const gtally_frame *build(gtally_side side)
{
    last_frame *last = last_of(side);
    if (last->state == NOT_BUILT &&
        (side == GTALLY_SIDE_CPU ? gtally_cpu_frames_build(&running->cpu, &last->tree)
                                 : gtally_gpu_frames_build(&running->gpu, &last->tree))) {
        last->state = BUILT;
        warn_of_drops(&last->tree.info);
    }
    return last->state == BUILT ? &last->tree : NULL;
}

static void publish(const gtally_frame_info *info)
{
    last_of(info->side)->state = NOT_BUILT;
    warn_of_drops(info);
    if (!running->history.window && !gtally_zone_files_are_open(&running->zone_files))
        return;
    const gtally_frame *frame = build(info->side);
    if (!frame) {
        gtally_profiler_warn("a frame's zones were lost: out of memory");
        return;
    }
    gtally_history_add(&running->history, frame);
    gtally_zone_files_add(&running->zone_files, frame);
    if (running->history.overflowed)
        warn_once(&running->warned_of_paths,
                  "some zones have no statistics: a window holds 4096 paths; use fewer names");
}

static void collect_gpu_frames(bool give_up)
{
    while (gtally_gpu_frames_advance(&running->gpu, give_up))
        publish(&running->gpu.last.info);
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
    gtally_gpu_frames_close(&running->gpu);
    gtally_history_fini(&running->history);
    gtally_zone_files_close(&running->zone_files);
    gtally_frame_fini(&running->last_cpu.tree);
    gtally_frame_fini(&running->last_gpu.tree);
    free(running);
    running = NULL;
}

static gtally_status create_profiler(gtally_profiler_params params, gtally_error *error)
{
    params.max_cpu_zones = params.max_cpu_zones ? params.max_cpu_zones : DEFAULT_MAX_ZONES;
    params.max_gpu_zones = params.max_gpu_zones ? params.max_gpu_zones : DEFAULT_MAX_ZONES;
    if (!params.max_frames_behind)
        params.max_frames_behind = DEFAULT_FRAMES_BEHIND;
    running = calloc(1, sizeof *running);
    if (!running)
        return GTALLY_FAIL_MEMORY(error);
    running->sides = params.device ? BOTH_SIDES : GTALLY_SIDE_CPU;
    gtally_cpu_frames_open(&running->cpu, params.max_cpu_zones);

    gtally_status status =
        params.device ? gtally_gpu_frames_open(&running->gpu, &params, error) : GTALLY_OK;
    if (status == GTALLY_OK)
        status =
            gtally_history_init(&running->history, params.statistics_frames, params.plan, error);
    if (status == GTALLY_OK)
        status = gtally_zone_files_open(&running->zone_files, params.run_path, params.plan, error);
    if (status == GTALLY_OK)
        set_sides(running->sides & ~params.switched_off);
    else
        destroy_profiler();
    return status;
}

static gtally_status start(const gtally_profiler_params *params, gtally_error *error)
{
    static const gtally_profiler_params defaults = {.struct_size = sizeof defaults};
    if (running)
        return GTALLY_FAIL(error, GTALLY_ERROR_BUSY,
                           "the profiler is running already, and a process has only one");
    params = params ? params : &defaults;
    gtally_status status = GTALLY_CHECK_SIZED(params, error);
    if (status != GTALLY_OK)
        return status;
    gtally_profiler_log_to(params->context || !params->adapter
                               ? params->context
                               : gtally_adapter_context(params->adapter));
    status = check_params(params, error);
    return status == GTALLY_OK ? create_profiler(*params, error) : status;
}

/* The log serves until the call that fails to start the profiler, or stops it, has reported. */
static gtally_status report_last(const char *call, gtally_status status, const char *problem,
                                 gtally_error *error)
{
    gtally_profiler_report(call, status, problem, error);
    gtally_profiler_lock();
    if (!running)
        gtally_profiler_log_to(NULL);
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

static void finish_frame(void)
{
    running->in_frame = false;
    gtally_cpu_frames_end_frame(&running->cpu, running->frame_count++, running->frame_begin_ns);
    publish(&running->cpu.last);
    if (running->sides & GTALLY_SIDE_GPU) {
        gtally_gpu_frames_end_frame(&running->gpu, &running->cpu.last);
        collect_gpu_frames(false);
    }
}

/* What came after the last frame is one more, so a program with no frames still gets its zones. */
static gtally_status stop(gtally_error *error)
{
    if (!running)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the profiler is not running");
    if (!running->in_frame)
        running->frame_begin_ns = running->cpu.last.end_ns;
    finish_frame();
    collect_gpu_frames(true);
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
    const gtally_side before = gtally_profiler_switched_on();
    set_sides(on ? before | (sides & running->sides) : before & ~sides);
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

static gtally_status begin_frame(gtally_error *error)
{
    if (running->in_frame)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the last frame has not ended");
    running->in_frame = true;
    running->frame_begin_ns = gtally_monotonic_ns();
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

static gtally_status read_frame(gtally_side side, gtally_frame **frame, gtally_error *error)
{
    if (!frame || (side != GTALLY_SIDE_CPU && side != GTALLY_SIDE_GPU))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "it needs one side, and a place for the frame");
    if (!(side & running->sides))
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the profiler was started with no device");
    if (side == GTALLY_SIDE_GPU)
        collect_gpu_frames(false);
    if (last_of(side)->state == NONE_YET)
        return GTALLY_NOT_READY;

    const gtally_frame *built = build(side);
    gtally_frame *copy = *frame ? *frame : calloc(1, sizeof *copy);
    if (built && copy && gtally_frame_copy(copy, built)) {
        *frame = copy;
        return GTALLY_OK;
    }
    if (!*frame)
        gtally_frame_destroy(copy);
    return GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_profiler_read_frame(gtally_side side, gtally_frame **frame,
                                         gtally_error *error)
{
    RETURN_LOCKED(read_frame(side, frame, &problem));
}

gtally_status gtally_profiler_statistics(gtally_path path, uint32_t counter,
                                         gtally_statistics *statistics, gtally_error *error)
{
    RETURN_LOCKED(gtally_history_summarize(&running->history, path, counter, statistics, &problem));
}
