#include "common/direct/route.h"

#include "common/counters.h"
#include "common/direct/sampler.h"
#include "common/gpa/route.h"
#include "common/routes.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>

/* RADV has 4 GiB of addresses for these and for the program's shaders and descriptors. */
enum { DEFAULT_MEGABYTES = 256, MOST_MEGABYTES = 2048, MOST_SUBMIT_MS = 3600 * 1000 };

/* The releases of Mesa that tests/direct has passed on. Any other may lay generated commands out in
 * another way, and the GPU would then run something that is no packet. */
static const struct release {
    uint32_t major, minor, patch;
} releases[] = {
#include "direct_releases.inc"
};

static void check_release(uint32_t version, gtally_error *obstacle)
{
    char known[128] = "";
    for (const struct release *at = releases; at < releases + GTALLY_COUNT_OF(releases); at++) {
        if (version == VK_MAKE_API_VERSION(0, at->major, at->minor, at->patch))
            return;
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%u.%u.%u",
                 *known ? " or " : "", at->major, at->minor, at->patch);
    }
    gtally_error_format(obstacle, "it has not been tested on Mesa %u.%u.%u; use Mesa %s",
                        VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                        VK_API_VERSION_PATCH(version), known);
}

void direct_route_obstacle(const gtally_source *source, gtally_error *obstacle)
{
    const char *debug = secure_getenv("RADV_DEBUG");
    obstacle->message[0] = '\0';
    if (!source->vulkan || source->adapter->driver_id != VK_DRIVER_ID_MESA_RADV)
        gtally_error_format(obstacle, "it is for RADV only");
    else if (!source->device.chip)
        gtally_error_format(obstacle, "its tables lack this chip, %s",
                            source->device.compiler_target);
    /* That is noibs or noibchaining, by release. RADV then cannot come back on a compute queue. */
    else if (debug && strstr(debug, "noib"))
        gtally_error_format(obstacle, "RADV_DEBUG forbids chains of buffers; unset it");
    else
        check_release(source->adapter->driver_version, obstacle);
}

static bool is_usable(const gtally_source *source)
{
    gtally_error obstacle;
    direct_route_obstacle(source, &obstacle);
    return !obstacle.message[0] && !amd_gpa_route.is_usable(source);
}

static void release_route(gtally_source *source)
{
    pthread_mutex_destroy(&source->direct->lock);
}

static bool set_budgets(gtally_source *source, gtally_sampler_info *info)
{
    uint32_t submit_ms = GPA_DEFAULT_SUBMIT_MS, megabytes = DEFAULT_MEGABYTES;
    if (!gpa_read_setting(source, GPA_ENV_SUBMIT_MS, 1, MOST_SUBMIT_MS, &submit_ms, info) ||
        !gpa_read_setting(source, GPA_ENV_SESSION_MEGABYTES, 1, MOST_MEGABYTES, &megabytes, info))
        return false;
    source->direct->submit_us.limit = submit_ms * UINT64_C(1000);
    source->direct->memory_bytes.limit = (uint64_t)megabytes << 20;
    return true;
}

static void take_blocks(gtally_source *source, uint32_t sampler)
{
    const uint32_t unreached = amd_source_add_refusal(
        source, "unreached",
        "this chip lacks the block that counts it, or the direct route cannot reach that block");
    for (uint32_t i = 0; i < source->table.block_count; i++) {
        gtally_block_info *block = &source->blocks[i];
        const amd_block_row *row = source->block_origins[i].row;
        if (!row)
            continue;
        const direct_block found = source->direct->blocks[i] =
            direct_card_block(&source->direct->card, source->device.chip, row->name);
        block->sampler = found.row ? sampler : unreached;
        if (!found.row)
            continue;
        block->instance_count = found.instance_count;
        block->slots = MIN(block->slots, found.counter_count);
        block->quality |= GTALLY_UNCONFIRMED;
    }
}

/* RADV's queries have given some of them formulas of their own. */
static bool restore_formulas(gtally_source *source)
{
    for (uint32_t i = 0; i < amd_this_tables.counter_count; i++) {
        if (!amd_counters_define(source, &amd_this_tables.counters[i]))
            return false;
    }
    return true;
}

static bool serve(gtally_source *source)
{
    static const amd_sampler_kind kind = {.range = &direct_range_functions,
                                          .source_destroyed = release_route};
    /* They program the same registers. */
    static const char *const excludes[] = {"amd-gfx*/*", "vulkan/performance*", NULL};
    if (!amd_route_is_requested(&amd_direct_route))
        return true;
    direct_route *route = source->direct = amd_source_allocate(source, sizeof *route);
    if (!route)
        return false;
    if (!direct_card_read(&source->device, &route->card)) {
        gtally_host_log(source->host, GTALLY_LOG_WARNING,
                        "the direct route is not used, as /dev/dri/renderD%u does not say which of "
                        "the card's units work; allow it in the program's sandbox",
                        source->device.render_minor);
        return true;
    }
    pthread_mutex_init(&route->lock, NULL);
    gtally_sampler_info info = {.name = "direct",
                                .flags = GTALLY_SAMPLER_COSTLY,
                                .delivery = GTALLY_DELIVERY_HOST_READ,
                                .max_raw_per_pass = GPA_MOST_PASS_COUNTERS,
                                .excludes = excludes};
    if (!set_budgets(source, &info))
        return false;
    take_blocks(source, amd_source_add_sampler(source, info, &kind));
    return restore_formulas(source);
}

const amd_route amd_direct_route = {"direct packets within RADV's command buffers", is_usable,
                                    serve};
