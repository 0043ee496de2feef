#include "radv/chips.h"

#include "amd/reference.h"
#include "stand_in/known_counts.h"
#include "support/radv.h"

#include <stdlib.h>

static const radv_chip chips[CHIPS_WITH_VEGA] = {
    [NAVI10] = {"navi10", "gfx10", "navi10", 2, 2, 10, 16, NULL},
    [NAVI21] = {"navi21", "gfx103", "navi21", 4, 2, 10, 16, "3ff 3ff 3ff 3ff 3ff 3ff 3ff 3ff"},
    [VANGOGH] = {"vangogh", "gfx103", "vangogh", 1, 1, 8, 4, NULL},
    [NAVI31] = {"navi31", "gfx11", "navi31", 6, 2, 8, 24, NULL},
    [STRIX] = {"strix1", "gfx11", "strix1", 1, 2, 8, 4, NULL},
    [NAVI48] = {"gfx1201", "gfx12", "navi48", 4, 2, 8, 32, NULL},
    [RX_6800] = {"navi21", "gfx103", "0x73bf:0xc3", 3, 2, 10, 16, NULL},
    [VEGA10] = {"vega10", "gfx9", "vega10", 4, 1, 16, 16, "ffff ffff ffff ffff"},
};

const radv_chip *use_chip(int index)
{
    test_use_radv_chip(chips[index].name);
    if (chips[index].cu_masks)
        setenv("GTALLY_STAND_IN_CU_MASKS", chips[index].cu_masks, 1);
    else
        unsetenv("GTALLY_STAND_IN_CU_MASKS");
    return &chips[index];
}

void allow_captures(void)
{
    setenv("GPUTALLY_AMD_ROUTE", "capture", 1);
    setenv("RADV_THREAD_TRACE_BUFFER_SIZE", "65536", 1);
    setenv("RADV_CACHE_COUNTERS_BUFFER_SIZE", "1048576", 1);
}

void use_counts(const char *text)
{
    test_write_file("counts", text);
    setenv("GTALLY_STAND_IN_COUNTS", "counts", 1);
}

static long block_figure(const radv_chip *chip, const char *block, const char *column)
{
    static const radv_chip *last;
    static const json_t *blocks;
    if (chip != last)
        blocks = read_table(TEST_SOURCE_DIR "/plugins/amd/%s/blocks.tsv", chip->generation);
    last = chip;
    return cell_number(test_row_with(blocks, "name", block), column);
}

static bool is_among(const char *names, const char *block)
{
    const char *found = strstr(names, block);
    return found && found[-1] == ' ' && found[strlen(block)] == ' ';
}

/* GPUPerfAPI's counts are for the largest chip of the generation. */
static uint32_t instance_count(const radv_chip *chip, const char *block)
{
    const radv_chip *largest = chips;
    while (strcmp(largest->generation, chip->generation) != 0)
        largest++;
    const uint32_t arrays = chip->engines * chip->arrays;
    const uint32_t count = (uint32_t)block_figure(chip, block, "instances");
    if (is_among(" TA TD TCP ", block))
        return arrays * chip->units;
    if (is_among(" SQWGP ", block))
        return arrays * chip->units / 2;
    if (is_among(" GL2C GCEA GC_EA_SE ", block))
        return chip->channels;
    /* PAL's counts, as GPUPerfAPI has twice as many of these on some generations. */
    if (is_among(" GL1A ", block))
        return arrays;
    if (is_among(" GL1XA ", block))
        return chip->engines;
    if (is_among(" PA_SC ", block) && chip != &chips[VEGA10])
        return arrays * 2;
    if (is_among(" SX DB CB GL1C UTCL1 RMI ", block))
        return count * arrays / (largest->engines * largest->arrays);
    if (is_among(" PA_SU SPI SQ SQG GE_SE GE2_SE PC GL1XC ", block))
        return count * chip->engines / largest->engines;
    return count;
}

double known_rate(const radv_chip *chip, const char *block, uint32_t event, uint32_t instance)
{
    if (instance >= instance_count(chip, block))
        return 0;
    return (double)stand_in_rate((uint32_t)block_figure(chip, block, "vk_block"), event, instance);
}

double known_maximum(const radv_chip *chip, const char *block, uint32_t event)
{
    return known_rate(chip, block, event, instance_count(chip, block) - 1);
}

/* The rates rise evenly with the instance. */
double known_sum(const radv_chip *chip, const char *block, uint32_t event)
{
    return (known_rate(chip, block, event, 0) + known_maximum(chip, block, event)) / 2 *
           instance_count(chip, block);
}
