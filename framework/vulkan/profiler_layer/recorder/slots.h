/* A device's free lists of query pools, by sampler set, queue family and size, so that recording a
 * command buffer again creates none. A chunk goes back only when no command buffer holds it and its
 * last results have been read. Any thread. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_SLOTS_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_SLOTS_H

#include "vulkan/queries/chunk.h"

#include <pthread.h>
#include <stdatomic.h>

struct gtally_measured_device;

typedef struct gtally_slots {
    gtally_chunk chunk;
    atomic_uint references;
    struct gtally_slots **free_list; /* where it goes back; NULL for a snapshot */
    struct gtally_slots *next;
    /* Its latest execution that has not been collected. Under the collector's lock. */
    struct gtally_execution *latest;
} gtally_slots;

typedef struct gtally_slot_store {
    struct gtally_measured_device *device;
    pthread_mutex_t lock;
    gtally_slots **free_lists; /* a list for each sampler set, family and size */
    size_t free_list_count;
    uint64_t slot_count; /* on the free lists and in use */
    atomic_bool noted_shortage;
} gtally_slot_store;

gtally_status gtally_slot_store_init(gtally_slot_store *store,
                                     struct gtally_measured_device *device, gtally_error *error);
void gtally_slot_store_fini(gtally_slot_store *store);

typedef struct gtally_slot_request {
    uint32_t set;
    uint32_t family;
    uint32_t least;
    uint32_t wanted;
} gtally_slot_request;

/* A chunk with one reference; or NULL, and the reason to give for the values that this costs. */
gtally_slots *gtally_slots_take(gtally_slot_store *store, const gtally_slot_request *request,
                                gtally_missing *reason);

/* Saves what the host-read samplers of `slots` hold at this point of `commands`. NULL on failure.
 */
gtally_slots *gtally_slots_cmd_snapshot(const gtally_slots *slots, VkCommandBuffer commands);

/* Both accept NULL. */
void gtally_slots_retain(gtally_slots *slots);
void gtally_slots_release(gtally_slot_store *store, gtally_slots *slots);

#endif
