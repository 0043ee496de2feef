/* The reusable parts of one rig on one queue family: pages of slots, and signals. What is given
 * back is kept until the stock is finished, so repeated work allocates nothing. Any thread. */
#ifndef GTALLY_VULKAN_QUERIES_STOCK_H
#define GTALLY_VULKAN_QUERIES_STOCK_H

#include "vulkan/queries/chunk.h"
#include "vulkan/queries/readback.h"

#include <pthread.h>

enum { GTALLY_PAGE_SLOTS = 256 };

/* A chunk, and a place for its results. A page with a `source` has no pools of its own, except
 * snapshots: it holds what the source measured in one execution of a secondary. */
typedef struct gtally_page {
    struct gtally_page *next_spare;
    const struct gtally_page *source;
    gtally_chunk chunk;
    gtally_readback_region results;
    uint32_t used;
    gtally_sampler_mask settled;           /* read, or failed for good */
    uint8_t lost[GTALLY_MAX_RIG_SAMPLERS]; /* gtally_missing, for those that failed */
} gtally_page;

/* Tells the host that a command buffer has run, with no fence. */
typedef struct gtally_signal {
    struct gtally_signal *next_spare;
    VkEvent event;
    gtally_readback_region word; /* instead of the event, on queues that cannot set one */
} gtally_signal;

typedef struct gtally_stock {
    const gtally_host_device *device;
    const gtally_rig *rig;
    uint32_t family;
    pthread_mutex_t lock;
    gtally_readback readback;
    gtally_page *spare_pages;
    gtally_page *spare_copies;
    gtally_signal *spare_signals;
} gtally_stock;

/* Gives one stock for each of the rig's queue families, or NULL when memory runs out. Everything
 * must have been given back before they are destroyed. */
gtally_stock *gtally_stocks_create(const gtally_host_device *device, const gtally_rig *rig);
void gtally_stocks_destroy(gtally_stock *stocks);

/* The page's queries are not reset. `source` is NULL, or the page that it will be a copy of. */
gtally_status gtally_stock_take_page(gtally_stock *stock, const gtally_page *source,
                                     gtally_page **page, gtally_error *error);
void gtally_stock_give_page(gtally_stock *stock, gtally_page *page);

gtally_status gtally_stock_take_signal(gtally_stock *stock, gtally_signal **signal,
                                       gtally_error *error);
void gtally_stock_give_signal(gtally_stock *stock, gtally_signal *signal);

/* Raises the signal once all earlier commands have run and the host can see what they copied. */
void gtally_signal_cmd_raise(const gtally_signal *signal, const gtally_host_device *device,
                             VkCommandBuffer commands);

/* GTALLY_OK once raised, GTALLY_NOT_READY before, or the driver's failure. */
gtally_status gtally_signal_poll(const gtally_signal *signal, const gtally_host_device *device);

/* Makes transfers wait for every command before them. */
void gtally_cmd_drain(const gtally_host_device *device, VkCommandBuffer commands);

#endif
