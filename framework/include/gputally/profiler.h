/* The frame profiler: named zones on the CPU and the GPU, frame after frame. zones.h records them,
 * and docs/frame-profiler.md is the guide.
 *
 *     attach, (zones..., mark_frame)..., stop
 *     start, (begin_frame, zones..., end_frame, read_frame)..., stop
 *
 * A process has one profiler, so that a zone needs no handle to it. Any thread may make any call.
 * None waits for the GPU. A call that fails logs its message as an error, if the profiler runs.
 *
 * With GTALLY_NO_ZONES or GTALLY_DLOPEN defined, these calls need no library: see unlinked.h. */
#ifndef GPUTALLY_PROFILER_H
#define GPUTALLY_PROFILER_H

#include <gputally/plan.h>

#if defined(GTALLY_NO_ZONES) || defined(GTALLY_DLOPEN)
#define GTALLY_UNLINKED_
#define GTALLY_PROFILER_API static inline
#else
#define GTALLY_PROFILER_API GTALLY_EXPORT
#endif

GTALLY_BEGIN_DECLS

/* A mask where a call takes several. */
typedef uint32_t gtally_side;
enum { GTALLY_SIDE_CPU = 1 << 0, GTALLY_SIDE_GPU = 1 << 1 };

enum {
    /* Each GPU zone is a debug label too. The instance must have VK_EXT_debug_utils. */
    GTALLY_PROFILER_DEBUG_LABELS = 1 << 0
};

typedef struct gtally_profiler_params {
    uint32_t struct_size;
    uint32_t flags;
    gtally_side switched_off;   /* at the start */
    uint32_t max_cpu_zones;     /* on one thread in one frame. 0: 4096; at most 1048576 */
    uint32_t max_gpu_zones;     /* in one frame. 0: 4096; at most 1048576 */
    uint32_t max_frames_behind; /* how long a frame waits for the GPU. 0: 16; at most 4096 */
    uint32_t statistics_frames; /* the window of the statistics. 0: keep none; at most 4096 */
    /* Optional: gtally_profiler_stop writes all zones to this run. If it is the one that this
     * process last wrote, that keeps its zones too. */
    const char *run_path;

    /* These must outlive the profiler, or for the adapter and the device, last until that is
     * detached. With neither of those, it profiles the CPU alone. */
    gtally_context *context; /* for the log; NULL: the adapter's */
    gtally_adapter *adapter; /* from gtally_adapter_open_vulkan */
    VkDevice device;
    const gtally_plan *plan; /* optional: counters for GPU zones, in one pass */
    /* What the device was made with; NULL: no feature or extension. Read only during the call. */
    const VkDeviceCreateInfo *device_info;
} gtally_profiler_params;

/* GTALLY_ERROR_BUSY if it is running already. */
GTALLY_PROFILER_API gtally_status gtally_profiler_start(const gtally_profiler_params *params,
                                                        gtally_error *error);

typedef struct gtally_attach_params {
    uint32_t struct_size;
    /* What the instance was made for, as in gtally_vulkan_adapter. 0: Vulkan 1.1 or later. */
    uint32_t instance_version;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    /* What the device was made with; NULL: no feature or extension. Read only during the call. */
    const VkDeviceCreateInfo *device_info;

    /* The rest are optional, and serve the call that starts the profiler. */
    const char *counters;                   /* for GPU zones, as in gtally_plan_params */
    const gtally_profiler_params *profiler; /* its adapter, device and device_info are not used */
    gtally_log_callback log; /* for warnings and errors, if the profiler has no context */
    void *log_user_data;
} gtally_attach_params;

/* Gives the profiler a device, and starts it if it is not running. It makes the context, the
 * adapter and the plan itself. GTALLY_ERROR_BUSY if it has that device already. */
GTALLY_PROFILER_API gtally_status gtally_profiler_attach(const gtally_attach_params *params,
                                                         gtally_error *error);

/* Before a device is destroyed while the profiler goes on. Its lists end, and what they measured
 * stays. None of its command buffers with zones may be pending, being recorded, or submitted later.
 */
GTALLY_PROFILER_API gtally_status gtally_profiler_detach(VkDevice device, gtally_error *error);

/* It detaches each device. No command buffer with zones may be pending, being recorded, or
 * submitted later. The profiler stops even if its run cannot be written. */
GTALLY_PROFILER_API gtally_status gtally_profiler_stop(gtally_error *error);

/* The switches take effect at the next CPU zone and the next zone list. Both are off while no
 * profiler runs, and the GPU's stays off with no device. */
GTALLY_PROFILER_API gtally_status gtally_profiler_switch(gtally_side sides, int on,
                                                         gtally_error *error);
GTALLY_PROFILER_API gtally_side gtally_profiler_switched_on(void);

/* Zones between one frame's end and the next one's beginning count towards the later frame. */
GTALLY_PROFILER_API gtally_status gtally_profiler_begin_frame(gtally_error *error);
GTALLY_PROFILER_API gtally_status gtally_profiler_end_frame(gtally_error *error);

/* In place of both: ends a frame, which began when the last ended or the profiler started. */
GTALLY_PROFILER_API gtally_status gtally_profiler_mark_frame(gtally_error *error);

/* A copy of one side of a finished frame. It is the caller's, and may outlive the profiler. */
typedef struct gtally_frame gtally_frame;

/* Copies the last finished frame: on the CPU the last one ended, on the GPU the last one that has
 * run. `*frame` is NULL at first; pass it again, and its memory is reused. GTALLY_NOT_READY, with
 * `*frame` unchanged, until there is one. */
GTALLY_PROFILER_API gtally_status gtally_profiler_read_frame(gtally_side side, gtally_frame **frame,
                                                             gtally_error *error);

/* The same for the oldest finished GPU frame that this call has not given yet, so that each is read
 * exactly once. GTALLY_NOT_READY if there is none. One is kept for 64 frames after it has finished.
 */
GTALLY_PROFILER_API gtally_status gtally_profiler_next_gpu_frame(gtally_frame **frame,
                                                                 gtally_error *error);
GTALLY_PROFILER_API void gtally_frame_destroy(gtally_frame *frame);

/* All times are on CLOCK_MONOTONIC. */
typedef struct gtally_frame_info {
    uint32_t struct_size;
    gtally_side side;
    uint64_t number;   /* from 0 */
    uint64_t begin_ns; /* when the frame was begun and ended, on the CPU */
    uint64_t end_ns;
    gtally_value total_ns;  /* from the first start of a zone to the last end of one */
    uint64_t dropped_zones; /* past a limit */
    uint32_t zone_count;
    uint32_t counter_count; /* of each zone's `values` */
} gtally_frame_info;

#define GTALLY_NO_PARENT UINT32_MAX

enum {
    /* A CPU zone that is open when a frame ends is cut there, and listed in each frame. */
    GTALLY_ZONE_FROM_EARLIER_FRAME = 1 << 0,
    GTALLY_ZONE_INTO_LATER_FRAME = 1 << 1,
    /* Its length holds, but its place is an estimate: the device cannot calibrate its clock, or the
     * calibration puts the work outside the time when it ran. */
    GTALLY_ZONE_UNALIGNED = 1 << 2,
    /* Its command buffer ran with no gtally_zone_list_submit, so it may be of a nearby frame. */
    GTALLY_ZONE_FRAME_INFERRED = 1 << 3,
    GTALLY_ZONE_SPANS_LISTS = 1 << 4 /* it was open when its list ended */
};

/* Stands for a zone's name and those of its parents. It is the same in every frame. */
typedef uint64_t gtally_path;

typedef struct gtally_zone_info {
    uint32_t struct_size;
    uint32_t flags;
    const char *name;
    gtally_path path;
    uint32_t parent; /* the index of the innermost zone that it lies within */
    uint32_t depth;  /* 0 with no parent */
    uint32_t lane;   /* the thread's id, or the device's number << 24 | family << 16 | queue */
    const char *lane_name;
    uint64_t start_ns; /* both 0 when `time_ns` is missing */
    uint64_t end_ns;
    gtally_value time_ns;
    const gtally_value *values; /* on the GPU, one for each counter of the plan; or NULL */
} gtally_zone_info;

/* Results last until the frame is read into again. Zones come thread by thread or list by list, in
 * the order in which they began; NULL past the last. */
GTALLY_PROFILER_API const gtally_frame_info *gtally_frame_describe(const gtally_frame *frame);
GTALLY_PROFILER_API const gtally_zone_info *gtally_frame_zone(const gtally_frame *frame,
                                                              uint32_t index);

/* The path of the zone `name` in `parent`. A side is the path of its frames' totals, and the parent
 * of its outermost zones. */
GTALLY_PROFILER_API gtally_path gtally_zone_path(gtally_path parent, const char *name);

/* Over the frames of the window. In each, the zones of one path are taken together. */
typedef struct gtally_statistics {
    uint32_t struct_size;    /* set by the caller */
    uint32_t frames;         /* that gave a number */
    uint32_t missing_frames; /* that had such a zone, and no number for it */
    gtally_quality quality;
    double calls; /* zones in a frame that has any, on average */
    double last;
    double mean;
    double minimum;
    double median;
    double percentile_95;
    double maximum;
} gtally_statistics;

#define GTALLY_ZONE_TIME UINT32_MAX

/* `counter` is GTALLY_ZONE_TIME, or the index of one in the plan. GTALLY_NOT_READY if no frame of
 * the window gave a number; only the three counts are then set. */
GTALLY_PROFILER_API gtally_status gtally_profiler_statistics(gtally_path path, uint32_t counter,
                                                             gtally_statistics *statistics,
                                                             gtally_error *error);

GTALLY_END_DECLS

#ifdef GTALLY_UNLINKED_
#include <gputally/zones.h> /* it has the definitions */
#endif

#endif
