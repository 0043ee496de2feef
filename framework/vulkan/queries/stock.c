#include "vulkan/queries/stock.h"

#include "util/error.h"

#include <stdlib.h>
#include <utlist.h>

gtally_stock *gtally_stocks_create(const gtally_host_device *device, const gtally_rig *rig)
{
    gtally_stock *stocks = calloc(rig->family_count, sizeof *stocks);
    for (uint32_t family = 0; stocks && family < rig->family_count; family++)
        stocks[family] = (gtally_stock){
            .device = device, .rig = rig, .family = family, .lock = PTHREAD_MUTEX_INITIALIZER};
    return stocks;
}

static void destroy_pages(gtally_page *page, bool own_pools)
{
    while (page) {
        gtally_page *next = page->next_spare;
        if (own_pools)
            gtally_chunk_fini(&page->chunk);
        free(page);
        page = next;
    }
}

void gtally_stocks_destroy(gtally_stock *stocks)
{
    for (uint32_t family = 0; stocks && family < stocks->rig->family_count; family++) {
        gtally_stock *stock = &stocks[family];
        destroy_pages(stock->spare_pages, true);
        destroy_pages(stock->spare_copies, false);
        while (stock->spare_signals) {
            gtally_signal *signal = stock->spare_signals;
            stock->spare_signals = signal->next_spare;
            stock->device->DestroyEvent(stock->device->handle, signal->event, NULL);
            free(signal);
        }
        gtally_readback_fini(&stock->readback, stock->device);
        pthread_mutex_destroy(&stock->lock);
    }
    free(stocks);
}

static gtally_status add_spare_page(gtally_stock *stock, const gtally_page *source,
                                    gtally_page **spares, gtally_error *error)
{
    gtally_page *page = calloc(1, sizeof *page);
    if (!page)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = source ? GTALLY_OK
                                  : gtally_chunk_init(&page->chunk, stock->rig, stock->family,
                                                      GTALLY_PAGE_SLOTS, error);
    if (status == GTALLY_OK) {
        const size_t bytes = gtally_chunk_results_offset(
            source ? &source->chunk : &page->chunk, GTALLY_PAGE_SLOTS, stock->rig->sampler_count);
        status =
            gtally_readback_take(&stock->readback, stock->device, bytes, &page->results, error);
        if (status != GTALLY_OK && !source)
            gtally_chunk_fini(&page->chunk);
    }
    if (status == GTALLY_OK)
        *spares = page;
    else
        free(page);
    return status;
}

gtally_status gtally_stock_take_page(gtally_stock *stock, const gtally_page *source,
                                     gtally_page **page, gtally_error *error)
{
    gtally_page **spares = source ? &stock->spare_copies : &stock->spare_pages;
    pthread_mutex_lock(&stock->lock);
    const gtally_status status = *spares ? GTALLY_OK : add_spare_page(stock, source, spares, error);
    gtally_page *taken = *spares;
    if (taken)
        *spares = taken->next_spare;
    pthread_mutex_unlock(&stock->lock);
    if (!taken)
        return status;

    *taken = (gtally_page){.source = source, .chunk = taken->chunk, .results = taken->results};
    if (source) {
        taken->used = source->used;
        taken->chunk = source->chunk;
        memset(taken->chunk.pools, 0, sizeof taken->chunk.pools);
    }
    *page = taken;
    return GTALLY_OK;
}

void gtally_stock_give_page(gtally_stock *stock, gtally_page *page)
{
    gtally_page **spares = page->source ? &stock->spare_copies : &stock->spare_pages;
    if (page->source)
        gtally_chunk_fini(&page->chunk);
    pthread_mutex_lock(&stock->lock);
    LL_PREPEND2(*spares, page, next_spare);
    pthread_mutex_unlock(&stock->lock);
}

static gtally_status add_spare_signal(gtally_stock *stock, gtally_error *error)
{
    const gtally_host_device *device = stock->device;
    const VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    const VkQueueFlags set_events = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    gtally_signal *signal = calloc(1, sizeof *signal);
    if (!signal)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    if (!(device->families[stock->family].queueFlags & set_events))
        status =
            gtally_readback_take(&stock->readback, device, sizeof(uint32_t), &signal->word, error);
    if (status == GTALLY_OK)
        status =
            gtally_check_vulkan(device->CreateEvent(device->handle, &info, NULL, &signal->event),
                                "make an event", error);
    if (status == GTALLY_OK)
        stock->spare_signals = signal;
    else
        free(signal);
    return status;
}

gtally_status gtally_stock_take_signal(gtally_stock *stock, gtally_signal **signal,
                                       gtally_error *error)
{
    pthread_mutex_lock(&stock->lock);
    gtally_status status = stock->spare_signals ? GTALLY_OK : add_spare_signal(stock, error);
    gtally_signal *taken = stock->spare_signals;
    if (taken)
        stock->spare_signals = taken->next_spare;
    pthread_mutex_unlock(&stock->lock);
    if (!taken)
        return status;

    if (taken->word.bytes)
        memset(taken->word.bytes, 0, sizeof(uint32_t));
    status = gtally_check_vulkan(stock->device->ResetEvent(stock->device->handle, taken->event),
                                 "reset an event", error);
    if (status == GTALLY_OK)
        *signal = taken;
    else
        gtally_stock_give_signal(stock, taken);
    return status;
}

void gtally_stock_give_signal(gtally_stock *stock, gtally_signal *signal)
{
    pthread_mutex_lock(&stock->lock);
    LL_PREPEND2(stock->spare_signals, signal, next_spare);
    pthread_mutex_unlock(&stock->lock);
}

static void cmd_barrier(const gtally_host_device *device, VkCommandBuffer commands,
                        VkPipelineStageFlags later_stages, VkAccessFlags later_access)
{
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = later_access,
    };
    device->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, later_stages, 0, 1,
                               &barrier, 0, NULL, 0, NULL);
}

void gtally_cmd_drain(const gtally_host_device *device, VkCommandBuffer commands)
{
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
}

void gtally_signal_cmd_raise(const gtally_signal *signal, const gtally_host_device *device,
                             VkCommandBuffer commands)
{
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
    if (!signal->word.bytes) {
        device->CmdSetEvent(commands, signal->event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
        return;
    }
    const uint32_t raised = 1;
    device->CmdUpdateBuffer(commands, signal->word.buffer, signal->word.offset, sizeof raised,
                            &raised);
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

gtally_status gtally_signal_poll(const gtally_signal *signal, const gtally_host_device *device)
{
    if (signal->word.bytes && __atomic_load_n((uint32_t *)signal->word.bytes, __ATOMIC_ACQUIRE))
        return GTALLY_OK;
    /* Even an event that nothing sets tells of a lost device. */
    const VkResult result = device->GetEventStatus(device->handle, signal->event);
    if (result == VK_EVENT_SET)
        return GTALLY_OK;
    return result == VK_EVENT_RESET ? GTALLY_NOT_READY : gtally_check_vulkan(result, "poll", NULL);
}
