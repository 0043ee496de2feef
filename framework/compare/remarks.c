#include "compare/remarks.h"

#include "compare/phrases.h"
#include "util/error.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_LISTED = 20 };

static void widen(gtally_range *range, double value, bool first)
{
    *range = first ? (gtally_range){value, value}
                   : (gtally_range){fmin(range->least, value), fmax(range->most, value)};
}

void gtally_remarks_observe(gtally_remarks *remarks, const gtally_measure *measure,
                            const gtally_estimate *estimate, double whole, double detectable)
{
    remarks->any_exact |= measure->exact;
    if (measure->exact)
        return;
    size_t place = 0;
    while (place < remarks->noisy.count &&
           strcmp(remarks->noisy.items[place].counter, measure->counter) != 0)
        place++;
    if (place == remarks->noisy.count &&
        !GTALLY_APPEND(&remarks->noisy, (gtally_sensitivity){.counter = measure->counter})) {
        remarks->arena.failed = true;
        return;
    }
    gtally_sensitivity *seen = &remarks->noisy.items[place];
    const double percent = 100 / fabs(whole);
    if (!estimate->bounded || !isfinite(detectable * percent))
        return;
    widen(&seen->noise, estimate->noise * percent, !seen->known);
    widen(&seen->detectable, detectable * percent, !seen->known);
    seen->known = true;
}

static void add_line(gtally_remarks *remarks, const char *text)
{
    if (!text || !GTALLY_APPEND(&remarks->lines, text))
        remarks->arena.failed = true;
}

#define REMARK(remarks, ...) \
    add_line((remarks), gtally_arena_format(&(remarks)->arena, __VA_ARGS__))

void gtally_remarks_add(gtally_remarks *remarks, const char *line)
{
    REMARK(remarks, "%s", line);
}

const char *gtally_remarks_method(const gtally_remarks *remarks)
{
    return remarks->is_sequential ? GTALLY_SEQUENTIAL_METHOD : GTALLY_METHOD;
}

static gtally_phrase range_phrase(gtally_range range)
{
    const gtally_phrase least = gtally_share_phrase(range.least, 100, NULL);
    const gtally_phrase most = gtally_share_phrase(range.most, 100, NULL);
    return strcmp(least.text, most.text) == 0 ? most
                                              : gtally_phrase_of("%s to %s", least.text, most.text);
}

void gtally_remarks_write_noise(gtally_remarks *remarks, const gtally_comparison *comparison)
{
    const uint32_t *repeats = comparison->repeats;
    if (remarks->any_exact)
        REMARK(remarks, "exact counters: no noise");
    bool any_known = false;
    for (size_t i = 0; i < remarks->noisy.count; i++) {
        const gtally_sensitivity *seen = &remarks->noisy.items[i];
        any_known |= seen->known;
        if (seen->known)
            REMARK(remarks, "%s: noise %s from run to run; the smallest change that is seen is %s",
                   seen->counter, range_phrase(seen->noise).text,
                   range_phrase(seen->detectable).text);
        else if (repeats[GTALLY_BASE] < GTALLY_FEWEST_RUNS ||
                 repeats[GTALLY_NEW] < GTALLY_FEWEST_RUNS)
            REMARK(remarks,
                   "%s: noise unknown from %u and %u runs, so only a large change can be seen; "
                   "record each "
                   "side with --repeat %d, or use 'gputally compare'",
                   seen->counter, repeats[GTALLY_BASE], repeats[GTALLY_NEW], GTALLY_ADVISED_RUNS);
    }
    if (any_known)
        REMARK(remarks, "method: %s, %.0f%% overall, over %u and %u runs",
               gtally_remarks_method(remarks), GTALLY_CONFIDENCE * 100, repeats[GTALLY_BASE],
               repeats[GTALLY_NEW]);
}

/* Work inside added or removed work goes without saying. */
static bool is_only_in(const gtally_item *item, int side)
{
    return !item->present[!side] && (!item->parent || item->parent->present[!side]);
}

static bool is_added(const gtally_item *item)
{
    return is_only_in(item, GTALLY_NEW);
}

static bool is_removed(const gtally_item *item)
{
    return is_only_in(item, GTALLY_BASE);
}

static bool has_new_shader(const gtally_item *item)
{
    return item->shader_changed;
}

const gtally_work_list gtally_work_lists[GTALLY_WORK_LISTS] = {
    {"added", "added", is_added},
    {"removed", "removed", is_removed},
    {"changed_shaders", "shader changed", has_new_shader}};

static void remark_on_work(gtally_remarks *remarks, const gtally_comparison *comparison,
                           size_t list)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        if (gtally_work_lists[list].holds(item) && ++count <= MAX_LISTED)
            REMARK(remarks, "%s: %s%s%s", gtally_work_lists[list].words,
                   gtally_work_phrase(comparison, item).text, item->former_name ? ", once " : "",
                   item->former_name ? item->former_name : "");
    }
    if (count > MAX_LISTED)
        REMARK(remarks, "%s: %zu more, which --format json lists", gtally_work_lists[list].words,
               count - MAX_LISTED);
}

gtally_status gtally_remarks_write(gtally_remarks *remarks, const gtally_comparison *comparison,
                                   gtally_error *error)
{
    for (size_t list = 0; list < GTALLY_WORK_LISTS; list++)
        remark_on_work(remarks, comparison, list);
    gtally_remarks_write_noise(remarks, comparison);
    for (size_t i = 0; i < comparison->cautions.count; i++)
        REMARK(remarks, "caution: %s", comparison->cautions.items[i]);
    return remarks->arena.failed ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

void gtally_remarks_release(gtally_remarks *remarks)
{
    free(remarks->noisy.items);
    free(remarks->lines.items);
    gtally_arena_release(&remarks->arena);
}
