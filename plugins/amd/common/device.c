#include "common/device.h"

#include "common/driver.h"

#include <ctype.h>
#include <fnmatch.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const float target_tick_ns = 10;

bool amd_has_word(const char *words, const char *word)
{
    while (words && *words) {
        const size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncasecmp(words, word, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static const amd_chip_row *find_chip(const char *name)
{
    for (uint32_t i = 0; i < amd_this_tables.chip_count; i++) {
        const amd_chip_row *chip = &amd_this_tables.chips[i];
        if (strcasecmp(chip->name, name) == 0 || strcasecmp(chip->compiler_target, name) == 0 ||
            amd_has_word(chip->aliases, name))
            return chip;
    }
    return NULL;
}

static const amd_device_row *find_device(uint32_t device_id, uint32_t revision)
{
    for (uint32_t i = 0; i < amd_this_tables.device_count; i++) {
        const amd_device_row *row = &amd_this_tables.devices[i];
        if (row->device_id == device_id &&
            (row->revision == revision || row->revision == AMD_ANY_REVISION))
            return row;
    }
    return NULL;
}

static void set_if_unknown(uint32_t *figure, uint32_t value)
{
    if (!*figure)
        *figure = value;
}

/* `row` is NULL for a device id that the tables lack. */
static void complete_from_tables(amd_device *device, const amd_device_row *row)
{
    if (row) {
        device->chip = device->chip ? device->chip : find_chip(row->chip);
        set_if_unknown(&device->shader_engines, row->shader_engines);
        set_if_unknown(&device->compute_units, row->compute_units);
    }
    const amd_chip_row *chip = device->chip ? device->chip : &amd_this_tables.chips[0];
    if (!device->compiler_target[0])
        snprintf(device->compiler_target, sizeof device->compiler_target, "%s",
                 chip->compiler_target);
    set_if_unknown(&device->arrays_per_engine, chip->arrays_per_engine);
    set_if_unknown(&device->simds_per_compute_unit, amd_this_generation.simds_per_compute_unit);
    set_if_unknown(&device->waves_per_simd, amd_this_generation.waves_per_simd);
    const uint32_t arrays = device->shader_engines * device->arrays_per_engine;
    set_if_unknown(&device->compute_units, arrays * device->compute_units_per_array);
    if (arrays)
        set_if_unknown(&device->compute_units_per_array,
                       (device->compute_units + arrays - 1) / arrays);
}

/* RADV ends a name with the chip that the kernel's family and revision stand for: "(RADV NAVI21)".
 */
static bool recognise_radv_name(const char *name, amd_device *device)
{
    char word[32];
    const char *mark = strstr(name, "RADV ");
    if (!mark || sscanf(mark, "RADV %31[A-Za-z0-9_]", word) != 1)
        return false;
    device->chip = find_chip(word);
    if (device->chip)
        return true;
    if (fnmatch(amd_this_generation.compiler_targets, word, FNM_CASEFOLD) != 0)
        return false;
    for (size_t i = 0; word[i] && i < sizeof device->compiler_target - 1; i++)
        device->compiler_target[i] = (char)tolower((unsigned char)word[i]);
    return true;
}

static bool recognise_blocks(const amd_device *device)
{
    uint64_t listed = 0;
    for (uint32_t i = 0; i < device->gpa_block_count; i++) {
        if (device->gpa_blocks[i].blockType < GPA_BLOCK_COUNT)
            listed |= AMD_BLOCK_BIT(device->gpa_blocks[i].blockType);
    }
    return (listed & amd_this_generation.has_blocks) == amd_this_generation.has_blocks &&
           !(listed & amd_this_generation.lacks_blocks);
}

gtally_status amd_device_from_adapter(const gtally_adapter_info *adapter,
                                      const gtally_vulkan_adapter *vulkan, amd_device *device,
                                      gtally_error *error)
{
    if (adapter->vendor_id != AMD_VENDOR_ID)
        return GTALLY_ERROR_NOT_FOUND;
    *device = (amd_device){.revision = AMD_ANY_REVISION, .tick_ns = target_tick_ns};
    const bool is_known = recognise_radv_name(adapter->name, device) ||
                          find_device(adapter->device_id, AMD_ANY_REVISION);
    const gtally_status status = vulkan ? amd_driver_describe(vulkan, device, error) : GTALLY_OK;
    if (!is_known && !recognise_blocks(device))
        return GTALLY_ERROR_NOT_FOUND;
    complete_from_tables(device, find_device(adapter->device_id, device->revision));
    return status;
}

/* Gives what follows the number, or NULL. */
static const char *parse_hexadecimal(const char *text, uint32_t largest, uint32_t *number)
{
    char *end;
    if (!isxdigit((unsigned char)text[0]))
        return NULL;
    const unsigned long value = strtoul(text, &end, 16);
    *number = (uint32_t)value;
    return value <= largest ? end : NULL;
}

static const amd_device_row *find_pci_target(const char *name, uint32_t *revision)
{
    uint32_t device_id;
    const char *rest = parse_hexadecimal(name, UINT16_MAX, &device_id);
    if (rest && *rest == ':')
        rest = parse_hexadecimal(rest + 1, UINT8_MAX, revision);
    return rest && !*rest ? find_device(device_id, *revision) : NULL;
}

gtally_status amd_device_from_target(const char *name, gtally_adapter_info *adapter,
                                     amd_device *device)
{
    *device = (amd_device){.revision = AMD_ANY_REVISION, .tick_ns = target_tick_ns};
    const bool is_generation = strcasecmp(name, amd_this_tables.name) == 0 ||
                               amd_has_word(amd_this_generation.aliases, name);
    const amd_chip_row *chip = is_generation ? &amd_this_tables.chips[0] : find_chip(name);
    const amd_device_row *row = chip ? find_device(chip->device_id, AMD_ANY_REVISION)
                                     : find_pci_target(name, &device->revision);
    if (!row)
        return GTALLY_ERROR_NOT_FOUND;
    complete_from_tables(device, row);

    adapter->vendor_id = AMD_VENDOR_ID;
    adapter->device_id = row->device_id;
    adapter->device_type = device->chip->is_apu ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
                                                : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    snprintf(adapter->name, sizeof adapter->name, "AMD %s (%s, %u compute units)",
             device->chip->name, device->compiler_target, device->compute_units);
    return GTALLY_OK;
}

const gpa_block_properties *amd_device_gpa_block(const amd_device *device, uint32_t vk_block)
{
    for (uint32_t i = 0; i < device->gpa_block_count; i++) {
        if (device->gpa_blocks[i].blockType == vk_block && device->gpa_blocks[i].instanceCount)
            return &device->gpa_blocks[i];
    }
    return NULL;
}
