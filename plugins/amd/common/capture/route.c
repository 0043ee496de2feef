#include "common/capture/route.h"

#include "common/counters.h"
#include "common/routes.h"

#include <gputally/abi/helpers.h>
#include <sys/param.h>

const amd_capture_row *capture_row_of(const gtally_source *source, uint32_t block)
{
    const amd_block_origin *origin = &source->block_origins[block];
    for (uint32_t i = 0; origin->row && i < amd_this_tables.capture_count; i++) {
        const amd_capture_row *row = &amd_this_tables.captures[i];
        if (!origin->counts_one_stage && strcmp(row->block, origin->row->name) == 0)
            return row;
    }
    return NULL;
}

/* An event's sum and its maximum take a slot each. */
static bool fits(gtally_source *source, const gtally_sampler_pass *pass)
{
    for (uint32_t i = 0; i < pass->raw_count; i++) {
        const amd_block_row *row = source->block_origins[pass->raws[i].block].row;
        uint32_t used = 0;
        for (uint32_t j = 0; j < pass->raw_count; j++)
            used += source->block_origins[pass->raws[j].block].row == row;
        if (used > source->blocks[pass->raws[i].block].slots)
            return false;
    }
    return true;
}

static bool take_block(gtally_source *source, uint32_t index, const amd_capture_row *row,
                       uint32_t sampler)
{
    gtally_block_info *block = &source->blocks[index];
    const bool has_instances = block->instance_count > 1;
    block->sampler = sampler;
    block->instance_count = 1;
    block->slots = source->block_origins[index].row->streaming_slots;
    block->pool = block->pool_slots = 0;
    block->event_id_limit = MIN(block->event_id_limit, row->event_ids);
    block->quality |= GTALLY_UNCONFIRMED;
    if (!has_instances)
        return true;

    /* The busiest instance of each interval adds up to more than the busiest instance overall. */
    gtally_block_info maximum = *block;
    maximum.name = amd_source_format(source, "%s" CAPTURE_MAX_SUFFIX, block->name);
    maximum.quality |= GTALLY_ESTIMATED;
    amd_block_origin origin = source->block_origins[index];
    origin.is_maximum = true;
    if (maximum.name)
        amd_source_add_block(source, maximum, origin);
    return maximum.name;
}

static bool is_usable(const gtally_source *source)
{
    return amd_this_tables.capture_count && source->vulkan && !amd_gpa_route.is_usable(source) &&
           source->adapter->driver_id == VK_DRIVER_ID_MESA_RADV &&
           source->adapter->driver_version >= VK_MAKE_API_VERSION(0, 26, 2, 0);
}

static bool serve(gtally_source *source)
{
    static const amd_sampler_kind kind = {.stream = &capture_stream_functions, .fits = fits};
    /* RADV has no performance queries while it captures. */
    static const char *const excludes[] = {"amd-gfx*/*", "vulkan/performance*", NULL};
    const gtally_sampler_info info = {.name = "capture",
                                      .flags = GTALLY_SAMPLER_COSTLY | GTALLY_SAMPLER_COUNTS_WORK,
                                      .delivery = GTALLY_DELIVERY_FILE,
                                      .finest_scope = GTALLY_SCOPE_DEVICE,
                                      .max_raw_per_pass = CAPTURE_MAX_COUNTERS,
                                      .excludes = excludes};
    const uint32_t sampler = amd_source_add_sampler(source, info, &kind);
    const uint32_t block_count = source->table.block_count;
    for (uint32_t i = 0; i < block_count; i++) {
        const amd_capture_row *row = capture_row_of(source, i);
        if (row && !take_block(source, i, row, sampler))
            return false;
    }
    if (amd_this_generation.capture_overflows)
        amd_counters_remove(source, amd_this_generation.capture_overflows);
    return capture_redirect_maximums(source);
}

const amd_route amd_capture_route = {"RADV's captures of each submit", is_usable, serve};
