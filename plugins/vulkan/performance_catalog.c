#include "performance_catalog.h"

#include "quirks.h"

#include <stdio.h>
#include <stdlib.h>

static const char name_prefix[] = "perf.";

static const struct {
    const char *unit;
    gtally_combine combine;
} units[] = {
    [VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR] = {"count", GTALLY_COMBINE_SUM},
    [VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR] = {"%", GTALLY_COMBINE_MEAN},
    [VK_PERFORMANCE_COUNTER_UNIT_NANOSECONDS_KHR] = {"ns", GTALLY_COMBINE_SUM},
    [VK_PERFORMANCE_COUNTER_UNIT_BYTES_KHR] = {"bytes", GTALLY_COMBINE_SUM},
    [VK_PERFORMANCE_COUNTER_UNIT_BYTES_PER_SECOND_KHR] = {"bytes/s", GTALLY_COMBINE_MEAN},
    [VK_PERFORMANCE_COUNTER_UNIT_KELVIN_KHR] = {"K", GTALLY_COMBINE_MEAN},
    [VK_PERFORMANCE_COUNTER_UNIT_WATTS_KHR] = {"W", GTALLY_COMBINE_MEAN},
    [VK_PERFORMANCE_COUNTER_UNIT_VOLTS_KHR] = {"V", GTALLY_COMBINE_MEAN},
    [VK_PERFORMANCE_COUNTER_UNIT_AMPS_KHR] = {"A", GTALLY_COMBINE_MEAN},
    [VK_PERFORMANCE_COUNTER_UNIT_HERTZ_KHR] = {"Hz", GTALLY_COMBINE_MEAN},
    [VK_PERFORMANCE_COUNTER_UNIT_CYCLES_KHR] = {"cycles", GTALLY_COMBINE_SUM},
};

/* Whether the driver collects these counters of a family in one of its passes. */
static bool is_one_pass(const gtally_source *source, uint32_t family, const uint32_t *indices,
                        uint32_t count)
{
    const VkQueryPoolPerformanceCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR, NULL, family, count, indices};
    uint32_t passes = 0;
    GTALLY_INSTANCE_PROC(source->vulkan, vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR)
    (source->vulkan->physical_device, &info, &passes);
    return passes <= 1;
}

gtally_status performance_fits(gtally_source *source, const gtally_sampler_pass *pass,
                               gtally_error *error)
{
    if (source->entries[pass->sampler].range.query_type != VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR)
        return GTALLY_OK;
    uint32_t *indices = calloc(pass->raw_count, sizeof *indices);
    if (!indices)
        return GTALLY_FAIL_MEMORY(error);
    bool fits = true;
    for (uint32_t family = 0; family < source->adapter.family_count && fits; family++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < pass->raw_count; i++) {
            const uint32_t index =
                source->performance->counters[pass->raws[i].event].index_on[family];
            if (index != NOT_ON_FAMILY)
                indices[count++] = index;
        }
        fits = !count || is_one_pass(source, family, indices, count);
    }
    free(indices);
    return fits ? GTALLY_OK : GTALLY_ERROR_LIMIT;
}

/* "L2 cache hit ratio" becomes "perf.l2_cache_hit_ratio". A name that is taken gets a number. */
static void make_name(const performance_catalog *catalog, const char *title, char *name,
                      size_t name_bytes)
{
    size_t length = (size_t)snprintf(name, name_bytes, "%s", name_prefix);
    for (size_t i = 0; i < VK_MAX_DESCRIPTION_SIZE && title[i]; i++) {
        const char letter =
            title[i] >= 'A' && title[i] <= 'Z' ? (char)(title[i] - 'A' + 'a') : title[i];
        const bool digit = letter >= '0' && letter <= '9';
        const char last = name[length - 1];
        if (digit && last == '.')
            name[length++] = '_';
        if (digit || (letter >= 'a' && letter <= 'z'))
            name[length++] = letter;
        else if (last != '_' && last != '.')
            name[length++] = '_';
    }
    length -= name[length - 1] == '_';
    name[length] = '\0';

    bool taken = name[length - 1] == '.';
    for (uint32_t i = 0; i < catalog->count && !taken; i++)
        taken = strcmp(catalog->counters[i].name, name) == 0;
    if (taken)
        snprintf(name + length, name_bytes - length, "_%u", catalog->count);
}

static performance_counter *find_or_add(performance_catalog *catalog, uint32_t quirks,
                                        const VkPerformanceCounterKHR *driver,
                                        const VkPerformanceCounterDescriptionKHR *text)
{
    for (uint32_t i = 0; i < catalog->count; i++) {
        if (memcmp(catalog->counters[i].driver.uuid, driver->uuid, VK_UUID_SIZE) == 0)
            return &catalog->counters[i];
    }
    performance_counter *counter = &catalog->counters[catalog->count];
    counter->driver = *driver;
    make_name(catalog, text->name, counter->name, sizeof counter->name);
    snprintf(counter->description, sizeof counter->description, "%s", text->description);
    memset(counter->index_on, 0xff, sizeof counter->index_on);
    if ((quirks & QUIRK_RATIOS_IN_BYTES) && strstr(counter->name, "_ratio"))
        counter->driver.unit = VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR;
    if ((size_t)counter->driver.unit >= GTALLY_COUNT_OF(units))
        counter->driver.unit = VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR;
    catalog->count++;
    return counter;
}

static bool add_family(performance_catalog *catalog, const gtally_source *source, uint32_t family)
{
    const PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR list =
        GTALLY_INSTANCE_PROC(source->vulkan,
                             vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR);
    uint32_t count = 0;
    if (!list || list(source->vulkan->physical_device, family, &count, NULL, NULL) < 0 || !count)
        return true;

    performance_counter *grown =
        reallocarray(catalog->counters, catalog->count + count, sizeof *grown);
    if (grown)
        catalog->counters = grown;
    VkPerformanceCounterKHR *counters = calloc(count, sizeof *counters);
    VkPerformanceCounterDescriptionKHR *texts = calloc(count, sizeof *texts);
    const bool allocated = grown && counters && texts;
    for (uint32_t i = 0; allocated && i < count; i++) {
        counters[i].sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR;
        texts[i].sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR;
    }
    if (allocated && list(source->vulkan->physical_device, family, &count, counters, texts) >= 0) {
        for (uint32_t i = 0; i < count; i++) {
            if (counters[i].scope == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR)
                catalog->has_buffer_scope = true;
            else if (is_one_pass(source, family, &i, 1))
                find_or_add(catalog, source->adapter.quirks, &counters[i], &texts[i])
                    ->index_on[family] = i;
        }
    }
    free(counters);
    free(texts);
    return allocated;
}

static bool is_floating(const performance_counter *counter)
{
    return counter->driver.storage == VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR ||
           counter->driver.storage == VK_PERFORMANCE_COUNTER_STORAGE_FLOAT64_KHR;
}

static bool is_named_an_average(const performance_counter *counter)
{
    static const char *const words[] = {"_avg_", "_average_", "_per_", "_ratio_"};
    char name[sizeof counter->name + 2];
    snprintf(name, sizeof name, "_%s_", counter->name + strlen(name_prefix));
    bool found = false;
    for (size_t i = 0; !found && i < GTALLY_COUNT_OF(words); i++)
        found = strstr(name, words[i]);
    return found;
}

/* Vulkan does not say how a counter's values combine. Turnip and ANV keep counts in integers and
 * averages in floating point, but for a few that their names give away. RADV has no integers. */
static void find_averages(performance_catalog *catalog)
{
    bool has_integers = false;
    for (uint32_t i = 0; i < catalog->count; i++)
        has_integers |= !is_floating(&catalog->counters[i]);
    for (uint32_t i = 0; i < catalog->count; i++) {
        performance_counter *counter = &catalog->counters[i];
        counter->is_average = is_named_an_average(counter) ||
                              (has_integers && is_floating(counter) &&
                               counter->driver.unit == VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR);
    }
}

performance_catalog *performance_catalog_create(const gtally_source *source)
{
    performance_catalog *catalog = calloc(1, sizeof *catalog);
    if (!catalog)
        return NULL;
    pthread_mutex_init(&catalog->lock, NULL);
    for (uint32_t family = 0; family < source->adapter.family_count; family++) {
        if (!add_family(catalog, source, family)) {
            performance_catalog_destroy(catalog);
            return NULL;
        }
    }
    find_averages(catalog);
    return catalog;
}

void performance_catalog_destroy(performance_catalog *catalog)
{
    if (!catalog)
        return;
    pthread_mutex_destroy(&catalog->lock);
    free(catalog->counters);
    free(catalog);
}

bool performance_is_summed(const performance_counter *counter)
{
    return !counter->is_average && units[counter->driver.unit].combine == GTALLY_COMBINE_SUM;
}

counter_row performance_catalog_row(const performance_catalog *catalog, uint32_t id)
{
    const performance_counter *counter = &catalog->counters[id];
    const VkPerformanceCounterUnitKHR unit = counter->driver.unit;
    return (counter_row){
        .counter = counter->name,
        .event = counter->name + strlen(name_prefix),
        .id = id,
        .repeats = NEVER_REPEATS,
        .unit = counter->is_average && unit == VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR
                    ? "ratio"
                    : units[unit].unit,
        .description = counter->description,
        .combine = performance_is_summed(counter) ? GTALLY_COMBINE_SUM : GTALLY_COMBINE_MEAN,
    };
}
