#include "compare/cautions.h"

#include "records/settings.h"

#include <string.h>

static void add_once(gtally_comparison *comparison, const char *text)
{
    for (size_t i = 0; text && i < comparison->cautions.count; i++) {
        if (strcmp(comparison->cautions.items[i], text) == 0)
            return;
    }
    if (!text || !GTALLY_APPEND(&comparison->cautions, text))
        comparison->arena.failed = true;
}

#define CAUTION(comparison, ...) \
    add_once((comparison), gtally_arena_format(&(comparison)->arena, __VA_ARGS__))

bool gtally_same_adapter_model(const gtally_plan *a, const gtally_plan *b)
{
    const gtally_adapter_info *left = gtally_plan_adapter(a);
    const gtally_adapter_info *right = gtally_plan_adapter(b);
    return left->vendor_id == right->vendor_id && left->device_id == right->device_id &&
           strcmp(left->name, right->name) == 0;
}

static bool names_driver(const gtally_adapter_info *adapter)
{
    return adapter->driver_version || *adapter->driver_name || *adapter->driver_info;
}

void gtally_caution_of_adapters(gtally_comparison *comparison, const gtally_plan *base,
                                const gtally_plan *changed)
{
    const gtally_adapter_info *before = gtally_plan_adapter(base);
    const gtally_adapter_info *after = gtally_plan_adapter(changed);
    if (!gtally_same_adapter_model(base, changed))
        CAUTION(comparison,
                "the adapters differ: the base ran on %s (%04x:%04x) and the new run on %s "
                "(%04x:%04x), so times say nothing about the program",
                before->name, before->vendor_id, before->device_id, after->name, after->vendor_id,
                after->device_id);
    else if (memcmp(before->uuid, after->uuid, sizeof before->uuid) != 0)
        CAUTION(comparison,
                "the runs are from different adapters of the model %s, which may differ in speed "
                "by more than the repeats show: record both in one job",
                after->name);
    if (names_driver(before) && names_driver(after) &&
        (before->driver_version != after->driver_version ||
         strcmp(before->driver_name, after->driver_name) != 0 ||
         strcmp(before->driver_info, after->driver_info) != 0))
        CAUTION(comparison,
                "the drivers differ: the base ran on %s %s (0x%x) and the new run on %s %s (0x%x)",
                before->driver_name, before->driver_info, before->driver_version,
                after->driver_name, after->driver_info, after->driver_version);
}

void gtally_caution_of_counters(gtally_comparison *comparison, const gtally_counter *base,
                                const gtally_counter *changed)
{
    if (!base || !changed)
        CAUTION(comparison, "only the %s run has %s", base ? "base" : "new",
                (base ? base : changed)->name);
    else if (base->formula && changed->formula && strcmp(base->formula, changed->formula) != 0)
        CAUTION(comparison, "%s has another formula in each run", changed->name);
}

static void caution_of_facts(gtally_comparison *comparison, bool of_two_commands)
{
    const gtally_run_facts *base = gtally_run_describe(comparison->runs[GTALLY_BASE]);
    const gtally_run_facts *changed = gtally_run_describe(comparison->runs[GTALLY_NEW]);
    if (!of_two_commands && strcmp(base->short_command, changed->short_command) != 0)
        CAUTION(comparison,
                "the command lines differ: the base ran `%.300s` and the new run `%.300s`",
                base->command, changed->command);
    const char *states[] = {base->power_state ? base->power_state : "none",
                            changed->power_state ? changed->power_state : "none"};
    if (strcmp(states[GTALLY_BASE], states[GTALLY_NEW]) != 0)
        CAUTION(comparison,
                "the power states differ: the base held %s and the new run %s, so their clocks "
                "differ: record both with the same --power",
                states[GTALLY_BASE], states[GTALLY_NEW]);
    if (comparison->alignment.overlap != GTALLY_OVERLAP_WHOLE)
        CAUTION(comparison, "%s", comparison->alignment.mismatch.message);
    if (comparison->alignment.cuts_zones)
        CAUTION(
            comparison,
            "the zones cover different frames, so they are compared in those that all runs have");
    if (base->plan_count && changed->plan_count && base->sampling != changed->sampling)
        CAUTION(comparison,
                "the base was sampled by %s and the new run by %s: they are compared at the "
                "coarser level, and finer sampling itself costs time",
                gtally_sampling_name(base->sampling), gtally_sampling_name(changed->sampling));
}

static bool has_note(const gtally_run *run, const char *text)
{
    const gtally_run_note *note;
    for (uint32_t i = 0; (note = gtally_run_note_at(run, i)); i++) {
        if (strcmp(note->text, text) == 0)
            return true;
    }
    return false;
}

static void caution_of_notes(gtally_comparison *comparison, int side)
{
    const gtally_run *run = comparison->runs[side];
    const gtally_run_note *note;
    for (uint32_t i = 0; (note = gtally_run_note_at(run, i)); i++)
        CAUTION(comparison, "%s: %s",
                has_note(comparison->runs[!side], note->text) ? "both runs"
                                                              : gtally_run_describe(run)->name,
                note->text);
}

/* What holds for a part shows in its adapter's total too. */
static void caution_of_total(gtally_comparison *comparison, const gtally_item *total,
                             const gtally_measure *measure)
{
    const gtally_summary *base = &measure->sides[GTALLY_BASE];
    const gtally_summary *changed = &measure->sides[GTALLY_NEW];
    if (base->missing || changed->missing)
        return;
    const gtally_quality flags = base->quality | changed->quality;
    if ((base->quality ^ changed->quality) & GTALLY_INFLATED)
        CAUTION(comparison,
                "%s is inflated in the %s run and clean in the other: record both with the same "
                "counters and options",
                measure->counter, base->quality & GTALLY_INFLATED ? "base" : "new");
    if (measure->repeatable && (flags & GTALLY_ESTIMATED))
        CAUTION(comparison, "%s is estimated, so it is compared as a noisy counter",
                measure->counter);
    else if (measure->repeatable && !measure->exact)
        CAUTION(comparison,
                "%s differs between the repeats of one run, so the program's work varies: there it "
                "is compared as a noisy counter",
                measure->counter);
    if (total->level == GTALLY_BY_TOTAL && total->on_cpu && measure == gtally_item_time(total))
        CAUTION(comparison, "a CPU driver's times follow the machine's load: to compare exact "
                            "counts, record with -s cost and check with --limits counts");
    if (flags & GTALLY_UNCONFIRMED)
        CAUTION(comparison, "the values marked as unconfirmed are read by a route that nobody has "
                            "checked on hardware");
}

void gtally_caution_of_runs(gtally_comparison *comparison, bool of_two_commands)
{
    caution_of_facts(comparison, of_two_commands);
    for (int side = 0; side < GTALLY_SIDES; side++)
        caution_of_notes(comparison, side);
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        for (uint32_t each = 0; !item->parent && each < item->measure_count; each++)
            caution_of_total(comparison, item, &item->measures[each]);
    }
}
