/* Cuts a command buffer's events into samples as the program records them.
 *
 * Sampling by event, each sample is one event. By label or submit, a sample stays open over
 * neighbouring events until something cuts it: a label, a change in which samplers can measure, or
 * a place where Vulkan allows no query. By default each event has an entry, and sharing.h chooses
 * which neighbours share a timestamp. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_RECORDER_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_RECORDER_H

#include "vulkan/layer_common/command_buffer.h"
#include "vulkan/profiler_layer/recorder/recording.h"
#include "vulkan/profiler_layer/recorder/sharing.h"

enum { GTALLY_WORK_CLASSES = 8, GTALLY_HASHED_LABEL_DEPTH = 16 };

/* Where the command buffer stands. */
typedef struct gtally_place {
    bool in_pass;
    /* Nothing of ours may be recorded: secondaries only, a suspended pass, per-tile execution. */
    bool is_sealed;
    bool will_suspend;
    uint8_t views;
} gtally_place;

#define GTALLY_OUTSIDE_PASS ((gtally_place){.views = 1})
#define GTALLY_SUSPENDED ((gtally_place){.is_sealed = true, .will_suspend = true, .views = 1})

typedef struct gtally_bound_pipelines {
    uint32_t pipelines[GTALLY_BIND_NONE + 1]; /* the last stays 0 */
    bool is_chosen[GTALLY_BIND_NONE + 1];     /* by --pipeline; the last stays false */
} gtally_bound_pipelines;

typedef struct gtally_recorder {
    gtally_recording *recording; /* NULL unless the layer is following the buffer now */
    gtally_measured_device *device;
    VkCommandBuffer commands;
    const gtally_sampler_set *set;
    const gtally_family_samplers *family;
    uint16_t set_index;
    gtally_sampling sampling;
    uint32_t pause_ns; /* 0 unless it is isolating */
    gtally_bound_pipelines bound;
    bool chooses_pipelines;
    bool times_whole_passes; /* chained samplers take no reading inside one */
    bool shares_timestamps;
    gtally_sharing sharing;

    /* Of the event being recorded. */
    gtally_work work;
    gtally_bind_point point; /* whose pipeline it runs */
    bool is_generated;       /* then generated.c has set those two */
    gtally_grid grid;
    gtally_direct_counts counts;
    uint32_t work_hash; /* 0 unless it shares timestamps */
    bool is_first_use;  /* false likewise */
    uint32_t pass_hash; /* 0 outside a render pass */
    uint32_t label_hashes[GTALLY_HASHED_LABEL_DEPTH];
    uint32_t label_depth; /* of those opened in this command buffer */
    bool follows_barrier;

    gtally_sampler_mask measuring[GTALLY_WORK_CLASSES];
    gtally_sampler_mask outside_passes_only;
    gtally_sampler_mask forbidden;   /* in video coding */
    gtally_sampler_mask conflicting; /* with queries of the program's that are active */
    gtally_sampler_mask withheld;
    gtally_missing withheld_reason;
    uint8_t program_queries[GTALLY_MAX_PASS_SAMPLERS];

    gtally_place place;
    const struct gtally_render_pass *render_pass;
    uint32_t subpass;
    bool spans_pass;         /* the open sample cannot be cut before the pass ends */
    gtally_place after_edge; /* while a pass's edge is being recorded */
    bool edge_has_own_sample;

    gtally_slots *slots; /* the chunk being filled, or NULL */
    uint32_t use;
    uint32_t next_slot;
    uint32_t slots_taken;
    uint32_t slots_expected;     /* as many as the buffer took last time */
    gtally_missing slot_refusal; /* why it got no more, or 0 */
    bool has_chain;              /* the latest reading can start the next sample */
    bool has_open_sample;
    gtally_sampler_mask open_samplers; /* those that the open sample asked for */
    size_t open_entry;

    GTALLY_ARRAY(struct gtally_push) pushes; /* those still in force, if a sampler loses them */
    gtally_handle_map latest_uses;           /* of secondaries' chunks that may run again, from 1 */
} gtally_recorder;

/* After vkBeginCommandBuffer, with an empty recording; and before vkEndCommandBuffer. */
void gtally_recorder_begin(gtally_recorder *recorder, gtally_recording *recording,
                           const gtally_command_buffer *buffer,
                           const VkCommandBufferBeginInfo *begin);
void gtally_recorder_end(gtally_recorder *recorder);

/* Stops following, and records nothing. */
void gtally_recorder_abandon(gtally_recorder *recorder);

#endif
