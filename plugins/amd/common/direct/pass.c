#include "common/direct/pass.h"

#include "common/blocks.h"
#include "common/direct/route.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

enum { HARDWARE_STAGES = 0x7f };

static int compare_reads(const void *left_item, const void *right_item)
{
    const direct_read *left = left_item;
    const direct_read *right = right_item;
    if (left->selection != right->selection)
        return left->selection < right->selection ? -1 : 1;
    if (left->gfx_index != right->gfx_index)
        return left->gfx_index < right->gfx_index ? -1 : 1;
    return (int)left->counter - (int)right->counter;
}

/* Fills in `read`'s selection and counter. False if the block has no counter left. */
static bool select_event(direct_pass *pass, const direct_block *block, uint32_t event,
                         direct_read *read)
{
    while (read->selection < pass->selection_count &&
           pass->selections[read->selection].block->row != block->row)
        read->selection++;
    direct_selection *selection = &pass->selections[read->selection];
    if (read->selection == pass->selection_count) {
        selection->block = block;
        pass->selection_count++;
    }
    while (read->counter < selection->event_count && selection->events[read->counter] != event)
        read->counter++;
    if (read->counter == block->counter_count)
        return false;
    selection->events[read->counter] = event;
    selection->event_count += read->counter == selection->event_count;
    return true;
}

/* A plan may be for another card, and nothing that this one lacks may reach a register. */
static bool add_raw(direct_pass *pass, const gtally_source *source, const gtally_raw *raw)
{
    const direct_block *block = &source->direct->blocks[raw->block];
    direct_read read = {.column = pass->column_count++};
    if (!block->row || raw->instance >= block->instance_count ||
        raw->event >= source->blocks[raw->block].event_id_limit ||
        !select_event(pass, block, raw->event, &read))
        return false;
    read.counter += raw->instance % block->sharers * block->counter_count;
    pass->has_sq |= source->block_origins[raw->block].row->kind == AMD_BLOCK_SQ;
    if (direct_card_index(pass->card, block, raw->instance, &read.gfx_index))
        pass->reads[pass->read_count++] = read;
    return true;
}

gtally_status direct_pass_init(direct_pass *pass, const gtally_source *source,
                               const gtally_sampler_pass *planned, gtally_error *error)
{
    *pass = (direct_pass){
        .card = &source->direct->card,
        .stage_mask = amd_mode_stage_mask(planned->mode) & HARDWARE_STAGES,
        .selections = calloc(amd_this_direct_tables.block_count, sizeof *pass->selections),
        .reads = calloc(planned->raw_count + 1, sizeof *pass->reads),
    };
    if (!pass->selections || !pass->reads)
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < planned->raw_count; i++) {
        const gtally_raw *raw = &planned->raws[i];
        if (!add_raw(pass, source, raw))
            return GTALLY_FAIL(
                error, GTALLY_ERROR_UNSUPPORTED,
                "this GPU cannot count %s.%u[%u] in that pass; plan for the GPU that "
                "runs it",
                source->blocks[raw->block].name, raw->event, raw->instance);
    }
    qsort(pass->reads, pass->read_count, sizeof *pass->reads, compare_reads);
    return GTALLY_OK;
}

void direct_pass_fini(direct_pass *pass)
{
    free(pass->selections);
    free(pass->reads);
}
