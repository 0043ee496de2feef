#include "common/capture/route.h"

#include "common/capture/kernel.h"
#include "common/counters.h"
#include "common/routes.h"
#include "common/sqtt/waves.h"

#include <gputally/abi/helpers.h>
#include <sys/param.h>

/* RADV reads a block's fifth and later events from the wires of its first four. */
enum { SOUND_SLOTS = 4 };

#define WITHHELD "it is withheld, as RADV's captures "
#define UNREQUESTED \
    "it needs RADV's captures, which slow the program and can hang it; set " AMD_ENV_ROUTE \
    "=capture to allow them"

static const struct capture_fault {
    const char *name;
    const char *problem;
    bool keeps_maximum; /* of the instances that RADV reaches */

    /* A further block with what RADV does read, for the counters that are right with that. */
    const char *suffix;
    const char *counters;   /* words */
    const char *only_event; /* NULL: all */
    gtally_quality quality;
} faults[AMD_CAPTURE_FAULTS] = {
    [AMD_CAPTURE_SOUND] = {.keeps_maximum = true},
    [AMD_CAPTURE_MISSES_CUS] = {.name = "some-cus",
                                .problem = WITHHELD "miss up to half of the CUs",
                                .keeps_maximum = true,
                                .suffix = "_SOME",
                                .counters = "L0CacheHit TexTriFilteringPct TexVolFilteringPct "
                                            "TexAveAnisotropy",
                                .quality = GTALLY_ESTIMATED},
    [AMD_CAPTURE_MISSES_WGPS] = {.name = "some-wgps",
                                 .problem = WITHHELD "miss half of the WGPs or more"},
    [AMD_CAPTURE_MISSES_ENGINE] = {.name = "some-engines",
                                   .problem = WITHHELD "miss a working shader engine where an "
                                                       "earlier one is fused off, as on this card"},
    /* An engine starts at most a few waves in a clock. */
    [AMD_CAPTURE_WRAPS] = {.name = "low-half",
                           .problem = WITHHELD "read 16 of the 32 bits of SQ's counters",
                           .suffix = "_LOW",
                           .counters = "shader.waves",
                           .only_event = "PERF_SEL_WAVES"},
    [AMD_CAPTURE_MISWIRED] = {.name = "other-wires",
                              .problem = WITHHELD "read its block from the wrong wires"},
};

/* The samplers that blocks go to. */
typedef struct capture_samplers {
    uint32_t of_fault[AMD_CAPTURE_FAULTS];
    bool misses_engine;
} capture_samplers;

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

/* The blocks that stand for one of the hardware's share its slots. */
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

static bool add_variant(gtally_source *source, gtally_block_info block, amd_block_origin origin,
                        const char *suffix)
{
    block.name = amd_source_format(source, "%s%s", block.name, suffix);
    if (block.name)
        amd_source_add_block(source, block, origin);
    return block.name;
}

/* The busiest instance of each interval adds up to more than the busiest instance overall. */
static bool add_maximum(gtally_source *source, gtally_block_info block, amd_block_origin origin)
{
    block.quality |= GTALLY_ESTIMATED;
    origin.is_maximum = true;
    return add_variant(source, block, origin, CAPTURE_MAX_SUFFIX);
}

static bool add_remainder(gtally_source *source, gtally_block_info block, amd_block_origin origin,
                          const struct capture_fault *fault)
{
    block.quality |= fault->quality;
    if (fault->only_event) {
        while (strcmp(block.events->name, fault->only_event) != 0)
            block.events++;
        block.event_count = 1;
        block.event_id_limit = 0;
    }
    return add_variant(source, block, origin, fault->suffix);
}

static bool take_block(gtally_source *source, uint32_t index, const amd_capture_row *row,
                       const capture_samplers *samplers)
{
    gtally_block_info *block = &source->blocks[index];
    const amd_block_origin origin = source->block_origins[index];
    const bool has_instances = block->instance_count > 1;
    block->sampler = samplers->of_fault[AMD_CAPTURE_SOUND];
    block->instance_count = 1;
    block->slots = MIN(origin.row->streaming_slots, SOUND_SLOTS);
    block->pool = block->pool_slots = 0;
    block->event_id_limit = MIN(block->event_id_limit, row->event_ids);
    block->quality |= GTALLY_UNCONFIRMED;

    const bool misses_engine = samplers->misses_engine && row->is_in_engines;
    const struct capture_fault *fault = &faults[row->fault];
    gtally_block_info sound = *block, part = *block;
    /* A share of the CUs is as good without one engine's. */
    if (misses_engine && !(fault->quality & GTALLY_ESTIMATED))
        part.sampler = samplers->of_fault[AMD_CAPTURE_MISSES_ENGINE];
    block->sampler = row->fault ? samplers->of_fault[row->fault] : part.sampler;
    if (!fault->keeps_maximum)
        sound.sampler = block->sampler;
    return (!has_instances || add_maximum(source, sound, origin)) &&
           (!fault->suffix || add_remainder(source, part, origin, fault));
}

static bool redirect_counters(gtally_source *source)
{
    for (uint32_t i = 0; i < source->table.counter_count; i++) {
        const char *suffix = "";
        for (size_t j = 0; j < GTALLY_COUNT_OF(faults); j++) {
            if (amd_has_word(faults[j].counters, source->counters[i].name))
                suffix = faults[j].suffix;
        }
        if (!capture_redirect(source, &source->counters[i], suffix))
            return false;
    }
    return true;
}

/* While it captures, an older RADV may drop a fence that comes with no batch, as the layer's do. */
static bool is_usable(const gtally_source *source)
{
    return amd_this_tables.capture_count && source->vulkan && !amd_gpa_route.is_usable(source) &&
           !(amd_route_is_requested(&amd_direct_route) && amd_direct_route.is_usable(source)) &&
           source->adapter->driver_id == VK_DRIVER_ID_MESA_RADV &&
           source->adapter->driver_version >= VK_MAKE_API_VERSION(0, 26, 2, 6);
}

/* False if memory ran out. */
static bool add_samplers(gtally_source *source, capture_samplers *samplers)
{
    static const amd_sampler_kind kind = {.stream = &capture_stream_functions,
                                          .stream_frame = &capture_frame_functions,
                                          .fits = fits};
    /* RADV has no performance queries while it captures. */
    static const char *const excludes[] = {"amd-gfx*/*", "vulkan/performance*", NULL};
    gtally_sampler_info info = {.name = "capture",
                                .flags = GTALLY_SAMPLER_COSTLY | GTALLY_SAMPLER_COUNTS_WORK,
                                .delivery = GTALLY_DELIVERY_FILE,
                                .finest_scope = GTALLY_SCOPE_DEVICE,
                                .max_raw_per_pass = CAPTURE_MAX_COUNTERS,
                                .excludes = excludes};
    const bool has_direct = amd_direct_route.is_usable(source);
    if (amd_route_is_requested(&amd_capture_route)) {
        samplers->misses_engine = !capture_engines_are_contiguous(&source->device);
    } else {
        info.unavailable = GTALLY_MISSING_UNSUPPORTED;
        /* Captures may withhold another input of the same counter. */
        info.problem = has_direct ? UNREQUESTED "; or " AMD_DIRECT_ADVICE : UNREQUESTED;
    }
    samplers->of_fault[AMD_CAPTURE_SOUND] = amd_source_add_sampler(source, info, &kind);
    const char *remedy =
        has_direct ? AMD_DIRECT_ADVICE : "a driver with " GPA_EXTENSION_NAME " has it";
    for (size_t i = AMD_CAPTURE_SOUND + 1; i < GTALLY_COUNT_OF(faults); i++) {
        const char *problem = amd_source_format(source, "%s; %s", faults[i].problem, remedy);
        if (!problem)
            return false;
        samplers->of_fault[i] = amd_source_add_refusal(source, faults[i].name, problem);
    }
    return true;
}

/* From the thread trace that every capture has. A query counts the waves of each event exactly, so
 * that comes first. */
static bool serve_waves(gtally_source *source, gtally_sampler_info info)
{
    static const amd_sampler_kind kind = {.stream = &capture_stream_functions,
                                          .stream_frame = &capture_frame_functions};
    info.name = "waves";
    sqtt_add_block(source, amd_source_add_sampler(source, info, &kind));
    return amd_counters_define(source, &sqtt_occupancy_counter) &&
           (amd_query_route.is_usable(source) || amd_counters_define(source, &sqtt_waves_counter));
}

static bool serve(gtally_source *source)
{
    capture_samplers samplers = {0};
    if (!add_samplers(source, &samplers))
        return false;
    const uint32_t block_count = source->table.block_count;
    const gtally_block_info *occupancy = amd_source_find_block(source, "SQWGP", strlen("SQWGP"));
    if (sqtt_is_decodable() && occupancy->sampler == AMD_NO_SAMPLER &&
        !serve_waves(source, source->samplers[samplers.of_fault[AMD_CAPTURE_SOUND]]))
        return false;
    for (uint32_t i = 0; i < block_count; i++) {
        const amd_capture_row *row = capture_row_of(source, i);
        if (row && source->blocks[i].sampler == AMD_NO_SAMPLER &&
            !take_block(source, i, row, &samplers))
            return false;
    }
    return redirect_counters(source);
}

const amd_route amd_capture_route = {"RADV's captures of each submit", is_usable, serve};
