#include "common/direct/sample.h"

#include <gputally/abi/helpers.h>
#include <stddef.h>

enum {
    COMPUTE_PERFCOUNT_ENABLE = 0xb82c,
    GRBM_GFX_INDEX = 0x30800,
    CP_PERFMON_CNTL = 0x36020,
    SQ_PERFCOUNTER_CTRL = 0x36780
};

enum { PERFMON_RESET, PERFMON_START, PERFMON_STOP, PERFMON_SAMPLE_ENABLE = 1 << 10 };
enum { PERFCOUNTER_START = 0x17, PERFCOUNTER_STOP = 0x18, PERFCOUNTER_SAMPLE = 0x1b };

typedef enum control_step { CLEAR, STOP, START, CONTROL_STEPS } control_step;

/* PAL's values for a block's own control register. */
static const uint32_t control_values[][CONTROL_STEPS] = {
    [AMD_CONTROL_RESULTS] = {[CLEAR] = 1 << 25, [START] = 1 << 24},
    [AMD_CONTROL_RLC] = {PERFMON_RESET, PERFMON_STOP | PERFMON_SAMPLE_ENABLE, PERFMON_START},
    [AMD_CONTROL_RMI] = {[CLEAR] = 1 << 25, [START] = 0x82255},
};

#define EVERYWHERE (DIRECT_EVERY_ENGINE | DIRECT_EVERY_ARRAY | DIRECT_EVERY_INSTANCE)
#define RESULT(sample, member) ((sample)->results + offsetof(direct_results, member))
#define SHARED(sample, member) ((sample)->shared + offsetof(direct_shared, member))

static const direct_rules *const rules = &amd_this_direct_rules;

/* Its results lie within the 4 GiB that RADV keeps for generated commands, so this is unique. */
static uint32_t name_of(const direct_sample *sample)
{
    return (uint32_t)sample->results | 1;
}

static void wait_idle(pm4_stream *stream)
{
    pm4_wait_idle(stream, rules->acquire_size_high, rules->acquire_has_gcr);
}

static void set_counter_register(pm4_stream *stream, uint32_t address, uint32_t value)
{
    pm4_set_counter_register(stream, address, value, rules->filters_repeated_writes);
}

static void set_switch(pm4_stream *stream, direct_switch which, bool is_on)
{
    if (which.address)
        pm4_set_user_register(stream, which.address, is_on ? which.on : which.off);
}

static void set_stage_masks(const direct_pass *pass, pm4_stream *stream)
{
    pm4_set_user_register(stream, SQ_PERFCOUNTER_CTRL, pass->stage_mask);
    if (rules->sq_unit_mask)
        pm4_set_user_register(stream, rules->sq_unit_mask, UINT32_MAX);
    if (rules->sqg_stage_mask)
        pm4_set_user_register(stream, rules->sqg_stage_mask, pass->stage_mask);
}

/* Between packets of any driver, GRBM_GFX_INDEX sends a write to every instance. */
static void select_events(const direct_selection *selection, pm4_stream *stream)
{
    const direct_block *block = selection->block;
    const uint32_t all_counters = block->counter_count * block->sharers;
    for (uint32_t i = 0; i < all_counters; i++) {
        const direct_counter_row *counter = &block->counters[i];
        const uint32_t slot = i % block->counter_count;
        if (slot >= selection->event_count)
            continue;
        set_counter_register(stream, counter->select,
                             selection->events[slot] | block->row->select_bits);
        if (!counter->high && rules->zeroes_narrow_counters)
            set_counter_register(stream, counter->low, 0);
    }
    for (uint32_t i = 0; i < all_counters; i++) {
        if (block->counters[i].select1)
            pm4_set_user_register(stream, block->counters[i].select1, 0);
    }
}

/* Shader blocks count only between these. */
static void set_window(pm4_stream *stream, bool is_open)
{
    if (!stream->is_compute && (is_open || !rules->never_sends_stop))
        pm4_send_event(stream, is_open ? PERFCOUNTER_START : PERFCOUNTER_STOP);
    pm4_set_shader_register(stream, COMPUTE_PERFCOUNT_ENABLE, is_open);
}

static void control_blocks(const direct_pass *pass, pm4_stream *stream, control_step step)
{
    for (uint32_t i = 0; i < pass->selection_count; i++) {
        const direct_block_row *row = pass->selections[i].block->row;
        if (row->control)
            set_counter_register(stream, row->control, control_values[row->control_kind][step]);
    }
}

static bool needs_handshake(const direct_pass *pass)
{
    return rules->sqg_handshake_bit && pass->has_sq;
}

static uint32_t handshake_value(const direct_pass *pass, direct_edge edge)
{
    return pass->stage_mask | (edge == DIRECT_BEGIN ? rules->sqg_handshake_bit : 0);
}

/* PAL waits for each engine to show the value, which would never end if another queue wrote the
 * register meanwhile. We let the queue drain, and keep what each engine shows. */
static void shake_hands(const direct_sample *sample, direct_edge edge, pm4_stream *stream)
{
    const direct_pass *pass = sample->pass;
    set_counter_register(stream, rules->sqg_stage_mask, handshake_value(pass, edge));
    wait_idle(stream);
    for (uint32_t engine = 0; engine < pass->card->engine_count; engine++) {
        pm4_set_user_register(stream, GRBM_GFX_INDEX, direct_card_engine_index(pass->card, engine));
        pm4_read_counter_register(stream, rules->sqg_stage_mask, 4,
                                  RESULT(sample, handshakes) +
                                      (edge * DIRECT_MAX_ENGINES + engine) * sizeof(uint32_t));
    }
}

static void read_counters(const direct_sample *sample, direct_edge edge, pm4_stream *stream)
{
    const direct_pass *pass = sample->pass;
    for (uint32_t i = 0; i < pass->read_count; i++) {
        const direct_read *read = &pass->reads[i];
        const direct_counter_row *counter = direct_read_counter(pass, read);
        const direct_block_row *row = pass->selections[read->selection].block->row;
        const uint64_t to = RESULT(sample, counts) + (i * DIRECT_EDGES + edge) * sizeof(uint64_t);
        if (i == 0 || read[-1].gfx_index != read->gfx_index)
            pm4_set_user_register(stream, GRBM_GFX_INDEX, read->gfx_index);
        if (row->control && row->control_kind == AMD_CONTROL_RESULTS)
            set_counter_register(stream, row->control, read->counter);
        const bool is_one_copy = counter->high == counter->low + 4;
        pm4_read_counter_register(stream, counter->low, is_one_copy ? 8 : 4, to);
        if (counter->high && !is_one_copy)
            pm4_read_counter_register(stream, counter->high, 4, to + 4);
    }
}

static void stop_and_sample(const direct_sample *sample, direct_edge edge, pm4_stream *stream)
{
    const direct_pass *pass = sample->pass;
    uint32_t state = PERFMON_STOP;
    if (rules->never_stops_sq && pass->has_sq)
        state = edge == DIRECT_BEGIN ? PERFMON_RESET : PERFMON_START;
    pm4_send_event(stream, PERFCOUNTER_SAMPLE);
    wait_idle(stream);
    pm4_set_user_register(stream, GRBM_GFX_INDEX, EVERYWHERE);
    set_window(stream, false);
    pm4_set_user_register(stream, CP_PERFMON_CNTL, state | PERFMON_SAMPLE_ENABLE);
    if (edge == DIRECT_BEGIN)
        control_blocks(pass, stream, CLEAR);
    control_blocks(pass, stream, STOP);
    if (needs_handshake(pass))
        shake_hands(sample, edge, stream);
    read_counters(sample, edge, stream);
    pm4_set_user_register(stream, GRBM_GFX_INDEX, EVERYWHERE);
}

static void write_begin(const direct_sample *sample, pm4_stream *stream)
{
    const direct_pass *pass = sample->pass;
    pm4_write_word(stream, RESULT(sample, fence), 0);
    wait_idle(stream);
    pm4_write_word(stream, SHARED(sample, owner), name_of(sample));
    pm4_set_user_register(stream, CP_PERFMON_CNTL, PERFMON_RESET);
    set_switch(stream, rules->counter_clock, true);
    set_switch(stream, rules->sqg_events, true);
    set_stage_masks(pass, stream);
    for (uint32_t i = 0; i < pass->selection_count; i++)
        select_events(&pass->selections[i], stream);
    pm4_set_user_register(stream, GRBM_GFX_INDEX, EVERYWHERE);
    stop_and_sample(sample, DIRECT_BEGIN, stream);
    pm4_write_word(stream, RESULT(sample, has_run[DIRECT_BEGIN]), 1);
    pm4_set_user_register(stream, CP_PERFMON_CNTL, PERFMON_START);
    set_window(stream, true);
    control_blocks(pass, stream, START);
}

static void write_end(const direct_sample *sample, pm4_stream *stream)
{
    if (rules->needs_zpass_before_release && !stream->is_compute)
        pm4_send_zpass_done(stream, SHARED(sample, zpass_results));
    pm4_wait_bottom_of_pipe(stream, RESULT(sample, fence));
    wait_idle(stream);
    stop_and_sample(sample, DIRECT_END, stream);
    pm4_copy_word(stream, SHARED(sample, owner), RESULT(sample, last_owner));
    pm4_set_user_register(stream, CP_PERFMON_CNTL, PERFMON_RESET);
    set_switch(stream, rules->sqg_events, false);
    set_switch(stream, rules->counter_clock, false);
    pm4_write_word(stream, SHARED(sample, owner), 0);
    pm4_write_word(stream, RESULT(sample, has_run[DIRECT_END]), 1);
}

void direct_sample_write(const direct_sample *sample, direct_edge edge, pm4_stream *stream)
{
    if (edge == DIRECT_BEGIN)
        write_begin(sample, stream);
    else
        write_end(sample, stream);
}

static gtally_missing judge(const direct_sample *sample, const direct_results *results)
{
    const direct_pass *pass = sample->pass;
    /* Conditional rendering skips our packets along with the program's draws. */
    if (!results->has_run[DIRECT_BEGIN] || !results->has_run[DIRECT_END])
        return GTALLY_MISSING_SCOPE;
    if (results->last_owner != name_of(sample))
        return GTALLY_MISSING_CONFLICT;
    for (uint32_t engine = 0; needs_handshake(pass) && engine < pass->card->engine_count;
         engine++) {
        for (direct_edge edge = DIRECT_BEGIN; edge < DIRECT_EDGES; edge++) {
            if ((results->handshakes[edge][engine] ^ handshake_value(pass, edge)) &
                rules->sqg_handshake_bit)
                return GTALLY_MISSING_DRIVER;
        }
    }
    return GTALLY_PRESENT;
}

static double difference(const direct_counter_row *counter, const uint64_t counts[DIRECT_EDGES])
{
    if (!counter->high && counts[DIRECT_END] == UINT32_MAX)
        return gtally_raw_missing(GTALLY_MISSING_OVERFLOW);
    /* Somebody else has reset it. */
    if (counts[DIRECT_END] < counts[DIRECT_BEGIN])
        return gtally_raw_missing(GTALLY_MISSING_CONFLICT);
    return (double)(counts[DIRECT_END] - counts[DIRECT_BEGIN]);
}

void direct_sample_decode(const direct_sample *sample, const direct_results *results,
                          double *values)
{
    const direct_pass *pass = sample->pass;
    const gtally_missing reason = judge(sample, results);
    if (reason) {
        direct_fill_missing(pass, reason, values);
        return;
    }
    /* What is fused off counts nothing. */
    for (uint32_t i = 0; i < pass->column_count; i++)
        values[i] = 0;
    for (uint32_t i = 0; i < pass->read_count; i++)
        values[pass->reads[i].column] =
            difference(direct_read_counter(pass, &pass->reads[i]), results->counts[i]);
}

void direct_fill_missing(const direct_pass *pass, gtally_missing reason, double *values)
{
    for (uint32_t i = 0; i < pass->column_count; i++)
        values[i] = gtally_raw_missing(reason);
}
