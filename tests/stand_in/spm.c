#include "stand_in/spm.h"

#include "stand_in/log.h"
#include "stand_in/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    PERFMON_CNTL = 0x37200,
    RING_BASE_LO = 0x37204,
    RING_BASE_HI = 0x37208,
    RING_SIZE = 0x3720c,
    GFX11_SEGMENT_SIZE = 0x3721c,
    GFX10_ENGINE_SEGMENT_SIZES = 0x3727c,
    GFX10_GLOBAL_SEGMENT_SIZE = 0x37280,
    REGISTER_END = 0x37300
};

/* Each is followed by its DATA register. */
enum { GFX10_ENGINE_MUX = 0x3721c, GFX10_GLOBAL_MUX = 0x37224 };
enum { GFX11_GLOBAL_MUX = 0x37220, GFX11_ENGINE_MUX = 0x37228 };

enum { LINE_SLOTS = 16, LINE_BYTES = 32, MAX_LINES = 256, TIMESTAMP_SLOTS = 4 };
enum { GLOBAL = 0, SEGMENTS = 1 + MAX_ENGINES };
enum { MODE_OFF, MODE_16_CLAMP, MODE_16, MODE_32_CLAMP, MODE_32 };

typedef struct mux_ram {
    uint32_t next_word;
    uint16_t selects[MAX_LINES * LINE_SLOTS];
} mux_ram;

typedef struct mux_select {
    uint32_t counter; /* twice the wire, and 1 for its upper half */
    uint32_t block, array, instance;
} mux_select;

/* What arrives in one slot of the samples. */
typedef struct slot_signal {
    uint64_t total;
    uint32_t mode;
    bool is_upper;
} slot_signal;

static uint32_t settings[(REGISTER_END - PERFMON_CNTL) / 4];
static mux_ram rams[SEGMENTS];
static bool is_running;
static uint64_t next_line, clocks;

static uint32_t setting(uint32_t address)
{
    return settings[(address - PERFMON_CNTL) / 4];
}

void spm_write(uint32_t address, uint32_t value, uint32_t engine)
{
    if (address < PERFMON_CNTL || address >= REGISTER_END || engine >= MAX_ENGINES)
        return;
    settings[(address - PERFMON_CNTL) / 4] = value;
    const bool is_new = chip.generation >= GFX11;
    const uint32_t global = is_new ? GFX11_GLOBAL_MUX : GFX10_GLOBAL_MUX;
    const uint32_t local = is_new ? GFX11_ENGINE_MUX : GFX10_ENGINE_MUX;
    const uint32_t segment = address == global || address == global + 4 ? GLOBAL : 1 + engine;
    mux_ram *ram = &rams[segment];
    if (address == global || address == local) {
        ram->next_word = value;
    } else if (address == global + 4 || address == local + 4) {
        if (ram->next_word >= MAX_LINES * LINE_SLOTS / 2)
            log_fault("a mux select lies past the end of its memory");
        memcpy(&ram->selects[2 * (size_t)ram->next_word++], &value, sizeof value);
    }
}

static uint32_t lines_of(uint32_t segment)
{
    if (chip.generation < GFX11 && segment == GLOBAL)
        return setting(GFX10_GLOBAL_SEGMENT_SIZE) >> 8 & 0xff;
    if (chip.generation < GFX11)
        return segment <= 4 ? setting(GFX10_ENGINE_SEGMENT_SIZES) >> 8 * (segment - 1) & 0xff : 0;
    const uint32_t sizes = setting(GFX11_SEGMENT_SIZE);
    const uint32_t total = sizes & 0xffff, global = sizes >> 16 & 0xff, each = sizes >> 24;
    if (segment == GLOBAL)
        return global;
    return global + segment * each <= total ? each : 0;
}

static uint64_t ring_base(void)
{
    return join_words((uint32_t[]){setting(RING_BASE_LO), setting(RING_BASE_HI)});
}

/* The ring's first line holds the write pointer. */
static void publish_pointer(void)
{
    memory_write(ring_base(), chip.generation == GFX11 ? next_line : next_line * LINE_BYTES, 4);
}

/* Unused slots are zero. */
static void log_selects(void)
{
    for (uint32_t segment = 0; segment < SEGMENTS; segment++) {
        for (uint32_t i = segment == GLOBAL ? TIMESTAMP_SLOTS : 0;
             i < lines_of(segment) * LINE_SLOTS; i++) {
            if (rams[segment].selects[i])
                log_step("mux %u %04x", segment, rams[segment].selects[i]);
        }
    }
}

void spm_set_running(bool runs)
{
    if (runs && !is_running) {
        log_step("stream");
        log_selects();
        next_line = 0;
        publish_pointer();
    }
    is_running = runs;
}

static mux_select decode(uint32_t segment, uint32_t bits)
{
    if (chip.generation >= GFX11)
        return (mux_select){bits & 31, bits >> 11, bits >> 10 & 1, bits >> 5 & 31};
    if (segment == GLOBAL)
        return (mux_select){bits & 63, bits >> 6 & 31, 0, bits >> 11};
    return (mux_select){bits & 63, bits >> 6 & 15, bits >> 10 & 1, bits >> 11};
}

static bool is_selected(const block_row *row, const block_instance *instance, uint32_t segment,
                        mux_select select)
{
    if (row->style == AMD_AS_GE_SE)
        return segment == GLOBAL && select.instance == instance->engine;
    /* A WGP's number lies above a bit that PAL leaves zero. */
    const uint32_t place = row->style == AMD_AS_SQWGP ? instance->place << 1 : instance->place;
    return segment == (row->scope == AMD_PER_CHIP ? GLOBAL : 1 + instance->engine) &&
           select.array == instance->array && select.instance == place;
}

static uint32_t mode_of(uint32_t select)
{
    return select >> 20 & 0xf;
}

/* The mode of the counter, and the event that its selects give it. */
static uint32_t find_event(const chip_block *block, const block_instance *instance,
                           uint32_t counter, uint32_t *event)
{
    const counter_module *modules = instance->modules;
    const uint32_t wire = counter / 2;
    if (block->row->style >= AMD_AS_SQ) {
        const uint32_t even = block->row->style == AMD_AS_SQ ? wire : 2 * wire;
        const bool is_odd = block->row->style == AMD_AS_SQWGP && counter % 2 &&
                            mode_of(modules[even].selects[SELECT]) < MODE_32_CLAMP;
        *event = registers_selected_event(block, modules[even + is_odd].selects[SELECT]);
        return mode_of(modules[even + is_odd].selects[SELECT]);
    }
    /* A module has two wires, with a select register for each. */
    const uint32_t *selects = modules[wire / 2].selects;
    const uint32_t mode = mode_of(selects[SELECT]);
    const bool is_second = counter % 2 && mode < MODE_32_CLAMP;
    *event = registers_selected_event(block, selects[wire % 2] >> (is_second ? 10 : 0));
    return mode;
}

/* A select that reaches no live wire gives zeros. */
static slot_signal trace_wire(const gpu_queue *queue, const gpu_work *work, uint32_t segment,
                              mux_select select)
{
    for (const chip_block *block = chip.blocks; block < chip.blocks + chip.block_count; block++) {
        if (block->row->spm_block != select.block || select.counter / 2 >= block->row->wires)
            continue;
        for (uint32_t i = 0; i < block->instance_count; i++) {
            const block_instance *instance = &block->instances[i];
            if (!is_selected(block->row, instance, segment, select))
                continue;
            uint32_t event;
            const uint32_t mode = find_event(block, instance, select.counter, &event);
            return (slot_signal){registers_gated_count(queue, work, block, instance, event), mode,
                                 select.counter % 2};
        }
    }
    return (slot_signal){0};
}

static uint16_t sample_of(slot_signal signal, uint64_t sample, uint64_t samples)
{
    const uint64_t count = (signal.total + sample) / samples;
    switch (signal.mode) {
    case MODE_16_CLAMP:
        return (uint16_t)MIN(count, UINT16_MAX);
    case MODE_16:
        return (uint16_t)count;
    case MODE_32_CLAMP:
    case MODE_32:
        return (uint16_t)(signal.is_upper ? count >> 16 : count);
    default:
        return 0;
    }
}

void spm_stream(const gpu_queue *queue, const gpu_work *work)
{
    static slot_signal signals[SEGMENTS * MAX_LINES * LINE_SLOTS];
    if (!is_running)
        return;
    uint32_t slots = 0;
    for (uint32_t segment = 0; segment < SEGMENTS; segment++) {
        for (uint32_t i = 0; i < lines_of(segment) * LINE_SLOTS; i++)
            signals[slots++] =
                trace_wire(queue, work, segment, decode(segment, rams[segment].selects[i]));
    }
    const uint32_t interval = setting(PERFMON_CNTL) >> 16;
    const uint64_t ring_lines = setting(RING_SIZE) / LINE_BYTES - 1;
    if (!interval || !ring_lines)
        log_fault("the streaming monitor runs with no interval or no ring");
    uint16_t(*ring)[LINE_SLOTS] = memory_at(ring_base() + LINE_BYTES, ring_lines * LINE_BYTES);
    const uint64_t samples = howmany(work->clocks, interval);
    for (uint64_t sample = 0; sample < samples; sample++) {
        clocks += interval;
        for (uint32_t first = 0; first < slots; first += LINE_SLOTS) {
            for (uint32_t i = 0; i < LINE_SLOTS; i++)
                ring[next_line][i] = sample_of(signals[first + i], sample, samples);
            if (first == 0)
                memcpy(ring[next_line], &clocks, sizeof clocks);
            next_line = (next_line + 1) % ring_lines;
        }
    }
    publish_pointer();
}
