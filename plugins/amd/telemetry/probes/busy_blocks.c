/* How busy each block is: the share of polls that find its bit set in a status register. */
#include "probes/lazy_node.h"

#include <gputally/abi/helpers.h>

typedef enum status_register { STATUS, STATUS2, REGISTER_COUNT } status_register;
static const unsigned register_offsets[REGISTER_COUNT] = {[STATUS] = 0x2004, [STATUS2] = 0x2002};

/* GFX11 includes 11.5. */
typedef enum generation { GFX8, GFX9, GFX10, GFX103, GFX11, GFX12, OTHER } generation;

/* The kernel's family ids, and ranges of its "external" chip revisions. */
static const struct family {
    uint32_t id;
    uint32_t first_revision;
    uint32_t last_revision;
    generation generation;
} families[] = {
    {130, 0, 0xff, GFX8},     {135, 0, 0xff, GFX8},   {141, 0, 0xff, GFX9},
    {142, 0, 0xff, GFX9},     {143, 0, 0x27, GFX10},  {143, 0x28, 0x4f, GFX103},
    {143, 0x80, 0xff, GFX10}, {144, 0, 0xff, GFX103}, {145, 0, 0xff, GFX11},
    {146, 0, 0xff, GFX103},   {148, 0, 0xff, GFX11},  {149, 0, 0xff, GFX103},
    {150, 0, 0xff, GFX11},    {151, 0, 0xff, GFX103}, {152, 0, 0xff, GFX12},
    {154, 0, 0xff, GFX11},
};

#define BUSY(name, what) \
    { \
        "busy." name, "%", "How much of the time " what " was busy.", GTALLY_ESTIMATED \
    }
#define ALWAYS(bit) \
    { \
        bit, bit, bit, bit, bit, bit, bit \
    }

/* Bit 0 is no block's, so it stands for "none". A family that we do not know gets the bits that
 * have never moved. */
static const struct block {
    probe_reading reading;
    status_register where;
    uint8_t bits[OTHER + 1];
} blocks[] = {
    {BUSY("gfx", "any part of the graphics and compute pipeline"), STATUS, ALWAYS(31)},
    {BUSY("cp", "the command processor"), STATUS, ALWAYS(29)},
    {BUSY("cp_coherency", "the command processor's cache flushing"), STATUS, ALWAYS(28)},
    {BUSY("cpf", "the command fetcher"), STATUS2, ALWAYS(28)},
    {BUSY("cpc", "the command processor's compute side"), STATUS2, ALWAYS(29)},
    {BUSY("cpg", "the command processor's graphics side"), STATUS2, ALWAYS(30)},
    {BUSY("ia", "the input assembler"), STATUS, {19, 19}},
    {BUSY("wd", "the work distributor"), STATUS, {21, 21}},
    {BUSY("vgt", "the vertex grouper and tessellator"), STATUS, {17, 17}},
    {BUSY("ge", "the geometry engine"), STATUS, {0, 0, 21, 21, 21, 21}},
    {BUSY("pa", "the primitive assembler"), STATUS, ALWAYS(25)},
    {BUSY("sc", "the scan converter"), STATUS, ALWAYS(24)},
    {BUSY("bci", "the barycentric interpolator"), STATUS, ALWAYS(23)},
    {BUSY("spi", "the launcher of shader waves"), STATUS, ALWAYS(22)},
    {BUSY("ta", "a texture addresser"), STATUS, ALWAYS(14)},
    {BUSY("tcp", "a texture cache"), STATUS2, {25, 25, 25, 27, 27, 27}},
    {BUSY("gds", "the global data share"), STATUS, {15, 15, 15, 15, 15}},
    {BUSY("sx", "shader export"), STATUS, ALWAYS(20)},
    {BUSY("db", "a depth block"), STATUS, ALWAYS(26)},
    {BUSY("cb", "a colour block"), STATUS, ALWAYS(30)},
    {BUSY("rmi", "the render back ends' memory interface"), STATUS2, {0, 17, 17, 17, 17}},
    {BUSY("utcl2", "the level 2 address translation cache"), STATUS2, {0, 15, 15, 15, 15, 15}},
    {BUSY("ea", "the memory arbiter"), STATUS2, {0, 16, 16, 16, 16, 16}},
    {BUSY("sdma", "the copy engine"), STATUS2, {0, 0, 21, 21, 21, 21}},
    {BUSY("rlc", "the power and context controller"), STATUS2, {24, 24, 24, 26, 26, 26}},
};
_Static_assert(GTALLY_COUNT_OF(blocks) <= MAX_READINGS, "too many readings");

typedef struct tally {
    lazy_node lazy;
    generation generation;
    gtally_missing last_problem;
    uint32_t polls;
    uint32_t times_set[GTALLY_COUNT_OF(blocks)];
} tally;

static const probe_reading *reading_at(uint32_t index)
{
    return &blocks[index].reading;
}

static generation find_generation(const render_node *node)
{
    struct amdgpu_gpu_info info;
    if (node->amdgpu_query_gpu_info(node->device, &info) != 0)
        return OTHER;
    for (const struct family *row = families; row < families + GTALLY_COUNT_OF(families); row++)
        if (row->id == info.family_id && row->first_revision <= info.chip_external_rev &&
            info.chip_external_rev <= row->last_revision)
            return row->generation;
    return OTHER;
}

static gtally_missing read_registers(tally *counts, const probe_config *config, uint32_t *registers)
{
    if (card_is_asleep(config->card))
        return GTALLY_MISSING_ASLEEP;
    const render_node *node = &counts->lazy.node;
    if (!node->device) {
        if (lazy_node_open(&counts->lazy, config))
            return counts->lazy.problem;
        counts->generation = find_generation(node);
    }
    for (uint32_t i = 0; i < REGISTER_COUNT; i++) {
        const int result = node->amdgpu_read_mm_registers(node->device, register_offsets[i], 1,
                                                          UINT32_MAX, 0, &registers[i]);
        if (result < 0)
            return card_missing_from_errno(-result);
        if (registers[i] == UINT32_MAX) /* what the bus gives for a block that is powered off */
            return GTALLY_MISSING_DRIVER;
    }
    return GTALLY_PRESENT;
}

static void poll_blocks(void *state, const probe_config *config)
{
    tally *counts = state;
    uint32_t registers[REGISTER_COUNT] = {0};
    counts->last_problem = read_registers(counts, config, registers);
    if (counts->last_problem)
        return;
    counts->polls++;
    for (uint32_t i = 0; i < GTALLY_COUNT_OF(blocks); i++)
        counts->times_set[i] +=
            registers[blocks[i].where] >> blocks[i].bits[counts->generation] & 1;
}

static void read_blocks(void *state, const probe_config *config, double values[MAX_READINGS])
{
    tally *counts = state;
    if (counts->polls == 0)
        poll_blocks(counts, config);
    if (counts->polls == 0) {
        probe_all_missing(values, counts->last_problem);
        return;
    }
    for (uint32_t i = 0; i < GTALLY_COUNT_OF(blocks); i++)
        values[i] = blocks[i].bits[counts->generation]
                        ? 100.0 * counts->times_set[i] / counts->polls
                        : gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    counts->polls = 0;
    memset(counts->times_set, 0, sizeof counts->times_set);
}

static void close_blocks(void *state)
{
    render_node_close(&((tally *)state)->lazy.node);
}

const probe busy_probe = {
    .sampler = "busy-blocks",
    .block = "GRBM_STATUS",
    .group = "Busy blocks",
    .reading_count = GTALLY_COUNT_OF(blocks),
    .reading = reading_at,
    .state_bytes = sizeof(tally),
    .poll_ns = GTALLY_NS_PER_MS,
    .check = render_node_check,
    .poll = poll_blocks,
    .read = read_blocks,
    .close = close_blocks,
};
