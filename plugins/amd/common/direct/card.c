#include "common/direct/card.h"

#include "common/kernel.h"

#include <amdgpu_drm.h>
#include <string.h>
#include <sys/param.h>

enum { ARRAY_SHIFT = 8, ENGINE_SHIFT = 16, UNITS_PER_WGP = 2, MAX_UNITS = 32 };

bool direct_card_read(const amd_device *device, direct_card *card)
{
    struct drm_amdgpu_info_device info;
    if (!amd_kernel_describe(device, &info))
        return false;
    const uint32_t engines = info.num_shader_engines, arrays = info.num_shader_arrays_per_engine;
    if (!engines || engines > DIRECT_MAX_ENGINES || !arrays || arrays > DIRECT_MAX_ARRAYS ||
        info.num_cu_per_sh > MAX_UNITS)
        return false;
    *card = (direct_card){.arrays_per_engine = arrays,
                          .units_per_array = info.num_cu_per_sh,
                          .backends_per_array = info.num_rb_pipes / engines / arrays,
                          .channels = info.num_tcc_blocks};
    for (uint32_t engine = 0; engine < engines; engine++) {
        const uint32_t *units = amd_kernel_live_units(&info, engine);
        if (!units[0] && !units[arrays - 1])
            continue;
        card->engines[card->engine_count].number = engine;
        memcpy(card->engines[card->engine_count++].live_units, units, arrays * sizeof *units);
    }
    return card->engine_count;
}

static uint32_t count_places(const direct_card *card, const direct_block_row *row)
{
    switch (row->instances) {
    case AMD_ONE_PER_CU:
        return card->units_per_array;
    case AMD_ONE_PER_WGP:
        return card->units_per_array / UNITS_PER_WGP;
    case AMD_ONE_PER_RB:
        return card->backends_per_array;
    case AMD_TWO_PER_RB:
        return 2 * card->backends_per_array;
    case AMD_ONE_PER_CHANNEL:
        return card->channels;
    case AMD_ONE_PER_TWO_ENGINES:
        return MAX(card->engine_count / 2, 1U);
    default:
        return row->instances;
    }
}

static const direct_block_row *find_row(const amd_chip_row *chip, const char *name)
{
    for (uint32_t i = 0; i < amd_this_direct_tables.block_count; i++) {
        const direct_block_row *row = &amd_this_direct_tables.blocks[i];
        if (strcmp(row->block, name) == 0 && !(row->needs_discrete && chip->is_apu) &&
            (!row->chips || amd_has_word(row->chips, chip->name)))
            return row;
    }
    return NULL;
}

direct_block direct_card_block(const direct_card *card, const amd_chip_row *chip, const char *name)
{
    direct_block block = {.row = find_row(chip, name)};
    if (!block.row)
        return block;
    for (uint32_t i = 0; i < amd_this_direct_tables.counter_count; i++) {
        const direct_counter_row *counter = &amd_this_direct_tables.counters[i];
        if (strcmp(counter->block, name) == 0 && block.counter_count++ == 0)
            block.counters = counter;
    }
    block.sharers = block.row->is_paired ? 2 : 1;
    block.counter_count /= block.sharers;
    block.places = count_places(card, block.row);
    block.instance_count = block.places *
                           (block.row->scope == AMD_IN_CHIP ? 1 : card->engine_count) *
                           (block.row->scope == AMD_IN_ARRAY ? card->arrays_per_engine : 1);
    return block.instance_count ? block : (direct_block){0};
}

/* The CU is in bits 0 and 1, and the WGP from bit 2. Those below the SPI start again from 0. */
static uint32_t index_of_unit(uint32_t unit)
{
    enum { WGP_SHIFT = 2, BELOW_SPI = 1 << 5 };
    if (!amd_this_direct_rules.has_wgps)
        return unit;
    const uint32_t wgp = unit / UNITS_PER_WGP, above = amd_this_direct_rules.wgps_above_spi;
    return unit % UNITS_PER_WGP |
           (above && wgp >= above ? (wgp - above) << WGP_SHIFT | BELOW_SPI : wgp << WGP_SHIFT);
}

bool direct_card_index(const direct_card *card, const direct_block *block, uint32_t instance,
                       uint32_t *index)
{
    const uint32_t place = instance % block->places / block->sharers,
                   scope = instance / block->places;
    if (block->row->scope == AMD_IN_CHIP) {
        *index = DIRECT_EVERY_ENGINE | DIRECT_EVERY_ARRAY | place;
        return true;
    }
    if (block->row->scope == AMD_IN_ENGINE) {
        *index = card->engines[scope].number << ENGINE_SHIFT | DIRECT_EVERY_ARRAY | place;
        return true;
    }
    const uint32_t engine = scope / card->arrays_per_engine,
                   array = scope % card->arrays_per_engine;
    const uint32_t each = block->row->instances;
    const bool is_in_unit = each == AMD_ONE_PER_CU || each == AMD_ONE_PER_WGP;
    const uint32_t unit = each == AMD_ONE_PER_WGP ? place * UNITS_PER_WGP : place;
    *index = card->engines[engine].number << ENGINE_SHIFT | array << ARRAY_SHIFT |
             (is_in_unit ? index_of_unit(unit) : place);
    return !is_in_unit || card->engines[engine].live_units[array] >> unit & 1;
}

uint32_t direct_card_engine_index(const direct_card *card, uint32_t engine)
{
    return card->engines[engine].number << ENGINE_SHIFT | DIRECT_EVERY_ARRAY |
           DIRECT_EVERY_INSTANCE;
}
