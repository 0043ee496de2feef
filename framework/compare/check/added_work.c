#include "compare/check/added_work.h"

#include "compare/check/scope.h"

/* Of the work that each side alone has. */
typedef struct exchange {
    bool is_known;
    double means[GTALLY_SIDES];
    double removed_squares;
    gtally_quality removed_quality;
} exchange;

static bool takes_part(const gtally_limit *limit, const gtally_item *item)
{
    if (item->present[GTALLY_BASE] && item->present[GTALLY_NEW])
        return false;
    /* A new label may be around work that had none. */
    return gtally_limit_names_work(limit) ? gtally_limit_covers_work(limit, item)
                                          : !gtally_limit_excepts(limit, item);
}

static bool is_outermost(const gtally_limit *limit, const gtally_item *item)
{
    for (const gtally_item *above = item->parent; above; above = above->parent) {
        if (takes_part(limit, above))
            return false;
    }
    return takes_part(limit, item);
}

static exchange add_up(const gtally_added_work *added, const gtally_item *total, uint32_t place)
{
    exchange sum = {.is_known = true};
    for (size_t i = 0; i < added->comparison->items.count; i++) {
        const gtally_item *item = added->comparison->items.items[i];
        if (gtally_total_of(item) != total || place >= item->measure_count ||
            !is_outermost(added->limit, item))
            continue;
        const int side = item->present[GTALLY_NEW] ? GTALLY_NEW : GTALLY_BASE;
        const gtally_summary *summary = &item->measures[place].sides[side];
        if (summary->missing)
            continue;
        sum.means[side] += summary->moments.mean;
        if (side == GTALLY_BASE) {
            sum.removed_squares += summary->moments.squares;
            sum.removed_quality |= summary->quality & GTALLY_ESTIMATED;
        }
    }
    return sum;
}

const gtally_measure *gtally_measure_added_work(gtally_added_work *added, const gtally_item *item,
                                                uint32_t place)
{
    const gtally_item *total = gtally_total_of(item);
    gtally_measure *measure =
        gtally_arena_copy(added->arena, &item->measures[place], 1, sizeof *measure);
    exchange *sum = gtally_map_obtain(
        &added->sums, (gtally_key){.numbers = {(uintptr_t)total, place}}, sizeof *sum);
    if (!measure || !sum)
        return NULL;
    if (!sum->is_known && !added->comparison->of_shaders)
        *sum = add_up(added, total, place);

    const gtally_summary *changed = &measure->sides[GTALLY_NEW];
    gtally_summary *base = &measure->sides[GTALLY_BASE];
    const gtally_summary *whole = &total->measures[place].sides[GTALLY_BASE];
    *base = (gtally_summary){.moments.count = added->comparison->repeats[GTALLY_BASE],
                             .quality = (whole->quality & GTALLY_INFLATED) | sum->removed_quality};
    measure->recorded[GTALLY_BASE] |= !total->present[GTALLY_BASE];
    if (!measure->recorded[GTALLY_BASE])
        base->missing = GTALLY_MISSING_NOT_SAMPLED;
    else if (changed->missing)
        base->missing = added->comparison->of_shaders ? changed->missing : whole->missing;
    if (changed->missing || sum->means[GTALLY_NEW] <= 0)
        return measure;
    const double share = changed->moments.mean / sum->means[GTALLY_NEW];
    /* In this order, equal sums leave the base exactly as the new value. */
    base->moments.mean = sum->means[GTALLY_BASE] / sum->means[GTALLY_NEW] * changed->moments.mean;
    base->moments.squares = sum->removed_squares * share * share;
    measure->exact &= sum->removed_squares == 0 && !sum->removed_quality;
    return measure;
}

void gtally_added_work_release(gtally_added_work *added)
{
    gtally_map_clear(&added->sums);
}
