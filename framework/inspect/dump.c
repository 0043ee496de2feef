#include "inspect/dump.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* Threads may race to make resources and record commands, and so differ between two runs. */
enum { MOST_ATTEMPTS = 3, COPY_ALIGNMENT = 4 };

#define DEPTH_AND_STENCIL (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)

typedef struct planning {
    const gtally_dump_choice *choice;
    const gtally_logged_event *event;
    gtally_resource_use use;
    gtally_dumped *dumped;
    GTALLY_ARRAY(gtally_dump_region) regions;
    VkImageLayout *layouts; /* by whether it is the stencil, then mip, then layer */
    uint64_t bytes;
} planning;

static VkImageLayout *layout_at(const planning *plan, VkImageAspectFlags aspect, uint32_t mip,
                                uint32_t layer)
{
    const gtally_resource_info *image = plan->use.resource;
    return &plan->layouts[((aspect == VK_IMAGE_ASPECT_STENCIL_BIT) * image->mips + mip) *
                              image->layers +
                          layer];
}

static void replay_layouts(const planning *plan)
{
    const gtally_logged_process *process =
        &plan->dumped->log.processes.items[plan->event->queue->process];
    const gtally_resource_info *image = plan->use.resource;
    const uint64_t end = plan->event->moment + !plan->choice->is_before;
    for (size_t i = 0; i < process->layouts.count && process->layouts.items[i].moment < end; i++) {
        const gtally_layout_record *change = &process->layouts.items[i].change;
        const gtally_view *view = &change->view;
        if (change->resource != image->number ||
            (uint64_t)view->first_mip + view->mips > image->mips ||
            (uint64_t)view->first_layer + view->layers > image->layers)
            continue;
        for (uint32_t rest = view->aspects; rest; rest &= rest - 1) {
            for (uint32_t at = 0; at < view->mips * view->layers; at++)
                *layout_at(plan, rest & -rest, view->first_mip + at / view->layers,
                           view->first_layer + at % view->layers) = change->layout;
        }
    }
}

static gtally_status add_part(planning *plan, gtally_dumped_part part, gtally_dump_region region,
                              gtally_error *error)
{
    const uint32_t block_bytes = part.surface.format ? part.surface.format->block_bytes : 1;
    region.copy.bufferOffset = roundup(plan->bytes, (uint64_t)block_bytes * COPY_ALIGNMENT);
    region.bytes = part.surface.bytes;
    plan->bytes = region.copy.bufferOffset + region.bytes;
    return GTALLY_APPEND(&plan->dumped->parts, part) && GTALLY_APPEND(&plan->regions, region)
               ? GTALLY_OK
               : GTALLY_FAIL_MEMORY(error);
}

static gtally_status add_surface(planning *plan, VkImageAspectFlags aspect, uint32_t mip,
                                 uint32_t layer, gtally_error *error)
{
    const gtally_resource_info *image = plan->use.resource;
    const VkImageAspectFlags all = gtally_format_aspects(gtally_format_find(image->format));
    gtally_dumped_part part = {.surface = gtally_surface_of(image, aspect, mip),
                               .aspect = aspect,
                               .mip = mip,
                               .layer = layer};
    gtally_dump_region region = {
        .copy = {.imageSubresource = {aspect, mip, layer, 1}, .imageExtent = part.surface.size},
        .layout = *layout_at(plan, aspect, mip, layer),
        .layout_aspects = aspect & DEPTH_AND_STENCIL ? aspect : VK_IMAGE_ASPECT_COLOR_BIT};
    if (region.layout == VK_IMAGE_LAYOUT_UNDEFINED)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "image %u holds nothing %s event %" PRIu64
                           " in mip %u of layer %u, whose layout is still "
                           "undefined; choose a later event, or another mip or layer",
                           image->number, plan->choice->is_before ? "before" : "after",
                           plan->event->facts.event, mip, layer);
    const bool has_own_layout = region.layout >= VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL &&
                                region.layout <= VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL;
    if (all == DEPTH_AND_STENCIL && !has_own_layout &&
        *layout_at(plan, all & ~aspect, mip, layer) == region.layout)
        region.layout_aspects = all;
    /* A view may read the same bytes in another format. */
    const gtally_format_info *seen = gtally_format_find(plan->use.view.format);
    if (aspect == VK_IMAGE_ASPECT_COLOR_BIT && seen &&
        seen->block_width == part.surface.format->block_width)
        part.surface.format = seen;
    return add_part(plan, part, region, error);
}

static gtally_status narrow(uint32_t *first, uint32_t *count, int64_t chosen, uint32_t total,
                            const char *what, gtally_error *error)
{
    if (chosen >= total)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "there is no %s %" PRId64 ": the image's are 0 to %u", what, chosen,
                           total - 1);
    if (chosen != GTALLY_EVERY) {
        *first = (uint32_t)chosen;
        *count = 1;
    }
    return GTALLY_OK;
}

static gtally_status choose_surfaces(planning *plan, gtally_error *error)
{
    const gtally_dump_choice *choice = plan->choice;
    const gtally_resource_info *image = plan->use.resource;
    const gtally_format_info *format = gtally_format_find(image->format);
    gtally_view *view = &plan->use.view;
    if (!format)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "the size of %s is unknown; build gputally with newer Vulkan headers",
                           image->format_name);
    const VkImageAspectFlags all = gtally_format_aspects(format);
    if (choice->aspect & ~all)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "an image of %s has no %s", format->name,
                           gtally_aspect_name(choice->aspect));
    if (image->samples > 1 && all != VK_IMAGE_ASPECT_COLOR_BIT)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "Vulkan cannot copy multisampled depth or stencil; dump the image that "
                           "it is resolved to");
    view->aspects = choice->aspect        ? choice->aspect
                    : view->aspects & all ? view->aspects & all
                                          : all;
    gtally_status status =
        narrow(&view->first_mip, &view->mips, choice->mip, image->mips, "mip", error);
    if (status == GTALLY_OK)
        status =
            narrow(&view->first_layer, &view->layers, choice->layer, image->layers, "layer", error);
    if (choice->only_first)
        *view = (gtally_view){0,
                              0,
                              view->format,
                              view->aspects & -view->aspects,
                              view->first_mip,
                              1,
                              view->first_layer,
                              1};
    return status;
}

static gtally_status plan_image(planning *plan, gtally_error *error)
{
    const gtally_resource_info *image = plan->use.resource;
    const gtally_view *view = &plan->use.view;
    gtally_status status = choose_surfaces(plan, error);
    if (status != GTALLY_OK)
        return status;
    if (!(plan->layouts = calloc((size_t)2 * image->mips * image->layers, sizeof *plan->layouts)))
        return GTALLY_FAIL_MEMORY(error);
    replay_layouts(plan);
    for (uint32_t rest = view->aspects; rest; rest &= rest - 1) {
        for (uint32_t at = 0; status == GTALLY_OK && at < view->mips * view->layers; at++)
            status = add_surface(plan, rest & -rest, view->first_mip + at / view->layers,
                                 view->first_layer + at % view->layers, error);
    }
    return status;
}

static gtally_status plan_buffer(planning *plan, gtally_error *error)
{
    const gtally_dump_choice *choice = plan->choice;
    const gtally_view *view = &plan->use.view;
    const gtally_resource_info *buffer = plan->use.resource;
    if (choice->mip != GTALLY_EVERY || choice->layer != GTALLY_EVERY || choice->aspect)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "resource %u is a buffer, which has no mips, layers or aspects",
                           buffer->number);
    if (view->offset >= buffer->bytes || !view->bytes)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "the view of buffer %u is empty; dump it whole with --resource",
                           buffer->number);
    const gtally_dumped_part part = {.surface.bytes =
                                         MIN(view->bytes, buffer->bytes - view->offset),
                                     .source_offset = view->offset};
    return add_part(plan, part, (gtally_dump_region){.source_offset = view->offset}, error);
}

/* Extends the first run's request into the second's. */
static gtally_status make_request(planning *plan, const gtally_request *first, gtally_error *error)
{
    gtally_status status =
        gtally_dump_find(&plan->dumped->log, plan->event, plan->choice, &plan->use, error);
    if (status == GTALLY_OK)
        status = plan->use.resource->is_image ? plan_image(plan, error) : plan_buffer(plan, error);
    gtally_request *request =
        status == GTALLY_OK
            ? malloc(sizeof *request + plan->regions.count * sizeof *request->regions)
            : NULL;
    if (request) {
        *request = *first;
        request->queues[0] = *plan->event->queue;
        request->site = plan->event->site;
        request->resource = *plan->use.resource;
        request->is_before = plan->choice->is_before;
        request->dump_bytes = plan->bytes;
        for (size_t i = 0; i < plan->regions.count; i++)
            request->regions[request->region_count++] = plan->regions.items[i];
        plan->dumped->request = request;
        plan->dumped->resource = plan->use.resource;
    }
    free(plan->regions.items);
    free(plan->layouts);
    return status == GTALLY_OK && !request ? GTALLY_FAIL_MEMORY(error) : status;
}

static bool same_name(const char *a, const char *b)
{
    return !a || !b || strcmp(a, b) == 0;
}

/* Whether the second run had the same resource in the same place. Its queue has its own numbers,
 * since that run ends before the others' events are all counted. */
static bool is_repeat(gtally_inspection *inspection, const planning *plan)
{
    gtally_event_log log = {0};
    gtally_resource_use use;
    gtally_error ignored;
    const gtally_view *view = &use.view;
    const bool is_same =
        gtally_event_log_read(inspection, GTALLY_ALL_EVENTS, &log) == GTALLY_OK &&
        log.events.count == 1 &&
        gtally_dump_find(&log, log.events.items, plan->choice, &use, &ignored) == GTALLY_OK &&
        use.resource->number == plan->use.resource->number &&
        same_name(use.resource->name, plan->use.resource->name) &&
        view->offset == plan->use.view.offset;
    gtally_event_log_release(&log);
    return is_same;
}

/* GTALLY_NOT_READY if the layer left none. */
static gtally_status map_bytes(gtally_inspection *inspection, gtally_dumped *dumped)
{
    char path[PATH_MAX + sizeof GTALLY_DUMP_FILE];
    snprintf(path, sizeof path, "%s/" GTALLY_DUMP_FILE, inspection->folder.path);
    const int file = inspection->is_answered ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return GTALLY_NOT_READY;
    char *bytes = mmap(NULL, dumped->request->dump_bytes, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return GTALLY_INSPECTION_FAIL(inspection, GTALLY_ERROR_IO, "cannot read %s: %s", path,
                                      strerror(errno));
    dumped->mapping = bytes;
    for (size_t i = 0; i < dumped->parts.count; i++)
        dumped->parts.items[i].data = bytes + dumped->request->regions[i].copy.bufferOffset;
    return GTALLY_OK;
}

static void tell(const gtally_inspection *inspection, const char *line)
{
    if (inspection->progress)
        inspection->progress(line);
}

static gtally_status locate(gtally_inspection *inspection, planning *plan)
{
    const gtally_dump_choice *choice = plan->choice;
    const gtally_event_range range = {choice->event, choice->event};
    gtally_request first;
    gtally_request_init(&first, range);
    first.follows_layouts = true;
    first.wanted_element = choice->slot ? choice->slot->index : 0;
    tell(inspection, "run 1 of 2: finding the event");
    gtally_status status = gtally_inspection_run(inspection, "resources", &first);
    if (status == GTALLY_OK && inspection->outcome.ending == GTALLY_ENDED_INTERRUPTED)
        status = GTALLY_ERROR_CANCELLED;
    if (status == GTALLY_OK)
        status = gtally_inspection_require(inspection, choice->event);
    if (status == GTALLY_OK)
        status = gtally_event_log_read(inspection, range, &plan->dumped->log);
    if (status != GTALLY_OK)
        return status;
    if (!inspection->event_count)
        return GTALLY_INSPECTION_FAIL(inspection, GTALLY_ERROR_STATE,
                                      "'%s' has no event to dump at",
                                      gtally_workload_name(inspection->workload));
    if (!plan->dumped->log.events.count)
        return GTALLY_INSPECTION_FAIL(inspection, GTALLY_ERROR_MEMORY, "the layer lost the event");
    plan->event = plan->dumped->log.events.items;
    inspection->outcome.ending = GTALLY_ENDED_MEASURING_FAILED;
    return make_request(plan, &first, &inspection->outcome.reason);
}

static gtally_status attempt(gtally_inspection *inspection, const gtally_dump_choice *choice,
                             gtally_dumped *dumped)
{
    planning plan = {.choice = choice, .dumped = dumped};
    gtally_status status = locate(inspection, &plan);
    if (status != GTALLY_OK)
        return status;
    tell(inspection, "run 2 of 2: copying");
    status = gtally_inspection_run(inspection, "dump", dumped->request);
    if (status == GTALLY_ERROR_UNSUPPORTED)
        gtally_error_format(&inspection->outcome.reason, "cannot dump at event %" PRIu64 ": %s",
                            choice->event, inspection->outcome.reason.message);
    if (status != GTALLY_OK || inspection->outcome.ending != GTALLY_ENDED_WELL)
        return status == GTALLY_OK ? GTALLY_ERROR_STATE : status;
    return is_repeat(inspection, &plan) ? map_bytes(inspection, dumped) : GTALLY_NOT_READY;
}

gtally_status gtally_dump_take(gtally_inspection *inspection, const gtally_dump_choice *choice,
                               gtally_dumped *dumped)
{
    for (int i = 0; i < MOST_ATTEMPTS; i++) {
        if (i)
            tell(inspection, "the two runs differed; trying again");
        gtally_dumped_release(dumped);
        const gtally_status status = attempt(inspection, choice, dumped);
        if (status != GTALLY_NOT_READY)
            return status;
    }
    return GTALLY_INSPECTION_FAIL(inspection, GTALLY_ERROR_STATE,
                                  "'%s' does not do the same up to event %" PRIu64
                                  " in each run, or ends before that event is done; "
                                  "make it repeatable with 'gputally capture'",
                                  gtally_workload_name(inspection->workload), choice->event);
}

void gtally_dumped_release(gtally_dumped *dumped)
{
    if (dumped->mapping)
        munmap(dumped->mapping, dumped->request->dump_bytes);
    free(dumped->request);
    free(dumped->parts.items);
    gtally_event_log_release(&dumped->log);
    *dumped = (gtally_dumped){0};
}
