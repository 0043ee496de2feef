#include "stand_in/registers.h"

#include "stand_in/kernel.h"
#include "stand_in/log.h"
#include "stand_in/spm.h"

#include <string.h>

enum {
    COMPUTE_PERFCOUNT_ENABLE = 0xb82c,
    FIRST_USER_REGISTER = 0x30000,
    GRBM_GFX_INDEX = 0x30800,
    CP_PERFMON_CNTL = 0x36020,
    SQG_PERFCOUNTER_CTRL = 0x36760,
    SQ_PERFCOUNTER_CTRL = 0x36780
};

enum { PERFMON_RESET, PERFMON_START, PERFMON_SAMPLE_ENABLE = 1 << 10 };
enum { PERFCOUNTER_START = 0x17, PERFCOUNTER_STOP = 0x18, PERFCOUNTER_SAMPLE = 0x1b };

#define EVERY_ARRAY (1U << 29)
#define EVERY_INSTANCE (1U << 30)
#define EVERY_ENGINE (1U << 31)

static uint32_t gfx_index = EVERY_ARRAY | EVERY_INSTANCE | EVERY_ENGINE;
static uint32_t sq_stages, sqg_stages;
static bool is_counting, counts_draws, is_cb_stuck;

static bool is_addressed(const chip_block *block, const block_instance *instance, uint32_t index)
{
    const block_scope scope = block->row->scope;
    return (index & EVERY_INSTANCE || (index & 0xff) == instance->index) &&
           (index & EVERY_ARRAY || scope != AMD_PER_ARRAY ||
            (index >> 8 & 0xff) == instance->array) &&
           (index & EVERY_ENGINE || scope == AMD_PER_CHIP ||
            (index >> 16 & 0xff) == instance->engine);
}

/* The graphics queue drops a write that repeats a register's last, whichever instance had that. */
static void write_select(const gpu_queue *queue, counter_register *select, uint32_t value,
                         bool resets_filter)
{
    if (!queue->is_compute && !resets_filter && select->was_written &&
        select->last_written == value)
        return;
    select->was_written = true;
    select->last_written = value;
    const chip_block *block = select->block;
    for (uint32_t i = 0; i < block->instance_count; i++) {
        if (is_addressed(block, &block->instances[i], gfx_index))
            block->instances[i].modules[select->module].selects[select->role] = value;
    }
}

static void sample_all(bool resets)
{
    for (const chip_block *block = chip.blocks; block < chip.blocks + chip.block_count; block++) {
        for (uint32_t i = 0; i < block->instance_count; i++) {
            counter_module *modules = block->instances[i].modules;
            for (uint32_t m = 0; m < block->module_count; m++)
                modules[m].sampled = modules[m].count = resets ? 0 : modules[m].count;
        }
    }
}

static void control(uint32_t value)
{
    const uint32_t state = value & 0xf;
    is_counting = state == PERFMON_START;
    if (state == PERFMON_RESET || value & PERFMON_SAMPLE_ENABLE)
        sample_all(state == PERFMON_RESET);
    spm_set_running((value >> 4 & 0xf) == PERFMON_START);
}

void registers_write(gpu_queue *queue, uint32_t address, uint32_t value, bool resets_filter)
{
    if (address < FIRST_USER_REGISTER && address != COMPUTE_PERFCOUNT_ENABLE)
        return;
    log_step("write %05x %08x%s", address, value, resets_filter ? " reset-filter" : "");
    if (resets_filter && queue->is_compute)
        log_fault("hang: a write to %#x resets the filter on a compute queue", address);
    counter_register *select = chip_register(address);
    if (select && select->role <= SELECT1)
        write_select(queue, select, value, resets_filter);
    else if (address == COMPUTE_PERFCOUNT_ENABLE)
        queue->counts_dispatches = value & 1;
    else if (address == GRBM_GFX_INDEX)
        gfx_index = value;
    else if (address == CP_PERFMON_CNTL)
        control(value);
    else if (address == SQ_PERFCOUNTER_CTRL)
        sq_stages = value & STAGES_ALL;
    else if (address == SQG_PERFCOUNTER_CTRL)
        sqg_stages = value & STAGES_ALL;
    else
        spm_write(address, value, gfx_index >> 16 & 0xff);
}

uint64_t registers_read(uint32_t address, bool is_wide)
{
    const counter_register *counter = chip_register(address);
    if (!counter || counter->role <= SELECT1)
        return 0;
    const chip_block *block = counter->block;
    /* Only writes are broadcast. */
    const uint32_t index = gfx_index & ~(EVERY_ARRAY | EVERY_INSTANCE | EVERY_ENGINE);
    for (uint32_t i = 0; i < block->instance_count; i++) {
        const block_instance *instance = &block->instances[i];
        if (!is_addressed(block, instance, index))
            continue;
        const counter_module *module = &instance->modules[counter->module];
        if (counter->role == COUNTER_HIGH)
            return module->sampled >> 32;
        log_step("read %s %u instance %u", block->row->name,
                 registers_selected_event(block, module->selects[SELECT]), instance->number);
        return is_wide && block->row->style != AMD_AS_SQWGP ? module->sampled
                                                            : (uint32_t)module->sampled;
    }
    log_step("read %s absent %08x", block->row->name, gfx_index);
    return 0;
}

void registers_take_event(uint32_t event)
{
    log_step("event %02x", event);
    if (event == PERFCOUNTER_SAMPLE)
        sample_all(false);
    if (event == PERFCOUNTER_START || event == PERFCOUNTER_STOP)
        counts_draws = event == PERFCOUNTER_START;
    is_cb_stuck |= event == PERFCOUNTER_STOP && chip.generation == GFX11;
}

uint32_t registers_selected_event(const chip_block *block, uint32_t select)
{
    return select & (block->row->style >= AMD_AS_SQ ? 0x1ff : 0x3ff);
}

uint64_t registers_gated_count(const gpu_queue *queue, const gpu_work *work,
                               const chip_block *block, const block_instance *instance,
                               uint32_t event)
{
    const block_style style = block->row->style;
    if ((chip.generation >= GFX11 && !kernel_holds_clocks()) ||
        (is_cb_stuck && strcmp(block->row->name, "CB") == 0))
        return 0;
    if (style < AMD_AS_TEXTURE)
        return work_count(work, block, instance, event, STAGES_ALL);
    if (!(work->is_draw ? counts_draws : queue->counts_dispatches))
        return 0;
    return work_count(work, block, instance, event,
                      style == AMD_AS_SQ && chip.generation >= GFX11 ? sqg_stages : sq_stages);
}

void registers_count(const gpu_queue *queue, const gpu_work *work)
{
    if (!is_counting)
        return;
    for (const chip_block *block = chip.blocks; block < chip.blocks + chip.block_count; block++) {
        for (uint32_t i = 0; i < block->instance_count; i++) {
            block_instance *instance = &block->instances[i];
            for (uint32_t m = 0; m < block->module_count; m++) {
                counter_module *module = &instance->modules[m];
                const uint32_t event = registers_selected_event(block, module->selects[SELECT]);
                module->count += registers_gated_count(queue, work, block, instance, event);
            }
        }
    }
}
