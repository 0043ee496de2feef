#include "stand_in/chip.h"

#include "stand_in/kernel.h"
#include "stand_in/log.h"

#include <amdgpu_drm.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { FIRST_REGISTER = 0x34000, REGISTER_END = 0x38000 };
enum { FAMILY_GFX11 = 145, FAMILY_PHOENIX = 148, FAMILY_STRIX = 150, FAMILY_GFX12 = 152 };
enum { NAVI21_REVISION = 0x28 };

typedef struct drm_amdgpu_info_device device_info;

static const block_row gfx9_rows[] = {
#include "gfx9.inc"
    {0}};
static const block_row gfx10_rows[] = {
#include "gfx10.inc"
    {0}};
static const block_row gfx103_rows[] = {
#include "gfx103.inc"
    {0}};
static const block_row gfx11_rows[] = {
#include "gfx11.inc"
    {0}};
static const block_row gfx12_rows[] = {
#include "gfx12.inc"
    {0}};
static const block_row *const tables[] = {[GFX9] = gfx9_rows,
                                          [GFX10] = gfx10_rows,
                                          [GFX103] = gfx103_rows,
                                          [GFX11] = gfx11_rows,
                                          [GFX12] = gfx12_rows};

chip_state chip;
static counter_register registers[(REGISTER_END - FIRST_REGISTER) / 4];

static generation generation_of(const device_info *info)
{
    if (info->family == FAMILY_GFX12)
        return GFX12;
    if (info->family == FAMILY_GFX11 || info->family == FAMILY_PHOENIX ||
        info->family == FAMILY_STRIX)
        return GFX11;
    if (info->family == AMDGPU_FAMILY_NV && info->external_rev < NAVI21_REVISION)
        return GFX10;
    return info->family >= AMDGPU_FAMILY_NV ? GFX103 : GFX9;
}

/* The bitmap has four rows, so further engines take the columns that no array uses. */
static uint32_t *compute_units(device_info *info, uint32_t engine, uint32_t array)
{
    return &info->cu_bitmap[engine % 4][array + engine / 4 * 2];
}

static uint32_t backends_per_array(const device_info *info)
{
    return info->num_rb_pipes / info->num_shader_engines / info->num_shader_arrays_per_engine;
}

static void replace_masks(device_info *info, char *masks)
{
    const uint32_t arrays = info->num_shader_arrays_per_engine, backends = backends_per_array(info);
    info->cu_active_number = info->enabled_rb_pipes_mask = 0;
    for (uint32_t i = 0; i < info->num_shader_engines * arrays; i++) {
        const uint32_t mask = (uint32_t)strtoul(masks, &masks, 16);
        *compute_units(info, i / arrays, i % arrays) = mask;
        info->cu_active_number += (uint32_t)__builtin_popcount(mask);
        if (mask)
            info->enabled_rb_pipes_mask |= ((1U << backends) - 1) << i * backends;
    }
}

static uint32_t places_of(const device_info *info, const block_row *row)
{
    switch (row->instances) {
    case AMD_EACH_CU:
        return info->num_cu_per_sh;
    case AMD_EACH_WGP:
        return info->num_cu_per_sh / 2;
    case AMD_EACH_RB:
        return backends_per_array(info);
    case AMD_TWICE_EACH_RB:
        return 2 * backends_per_array(info);
    case AMD_EACH_ARBITER:
        return MIN(info->num_tcc_blocks, 4U);
    case AMD_EACH_CHANNEL:
        return info->num_tcc_blocks;
    case AMD_EACH_PAIR:
        return MAX(info->num_shader_engines / 2, 1U);
    default:
        return row->instances;
    }
}

/* Only RDNA 1 has WGPs below the SPI, after three above it. */
static uint32_t packed_index(uint32_t wgp, uint32_t unit)
{
    enum { BELOW_SPI = 1 << 5, ABOVE_COUNT = 3 };
    const bool is_below = chip.generation == GFX10 && wgp >= ABOVE_COUNT;
    return unit | (is_below ? (wgp - ABOVE_COUNT) << 2 | BELOW_SPI : wgp << 2);
}

/* Adds those of one scope. A fused-off one keeps its number. */
static void add_instances(device_info *info, chip_block *block, block_instance first)
{
    const uint32_t units = *compute_units(info, first.engine, first.array);
    for (uint32_t place = 0; place < places_of(info, block->row); place++) {
        block_instance instance = first;
        instance.place = instance.index = place;
        instance.number += place;
        bool is_live = true;
        if (block->row->instances == AMD_EACH_CU) {
            instance.index = chip.generation == GFX9 ? place : packed_index(place / 2, place % 2);
            is_live = units >> place & 1;
        } else if (block->row->style == AMD_AS_RMI) {
            instance.index = place / 2;
        } else if (block->row->instances == AMD_EACH_WGP) {
            instance.index = packed_index(place, 0);
            is_live = units >> 2 * place & 1;
        }
        if (is_live)
            block->instances[block->instance_count++] = instance;
    }
}

static void add_register(unsigned long address, chip_block *block, uint32_t module,
                         register_role role)
{
    if (!address)
        return;
    counter_register *found = &registers[(address - FIRST_REGISTER) / 4];
    *found = (counter_register){.block = block, module, role};
    /* In these two, a HI comes before its LO. */
    const bool is_reversed =
        strcmp(block->row->name, "SPI") == 0 || strcmp(block->row->name, "PC") == 0;
    if (role == COUNTER_LOW && block->row->style != AMD_AS_SQWGP)
        found[is_reversed ? -1 : 1] = (counter_register){.block = block, module, COUNTER_HIGH};
}

static unsigned long take_address(char **text)
{
    return strtoul(*text + (**text == '/'), text, 16);
}

static void add_registers(chip_block *block)
{
    char *text = (char *)block->row->results;
    if (text) {
        add_register(take_address(&text), block, 0, RESULT_CONTROL);
        add_register(take_address(&text), block, CHOSEN_MODULE, COUNTER_LOW);
    }
    for (text = (char *)block->row->modules; *text; block->module_count++) {
        unsigned long address = 0;
        for (register_role role = SELECT; role <= COUNTER_LOW; role++) {
            address = take_address(&text);
            add_register(address, block, block->module_count, role);
        }
        block->cfg_modules |= (uint32_t)(block->row->results && !address) << block->module_count;
    }
}

static void add_block(device_info *info, const block_row *row)
{
    chip_block *block = &chip.blocks[chip.block_count++];
    const uint32_t engines = row->scope == AMD_PER_CHIP ? 1 : info->num_shader_engines;
    const uint32_t arrays = row->scope == AMD_PER_ARRAY ? info->num_shader_arrays_per_engine : 1;
    const uint32_t places = places_of(info, row);
    block->row = row;
    block->instances =
        allocated(calloc((size_t)engines * arrays * places + 1, sizeof *block->instances));
    for (uint32_t engine = 0, number = 0; engine < engines; engine++) {
        if (row->scope != AMD_PER_CHIP && !*compute_units(info, engine, 0))
            continue;
        for (uint32_t array = 0; array < arrays; array++, number += places)
            add_instances(info, block,
                          (block_instance){.engine = engine, .array = array, .number = number});
    }
    add_registers(block);
}

void chip_give_info(int descriptor, void *answer, size_t bytes)
{
    /* The shim writes its own struct whole, which may be larger than the caller's. */
    static union {
        device_info info;
        char room[4096];
    } dump;
    if (!chip.tick_khz) {
        struct drm_amdgpu_info call = {.return_pointer = (uintptr_t)&dump,
                                       .return_size = sizeof dump,
                                       .query = AMDGPU_INFO_DEV_INFO};
        if (kernel_pass_on(descriptor, DRM_IOCTL_AMDGPU_INFO, &call) != 0)
            log_fault("the drm-shim does not answer; preload it after the stand-in");
        char *masks = getenv("GTALLY_STAND_IN_CU_MASKS");
        if (masks)
            replace_masks(&dump.info, masks);
        chip.generation = generation_of(&dump.info);
        chip.tick_khz = dump.info.gpu_counter_freq;
        chip.render_backends = dump.info.num_rb_pipes;
        for (const block_row *row = tables[chip.generation]; row->name; row++)
            add_block(&dump.info, row);
    }
    memcpy(answer, &dump, MIN(bytes, sizeof dump));
}

counter_register *chip_register(uint32_t address)
{
    if (address < FIRST_REGISTER || address >= REGISTER_END)
        return NULL;
    counter_register *found = &registers[(address - FIRST_REGISTER) / 4];
    return found->block ? found : NULL;
}
