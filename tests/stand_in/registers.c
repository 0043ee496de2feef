#include "stand_in/registers.h"

#include "stand_in/kernel.h"
#include "stand_in/log.h"
#include "stand_in/shaders.h"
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
enum { CFG_ENABLE = 1 << 28, RESULTS_ENABLE_ANY = 1 << 24, RESULTS_CLEAR_ALL = 1 << 25 };
enum { RMI_ENABLES = 0x3f };
enum { PERFCOUNTER_START = 0x17, PERFCOUNTER_STOP = 0x18, PERFCOUNTER_SAMPLE = 0x1b };

#define EVERY_ARRAY (1U << 29)
#define EVERY_INSTANCE (1U << 30)
#define EVERY_ENGINE (1U << 31)

static uint32_t gfx_index = EVERY_ARRAY | EVERY_INSTANCE | EVERY_ENGINE;
static uint32_t sq_stages, sqg_control;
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

static bool has_cfg(const chip_block *block, uint32_t module)
{
    return block->cfg_modules >> module & 1;
}

static void control_results(const chip_block *block, block_instance *instance, uint32_t value)
{
    instance->result_control = value;
    for (uint32_t m = 0; value & RESULTS_CLEAR_ALL && m < block->module_count; m++) {
        if (has_cfg(block, m))
            instance->modules[m].count = 0;
    }
}

/* In a table, the modules that can stream come before those with a CFG. */
static uint32_t chosen_module(const chip_block *block, const block_instance *instance)
{
    return ((uint32_t)__builtin_ctz(block->cfg_modules) + (instance->result_control & 0xf)) %
           MAX_MODULES;
}

static bool is_running(const chip_block *block, const block_instance *instance, uint32_t module)
{
    if (block->row->style == AMD_AS_RLC)
        return (instance->result_control & 0xf) == PERFMON_START;
    if (block->row->style == AMD_AS_RMI)
        return is_counting && instance->result_control & RMI_ENABLES;
    if (!has_cfg(block, module))
        return is_counting;
    return instance->modules[module].selects[SELECT] & CFG_ENABLE &&
           instance->result_control & RESULTS_ENABLE_ANY;
}

/* The graphics queue drops a write that repeats a register's last, whichever instance had that. */
static void write_select(const gpu_queue *queue, counter_register *select, uint32_t value,
                         bool resets_filter)
{
    if (chip.generation >= GFX10 && !queue->is_compute && !resets_filter && select->was_written &&
        select->last_written == value)
        return;
    select->was_written = true;
    select->last_written = value;
    const chip_block *block = select->block;
    for (uint32_t i = 0; i < block->instance_count; i++) {
        block_instance *instance = &block->instances[i];
        if (!is_addressed(block, instance, gfx_index))
            continue;
        if (select->role == RESULT_CONTROL)
            control_results(block, instance, value);
        else
            instance->modules[select->module].selects[select->role] = value;
    }
}

static void sample_all(bool resets)
{
    for (const chip_block *block = chip.blocks; block < chip.blocks + chip.block_count; block++) {
        for (uint32_t i = 0; i < block->instance_count; i++) {
            counter_module *modules = block->instances[i].modules;
            for (uint32_t m = 0; m < block->module_count; m++) {
                if (!has_cfg(block, m))
                    modules[m].sampled = modules[m].count = resets ? 0 : modules[m].count;
            }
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
    shaders_write(address, value);
    if (address < FIRST_USER_REGISTER && address != COMPUTE_PERFCOUNT_ENABLE)
        return;
    log_step("write %05x %08x%s", address, value, resets_filter ? " reset-filter" : "");
    if (resets_filter && queue->is_compute)
        log_fault("hang: a write to %#x resets the filter on a compute queue", address);
    counter_register *select = chip_register(address);
    if (select && (select->role <= SELECT1 || select->role == RESULT_CONTROL))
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
        sqg_control = value;
    else
        spm_write(address, value, gfx_index >> 16 & 0xff);
}

uint64_t registers_read(uint32_t address, bool is_wide)
{
    const counter_register *counter = chip_register(address);
    if (address == SQG_PERFCOUNTER_CTRL)
        return sqg_control;
    if (!counter || (counter->role != COUNTER_LOW && counter->role != COUNTER_HIGH))
        return 0;
    const chip_block *block = counter->block;
    /* Only writes are broadcast. */
    const uint32_t index = gfx_index & ~(EVERY_ARRAY | EVERY_INSTANCE | EVERY_ENGINE);
    for (uint32_t i = 0; i < block->instance_count; i++) {
        const block_instance *instance = &block->instances[i];
        if (!is_addressed(block, instance, index) ||
            (block->row->style == AMD_AS_RMI && instance->place % 2 != counter->module / 2))
            continue;
        const bool is_chosen = counter->module == CHOSEN_MODULE;
        const counter_module *module =
            &instance->modules[is_chosen ? chosen_module(block, instance) : counter->module];
        const uint64_t count = is_chosen ? module->count : module->sampled;
        if (counter->role == COUNTER_HIGH)
            return count >> 32;
        log_step("read %s %u instance %u", block->row->name,
                 registers_selected_event(block, module->selects[SELECT]), instance->number);
        /* A wide read takes the next register, whatever that is. */
        const bool has_next = is_wide && counter[1].role == COUNTER_HIGH;
        return (uint32_t)count | (has_next ? registers_read(address + 4, false) << 32 : 0);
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
                      style == AMD_AS_SQ && chip.generation >= GFX11 ? sqg_control & STAGES_ALL
                                                                     : sq_stages);
}

void registers_count(const gpu_queue *queue, const gpu_work *work)
{
    for (const chip_block *block = chip.blocks; block < chip.blocks + chip.block_count; block++) {
        if (!is_counting && !block->cfg_modules)
            continue;
        for (uint32_t i = 0; i < block->instance_count; i++) {
            block_instance *instance = &block->instances[i];
            for (uint32_t m = 0; m < block->module_count; m++) {
                counter_module *module = &instance->modules[m];
                const uint32_t event = registers_selected_event(block, module->selects[SELECT]);
                if (is_running(block, instance, m))
                    module->count += registers_gated_count(queue, work, block, instance, event);
            }
        }
    }
}
