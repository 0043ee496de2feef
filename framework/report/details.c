#include "report/details.h"

#include "print/text.h"
#include "util/arena.h"

#include <inttypes.h>
#include <sys/param.h>
#include <vulkan/vulkan_core.h>

enum { SHOWN_GRIDS = 5, NAME_WIDTH = 12, VALUE_COLUMN = NAME_WIDTH + 3 };

static bool is_other_sizes(const gtally_grid_cost *grid)
{
    return !grid->size[0] && !grid->size[1] && !grid->size[2];
}

static json_t *describe_grid(const gtally_grid_cost *grid)
{
    json_t *size = is_other_sizes(grid)
                       ? json_null()
                       : json_pack("[III]", (json_int_t)grid->size[0], (json_int_t)grid->size[1],
                                   (json_int_t)grid->size[2]);
    return json_pack("{so sI so}", "size", size, "events", (json_int_t)grid->events, "mean_ns",
                     grid->time_ns > 0 ? json_real(grid->time_ns / grid->events) : json_null());
}

json_t *gtally_details_json(const gtally_pipeline_details *details)
{
    json_t *facts = json_object();
    for (size_t i = 0; i < details->facts.count; i++) {
        const gtally_pipeline_fact *fact = &details->facts.items[i];
        facts = gtally_json_with(facts, fact->name, gtally_json_text(fact->value));
    }
    json_t *grids = json_array();
    for (size_t i = 0; i < details->grids.count; i++)
        grids = gtally_json_append(grids, describe_grid(&details->grids.items[i]));
    return json_pack("{so so}", "facts", facts, "grids", grids);
}

static const char *size_text(gtally_arena *arena, uint32_t stages, const gtally_grid_cost *grid)
{
    const uint64_t *size = grid->size;
    if (is_other_sizes(grid))
        return "other sizes";
    if (!(stages & VK_SHADER_STAGE_VERTEX_BIT))
        return gtally_arena_format(arena, "%" PRIu64 "x%" PRIu64 "x%" PRIu64 " %s", size[0],
                                   size[1], size[2],
                                   stages & VK_SHADER_STAGE_RAYGEN_BIT_KHR ? "rays" : "workgroups");
    if (size[1] == 1)
        return gtally_arena_format(arena, "%" PRIu64 " vertices", size[0]);
    return gtally_arena_format(arena, "%" PRIu64 " vertices x %" PRIu64 " instances", size[0],
                               size[1]);
}

static bool print_grids(uint32_t stages, const gtally_pipeline_details *details, bool estimated,
                        FILE *out)
{
    gtally_grid_cost grids[SHOWN_GRIDS + 1] = {0};
    const size_t count = MIN(details->grids.count, GTALLY_COUNT_OF(grids));
    for (size_t i = 0; i < details->grids.count; i++) {
        const gtally_grid_cost *grid = &details->grids.items[i];
        gtally_grid_cost *last = &grids[SHOWN_GRIDS];
        if (i <= SHOWN_GRIDS)
            grids[i] = *grid;
        else
            *last = (gtally_grid_cost){.events = last->events + grid->events,
                                       .time_ns = last->time_ns + grid->time_ns};
    }
    gtally_arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        const gtally_grid_cost *grid = &grids[i];
        const char *size = size_text(&arena, stages, grid);
        if (!size)
            break;
        fprintf(out, "  %-*s %-32s %8.0f %s", NAME_WIDTH, i ? "" : "grids", size, grid->events,
                grid->events == 1 ? "call" : "calls");
        if (grid->time_ns > 0) {
            fprintf(out, ", mean %s", estimated ? "~" : "");
            gtally_put_quantity(out, grid->time_ns / grid->events, "ns");
        }
        putc('\n', out);
    }
    const bool ok = !arena.failed;
    gtally_arena_release(&arena);
    return ok;
}

bool gtally_print_details(const gtally_run_pipeline *pipeline,
                          const gtally_pipeline_details *details, bool estimated, size_t width,
                          FILE *out)
{
    if (!details->facts.count && !details->grids.count)
        return true;
    putc('\n', out);
    gtally_print_text(out, pipeline->name);
    putc('\n', out);
    for (size_t i = 0; i < details->facts.count; i++) {
        const gtally_pipeline_fact *fact = &details->facts.items[i];
        const size_t name_width = gtally_text_width(fact->name);
        const size_t padding = NAME_WIDTH - MIN(name_width, NAME_WIDTH) + 1;
        fputs("  ", out);
        gtally_print_text(out, fact->name);
        fprintf(out, "%*s", (int)padding, "");
        gtally_put_paragraph(out, fact->value, 2 + name_width + padding, VALUE_COLUMN, width);
    }
    return print_grids(pipeline->stages, details, estimated, out);
}
