#include "common/counters.h"

#include <ctype.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>

enum { LDS_BYTES_PER_COMPUTE_UNIT = 64 << 10 };

/* Sorted by name. */
static const struct description {
    const char *name;
    const char *text;
} descriptions[] = {
#include "descriptions.inc"
};

static int compare_name(const void *name, const void *entry)
{
    return strcmp(name, ((const struct description *)entry)->name);
}

static uint8_t digit_value(char digit)
{
    return (uint8_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

static void parse_uuid(const char *text, uint8_t uuid[16])
{
    for (size_t i = 0; i < 16; i++, text += 2) {
        text += *text == '-';
        uuid[i] = (uint8_t)(digit_value(text[0]) << 4 | digit_value(text[1]));
    }
}

static gtally_counter_info describe_counter(const amd_counter_row *row)
{
    const struct description *description = bsearch(
        row->name, descriptions, GTALLY_COUNT_OF(descriptions), sizeof *descriptions, compare_name);
    gtally_counter_info counter = {
        .struct_size = sizeof counter,
        .name = row->name,
        .group = row->group,
        .unit = row->unit,
        .description = description ? description->text : NULL,
        .formula = row->formula,
    };
    /* The generic Vulkan plugin has these too, and does not know which of them are wrong. */
    if (strncmp(row->name, "perf.", strlen("perf.")) == 0)
        counter.flags = GTALLY_COUNTER_NEVER_YIELDS;
    if (row->uuid) {
        counter.flags = GTALLY_COUNTER_DIVIDE_GIVES_ZERO;
        parse_uuid(row->uuid, counter.uuid);
    }
    return counter;
}

static bool append(gtally_source *source, const amd_counter_row *rows, uint32_t count)
{
    gtally_counter_info *grown =
        reallocarray(source->counters, source->table.counter_count + count, sizeof *grown);
    if (!grown)
        return false;
    source->table.counters = source->counters = grown;
    for (uint32_t i = 0; i < count; i++)
        grown[source->table.counter_count++] = describe_counter(&rows[i]);
    return true;
}

static void add_constant(gtally_source *source, const char *name, double value)
{
    source->constants[source->table.constant_count++] =
        (gtally_constant){sizeof(gtally_constant), name, value};
}

/* One that is unknown is left out, so that what needs it is unavailable, not divided by zero. */
static void add_figure(gtally_source *source, const char *name, double value)
{
    if (value > 0)
        add_constant(source, name, value);
}

static void add_constants(gtally_source *source)
{
    const amd_device *device = &source->device;
    /* In single precision and truncated, as GPUPerfAPI has it. */
    const float ticks_per_second = device->tick_ns > 0 ? 1e9F / device->tick_ns : 0;
    add_figure(source, "ts_freq", (double)(uint64_t)ticks_per_second);
    add_figure(source, "su_clocks_prim", 1);
    add_figure(source, "num_shader_engines", device->shader_engines);
    add_figure(source, "num_cus", device->compute_units);
    add_figure(source, "num_simds", device->compute_units * device->simds_per_compute_unit);
    add_figure(source, "waves_per_simd", device->waves_per_simd);
    add_figure(source, "vgprs_per_simd", device->chip ? device->chip->vgprs_per_simd : 0);
    add_figure(source, "lds_bytes", device->compute_units * LDS_BYTES_PER_COMPUTE_UNIT);
    if (device->revision != AMD_ANY_REVISION)
        add_constant(source, "revision", device->revision);
}

bool amd_counters_add(gtally_source *source)
{
    add_constants(source);
    return append(source, amd_this_tables.counters, amd_this_tables.counter_count);
}

static uint32_t index_of(const gtally_source *source, const char *name)
{
    uint32_t i = 0;
    while (i < source->table.counter_count && strcmp(source->counters[i].name, name) != 0)
        i++;
    return i;
}

bool amd_counters_define(gtally_source *source, const amd_counter_row *row)
{
    const uint32_t index = index_of(source, row->name);
    if (index == source->table.counter_count)
        return append(source, row, 1);
    source->counters[index].formula = row->formula;
    return true;
}

void amd_counters_remove(gtally_source *source, const char *name)
{
    const uint32_t index = index_of(source, name);
    if (index < source->table.counter_count)
        memmove(&source->counters[index], &source->counters[index + 1],
                (--source->table.counter_count - index) * sizeof *source->counters);
}

/* `bracket` is that of BLOCK.EVENT[FIRST] or BLOCK.EVENT[FIRST..LAST], the only lists that the
 * tables have. Overwrites it in place with what exists of it, or with 0, padded with spaces. */
static void trim_reference(gtally_source *source, const char *formula, char *bracket)
{
    char *start = bracket;
    while (start > formula && (isalnum((unsigned char)start[-1]) || strchr("_.", start[-1])))
        start--;
    const gtally_block_info *block = amd_source_find_block(source, start, strcspn(start, "."));
    char *end;
    const unsigned long first = strtoul(bracket + 1, &end, 10);
    char *last_text = *end == '.' ? end + 2 : bracket + 1;
    const unsigned long last = strtoul(last_text, &end, 10);
    if (!block || last < block->instance_count)
        return;
    char replacement[16] = "0";
    if (first < block->instance_count) {
        start = last_text;
        snprintf(replacement, sizeof replacement, "%u]", block->instance_count - 1);
    }
    memset(start, ' ', (size_t)(end + 1 - start));
    for (size_t i = 0; replacement[i]; i++)
        start[i] = replacement[i];
}

bool amd_counters_drop_absent_instances(gtally_source *source)
{
    for (uint32_t i = 0; i < source->table.counter_count; i++) {
        if (!strchr(source->counters[i].formula, '['))
            continue;
        char *formula = amd_source_format(source, "%s", source->counters[i].formula);
        if (!formula)
            return false;
        for (char *at = strchr(formula, '['); at; at = strchr(at + 1, '['))
            trim_reference(source, formula, at);
        source->counters[i].formula = formula;
    }
    return true;
}
