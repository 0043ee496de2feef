#include "vulkan/queries/tape.h"

#include "core/context/binding.h"
#include "util/error.h"
#include "util/monotonic.h"

#include <stdlib.h>

#define FOR_EACH_SAMPLER(i, mask) \
    for (unsigned rest_ = (mask), i; rest_ && ((i) = __builtin_ctz(rest_), true); \
         rest_ &= rest_ - 1)

static gtally_sampler_mask bit(unsigned sampler)
{
    return (gtally_sampler_mask)(1U << sampler);
}

static void leave_out(gtally_tape *tape, gtally_sampler_mask samplers, gtally_missing reason)
{
    FOR_EACH_SAMPLER(i, samplers & tape->samplers)
    tape->left_out[i] = (uint8_t)reason;
    tape->samplers &= ~samplers;
    tape->reset_by_command &= ~samplers;
}

/* The samplers whose results can be saved, and slots made ready again, between two executions. */
static gtally_sampler_mask repeatable_samplers(const gtally_tape *tape)
{
    const gtally_rig_family *family = tape->family;
    gtally_sampler_mask repeatable = family->usable & ~family->host_read & ~family->host_reset;
    FOR_EACH_SAMPLER(i, family->usable & family->host_read)
    if (tape->params.stock->rig->samplers[i].range->cmd_snapshot)
        repeatable |= bit(i);
    return repeatable & ~family->reset_apart;
}

static bool reset_by_primary(const gtally_tape *tape)
{
    return tape->params.reusable && tape->params.in_render_pass;
}

static bool has_lent_queue(const gtally_tape *tape)
{
    return tape->params.lent && tape->params.lent->family == tape->family->index;
}

/* The first page shows which samplers the host cannot reset. Those that nothing can are dropped. */
static void choose_resets(gtally_tape *tape, gtally_sampler_mask unreset)
{
    tape->reset_by_command = unreset;
    gtally_sampler_mask stuck = unreset & tape->family->host_reset;
    if (!has_lent_queue(tape))
        stuck |= tape->params.in_render_pass && !reset_by_primary(tape)
                     ? unreset
                     : unreset & tape->family->reset_apart;
    leave_out(tape, stuck, GTALLY_MISSING_SCOPE);
}

/* GTALLY_ERROR_LIMIT if the page cannot be reset from this place. */
static gtally_status reset_page(gtally_tape *tape, const gtally_page *page,
                                bool outside_render_pass, gtally_error *error)
{
    gtally_sampler_mask unreset =
        gtally_chunk_host_reset(&page->chunk, GTALLY_PAGE_SLOTS, tape->samplers);
    if (tape->pages.count == 0)
        choose_resets(tape, unreset);
    unreset &= tape->samplers;
    if (reset_by_primary(tape))
        return GTALLY_OK;

    /* The validation layer forgets a primary's reset of a secondary's queries once it has run. */
    const gtally_sampler_mask again =
        tape->params.reusable ? tape->samplers & ~tape->family->host_reset : 0;
    const gtally_sampler_mask here =
        outside_render_pass ? (unreset | again) & ~tape->family->reset_apart : 0;
    const gtally_sampler_mask elsewhere = unreset & ~here;
    gtally_status status = GTALLY_OK;
    if (elsewhere && !has_lent_queue(tape))
        return GTALLY_ERROR_LIMIT;
    if (elsewhere)
        status = gtally_lent_queue_reset(tape->params.lent, tape->params.stock->device,
                                         &page->chunk, elsewhere, error);
    if (here && status == GTALLY_OK)
        gtally_chunk_cmd_reset(&page->chunk, tape->params.commands, GTALLY_PAGE_SLOTS, here);
    return status;
}

static gtally_status add_page(gtally_tape *tape, bool outside_render_pass, gtally_error *error)
{
    if (!GTALLY_RESERVE(&tape->pages, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_page *page;
    gtally_status status = gtally_stock_take_page(tape->params.stock, NULL, &page, error);
    if (status != GTALLY_OK)
        return status;
    status = reset_page(tape, page, outside_render_pass, error);
    if (status == GTALLY_OK)
        tape->pages.items[tape->pages.count++] = page;
    else
        gtally_stock_give_page(tape->params.stock, page);
    return status;
}

gtally_status gtally_tape_open(gtally_tape *tape, const gtally_tape_params *params,
                               gtally_error *error)
{
    const gtally_rig_family *family = &params->stock->rig->families[params->stock->family];
    *tape = (gtally_tape){
        .params = *params, .family = family, .samplers = family->usable, .pages = tape->pages};
    leave_out(tape, params->unwanted, GTALLY_MISSING_NOT_SAMPLED);
    if (params->reusable)
        leave_out(tape, ~repeatable_samplers(tape), GTALLY_MISSING_REUSED);

    gtally_status status = GTALLY_OK;
    if (!params->secondary)
        status = gtally_stock_take_signal(params->stock, &tape->signal, error);
    if (status == GTALLY_OK && tape->samplers)
        status = add_page(tape, !params->in_render_pass, error);
    if (status != GTALLY_OK)
        gtally_tape_release(tape);
    else if (!params->in_render_pass)
        gtally_tape_replenish(tape);
    return status;
}

void gtally_tape_replenish(gtally_tape *tape)
{
    if (!tape->reset_by_command || has_lent_queue(tape))
        return;
    const size_t left_on_page = tape->page ? GTALLY_PAGE_SLOTS - tape->page->used : 0;
    /* A failure shows when the slots are wanted. */
    while (left_on_page + (tape->pages.count - tape->opened_pages) * GTALLY_PAGE_SLOTS <
           tape->params.reserved_slots)
        if (add_page(tape, true, NULL) != GTALLY_OK)
            return;
}

/* The chunk with only the tape's samplers: the others' queries were never reset. */
static gtally_chunk chunk_in_use(const gtally_tape *tape, const gtally_page *page)
{
    gtally_chunk chunk = page->chunk;
    FOR_EACH_SAMPLER(i, tape->family->usable & ~tape->samplers)
    chunk.pools[i] = NULL;
    return chunk;
}

static void close_page(gtally_tape *tape)
{
    if (!tape->page)
        return;
    const gtally_chunk chunk = chunk_in_use(tape, tape->page);
    gtally_chunk_cmd_close(&chunk, tape->params.commands);
    tape->page = NULL;
}

gtally_missing gtally_tape_turn_page(gtally_tape *tape, bool outside_render_pass)
{
    if (tape->opened_pages == tape->pages.count) {
        gtally_error error;
        const gtally_status status = add_page(tape, outside_render_pass, &error);
        if (status == GTALLY_ERROR_LIMIT)
            return GTALLY_MISSING_OVERFLOW;
        if (status != GTALLY_OK) {
            gtally_log(gtally_adapter_context(tape->params.stock->device->adapter),
                       GTALLY_LOG_WARNING, "a sample was lost: %s", error.message);
            return gtally_missing_from_status(status);
        }
    }
    close_page(tape);
    tape->page = tape->pages.items[tape->opened_pages++];
    const gtally_chunk chunk = chunk_in_use(tape, tape->page);
    gtally_chunk_cmd_open(&chunk, tape->params.commands);
    return GTALLY_PRESENT;
}

void gtally_tape_cmd_end(const gtally_tape *tape, uint32_t slot, gtally_sampler_mask samplers,
                         bool outside_render_pass)
{
    gtally_chunk_cmd_end(&tape->page->chunk, tape->params.commands, slot, samplers);
    if (outside_render_pass && (samplers & tape->family->awaited))
        tape->params.stock->device->CmdPipelineBarrier(
            tape->params.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
}

/* Those that can start and stop at such a place. */
static gtally_sampler_mask samplers_at(const gtally_tape *tape, bool outside_render_pass)
{
    const gtally_scope place = outside_render_pass ? GTALLY_SCOPE_RENDER_PASS : GTALLY_SCOPE_EVENT;
    gtally_sampler_mask able = 0;
    FOR_EACH_SAMPLER(i, tape->samplers)
    if (tape->params.stock->rig->samplers[i].planned->finest_scope <= place)
        able |= bit(i);
    return able;
}

/* Work that nobody samples may come between two samples, so each starts a chain of its own. */
gtally_piece gtally_tape_begin_piece(gtally_tape *tape, bool outside_render_pass, uint16_t views,
                                     gtally_work work)
{
    gtally_piece piece = {
        .work = work,
        .samplers = samplers_at(tape, outside_render_pass),
        .left_out = GTALLY_MISSING_SCOPE,
        .outside_render_pass = outside_render_pass,
    };
    if (work)
        piece.samplers &= gtally_rig_measuring(tape->params.stock->rig, tape->family->index, work);
    if (!piece.samplers)
        return piece;

    const gtally_sampler_mask chained = piece.samplers & tape->family->chained;
    gtally_slots slots;
    const gtally_missing reason =
        gtally_tape_take(tape, chained ? 2 * views : views, outside_render_pass, &slots);
    if (reason != GTALLY_PRESENT)
        return (gtally_piece){.work = work, .left_out = (uint8_t)reason};
    if (outside_render_pass)
        gtally_tape_replenish(tape);

    piece.previous = (gtally_slots){slots.page, slots.first, views};
    piece.slots = (gtally_slots){slots.page, slots.first + slots.count - views, views};
    gtally_tape_cmd_end(tape, piece.previous.first, chained, outside_render_pass);
    gtally_chunk_cmd_begin(&tape->page->chunk, tape->params.commands, piece.slots.first,
                           piece.samplers);
    return piece;
}

void gtally_tape_end_piece(gtally_tape *tape, const gtally_piece *piece)
{
    if (piece->samplers)
        gtally_tape_cmd_end(tape, piece->slots.first, piece->samplers, piece->outside_render_pass);
}

static void cmd_copy_results(const gtally_tape *tape, VkCommandBuffer commands)
{
    if (!tape->opened_pages || !(tape->samplers & ~tape->family->host_read))
        return;
    gtally_cmd_drain(tape->params.stock->device, commands);
    for (uint32_t i = 0; i < tape->opened_pages; i++) {
        const gtally_page *page = tape->pages.items[i];
        const gtally_chunk chunk = chunk_in_use(tape, page->source ? page->source : page);
        gtally_chunk_cmd_copy(&chunk, commands, page->used, page->results.buffer,
                              page->results.offset);
    }
}

void gtally_tape_close(gtally_tape *tape)
{
    close_page(tape);
    if (tape->params.secondary)
        return;
    tape->closed_ns = gtally_monotonic_ns();
    cmd_copy_results(tape, tape->params.commands);
    gtally_signal_cmd_raise(tape->signal, tape->params.stock->device, tape->params.commands);
}

gtally_status gtally_tape_open_copy(gtally_tape *copy, gtally_tape *secondary, gtally_error *error)
{
    gtally_tape fresh = *secondary;
    fresh.pages = copy->pages;
    fresh.source = secondary;
    *copy = fresh;
    if (!GTALLY_RESERVE(&copy->pages, secondary->opened_pages))
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < secondary->opened_pages; i++) {
        const gtally_status status = gtally_stock_take_page(
            secondary->params.stock, secondary->pages.items[i], &copy->pages.items[i], error);
        if (status != GTALLY_OK) {
            gtally_tape_release(copy);
            return status;
        }
        copy->pages.count++;
    }
    secondary->executions++;
    return GTALLY_OK;
}

void gtally_tape_cmd_capture(gtally_tape *copy, VkCommandBuffer commands)
{
    cmd_copy_results(copy, commands);
    for (uint32_t i = 0; i < copy->opened_pages; i++) {
        gtally_page *page = copy->pages.items[i];
        const gtally_chunk chunk = chunk_in_use(copy, page->source);
        gtally_chunk_cmd_snapshot(&chunk, commands, &page->chunk);
    }
}

void gtally_tape_cmd_rewind(const gtally_tape *secondary, VkCommandBuffer commands)
{
    const gtally_sampler_mask samplers =
        secondary->samplers & repeatable_samplers(secondary) & ~secondary->family->host_reset;
    for (uint32_t i = 0; i < secondary->opened_pages; i++) {
        const gtally_page *page = secondary->pages.items[i];
        gtally_chunk_cmd_reset(&page->chunk, commands, page->used, samplers);
    }
}

static void settle(gtally_page *page, gtally_sampler_mask samplers, gtally_missing reason)
{
    FOR_EACH_SAMPLER(i, samplers & ~page->settled)
    page->lost[i] = (uint8_t)reason;
    page->settled |= samplers;
}

/* Each pool is read once: some drivers give other numbers the second time. */
static gtally_status read_pool(const gtally_tape *tape, gtally_page *page, unsigned sampler)
{
    const gtally_chunk *chunk = &page->chunk;
    if (tape->source && !chunk->pools[sampler]) {
        if (tape->source->executions > 1) {
            settle(page, bit(sampler), GTALLY_MISSING_REUSED);
            return GTALLY_OK;
        }
        chunk = &page->source->chunk;
    }
    const gtally_status status = gtally_chunk_read(chunk, page->used, sampler, page->results.bytes);
    if (status != GTALLY_NOT_READY)
        settle(page, bit(sampler),
               status == GTALLY_OK ? GTALLY_PRESENT : gtally_missing_from_status(status));
    return status;
}

gtally_status gtally_tape_read(gtally_tape *tape, const gtally_tape *primary)
{
    if (tape->read_ns)
        return GTALLY_OK;
    gtally_status outcome = gtally_signal_poll(primary->signal, tape->params.stock->device);
    if (outcome == GTALLY_NOT_READY)
        return outcome;
    const gtally_missing lost =
        outcome == GTALLY_OK ? GTALLY_PRESENT : gtally_missing_from_status(outcome);

    for (uint32_t index = 0; index < tape->opened_pages; index++) {
        gtally_page *page = tape->pages.items[index];
        if (lost != GTALLY_PRESENT)
            settle(page, tape->samplers, lost);
        if (tape->source && tape->source->executions > 1)
            settle(page, tape->samplers & ~repeatable_samplers(tape), GTALLY_MISSING_REUSED);
        FOR_EACH_SAMPLER(i, tape->samplers & tape->family->host_read & ~page->settled)
        {
            const gtally_status status = read_pool(tape, page, i);
            if (status == GTALLY_NOT_READY)
                return status;
            if (status == GTALLY_ERROR_DEVICE_LOST)
                outcome = status;
        }
    }
    tape->closed_ns = primary->closed_ns;
    tape->read_ns = gtally_monotonic_ns();
    return outcome;
}

static const void *slot_bytes(const gtally_tape *tape, gtally_slots slots, unsigned sampler)
{
    const gtally_page *page = tape->pages.items[slots.page];
    return page->results.bytes + gtally_chunk_results_offset(&page->chunk, page->used, sampler) +
           (size_t)slots.first * tape->family->support[sampler].slot_bytes;
}

gtally_missing gtally_tape_why_left_out(const gtally_tape *tape, const gtally_piece *piece,
                                        unsigned sampler)
{
    const gtally_missing absence =
        gtally_rig_absence(tape->params.stock->rig, tape->family->index, sampler,
                           piece->work ? piece->work : GTALLY_WORK_ANY);
    if (absence != GTALLY_PRESENT)
        return absence;
    return tape->left_out[sampler] ? tape->left_out[sampler] : piece->left_out;
}

const char *gtally_tape_advice(gtally_missing reason)
{
    switch (reason) {
    case GTALLY_MISSING_OVERFLOW:
        return "no query was left that had been reset; enable hostQueryReset, as "
               "gtally_requirements_apply does, or reserve more";
    case GTALLY_MISSING_SCOPE:
        return "a sampler cannot be reset or started there; enable hostQueryReset, as "
               "gtally_requirements_apply does, and sample counters of a wider scope only outside "
               "render passes";
    case GTALLY_MISSING_REUSED:
        return "a sampler cannot follow a reusable secondary; record one for each execution";
    default:
        return NULL;
    }
}

static gtally_missing why_missing(const gtally_tape *tape, const gtally_piece *piece,
                                  unsigned sampler)
{
    if (!(piece->samplers & bit(sampler)))
        return gtally_tape_why_left_out(tape, piece, sampler);
    const gtally_missing lost = tape->pages.items[piece->slots.page]->lost[sampler];
    if (lost != GTALLY_PRESENT || !(tape->family->chained & bit(sampler)))
        return lost;
    return tape->pages.items[piece->previous.page]->lost[sampler];
}

void gtally_tape_decode(const gtally_tape *tape, const gtally_piece *piece, double *values,
                        gtally_span *span)
{
    const gtally_rig *rig = tape->params.stock->rig;
    *span = (gtally_span){0};
    for (unsigned i = 0; i < rig->sampler_count; i++) {
        const gtally_missing reason = why_missing(tape, piece, i);
        if (reason != GTALLY_PRESENT) {
            gtally_rig_fill_missing(rig, i, reason, values);
            continue;
        }
        const bool chained = tape->family->chained & bit(i);
        const gtally_sample_bytes bytes = {
            .struct_size = sizeof bytes,
            .flags = chained ? piece->flags : 0,
            .queue_family = tape->family->index,
            .slot_count = piece->slots.count,
            .slots = slot_bytes(tape, piece->slots, i),
            .previous = chained ? slot_bytes(tape, piece->previous, i) : NULL,
        };
        gtally_span own_span;
        gtally_rig_decode(rig, i, &bytes, values, &own_span);
        if ((int)i == tape->family->clock_sampler)
            *span = own_span;
    }
}

void gtally_tape_release(gtally_tape *tape)
{
    /* In reverse, so that the next recording takes the same pages in the same order. */
    while (tape->pages.count)
        gtally_stock_give_page(tape->params.stock, tape->pages.items[--tape->pages.count]);
    if (tape->signal)
        gtally_stock_give_signal(tape->params.stock, tape->signal);
    *tape = (gtally_tape){.pages = tape->pages};
}

void gtally_tape_fini(gtally_tape *tape)
{
    gtally_tape_release(tape);
    free(tape->pages.items);
}
